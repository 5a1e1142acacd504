//! How a command ends: its exit tells what happened, and what was finished is kept.
#![cfg(unix)]

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::*;

fn command(folder: &tempfile::TempDir, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sitcalc"));
    command.args(arguments).current_dir(folder.path()).stdin(Stdio::null()).stderr(Stdio::piped());
    command
}

const PRINTING: [&[&str]; 13] = [
    &["solve", "a"],
    &["solve", "a", "--save"],
    &["solve", "a", "-f", "sok"],
    &["verify", "a", "RR"],
    &["shorten", "a", "RR"],
    &["list", "a"],
    &["axioms"],
    &["query", "a", "true"],
    &["check", "a"],
    &["count", "a", "--depth", "1"],
    &["export", "a", "--output", "out"],
    &["completions", "bash"],
    &["--help"],
];

#[test]
fn a_closed_pipe_ends_quietly_with_its_signal() {
    for arguments in PRINTING {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = command(&scratch(&[("a", CORRIDOR)]), arguments).stdout(writer).output().unwrap();
        assert_eq!(
            (output.status.signal(), output.stderr),
            (Some(Signal::PIPE.as_raw()), Vec::new()),
            "{arguments:?}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    for arguments in PRINTING {
        let full = fs::File::create("/dev/full").unwrap();
        let output = command(&scratch(&[("a", CORRIDOR)]), arguments).stdout(full).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{arguments:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("standard output: cannot write"));
    }
}

#[test]
fn a_file_that_cannot_grow_stays_whole() {
    let level = format!("{}\n\n{CORRIDOR}", "note ".repeat(2000));
    let folder = scratch(&[("a", &level)]);
    let script = "trap '' XFSZ; ulimit -f 4; exec \"$0\" solve a --save --format lurd";
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_sitcalc")]).current_dir(folder.path());
    let output = shell.output().unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(2), &b"RR\n"[..]));
    assert_eq!(fs::read_to_string(folder.path().join("a")).unwrap(), level);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn long_work_shows_progress_and_a_signal_prints_what_is_finished() {
    let folder = scratch(&[("a", &format!("{ENDLESS}\n{CORRIDOR}"))]);
    let mut solve = command(&folder, &["solve", "a", "-o", "moves", "-j", "2", "-f", "json"]);
    let mut child = solve.stdout(Stdio::piped()).spawn().unwrap();
    let mut progress = String::new();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut progress).unwrap();
    assert!(progress.starts_with("working: 1 of 2 levels done"), "{progress}");
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let output = child.wait_with_output().unwrap();
    let rows = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let statuses: Vec<Value> = rows.map(|row| row.unwrap()["status"].clone()).collect();
    assert_eq!(output.status.signal(), Some(Signal::INT.as_raw()));
    assert_eq!(statuses, ["interrupted", "solved"]);
}

#[test]
fn an_interrupted_sok_output_has_every_level() {
    let rest = format!("\n{ENDLESS}\nLast\n{CORRIDOR}");
    let folder = scratch(&[("a", &format!("{CORRIDOR}{rest}"))]);
    for signal in [Signal::INT, Signal::TERM] {
        let mut solve = command(&folder, &["solve", "a", "-o", "pushes", "-j", "1", "-f", "sok"]);
        let mut child = solve.stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, mut text) = (BufReader::new(child.stdout.take().unwrap()), String::new());
        output.read_line(&mut text).unwrap();
        kill_process(Pid::from_child(&child), signal).unwrap();
        output.read_to_string(&mut text).unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
        assert!(
            text.starts_with(&format!("{CORRIDOR}\nSolution 2/2\nRR\n")) && text.ends_with(&rest),
            "{text}"
        );
    }
}

#[test]
fn an_edited_report_or_export_is_overwritten_only_when_asked() {
    for (name, file, other) in
        [("report", "report.tex", "report.tex"), ("export", "problem.pddl", "domain.pddl")]
    {
        let folder = scratch(&[("a", CORRIDOR), ("b", "#####\n#@$.#\n#####")]);
        let run =
            |arguments: &[&str]| run_in(folder.path(), &[&[name, "--output", "."], arguments].concat(), "");
        let read = |file: &str| fs::read_to_string(folder.path().join(file)).unwrap();
        assert_eq!([run(&["b"]).code, run(&["a"]).code], [0, 0]);
        let written = read(file);
        for mine in [format!("% mine\n{written}"), format!("{written}% mine\n"), "mine".into()] {
            fs::write(folder.path().join(file), &mine).unwrap();
            let other_before = read(other);
            let refused = run(&["b"]);
            assert!(refused.code == 2 && refused.err.contains("--force"), "{}", refused.err);
            assert_eq!([read(file), read(other)], [mine, other_before]);
        }
        assert_eq!((run(&["a", "--force"]).code, read(file)), (0, written));
    }
}
