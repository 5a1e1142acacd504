//! The legal moves of a turn: priorities, chains, check and the options.

use std::ops::Range;

use smallvec::SmallVec;

use super::code::Continuation;
use super::leg::{FromTo, Leg};
use super::node::ZrfResult;
use super::position::{Register, ZrfPosition};
use super::program::BlockFilter;
use super::rules::ZrfRules;
use super::run::{Actor, Interpreter};
use super::turns::TurnRule;
use crate::games::game::MOVE_KINDS;
use crate::hash::{Set, hash_of};
use crate::logic::with_stack;

const LONGEST_CHAIN: usize = 1000;
/// What it costs to apply a leg, in steps of the interpreter.
const REPLAY_STEPS: usize = 8;

/// The legs of one move, from the first.
pub type Chain<'a> = SmallVec<[&'a Leg; 8]>;

/// Finds the legal moves of a turn in a Zillions game, and holds them until the next turn.
#[derive(Default)]
pub struct MoveGenerator {
    pub runner: Interpreter,
    /// The last leg of each legal move.
    pub moves: Vec<u32>,
    /// The last legs of those that leave a piece in check, with that piece.
    pub exposing: Vec<(u32, u16)>,
    /// A hash of where each leg of the chain being followed has led.
    trail: Vec<u64>,
    /// A leg that was left out because it leads back onto the trail.
    circling: Option<u32>,
    /// By move, if only those that take most are legal.
    captures: Vec<usize>,
    /// By kind of move, the last call that saw one.
    kinds_seen: Vec<u16>,
    calls: u16,
    results: Set<u64>,
}

/// What stays the same while a turn's moves are found.
pub struct TurnContext<'a> {
    pub rules: &'a ZrfRules,
    pub position: &'a mut ZrfPosition,
    pub turn: TurnRule,
}

/// What the legs of a chain have done so far.
#[derive(Clone, Copy, Default)]
struct Progress {
    difference: u64,
    captures: usize,
}

/// The move types to try, best first.
fn ranks(rules: &ZrfRules, only: Option<u16>) -> impl Iterator<Item = BlockFilter> + use<> {
    let listed = rules.priorities;
    let ranks = only.map_or(0..listed + 1, |only| only..only + 1);
    ranks.map(move |rank| {
        let end = if only.is_none() && rank == listed { u16::MAX } else { rank + 1 };
        BlockFilter { move_types: rank..end, reach: 0 }
    })
}

impl MoveGenerator {
    pub fn new() -> Self {
        Self { runner: Interpreter::with_probe(), kinds_seen: vec![0; MOVE_KINDS], ..Self::default() }
    }

    /// Finds all moves but a pass.
    pub fn generate(&mut self, context: &mut TurnContext) -> ZrfResult<()> {
        self.runner.clear();
        self.moves.clear();
        self.exposing.clear();
        self.captures.clear();
        self.trail.clear();
        self.circling = None;
        let TurnContext { rules, turn, .. } = *context;
        for filter in ranks(rules, turn.move_type) {
            let first = self.runner.legs.len();
            self.runner.run_side(rules, context.position, turn.side, &filter)?;
            self.follow(context, first..self.runner.legs.len(), Progress::default())?;
            if !self.moves.is_empty() {
                if let Some(most) = self.captures.iter().max() {
                    let mut captures = self.captures.iter();
                    self.moves.retain(|_| captures.next() == Some(most));
                }
                self.drop_duplicates(context);
                return Ok(());
            }
            if let Some(site) = self.circling.filter(|_| self.exposing.is_empty()) {
                return Err(rules.code.fault(site, "this chain of partial moves never ends"));
            }
        }
        Ok(())
    }

    /// Adds a pass, unless the player is in check.
    pub fn allow_pass(&mut self, context: &mut TurnContext) -> ZrfResult<()> {
        self.runner.legs.push(Leg::default());
        let pass = self.runner.legs.len() - 1;
        self.follow(context, pass..pass + 1, Progress::default())
    }

