//! The Gomocup protocol: a line in, and its answer out.

use super::board::GomokuBoard;
use super::engine::GomokuEngine;
use super::settings::GomocupSettings;
use super::shape::WinRule;
use super::side::{SIDES, Side};
use super::square::GomokuSquare;
use crate::clock::Instant;
use crate::text::printable;

/// The supported rules treat both colours alike, so the brain takes its stones for black ones.
const OWN: Side = Side::Black;
const THEIRS: Side = Side::White;
const ECHOED_CHARACTERS: usize = 40;

type Stones = Vec<(GomokuSquare, Side)>;

/// A gomoku player that speaks the Gomocup protocol. It does no input or output of its own.
pub struct Brain {
    settings: GomocupSettings,
    engine: GomokuEngine,
    /// The width and height, once a game has started.
    size: Option<(usize, usize)>,
    stones: Stones,
    listing: Option<Listing>,
    has_ended: bool,
}

/// The lines of `BOARD` or `SWAP2BOARD` so far.
struct Listing {
    stones: Stones,
    is_swap2: bool,
}

impl Default for Brain {
    fn default() -> Self {
        Self::new()
    }
}

impl Brain {
    /// A brain that waits for `START`.
    pub fn new() -> Self {
        let (settings, engine) = (GomocupSettings::new(), GomokuEngine::new());
        Self { settings, engine, size: None, stones: Vec::new(), listing: None, has_ended: false }
    }

    /// What to print in answer to a line, without a last newline.
    pub fn reply(&mut self, line: &str) -> Option<String> {
        let line = line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        if line.is_empty() || self.has_ended {
            return None;
        }
        self.obey(line).unwrap_or_else(|cause| Some(format!("ERROR {cause}")))
    }

