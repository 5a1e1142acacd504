//! A game, played a line at a time. It needs no terminal, so a script can play too.

use std::io::{IsTerminal, stdin};
use std::time::{Duration, SystemTime};

use anstyle::AnsiColor;

use crate::cli::Exit;
use crate::cli::console::Console;
use crate::cli::gomocup::read_line;
use crate::cli::limits::seconds;
use crate::diagnostic::Error;
use crate::games::{Advice, Game, Record, Turn, advise, words};
use crate::hash::hash_of;
use crate::print::picture;
use crate::search::Pool;
use crate::tasks::scoreboard;
use crate::text::{listed, printable};
use crate::watch;

const COMMANDS: [&str; 5] = ["moves", "hint", "undo", "restart", "quit"];
const MEMORY: usize = 1 << 30;
/// Two computers stop after so many moves, since some games need never end.
const LONGEST_GAME: usize = 2_000;

/// Which players of a game the computer takes, and how long it may think.
#[derive(clap::Args)]
pub struct ComputerOptions {
    /// The players of a game that the computer takes, or `all` or `none` [default: all but the first to move]
    #[arg(short, long, value_name = "PLAYERS", value_delimiter = ',')]
    computer: Vec<String>,
    /// The computer's time for a move or a hint in a game
    #[arg(short, long, value_name = "SECONDS", default_value = "1", value_parser = seconds)]
    think: Duration,
}

impl ComputerOptions {
    /// Plays a game to its end, or until the person leaves.
    pub fn play(&self, title: &str, game: Box<dyn Game>, console: &Console) -> Result<Exit, Error> {
        let record = Record::new(game)?;
        let is_computer = self.taken_by_computer(&record)?;
        let mut session = GameSession { record, is_computer, think: self.think, console };
        console.print(&format!("{}\n", printable(title)));
        let ended = session.run();
        let moves: Vec<String> = session.record.past().iter().map(|step| step.name.clone()).collect();
        if !moves.is_empty() {
            console.print(&format!("\nThe moves were:\n{}", indented(&moves)));
        }
        ended.map(|()| Exit::Yes)
    }

    /// For each player, whether the computer moves for it.
    fn taken_by_computer(&self, record: &Record) -> Result<Vec<bool>, Error> {
        let players = record.game().players();
        let first = record.turn().player();
        let person =
            (first..first + players.len()).map(|it| it % players.len()).find(|&it| !players[it].is_random);
        let mut taken: Vec<bool> = players.iter().map(|player| player.is_random).collect();
        if self.computer.is_empty() {
            return Ok((0..players.len()).map(|player| Some(player) != person).collect());
        }
        for name in &self.computer {
            match players.iter().position(|player| player.name.eq_ignore_ascii_case(name)) {
                Some(player) => taken[player] = true,
                None if name.eq_ignore_ascii_case("all") => taken.fill(true),
                None if name.eq_ignore_ascii_case("none") => {}
                None => {
                    let names: Vec<&String> = players.iter().map(|player| &player.name).collect();
                    let message = format!("there is no player {name}; the game has {}", listed(&names));
                    return Err(Error::new("--computer", message));
                }
            }
        }
        Ok(taken)
    }
}

struct GameSession<'a> {
    record: Record,
    is_computer: Vec<bool>,
    think: Duration,
    console: &'a Console,
}

