//! How many small mistakes `check` finds: `cargo bench --bench mutants -- [--every N] [THEORY…]`.
//! It makes every small edit of each correct theory, and SWI-Prolog says which edits change its behaviour.

#[path = "mutants/documents.rs"]
mod documents;

use std::collections::HashMap;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use clap::Parser;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use self::documents::{EditedDocument, edited_documents};

const THEORIES: [&str; 9] = [
    "domains/course/named.pl",
    "domains/course/any-target.pl",
    "domains/course/keys.pl",
    "domains/towers.pl",
    "domains/jugs.pl",
    "tests/styles/shared-location.pl",
    "tests/styles/stored-empty.pl",
    "tests/styles/conditionals.pl",
    "tests/styles/other/taxi.pl",
];
/// The program, then its modules.
const JUDGE: [&str; 5] = [
    "benches/mutants.pl",
    "benches/mutants/edits.pl",
    "benches/mutants/files.pl",
    "benches/mutants/guards.pl",
    "benches/mutants/judge.pl",
];
const JUDGE_OF_TRANSLATIONS: &str = "benches/mutants/translated.pl";
const SITCALC: &str = env!("CARGO_BIN_EXE_sitcalc");
const ORIGINAL: &str = "original.pl";
const FILES_A_CALL: usize = 200;
const LEAST_PERCENT_BLAMED: usize = 90;

#[derive(Parser)]
struct Options {
    /// Correct theories with finitely many states, in Prolog or in logic
    #[arg(default_values = THEORIES)]
    theories: Vec<PathBuf>,
    /// Take only every Nth edit
    #[arg(long, value_name = "N", default_value = "1")]
    every: NonZeroUsize,
    /// Cargo passes this to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Deserialize)]
struct Mutant {
    file: String,
    edit: String,
    clause: String,
    first_line: usize,
    last_line: usize,
    verdict: Verdict,
    reason: String,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Same,
    Differs,
    Apart,
}

#[derive(Deserialize)]
struct Report {
    file: String,
    findings: Vec<Finding>,
}

#[derive(Deserialize)]
struct Finding {
    severity: String,
    code: String,
    message: String,
    file: Option<String>,
    line: Option<usize>,
    instance: Option<String>,
}

/// A mutant, and what `check` found in it with and without the original. None if it refused the file.
struct Trial {
    mutant: Mutant,
    against: Option<Vec<Finding>>,
    alone: Option<Vec<Finding>>,
}

impl Trial {
    fn is(&self, verdict: Verdict) -> bool {
        self.mutant.verdict == verdict
    }

    /// An action that changes nothing is rightly no more than a note.
    fn is_caught(&self) -> bool {
        let is_idle = self.against.iter().flatten().any(|finding| finding.code == "idle-action");
        self.is(Verdict::Differs) && (has_any(&self.against, &["error"]) || is_idle)
    }

    fn is_false_alarm(&self) -> bool {
        self.is(Verdict::Same)
            && !self.differs_elsewhere()
            && (self.against.is_none() || has_any(&self.against, &["error"]))
    }

    /// SWI-Prolog has judged only the theory's own instance.
    fn differs_elsewhere(&self) -> bool {
        self.is(Verdict::Same) && self.first_finding().is_some_and(|finding| finding.instance.is_some())
    }

    fn is_blamed(&self) -> bool {
        let Mutant { file, first_line, last_line, .. } = &self.mutant;
        let is_on_the_edit = |finding: &Finding| {
            finding.file.as_ref() == Some(file)
                && finding.line.is_some_and(|line| (first_line..=last_line).contains(&&line))
        };
        self.is_caught() && self.first_finding().is_some_and(is_on_the_edit)
    }

    fn is_noticed_alone(&self) -> bool {
        self.is(Verdict::Differs) && has_any(&self.alone, &["error", "warning"])
    }

    fn first_finding(&self) -> Option<&Finding> {
        self.against.as_ref()?.first()
    }

    fn failing(&self) -> Option<&'static str> {
        match self.mutant.verdict {
            Verdict::Differs if !self.is_caught() => Some("miss"),
            Verdict::Differs if !self.is_blamed() => Some("wrong blame"),
            _ => self.is_false_alarm().then_some("false alarm"),
        }
    }
}

