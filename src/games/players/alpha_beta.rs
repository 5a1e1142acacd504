//! Alpha-beta for two players, deepened a move at a time, with a table of positions.
//!
//! It knows nothing of a position where it stops short, and counts it as a draw. So it either proves a value, or
//! finds only which moves do not lose soon.

use crate::games::game::{DRAW, Game, LOSS, MOVE_KINDS, Turn, WIN};
use crate::logic::with_stack;
use crate::search::{Budget, StateStore, if_it_fits};
use crate::stop::Stop;

/// A win is worth this less the moves that it takes, so that the winner hurries and the loser holds out.
const IMMEDIATE_WIN: i32 = 10_000;
const DEEPEST: i32 = 2_000;
/// The depth of an entry that no deeper search can change.
const SURE: i32 = i32::MAX;

/// An iteratively deepened alpha-beta search for two players, with a transposition table.
pub struct AlphaBeta<'a> {
    /// Whose score it is about. The other player keeps it down.
    maximiser: usize,
    positions: StateStore<'a>,
    entries: Vec<Entry>,
    /// By kind of move, how much it has cut off.
    history: Vec<u32>,
    /// Every ending so far has shared 100 between the two, so that keeping the other down is playing for oneself.
    pub is_constant_sum: bool,
    budget: &'a Budget<'a>,
}

#[derive(Clone, Copy)]
struct Entry {
    lower: i16,
    upper: i16,
    depth: i32,
    best: u32,
}

impl Entry {
    fn new(found: Value, depth: i32, ply: i32, window: [i32; 2]) -> Self {
        let value = later(found.value, -ply) as i16;
        Self {
            lower: if found.value > window[0] { value } else { i16::MIN },
            upper: if found.value < window[1] { value } else { i16::MAX },
            depth: if found.is_sure { SURE } else { depth },
            best: found.best as u32,
        }
    }
}

/// The best move that an alpha-beta search has found at one depth.
#[derive(Clone, Copy)]
pub struct AlphaBetaResult {
    pub choice: usize,
    /// The maximiser's score, if it is proven.
    pub score: Option<u8>,
}

/// The value of a position for the maximiser, with a draw at 0, and the move that gives it.
#[derive(Clone, Copy)]
struct Value {
    value: i32,
    is_sure: bool,
    best: usize,
}

impl<'a> AlphaBeta<'a> {
    pub fn new(maximiser: usize, budget: &'a Budget) -> Self {
        let positions = StateStore::new(budget);
        let history = vec![0; MOVE_KINDS];
        Self { maximiser, positions, entries: Vec::new(), history, is_constant_sum: true, budget }
    }

    /// Searches the game's present position until its value is proven. `latest` has the last depth that was finished.
    pub fn deepen(&mut self, game: &mut dyn Game, latest: &mut Option<AlphaBetaResult>) -> Result<(), Stop> {
        let root = game.position();
        for depth in 1..DEEPEST {
            game.restore(&root);
            let Value { value, is_sure, best } =
                self.search(game, depth, 0, [-IMMEDIATE_WIN, IMMEDIATE_WIN])?;
            let is_proven = is_sure || IMMEDIATE_WIN - value.abs() <= depth;
            let score = (value + i32::from(DRAW)).clamp(LOSS.into(), WIN.into()) as u8;
            *latest = Some(AlphaBetaResult { choice: best, score: is_proven.then_some(score) });
            if is_proven {
                break;
            }
        }
        Ok(())
    }

    fn search(&mut self, game: &mut dyn Game, depth: i32, ply: i32, window: [i32; 2]) -> Result<Value, Stop> {
        self.budget.spend(game.work())?;
        let settled = |value: i32, is_sure: bool| Ok(Value { value, is_sure, best: 0 });
        let (player, moves) = match game.turn()? {
            Turn::Over(scores) => return settled(self.ending(&scores, ply), true),
            Turn::To { .. } if depth == 0 => return settled(0, false),
            Turn::To { player, moves } => (player, moves),
        };
        let soonest = IMMEDIATE_WIN - ply - 1;
        let position = game.position();
        if soonest <= window[0] || -soonest >= window[1] {
            return settled(if soonest <= window[0] { soonest } else { -soonest }, true);
        }
        let known = self.positions.number(&position).map(|number| self.entries[number as usize]);
        if let Some(entry) = known.filter(|entry| entry.depth >= depth) {
            let [lower, upper] = [entry.lower, entry.upper].map(|bound| later(bound.into(), ply));
            if lower == upper || lower >= window[1] || upper <= window[0] {
                let value = if lower >= window[1] { lower } else { upper };
                return Ok(Value { value, is_sure: entry.depth == SURE, best: entry.best as usize });
            }
        }
        self.budget.count_expansion()?;
        let mut order: Vec<(usize, usize)> = (0..moves).map(|choice| (choice, game.kind(choice))).collect();
        order.sort_by_key(|&(choice, kind)| {
            (known.is_none_or(|it| it.best as usize != choice), !self.history[kind])
        });
        let (side, sign) = if player == self.maximiser { (0, 1) } else { (1, -1) };
        let mut narrowed = window;
        let mut found = Value { value: -sign * IMMEDIATE_WIN, is_sure: true, best: 0 };
        for (tried, (choice, kind)) in order.into_iter().enumerate() {
            if tried > 0 {
                game.restore(&position);
                game.turn()?;
            }
            game.play(choice)?;
            let after = with_stack(|| self.search(game, depth - 1, ply + 1, narrowed))?;
            found.is_sure &= after.is_sure;
            if sign * after.value > sign * found.value {
                (found.value, found.best) = (after.value, choice);
                narrowed[side] = sign * (sign * narrowed[side]).max(sign * after.value);
            }
            if narrowed[0] >= narrowed[1] {
                self.history[kind] = self.history[kind].saturating_add((depth * depth) as u32);
                found.is_sure = after.is_sure;
                break;
            }
        }
        self.remember(&position, Entry::new(found, depth, ply, window))?;
        Ok(found)
    }

    fn ending(&mut self, scores: &[u8], ply: i32) -> i32 {
        self.is_constant_sum &= scores[0] + scores[1] == WIN;
        match scores[self.maximiser] {
            WIN => IMMEDIATE_WIN - ply,
            LOSS => ply - IMMEDIATE_WIN,
            score => i32::from(score) - i32::from(DRAW),
        }
    }

    /// A full table takes no more positions, and the search goes on.
    fn remember(&mut self, position: &[u32], entry: Entry) -> Result<(), Stop> {
        let room = self.positions.lease.reserve(&mut self.entries, 1);
        if let Some(number) = if_it_fits(room.and_then(|()| self.positions.insert(position, 0)))? {
            self.entries.resize(self.positions.count(), entry);
            self.entries[number as usize] = entry;
        }
        Ok(())
    }
}

/// The value of a win or a loss that comes so many moves later.
fn later(value: i32, moves: i32) -> i32 {
    if value.abs() > WIN.into() { value - value.signum() * moves } else { value }
}
