//! Results for people: a level with its plan.

use anstyle::AnsiColor;

use super::{Printout, game, numbered_lines};
use crate::print::{Palette, board};
use crate::sokoban::{Level, Metric};
use crate::tasks::{GameAnalysis, Outcome, Plan};
use crate::text::{counted, duration, plan_cost, plan_length, printable};

pub fn level(printout: &Printout, with_boards: bool, palette: Palette) -> String {
    let Printout { solution, status, heading, .. } = printout;
    let mut text = format!("\n{heading}\n");
    if let Outcome::Invalid(_) = solution.outcome {
        // The cause goes to standard error, with its source line.
        return format!("{text}{}.\n", palette.paint(status.label, AnsiColor::BrightRed));
    }
    if let Some(plan) = solution.plan().filter(|_| solution.was_saved) {
        return format!("{text}Skipped, since the file has {}\n", summary(plan));
    }
    if let Some(level) = &solution.level {
        text += &format!("\n{}", board::framed(level, palette));
        text.extend(board::legend(level).iter().map(|line| format!("  {line}\n")));
    }
    let positions = counted(solution.expanded as usize, "position");
    let effort = format!("{positions} searched in {}.", duration(solution.elapsed));
    if let Some(analysis @ GameAnalysis { obstacle: Some(obstacle), .. }) = &solution.game {
        let label = palette.paint("No answer", AnsiColor::BrightYellow);
        return format!("{text}\n{label}: {obstacle}.\n{}", game::unsolved(analysis));
    }
    let Outcome::Solved(plan) = &solution.outcome else {
        let reason = printable(status.reason.as_deref().unwrap_or_default());
        text += &format!("\n{}: {reason}.\n", palette.paint(status.label, AnsiColor::BrightRed));
        text.extend(status.bound.iter().map(|bound| format!("Proven: {bound}.\n")));
        if let Some(plan) = solution.best.as_ref().filter(|plan| plan.steps.is_some()) {
            text += &format!("The best plan found has {}\n", summary(plan));
        }
        text.extend(solution.game.as_ref().map(game::unsolved));
        return format!("{text}{effort}\n");
    };
    if let Some(analysis) = &solution.game {
        return format!("{text}{} {effort}\n", game::solved(plan, analysis, palette));
    }
    let solved = palette.paint("Solved", AnsiColor::BrightGreen);
    if plan.moves() == 0 {
        let why = match plan.boards {
            None => "every crate starts on a target",
            Some(_) => "the goal holds at the start",
        };
        return format!("{text}\n{solved} already: {why}, so the plan is empty.\n");
    }
    let claim = match plan.optimal() {
        Some(Metric::Moves) => "Proven: no plan has fewer actions",
        Some(Metric::Pushes) => "Proven: no plan has fewer pushes",
        Some(Metric::PushesMoves) => {
            "Proven: no plan has fewer pushes, and none with as few has fewer actions"
        }
        Some(Metric::MovesPushes) => {
            "Proven: no plan has fewer actions, and none with as few has fewer pushes"
        }
        Some(Metric::Cost) => "Proven: no plan costs less",
        None if plan.cost().is_some() => "A cheaper plan may exist",
        None => "A shorter plan may exist",
    };
    text += &format!("\n{}\n", actions(solution.level.clone(), plan, with_boards, palette).trim_end());
    text + &format!("\n{solved} in {}\n{claim}. {effort}\n", summary(plan))
}

/// Such as "2 actions, 1 push: rR", or "2 actions." for a plan that has no LURD.
fn summary(plan: &Plan) -> String {
    match plan.pushes().zip(plan.lurd()) {
        Some((pushes, lurd)) => format!("{}: {lurd}", plan_length(plan.moves(), pushes)),
        None => {
            plan.cost().map_or_else(|| counted(plan.moves(), "action"), |it| plan_cost(plan.moves(), it))
                + "."
        }
    }
}

fn actions(mut level: Option<Level>, plan: &Plan, with_boards: bool, palette: Palette) -> String {
    let line = numbered_lines(&plan.actions(), palette);
    let mut text = String::new();
    for index in 0..plan.moves() {
        let mut remark = None;
        let mut board = plan.boards.as_ref().and_then(|boards| boards.get(&index));
        if let (None, Some(steps), Some(level)) = (&plan.boards, &plan.steps, &mut level)
            && let Some(pushed) = level.advance(steps[index]).cloned()
        {
            remark = Some(format!("{} to {}", pushed.name, level.cell_name(pushed.cell)));
            board = Some(level);
        }
        text += &line(index, remark.as_deref());
        if with_boards && let Some(board) = board {
            text += &format!("\n{}\n", board::framed(board, palette));
        }
    }
    text
}
