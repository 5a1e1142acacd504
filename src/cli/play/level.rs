//! A level, played key by key under the axioms.

use anstyle::AnsiColor;
use crossterm::event::{KeyCode, KeyModifiers};

use super::screen::{Frame, Screen};
use crate::cli::Exit;
use crate::cli::console::Console;
use crate::cli::limits::work_on;
use crate::diagnostic::Error;
use crate::print::{board, heading};
use crate::sokoban::{Direction, lurd};
use crate::stop::Stop;
use crate::tasks::{LevelHint, LevelPlay, Puzzle};
use crate::text::{counted, plan_length};
use crate::watch;

/// How the player leaves a level.
enum Leave {
    To(usize),
    Quit,
    Interrupt,
}

pub fn play(puzzles: &[Puzzle], console: &Console) -> Result<Exit, Error> {
    let playable = work_on(&puzzles[0], || {
        let is_playable = |puzzle: &&Puzzle| {
            watch::check();
            puzzle.size().1.is_none()
        };
        let playable: Vec<&Puzzle> = puzzles.iter().filter(is_playable).collect();
        playable.first().copied().unwrap_or(&puzzles[0]).instance_for_play().map(|_| playable)
    })?;
    let mut session =
        LevelSession { screen: Screen::open()?, console, puzzles: &playable, record: String::new() };
    let mut leave = Ok(Leave::To(0));
    while let Ok(Leave::To(index)) = leave {
        leave = session.play(index);
    }
    let LevelSession { screen, record, .. } = session;
    drop(screen);
    console.print(&record);
    puzzles.iter().filter_map(|puzzle| puzzle.size().1).for_each(|error| console.warn(&error));
    Ok(if matches!(leave?, Leave::Interrupt) { Exit::Interrupted } else { Exit::Yes })
}

struct LevelSession<'a> {
    screen: Screen,
    console: &'a Console,
    puzzles: &'a [&'a Puzzle],
    /// The steps taken in each level, printed at the end so that no play is lost.
    record: String,
}

impl LevelSession<'_> {
    fn play(&mut self, index: usize) -> Result<Leave, Error> {
        let puzzle = self.puzzles[index];
        let mut instance = puzzle.instance_for_play()?;
        let mut game = LevelPlay::new(&mut instance).map_err(|stop| puzzle.error(stop))?;
        let leave = self.take_keys(index, &mut game).map_err(|stop| puzzle.error(stop));
        if !game.steps().is_empty() {
            let end = if game.simulator.is_at_goal().unwrap_or(false) { "solved" } else { "unfinished" };
            self.record += &format!("{}, {end}: {}\n", heading(puzzle, false), lurd(&game.steps()));
        }
        leave
    }

    fn take_keys(&mut self, index: usize, game: &mut LevelPlay) -> Result<Leave, Stop> {
        let puzzle = self.puzzles[index];
        let count = self.puzzles.len();
        let mut news = String::new();
        loop {
            self.show(puzzle, game, &news)?;
            let Some(key) = self.screen.next_key()? else { continue };
            let code = key.code.as_char().map_or(key.code, |c| KeyCode::Char(c.to_ascii_lowercase()));
            let has_control = key.modifiers.contains(KeyModifiers::CONTROL);
            news = match code {
                KeyCode::Char('c') if has_control => return Ok(Leave::Interrupt),
                KeyCode::Char('d') if has_control => return Ok(Leave::Quit),
                KeyCode::Char('q') | KeyCode::Esc => return Ok(Leave::Quit),
                KeyCode::Char('n') if count > 1 => return Ok(Leave::To((index + 1) % count)),
                KeyCode::Char('p') if count > 1 => return Ok(Leave::To((index + count - 1) % count)),
                KeyCode::Up | KeyCode::Char('w') => game.step(Direction::North)?,
                KeyCode::Right | KeyCode::Char('d') => game.step(Direction::East)?,
                KeyCode::Down | KeyCode::Char('s') => game.step(Direction::South)?,
                KeyCode::Left | KeyCode::Char('a') => game.step(Direction::West)?,
                KeyCode::Char('u' | 'z') | KeyCode::Backspace => {
                    if game.undo() { "" } else { "There is nothing to undo." }.into()
                }
                KeyCode::Char('r') => {
                    while game.undo() {}
                    String::new()
                }
                KeyCode::Char('h' | '?') => {
                    self.show(puzzle, game, "Thinking…")?;
                    hint(game)?
                }
                _ => news,
            };
        }
    }

    fn show(&mut self, puzzle: &Puzzle, game: &mut LevelPlay, news: &str) -> Result<(), Stop> {
        let level = game.simulator.level()?;
        let steps = game.steps();
        let pushes = steps.iter().filter(|step| step.is_push).count();
        let mut notes = vec![(plan_length(steps.len(), pushes), None), (news.to_owned(), None)];
        if game.simulator.is_at_goal()? {
            notes.push(("Solved! The goal holds.".into(), Some(AnsiColor::BrightGreen)));
        }
        if let Some(reason) = &game.deadlock {
            notes.push((format!("Deadlock: {reason}. Press u to undo."), Some(AnsiColor::BrightRed)));
        }
        notes.extend(
            board::legend(&level).into_iter().take(6).map(|line| (line, Some(AnsiColor::BrightBlack))),
        );
        let others = if self.puzzles.len() > 1 { "n next  p previous  " } else { "" };
        let keys = format!("arrows move  u undo  r restart  h hint  {others}q quit");
        notes.push((keys, Some(AnsiColor::BrightBlack)));
        let focus = (level.agent % level.width, level.agent / level.width);
        let frame =
            Frame { heading: heading(puzzle, false), rows: level.draw(&game.agents()?), focus, notes };
        Ok(self.screen.draw(&frame, self.console)?)
    }
}

fn hint(game: &mut LevelPlay) -> Result<String, Stop> {
    Ok(match game.hint()? {
        LevelHint::Next(step, left) => {
            let verb = if step.is_push { "push" } else { "move" };
            let way = ["up", "right", "down", "left"][step.direction as usize];
            format!("Hint: {verb} {way}. That plan takes {} from here.", counted(left, "action"))
        }
        LevelHint::Unavailable(why) => format!("No hint: {why}."),
    })
}
