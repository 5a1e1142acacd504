//! The threat tables and the proofs, against the plain board on generated positions.

use std::time::{Duration, Instant};

use fastrand::Rng;

use super::plain::{RULES, ReferenceBoard};
use crate::games::gomoku::board::GomokuBoard;
use crate::games::gomoku::clock::Clock;
use crate::games::gomoku::moves::{candidates, is_threatened};
use crate::games::gomoku::proof::{ProofTable, ThreatKinds, ThreatProver, ThreatVerdict};
use crate::games::gomoku::rating::Threat;
use crate::games::gomoku::shape::Shape;
use crate::games::gomoku::side::SIDES;
use crate::games::gomoku::side::Side::{Black, White};
use crate::games::gomoku::square::{DIRECTIONS, GomokuSquare, SquareSet};
use crate::games::gomoku::tactics::{chain_of_fours, evident};
use crate::sokoban::oracle::cases;

fn endless() -> Clock {
    Clock::until(Instant::now() + Duration::from_secs(86_400))
}

fn proofs() -> ProofTable {
    let mut proofs = ProofTable::new();
    proofs.fit(1 << 20, 1 << 20);
    proofs
}

/// A small position in which Black is to move and has no five to make.
fn position(seed: u64) -> (ReferenceBoard, GomokuBoard) {
    let mut rng = Rng::with_seed(seed);
    loop {
        let size = (rng.usize(7..=9), rng.usize(7..=9));
        let stones = rng.usize(12..28);
        let plain = ReferenceBoard::random(&mut rng, size, stones, 50, RULES[seed as usize % 2]);
        if plain.fives(Black).is_empty() {
            let board = plain.board(&mut rng);
            return (plain, board);
        }
    }
}

#[test]
fn the_tables_agree_with_the_definitions() {
    let mut seen = Vec::new();
    for seed in cases(24) {
        let mut rng = Rng::with_seed(seed);
        let size =
            [(20, 5), (5, 20), (9, 9), (20, 20), (rng.usize(5..12), rng.usize(5..12))][seed as usize % 5];
        let (stones, black) = (size.0 * size.1 * rng.usize(25..70) / 100, rng.u32(10..90));
        let mut plain = ReferenceBoard::random(&mut rng, size, stones, black, RULES[seed as usize % 2]);
        let (board, again) = (plain.board(&mut rng), plain.board(&mut rng));
        assert_eq!((board.hash(), board.estimate()), (again.hash(), again.estimate()), "seed {seed}");
        assert_eq!(board.empty().iter().collect::<Vec<_>>(), plain.empty());
        for side in SIDES {
            for (square, direction) in
                plain.empty().into_iter().flat_map(|at| DIRECTIONS.map(move |d| (at, d)))
            {
                let shape = Some(board.shape(side, square, direction)).filter(|&shape| shape >= Shape::Two);
                let expected = plain.shape(square, side, direction, Shape::Two);
                assert_eq!(shape.unwrap_or(Shape::Dead), expected, "seed {seed}, {}", board.name(square));
                seen.push(expected);
            }
            for least in [Threat::Latent, Threat::OpenThree, Threat::Four, Threat::OpenFour, Threat::Five] {
                let squares =
                    || plain.empty().into_iter().map(|square| (square, board.rating(side, square).threat));
                let expected: SquareSet = squares().filter(|at| at.1 >= least).map(|at| at.0).collect();
                assert_eq!(board.at_least(side, least), expected, "seed {seed}");
                assert_eq!(board.count(side, least) as usize, squares().filter(|at| at.1 == least).count());
            }
        }
    }
    assert!(Shape::ALL[Shape::Two as usize..].iter().all(|shape| seen.contains(shape)));
}

#[test]
fn continuous_fours_agree_with_brute_force_and_are_played_out() {
    let (mut wins, mut long_wins, mut others) = (0, 0, 0);
    let mut proofs = proofs();
    let mut prover = ThreatProver { means: ThreatKinds::Fours, proofs: &mut proofs, clock: endless() };
    for seed in cases(600) {
        let (mut plain, mut board) = position(seed);
        if !plain.wins_by_fours() {
            assert_eq!(prover.prove(&board), ThreatVerdict::Refuted, "seed {seed}");
            others += 1;
            continue;
        }
        wins += 1;
        for length in 0.. {
            let ThreatVerdict::Won(four) = prover.prove(&board) else {
                panic!("seed {seed}: the win is not found")
            };
            if plain.makes_five(four, Black) {
                long_wins += usize::from(length >= 3);
                break;
            }
            plain.set(four, Some(Black));
            assert_eq!(plain.fives(White), [], "seed {seed}");
            let block = plain.fives(Black)[0];
            plain.set(block, Some(White));
            board = board.after(four).after(block);
        }
    }
    assert!(wins > 100 && long_wins > 15 && others > 100, "{wins}, {long_wins}, {others}");
}

