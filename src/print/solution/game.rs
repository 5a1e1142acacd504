//! A game's result for people.

use anstyle::AnsiColor;

use super::numbered_lines;
use crate::games::{DRAW, LOSS, WIN};
use crate::print::{Palette, picture};
use crate::tasks::{GameAnalysis, Plan};
use crate::text::{counted, printable};

/// The line, the board at its end, and what is proven.
pub fn solved(plan: &Plan, analysis: &GameAnalysis, palette: Palette) -> String {
    let line = numbered_lines(&plan.actions(), palette);
    let mut text = String::from("\n");
    for (index, mover) in analysis.movers.iter().enumerate() {
        text += &line(index, (analysis.players > 1).then_some(mover));
    }
    text.extend(analysis.picture.iter().map(|board| format!("\n{}", picture::draw(board, palette))));
    let solved = palette.paint("Solved", AnsiColor::BrightGreen);
    let first = printable(&analysis.first);
    let score = analysis.score.unwrap_or(LOSS);
    let length = counted(plan.moves(), "move");
    if analysis.players == 1 {
        let claim = match (analysis.is_proven, plan.optimal()) {
            (true, Some(_)) => "Proven: no play scores more, and none gets there in fewer moves",
            (true, None) => "Proven: no play scores more. A shorter plan may exist",
            (false, _) => "Not proven: a limit ended the search, and a higher score may exist",
        };
        return format!("{text}\n{solved}: score {score} in {length}.\n{claim}.");
    }
    let verdict = match (score, analysis.scores.as_deref()) {
        (_, Some([one, other])) if one.1 + other.1 != WIN => "the most that it can be sure of".to_owned(),
        (DRAW, _) => "a draw".to_owned(),
        (DRAW.., _) => format!("a win for {first}"),
        _ => format!("a loss for {first}"),
    };
    let endless = "the position has come up before, and play can go on for ever";
    let end = analysis.scores.as_deref().map_or(endless.into(), picture::result);
    let value = format!("the value is {score} for {first}, who moves first: {verdict}");
    format!("{text}\n{solved}: {value}.\nProven. After these {length} of best play, {end}.")
}

/// What is known where a limit came first.
pub fn unsolved(GameAnalysis { advice, first, score, .. }: &GameAnalysis) -> String {
    let advice = advice.iter().map(|(action, reason)| format!("{first} would play {action}: {reason}."));
    let score = score.map(|score| format!("The best score found is {score}."));
    advice.chain(score).map(|line| printable(&line) + "\n").collect()
}
