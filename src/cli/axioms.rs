//! `sitcalc axioms`.

use std::path::{Path, PathBuf};

use clap::{ValueEnum, ValueHint};

use super::Exit;
use super::console::Console;
use super::input::Selection;
use super::limits::{LimitFlags, none_by_default, run_alone};
use crate::diagnostic::Error;
use crate::print::heading;
use crate::report::axioms_page;
use crate::sokoban::facts::AXIOMS_NAME;
use crate::syntax::notation::{PLAIN, WrittenAxiom, sections};
use crate::syntax::prolog::listing;
use crate::syntax::rulesheet::as_prolog;
use crate::text::printable;
use crate::theory::Theory;

/// Print the theory, with a level's facts if one is given
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sitcalc axioms
  sitcalc axioms --format prolog > mine.pl
  sitcalc axioms levels.xsb --level 2 --format latex > axioms.tex")]
#[command(mut_arg("variant", |flag| flag.hide(true)))]
#[command(mut_arg("time_limit", none_by_default))]
pub struct AxiomsArguments {
    /// A level file, a .pl file of facts or axioms, or a rulesheet (.hrf); - reads standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    limits: LimitFlags,
    /// How to write it
    #[arg(short, long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// First-order logic
    Text,
    /// One file that Prolog loads
    Prolog,
    /// First-order logic, as a whole LaTeX document
    Latex,
}

pub fn run(arguments: &AxiomsArguments, console: &Console) -> Result<Exit, Error> {
    arguments.limits.start_without_default();
    let file = arguments.file.as_deref().or(arguments.selection.axioms.as_deref());
    console.print(&run_alone(file.unwrap_or(Path::new(AXIOMS_NAME)), || theory_text(arguments, console))?);
    Ok(Exit::Yes)
}

fn theory_text(arguments: &AxiomsArguments, console: &Console) -> Result<String, Error> {
    let (theory, title) = match &arguments.file {
        Some(path) => {
            let puzzle = arguments.selection.read_one(path, console)?;
            (puzzle.theory()?.0, heading(&puzzle, false))
        }
        None if arguments.selection.level.is_some() => {
            return Err(Error::new("--level", "there is no file to choose a level from"));
        }
        None => {
            let path = arguments.selection.axioms.as_deref();
            let title = path.map_or("Sokoban in the situation calculus".into(), Path::to_string_lossy);
            (arguments.selection.axioms()?.theory.clone(), title.into_owned())
        }
    };
    Ok(match arguments.format {
        Format::Text => first_order_text(&theory),
        Format::Prolog => (if theory.rules.is_datalog() { as_prolog(&theory) } else { listing(&theory) })
            .lines()
            .map(|line| line.split('\t').map(printable).collect::<Vec<_>>().join("\t") + "\n")
            .collect(),
        Format::Latex => axioms_page(&theory, &title),
    })
}

fn first_order_text(theory: &Theory) -> String {
    let mut text = String::new();
    for section in sections(theory, &PLAIN) {
        text += &format!("{}\n", section.heading);
        for WrittenAxiom { head, body, .. } in section.axioms {
            text += &format!("  {}\n", printable(&head));
            for (index, line) in body.iter().enumerate() {
                let indent = if index == 0 { "      " } else { "    " };
                text += &format!("{indent}{}\n", printable(line));
            }
        }
        text.push('\n');
    }
    text + "Variables without a quantifier are universally quantified.\n"
}
