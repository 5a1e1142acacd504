//! The game as a person meets it: moves, ends, refusals and hints.

use std::time::{Duration, Instant};

use super::plain::{RULES, ReferenceBoard};
use crate::games::game::{Game, Turn};
use crate::games::gomoku::board::GomokuBoard;
use crate::games::gomoku::engine::GomokuEngine;
use crate::games::gomoku::moves::delays;
use crate::games::gomoku::{Gomoku, WinRule};

fn moves(game: &mut Gomoku) -> usize {
    if let Turn::To { moves, .. } = game.turn().unwrap() { moves } else { 0 }
}

fn played(side: usize, rule: WinRule, squares: &str) -> Gomoku {
    let mut game = Gomoku::new(side, side, rule).unwrap();
    for square in squares.split_whitespace() {
        let choice = (0..moves(&mut game)).find(|&choice| game.name(choice) == format!("place({square})"));
        game.play(choice.unwrap()).unwrap();
    }
    game
}

fn board(squares: &str) -> GomokuBoard {
    squares.split_whitespace().fold(GomokuBoard::new(15, 15, WinRule::Freestyle).unwrap(), |board, name| {
        board.after(board.squares().find(|&square| board.name(square) == name).unwrap())
    })
}

/// With no time at all, so that it is the same on any machine.
fn hint(rule: WinRule, squares: &str) -> String {
    let mut game = played(15, rule, squares);
    let advice = game.expert(Instant::now()).unwrap();
    format!("{}: {}", game.name(advice.choice), advice.reason)
}

#[test]
fn an_overline_wins_only_in_freestyle() {
    let (before, over) = ("a1 a15 b1 c15 c1 e15 e1 g15 f1 i15", |game: &mut Gomoku| moves(game) == 0);
    let six = format!("{before} d1");
    assert_eq!(played(15, WinRule::Freestyle, &six).turn().unwrap(), Turn::Over([100, 0][..].into()));
    assert!(!over(&mut played(15, WinRule::ExactFive, &six)));
    assert!(over(&mut played(15, WinRule::ExactFive, "a1 a15 b1 c15 c1 e15 e1 g15 d1")));
    assert_eq!(
        hint(WinRule::Freestyle, before),
        "place(d1): it wins with the line a1, b1, c1, d1, e1 and f1"
    );
    assert!(!hint(WinRule::ExactFive, before).contains("wins"));
}

#[test]
fn a_hint_names_the_threat() {
    for (squares, expected) in [
        ("h8 g8 i8 a1 j8 a3 k8", "place(l8): it blocks Black's four at h8, i8, j8 and k8"),
        (
            "h8 a1 i8 a15 j8 o1 k8",
            "it blocks Black's four at h8, i8, j8 and k8, but Black still has five at l8",
        ),
        ("h8 a1 i8 a15 j8", "it blocks Black's open three at h8, i8 and j8"),
        ("h8 a1 i8 a15 j8 o1", "place(g8): it wins: there is five to be made at each of f8 and k8"),
        ("h8 g8 i8 a1 j8 a15 k9 o1 k10 o15", "place(k8): it wins by continuous fours: k8, k11, k7"),
        ("h8 a1 i8 a15 j9 o1 j10 o15", "and wins by continuous threats against every defence"),
        ("h8 g8 i8 a1 j8 a15 k9 o1 k10", "Black's win by continuous fours from k8"),
        ("h8 a1 j8", "where Black"),
    ] {
        let hint = hint(WinRule::Freestyle, squares);
        assert!(hint.contains(expected), "{squares}: {hint}");
    }
}

#[test]
fn the_delay_rule_takes_the_crossing_of_a_quiet_position() {
    let names =
        |board: &GomokuBoard| delays(board).iter().map(|square| board.name(square)).collect::<Vec<_>>();
    assert_eq!(names(&board("h8 a1 i8 a15 j9 o1 j10")), ["i9", "j8"]);
    // White has as good a crossing, and then Black has an open three.
    assert!(names(&board("h8 c3 k9 d5 o15")).is_empty());
    assert!(names(&board("h8 a1 i8 a15 j8")).is_empty());
}

#[test]
fn the_delay_rule_changes_moves() {
    let (mut rng, mut changed) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..1000 {
        let board = ReferenceBoard::random(&mut rng, (11, 11), 14, 50, WinRule::Freestyle).board(&mut rng);
        let [with, without] = [true, false].map(|uses_delay_rule| {
            let mut engine = GomokuEngine::new();
            engine.uses_delay_rule = uses_delay_rule;
            engine.decide(&board, Instant::now()).unwrap().square
        });
        changed += usize::from(delays(&board).contains(with) && !delays(&board).contains(without));
    }
    assert!(changed >= 10, "{changed}");
}

#[test]
fn a_refusal_says_why() {
    let mut game = played(15, WinRule::Freestyle, "h8");
    assert_eq!(game.refusal("place(h8)"), "h8 is taken by Black");
    assert_eq!(game.refusal("p3"), "p3 is off the board, which runs from a1 to o15");
    for attempt in ["", "h8 h9", "jump(h9)", "é"] {
        assert_eq!(game.refusal(attempt), "a move names one square from a1 to o15, as in place(a1)");
    }
    let mut game = played(5, WinRule::Freestyle, "a1 b1 a2 b2 a3 b3 a4 b4 e5 b5");
    assert_eq!(game.refusal("c3"), "the game is over: White has won");
    assert!(game.expert(Instant::now()).is_none());
    assert!(
        Gomoku::new(4, 15, WinRule::Freestyle).is_err() && Gomoku::new(15, 21, WinRule::Freestyle).is_err()
    );
}

#[test]
fn the_picture_has_a1_at_the_bottom_left() {
    let picture = played(5, WinRule::Freestyle, "a1 e5").picture().unwrap();
    let stones = picture.squares.iter().flatten().enumerate();
    let stones: Vec<_> =
        stones.filter_map(|(at, square)| Some((at, &*square.name, &*square.piece.as_ref()?.sign))).collect();
    assert_eq!(stones, [(4, "e5", "O"), (20, "a1", "X")]);
    assert_eq!((picture.columns.concat(), picture.rows.concat()), ("abcde".into(), "54321".into()));
}

#[test]
fn the_expert_never_loses_to_random_play_and_positions_restore() {
    for seed in crate::sokoban::oracle::cases(24) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (width, height, expert) = (rng.usize(5..=20), rng.usize(5..=20), rng.usize(..2));
        let new = || Gomoku::new(width, height, RULES[seed as usize % 2]).unwrap();
        let (mut game, mut copy): (_, Box<dyn Game + Send>) = (new(), Box::new(new()));
        let scores = loop {
            let turn = game.turn().unwrap();
            copy.restore(&game.position());
            assert_eq!((&copy.turn().unwrap(), copy.position()), (&turn, game.position()));
            let choice = match turn {
                Turn::Over(scores) => break scores,
                Turn::To { player, .. } if player == expert => game.expert(Instant::now()).unwrap().choice,
                Turn::To { moves, .. } => rng.usize(..moves),
            };
            game.play(choice).unwrap();
        };
        assert!(scores[expert] >= if width.min(height) > 8 { 100 } else { 50 }, "seed {seed}");
    }
}

#[test]
fn a_proven_win_ends_the_thinking() {
    let mut engine = GomokuEngine::new();
    engine.table_bytes = 1 << 20;
    let decision = engine.decide(&board("h8 a1 i8 a15 i9 o1"), Instant::now() + Duration::from_secs(86_400));
    assert!(decision.unwrap().proof.is_some());
}
