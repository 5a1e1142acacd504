//! Solves a game, and has the line replayed before it counts.

use std::time::Duration;

use super::verify_game;
use crate::games::{DRAW, GameRules, LineOfPlay, Record, advise, blame, is_duel, solve_duel, solve_puzzle};
use crate::logic::Symbol;
use crate::planner::Aim;
use crate::search::{Budget, Limit};
use crate::sokoban::Metric;
use crate::stop::Stop;
use crate::syntax::prolog::read_actions;
use crate::tasks::game_analysis::GameAnalysis;
use crate::tasks::plan::PlanText;
use crate::tasks::puzzle::Puzzle;
use crate::tasks::solution::{Outcome, Plan};
use crate::theory::new_terms;
use crate::watch;

/// The time for choosing the move that is advised if the proof does not come.
const TIME_FOR_ADVICE: Duration = Duration::from_millis(500);
/// The time for choosing that move if there is nothing to prove.
const TIME_FOR_ADVICE_ALONE: Duration = Duration::from_secs(3);

impl std::fmt::Debug for GameAnalysis {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("GameAnalysis").field("score", &self.score).finish_non_exhaustive()
    }
}

pub fn solve_game(
    puzzle: &Puzzle,
    rules: &GameRules,
    aim: Aim,
    budget: &Budget,
    analysis: &mut GameAnalysis,
) -> Result<Outcome, Stop> {
    let line = match analysis.search(rules, aim, budget).map_err(|stop| blame(stop, budget))? {
        Found::Line(line) => line,
        Found::Unsolvable(reason) => return Ok(Outcome::Unsolvable(reason.into())),
        Found::Undecided(obstacle) => {
            analysis.obstacle = Some(obstacle);
            return Ok(Outcome::Timeout);
        }
    };
    // A line in hand is replayed whatever the time.
    watch::extend_grace(Duration::MAX);
    analysis.confirm(puzzle, rules, &line)
}

/// How the search of a game ended.
enum Found {
    Line(LineOfPlay),
    Unsolvable(&'static str),
    /// The game is of a kind that more time would not settle.
    Undecided(&'static str),
}

impl GameAnalysis {
    fn search(&mut self, rules: &GameRules, aim: Aim, budget: &Budget) -> Result<Found, Stop> {
        let mut game = rules.start_within(budget)?;
        let first = game.turn()?.player();
        let players = game.players();
        self.players = players.len();
        self.first = players[first].name.clone();
        if !matches!(players, [only] if !only.is_random) {
            return self.search_multiplayer(Record::new(game)?, budget);
        }
        if let GameRules::Zillions(zillions) = rules {
            if !zillions.has_end_condition() {
                return Ok(Found::Unsolvable("the puzzle has no win condition"));
            }
            if zillions.is_won_by_repetition() {
                let obstacle = "the puzzle is won by repetition, which the solver does not follow";
                return Ok(Found::Undecided(obstacle));
            }
        }
        let mut best = None;
        let ended = solve_puzzle(&mut *game, aim, budget, &mut best).map_err(|stop| blame(stop, budget));
        self.score = best.as_ref().map(|best| best.score);
        match (ended, best) {
            (Ok(()), Some(best)) => Ok(Found::Line(best)),
            (Ok(()), None) => Ok(Found::Unsolvable("no way of playing wins, or scores more than 0")),
            (Err(Stop::Limit(Limit::Time | Limit::Memory)), Some(best)) if aim != Aim::Shortest => {
                Ok(Found::Line(best))
            }
            (Err(stop), _) => Err(stop),
        }
    }

    /// For a game with several players or with chance. A move is advised first, in case the proof does not come.
    fn search_multiplayer(&mut self, mut record: Record, budget: &Budget) -> Result<Found, Stop> {
        let has_value = is_duel(record.game());
        let (time, part) = if has_value { (TIME_FOR_ADVICE, 10) } else { (TIME_FOR_ADVICE_ALONE, 2) };
        let time = budget.time_left().map_or(time, |left| time.min(left / part));
        let advice = advise(&mut record, time, 0, budget.pool())?;
        self.advice = advice.map(|advice| (record.game().name(advice.choice), advice.reason));
        if !has_value {
            let obstacle = "only a game for one or two players, without dice, has a value to prove";
            return Ok(Found::Undecided(obstacle));
        }
        Ok(record.lend(|game| solve_duel(game, budget))??.map_or_else(Found::Undecided, Found::Line))
    }

    /// Replays a line that the search has found, and records what it shows. A line that fails is a fault.
    fn confirm(&mut self, puzzle: &Puzzle, rules: &GameRules, line: &LineOfPlay) -> Result<Outcome, Stop> {
        let mut record = Record::new(rules.start()?)?;
        line.moves.iter().try_for_each(|&choice| record.play(choice))?;
        let game = record.game();
        let names: Vec<&str> = record.past().iter().map(|step| &step.name[..]).collect();
        let text = format!("[{}]", names.join(","));
        let verdict = verify_game(puzzle, rules, &PlanText::new(&text))?;
        let replayed =
            verdict.scores.iter().flatten().find(|(player, _)| *player == self.first).map(|it| it.1);
        let is_endless_draw = replayed.is_none()
            && self.players == 2
            && line.score == DRAW
            && verdict.failed_step.is_none()
            && record.recurrences() > 0;
        if replayed != Some(line.score) && !is_endless_draw {
            let reason = verdict.reason.unwrap_or_else(|| format!("it does not score {}", line.score));
            return Ok(Outcome::Fault(format!("the line that the search found failed its replay: {reason}")));
        }
        self.score = Some(line.score);
        self.is_proven = line.is_best;
        self.movers = record.past().iter().map(|step| game.players()[step.player].name.clone()).collect();
        self.scores = verdict.scores;
        self.picture = game.picture();
        self.advice = None;
        let mut terms = new_terms();
        let actions = read_actions(&mut terms, "plan", &text)?;
        let start = terms.compound(Symbol::S0, &[]);
        let situation =
            actions.iter().fold(start, |before, &action| terms.compound(Symbol::DO, &[action, before]));
        let optimal = (line.is_best && line.is_shortest).then_some(Metric::Moves);
        let plan = Plan::new(terms, actions, situation);
        Ok(Outcome::Solved(Plan { boards: Some(Default::default()), optimal, ..plan }))
    }
}
