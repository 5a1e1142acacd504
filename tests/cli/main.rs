//! The `sitcalc` command, run as people run it.

mod arrivals;
mod axioms;
mod catalogue;
mod check;
mod coursework;
mod draw;
mod endings;
mod every_instance;
mod export;
mod false_proofs;
mod findings;
mod games;
mod golog;
mod grade;
mod language;
mod level_files;
mod limits;
mod list;
mod logic;
mod meaning;
mod merge;
mod overrun;
mod pddl;
mod pddl_input;
mod plans;
mod play;
mod prolog;
mod public_files;
mod query;
mod random_golog;
mod random_pddl;
mod random_theory;
mod regress;
mod report;
mod save;
mod serve;
mod shapes;
mod shorten;
mod solve;
mod theories;
mod tutorial;
mod verify;

use std::path::Path;

use serde_json::Value;

const EXERCISE: &str = "domains/exercise.pl";
const EXERCISE_PLAN: &str = "uLulDrrddLUruL";
const CORRIDOR: &str = "######\n#@$ .#\n######\n";
/// No search finishes this in the time that a test gives it.
const ENDLESS: &str = include_str!("../endless.xsb");

struct Run {
    code: i32,
    out: String,
    err: String,
}

impl Run {
    fn rows(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// One key of every row, as JSON.
    fn column(&self, key: &str) -> String {
        Value::from_iter(self.rows().iter().map(|row| row[key].clone())).to_string()
    }

    /// All that a person sees, without the times.
    fn transcript(&self) -> String {
        let is_time = |pair: &[&str]| {
            pair[0].contains('.') && ["ms", "s"].contains(&pair[1].trim_end_matches(['.', ':']))
        };
        let line = |line: &str| {
            let words: Vec<&str> = line.split(' ').collect();
            let time = words.windows(2).find(|pair| is_time(pair));
            time.map_or(line.to_owned(), |pair| {
                line.replace(&format!("{} {}", pair[0], pair[1].trim_end_matches(['.', ':'])), "[time]")
            })
        };
        let text: Vec<String> = self.out.lines().chain(self.err.lines()).map(line).collect();
        format!("{}\n[exit {}]", text.join("\n"), self.code)
    }
}

fn run_in(folder: &Path, arguments: &[&str], input: &str) -> Run {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_sitcalc"));
    let output = command.current_dir(folder).args(arguments).write_stdin(input).output().unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

/// In the project's root.
fn sitcalc(arguments: &[&str]) -> Run {
    piped("", arguments)
}

fn piped(input: &str, arguments: &[&str]) -> Run {
    run_in(Path::new(env!("CARGO_MANIFEST_DIR")), arguments, input)
}

/// In a scratch folder that holds these files.
fn with_files(files: &[(&str, &str)], arguments: &[&str]) -> Run {
    run_in(scratch(files).path(), arguments, "")
}

fn scratch(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn project_file(path: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// Replaces what must be there.
fn edited(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "{from}");
    text.replacen(from, to, 1)
}

#[test]
fn every_command_has_examples_and_completions() {
    let script = sitcalc(&["completions", "bash"]).out;
    for command in [
        "solve", "verify", "shorten", "list", "axioms", "query", "check", "report", "count", "export",
        "play", "serve", "regress", "grade", "run", "draw",
    ] {
        assert!(sitcalc(&[command, "--help"]).out.contains(&format!("\n  sitcalc {command} ")), "{command}");
        assert!(script.contains(&format!("sitcalc,{command})")), "{command}");
    }
}

#[test]
fn a_man_page_has_every_flag_of_the_help() {
    let folder = scratch(&[]);
    assert_eq!(run_in(folder.path(), &["manual", "--output", "man1"], "").code, 0);
    let page =
        std::fs::read_to_string(folder.path().join("man1/sitcalc-solve.1")).unwrap().replace("\\-", "-");
    let help = sitcalc(&["solve", "--help"]).out;
    let flags = Vec::from_iter(help.split([' ', '\n', ',']).filter(|word| word.starts_with("--")));
    assert!(flags.len() > 10 && flags.iter().all(|flag| page.contains(flag)), "{page}");
}

#[test]
fn help_offers_only_what_a_command_can_use() {
    let commands = [
        "solve", "verify", "shorten", "list", "axioms", "query", "check", "report", "count", "export", "play",
    ];
    let helps = commands.map(|command| (command, sitcalc(&[command, "--help"]).out));
    let lacking =
        |words: &str| Vec::from_iter(helps.iter().filter(|it| !it.1.contains(words)).map(|it| it.0));
    assert_eq!(lacking("--variant <"), ["shorten", "axioms", "query", "report", "export"]);
    assert_eq!(lacking("--axioms <"), ["shorten"]);
    assert_eq!(lacking("1,4,9"), ["axioms", "query", "check", "report", "count", "export"]);
}