fn has_any(findings: &Option<Vec<Finding>>, severities: &[&str]) -> bool {
    findings.iter().flatten().any(|finding| severities.contains(&&*finding.severity))
}

type Test = fn(&Trial) -> bool;

const COLUMNS: [(&str, Test); 9] = [
    ("edits", |_| true),
    ("apart", |trial| trial.is(Verdict::Apart)),
    ("differ", |trial| trial.is(Verdict::Differs)),
    ("caught", Trial::is_caught),
    ("same", |trial| trial.is(Verdict::Same)),
    ("elsewhere", Trial::differs_elsewhere),
    ("false alarms", Trial::is_false_alarm),
    ("right clause", Trial::is_blamed),
    ("no reference", Trial::is_noticed_alone),
];

fn main() -> ExitCode {
    let options = Options::parse();
    let mut table = vec![row("theory", |(title, _)| title.to_owned())];
    let mut all = Vec::new();
    for theory in &options.theories {
        let is_prolog = theory.extension().is_some_and(|it| it == "pl");
        let (folder, mutants) = if is_prolog {
            judged_mutants(theory, options.every)
        } else {
            judged_documents(theory, options.every)
        };
        let trials = try_all(&folder, mutants);
        trials.iter().for_each(|trial| print_failing(&folder, trial));
        table.push(row(&theory.to_string_lossy(), |(_, test)| count(&trials, test).to_string()));
        all.extend(trials);
    }
    table.push(row("total", |(_, test)| count(&all, test).to_string()));
    println!("{}", table.join("\n"));

    let caught = count(&all, Trial::is_caught);
    let has_passed = caught == count(&all, |trial| trial.is(Verdict::Differs))
        && count(&all, Trial::is_false_alarm) == 0
        && 100 * count(&all, Trial::is_blamed) >= LEAST_PERCENT_BLAMED * caught;
    if has_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// The mutants and their folder, which is kept for as long as the theory and the judge stay as they are.
fn judged_mutants(theory: &Path, every: NonZeroUsize) -> (PathBuf, Vec<Mutant>) {
    let text = output_of(Command::new(SITCALC).arg("axioms").arg(theory).args(["--format", "prolog"]));
    let judge = JUDGE.map(|file| fs::read(file).expect("benchmarks run in the project's root"));
    let name = theory.file_stem().expect("a theory is a file").to_string_lossy();
    let key = fxhash::hash64(&(&text, judge, every));
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("mutants/{name}-{key:016x}"));
    let (original, verdicts) = (folder.join(ORIGINAL), folder.join("verdicts.jsonl"));
    let lines = fs::read(&verdicts).unwrap_or_else(|_| {
        fs::create_dir_all(&folder).and_then(|()| fs::write(&original, text)).expect("target is writable");
        let lines =
            output_of(Command::new("swipl").args([JUDGE[0], "--"]).arg(&original).arg(every.to_string()));
        fs::write(&verdicts, &lines).expect("target is writable");
        lines
    });
    (folder, rows(&lines))
}

