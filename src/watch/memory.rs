//! The memory that the process really has, and the allocator's part in that.

use std::time::Duration;

/// More than a process can take in, since the system has to clear each page.
const BYTES_PER_MICROSECOND: usize = 8 << 10;

pub fn resident_bytes() -> usize {
    memory_stats::memory_stats().map_or(0, |memory| memory.physical_mem)
}

/// The least time in which the process can grow by so much.
pub fn time_to_fill(bytes: usize) -> Duration {
    Duration::from_micros((bytes / BYTES_PER_MICROSECOND) as u64)
}

/// glibc otherwise keeps freed blocks of up to 32 MB for the thread that had them, where they count against
/// the limit and no other thread can use them. On two threads that took the peak to 87 MB under a limit of 50.
#[allow(unsafe_code)]
pub fn return_large_blocks_at_once() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `mallopt` takes no pointers, and only sets the allocator's thresholds.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 128 << 10);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 512 << 10);
    }
}

/// Gives small freed blocks back to the system, so that what one job has used does not count against the next.
#[allow(unsafe_code)]
pub fn return_freed_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `malloc_trim` takes no pointers, and touches only memory that is free.
    unsafe {
        libc::malloc_trim(0);
    }
}
