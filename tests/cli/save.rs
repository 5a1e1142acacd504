//! `--save`: solutions go into the level file, and nothing that was there changes.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::level_files::{printed_as_sok, sample};
use crate::*;

const ROOM: &str = "#######\n#     #\n#@$  .#\n#     #\n#######\n";
const DETOUR: &str = "RRurrdLulldRR";

struct Levels(tempfile::TempDir);

impl Levels {
    fn new(contents: impl AsRef<[u8]>) -> Self {
        let folder = scratch(&[]);
        fs::write(folder.path().join("levels.sok"), contents).unwrap();
        Self(folder)
    }

    fn run(&self, command: &str, flags: &[&str]) -> Run {
        run_in(self.0.path(), &[&[command, "levels.sok"], flags].concat(), "")
    }

    fn start(&self, flags: &[&str]) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sitcalc"));
        command.args(["solve", "levels.sok", "--save", "-f", "json"]).args(flags).current_dir(self.0.path());
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    fn bytes(&self) -> Vec<u8> {
        fs::read(self.0.path().join("levels.sok")).unwrap()
    }

    fn text(&self) -> String {
        String::from_utf8(self.bytes()).unwrap()
    }
}

/// Whether `new` is `old` with lines added.
pub fn has_all_lines(new: &[u8], old: &[u8]) -> bool {
    let mut lines = new.split(|&byte| byte == b'\n');
    old.split(|&byte| byte == b'\n').all(|line| lines.any(|other| other == line))
}

#[test]
fn a_solution_gets_the_encoding_and_line_ends_of_its_file() {
    let before = "\u{feff}Één\n#####\n#@$.#\n#####\nAuthor: Zoë\nTwo\n\n; 2\n######\n#@$ .#\n######";
    let after = edited(before, "Two\n", "Two\n\nSolution 1/1\nR\n") + "\n\nSolution 2/2\nRR\n";
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| text.chars().skip(1).map(|sign| sign as u8).collect(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        for line_end in ["\n", "\r\n", "\r"] {
            let [before, after] = [before, &after].map(|text| encode(&text.replace('\n', line_end)));
            let levels = Levels::new(&before);
            assert_eq!(levels.run("solve", &["--save"]).err, "Saved 2 new solutions in levels.sok.\n");
            assert_eq!([levels.bytes(), printed_as_sok(&before)], [&after[..]; 2], "{line_end:?}");
        }
    }
}

#[test]
fn a_byte_that_ends_the_file_stays_at_its_end() {
    let utf16 =
        |text: &str| Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    let solved = format!("{CORRIDOR}\nSolution 2/2\nRR\n");
    for (before, after, last) in
        [(utf16(CORRIDOR), utf16(&solved), b'\n'), (CORRIDOR.trim().into(), solved.into(), 0x1a)]
    {
        let [before, after] = [before, after].map(|bytes| [bytes, vec![last]].concat());
        let levels = Levels::new(&before);
        assert_eq!([levels.run("solve", &["--save"]).code, levels.run("solve", &["--save"]).code], [0, 0]);
        assert_eq!([levels.bytes(), printed_as_sok(&before)], [&after[..]; 2]);
    }
}

#[test]
fn a_refused_file_stops_no_other_and_a_second_name_is_no_second_file() {
    let levels = Levels::new(CORRIDOR);
    fs::hard_link(levels.0.path().join("levels.sok"), levels.0.path().join("link.sok")).unwrap();
    fs::write(levels.0.path().join("a.slc"), sample("bad-byte.slc")).unwrap();
    let run = levels.run("solve", &["a.slc", "link.sok", "--save", "-f", "lurd"]);
    assert_eq!((run.code, &*run.out, levels.text()), (2, "RR\n", format!("{CORRIDOR}\nSolution 2/2\nRR\n")));
    let resumed = levels.run("solve", &["--save"]).out;
    assert!(resumed.contains("Skipped"), "{resumed}");
    assert_eq!(levels.run("verify", &[&resumed]).code, 0);
}

#[test]
fn replaying_saved_games_is_held_to_the_limits() {
    let levels = Levels::new(format!("{ROOM}{}", "\nSolution\n900000(ud)RRR\n".repeat(5000)));
    for command in ["solve", "shorten"] {
        assert_eq!(levels.run(command, &["--save", "--time-limit", "0.2"]).code, 3);
    }
}

