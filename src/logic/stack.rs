//! Recursion on input of any depth.

#[cfg(target_family = "wasm")]
pub use self::browser::{proof_depth_limit, with_stack_of};
#[cfg(not(target_family = "wasm"))]
pub use stacker::maybe_grow as with_stack_of;

/// Runs one level of a recursion whose depth the input decides, on more stack if it needs it.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    with_stack_of(64 << 10, 1 << 20, work)
}

/// How many goals a proof may nest.
pub struct DepthLimit {
    pub goals: u32,
    pub in_words: &'static str,
}

#[cfg(not(target_family = "wasm"))]
pub fn proof_depth_limit() -> DepthLimit {
    DepthLimit { goals: 100_000, in_words: "100,000 goals" }
}

/// WebAssembly cannot see how much of its call stack is left, so it counts levels. A browser with JavaScript Promise
/// Integration gives it further stacks, of about 1 MB each.
#[cfg(target_family = "wasm")]
mod browser {
    use std::cell::Cell;

    use super::DepthLimit;

    /// A level of a proof takes up to 2 kB.
    const LEVELS_ON_A_STACK: u32 = 200;

    /// Only the address of this crosses, and the worker hands it back unchanged.
    struct Work<'a>(&'a mut dyn FnMut());

    thread_local! {
        static LEVELS: Cell<u32> = const { Cell::new(0) };
    }

    #[allow(unsafe_code, improper_ctypes)]
    #[link(wasm_import_module = "worker")]
    unsafe extern "C" {
        safe fn has_more_stacks() -> bool;
        /// Calls [`do_work`], on a new stack if there is one, and returns when that has.
        safe fn on_new_stack(work: &mut Work);
    }

    // SAFETY: nothing else in the module has this name.
    #[allow(unsafe_code)]
    #[unsafe(no_mangle)]
    extern "C" fn do_work(work: &mut Work) {
        (work.0)();
    }

    /// The sizes are for data, which has one large stack here.
    pub fn with_stack_of<T>(_needed: usize, _fresh: usize, work: impl FnOnce() -> T) -> T {
        let levels = LEVELS.get() + 1;
        LEVELS.set(levels);
        let done = if levels.is_multiple_of(LEVELS_ON_A_STACK) {
            let (mut work, mut done) = (Some(work), None);
            on_new_stack(&mut Work(&mut || done = work.take().map(|work| work())));
            done.expect("the worker has done the work")
        } else {
            work()
        };
        LEVELS.set(levels - 1);
        done
    }

    /// An endless rule must meet this limit, and not the end of the stack.
    pub fn proof_depth_limit() -> DepthLimit {
        if has_more_stacks() {
            DepthLimit { goals: 10_000, in_words: "10,000 goals in a browser" }
        } else {
            DepthLimit { goals: 200, in_words: "200 goals in this browser; a newer one may allow more" }
        }
    }
}
