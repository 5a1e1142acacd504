//! Plans in LURD.

use super::run_length::expand;
use crate::diagnostic::Error;
use crate::limits::{PLAN_STEPS, PLAN_TOO_LONG};
use crate::sokoban::Step;

/// Whether the text has only what LURD has.
pub fn looks_like_moves(text: &str) -> bool {
    text.chars().all(is_sign)
}

/// The steps up to the `*` that marks the present position, if there is one. The text starts on `first_line`.
pub fn read_moves(name: &str, text: &str, first_line: usize) -> Result<Vec<Step>, Error> {
    let error = |offset: usize, message: String| {
        let error = Error::new(name, message).at_offset(text, offset);
        let line = error.line().unwrap_or(1) + first_line - 1;
        error.on_line(line)
    };
    if let Some((offset, sign)) = text.char_indices().find(|&(_, sign)| !is_sign(sign)) {
        return Err(error(offset, no_move(sign)));
    }
    let signs =
        text.char_indices().filter(|(_, sign)| !sign.is_whitespace()).take_while(|&(_, sign)| sign != '*');
    let letters = expand(signs, PLAN_STEPS)
        .map_err(|(offset, flaw)| error(offset, flaw.message(PLAN_TOO_LONG).into()))?;
    Ok(letters.into_iter().filter_map(Step::of_letter).collect())
}

pub(super) fn no_move(sign: char) -> String {
    format!("{sign:?} is no move: LURD has l, u, r and d, in capitals for pushes")
}

fn is_sign(sign: char) -> bool {
    Step::of_letter(sign).is_some() || sign.is_ascii_digit() || sign.is_whitespace() || "()*".contains(sign)
}
