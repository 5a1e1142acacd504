//! `sitcalc draw`.

use std::path::PathBuf;

use clap::ValueHint;

use super::console::Console;
use super::input::{PlanSource, Selection};
use super::limits::{LimitFlags, deadline_for, report_stop, watchdog};
use super::{Exit, signals};
use crate::diagnostic::Error;
use crate::drawing::{ImageFormat, Style, View, draw};
use crate::files::replace::Replacement;
use crate::files::{file_error, read_file};
use crate::search::Budget;
use crate::tasks::PlanText;

/// Draw a board or a plan as SVG, PNG or GIF
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sitcalc draw levels.xsb --level 3 --output level.png --dead-squares
  sitcalc draw level.xsb uLulDrrddLUruL --output plan.gif
  sitcalc solve level.xsb | sitcalc draw level.xsb --plan-file - --view strip --output plan.svg")]
#[command(mut_arg("variant", |flag| flag.hide(true)))]
pub struct DrawArguments {
    /// A level file, or a theory whose map is a grid; - reads standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
    #[command(flatten)]
    plan: PlanSource,
    /// The file to write, which ends in .svg, .png or .gif
    #[arg(short, long, value_name = "PICTURE", value_hint = ValueHint::FilePath)]
    output: PathBuf,
    /// What to show of the plan [default: animation, or strip for a PNG]
    #[arg(long, value_enum, ignore_case = true)]
    view: Option<View>,
    /// Mark the squares from which no crate can reach a target
    #[arg(long)]
    dead_squares: bool,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    limits: LimitFlags,
}

pub fn run(arguments: &DrawArguments, console: &Console) -> Result<Exit, Error> {
    let DrawArguments { file, output, limits, .. } = arguments;
    let style = arguments.style()?;
    limits.start();
    let _watchdog = watchdog(file);
    let puzzle = arguments.selection.read_one(file, console)?;
    let plan = arguments.plan.read(file)?;
    let plan = plan.as_ref().map(|(name, text)| PlanText { name, ..PlanText::new(text) });
    let pool = limits.pool(puzzle.bytes());
    signals::cancel_jobs_on_interrupt();
    let picture = match Budget::new(&pool, deadline_for(&puzzle)).run(|| draw(&puzzle, plan.as_ref(), &style))
    {
        Ok(picture) => picture,
        Err(stop) => return report_stop(stop, &puzzle, "nothing was written", console),
    };
    let replacement = Replacement::prepare(output, &picture)?;
    replacement.commit(output.exists().then(|| read_file(output)).transpose()?.as_deref())?;
    Ok(Exit::Yes)
}

impl DrawArguments {
    fn style(&self) -> Result<Style, Error> {
        let format = self.output.extension().and_then(|extension| extension.to_str()?.parse().ok());
        let format =
            format.ok_or_else(|| file_error(&self.output, "the name must end in .svg, .png or .gif"))?;
        let view = match (self.view, format) {
            _ if !self.plan.is_given() => View::End,
            (Some(view), _) => view,
            (None, ImageFormat::Png) => View::Strip,
            (None, _) => View::Animation,
        };
        Ok(Style { format, view, shows_dead_squares: self.dead_squares })
    }
}
