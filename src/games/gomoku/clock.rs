//! A deadline that is cheap to ask about.

use crate::clock::Instant;

/// The time is read once in so many positions.
const STRIDE: u32 = 128;

/// A deadline that reads the system's clock only now and then, so that a search can ask at every node.
pub struct Clock {
    deadline: Instant,
    ticks: u32,
    has_expired: bool,
}

impl Clock {
    pub fn until(deadline: Instant) -> Self {
        Self { deadline, ticks: 0, has_expired: false }
    }

    /// Counts a position, and tells whether time is up. The first few are free, so that a short win is seen.
    pub fn tick(&mut self) -> bool {
        self.ticks = (self.ticks + 1) % STRIDE;
        self.has_expired |= self.ticks == 0 && Instant::now() >= self.deadline;
        self.has_expired
    }

    pub fn has_expired(&self) -> bool {
        self.has_expired
    }
}

/// The end of the first of so many equal parts of the time that is left.
pub fn share(deadline: Instant, parts: u32) -> Instant {
    let now = Instant::now();
    now + deadline.saturating_duration_since(now) / parts
}
