//! `sitcalc regress`.

use std::path::PathBuf;

use clap::{ValueEnum, ValueHint};
use serde_json::{Value, json};

use super::Exit;
use super::console::Console;
use super::input::Selection;
use super::limits::{LimitFlags, run_alone};
use crate::diagnostic::Error;
use crate::print::json_line;
use crate::report::{LATEX, derivation_page};
use crate::syntax::notation::PLAIN;
use crate::tasks::{Derivation, regress};
use crate::text::printable;

/// Rewrite a formula about do(a, s), step by step, into one about s
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sitcalc regress axioms.tex 'agent(y, do(move(x, z), s))'
  sitcalc regress level.xsb 'poss(move(loc2-1,loc3-1), do(move(loc1-1,loc2-1), s0))' --format latex")]
#[command(mut_arg("variant", |flag| flag.hide(true)))]
pub struct RegressArguments {
    /// A theory in logic or in Prolog, or a level file; - reads standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
    /// In logic or in Prolog. Its situations and the arguments of its actions may be variables
    formula: String,
    #[command(flatten)]
    selection: Selection,
    /// How to print the steps
    #[arg(short, long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    format: Format,
    #[command(flatten)]
    limits: LimitFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// First-order logic
    Text,
    /// A whole LaTeX document
    Latex,
    /// One line
    Json,
}

pub fn run(arguments: &RegressArguments, console: &Console) -> Result<Exit, Error> {
    arguments.limits.start();
    let derivation = run_alone(&arguments.file, || {
        let puzzle = arguments.selection.read_one(&arguments.file, console)?;
        regress(&puzzle, &arguments.formula, if arguments.format == Format::Latex { &LATEX } else { &PLAIN })
    })?;
    derivation.warnings.iter().for_each(|warning| console.warn(warning));
    console.print(&match arguments.format {
        Format::Text => text(&derivation),
        Format::Latex => derivation_page(&derivation),
        Format::Json => json_line(&row(&derivation)),
    });
    Ok(if derivation.holds == Some(false) { Exit::No } else { Exit::Yes })
}

fn text(derivation: &Derivation) -> String {
    let mut text = format!("    {}\n", printable(&derivation.start));
    for step in &derivation.steps {
        let place = step.place.as_ref().map(|(file, line)| format!(" ({file}:{line})")).unwrap_or_default();
        text += &format!(
            "≡ by {}\n    {}\n",
            printable(&(step.axiom.clone() + &place)),
            printable(&step.formula)
        );
    }
    match derivation.holds {
        Some(holds) => text + &format!("In the initial situation, that is {holds}.\n"),
        None => text,
    }
}

fn row(derivation: &Derivation) -> Value {
    let steps = derivation.steps.iter().map(|step| {
        let (file, line) = step.place.clone().unzip();
        json!({ "axiom": step.axiom, "file": file, "line": line, "formula": step.formula })
    });
    json!({ "steps": steps.collect::<Vec<Value>>(), "formula": derivation.result(), "holds": derivation.holds })
}
