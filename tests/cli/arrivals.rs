//! `sitcalc solve -` beside a program that makes levels one by one.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use super::*;

fn start_solver() -> Child {
    Command::new(env!("CARGO_BIN_EXE_sitcalc"))
        .args(["solve", "-", "--format", "json"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

#[test]
fn each_level_is_answered_before_the_next_is_sent() {
    let mut solver = start_solver();
    let mut input = solver.stdin.take().unwrap();
    let mut answers = BufReader::new(solver.stdout.take().unwrap()).lines();
    let levels = [
        ("#####\n#@$.#\n#####\n\n", "solved"),
        ("#####\r\n#@.$#\r\n#####\r\nTitle: Corner\r\n\r\n", "unsolvable"),
        ("#####\n#@$@#\n#####\n\n", "invalid"),
        ("Last\n######\n#@$ .#\n######\n\n", "solved"),
    ];
    for ((level, status), number) in levels.into_iter().zip(1..) {
        input.write_all(level.as_bytes()).unwrap();
        let answer: Value = serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap();
        assert_eq!((answer["level"].as_u64(), answer["status"].as_str()), (Some(number), Some(status)));
    }
    input.write_all(b"Named crates A: 2,3 -> 2,5\n").unwrap();
    drop(input);
    let errors = String::from_utf8(solver.wait_with_output().unwrap().stderr).unwrap();
    assert!(errors.contains("-:11:") && errors.contains("-:19: this note came after"), "{errors}");
}

#[test]
fn a_writer_that_never_pauses_is_answered_with_the_right_titles() {
    let mut solver = start_solver();
    let mut input = solver.stdin.take().unwrap();
    let note = "Comment: a long note\n".repeat(2000);
    std::thread::spawn(move || {
        // No write ends with an empty line, so no pause can end a part.
        (1..).try_for_each(|number| {
            input.write_all(format!("\nRoom {number}\n#####\n#@$.#\n#####\n{note}").as_bytes())
        })
    });
    let answers = BufReader::new(solver.stdout.take().unwrap()).lines();
    let rows = answers.take(250).map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    let titles = Vec::from_iter(rows.map(|row| format!("{} {}", row["level"], row["title"])));
    _ = solver.kill();
    _ = solver.wait();
    assert_eq!(titles, Vec::from_iter((1..=250).map(|number| format!("{number} \"Room {number}\""))));
}
