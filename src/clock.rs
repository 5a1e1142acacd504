//! The one clock of the crate. The standard library has none in a browser.

#[cfg(not(target_family = "wasm"))]
pub use std::time::Instant;

#[cfg(target_family = "wasm")]
pub use self::browser::Instant;

#[cfg(target_family = "wasm")]
mod browser {
    use std::ops::{Add, Sub};
    use std::time::Duration;

    #[allow(unsafe_code)]
    #[link(wasm_import_module = "worker")]
    unsafe extern "C" {
        /// The worker's `performance.now()`.
        safe fn milliseconds() -> f64;
    }

    /// The part of [`std::time::Instant`] that the crate uses. It holds the time since the worker started.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub struct Instant(Duration);

    impl Instant {
        pub fn now() -> Self {
            Self(Duration::from_secs_f64(milliseconds() / 1000.0))
        }

        pub fn elapsed(&self) -> Duration {
            Self::now().saturating_duration_since(*self)
        }

        pub fn saturating_duration_since(&self, earlier: Self) -> Duration {
            self.0.saturating_sub(earlier.0)
        }

        pub fn checked_add(&self, duration: Duration) -> Option<Self> {
            self.0.checked_add(duration).map(Self)
        }
    }

    impl Add<Duration> for Instant {
        type Output = Self;

        fn add(self, duration: Duration) -> Self {
            Self(self.0 + duration)
        }
    }

    impl Sub<Duration> for Instant {
        type Output = Self;

        fn sub(self, duration: Duration) -> Self {
            Self(self.0.saturating_sub(duration))
        }
    }
}
