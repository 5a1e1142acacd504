//! `sitcalc axioms`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::{ValueEnum, ValueHint};

use super::Exit;
use super::console::Console;
use super::input::Selection;
use super::limits::{LimitFlags, none_by_default, run_alone};
use crate::diagnostic::{Code, Error, Span};
use crate::logic::Dialect;
use crate::print::heading;
use crate::report::axioms_page;
use crate::sokoban::facts::AXIOMS_NAME;
use crate::syntax::notation::{PLAIN, WrittenAxiom, constant_list, sections};
use crate::syntax::prolog::listing;
use crate::syntax::rulesheet::as_prolog;
use crate::text::printable;
use crate::theory::Theory;

const LONGEST_SOURCE_LINE: usize = 200;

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
    /// A level file, a theory in Prolog (.pl), in logic (.tex, .md, .txt, .fol) or in PDDL (.pddl), or a rulesheet (.hrf); - reads standard input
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
            let theory = puzzle.theory_as_meant()?.0;
            if let Err(error) = theory.reject_guesses() {
                // How the rest of a document was read helps to mend a slip.
                if theory.terms.dialect == Dialect::Logic && matches!(arguments.format, Format::Text) {
                    console.print(&first_order_text(&theory));
                }
                return Err(error);
            }
            (theory, heading(&puzzle, false))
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

/// For a document in logic, each axiom stands under the lines that it was read from.
fn first_order_text(theory: &Theory) -> String {
    let mut text = String::new();
    let is_document = theory.terms.dialect == Dialect::Logic && !theory.terms.has_hyphenated_names;
    let document = theory.sources.first().filter(|_| is_document);
    let source = document.map_or("", |source| &source.text);
    let line_starts: Vec<usize> =
        [0].into_iter().chain(source.match_indices('\n').map(|(at, _)| at + 1)).collect();
    let source_lines = |spans: &[Span]| -> String {
        let own = spans.iter().filter(|span| span.source == 0);
        let numbers: BTreeSet<usize> =
            own.map(|span| line_starts.partition_point(|&start| start <= span.start as usize)).collect();
        let line = |number: usize| {
            let rest = source[line_starts[number - 1]..].trim_start_matches([' ', '\t']).chars();
            rest.take_while(|&it| it != '\n').take(LONGEST_SOURCE_LINE).collect::<String>()
        };
        numbers
            .into_iter()
            .map(|number| format!("  % {number}: {}\n", printable(line(number).trim_end())))
            .collect()
    };
    for section in sections(theory, &PLAIN) {
        text += &format!("{}\n", section.heading);
        let mut latest_lines = String::new();
        for WrittenAxiom { head, body, spans, .. } in section.axioms {
            let lines = if document.is_some() { source_lines(&spans) } else { String::new() };
            if lines != latest_lines {
                text += &lines;
                latest_lines = lines;
            }
            text += &format!("  {}\n", printable(&head));
            for (index, line) in body.iter().enumerate() {
                let indent = if index == 0 { "      " } else { "    " };
                text += &format!("{indent}{}\n", printable(line));
            }
        }
        text.push('\n');
    }
    for unused in theory.remarks.iter().filter(|remark| remark.code() == Code::UnusedFormula) {
        text += &format!("{}  % {}\n\n", source_lines(unused.span().as_slice()), unused.message());
    }
    text += &format!("Constants: {}.\n", constant_list(theory));
    text + "Variables without a quantifier are universally quantified.\n"
}
