//! The whole terminal, borrowed for a game and given back however the game ends.

use std::io::{self, IsTerminal, Write, stdout};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use anstyle::AnsiColor;
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, queue};

use crate::cli::console::Console;
use crate::cli::signals;
use crate::diagnostic::Error;
use crate::print::board::paint;
use crate::text::printable;

/// The terminal in raw mode on its alternate screen. Dropping it restores both.
pub struct Screen {
    /// A signal has asked the program to stop.
    is_stopped: Arc<AtomicBool>,
    events: Receiver<io::Result<Event>>,
}

/// How often a wait for a key looks for a signal.
const SIGNAL_CHECK: Duration = Duration::from_millis(100);

/// All that is shown at one time: a heading, the rows of a board, and notes below them.
pub struct Frame {
    pub heading: String,
    pub rows: Vec<String>,
    /// The column and row that stay in view when the board does not fit.
    pub focus: (usize, usize),
    pub notes: Vec<(String, Option<AnsiColor>)>,
}

impl Screen {
    pub fn open() -> Result<Self, Error> {
        if !stdout().is_terminal() {
            let message = "this needs a terminal; `sitcalc verify` replays moves without one";
            return Err(Error::new("play", message));
        }
        let (sender, events) = channel();
        let screen = Self { is_stopped: Arc::default(), events };
        signals::catch(signals::STOPPING, &screen.is_stopped);
        #[cfg(unix)]
        signals::catch(&[signal_hook::consts::SIGHUP, signal_hook::consts::SIGQUIT], &screen.is_stopped);
        terminal::enable_raw_mode().map_err(failure)?;
        execute!(stdout(), EnterAlternateScreen, cursor::Hide).map_err(failure)?;
        // Once the terminal is gone, the library reads from it for ever. So that is left to a thread that nothing waits for.
        std::thread::Builder::new()
            .spawn(move || while sender.send(event::read()).is_ok() {})
            .map_err(failure)?;
        Ok(screen)
    }

    /// None for any other event, such as a new size. A signal to stop, or the loss of the terminal, comes as Ctrl-C.
    pub fn next_key(&mut self) -> Result<Option<KeyEvent>, Error> {
        while !self.is_stopped.load(Relaxed) && stdout().is_terminal() {
            if let Ok(event) = self.events.recv_timeout(SIGNAL_CHECK) {
                return Ok(event.map_err(failure)?.as_key_event().filter(|key| !key.is_release()));
            }
        }
        Ok(Some(KeyEvent::new(KeyCode::Char('c'), KeyModifiers::CONTROL)))
    }

    pub fn draw(&mut self, frame: &Frame, console: &Console) -> Result<(), Error> {
        let (columns, height) =
            terminal::size().ok().filter(|size| size.0 > 4 && size.1 > 4).unwrap_or((80, 24));
        let columns = usize::from(columns) - 1;
        let height = usize::from(height);
        let mut notes = Vec::new();
        for (note, colour) in &frame.notes {
            let lines = wrapped(&printable(note), columns).into_iter();
            notes.extend(lines.map(|line| colour.map(|colour| console.paint(&line, colour)).unwrap_or(line)));
        }
        let widest = frame.rows.iter().map(|row| row.len()).max().unwrap_or(0);
        // A terminal's cells are twice as tall as wide, so a board that has the room gets a space after each.
        let gap = if 2 * widest + 2 <= columns { " " } else { "" };
        let across = columns - 2;
        let down = height.saturating_sub(notes.len() + 3).max(3);
        let start = |focus: usize, shown: usize, all: usize| {
            focus.saturating_sub(shown / 2).min(all.saturating_sub(shown))
        };
        let left = start(frame.focus.0, across, widest);
        let top = start(frame.focus.1, down, frame.rows.len());
        let rows = frame.rows.iter().skip(top).take(down).map(|row| {
            let signs: String =
                row.chars().skip(left).take(across).map(|sign| format!("{sign}{gap}")).collect();
            format!("  {}", paint(&signs, console.palette))
        });
        let heading: String = frame.heading.chars().take(columns).collect();
        let lines = [heading, String::new()].into_iter().chain(rows).chain([String::new()]).chain(notes);
        let mut output = Vec::new();
        for (line, row) in lines.take(height).zip(0..) {
            queue!(output, cursor::MoveTo(0, row), Print(line), Clear(ClearType::UntilNewLine))
                .map_err(failure)?;
        }
        queue!(output, Clear(ClearType::FromCursorDown)).map_err(failure)?;
        stdout().write_all(&output).and_then(|()| stdout().flush()).map_err(failure)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        _ = execute!(stdout(), cursor::Show, LeaveAlternateScreen);
        _ = terminal::disable_raw_mode();
    }
}

fn wrapped(text: &str, columns: usize) -> Vec<String> {
    let mut lines = vec![String::new()];
    for word in text.split_inclusive(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.trim_end().chars().count() <= columns => *line += word,
            _ => lines.push(word.chars().take(columns).collect()),
        }
    }
    lines
}

fn failure(cause: io::Error) -> Error {
    Error::new("play", format!("the terminal failed: {cause}"))
}