    pub fn chain(&self, last: u32) -> Chain<'_> {
        let leg = |index: u32| &self.runner.legs[index as usize];
        let mut chain: Chain = std::iter::successors(Some(leg(last)), |it| it.parent.map(leg)).collect();
        chain.reverse();
        chain
    }

    pub fn apply(&self, last: u32, rules: &ZrfRules, side: u16, position: &mut ZrfPosition) {
        let leg = &self.runner.legs[last as usize];
        match leg.parent {
            Some(parent) => with_stack(|| self.apply(parent, rules, side, position)),
            None => position.set_register(Register::Taken, 0),
        }
        leg.apply(&self.runner.effects, rules, side, position);
    }

    /// Moves with different numbers here are different moves.
    pub fn kind(&self, last: u32, rules: &ZrfRules) -> usize {
        let Leg { first: FromTo { from, to }, piece, .. } = self.runner.legs[last as usize];
        let squares = rules.board.size();
        let source =
            if usize::from(from) < squares { usize::from(from) } else { squares + usize::from(piece) };
        (source * (squares | 1) + usize::from(to)) % MOVE_KINDS
    }

    /// Makes moves of these legs, or of the chains that go on from them.
    fn follow(&mut self, context: &mut TurnContext, legs: Range<usize>, before: Progress) -> ZrfResult<()> {
        let rules = context.rules;
        let needs_result = rules.options.maximal_captures || !rules.goals.royal.is_empty();
        for index in legs {
            let leg = &self.runner.legs[index];
            if leg.add.sequel == Continuation::None && !needs_result {
                self.moves.push(index as u32);
                continue;
            }
            let checkpoint = context.position.checkpoint();
            let victims = leg.apply(&self.runner.effects, rules, context.turn.side, context.position);
            let mut progress = Progress { captures: before.captures + victims.len(), ..before };
            let mut may_stop = Ok(true);
            if leg.add.sequel != Continuation::None {
                progress.difference ^= context.position.difference(checkpoint);
                may_stop = with_stack(|| self.go_on(context, index, progress));
            }
            let outcome = match may_stop {
                Ok(true) => self.finish(context, index as u32, progress),
                other => other.map(drop),
            };
            context.position.undo(checkpoint);
            outcome?;
        }
        Ok(())
    }

    /// Follows the chains after a partial leg, which has been applied. True if the move may also stop here.
    fn go_on(&mut self, context: &mut TurnContext, index: usize, progress: Progress) -> ZrfResult<bool> {
        let rules = context.rules;
        let leg = self.runner.legs[index];
        let (square, side) = (leg.first.to, context.turn.side);
        let last_from = context.position.register(Register::LastFrom);
        let state = hash_of((progress.difference, square, leg.add.sequel, last_from));
        if self.trail.contains(&state) {
            self.circling = Some(leg.site);
            return Ok(false);
        }
        if self.trail.len() == LONGEST_CHAIN {
            let message = "this chain of partial moves is longer than the limit of 1,000";
            return Err(rules.code.fault(leg.site, message));
        }
        let piece = rules.cells.piece(context.position.cell(square));
        let Some(of_piece) = rules.pieces.get(usize::from(piece)) else { return Ok(true) };
        let program = &of_piece.moves.programs[usize::from(side)];
        let only = if let Continuation::OfType(move_type) = leg.add.sequel { Some(move_type) } else { None };
        let first = self.runner.legs.len();
        for filter in ranks(rules, only) {
            if self.runner.legs.len() == first {
                let actor = Actor { side, piece, square, is_dropped: false };
                self.runner.run_piece(rules, context.position, program, actor, &filter)?;
            }
        }
        let sequels = first..self.runner.legs.len();
        self.runner.legs[first..].iter_mut().for_each(|sequel| sequel.parent = Some(index as u32));
        // Each of them may have to be replayed from the first leg.
        self.runner.steps += sequels.len() * self.trail.len() * REPLAY_STEPS;
        self.runner.check_limits(rules, leg.site)?;
        self.trail.push(state);
        self.follow(context, sequels.clone(), progress)?;
        self.trail.pop();
        Ok(sequels.is_empty() || rules.options.pass_partial)
    }

    /// The move has been applied.
    fn finish(&mut self, context: &mut TurnContext, last: u32, progress: Progress) -> ZrfResult<()> {
        let TurnContext { rules, turn, .. } = *context;
        if let Some(piece) = self.runner.checked_piece(rules, context.position, turn.player)? {
            self.exposing.push((last, piece));
            return Ok(());
        }
        self.moves.push(last);
        if rules.options.maximal_captures {
            self.captures.push(progress.captures);
        }
        Ok(())
    }

    /// Of moves with the same squares and the same result, keeps the first.
    fn drop_duplicates(&mut self, context: &mut TurnContext) {
        // A stale mark only costs the closer look.
        self.calls = self.calls.wrapping_add(1);
        let mut may_have_any = false;
        for &last in &self.moves {
            let kind = self.kind(last, context.rules);
            may_have_any |= std::mem::replace(&mut self.kinds_seen[kind], self.calls) == self.calls;
        }
        if !may_have_any {
            return;
        }
        let mut moves = std::mem::take(&mut self.moves);
        let mut results = std::mem::take(&mut self.results);
        results.clear();
        moves.retain(|&last| {
            let checkpoint = context.position.checkpoint();
            self.apply(last, context.rules, context.turn.side, context.position);
            let difference = context.position.difference(checkpoint);
            context.position.undo(checkpoint);
            results.insert(self.chain(last).iter().fold(difference, |hash, leg| hash_of((hash, leg.first))))
        });
        (self.moves, self.results) = (moves, results);
    }
}
