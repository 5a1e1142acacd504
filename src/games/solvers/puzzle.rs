//! The shortest way to the best score of a one-player game.

use super::LineOfPlay;
use crate::games::game::{Game, LOSS, Turn, WIN};
use crate::games::players::MonteCarloTree;
use crate::games::position_graph::PositionGraph;
use crate::planner::Aim;
use crate::search::{Budget, Limit, StateId, StateStore};
use crate::stop::Stop;

/// A puzzle is explored breadth first up to so many positions, before a deeper search takes over.
const MOST_POSITIONS: usize = 2_000_000;
const POSITIONS_FOR_ANY_PLAN: usize = 20_000;

/// `best` always has the best line so far, so a limit loses nothing. It stays None if no play scores at all.
pub fn solve_puzzle(
    game: &mut dyn Game,
    aim: Aim,
    budget: &Budget,
    best: &mut Option<LineOfPlay>,
) -> Result<(), Stop> {
    let start = game.position();
    let most = match aim {
        Aim::Shortest => usize::MAX,
        Aim::Short => MOST_POSITIONS,
        Aim::Any => POSITIONS_FOR_ANY_PLAN,
    };
    match breadth_first(game, most, budget, best) {
        Ok(false) => {}
        Err(Stop::Limit(Limit::Memory)) if aim != Aim::Shortest => {}
        ended => return ended.map(drop),
    }
    game.restore(&start);
    in_depth(game, budget, best)
}

/// Searches by playouts and then depth first, for a puzzle that is too large to search breadth first.
pub fn in_depth(game: &mut dyn Game, budget: &Budget, best: &mut Option<LineOfPlay>) -> Result<(), Stop> {
    let start = game.position();
    for search in [by_playouts, depth_first] {
        game.restore(&start);
        if !is_settled(best) {
            search(game, budget, best)?;
        }
    }
    Ok(())
}

fn is_settled(best: &Option<LineOfPlay>) -> bool {
    best.as_ref().is_some_and(|best| best.is_best)
}

fn offer(best: &mut Option<LineOfPlay>, score: u8, moves: impl FnOnce() -> Vec<usize>, is_shortest: bool) {
    if score > best.as_ref().map_or(LOSS, |best| best.score) {
        *best = Some(LineOfPlay { moves: moves(), score, is_best: score == WIN, is_shortest });
    }
}

/// Returns whether the search settled the puzzle. It leaves half of a time limit to the deeper searches.
fn breadth_first(
    game: &mut dyn Game,
    most: usize,
    budget: &Budget,
    best: &mut Option<LineOfPlay>,
) -> Result<bool, Stop> {
    let mut graph = PositionGraph::new(game, budget)?;
    let halfway = budget.part(2);
    while !graph.is_complete() && !is_settled(best) {
        let checks_time = most < usize::MAX && graph.explored() % 64 == 0;
        if graph.reached() > most || checks_time && halfway.alarm()().is_some() {
            return Ok(false);
        }
        if let Turn::Over(scores) = graph.explore(game)? {
            offer(best, scores[0], || graph.way_to(graph.explored() - 1), true);
        }
    }
    best.iter_mut().for_each(|best| best.is_best = true);
    Ok(true)
}

/// Where there are partial scores, playouts find good ones far sooner than a blind search does. They get as much
/// work as has been done so far.
fn by_playouts(game: &mut dyn Game, budget: &Budget, best: &mut Option<LineOfPlay>) -> Result<(), Stop> {
    let start = game.position();
    let share = budget.part(2);
    let mut tree = MonteCarloTree::new(game, 0, &share);
    let has_won = |tree: &MonteCarloTree| tree.best_line.as_ref().is_some_and(|line| line.1 >= WIN);
    while share.work() <= budget.work() && !tree.is_proven() && !has_won(&tree) {
        match tree.grow(game) {
            Err(Stop::Limit(_)) => break,
            grown => grown?,
        }
    }
    if let Some((moves, score)) = tree.best_line.take() {
        drop(tree);
        game.restore(&start);
        let moves = without_loops(game, &moves)?;
        offer(best, score, || moves, false);
    }
    Ok(())
}

fn without_loops(game: &mut dyn Game, moves: &[usize]) -> Result<Vec<usize>, Stop> {
    let mut kept = Vec::new();
    let mut positions = vec![game.position()];
    for &choice in moves {
        game.turn()?;
        game.play(choice)?;
        kept.push(choice);
        let position = game.position();
        let earlier = positions.iter().position(|earlier| *earlier == position).unwrap_or(positions.len());
        kept.truncate(earlier);
        positions.truncate(earlier);
        positions.push(position);
    }
    Ok(kept)
}

/// Visits every position once. Endings are not stored, since they are many and cheap to meet again.
fn depth_first(game: &mut dyn Game, budget: &Budget, best: &mut Option<LineOfPlay>) -> Result<(), Stop> {
    let mut seen = StateStore::new(budget);
    let mut after = Vec::new();
    // Each position of the present line, with its moves and how many of them have been tried.
    let mut line = vec![(seen.insert(&game.position(), 0)?, game.turn()?.moves(), 0)];
    while let Some((position, moves, tried)) = line.last_mut().filter(|_| !is_settled(best)) {
        if tried == moves {
            line.pop();
            continue;
        }
        budget.spend(game.work())?;
        game.branch(seen.key(*position), *tried)?;
        *tried += 1;
        match game.turn()? {
            Turn::Over(scores) => {
                offer(best, scores[0], || line.iter().map(|step| step.2 - 1).collect(), false)
            }
            Turn::To { moves, .. } => {
                let next_number = seen.count() as StateId;
                after.clear();
                game.save(&mut after);
                if seen.insert(&after, *position)? == next_number {
                    budget.count_expansion()?;
                    seen.lease.reserve(&mut line, 1)?;
                    line.push((next_number, moves, 0));
                }
            }
        }
    }
    best.iter_mut().for_each(|best| best.is_best = true);
    Ok(())
}
