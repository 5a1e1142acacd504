//! `--format sok`: the files as they were, with the new solutions in them.

use std::io::{IsTerminal, stdout};

use crate::cli::console::Console;
use crate::cli::input::InputFile;
use crate::files::lines::LineCopier;
use crate::print::solution::as_sok;
use crate::sokoban::formats::LevelFormat;
use crate::sokoban::formats::sok::{Insertion, copy_level, header};
use crate::tasks::Puzzle;
use crate::text::decode;

/// Prints every chosen level of the files in order, whether or not it was solved.
pub struct SokPrinter<'a> {
    inputs: &'a [InputFile],
    console: &'a Console,
    /// The file, and the place among its chosen levels, of the next level to print.
    next: (usize, usize),
    copier: LineCopier<'a>,
}

impl InputFile {
    pub fn is_copied(&self) -> bool {
        self.file.format.is_some_and(|format| format != LevelFormat::Slc)
    }
}

impl<'a> SokPrinter<'a> {
    pub fn new(inputs: &'a [InputFile], console: &'a Console) -> Self {
        Self { inputs, console, next: (0, 0), copier: LineCopier::new(&[]) }
    }

    /// Prints a level, after any before it that were not finished. A level that is copied from its file gets the
    /// `insertions`. Any other, as of XML or Prolog, is printed as `text`.
    pub fn print(&mut self, place: (usize, usize), insertions: &[Insertion], text: &str) {
        while self.next < place {
            self.print_next(&[], None);
        }
        self.print_next(insertions, Some(text));
    }

    /// Prints the levels that were not finished.
    pub fn finish(mut self) {
        while self.next.0 < self.inputs.len() {
            self.print_next(&[], None);
        }
    }

    fn print_next(&mut self, insertions: &[Insertion], text: Option<&str>) {
        let (file, level) = self.next;
        let input = &self.inputs[file];
        if level == 0 {
            self.print_header(input, file == 0);
        }
        let puzzle = &input.file.puzzles[level];
        match (puzzle.entry().filter(|_| input.is_copied()), text) {
            (Some(entry), _) => copy_level(&mut self.copier, entry, insertions),
            (None, Some(text)) => self.console.print(text),
            (None, None) => self.console.print(&unsolved(puzzle)),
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

    fn print_header(&mut self, input: &'a InputFile, is_first: bool) {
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
