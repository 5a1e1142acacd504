//! A theory without a board, played a line at a time. It needs no terminal, so a script can play too.

use std::io::stdin;

use anstyle::AnsiColor;

use crate::cli::Exit;
use crate::cli::console::Console;
use crate::cli::gomocup::read_line;
use crate::diagnostic::Error;
use crate::stop::Stop;
use crate::tasks::{Puzzle, TheoryPlay};
use crate::text::{counted, printable};

const HELP: &str = "Type an action or its number; or state, hint, undo, restart, quit.";
const MOST_ACTIONS_SHOWN: usize = 50;

pub fn play(puzzle: &Puzzle, console: &Console) -> Result<Exit, Error> {
    let mut instance = puzzle.instance()?;
    let mut play = TheoryPlay::new(puzzle, &mut instance).map_err(|stop| puzzle.error(stop))?;
    console.print(&format!("{}\n{HELP}\n", printable(puzzle.file())));
    let ended = take_lines(&mut play, console);
    if !play.past().is_empty() {
        console.print(&format!("\nThe actions were:\n  {}\n", printable(&play.past().join(", "))));
    }
    ended.map(|()| Exit::Yes).map_err(|stop| puzzle.error(stop))
}

fn take_lines(play: &mut TheoryPlay, console: &Console) -> Result<(), Stop> {
    let say = |text: &str| console.print(&format!("{}\n", printable(text)));
    let mut offered = offer_actions(play, console)?;
    while let Some(line) = read_line(&mut stdin().lock()) {
        let before = play.past().len();
        match line.trim() {
            "" => {}
            "quit" => break,
            "help" => say(HELP),
            "state" => play.fluents().iter().for_each(|atom| say(&format!("  {atom}"))),
            "hint" => say(&play.hint()),
            "undo" => play.go_back_to(before.saturating_sub(1))?,
            "restart" => play.go_back_to(0)?,
            typed => {
                let numbered = typed.parse::<usize>().ok().map(|number| offered.get(number.wrapping_sub(1)));
                match numbered.unwrap_or(Some(&typed.to_owned())) {
                    Some(action) => play.take(action)?.iter().for_each(|line| say(line)),
                    None => say(&format!("No action has that number. {HELP}")),
                }
            }
        }
        if play.past().len() != before {
            offered = offer_actions(play, console)?;
        }
    }
    Ok(())
}

/// Lists the actions that are possible, and gives those that have got a number.
fn offer_actions(play: &mut TheoryPlay, console: &Console) -> Result<Vec<String>, Stop> {
    if play.is_at_goal()? {
        console.print(&format!("\n{}\n", console.paint("The goal holds.", AnsiColor::BrightGreen)));
    }
    let mut actions = play.possible_actions()?;
    console.print(&format!(
        "\nAfter {}, {} possible:\n",
        counted(play.past().len(), "action"),
        match actions.len() {
            1 => "one is".into(),
            count => format!("{count} are"),
        }
    ));
    let hidden = actions.drain(actions.len().min(MOST_ACTIONS_SHOWN)..).len();
    for (action, number) in actions.iter().zip(1..) {
        console.print(&format!("  {number:2}  {}\n", printable(action)));
    }
    if hidden > 0 {
        console.print(&format!("  and {hidden} more, which can be typed\n"));
    }
    Ok(actions)
}
