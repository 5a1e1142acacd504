//! Standard output, standard error and Ctrl-C.

use std::io::{self, ErrorKind, IsTerminal, Write, stderr, stdout};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crossterm::style::{Color, Stylize};

use super::{Exit, signals};
use crate::diagnostic::{Diagnostic, Error};
use crate::print::Palette;
use crate::watch::Limit;

/// It is 13 wherever there is such a signal.
const SIGPIPE: i32 = 13;

pub struct Console {
    /// For standard output.
    pub palette: Palette,
    colours_remarks: bool,
}

impl Console {
    pub fn new() -> Self {
        let wants_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        Self {
            palette: if wants_colour && stdout().is_terminal() { Palette::Coloured } else { Palette::Plain },
            colours_remarks: wants_colour && stderr().is_terminal(),
        }
    }

    /// Makes the first Ctrl-C set a flag, so that finished work can be printed. A second one ends the program.
    pub fn on_interrupt(&self, flag: Arc<AtomicBool>) {
        signals::catch(signals::STOPPING, &flag);
    }

    /// Ends the program if nothing more can be written.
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

    pub fn paint(&self, text: &str, colour: Color) -> String {
        self.palette.paint(text, colour)
    }

    pub fn remark(&self, text: &str) {
        _ = writeln!(stderr(), "{text}");
    }

    pub fn warn(&self, warning: &Diagnostic) {
        self.labelled("warning", Color::Yellow, warning);
    }

    pub fn reject(&self, error: &Error) -> Exit {
        if error.limit() == Some(Limit::Cancelled) {
            return Exit::Interrupted;
        }
        self.labelled("error", Color::Red, error);
        if error.limit().is_some() { Exit::Limit } else { Exit::BadInput }
    }

    fn labelled(&self, label: &str, colour: Color, diagnostic: &Diagnostic) {
        let label =
            if self.colours_remarks { label.with(colour).bold().to_string() } else { label.to_owned() };
        self.remark(&format!("{label}: {diagnostic:#}"));
    }
}
