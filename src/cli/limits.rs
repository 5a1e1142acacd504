//! The flags for time and memory.

use std::num::NonZeroUsize;
use std::time::Duration;

use crate::search::{Limit, Pool};

#[derive(clap::Args)]
pub struct Limits {
    /// For each level; 0 for none
    #[arg(short, long, value_name = "SECONDS", default_value = "60", value_parser = seconds, allow_negative_numbers = true)]
    time_limit: Duration,
    /// For the whole process
    #[arg(short, long, value_name = "MB", default_value = "4096")]
    memory_limit: NonZeroUsize,
}

/// The program itself and its stacks.
const BASE_BYTES: usize = 4 << 20;

impl Limits {
    pub fn time(&self) -> Option<Duration> {
        Some(self.time_limit).filter(|limit| !limit.is_zero())
    }

    /// The memory that is left for searches, beside the input.
    pub fn pool(&self, input_bytes: usize) -> Pool {
        Pool::new(self.memory_limit.get().saturating_mul(1 << 20).saturating_sub(BASE_BYTES + input_bytes))
    }

    pub fn reached(&self, limit: Limit) -> String {
        match limit {
            Limit::Memory => format!("the memory limit of {} MB was reached", self.memory_limit),
            _ => format!("the time limit of {} s was reached", self.time_limit.as_secs_f64()),
        }
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse::<f64>().ok().filter(|seconds| seconds.is_finite() && *seconds >= 0.0);
    let seconds = seconds.ok_or("expected a number of seconds, such as 10 or 0.5")?;
    let least = Duration::from_nanos(u64::from(seconds > 0.0));
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX).max(least))
}
