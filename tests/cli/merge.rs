//! `merge`: results from other processes and machines go into their level file.

use std::fs::read_to_string;
use std::process::Command;

use crate::save::has_all_lines;
use crate::*;

const LEVELS: &str = "One\n######\n#@$ .#\n######\n\nTwo\n#######\n#     #\n#@$  .#\n#     #\n#######\n";

fn merged(results: &str) -> (Run, String) {
    let folder = scratch(&[("levels.sok", LEVELS), ("results.jsonl", results)]);
    let run = run_in(folder.path(), &["merge", "levels.sok", "results.jsonl"], "");
    let saved = read_to_string(folder.path().join("levels.sok")).unwrap();
    assert!(has_all_lines(saved.as_bytes(), LEVELS.as_bytes()), "{saved}");
    let again = run_in(folder.path(), &["merge", "levels.sok", "-"], results);
    assert!(again.err.contains("Saved 0 new solutions"), "{}", again.err);
    (run, saved)
}

#[test]
fn the_best_plan_of_each_level_is_saved_once_however_the_lines_are_written() {
    let lines = [
        r#"{"level":2,"status":"solved","lurd":"RRurrdLulldRR"}"#,
        r#"{"level":1,"status":"timeout"}"#,
        r#"{"level":2,"status":"timeout","best_lurd":"RRR"}"#,
        r#"{"level":1,"status":"solved","lurd":"RR"}"#,
    ];
    let (run, saved) = merged(&lines.join("\n"));
    assert_eq!((run.code, saved.matches("Solution").count()), (0, 2), "{saved}");
    assert!(saved.contains("Solution 2/2\nRR\n") && saved.contains("Solution 3/3\nRRR\n"), "{saved}");
    for line_end in ["\r\n", "\r", "\n\n", "\n\u{feff}"] {
        assert_eq!(merged(&format!("\u{feff}{}{line_end}", lines.join(line_end))).1, saved);
    }
}

#[test]
fn a_bad_line_is_named_and_costs_the_others_nothing() {
    let lines = r#"{"level":1,"lurd":"R"}
{"level":3,"lurd":"RR"}
{"level":2,"lurd":"RRR"}
{"level":1,"lu"#;
    let (run, saved) = merged(lines);
    assert_eq!((run.code, saved.matches("Solution").count()), (2, 1));
    for said in ["results.jsonl:1", "does not solve level 1", "results.jsonl:2", "results.jsonl:4"] {
        assert!(run.err.contains(said), "{said}: {}", run.err);
    }
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_documented_commands_spread_a_collection_and_bring_it_back() {
    let usage = project_file("docs/usage.md");
    let section = usage.split("## On many machines").nth(1).unwrap();
    let script = section.split("```sh\n").nth(1).unwrap().split("```").next().unwrap();
    let folder = scratch(&[("levels.sok", LEVELS)]);
    let binaries = std::path::Path::new(env!("CARGO_BIN_EXE_sitcalc")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("bash");
    shell.args(["-ec", script]).current_dir(folder.path()).env("PATH", path).env("HOME", folder.path());
    let output = shell.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let run = run_in(folder.path(), &["verify", "levels.sok", "--format", "json"], "");
    assert_eq!((run.code, run.column("level")), (0, "[1,2]".into()));
}
