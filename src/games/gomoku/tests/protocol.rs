//! The Gomocup protocol, line by line.

use std::time::Duration;

use crate::games::gomoku::Brain;
use crate::games::gomoku::settings::GomocupSettings;

/// The answers to lines that `;` separates, from a brain that moves at once.
fn answers(lines: &str) -> Vec<String> {
    let mut brain = Brain::new();
    brain.reply("INFO timeout_turn 0");
    lines.split(';').filter_map(|line| brain.reply(line)).collect()
}

const OWN_FOUR: &str = "BOARD;0,0,1;1,0,1;2,0,1;3,0,1;DONE";

#[test]
fn it_plays_whatever_the_case_and_spacing() {
    assert_eq!(
        answers("\u{feff}start 15\r\n;;  \r; Begin ;restart;RECTSTART 20 , 5;BEGIN"),
        ["OK", "7,7", "OK", "OK", "10,2"]
    );
    assert_eq!(answers("START 20;board; 19,19 ,2\r;18,19,2;17,19,2;16,19,2;done"), ["OK", "15,19"]);
    assert!(answers("ABOUT")[0].starts_with(r#"name="sitcalc", version=""#));
    let mut brain = Brain::new();
    assert_eq!((brain.reply("BOARD"), brain.has_ended()), (None, false));
    assert_eq!((brain.reply("end\r"), brain.has_ended()), (None, true));
}

#[test]
fn stones_are_played_and_taken_back() {
    let lines =
        "START 9;PLAY 0,0;PLAY 1,0;PLAY 2,0;PLAY 3,0;TURN 8,8;TURN 7,7;TAKEBACK 4,0;TAKEBACK 8,8;TURN 8,8";
    assert_eq!(answers(lines)[4..], ["3,0", "4,0", "ERROR the game is over", "OK", "OK", "4,0"]);
}

#[test]
fn a_bad_line_is_answered_and_changes_nothing() {
    for (line, answer) in [
        ("START 4", "ERROR a gomoku board has 5 to 20 squares a side, not 4 by 4"),
        ("RECTSTART 15,21", "ERROR a gomoku board has 5 to 20 squares a side, not 15 by 21"),
        ("START", r#"ERROR expected a size, found """#),
        ("TURN -1,3", r#"ERROR expected x,y, found "-1,3""#),
        ("TURN 9,0", "ERROR 9,0 is off the board"),
        ("TURN 0,0", "ERROR 0,0 is taken"),
        ("TAKEBACK 5,5", "ERROR there is no stone on 5,5"),
        ("BEGIN", "ERROR the game has already begun"),
        ("DONE", "ERROR DONE must follow BOARD or SWAP2BOARD"),
        ("SWAP2BOARD;1,1;DONE", "ERROR SWAP2BOARD takes 0, 3 or 5 stones, not 1"),
        ("INFO;INFO rule x;INFO folder a b;\u{1b}[2J", "UNKNOWN there is no command \"\u{fffd}[2J\""),
    ] {
        assert_eq!(
            answers(&format!("START 9;{OWN_FOUR};TAKEBACK 4,0;{line};TURN 8,8"))[3..],
            [answer, "4,0"]
        );
    }
    assert_eq!(answers("TURN 1,1;BEGIN;RESTART"), ["ERROR there is no board before START"; 3]);
    let listing = answers("START 9;BOARD;0,0,1;0,0,2;1,0,1;4,0,3;2,0,1;9,9,1;x;3,0,1;DONE");
    assert!(listing[1..5].iter().all(|answer| answer.starts_with("ERROR")) && listing[5] == "4,0");
}

#[test]
fn the_rule_is_followed_or_refused_at_the_next_move() {
    let six = "BOARD;0,0,1;1,0,1;2,0,1;3,0,1;5,0,1;0,8,2;1,8,2;2,8,2;3,8,2;DONE";
    assert_eq!(answers(&format!("START 9;{six};INFO rule 1;{six}")), ["OK", "4,0", "4,8"]);
    let refusal = "ERROR rule 4 (renju) is not supported, only 0 (freestyle) and 1 (exact five)";
    assert_eq!(
        answers("INFO rule 4;START 9;BEGIN;TURN 1,1;INFO rule 0;BEGIN"),
        ["OK", refusal, refusal, "4,4"]
    );
}

#[test]
fn a_full_board_is_the_end() {
    let stones: String =
        (0..25).map(|at| format!("{},{},{};", at % 5, at / 5, 1 + (at % 5 / 2 + at / 5) % 2)).collect();
    let lines =
        format!("START 5;BOARD;{stones}DONE;TAKEBACK 2,2;TURN 2,2;TAKEBACK 2,2;TAKEBACK 0,0;TURN 2,2");
    let over = "ERROR the game is over";
    assert_eq!(answers(&lines), ["OK", over, "OK", over, "OK", "OK", "0,0"]);
}

#[test]
fn swap2_offers_three_stones_and_takes_the_better_colour() {
    assert_eq!(answers("START 15;SWAP2BOARD;DONE")[1].split(' ').count(), 3);
    let swapped = answers("START 15;SWAP2BOARD;7,7;0,0;8,7;0,14;7,8;DONE");
    assert_eq!(swapped[1], "SWAP");
    assert!(answers("START 15;SWAP2BOARD;0,0;7,7;14,14;8,7;0,14;DONE")[1].contains(','));
}

#[test]
fn the_limits_leave_a_margin() {
    let mut settings = GomocupSettings::new();
    let mut milliseconds = |key, value| {
        settings.set(key, value);
        settings.time_for_move().as_millis()
    };
    assert_eq!(milliseconds("timeout_turn", "500"), 450);
    assert_eq!(milliseconds("TIMEOUT_MATCH", "1600"), 70);
    assert_eq!(milliseconds("time_left", "2147483647"), 450);
    assert_eq!(milliseconds("time_left", "-5"), 0);
    assert_eq!(milliseconds("timeout_match", "0"), 450);
    settings.set("timeout_match", "1600");
    settings.spend(Duration::from_secs(2));
    assert_eq!(settings.time_for_move(), Duration::ZERO);
    settings.start_game();
    assert_eq!(settings.time_for_move().as_millis(), 70);
    settings.set("max_memory", "20000000");
    assert!((1..12_000_000).contains(&settings.table_bytes));
}

#[test]
fn any_lines_get_answers_of_the_protocol() {
    let commands = ["TURN", "TURN", "TURN", "PLAY", "TAKEBACK", "", "", "DONE", "DONE", "é"];
    let rare = [
        "START 5",
        "RECTSTART 6,5",
        "RESTART",
        "BEGIN",
        "BOARD",
        "SWAP2BOARD",
        "INFO rule 1",
        "INFO max_memory 1",
    ];
    for seed in crate::sokoban::oracle::cases(40) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut line = || match rng.u8(..30) {
            0 => rng.choice(rare).unwrap().to_owned(),
            1..8 => format!("{},{},{}", rng.u8(..7), rng.u8(..7), rng.u8(..4)),
            _ => format!("{} {},{}", rng.choice(commands).unwrap(), rng.i8(-1..7), rng.u8(..7)),
        };
        let lines: Vec<_> = (0..300).map(|_| line()).collect();
        for answer in answers(&format!("START 6;{}", lines.join(";"))) {
            let is_moves = answer.chars().all(|c| c.is_ascii_digit() || ", ".contains(c));
            assert!(
                is_moves || ["OK", "SWAP", "ERROR ", "UNKNOWN "].iter().any(|word| answer.starts_with(word))
            );
        }
    }
}
