//! Counts and groups, as in `3#` and `2(dR)`, for boards and moves alike.

use crate::limits::NESTING;

/// Why a run-length text cannot be expanded.
#[derive(Debug, PartialEq, Eq)]
pub enum RunLengthError {
    Unbalanced,
    /// A count with nothing to repeat.
    Dangling,
    TooLong,
    TooDeep,
}

/// Expands signs that come with their positions. A flaw has the position where it shows.
/// Each repetition is measured before it is made, so the result never grows past `most`.
pub fn expand<P: Copy>(
    signs: impl Iterator<Item = (P, char)>,
    most: usize,
) -> Result<Vec<char>, (P, RunLengthError)> {
    let mut expanded = Vec::new();
    // For each open group: its position, where it starts in `expanded`, and its count.
    let mut groups: Vec<(P, usize, usize)> = Vec::new();
    let mut count: Option<(P, usize)> = None;
    for (position, sign) in signs {
        if let Some(digit) = sign.to_digit(10) {
            let (first, so_far) = count.unwrap_or((position, 0));
            count = Some((first, so_far.saturating_mul(10).saturating_add(digit as usize)));
            continue;
        }
        let (position, start, times) = match (sign, count.take()) {
            (')' | '|', Some((position, _))) | (_, Some((position, 0))) => {
                return Err((position, RunLengthError::Dangling));
            }
            ('(', _) if groups.len() >= NESTING => return Err((position, RunLengthError::TooDeep)),
            ('(', count) => {
                groups.push((position, expanded.len(), count.map_or(1, |count| count.1)));
                continue;
            }
            (')', None) => groups.pop().ok_or((position, RunLengthError::Unbalanced))?,
            (_, count) => {
                expanded.push(sign);
                let (position, times) = count.unwrap_or((position, 1));
                (position, expanded.len() - 1, times)
            }
        };
        let length = expanded.len() - start;
        if length.saturating_mul(times) > most - start {
            return Err((position, RunLengthError::TooLong));
        }
        for _ in 1..if length == 0 { 1 } else { times } {
            expanded.extend_from_within(start..start + length);
        }
    }
    match (groups.first(), count) {
        (Some(group), _) => Err((group.0, RunLengthError::Unbalanced)),
        (_, Some(count)) => Err((count.0, RunLengthError::Dangling)),
        _ => Ok(expanded),
    }
}

impl RunLengthError {
    /// `too_long` names the limit that applies.
    pub fn message(&self, too_long: &'static str) -> &'static str {
        match self {
            Self::Unbalanced => "this bracket has no partner",
            Self::Dangling => "this count repeats nothing",
            Self::TooLong => too_long,
            Self::TooDeep => crate::limits::NESTING_TOO_DEEP,
        }
    }
}
