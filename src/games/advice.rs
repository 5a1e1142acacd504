//! The player for any game: a short try at a proof, and then Monte Carlo tree search.

use std::time::Duration;

use super::game::{Advice, DRAW, Game, LOSS, Scores, Turn, WIN};
use super::players::{AlphaBeta, AlphaBetaResult, MonteCarloTree, TreeChoice};
use super::record::Record;
use super::solvers::{LineOfPlay, solve_puzzle};
use crate::clock::Instant;
use crate::diagnostic::Error;
use crate::planner::Aim;
use crate::search::{Budget, Pool};
use crate::stop::Stop;
use crate::text::counted;

/// One part of the time in this many goes to the proof.
const PROOF_PART: u32 = 10;
const GAMES_FOR_A_MEAN: usize = 100;

/// The move for whoever's turn it is, found in about this time, or sooner if the pool is cancelled. None at the end.
pub fn advise(record: &mut Record, time: Duration, seed: u64, pool: &Pool) -> Result<Option<Advice>, Error> {
    let (began, &Turn::To { player, moves }) = (Instant::now(), record.turn()) else { return Ok(None) };
    let time = time.min(Duration::from_secs(u32::MAX.into()));
    let advice = |choice: usize, reason: &str| Ok(Some(Advice { choice, reason: reason.into() }));
    if moves == 1 {
        return advice(0, "it is the only move");
    }
    if record.game().players()[player].is_random {
        return advice(fastrand::Rng::with_seed(seed).usize(..moves), "it was drawn by lot");
    }
    if let Some(advice) = record.lend(|game| game.expert(began + time))? {
        return Ok(Some(advice));
    }
    let endings = endings(record)?;
    let players = record.game().players().len();
    if players == 1 {
        let budget = Budget::new(pool, Some(began + time));
        let mut best = None;
        let ended = record.lend(|game| solve_puzzle(game, Aim::Short, &budget, &mut best))?;
        let has_searched_all = ended.is_ok();
        until_a_limit(ended)?;
        return match best {
            Some(LineOfPlay { moves, score, .. }) => {
                let length = counted(moves.len(), "move");
                advice(moves[0], &format!("it starts a way to the score {score} in {length}"))
            }
            None if has_searched_all => advice(0, "no move leads to a score any more"),
            None => advice(0, "the search has found no way to a score, so this is only a legal move"),
        };
    }
    // The searches know no history, so they prove nothing once a position has come up twice.
    let is_plain = is_duel(record.game()) && !record.may_repeat();
    let budget = Budget::new(pool, Some(began + time / PROOF_PART));
    if is_plain && let Some((choice, score)) = record.lend(|game| prove(game, player, &budget))?? {
        return advice(choice, &certainty(score));
    }
    let budget = Budget::new(pool, Some(began + time));
    let mut tree = MonteCarloTree::new(record.game(), seed, &budget);
    tree.begin(endings);
    record.lend(|game| until_a_limit(search(&mut tree, game)))??;
    let TreeChoice { choice, score, is_proven, games } = tree.choice(player, moves);
    let tried = counted(games, "game");
    let reason = match is_proven {
        true if is_plain && tree.is_constant_sum() => certainty(score),
        true if !record.may_repeat() => format!("it scores {score} if all play for their own scores"),
        _ if games < GAMES_FOR_A_MEAN => "it did best in the few games that there was time to try".into(),
        _ => format!("it scored {score} of 100 on average, in {tried} that were tried with it"),
    };
    advice(choice, &reason)
}

/// Two players, and no dice.
pub fn is_duel(game: &dyn Game) -> bool {
    matches!(game.players(), [one, other] if !one.is_random && !other.is_random)
}

/// By move, the scores if it ends the game by repetition, which the searches do not see.
fn endings(record: &mut Record) -> Result<Vec<Option<Scores>>, Error> {
    let mut endings = vec![None; record.turn().moves()];
    if record.may_repeat() {
        for (choice, ending) in endings.iter_mut().enumerate() {
            record.play(choice)?;
            *ending = record.repeated_scores();
            record.undo()?;
        }
    }
    Ok(endings)
}

fn prove(game: &mut dyn Game, player: usize, budget: &Budget) -> Result<Option<(usize, u8)>, Error> {
    let mut search = AlphaBeta::new(player, budget);
    let mut latest = None;
    until_a_limit(search.deepen(game, &mut latest))?;
    let proven = latest.and_then(|AlphaBetaResult { choice, score }| Some((choice, score?)));
    Ok(proven.filter(|&(_, score)| score == WIN || search.is_constant_sum))
}

fn search(tree: &mut MonteCarloTree, game: &mut dyn Game) -> Result<(), Stop> {
    while !tree.is_proven() {
        tree.grow(game)?;
    }
    Ok(())
}

/// Treats a limit as a normal end, for a search that is meant to run until its time is up.
pub fn until_a_limit(ended: Result<(), Stop>) -> Result<(), Error> {
    match ended {
        Ok(()) | Err(Stop::Limit(_)) => Ok(()),
        Err(stop) => Err(stop.into_error("")),
    }
}

fn certainty(score: u8) -> String {
    match score {
        WIN => "it wins, whatever the reply".into(),
        DRAW => "it holds the draw, and nothing wins against best play".into(),
        LOSS => "every move loses against best play".into(),
        _ => format!("it scores {score} against best play"),
    }
}
