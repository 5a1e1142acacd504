//! The limits hold at every stage of every command, and Ctrl-C keeps what is finished.

#![cfg(target_os = "linux")]

use std::fs::{File, read_to_string};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::*;

const LAMP: &str = "poss(flip, S) :- \\+ lit(S).\nlit(do(A, S)) :- A = flip ; lit(S).\ngoal(S) :- lit(S).\n";
const PACE: &str = "######\n# @$.#\n######\n";
const MEGABYTES: u64 = 64;

/// Each with the arguments that follow its file.
const COMMANDS: [&[&str]; 11] = [
    &["solve"],
    &["verify", "flip"],
    &["shorten", "R"],
    &["query", "true"],
    &["list"],
    &["axioms"],
    &["check"],
    &["count", "--depth", "2"],
    &["report", "--output", "written"],
    &["export", "--output", "written"],
    &["play"],
];

fn large_theory() -> String {
    (0..300_000).fold(LAMP.to_owned(), |text, number| text + &format!("e(a{number}, b{number}).\n"))
}

fn growing_macros() -> String {
    let doubled = |number: usize| format!("(define m{} (m{number}) (m{number}))\n", number + 1);
    "(define m0 (n add))\n".to_owned() + &(0..19).map(doubled).collect::<String>() + "(game (m19))"
}

fn wide_board() -> String {
    let row = |start: &str| format!("#{start:248}#\n");
    format!("{0}\n{1}{2}{0}", "#".repeat(250), row("@$."), row("").repeat(247))
}

/// Its standard input stays open, and its output goes to files.
struct Process<'a> {
    child: Child,
    folder: &'a Path,
}

impl<'a> Process<'a> {
    fn start(folder: &'a Path, arguments: &[&str]) -> Self {
        let [out, err] = ["out", "err"].map(|name| File::create(folder.join(name)).unwrap());
        let mut command = Command::new(env!("CARGO_BIN_EXE_sitcalc"));
        command.current_dir(folder).args(arguments).stdin(Stdio::piped()).stdout(out).stderr(err);
        Self { child: command.spawn().unwrap(), folder }
    }

    fn about(&self, file: &str) -> String {
        read_to_string(format!("/proc/{}/{file}", self.child.id())).unwrap_or_default()
    }

    /// With the most resident memory that was seen, in kB. A signal counts as it does in a shell.
    fn finish(mut self) -> (Run, u64) {
        let mut peak = 0;
        let status = loop {
            let status = self.about("status");
            let mark = status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next());
            peak = mark.map_or(peak, |mark| mark.parse().unwrap());
            match self.child.try_wait().unwrap() {
                Some(status) => break status,
                None => std::thread::sleep(Duration::from_millis(1)),
            }
        };
        let [out, err] = ["out", "err"].map(|name| read_to_string(self.folder.join(name)).unwrap());
        (Run { code: status.code().unwrap_or_else(|| 128 + status.signal().unwrap()), out, err }, peak)
    }

    /// Sends Ctrl-C once the process has worked for a while.
    fn interrupt(self) -> Run {
        self.interrupt_after(120)
    }

    fn interrupt_after(self, clock_ticks: u32) -> Run {
        while self.about("stat").split(' ').nth(13).unwrap().parse::<u32>().unwrap() < clock_ticks {
            std::thread::sleep(Duration::from_millis(5));
        }
        let kill = format!("kill -INT {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        self.finish().0
    }
}

fn assert_stopped(run: &Run, cause: &str, arguments: &[&str]) {
    let said = run.err.contains(cause) || run.out.contains(cause);
    assert!(run.code == 3 && said, "{arguments:?}: exit {}\n{:.300}\n{:.300}", run.code, run.out, run.err);
}

fn out_of_time(folder: &Path, arguments: &[&str]) -> Run {
    let (run, _) = Process::start(folder, &[arguments, &["--time-limit", "0.05"]].concat()).finish();
    assert_stopped(&run, "the time limit of 0.05 s was reached", arguments);
    run
}

fn out_of_memory(folder: &Path, arguments: &[&str]) -> Run {
    let limit = MEGABYTES.to_string();
    let (run, peak) = Process::start(folder, &[arguments, &["--memory-limit", &limit]].concat()).finish();
    assert_stopped(&run, &format!("the memory limit of {limit} MB was reached"), arguments);
    assert!(peak <= (MEGABYTES << 10) * 105 / 100, "{arguments:?}: {peak} kB");
    run
}

#[test]
fn every_command_keeps_its_limits_while_it_loads() {
    let folder = scratch(&[("large.pl", &large_theory())]);
    for command in COMMANDS {
        let arguments = [&command[..1], &["large.pl"], &command[1..]].concat();
        out_of_time(folder.path(), &arguments);
        out_of_memory(folder.path(), &arguments);
    }
    assert!(!folder.path().join("written").exists());
}

