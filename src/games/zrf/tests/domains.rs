//! The files of `domains/games`, against rules written out in Rust.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::{names, read};
use crate::games::game::{Game, Turn};

const TICTACTOE: &str = include_str!("../../../../domains/games/tictactoe.zrf");
const GOMOKU: &str = include_str!("../../../../domains/games/gomoku.zrf");
const SOLITAIRE: &str = include_str!("../../../../domains/games/solitaire.zrf");

fn name((x, y): (i32, i32)) -> String {
    format!("{}{}", (b'a' + x as u8) as char, y + 1)
}

fn squares(side: i32) -> impl Iterator<Item = (i32, i32)> {
    (0..side).flat_map(move |x| (0..side).map(move |y| (x, y)))
}

/// Checks that the moves are just these, and plays one at random.
fn play_one<T: Copy>(game: &mut impl Game, expected: &BTreeMap<String, T>, random: &mut fastrand::Rng) -> T {
    let names = names(game);
    assert!(
        names.len() == expected.len()
            && names.iter().collect::<BTreeSet<_>>().into_iter().eq(expected.keys())
    );
    let choice = random.usize(..names.len());
    game.play(choice).unwrap();
    expected[&names[choice]]
}

/// How many positions can be reached, and how many of them the first player has won.
fn explore(mut game: impl Game) -> (usize, usize) {
    let (mut seen, mut open, mut wins) = (HashSet::from([game.position()]), vec![game.position()], 0);
    while let Some(position) = open.pop() {
        for choice in 0.. {
            game.restore(&position);
            match game.turn().unwrap() {
                Turn::To { moves, .. } if choice < moves => game.play(choice).unwrap(),
                turn => {
                    wins += usize::from(matches!(turn, Turn::Over(scores) if scores[0] == 100));
                    break;
                }
            }
            if seen.insert(game.position()) {
                open.push(game.position());
            }
        }
    }
    (seen.len(), wins)
}

#[test]
fn lines_win_in_random_games() {
    let mut random = fastrand::Rng::with_seed(1);
    for (text, variant, piece, side, line, games) in [
        (TICTACTOE, "1", "sign", 3, 3, 200),
        (GOMOKU, "1", "stone", 15, 5, 3),
        (GOMOKU, "2", "stone", 9, 5, 10),
    ] {
        let rules = read(text, Some(variant)).unwrap();
        for _ in 0..games {
            let (mut game, mut stones) = (rules.start(), BTreeMap::new());
            assert!(game.repetition().is_none());
            let mut scores = [50, 50];
            while scores == [50, 50] && stones.len() < (side * side) as usize {
                let free = squares(side).filter(|it| !stones.contains_key(it));
                let moves = free.map(|it| (format!("drop({piece},{})", name(it)), it)).collect();
                let ((x, y), player) = (play_one(&mut game, &moves, &mut random), stones.len() % 2);
                stones.insert((x, y), player);
                let run = |dx, dy| {
                    (1..).take_while(|far| stones.get(&(x + dx * far, y + dy * far)) == Some(&player)).count()
                };
                if [(1, 0), (0, 1), (1, 1), (1, -1)]
                    .iter()
                    .any(|&(dx, dy)| 1 + run(dx, dy) + run(-dx, -dy) >= line)
                {
                    scores = [[100, 0], [0, 100]][player];
                }
            }
            assert_eq!(game.turn(), Ok(Turn::Over(scores[..].into())));
        }
    }
}

#[test]
fn tictactoe_has_its_known_positions() {
    assert_eq!(explore(read(TICTACTOE, None).unwrap().start()), (5478, 626));
}

#[test]
fn pegs_jump_in_random_games() {
    let (rules, mut random) = (read(SOLITAIRE, Some("Full board")).unwrap(), fastrand::Rng::with_seed(2));
    let holes: BTreeSet<_> = squares(7).filter(|(x, y)| (2..5).contains(x) || (2..5).contains(y)).collect();
    for _ in 0..50 {
        let (mut game, mut pegs) = (rules.start(), holes.clone());
        pegs.remove(&(3, 3));
        loop {
            let lines = |&(x, y)| {
                [(1, 0), (-1, 0), (0, 1), (0, -1)]
                    .map(|(dx, dy)| [0, 1, 2].map(|far| (x + dx * far, y + dy * far)))
            };
            let jumps = pegs
                .iter()
                .flat_map(lines)
                .filter(|[_, over, to]| pegs.contains(over) && holes.contains(to) && !pegs.contains(to));
            let moves: BTreeMap<_, _> =
                jumps.map(|it| (format!("move({},{})", name(it[0]), name(it[2])), it)).collect();
            if moves.is_empty() {
                break;
            }
            pegs = &pegs ^ &BTreeSet::from(play_one(&mut game, &moves, &mut random));
        }
        assert_eq!(game.turn(), Ok(Turn::Over([0][..].into())));
    }
}

#[test]
fn the_small_peg_puzzles_have_solutions() {
    for variant in ["Pyramid", "Cross", "Plus"] {
        let (positions, wins) = explore(read(SOLITAIRE, Some(variant)).unwrap().start());
        assert!(positions < 200_000 && wins == 1, "{variant}: {positions} positions, {wins} won");
    }
}
