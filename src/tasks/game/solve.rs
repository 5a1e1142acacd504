//! Solves a game, and has the line replayed before it counts.

use std::time::Duration;

use super::{Scoreboard, verify_game};
use crate::games::{
    DRAW, GamePicture, GameRules, LineOfPlay, Record, advise, blame, is_duel, solve_duel, solve_puzzle,
};
use crate::logic::{Symbol, Terms};
use crate::planner::Aim;
use crate::search::{Budget, Limit};
use crate::sokoban::Metric;
use crate::stop::Stop;
use crate::syntax::prolog::read_actions;
use crate::tasks::plan::PlanText;
use crate::tasks::puzzle::Puzzle;
use crate::tasks::solution::{Outcome, Plan};
use crate::watch;

/// For the move that is named if the proof does not come.
const TIME_FOR_ADVICE: Duration = Duration::from_millis(500);
/// And if there is nothing to prove.
const TIME_FOR_ADVICE_ALONE: Duration = Duration::from_secs(3);

/// What is known of a game, beside the plan.
#[derive(Default)]
pub(crate) struct Standing {
    pub players: usize,
    /// Who moves first. The score is that player's.
    pub first: String,
    pub score: Option<u8>,
    pub is_proven: bool,
    /// Who makes each move of the plan.
    pub movers: Vec<String>,
    /// At the end of the plan. A drawn line may have no end.
    pub scores: Option<Scoreboard>,
    pub picture: Option<GamePicture>,
    /// Without a plan: the general player's first move, and why.
    pub advice: Option<(String, String)>,
    /// Why there is no answer, where more time would not help.
    pub obstacle: Option<&'static str>,
}

impl Standing {
    fn give_up(&mut self, obstacle: &'static str) -> Outcome {
        self.obstacle = Some(obstacle);
        Outcome::Timeout
    }
}

impl std::fmt::Debug for Standing {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Standing").field("score", &self.score).finish_non_exhaustive()
    }
}

pub fn solve_game(
    puzzle: &Puzzle,
    rules: &GameRules,
    aim: Aim,
    budget: &Budget,
    standing: &mut Standing,
) -> Result<Outcome, Stop> {
    let found = search(rules, aim, budget, standing).map_err(|stop| blame(stop, budget))?;
    let line = match found {
        Ok(line) => line,
        Err(outcome) => return Ok(outcome),
    };
    // A line in hand is replayed whatever the time.
    watch::extend_grace(Duration::MAX);
    let mut record = Record::new(rules.start()?)?;
    line.moves.iter().try_for_each(|&choice| record.play(choice))?;
    confirm(puzzle, rules, &record, &line, standing)
}

/// A line, or the outcome without one.
type Found = Result<LineOfPlay, Outcome>;

fn search(rules: &GameRules, aim: Aim, budget: &Budget, standing: &mut Standing) -> Result<Found, Stop> {
    let mut game = rules.start_within(budget)?;
    let (hero, players) = (game.turn()?.player(), game.players());
    (standing.players, standing.first) = (players.len(), players[hero].name.clone());
    if !matches!(players, [only] if !only.is_random) {
        return contest(Record::new(game)?, budget, standing);
    }
    match rules {
        GameRules::Zillions(zillions) if !zillions.has_end_condition() => {
            return Ok(Err(Outcome::Unsolvable("the puzzle has no win condition".into())));
        }
        GameRules::Zillions(zillions) if zillions.is_won_by_repetition() => {
            return Ok(Err(
                standing.give_up("the puzzle is won by repetition, which the solver does not follow")
            ));
        }
        _ => {}
    }
    let mut best = None;
    let ended = solve_puzzle(&mut *game, aim, budget, &mut best).map_err(|stop| blame(stop, budget));
    standing.score = best.as_ref().map(|best| best.score);
    match (ended, best) {
        (Ok(()), best) => {
            Ok(best.ok_or(Outcome::Unsolvable("no way of playing wins, or scores more than 0".into())))
        }
        (Err(Stop::Limit(Limit::Time | Limit::Memory)), Some(best)) if aim != Aim::Shortest => Ok(Ok(best)),
        (Err(setback), _) => Err(setback),
    }
}

fn contest(mut record: Record, budget: &Budget, standing: &mut Standing) -> Result<Found, Stop> {
    let has_value = is_duel(record.game());
    let (time, part) = if has_value { (TIME_FOR_ADVICE, 10) } else { (TIME_FOR_ADVICE_ALONE, 2) };
    let advice =
        advise(&mut record, budget.time_left().map_or(time, |left| time.min(left / part)), 0, budget.pool())?;
    standing.advice = advice.map(|advice| (record.game().name(advice.choice), advice.reason));
    let valued = match has_value {
        true => record.lend(|game| solve_duel(game, budget))??,
        false => Err("only a game for one or two players, without dice, has a value to prove"),
    };
    Ok(valued.map_err(|reason| standing.give_up(reason)))
}

fn confirm(
    puzzle: &Puzzle,
    rules: &GameRules,
    record: &Record,
    line: &LineOfPlay,
    standing: &mut Standing,
) -> Result<Outcome, Stop> {
    let (game, names) =
        (record.game(), record.past().iter().map(|step| &step.name[..]).collect::<Vec<&str>>());
    let text = format!("[{}]", names.join(","));
    let verdict = verify_game(puzzle, rules, &PlanText::new(&text))?;
    let replayed =
        verdict.scores.iter().flatten().find(|(player, _)| *player == standing.first).map(|it| it.1);
    let is_endless_draw = replayed.is_none()
        && standing.players == 2
        && line.score == DRAW
        && verdict.failed_step.is_none()
        && record.recurrences() > 0;
    if replayed != Some(line.score) && !is_endless_draw {
        let reason = verdict.reason.unwrap_or_else(|| format!("it does not score {}", line.score));
        return Ok(Outcome::Fault(format!("the line that the search found failed its replay: {reason}")));
    }
    *standing = Standing {
        score: Some(line.score),
        is_proven: line.is_best,
        movers: record.past().iter().map(|step| game.players()[step.player].name.clone()).collect(),
        scores: verdict.scores,
        picture: game.picture(),
        advice: None,
        ..std::mem::take(standing)
    };
    let mut terms = Terms::default();
    let actions = read_actions(&mut terms, "plan", &text)?;
    let start = terms.compound(Symbol::S0, &[]);
    let situation =
        actions.iter().fold(start, |before, &action| terms.compound(Symbol::DO, &[action, before]));
    let optimal = (line.is_best && line.is_shortest).then_some(Metric::Moves);
    Ok(Outcome::Solved(Plan {
        boards: Some(Default::default()),
        optimal,
        ..Plan::new(terms, actions, situation)
    }))
}
