mod bad_input;
mod blocks;
mod domains;
mod endings;
mod interface;
mod turns;

use super::Zillions;
use crate::diagnostic::Error;
use crate::games::game::{Game, Turn};

/// Four by four, with `far` the last row as each player sees it.
const BOARD: &str = r#"(grid (dimensions ("a/b/c/d" (9 0)) ("4/3/2/1" (0 9)))
    (directions (n 0 -1) (s 0 1) (e 1 0) (w -1 0))) (symmetry B (n s) (s n))
    (zone (name far) (players A) (positions a4 b4 c4 d4)) (zone (name far) (players B) (positions a1 b1 c1 d1))"#;

const ROOK: &str = "(define slide ($1 (while empty? add $1) (verify enemy?) add))
    (define rook (moves (slide n) (slide s) (slide e) (slide w)))
    (define step ($1 (verify not-friend?) add))
    (define king (moves (step n) (step s) (step e) (step w)))";

/// A game of A and B on [`BOARD`], with `parts` on line 1. A part given there replaces the usual one.
fn source(parts: &str) -> String {
    format!(
        "(variant {parts})\n(game (players A B) (turn-order A B) (board {BOARD})
        (piece (name p)) (piece (name q)) (piece (name k) (king)) (piece (name r) (rook)))\n{ROOK}"
    )
}

fn read(text: &str, variant: Option<&str>) -> Result<Zillions, Error> {
    Zillions::read("t.zrf", text, variant, &|_| Err("no such file".to_owned()))
}

/// Plays the specialised and the general code side by side, which must agree.
struct Table(Vec<Box<dyn Game>>);

impl Table {
    fn new(parts: &str) -> Self {
        let start = |budget| {
            let rules =
                Zillions::read_within("t.zrf", &source(parts), Some("2"), &|_| unreachable!(), budget);
            Box::new(rules.unwrap().start()) as Box<dyn Game>
        };
        Self(vec![start(super::program::BUDGET), start(0)])
    }

    /// The piece `p` has these blocks.
    fn with(blocks: &str, setup: &str) -> Self {
        Self::new(&format!("(piece (name p) (moves {blocks})) (board-setup {setup})"))
    }

    fn agreed<T: PartialEq + std::fmt::Debug>(&mut self, ask: impl Fn(&mut dyn Game) -> T) -> T {
        let answer = ask(&mut *self.0[0]);
        assert_eq!(answer, ask(&mut *self.0[1]));
        answer
    }

    fn moves(&mut self) -> String {
        let mut names = self.agreed(|game| names(game));
        names.sort();
        names.join(" ")
    }

    /// Each position goes through `save` and `restore`.
    fn play(&mut self, moves: &str) -> &mut Self {
        for name in moves.split(' ') {
            self.agreed(|game| {
                let (before, legal) = (game.position(), names(game));
                game.play(legal.iter().position(|it| it == name).unwrap_or_else(|| panic!("{legal:?}")))
                    .unwrap();
                let after = game.position();
                game.restore(&before);
                game.restore(&after);
                after
            });
        }
        self
    }

    /// As `a1=Ap b2=Bq`, and then the notes.
    fn pieces(&mut self) -> String {
        self.agreed(|game| {
            let picture = game.picture().unwrap();
            let squares = picture.squares.into_iter().flatten();
            let mut pieces: Vec<_> = squares
                .filter_map(|it| Some(format!("{}={}", it.name, it.piece?.name.replace(' ', ""))))
                .collect();
            pieces.sort();
            [pieces, picture.notes].concat().join(" ")
        })
    }

    fn scores(&mut self) -> Option<Vec<u8>> {
        match self.agreed(|game| game.turn().unwrap()) {
            Turn::Over(scores) => Some(scores.to_vec()),
            Turn::To { .. } => None,
        }
    }

    fn refusal(&mut self, attempt: &str) -> String {
        self.agreed(|game| game.refusal(attempt))
    }
}

fn names(game: &mut (impl Game + ?Sized)) -> Vec<String> {
    match game.turn().unwrap() {
        Turn::To { moves, .. } => (0..moves).map(|choice| game.name(choice)).collect(),
        Turn::Over(_) => Vec::new(),
    }
}
