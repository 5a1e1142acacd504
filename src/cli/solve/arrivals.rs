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

    /// The levels up to the next pause after an empty line, or all that is left. None if only remarks are left.
    pub fn next(&mut self, selection: &Selection, console: &Console) -> Result<Option<InputFile>, Error> {
        let is_first = self.lines == 0;
        let asked = Instant::now();
        // Once a level has been answered, its writer may take any time over the next.
        let read =
            self.input.read_part(deadline().filter(|_| is_first && includes_waiting()), ends_after_a_level);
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
            && !text.contains('#')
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

fn ends_after_a_level(bytes: &[u8]) -> bool {
    [&b"\n\n"[..], b"\n\r\n"].iter().any(|end| bytes.ends_with(end))
        && formats::read(STANDARD_INPUT, bytes).is_ok_and(|levels| levels.format != LevelFormat::Slc)
}
