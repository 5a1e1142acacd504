//! Results for people: a level with its plan.

use crossterm::style::Color;

use super::{Status, game};
use crate::print::{Palette, board};
use crate::sokoban::{Level, Metric};
use crate::tasks::{Outcome, Plan, Solution, Standing};
use crate::text::{counted, duration, printable};

pub fn level(
    heading: &str,
    solution: &Solution,
    status: &Status,
    with_boards: bool,
    palette: Palette,
) -> String {
    let mut text = format!("\n{heading}\n");
    if let Outcome::Invalid(_) = solution.outcome {
        // The cause goes to standard error, with its source line.
        return format!("{text}{}.\n", palette.paint(status.label(), Color::Red));
    }
    if let Some(plan) = solution.plan().filter(|_| solution.was_saved) {
        let (moves, pushes) = (counted(plan.moves(), "action"), counted(plan.pushes().unwrap_or(0), "push"));
        return format!(
            "{text}Skipped, since the file has {moves}, {pushes}: {}\n",
            plan.lurd().unwrap_or_default()
        );
    }
    if let Some(level) = &solution.level {
        text += &format!("\n{}", board::framed(level, palette));
        text.extend(board::legend(level).iter().map(|line| format!("  {line}\n")));
    }
    let effort = format!(
        "{} searched in {}.",
        counted(solution.expanded as usize, "position"),
        duration(solution.elapsed)
    );
    if let Some(standing @ Standing { obstacle: Some(obstacle), .. }) = &solution.standing {
        return format!(
            "{text}\n{}: {obstacle}.\n{}",
            palette.paint("No answer", Color::Yellow),
            game::unsolved(standing)
        );
    }
    let Outcome::Solved(plan) = &solution.outcome else {
        let reason = printable(status.reason.as_deref().unwrap_or_default());
        text += &format!("\n{}: {reason}.\n", palette.paint(status.label(), Color::Red));
        text.extend(
            solution
                .lower_bound
                .filter(|&bound| bound > 0)
                .map(|bound| format!("Proven: no plan has fewer than {}.\n", counted(bound, status.unit))),
        );
        if let Some((plan, pushes)) = solution.best.as_ref().and_then(|plan| Some((plan, plan.pushes()?))) {
            let (moves, pushes) = (counted(plan.moves(), "action"), counted(pushes, "push"));
            text +=
                &format!("The best plan found has {moves}, {pushes}: {}\n", plan.lurd().unwrap_or_default());
        }
        text.extend(solution.standing.as_ref().map(game::unsolved));
        return format!("{text}{effort}\n");
    };
    if let Some(standing) = &solution.standing {
        return format!("{text}{} {effort}\n", game::solved(plan, standing, palette));
    }
    let solved = palette.paint("Solved", Color::Green);
    if plan.moves() == 0 {
        let why = if plan.boards.is_none() {
            "every crate starts on a target"
        } else {
            "the goal holds at the start"
        };
        return format!("{text}\n{solved} already: {why}, so the plan is empty.\n");
    }
    let claim = match plan.optimal() {
        Some(Metric::Moves) => "Proven: no plan has fewer actions",
        Some(Metric::Pushes) => "Proven: no plan has fewer pushes",
        None => "A shorter plan may exist",
    };
    let letters =
        plan.pushes().zip(plan.lurd()).map(|(pushes, lurd)| format!(", {}: {lurd}", counted(pushes, "push")));
    text += &format!("\n{}\n", actions(solution.level.clone(), plan, with_boards, palette).trim_end());
    text += &format!("\n{solved} in {}{}\n", counted(plan.moves(), "action"), letters.unwrap_or(".".into()));
    text + &format!("{claim}. {effort}\n")
}

/// The remarks are Prolog comments, so that these lines can be given to `verify` as they are.
fn actions(mut level: Option<Level>, plan: &Plan, with_boards: bool, palette: Palette) -> String {
    let actions: Vec<String> = plan.actions().iter().map(|action| printable(action)).collect();
    let digits = actions.len().to_string().len();
    let widest = actions.iter().map(|action| action.chars().count()).max().unwrap_or(0).min(60);
    let mut text = String::new();
    for (index, action) in actions.iter().enumerate() {
        let (remark, board) = match (&plan.boards, &plan.steps, &mut level) {
            (Some(boards), ..) => (None, boards.get(&index)),
            (None, Some(steps), Some(level)) => match level.advance(steps[index]).cloned() {
                Some(pushed) => {
                    (Some(format!("% {} to {}", pushed.name, level.cell_name(pushed.cell))), Some(&*level))
                }
                None => (None, None),
            },
            _ => (None, None),
        };
        let remark = remark.map(|remark| palette.paint(&printable(&remark), Color::DarkGrey));
        text +=
            format!("  {:digits$}  {action:widest$}  {}", index + 1, remark.unwrap_or_default()).trim_end();
        text.push('\n');
        text.extend(
            board.filter(|_| with_boards).map(|board| format!("\n{}\n", board::framed(board, palette))),
        );
    }
    text
}
