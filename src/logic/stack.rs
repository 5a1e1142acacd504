//! Recursion on input of any depth.

/// Runs one level of a recursion whose depth the input decides, on more stack if it needs it.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    with_stack_of(64 << 10, 1 << 20, work)
}

/// Runs work on a new stack of `fresh` bytes, if fewer than `needed` are left.
#[cfg(not(target_family = "wasm"))]
pub fn with_stack_of<T>(needed: usize, fresh: usize, work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(needed, fresh, work)
}

/// A browser's call stack cannot grow. The module is linked with a large stack for its data.
#[cfg(target_family = "wasm")]
pub fn with_stack_of<T>(_needed: usize, _fresh: usize, work: impl FnOnce() -> T) -> T {
    work()
}