impl GameSession<'_> {
    fn run(&mut self) -> Result<(), Error> {
        let has_person = self.is_computer.contains(&false);
        if let (true, Some(example)) = (has_person, self.record.moves().first()) {
            let words = words(example);
            let short = if (2..=5).contains(&words.len()) {
                format!(" or just {}", words[1..].join(" "))
            } else {
                String::new()
            };
            self.say(&format!("Type a move, such as {example}{short}; or {}.", COMMANDS.join(", ")));
        }
        loop {
            self.show();
            let is_endless = || self.record.past().len() >= LONGEST_GAME || self.record.recurrences() > 1;
            match self.record.turn().clone() {
                Turn::To { .. } if !has_person && is_endless() => {
                    self.say("The game need never end, so it stops here.");
                    return Ok(());
                }
                Turn::To { player, .. } if self.is_computer[player] => {
                    let Some(Advice { choice, .. }) = self.advice()? else { continue };
                    self.say(&format!("{} plays {}.", self.name_of(player), self.record.game().name(choice)));
                    self.record.play(choice)?;
                }
                _ if has_person && self.ask()? => {}
                _ => return Ok(()),
            }
        }
    }

    fn show(&self) {
        let game = self.record.game();
        let board = match game.picture() {
            Some(board) => picture::draw(&board, self.console.palette),
            None => indented(&game.remarks()),
        };
        let status = if let Turn::To { player, .. } = self.record.turn() {
            printable(&format!("{} to move.", self.name_of(*player)))
        } else {
            let result = picture::result(&scoreboard(&self.record).unwrap_or_default());
            self.console.paint(&format!("Game over: {result}."), AnsiColor::BrightGreen)
        };
        self.console.print(&format!("\n{board}\n{status}\n"));
    }

    /// Reads lines until one changes the position. False if the person has left.
    fn ask(&mut self) -> Result<bool, Error> {
        loop {
            self.console.print(if stdin().is_terminal() { "> " } else { "" });
            let Some(line) = read_line(&mut stdin().lock()) else { return Ok(false) };
            let line = line.trim().trim_end_matches('.');
            let has_moves = self.record.turn().moves() > 0;
            let can_undo = self.record.past().iter().any(|step| !self.is_computer[step.player]);
            match self.command(&line.to_lowercase()) {
                Some("quit") => return Ok(false),
                Some("moves") if has_moves => self.console.print(&indented(&self.record.moves())),
                Some("moves" | "hint") => match self.advice()? {
                    Some(Advice { choice, reason }) => {
                        self.say(&format!("Hint: {}: {reason}.", self.record.game().name(choice)))
                    }
                    None => self.say("The game is over: undo, restart or quit."),
                },
                Some("restart") => {
                    while self.record.undo()?.is_some() {}
                    return Ok(true);
                }
                Some(_) if !can_undo => self.say("There is nothing to undo."),
                Some(_) => {
                    while self.record.undo()?.is_some_and(|step| self.is_computer[step.player]) {}
                    return Ok(true);
                }
                None if ["", "?", "help"].contains(&line) => {
                    self.say(&format!("Type a move, or {}.", COMMANDS.join(", ")))
                }
                None => match self.record.find(line) {
                    Ok(choice) => return self.record.play(choice).map(|()| true),
                    Err(why) => self.say(&format!("{line} is not a legal move: {why}.")),
                },
            }
        }
    }

    /// A move of the same name comes first. An initial will do, unless it may be meant for a move.
    fn command(&self, line: &str) -> Option<&'static str> {
        let moves = self.record.moves();
        let is_letter = |word: &str| word.len() == 1 && word.starts_with(char::is_alphabetic);
        let may_be_meant =
            |name: &String| words(name).last().is_some_and(|word| is_letter(word) || *word == name);
        let is_initial = line.len() == 1 && !moves.iter().any(may_be_meant);
        let command =
            COMMANDS.into_iter().find(|&command| command == line || is_initial && command.starts_with(line));
        command.filter(|command| !moves.iter().any(|name| name == command))
    }

    fn advice(&mut self) -> Result<Option<Advice>, Error> {
        let time = self.think.min(watch::time_limit().unwrap_or(Duration::MAX));
        advise(&mut self.record, time, hash_of(SystemTime::now()), &Pool::at_most(MEMORY))
    }

    fn name_of(&self, player: usize) -> &str {
        &self.record.game().players()[player].name
    }

    fn say(&self, text: &str) {
        self.console.print(&(printable(text) + "\n"));
    }
}

fn indented(items: &[String]) -> String {
    picture::paragraph(items).into_iter().map(|line| format!("  {line}\n")).collect()
}
