//! `sitcalc play`.

mod game;
mod level;
mod screen;
mod theory;

use std::path::PathBuf;

use clap::ValueHint;

use super::Exit;
use super::console::Console;
use super::input::{Selection, is_built_in_gomoku, several_levels};
use super::limits::{LimitFlags, run_alone, work_on};
use crate::diagnostic::Error;
use crate::games::gomoku::{Gomoku, WinRule};

/// Play a level, a theory or a game in the terminal
#[derive(clap::Args)]
#[command(after_help = "\
Keys in a level:
  arrows or w a s d  move     u  undo    r  restart    h  hint
  n, p               next and previous level           q  quit

In a game, type a move or one of: moves, hint, undo, restart, quit
In a theory without a board, type an action, its number, or one of: state, hint, undo, restart, quit

Examples:
  sitcalc play levels.xsb --level 3
  sitcalc play level.xsb --axioms mine.pl
  sitcalc play connect-four.hrf --computer red
  sitcalc play chess.zrf --computer none
  sitcalc play gomoku --size 20 --rule exact")]
#[command(mut_arg("level", several_levels))]
#[command(mut_arg("time_limit", |flag| flag.short(None).help("For loading, and at most for each hint and each move of the computer [default: no limit]")))]
pub struct PlayArguments {
    /// A level file, a theory, a game (.hrf or .zrf), or the word `gomoku`
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    computer: game::ComputerOptions,
    #[command(flatten)]
    limits: LimitFlags,
    /// The side of the gomoku board, from 5 to 20 [default: 15]
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// What wins at gomoku [default: freestyle]
    #[arg(long, value_enum, ignore_case = true)]
    rule: Option<WinningRow>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum WinningRow {
    /// Five or more in a line
    Freestyle,
    /// Exactly five
    Exact,
}

pub fn run(arguments: &PlayArguments, console: &Console) -> Result<Exit, Error> {
    let PlayArguments { file, selection, computer, size, rule, limits } = arguments;
    limits.start_without_default();
    if is_built_in_gomoku(file) {
        let size = size.unwrap_or(15);
        let rule = if let Some(WinningRow::Exact) = rule { WinRule::ExactFive } else { WinRule::Freestyle };
        let gomoku = Gomoku::new(size, size, rule).map_err(|message| Error::new("--size", message))?;
        return computer.play("Gomoku", Box::new(gomoku), console);
    }
    if size.is_some() || rule.is_some() {
        return Err(Error::new("play", "--size and --rule are for `sitcalc play gomoku`"));
    }
    let puzzles = run_alone(file, || selection.read(file, &selection.axioms()?, console))?.file.puzzles;
    match puzzles[0].rules().transpose()? {
        Some(rules) => {
            rules.warnings().iter().for_each(|warning| console.warn(warning));
            let game = work_on(&puzzles[0], || rules.start())?;
            computer.play(rules.title().unwrap_or(puzzles[0].file()), game, console)
        }
        None if work_on(&puzzles[0], || Ok(puzzles[0].is_theory_without_a_board()))? => {
            theory::play(&puzzles[0], console)
        }
        None => level::play(&puzzles, console),
    }
}
