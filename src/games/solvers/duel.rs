//! The value of a game for two: the score that the first to move can be sure of, with a line of best play.

use super::LineOfPlay;
use super::retrograde::{self, PositionKind};
use crate::games::game::{DRAW, Game, Turn};
use crate::games::players::AlphaBeta;
use crate::games::position_graph::PositionGraph;
use crate::hash::Set;
use crate::search::{Budget, Limit};
use crate::stop::Stop;

/// What working back takes for a position and for a move.
const BYTES_PER_POSITION: usize = 140;
const BYTES_PER_MOVE: usize = 8;
/// Alpha-beta gets further, but it cannot prove a draw by endless play.
const MOST_POSITIONS: usize = 1_000_000;

const TOO_DEEP: &str = "the game has lines of more than 2,000 moves, which is as deep as the search goes";

/// A line of best play, or the reason why the search cannot find one however long it runs.
pub type DuelResult = Result<LineOfPlay, &'static str>;

pub fn solve_duel(game: &mut dyn Game, budget: &Budget) -> Result<DuelResult, Stop> {
    let start = game.position();
    let maximiser = game.turn()?.player();
    match by_retrograde_analysis(game, maximiser, budget) {
        Ok(None) | Err(Stop::Limit(Limit::Memory)) => game.restore(&start),
        Ok(Some(valued)) => return Ok(valued),
        Err(stop) => return Err(stop),
    }
    let mut search = AlphaBeta::new(maximiser, budget);
    let mut moves = Vec::new();
    let mut seen = Set::default();
    let score = loop {
        let position = game.position();
        let mut latest = None;
        match game.turn()? {
            Turn::Over(scores) => break scores[maximiser],
            Turn::To { .. } => search.deepen(game, &mut latest)?,
        }
        let Some((choice, score)) = latest.and_then(|found| Some((found.choice, found.score?))) else {
            return Ok(Err(TOO_DEEP));
        };
        if !seen.insert(position.clone()) {
            break score;
        }
        moves.push(choice);
        game.restore(&position);
        game.turn()?;
        game.play(choice)?;
    };
    Ok(Ok(LineOfPlay { moves, score, is_best: true, is_shortest: false }))
}

/// None if the game has too many positions for that, or for a third of the time.
fn by_retrograde_analysis(
    game: &mut dyn Game,
    maximiser: usize,
    budget: &Budget,
) -> Result<Option<DuelResult>, Stop> {
    let share = budget.part(3).alarm();
    let mut graph = PositionGraph::new(game, budget)?;
    let mut nodes = Vec::new();
    let mut lease = budget.lease();
    let mut endless_is_draw = true;
    while !graph.is_complete() {
        if graph.reached() > MOST_POSITIONS || nodes.len() % 64 == 0 && share().is_some() {
            return Ok(None);
        }
        let turn = graph.explore(game)?;
        let repetition = game.repetition();
        lease.grow(BYTES_PER_POSITION + BYTES_PER_MOVE * turn.moves())?;
        endless_is_draw &= repetition.is_none_or(|repetition| repetition.scores[maximiser] == DRAW);
        nodes.push(match turn {
            Turn::To { player, .. } => PositionKind::Move(player == maximiser),
            Turn::Over(scores) => PositionKind::End(scores[maximiser]),
        });
    }
    let unsettled = "neither side can force an end, so the value rests on the rule about repetition, which the solver does not follow";
    Ok(Some(retrograde::value(&graph, &nodes, endless_is_draw).ok_or(unsettled)))
}
