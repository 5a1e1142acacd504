//! How much a request may take. Each class of work has its own workers, so that a move never waits for a search.

use std::time::Duration;

use crate::search::Pool;
use crate::watch::{Limit, ProcessLimits};

pub const BODY_BYTES: usize = 8 << 20;
/// As JSON, a text may take twice its size.
pub const FILE_BYTES: usize = BODY_BYTES / 2;

/// The kind of work that a route does, which decides its [`Quota`].
#[derive(Clone, Copy)]
pub enum JobClass {
    /// A move, or reading or saving a file.
    Quick,
    /// A check, a query, a test for a deadlock or the computer's move in a game.
    Analysis,
    /// A search for a plan.
    Search,
}

/// How many requests of one [`JobClass`] may run at once, and what each may use.
pub struct Quota {
    pub at_once: usize,
    /// How long a request waits for its turn.
    pub queue_time: Duration,
    pub time: Duration,
    pub megabytes: usize,
    /// What a refusal calls such requests.
    pub name: &'static str,
}

/// A worker is ended this long after its search should have stopped.
const GRACE: Duration = Duration::from_secs(10);

impl JobClass {
    pub const ALL: [Self; 3] = [Self::Quick, Self::Analysis, Self::Search];

    pub fn quota(self) -> Quota {
        let (at_once, queue_time, time, megabytes, name) = match self {
            Self::Quick => (4, 5, 10, 1024, "requests"),
            Self::Analysis => (3, 5, 10, 1024, "checks, queries or computer players"),
            Self::Search => (2, 1, 600, 2048, "searches"),
        };
        let [queue_time, time] = [queue_time, time].map(Duration::from_secs);
        Quota { at_once, queue_time, time, megabytes, name }
    }

    /// How long a worker may run before it is killed.
    pub fn lifetime(self) -> Duration {
        self.quota().time + GRACE
    }

    /// The time that is asked for, as far as the quota allows it.
    pub fn time(self, seconds: f64) -> Duration {
        Duration::from_secs_f64(seconds.clamp(0.0, self.quota().time.as_secs_f64()))
    }

    /// Says in words that a limit was reached by a job of this class that had so much time.
    pub fn reached(self, limit: Limit, time: Duration) -> String {
        ProcessLimits { time: Some(time), includes_waiting: false, megabytes: self.quota().megabytes }
            .reached(limit)
    }

    /// Says that a worker was ended at a limit.
    pub fn exceeded(self, limit: Limit) -> String {
        format!("{}; the command line can be given more", self.reached(limit, self.lifetime()))
    }

    /// The memory for searches. A quarter of the quota is left for what they do not count.
    pub fn pool(self) -> Pool {
        Pool::new((self.quota().megabytes / 4 * 3) << 20)
    }
}
