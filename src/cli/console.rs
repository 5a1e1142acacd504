//! Standard output and standard error.

use std::io::{self, ErrorKind, IsTerminal, Write, stderr, stdout};

use anstyle::{AnsiColor, Style};

use super::{Exit, signals};
use crate::diagnostic::{Diagnostic, Error};
use crate::print::Palette;
use crate::watch::Limit;

/// The signal for a closed pipe has this number on every system that has one.
const SIGPIPE: i32 = 13;

/// Writes results to standard output and messages to standard error, in colour where those are terminals.
pub struct Console {
    /// Whether standard output gets colours.
    pub palette: Palette,
    colours_remarks: bool,
}

impl Console {
    pub fn new() -> Self {
        let wants_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        // Asking also tells a Windows console to obey the codes for colour.
        #[cfg(windows)]
        let wants_colour = wants_colour && crossterm::ansi_support::supports_ansi();
        Self {
            palette: if wants_colour && stdout().is_terminal() { Palette::Coloured } else { Palette::Plain },
            colours_remarks: wants_colour && stderr().is_terminal(),
        }
    }

    /// Prints a result, and ends the program if nothing more can be written.
    pub fn print(&self, text: &str) {
        self.write(text.as_bytes());
    }

    /// As [`Self::print`], for bytes in any encoding.
    pub fn write(&self, bytes: &[u8]) {
        let mut output = stdout().lock();
        self.require_written(output.write_all(bytes).and_then(|()| output.flush()));
    }

    /// Ends the program if standard output has failed: quietly, if its reader has only left.
    pub fn require_written(&self, written: io::Result<()>) {
        match written {
            Ok(()) => {}
            // Ctrl-C reaches a whole pipeline, and is then why the reader has left.
            Err(cause) if cause.kind() == ErrorKind::BrokenPipe => {
                signals::die_of(signals::caught().unwrap_or(SIGPIPE))
            }
            Err(cause) => {
                self.reject(&Error::new("standard output", format!("cannot write: {cause}")));
                std::process::exit(2);
            }
        }
    }

    pub fn paint(&self, text: &str, colour: AnsiColor) -> String {
        self.palette.paint(text, colour)
    }

    /// Prints a line on standard error.
    pub fn remark(&self, text: &str) {
        _ = writeln!(stderr(), "{text}");
    }

    pub fn warn(&self, warning: &Diagnostic) {
        self.labelled("warning", AnsiColor::BrightYellow, warning);
    }

    /// Prints an error, and gives the exit that it calls for.
    pub fn reject(&self, error: &Error) -> Exit {
        if error.limit() == Some(Limit::Cancelled) {
            return Exit::Interrupted;
        }
        self.labelled("error", AnsiColor::BrightRed, error);
        if error.limit().is_some() { Exit::Limit } else { Exit::BadInput }
    }

    fn labelled(&self, label: &str, colour: AnsiColor, diagnostic: &Diagnostic) {
        let style = if self.colours_remarks { colour.on_default().bold() } else { Style::new() };
        self.remark(&format!("{style}{label}{style:#}: {diagnostic:#}"));
    }
}