#[test]
fn a_second_run_skips_what_is_solved_as_well_as_was_asked() {
    let levels = Levels::new(format!("{ROOM}\nMine\n{DETOUR}\n\n{CORRIDOR}\nSnapshot\nR\n"));
    let skipped =
        |optimize: &str| levels.run("solve", &["--save", "-o", optimize, "-f", "json"]).column("skipped");
    let lengths = || levels.run("verify", &["-f", "json"]).column("moves");
    assert_eq!([skipped("none"), lengths()], ["[true,null]", "[13,1,2]"]);
    assert_eq!([skipped("moves"), lengths()], ["[null,null]", "[13,3,1,2]"]);
    assert_eq!([skipped("pushes"), lengths()], ["[null,null]", "[13,3,1,2]"]);
    let finished = levels.bytes();
    assert_eq!(["auto", "none", "moves", "pushes"].map(skipped), ["[true,true]"; 4]);
    assert_eq!(levels.bytes(), finished);
    let run = levels.run("solve", &["--save", "-o", "moves", "-f", "json"]);
    assert_eq!([run.column("lurd"), run.column("optimal")], [r#"["RRR","RR"]"#, r#"["moves","moves"]"#]);
}

#[test]
fn a_proof_stops_counting_when_its_level_is_edited() {
    let levels = Levels::new("######\n#    #\n#@#$ #\n###.##\n  ###\n");
    levels.run("solve", &["--save", "-o", "moves"]);
    let edited = Levels::new(edited(&levels.text(), "#@#$", "#@ $"));
    assert_eq!(edited.run("solve", &["--save", "-o", "moves", "-f", "json"]).column("skipped"), "[null]");
}

#[test]
fn a_saved_game_that_is_no_solution_does_not_count() {
    let levels = Levels::new(format!("{CORRIDOR}\nSolution\nRRR\n\nSolution\nR*R\n\nSolution\n[]RR\n"));
    levels.run("solve", &["--save"]);
    assert!(levels.text().ends_with("[]RR\n\nSolution 2/2\nRR\n"));
}

#[test]
fn shorten_adds_a_better_solution_and_keeps_the_old() {
    let before = format!("{ROOM}\nMine\n{DETOUR}\nSolver: me\n\n{CORRIDOR}\nrr\n");
    let levels = Levels::new(&before);
    let skipped = || levels.run("shorten", &["--save", "-f", "json"]).column("skipped");
    assert_eq!(skipped(), "[null,null]");
    assert_eq!(levels.run("verify", &["-f", "json"]).column("moves"), "[13,3,2]");
    let finished = levels.bytes();
    assert!(has_all_lines(&finished, before.as_bytes()));
    assert_eq!((skipped(), levels.bytes()), ("[true,true]".into(), finished));
    assert_eq!(
        levels.run("shorten", &["--save", "-m", "8000", "-f", "json"]).column("skipped"),
        "[null,null,null]"
    );
    let levels = Levels::new(ROOM);
    levels.run("shorten", &[DETOUR, "--save"]);
    assert_eq!(levels.text(), format!("{ROOM}\nSolution 3/3\nRRR\n"));
}

#[test]
fn what_has_no_place_for_solutions_is_refused_before_any_search() {
    let mf8 = b"[soko=5,3]\nHHHHH\nHa$.H\nHHHHH\n[/soko]\n".to_vec();
    for contents in [sample("bad-byte.slc"), project_file("levels/lettered.txt").into(), mf8] {
        let levels = Levels::new(&contents);
        let run = levels.run("solve", &["--save"]);
        assert_eq!((run.code, &*run.out, levels.bytes()), (2, "", contents));
        assert!(run.err.contains("sitcalc solve levels.sok --format sok"), "{}", run.err);
    }
    let files = [("a.xsb", CORRIDOR), ("b.pl", &*project_file(EXERCISE))];
    for arguments in [&["b.pl"][..], &["a.xsb", "--goal", "true"], &["-"]] {
        let run = run_in(scratch(&files).path(), &[&["solve", "--save"], arguments].concat(), CORRIDOR);
        assert_eq!((run.code, &*run.out), (2, ""), "{arguments:?}");
    }
}

#[test]
fn a_level_is_saved_while_one_before_it_is_still_searched() {
    let levels = Levels::new(format!("{ENDLESS}\n{CORRIDOR}"));
    let mut child = levels.start(&["-o", "moves", "-j", "2"]);
    while !levels.text().contains("Solution 2/2") {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(10));
    }
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn a_file_that_changed_meanwhile_is_left_alone_and_the_solutions_go_beside_it() {
    let levels = Levels::new(format!("{CORRIDOR}\n{ENDLESS}\n{ROOM}"));
    let mut child = levels.start(&["-o", "moves", "-j", "1", "-t", "2"]);
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    let edited = levels.text() + "My note\n";
    assert!(edited.contains("Solution 2/2"), "what is printed has been saved");
    fs::write(levels.0.path().join("levels.sok"), &edited).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), levels.text()), (Some(2), edited));
    assert!(String::from_utf8_lossy(&output.stderr).contains("changed on disk"));
    let copy = fs::read_to_string(levels.0.path().join("levels.solved.sok")).unwrap();
    assert!(copy.contains("Solution 2/2") && copy.contains("Solution 3/3"), "{copy}");
}

#[test]
fn the_file_is_whole_after_each_kill_and_the_last_run_finishes_it() {
    let (kills, mut random) = (200, fastrand::Rng::with_seed(1));
    let level = |number: usize| format!("Level {number}\n{ROOM}Author: A\n\n");
    let before: String = (1..=kills).map(level).collect();
    let solved = |number: usize| edited(&level(number), "A\n", "A\n\nSolution 3/3\nRRR\n");
    let levels = Levels::new(&before);
    for kill in 0..kills {
        // Each run has a few levels left to do, so the kills fall before, in and after its writes.
        let mut child = levels.start(&["--level", &format!("{}-{}", kill.max(4) - 3, kill + 1)]);
        std::thread::sleep(Duration::from_micros(random.u64(..25_000)));
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(levels.text().replace("\nSolution 3/3\nRRR\n", ""), before);
    }
    assert_eq!(levels.run("solve", &["--save"]).code, 0);
    assert_eq!(levels.text(), (1..=kills).map(solved).collect::<String>());
}

#[test]
fn a_proof_of_both_numbers_is_a_proof_of_the_first_and_not_the_other_way() {
    let levels = Levels::new(ROOM);
    let is_skipped = |optimize: &str| {
        let row = &levels.run("solve", &["--save", "-o", optimize, "-f", "json"]).rows()[0];
        assert_eq!(row["optimal"], optimize);
        row["skipped"] == true
    };
    let asked = ["pushes", "pushes-moves", "pushes-moves", "moves-pushes", "moves"];
    assert_eq!(asked.map(is_skipped), [false, false, true, false, true]);
    assert!(levels.text().contains("Optimality: fewest pushes and then moves, proven by sitcalc"));
}