/// The mutants of a document, and their folder. SWI-Prolog judges what `axioms --format prolog` makes of each.
fn judged_documents(document: &Path, every: NonZeroUsize) -> (PathBuf, Vec<Mutant>) {
    let axioms = |file: &Path, format: &str| {
        Command::new(SITCALC)
            .arg("axioms")
            .arg(file)
            .args(["--format", format])
            .output()
            .expect("sitcalc is built")
    };
    let name = document.file_name().expect("a theory is a file").to_string_lossy();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("mutants/{name}"));
    let write = |file: &str, bytes: &[u8]| fs::write(folder.join(file), bytes).expect("target is writable");
    fs::create_dir_all(&folder).expect("target is writable");
    write(ORIGINAL, &axioms(document, "prolog").stdout);
    let reading = String::from_utf8(axioms(document, "text").stdout).expect("sitcalc prints UTF-8");
    let axiom_lines =
        reading.lines().filter_map(|line| line.strip_prefix("  % ")?.split_once(':')?.0.parse().ok());
    let text = fs::read_to_string(document).expect("the document is readable");
    let mut mutants = Vec::new();
    let mut translated = Vec::new();
    for edited in edited_documents(&text, &axiom_lines.collect()).into_iter().step_by(every.get()) {
        let EditedDocument { text, edit, formula, first_line, last_line } = edited;
        let file = format!("{}-{name}", mutants.len());
        write(&file, text.as_bytes());
        let translation = axioms(&folder.join(&file), "prolog");
        if translation.status.success() {
            write(&format!("{file}.pl"), &translation.stdout);
            translated.push(mutants.len());
        }
        let reason = "it has no translation".into();
        mutants.push(Mutant {
            file,
            edit,
            clause: formula,
            first_line,
            last_line,
            verdict: Verdict::Apart,
            reason,
        });
    }
    let files = translated.iter().map(|&index| folder.join(format!("{}.pl", mutants[index].file)));
    let lines = output_of(
        Command::new("swipl").args([JUDGE_OF_TRANSLATIONS, "--"]).arg(folder.join(ORIGINAL)).args(files),
    );
    for (index, judgement) in translated.into_iter().zip(rows(&lines)) {
        (mutants[index].verdict, mutants[index].reason) = judgement;
    }
    (folder, mutants)
}

fn try_all(folder: &Path, mutants: Vec<Mutant>) -> Vec<Trial> {
    let judged = mutants.iter().filter(|mutant| mutant.verdict != Verdict::Apart);
    let files: Vec<&str> = judged.map(|mutant| &*mutant.file).collect();
    let (mut against, mut alone) =
        (check(folder, &files, &["--against", ORIGINAL]), check(folder, &files, &[]));
    let trial = |mutant: Mutant| Trial {
        against: against.remove(&mutant.file),
        alone: alone.remove(&mutant.file),
        mutant,
    };
    mutants.into_iter().map(trial).collect()
}

fn check(folder: &Path, files: &[&str], options: &[&str]) -> HashMap<String, Vec<Finding>> {
    let reports = |files: &[&str]| {
        let mut command = Command::new(SITCALC);
        command.current_dir(folder).args(["check", "--format", "json"]).args(options).args(files);
        let output = command.output().expect("sitcalc is built");
        // Any other ending is a crash, which would pass for a miss in each file after it.
        assert!(matches!(output.status.code(), Some(0..=3)), "{}", String::from_utf8_lossy(&output.stderr));
        rows::<Report>(&output.stdout)
    };
    files.chunks(FILES_A_CALL).flat_map(reports).map(|report| (report.file, report.findings)).collect()
}

fn output_of(command: &mut Command) -> Vec<u8> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.unwrap_or_else(|error| panic!("{command:?} did not start: {error}"));
    assert!(output.status.success(), "{command:?} failed");
    output.stdout
}

fn rows<T: DeserializeOwned>(lines: &[u8]) -> Vec<T> {
    let rows = serde_json::Deserializer::from_slice(lines).into_iter();
    rows.map(|row| row.expect("each line is a row of JSON")).collect()
}

fn print_failing(folder: &Path, trial: &Trial) {
    let Some(failing) = trial.failing() else { return };
    let Mutant { file, edit, clause, first_line, last_line, reason, .. } = &trial.mutant;
    let found = match trial.first_finding() {
        Some(Finding { line: Some(line), message, .. }) => format!("line {line}: {message}"),
        Some(finding) => finding.message.clone(),
        None if trial.against.is_some() => "no findings".to_owned(),
        None => "refused the file".to_owned(),
    };
    println!("{failing}: {}:{first_line}-{last_line} ({edit})", folder.join(file).display());
    println!("    {}\n  SWI-Prolog: {reason}\n  check: {found}\n", clause.replace('\n', "\n    "));
}

fn count(trials: &[Trial], test: Test) -> usize {
    trials.iter().filter(|trial| test(trial)).count()
}

fn row(name: &str, cell: impl Fn((&str, Test)) -> String) -> String {
    let cells = COLUMNS.map(|column| format!("{:>1$}", cell(column), column.0.len().max(5)));
    format!("{name:36}  {}", cells.join("  "))
}