/// Plays the prover's moves against every reply there is, and lets the plain board judge the ends.
fn assert_wins(plain: &mut ReferenceBoard, board: &GomokuBoard, prover: &mut ThreatProver) {
    let ThreatVerdict::Won(threat) = prover.prove(board) else { panic!("the win is gone: {plain:?}") };
    if plain.makes_five(threat, Black) {
        return;
    }
    let board = board.after(threat);
    plain.with(threat, Black, |plain| {
        assert!(plain.fives(White).is_empty() && !plain.empty().is_empty(), "{plain:?}");
        for reply in plain.empty() {
            plain.with(reply, White, |plain| {
                let next = board.after(reply);
                let has_two_fives = |plain: &mut ReferenceBoard| {
                    plain.fives(Black).len() >= 2 && plain.fives(White).is_empty()
                };
                let is_over =
                    next.find(Black, Threat::Five).is_some_and(|five| plain.makes_five(five, Black))
                        || next
                            .find(Black, Threat::OpenFour)
                            .is_some_and(|four| plain.with(four, Black, has_two_fives));
                if !is_over {
                    assert_wins(plain, &next, prover);
                }
            });
        }
    });
}

#[test]
fn wins_by_threats_hold_against_every_defence() {
    let (mut wins, mut with_counter_fours) = (0, 0);
    let mut proofs = proofs();
    for seed in cases(600) {
        let (mut plain, board) = position(seed);
        let mut prover = ThreatProver { means: ThreatKinds::Fours, proofs: &mut proofs, clock: endless() };
        let needs_threes = prover.prove(&board) == ThreatVerdict::Refuted;
        prover.means = ThreatKinds::Threats;
        if needs_threes && matches!(prover.attack(&board, 4), ThreatVerdict::Won(_)) {
            assert_wins(&mut plain, &board, &mut prover);
            wins += 1;
            with_counter_fours += usize::from(!board.at_least(White, Threat::Four).is_empty());
        }
    }
    assert!(wins > 30 && with_counter_fours > 10, "{wins}, {with_counter_fours}");
}

#[test]
fn the_shortcuts_of_the_search_are_sound() {
    let (mut chains, mut threes) = (0, 0);
    let mut proofs = proofs();
    let mut prover = ThreatProver { means: ThreatKinds::Threats, proofs: &mut proofs, clock: endless() };
    for seed in cases(600) {
        let (mut plain, board) = position(seed);
        if evident(&board).is_some_and(|score| score > 0) {
            assert!(matches!(prover.prove(&board), ThreatVerdict::Won(_)), "seed {seed}");
        } else if plain.fives(White).is_empty() {
            if chain_of_fours(&board, &mut endless()).is_some() {
                assert_wins(&mut plain, &board, &mut prover);
                chains += 1;
            }
            if is_threatened(&board) {
                for left_out in board.empty().iter().filter(|&square| !candidates(&board).contains(square)) {
                    assert!(evident(&board.after(left_out)).is_some_and(|score| score > 0), "seed {seed}");
                }
                threes += 1;
            }
        }
    }
    assert!(chains > 15 && threes > 50, "{chains}, {threes}");
}

#[test]
fn a_defender_with_many_fours_cannot_outlast_the_clock() {
    let mut board = GomokuBoard::new(20, 20, RULES[0]).unwrap();
    for row in [0, 5, 10, 15, 19] {
        [0, 1, 2, 17, 18, 19].into_iter().for_each(|column| board.put(GomokuSquare::new(column, row), White));
    }
    [(8, 8), (9, 8), (10, 9), (10, 7)]
        .into_iter()
        .for_each(|(column, row)| board.put(GomokuSquare::new(column, row), Black));
    let mut prover = ThreatProver {
        means: ThreatKinds::Threats,
        proofs: &mut proofs(),
        clock: Clock::until(Instant::now()),
    };
    assert_eq!(prover.prove(&board.passed()), ThreatVerdict::Open);
}
