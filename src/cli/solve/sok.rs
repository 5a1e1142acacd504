//! `--format sok`: the files as they were, with the new solutions in them.

use std::io::{IsTerminal, stdout};

use super::Input;
use crate::cli::console::Console;
use crate::files::lines::LineCopier;
use crate::print::solution::as_sok;
use crate::sokoban::formats::LevelFormat;
use crate::sokoban::formats::sok::{Insertion, copy_level, header};
use crate::tasks::Puzzle;
use crate::text::decode;

/// What is printed of a level that has been worked on.
pub enum Addition {
    /// The lines to add to a level that is copied from its file.
    Lines(Vec<Insertion>),
    /// The whole text of a level whose file cannot be copied, such as XML or Prolog.
    Whole(String),
}

/// Prints every chosen level of the files in order, whether or not it was solved.
pub struct SokPrinter<'a> {
    inputs: &'a [Input<'a>],
    console: &'a Console,
    /// The file, and the place among its chosen levels, of the next level to print.
    next: (usize, usize),
    copier: LineCopier<'a>,
}

impl Input<'_> {
    pub fn is_copied(&self) -> bool {
        self.file.format.is_some_and(|format| format != LevelFormat::Slc)
    }
}

impl<'a> SokPrinter<'a> {
    pub fn new(inputs: &'a [Input<'a>], console: &'a Console) -> Self {
        Self { inputs, console, next: (0, 0), copier: LineCopier::new(&[]) }
    }

    /// Prints a level, after any before it that were not finished.
    pub fn print(&mut self, place: (usize, usize), addition: Addition) {
        while self.next < place {
            self.print_next(None);
        }
        self.print_next(Some(addition));
    }

    /// Prints the levels that were not finished.
    pub fn finish(mut self) {
        while self.next.0 < self.inputs.len() {
            self.print_next(None);
        }
    }

    fn print_next(&mut self, addition: Option<Addition>) {
        let (file, level) = self.next;
        let input = &self.inputs[file];
        if level == 0 {
            self.print_header(input, file == 0);
        }
        let puzzle = &input.file.puzzles[level];
        match (addition, puzzle.entry().filter(|_| input.is_copied())) {
            (Some(Addition::Whole(text)), _) => self.console.print(&text),
            (Some(Addition::Lines(lines)), Some(entry)) => copy_level(&mut self.copier, entry, &lines),
            (_, Some(entry)) => copy_level(&mut self.copier, entry, &[]),
            (_, None) => self.console.print(&unsolved(puzzle)),
        }
        if self.inputs.len() == 1 && puzzle.number() == puzzle.levels_in_file() {
            self.copier.copy_rest();
        }
        self.next = if level + 1 < input.file.puzzles.len() { (file, level + 1) } else { (file + 1, 0) };
        if self.next.1 == 0 && self.next.0 < self.inputs.len() && input.is_copied() {
            self.copier.insert("\n");
        }
        self.print_copy();
    }

    fn print_header(&mut self, input: &'a Input, is_first: bool) {
        self.copier = LineCopier::new(if input.is_copied() { &input.bytes } else { &[] });
        // A later file's notes would be read as those of the level above them, whose title a `Title:` would replace.
        let prefix = if is_first { "" } else { ":: " };
        if !input.is_copied() {
            let notes = header(&input.file.notes);
            self.console.print(&notes.lines().map(|line| format!("{prefix}{line}\n")).collect::<String>());
            return;
        }
        // Several files can share one output only in one encoding, and with no mark of it in the middle.
        if self.inputs.len() > 1 {
            self.copier.take();
        }
        self.copier.copy_with_prefix(input.file.first_line, prefix);
    }

    /// Only a terminal gets the text decoded, and without the signs that it would act on.
    fn print_copy(&mut self) {
        let copy = self.copier.take();
        if stdout().is_terminal() {
            self.console.print(&header(&decode(self.copier.without_utf16(&copy).as_ref())));
        } else if self.inputs.len() > 1 {
            self.console.write(&self.copier.without_utf16(&copy));
        } else {
            self.console.write(&copy);
        }
    }
}

fn unsolved(puzzle: &Puzzle) -> String {
    let Some(entry) = puzzle.entry() else { return String::new() };
    let level = entry.picture(puzzle.file()).and_then(|picture| picture.level()).ok();
    as_sok(puzzle, level.as_ref(), None)
}
