//! `sitcalc gomocup`.

use std::io::{BufRead, Read, stdin};
use std::path::Path;

use super::Exit;
use super::console::Console;
use crate::games::gomoku::Brain;
use crate::text::decode;

/// No command is nearly this long. The rest of such a line is dropped.
const LONGEST_LINE: u64 = 4096;

/// Tournament managers start a program whose name begins with `pbrain-`, and give it no arguments.
pub fn is_called_as_a_brain() -> bool {
    let mut arguments = std::env::args_os();
    let name = arguments.next().unwrap_or_default();
    let name = Path::new(&name).file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.starts_with("pbrain-") && arguments.next().is_none()
}

pub fn run(console: &Console) -> Exit {
    let mut input = stdin().lock();
    let mut brain = Brain::new();
    while !brain.has_ended() {
        let Some(line) = read_line(&mut input) else { break };
        if let Some(reply) = brain.reply(&line) {
            console.print(&format!("{reply}\n"));
        }
    }
    Exit::Yes
}

/// Reads a line without its line end, or gives None at the end of the input.
pub fn read_line(input: &mut impl BufRead) -> Option<String> {
    let mut line = Vec::new();
    input.take(LONGEST_LINE).read_until(b'\n', &mut line).ok().filter(|&length| length > 0)?;
    if line.len() as u64 == LONGEST_LINE && !line.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
    }
    Some(decode(&line).trim_end_matches('\n').to_owned())
}
