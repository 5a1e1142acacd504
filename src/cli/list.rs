//! `sitcalc list`.

use std::path::{Path, PathBuf};

use clap::ValueHint;
use serde::Serialize;

use super::console::Console;
use super::input::{Selection, several_levels};
use super::limits::{LimitFlags, deadline, none_by_default, watchdog_if_single};
use super::{Exit, TextOrJson};
use crate::diagnostic::Error;
use crate::games::GameRules;
use crate::print::json_line;
use crate::stop::within_limits;
use crate::tasks::{File, Puzzle};
use crate::text::printable;
use crate::watch;

/// Print a line for each level: number, title, size and crates; or for each variant of a game
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sitcalc list levels.sok\n  sitcalc list *.xsb --format json")]
#[command(mut_arg("level", several_levels))]
#[command(mut_arg("time_limit", none_by_default))]
pub struct ListArguments {
    /// Level files, .pl files of facts, or Zillions files; - reads standard input
    #[arg(required = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    limits: LimitFlags,
    /// How to print the list
    #[arg(short, long, value_enum, default_value_t = TextOrJson::Text, ignore_case = true)]
    format: TextOrJson,
}

#[derive(Default, Serialize)]
struct Row<'a> {
    file: &'a str,
    level: usize,
    title: Option<&'a str>,
    width: Option<usize>,
    height: Option<usize>,
    crates: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

const WIDEST_TITLE: usize = 40;

pub fn run(arguments: &ListArguments, console: &Console) -> Result<Exit, Error> {
    arguments.limits.start_without_default();
    let _watchdog = watchdog_if_single(&arguments.files);
    let axioms = arguments.selection.axioms()?;
    let mut exit = Exit::Yes;
    for path in &arguments.files {
        let listed = within_limits(&path.to_string_lossy(), deadline(), || {
            let file = arguments.selection.read(path, &axioms, console)?.file;
            list(path, &file, arguments, console)
        });
        exit = exit.max(listed.unwrap_or_else(|error| console.reject(&error)));
    }
    Ok(exit)
}

fn list(path: &Path, file: &File, arguments: &ListArguments, console: &Console) -> Result<Exit, Error> {
    let mut exit = Exit::Yes;
    let titles = file.puzzles.iter().filter_map(Puzzle::title).map(|title| title.chars().count());
    let title_width = titles.max().unwrap_or(0).min(WIDEST_TITLE);
    let digits = file.puzzles.last().map_or(1, |last| last.number().to_string().len());
    if arguments.format == TextOrJson::Text && arguments.files.len() > 1 {
        console.print(&format!("{}\n", printable(&path.to_string_lossy())));
    }
    for puzzle in &file.puzzles {
        watch::check();
        if let Some(rules) = puzzle.rules() {
            match rules {
                Ok(rules) => list_variants(puzzle.file(), rules, arguments.format, console),
                Err(error) => exit = exit.max(console.reject(&error)),
            }
            continue;
        }
        let (size, error) = puzzle.size();
        if let Some(error) = error.as_ref().filter(|error| error.limit().is_some()) {
            return Err(error.clone());
        }
        let [width, height, crates] = size.map_or([None; 3], |size| size.map(Some));
        let reason = error.as_ref().map(Error::to_string);
        let title = puzzle.title();
        let row = Row { file: puzzle.file(), level: puzzle.number(), title, width, height, crates, reason };
        console.print(&match arguments.format {
            TextOrJson::Json => json_line(&row),
            TextOrJson::Text => row.text_line(digits, title_width),
        });
        if let Some(error) = error {
            exit = exit.max(console.reject(&error));
        }
    }
    Ok(exit)
}

fn list_variants(file: &str, rules: &GameRules, format: TextOrJson, console: &Console) {
    let titles = rules.variants();
    let digits = titles.len().to_string().len();
    for level in 1..=titles.len().max(1) {
        let title = titles.get(level - 1).map(String::as_str);
        let row = Row { file, level, title, ..Row::default() };
        console.print(&match format {
            TextOrJson::Json => json_line(&row),
            TextOrJson::Text => Row { title: title.or(Some(file)), ..row }.text_line(digits, 0),
        });
    }
}

impl Row<'_> {
    fn text_line(&self, digits: usize, title_width: usize) -> String {
        let title = printable(self.title.unwrap_or_default());
        let mut line = format!("{:digits$}  {title:title_width$}", self.level);
        if let (Some(width), Some(height), Some(crates)) = (self.width, self.height, self.crates) {
            let noun = if crates == 1 { "crate" } else { "crates" };
            line += &format!("  {width:3} x {height:<3} {crates:4} {noun}");
        }
        line + if self.reason.is_some() { "  invalid\n" } else { "\n" }
    }
}
