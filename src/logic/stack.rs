//! Recursion on input of any depth.

/// Runs one level of a recursion whose depth the input decides, on more stack if it needs it.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(64 << 10, 1 << 20, work)
}
