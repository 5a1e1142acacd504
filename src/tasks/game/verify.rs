//! Replays a game: a rulesheet through its axioms, and a Zillions file move by move.

use crate::diagnostic::Error;
use crate::games::{GameRules, Judge, LOSS, Record, Rulesheet, Turn};
use crate::stop::Stop;
use crate::tasks::game_analysis::{Scoreboard, scoreboard};
use crate::tasks::plan::{PlanText, read_game_moves};
use crate::tasks::puzzle::Puzzle;
use crate::tasks::simulator::Simulator;
use crate::tasks::verdict::Verdict;

/// A plan is valid if its moves are legal and finish the game, and for one player, if it scores.
pub fn verify_game(puzzle: &Puzzle, rules: &GameRules, plan: &PlanText) -> Result<Verdict, Error> {
    let mut verdict = match rules {
        GameRules::Sheet(sheet) => by_axioms(puzzle, sheet, plan).map_err(|stop| puzzle.error(stop))?,
        GameRules::Zillions(_) => by_moves(Record::new(rules.start()?)?, &read_game_moves(puzzle, plan)?)?,
    };
    if let (None, Some([(_, LOSS)])) = (&verdict.reason, verdict.scores.as_deref()) {
        verdict.reason = Some("the game ends with the score 0".into());
    }
    Ok(verdict)
}

fn by_axioms(puzzle: &Puzzle, Rulesheet { sheet, .. }: &Rulesheet, plan: &PlanText) -> Result<Verdict, Stop> {
    let mut instance = puzzle.instance()?;
    let plan = instance.read_plan(puzzle, plan)?;
    let mut simulator = Simulator::new(&mut instance);
    let verdict = simulator.follow(&plan)?;
    let state = &simulator.now.state;
    if !verdict.is_valid() {
        return Ok(verdict);
    }
    let (turn, moves) = Judge { reasoner: &mut instance.reasoner, sheet, state }.turn()?;
    let terms = instance.reasoner.terms();
    Ok(match turn {
        Turn::To { .. } => unfinished(verdict, &terms.show(moves[0])),
        Turn::Over(scores) => {
            let scores: Scoreboard = sheet.roles.iter().map(|&role| terms.show(role)).zip(scores).collect();
            Verdict { scores: Some(scores), ..verdict }
        }
    })
}

fn by_moves(mut record: Record, actions: &[String]) -> Result<Verdict, Error> {
    let verdict = Verdict::of(actions.len());
    for (action, step) in actions.iter().zip(1..) {
        match record.find(action) {
            Ok(choice) => record.play(choice)?,
            Err(why) => return Ok(verdict.failed(step, &format!("{action} is not possible: {why}"))),
        }
    }
    Ok(match scoreboard(&record) {
        None => unfinished(verdict, &record.game().name(0)),
        scores => Verdict { scores, ..verdict },
    })
}

fn unfinished(verdict: Verdict, possible: &str) -> Verdict {
    let reason = format!("the game is not over at the end: {possible} is still possible");
    Verdict { reason: Some(reason), ..verdict }
}
