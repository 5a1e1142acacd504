//! Checks a Zillions file: its reader's warnings, and whether its rules run in the positions that play comes to.

use crate::check::{Diagnosis, Finding, cut_short};
use crate::diagnostic::{Code, Error, Severity};
use crate::games::{GameRules, LOSS, PositionGraph, Record, Turn};
use crate::planner::Cutoff;
use crate::search::Budget;
use crate::stop::Stop;

pub fn check_zillions(
    file: &str,
    rules: &GameRules,
    most_states: usize,
    budget: &Budget,
) -> Result<Diagnosis, Stop> {
    let findings = rules.warnings().into_iter().map(Finding::from).collect();
    let mut diagnosis = Diagnosis { findings, ..Diagnosis::default() };
    let mut game = rules.start()?;
    let mut survey = PositionGraph::new(&*game, budget)?;
    let is_puzzle = game.players().len() == 1;
    let names = |moves: Vec<usize>| {
        let mut record = Record::new(rules.start()?)?;
        moves.into_iter().try_for_each(|choice| record.play(choice))?;
        Ok::<Vec<String>, Error>(record.past().iter().map(|step| step.name.clone()).collect())
    };
    while !survey.is_complete() && survey.explored() < most_states {
        let position = survey.explored();
        match survey.explore(&mut *game) {
            Ok(Turn::Over(scores)) if is_puzzle && scores[0] == LOSS => {}
            Ok(Turn::Over(_)) if diagnosis.shortest_plan.is_none() => {
                diagnosis.shortest_plan = Some(names(survey.way_to(position))?);
            }
            Ok(_) => {}
            Err(Stop::Limit(limit)) => {
                let note = cut_short(file, "the game", survey.explored(), &Cutoff::Limit(limit));
                diagnosis.findings.extend(note);
                break;
            }
            Err(stop) => {
                let finding = Finding::new(Severity::Error, Code::CannotRun, stop.into_error(file));
                let trace = names(survey.way_to(position)).ok();
                diagnosis.findings.insert(0, Finding { trace, ..finding });
                break;
            }
        }
    }
    diagnosis.states = survey.explored();
    diagnosis.complete = survey.is_complete();
    // The survey meets each position once, so it cannot see a win by repetition.
    let is_won_by_repetition = matches!(rules, GameRules::Zillions(game) if game.is_won_by_repetition());
    Ok(Diagnosis { is_plannable: is_puzzle && !is_won_by_repetition, ..diagnosis })
}
