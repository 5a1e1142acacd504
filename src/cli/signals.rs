//! Signals that ask the program to stop, and the ending that tells the shell so.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Once};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// Ctrl-C, and what `kill`, `timeout` and batch systems send.
pub const STOPPING: &[c_int] = &[SIGINT, SIGTERM];

/// The latest signal that was caught, or 0.
static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// A second signal ends the program at once, but only after this long: `timeout` sends each of its signals twice.
const GRACE: Duration = Duration::from_millis(200);

/// Makes these signals set the flag, so that finished work can be kept. If that cannot be arranged, they end the program.
pub fn catch(signals: &[c_int], stop: &Arc<AtomicBool>) {
    let is_next_fatal = Arc::new(AtomicBool::new(false));
    for &signal in signals {
        _ = flag::register_conditional_default(signal, is_next_fatal.clone());
        _ = flag::register_usize(signal, CAUGHT.clone(), signal as usize);
        _ = flag::register(signal, stop.clone());
    }
    _ = std::thread::Builder::new().spawn(move || {
        while CAUGHT.load(Relaxed) == 0 {
            std::thread::sleep(GRACE);
        }
        std::thread::sleep(GRACE);
        is_next_fatal.store(true, Relaxed);
    });
}

/// Makes the first Ctrl-C cancel every job, so that finished work can be printed. A second one ends the program.
pub fn cancel_jobs_on_interrupt() {
    static ARRANGED: Once = Once::new();
    ARRANGED.call_once(|| catch(STOPPING, &crate::watch::cancel_flag()));
}

pub fn caught() -> Option<c_int> {
    Some(CAUGHT.load(Relaxed) as c_int).filter(|&signal| signal != 0)
}

/// Ends the program by the signal that was caught, if there was one.
pub fn die_if_caught() {
    if let Some(signal) = caught() {
        die_of(signal);
    }
}

/// Ends the program as this signal would. A shell stops a loop only then, and not after an exit with any code.
pub fn die_of(signal: c_int) -> ! {
    #[cfg(unix)]
    let _ = signal_hook::low_level::emulate_default_handler(signal);
    std::process::exit(128 + signal)
}
