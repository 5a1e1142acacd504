//! `sitcalc grade`.

mod formats;
mod output;
mod overview;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf, is_separator};
use std::sync::atomic::Ordering::Relaxed;
use std::thread::available_parallelism;
use std::time::Duration;

use clap::ValueHint;

use self::formats::{Format, Marked};
use self::output::OutputFolder;
use self::overview::Overview;
use super::console::Console;
use super::limits::LimitFlags;
use super::progress::Progress;
use super::{Exit, signals};
use crate::diagnostic::Error;
use crate::tasks::{Mark, Scheme, mark_each};
use crate::watch;

/// A class has many submissions, and a few of them never end.
const DEFAULT_TIME: Duration = Duration::from_secs(20);

/// Mark a class by a scheme
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sitcalc grade scheme.toml class/*
  sitcalc grade scheme.toml class/* --output marks
  sitcalc grade scheme.toml class/* --format csv > gradebook.csv
  sitcalc grade scheme.toml submission --format gradescope > results.json")]
#[command(mut_arg("time_limit", |flag| flag.help("For each task of each submission; 0 for no limit [default: 20]")))]
pub struct GradeArguments {
    /// The tasks, with their references, hidden instances and points, in TOML
    #[arg(value_hint = ValueHint::FilePath)]
    scheme: PathBuf,
    /// A folder for each student
    #[arg(required = true, value_name = "SUBMISSION", value_hint = ValueHint::DirPath)]
    submissions: Vec<PathBuf>,
    /// How to print the marks
    #[arg(short, long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    format: Format,
    /// Also write the gradebooks, a page on the class, and each student's feedback into this folder
    #[arg(short, long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    output: Option<PathBuf>,
    /// Overwrite files there that you have edited, or that sitcalc did not write
    #[arg(long, requires = "output")]
    force: bool,
    /// How many tasks to mark at once [default: all cores]
    #[arg(short = 'j', long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    limits: LimitFlags,
}

pub fn run(arguments: &GradeArguments, console: &Console) -> Result<Exit, Error> {
    let GradeArguments { submissions, format, limits, .. } = arguments;
    limits.start_with_default(DEFAULT_TIME);
    let mut pool = limits.pool(0);
    let scheme = Scheme::read(&arguments.scheme, &pool)?;
    let mut output = arguments
        .output
        .as_ref()
        .map(|root| OutputFolder::create(root, &scheme, submissions, arguments.force))
        .transpose()?;
    let threads = arguments.threads.or_else(|| available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let progress = Progress::of_submissions(&mut pool, submissions.len());
    signals::cancel_jobs_on_interrupt();
    console.print(&format.header(&scheme));
    let mut overview = Overview::default();
    let mut written = Ok(());
    let report = |submission: &Path, marks: Vec<Mark>| {
        let name = submission.to_string_lossy();
        let marked =
            Marked { name: name.strip_suffix(is_separator).unwrap_or(&name), scheme: &scheme, marks: &marks };
        overview.add(&marked);
        if let Some(output) = output.as_mut().filter(|_| written.is_ok()) {
            written = output.add(submission, &marked);
            pool.cancelled.fetch_or(written.is_err(), Relaxed);
        }
        progress.suspend(|| console.print(&format.entry(&marked)));
        progress.count_job();
    };
    mark_each(&scheme, submissions, watch::time_limit(), (threads, &pool), report);
    progress.finish();
    console.print(format.footer());
    if *format == Format::Text {
        console.print(&overview.text(&scheme));
    }
    let finished = output.map_or(Ok(()), |output| output.finish(&scheme, &overview));
    written.and(finished)?;
    Ok(if watch::is_cancelled() { Exit::Interrupted } else { Exit::Yes })
}
