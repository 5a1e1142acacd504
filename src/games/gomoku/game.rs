//! Gomoku behind the interface that all games share. A move is a place in the list of empty squares.

use smallvec::smallvec;

use super::board::GomokuBoard;
use super::engine::GomokuEngine;
use super::shape::WinRule;
use super::side::{SIDES, Side};
use super::square::GomokuSquare;
use crate::clock::Instant;
use crate::diagnostic::Error;
use crate::games::game::{Advice, DRAW, Game, LOSS, Player, Turn, WIN, words};
use crate::games::picture::{GamePicture, PictureSquare, Piece};
use crate::text::printable;

/// A game of gomoku. Black moves first.
pub struct Gomoku {
    players: [Player; 2],
    start: GomokuBoard,
    board: GomokuBoard,
    engine: GomokuEngine,
}

impl Gomoku {
    /// An empty board. The error is for a side that is not from 5 to 20.
    pub fn new(width: usize, height: usize, rule: WinRule) -> Result<Self, String> {
        let board = GomokuBoard::new(width, height, rule)?;
        let players = SIDES.map(|side| Player { name: side.name().to_owned(), is_random: false });
        Ok(Self { players, start: board.clone(), board, engine: GomokuEngine::new() })
    }

    fn square(&self, choice: usize) -> GomokuSquare {
        self.board.empty().iter().nth(choice).expect("a move is one of the empty squares")
    }
}

impl Game for Gomoku {
    fn players(&self) -> &[Player] {
        &self.players
    }

    /// A word for each row of Black's stones, and then of White's.
    fn save(&self, position: &mut Vec<u32>) {
        let start = position.len();
        let height = self.board.height;
        position.resize(start + 2 * height, 0);
        for square in self.board.squares() {
            if let Some(side) = self.board.owner(square) {
                position[start + side as usize * height + square.row()] |= 1 << square.column();
            }
        }
    }

    fn restore(&mut self, position: &[u32]) {
        self.board = self.start.clone();
        for (side, rows) in SIDES.into_iter().zip(position.chunks(self.start.height)) {
            let stones = self.start.squares().filter(|square| rows[square.row()] >> square.column() & 1 == 1);
            stones.for_each(|square| self.board.put(square, side));
        }
        self.board.mover = SIDES[self.board.stones() % 2];
    }

    fn turn(&mut self) -> Result<Turn, Error> {
        let board = &self.board;
        let moves = board.width * board.height - board.stones();
        Ok(match board.winner() {
            Some(Side::Black) => Turn::Over(smallvec![WIN, LOSS]),
            Some(Side::White) => Turn::Over(smallvec![LOSS, WIN]),
            None if board.is_full() => Turn::Over(smallvec![DRAW, DRAW]),
            None => Turn::To { player: board.mover as usize, moves },
        })
    }

    fn play(&mut self, choice: usize) -> Result<(), Error> {
        self.board.put(self.square(choice), self.board.mover);
        Ok(())
    }

    fn kind(&self, choice: usize) -> usize {
        2 * self.square(choice).index() + self.board.mover as usize
    }

    fn name(&self, choice: usize) -> String {
        format!("place({})", self.board.name(self.square(choice)))
    }

    fn refusal(&mut self, attempt: &str) -> String {
        let board = &self.board;
        match board.winner() {
            Some(side) => return format!("the game is over: {} has won", side.name()),
            None if board.is_full() => return "the game is over: the board is full".to_owned(),
            None => {}
        }
        let first = board.name(GomokuSquare::new(0, board.height - 1));
        let last = board.name(GomokuSquare::new(board.width - 1, 0));
        let form = format!("a move names one square from {first} to {last}, as in place({first})");
        let (["place", name] | [name]) = words(attempt)[..] else { return form };
        let digits = name.strip_prefix(|c: char| c.is_ascii_lowercase()).unwrap_or_default();
        let is_square = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        match board.squares().find(|&square| board.name(square) == name).map(|square| board.owner(square)) {
            Some(Some(side)) => format!("{name} is taken by {}", side.name()),
            None if is_square => {
                format!("{} is off the board, which runs from {first} to {last}", printable(name))
            }
            _ => form,
        }
    }

    fn picture(&self) -> Option<GamePicture> {
        let board = &self.board;
        let piece = |side: Side| Piece {
            sign: ["X", "O"][side as usize].to_owned(),
            name: format!("{} stone", side.name()),
            owner: Some(side as usize),
        };
        let square = |at| Some(PictureSquare { name: board.name(at), piece: board.owner(at).map(piece) });
        Some(GamePicture {
            columns: ('a'..).take(board.width).map(String::from).collect(),
            rows: (1..=board.height).rev().map(|row| row.to_string()).collect(),
            squares: board.squares().map(square).collect(),
            notes: Vec::new(),
        })
    }

    fn clear(&mut self, squares: &[&str]) {
        let full = std::mem::replace(&mut self.board, self.start.clone());
        for square in full.squares().filter(|&square| !squares.contains(&&full.name(square)[..])) {
            if let Some(side) = full.owner(square) {
                self.board.put(square, side);
            }
        }
    }

    fn expert(&mut self, deadline: Instant) -> Option<Advice> {
        let (square, reason) = self.engine.advise(&self.board, deadline)?;
        Some(Advice { choice: self.board.empty().iter().position(|empty| empty == square)?, reason })
    }
}