    /// Whether `END` has come.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    fn obey(&mut self, line: &str) -> Result<Option<String>, String> {
        let (command, rest) = first_word(line);
        let command = command.to_ascii_uppercase();
        match command.as_str() {
            "END" => self.has_ended = true,
            "INFO" => {
                let (key, value) = first_word(rest);
                self.settings.set(key, value);
            }
            "DONE" => return self.finish_listing().map(Some),
            _ if self.listing.is_some() => self.list(line)?,
            "BOARD" | "SWAP2BOARD" => {
                self.listing = Some(Listing { stones: Vec::new(), is_swap2: command != "BOARD" })
            }
            _ => return self.answer(&command, rest).map(Some),
        }
        Ok(None)
    }

    fn answer(&mut self, command: &str, rest: &str) -> Result<String, String> {
        match command {
            "ABOUT" => {
                let version = env!("CARGO_PKG_VERSION");
                Ok(format!(r#"name="sitcalc", version="{version}", author="the sitcalc developers""#))
            }
            "START" => numbers(rest, "a size").and_then(|[side]| self.start((side, side))),
            "RECTSTART" => {
                numbers(rest, "width,height").and_then(|[width, height]| self.start((width, height)))
            }
            "RESTART" => self.start(self.size()?),
            "BEGIN" if self.stones.is_empty() => self.make_move(false),
            "BEGIN" => Err("the game has already begun".to_owned()),
            "TURN" => {
                self.add_stone(rest, THEIRS)?;
                self.make_move(false)
            }
            "PLAY" => self.add_stone(rest, OWN).map(coordinates),
            "TAKEBACK" => {
                let square = self.square(numbers(rest, "x,y")?)?;
                let at = self.stones.iter().position(|stone| stone.0 == square);
                let at = at.ok_or_else(|| format!("there is no stone on {}", coordinates(square)))?;
                self.stones.remove(at);
                Ok("OK".to_owned())
            }
            _ => Ok(format!("UNKNOWN there is no command {}", quoted(command))),
        }
    }

    fn start(&mut self, size: (usize, usize)) -> Result<String, String> {
        // This also works out the tables of shapes while no move's time is running. The rule may come later.
        for rule in [WinRule::Freestyle, WinRule::ExactFive] {
            GomokuBoard::new(size.0, size.1, rule)?;
        }
        self.size = Some(size);
        self.stones.clear();
        self.settings.start_game();
        Ok("OK".to_owned())
    }

    fn size(&self) -> Result<(usize, usize), String> {
        self.size.ok_or_else(|| "there is no board before START".to_owned())
    }

    fn square(&self, [x, y]: [usize; 2]) -> Result<GomokuSquare, String> {
        let (width, height) = self.size()?;
        if x >= width || y >= height {
            return Err(format!("{x},{y} is off the board"));
        }
        Ok(GomokuSquare::new(x, y))
    }

    /// The position, with the brain to move.
    fn board(&self) -> Result<GomokuBoard, String> {
        let (width, height) = self.size()?;
        let mut board = GomokuBoard::new(width, height, self.settings.rule()?)?;
        self.stones.iter().for_each(|&(square, side)| board.put(square, side));
        board.mover = OWN;
        Ok(board)
    }

    fn add_stone(&mut self, text: &str, side: Side) -> Result<GomokuSquare, String> {
        let square = self.square(numbers(text, "x,y")?)?;
        if self.board()?.winner().is_some() {
            return Err(GAME_OVER.to_owned());
        }
        add(&mut self.stones, square, side)?;
        Ok(square)
    }

    fn list(&mut self, line: &str) -> Result<(), String> {
        let Some(Listing { stones, is_swap2 }) = &self.listing else { return Ok(()) };
        let (place, side) = if *is_swap2 {
            // After three stones or five, the brain would play the second colour.
            (numbers(line, "x,y or DONE")?, SIDES[(stones.len() + 1) % 2])
        } else {
            match numbers(line, "x,y,field or DONE")? {
                [x, y, 1] => ([x, y], OWN),
                [x, y, 2] => ([x, y], THEIRS),
                [.., field] => return Err(format!("a field is 1 (own) or 2 (the opponent's), not {field}")),
            }
        };
        let square = self.square(place)?;
        self.listing.as_mut().map_or(Ok(()), |listing| add(&mut listing.stones, square, side))
    }

    fn finish_listing(&mut self) -> Result<String, String> {
        let Listing { stones, is_swap2 } =
            self.listing.take().ok_or("DONE must follow BOARD or SWAP2BOARD")?;
        if is_swap2 && ![0, 3, 5].contains(&stones.len()) {
            return Err(format!("SWAP2BOARD takes 0, 3 or 5 stones, not {}", stones.len()));
        }
        self.stones = stones;
        if is_swap2 && self.stones.is_empty() { self.offer_opening() } else { self.make_move(is_swap2) }
    }

    /// Runs the engine on the position, within the limits.
    fn think<T>(
        &mut self,
        task: impl FnOnce(&mut GomokuEngine, &GomokuBoard, Instant) -> Option<T>,
    ) -> Result<T, String> {
        let start = Instant::now();
        let board = self.board()?;
        self.engine.table_bytes = self.settings.table_bytes;
        self.engine.uses_delay_rule = self.settings.uses_delay_rule;
        let result = task(&mut self.engine, &board, start + self.settings.time_for_move());
        self.settings.spend(start.elapsed());
        result.ok_or_else(|| GAME_OVER.to_owned())
    }

    fn make_move(&mut self, may_swap: bool) -> Result<String, String> {
        let decision = self.think(GomokuEngine::decide)?;
        if may_swap && decision.score < 0 {
            self.stones.iter_mut().for_each(|stone| stone.1 = !stone.1);
            return Ok("SWAP".to_owned());
        }
        self.stones.push((decision.square, OWN));
        Ok(coordinates(decision.square))
    }

    /// The manager sends the whole board once the opponent has chosen a colour.
    fn offer_opening(&mut self) -> Result<String, String> {
        let opening = self.think(GomokuEngine::even_opening)?;
        self.stones = opening.into_iter().zip([OWN, THEIRS, OWN]).collect();
        Ok(opening.map(coordinates).join(" "))
    }
}

const GAME_OVER: &str = "the game is over";

fn add(stones: &mut Stones, square: GomokuSquare, side: Side) -> Result<(), String> {
    if stones.iter().any(|stone| stone.0 == square) {
        return Err(format!("{} is taken", coordinates(square)));
    }
    stones.push((square, side));
    Ok(())
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

fn numbers<const N: usize>(text: &str, expected: &str) -> Result<[usize; N], String> {
    let numbers: Option<Vec<usize>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    let numbers = numbers.and_then(|all| all.try_into().ok());
    numbers.ok_or_else(|| format!("expected {expected}, found {}", quoted(text)))
}

fn coordinates(square: GomokuSquare) -> String {
    format!("{},{}", square.column(), square.row())
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", printable(&text.chars().take(ECHOED_CHARACTERS).collect::<String>()))
}
