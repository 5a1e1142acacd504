//! The levels on standard input, as they arrive.

use std::sync::Arc;
use std::time::Instant;

use crate::cli::bytes::{PausingInput, STANDARD_INPUT};
use crate::cli::console::Console;
use crate::cli::input::{InputFile, Selection};
use crate::cli::limits::{deadline, includes_waiting};
use crate::diagnostic::Error;
use crate::sokoban::formats::{self, LevelFormat};
use crate::tasks::Axioms;
use crate::text::decode;

/// Standard input, and how much of it has been answered.
pub struct Arrivals {
    input: PausingInput,
    axioms: Arc<Axioms>,
    levels: usize,
    lines: usize,
}

impl Arrivals {
    pub fn new(axioms: Arc<Axioms>) -> Self {
        Self { input: PausingInput::new(), axioms, levels: 0, lines: 0 }
    }

    pub fn has_ended(&self) -> bool {
        self.input.has_ended
    }

    /// The next levels that have arrived whole, or all that is left. None if only remarks are left.
    pub fn next(&mut self, selection: &Selection, console: &Console) -> Result<Option<InputFile>, Error> {
        let is_first = self.lines == 0;
        let asked = Instant::now();
        // Once a level has been answered, its writer may take any time over the next.
        let read = self
            .input
            .read_part(deadline().filter(|_| is_first && includes_waiting()), length_of_whole_levels);
        let bytes = read.inspect_err(|_| self.input.has_ended = true)?;
        let text = decode(&bytes);
        let lines_before = self.lines;
        self.lines += text.lines().count();
        if !is_first && text.lines().find(|line| !line.trim().is_empty()).is_some_and(formats::names_crates) {
            let message = "this note came after its level was answered; send it before the empty line";
            return Err(Error::new(STANDARD_INPUT, message).on_line(lines_before + 1));
        }
        if !is_first
            && self.has_ended()
            && !text.lines().any(|line| line.trim_start().starts_with('#'))
            && formats::read(STANDARD_INPUT, &bytes).is_err()
        {
            return Ok(None);
        }
        let began = if is_first && includes_waiting() { asked } else { Instant::now() };
        let mut input = selection.parse(STANDARD_INPUT.as_ref(), bytes, began, &self.axioms)?;
        input.file.continue_after(self.levels, lines_before);
        self.levels += input.file.puzzles.len();
        input.warn(console);
        Ok(Some(input))
    }
}

/// A level is whole when an empty line has followed it, and then either a pause or another level.
fn length_of_whole_levels(bytes: &[u8], has_paused: bool) -> Option<usize> {
    let follows_empty_line =
        |&length: &usize| [&b"\n\n"[..], b"\n\r\n"].iter().any(|end| bytes[..length].ends_with(end));
    if has_paused && !follows_empty_line(&bytes.len()) {
        return None;
    }
    let levels = formats::read(STANDARD_INPUT, bytes).ok().filter(|it| it.format != LevelFormat::Slc)?;
    if has_paused {
        return Some(bytes.len());
    }
    let line_ends = bytes.iter().enumerate().filter(|(_, byte)| **byte == b'\n');
    let line_starts: Vec<usize> = [0].into_iter().chain(line_ends.map(|(index, _)| index + 1)).collect();
    let later_levels = levels.entries.iter().skip(1).rev();
    later_levels.filter_map(|entry| line_starts.get(entry.lines.start - 1).copied()).find(follows_empty_line)
}