#[test]
fn every_kind_of_input_is_loaded_within_the_limits() {
    let facts: String = (0..300_000).map(|number| format!("e(a{number}, b{number})\n")).collect();
    let folder = scratch(&[
        ("large.pl", &large_theory()),
        ("consults.pl", ":- consult(large)."),
        ("large.hrf", &facts),
        ("macros.zrf", &growing_macros()),
        ("many.xsb", &format!("{CORRIDOR}\n").repeat(400_000)),
        ("wide.xsb", &wide_board()),
        ("small.xsb", CORRIDOR),
    ]);
    let inputs: [&[&str]; 6] = [
        &["consults.pl"],
        &["large.hrf"],
        &["macros.zrf"],
        &["many.xsb", "--level", "7"],
        &["wide.xsb"],
        &["small.xsb", "--axioms", "large.pl"],
    ];
    for input in inputs {
        let arguments = [&["verify", "--plan-file", "plan"], input].concat();
        std::fs::write(folder.path().join("plan"), "R 900000(lr)").unwrap();
        out_of_time(folder.path(), &arguments);
        out_of_memory(folder.path(), &arguments);
    }
}

#[test]
fn a_long_replay_keeps_the_limits() {
    let folder = scratch(&[("pace.xsb", PACE)]);
    for command in ["verify", "shorten"] {
        out_of_time(folder.path(), &[command, "pace.xsb", "999999(lr)R"]);
    }
    out_of_memory(folder.path(), &["query", "pace.xsb", "true", "--after", "999999(lr)R"]);
}

#[test]
fn input_that_never_ends_keeps_the_limits() {
    let folder = scratch(&[("pace.xsb", PACE)]);
    out_of_time(folder.path(), &["solve", "-"]);
    out_of_time(folder.path(), &["verify", "pace.xsb", "--plan-file", "-"]);
    out_of_memory(folder.path(), &["list", "/dev/zero"]);
}

#[test]
fn a_query_that_is_stopped_prints_its_answers_so_far() {
    let folder = scratch(&[("lamp.pl", LAMP)]);
    let endless = ["query", "lamp.pl", "between(1, inf, X)"];
    assert!(out_of_memory(folder.path(), &endless).out.starts_with("X = 1\nX = 2\n"));
    let looping = ["query", "lamp.pl", "between(1, 9999, X), between(1, 99999, Y), X * Y < 2"];
    out_of_time(folder.path(), &looping);
    let run = Process::start(folder.path(), &looping).interrupt();
    assert_eq!((run.code, &*run.out), (130, "X = 1, Y = 1\n"));
}

#[test]
fn a_limit_costs_only_the_file_or_the_level_that_reaches_it() {
    let saved = format!("{PACE}\nSolution\n999999(lr)R\n\n{PACE}\nSolution\nR\n");
    let folder = scratch(&[("large.pl", &large_theory()), ("lamp.pl", LAMP), ("saved.sok", &saved)]);
    let run = out_of_memory(folder.path(), &["solve", "large.pl", "lamp.pl", "--format", "json"]);
    assert_eq!(run.column("status"), r#"["out-of-memory","solved"]"#);
    let run = out_of_memory(folder.path(), &["check", "large.pl", "lamp.pl", "--format", "json"]);
    assert_eq!(run.column("states"), "[0,2]");
    let run = run_in(folder.path(), &["verify", "saved.sok", "--time-limit", "0.5", "--format", "json"], "");
    assert_eq!((run.code, run.column("level")), (3, "[2]".into()));
}

#[test]
fn the_time_limit_of_a_level_does_not_bound_the_reading_of_a_collection() {
    let folder = scratch(&[("many.xsb", &format!("{CORRIDOR}\n").repeat(50_000))]);
    let run = run_in(folder.path(), &["solve", "many.xsb", "-l", "1-2", "-t", "0.02", "-f", "json"], "");
    assert_eq!(run.column("level"), "[1,2]");
}

#[test]
fn ctrl_c_prints_the_counts_and_the_findings_so_far() {
    let folder = scratch(&[("endless.xsb", ENDLESS)]);
    let run = Process::start(folder.path(), &["count", "endless.xsb", "-d", "99", "-f", "json"]).interrupt();
    assert_eq!((run.code, run.rows()[0]["counts"][1].is_u64()), (130, true));
    let run = Process::start(folder.path(), &["check", "endless.xsb", "--states", "99999999"]).interrupt();
    assert_eq!(run.code, 130);
    assert!(run.out.contains("states: it was interrupted"), "{}", run.out);
}

#[test]
fn ctrl_c_prints_the_best_plan_so_far_and_the_bound() {
    let row = format!("#{}#\n", " $".repeat(9) + " ");
    let (gap, targets) = (row.replace('$', " "), row.replace('$', "."));
    let wall = "#".repeat(21) + "\n";
    let level = [&wall, &gap.replacen(' ', "@", 1), &row, &gap, &row, &gap, &targets, &gap, &targets, &wall];
    let folder = scratch(&[("field.xsb", &level.map(String::as_str).concat())]);
    let arguments = ["solve", "field.xsb", "-o", "moves", "-j", "1", "-f", "json"];
    let run = Process::start(folder.path(), &arguments).interrupt_after(400);
    let row = &run.rows()[0];
    assert_eq!((run.code, row["status"].as_str()), (130, Some("interrupted")));
    let best = row["best_lurd"].as_str().unwrap();
    assert!((72..best.len() as u64).contains(&row["lower_bound"].as_u64().unwrap()), "{row}");
    assert_eq!(run_in(folder.path(), &["verify", "field.xsb", best], "").code, 0);
}
