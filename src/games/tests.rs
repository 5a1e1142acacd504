use std::time::Duration;

use fastrand::Rng;

use super::players::{AlphaBeta, MonteCarloTree};
use super::*;
use crate::planner::Aim;
use crate::search::{Budget, Pool};

const TICTACTOE: [(&str, &str); 2] = [
    ("a.hrf", include_str!("../../domains/games/tictactoe.hrf")),
    ("a.zrf", include_str!("../../domains/games/tictactoe.zrf")),
];

fn start(name: &str, text: &str) -> Record {
    Record::new(GameRules::read(name, text, None, None).unwrap().start().unwrap()).unwrap()
}

/// How many games there are, against every line of play.
fn never_loses(record: &mut Record, computer: usize) -> usize {
    let choices = match record.turn().clone() {
        Turn::Over(scores) => {
            assert!(
                scores[computer] >= DRAW,
                "{:?}",
                record.past().iter().map(|step| &step.name).collect::<Vec<_>>()
            );
            return 1;
        }
        Turn::To { player, .. } if player == computer => {
            vec![advise(record, Duration::from_secs(600), 0, &Pool::new(1 << 30)).unwrap().unwrap().choice]
        }
        Turn::To { moves, .. } => (0..moves).collect(),
    };
    let games = |choice| {
        record.play(choice).unwrap();
        let games = never_loses(record, computer);
        record.undo().unwrap();
        games
    };
    choices.into_iter().map(games).sum()
}

#[test]
fn the_player_never_loses_at_tic_tac_toe() {
    for (name, text) in TICTACTOE {
        for computer in [0, 1] {
            assert!(never_loses(&mut start(name, text), computer) > 50);
        }
    }
}

/// A game on a graph. Each node has a mover and moves, or else the first player's score.
struct Maze {
    movers: Vec<usize>,
    moves: Vec<Vec<usize>>,
    scores: Vec<u8>,
}

impl Maze {
    fn random(rng: &mut Rng, players: usize, has_cycles: bool) -> Self {
        let size = rng.usize(6..40);
        let mut moves = |from: usize| {
            let count = if from + 1 == size || from > 2 && rng.u8(..4) == 0 { 0 } else { rng.usize(1..4) };
            let mut moves: Vec<usize> = (0..count)
                .map(|_| rng.usize(if has_cycles { 0 } else { from + 1 }..size.min(from + 6)))
                .collect();
            moves.sort();
            moves.dedup();
            moves
        };
        Self {
            moves: (0..size).map(&mut moves).collect(),
            movers: (0..size).map(|node| if node == 0 { 0 } else { rng.usize(..players) }).collect(),
            scores: (0..size).map(|_| rng.choice([0, 0, 20, 50, 70, 100]).unwrap()).collect(),
        }
    }

    fn record(&self, players: usize) -> Record {
        let mut text = format!(
            "role(p0) {} init(at(0)) legal(go(B)) :- at(A) & edge(A,B)  go(B) :: at(A) ==> ~at(A) & at(B)
            control(P) :- at(A) & mover(A,P)  terminal :- at(A) & ~edge(A,_)
            goal(p0,N) :- at(A) & worth(A,N)  goal(p1,M) :- at(A) & worth(A,N) & minus(100,N,M)\n",
            if players == 2 { "role(p1)" } else { "" }
        );
        for (from, moves) in self.moves.iter().enumerate() {
            text += &format!("mover({from},p{}) worth({from},{})\n", self.movers[from], self.scores[from]);
            text.extend(moves.iter().map(|to| format!("edge({from},{to}) ")));
        }
        start("a.hrf", &text)
    }

    /// By node, if play stops after so many moves with the score `unfinished`.
    fn values(&self, horizon: usize, unfinished: u8) -> Vec<u8> {
        (0..=horizon).fold(vec![unfinished; self.moves.len()], |later, _| {
            let value = |(node, moves): (usize, &Vec<usize>)| {
                let values = moves.iter().map(|&to| later[to]);
                if self.movers[node] == 0 { values.max() } else { values.min() }.unwrap_or(self.scores[node])
            };
            self.moves.iter().enumerate().map(value).collect()
        })
    }

    fn nodes_along(&self, moves: &[usize]) -> Vec<usize> {
        let step = |node: &mut usize, &choice: &usize| {
            *node = self.moves[*node][choice];
            Some(*node)
        };
        moves.iter().scan(0, step).collect()
    }
}

fn seeds(count: u64) -> impl Iterator<Item = (u64, Rng)> {
    let times = std::env::var("SITCALC_CASES").map_or(1, |times| times.parse().unwrap());
    (0..count * times).map(|seed| (seed, Rng::with_seed(seed)))
}

#[test]
fn the_value_of_a_duel_is_that_of_minimax_and_its_line_keeps_it() {
    let pool = Pool::new(1 << 30);
    for (seed, mut rng) in seeds(400) {
        let maze = Maze::random(&mut rng, 2, seed % 2 == 0);
        let values = maze.values(100, DRAW);
        let line = maze
            .record(2)
            .lend(|game| solve_duel(game, &Budget::new(&pool, None)))
            .unwrap()
            .unwrap()
            .unwrap();
        let nodes = maze.nodes_along(&line.moves);
        assert_eq!(line.score, values[0], "seed {seed}");
        assert!(nodes.iter().all(|&node| values[node] == line.score), "seed {seed}");
        assert!(line.score == DRAW || maze.moves[*nodes.last().unwrap()].is_empty(), "seed {seed}");
    }
}

#[test]
fn alpha_beta_and_the_tree_prove_the_value_of_minimax() {
    let pool = Pool::new(1 << 30);
    for (seed, mut rng) in seeds(400) {
        let (maze, budget, mut found) = (Maze::random(&mut rng, 2, false), Budget::new(&pool, None), None);
        let (values, mut record) = (maze.values(100, DRAW), maze.record(2));
        record.lend(|game| AlphaBeta::new(0, &budget).deepen(game, &mut found)).unwrap().unwrap();
        let (mut tree, moves) = (MonteCarloTree::new(record.game(), seed, &budget), record.turn().moves());
        tree.begin(vec![None; moves]);
        for _ in 0..100_000 {
            if !tree.is_proven() {
                record.lend(|game| tree.grow(game)).unwrap().unwrap();
            }
        }
        assert!(tree.is_proven(), "seed {seed}");
        let (found, grown) = (found.unwrap(), tree.choice(0, moves));
        for (choice, score) in [(found.choice, found.score.unwrap()), (grown.choice, grown.score)] {
            assert_eq!([score, values[maze.moves[0][choice]]], [values[0]; 2], "seed {seed}");
        }
    }
}

#[test]
fn a_puzzle_gets_the_shortest_way_to_its_best_score() {
    let pool = Pool::new(1 << 30);
    for (seed, mut rng) in seeds(400) {
        let (maze, budget) = (Maze::random(&mut rng, 1, true), Budget::new(&pool, None));
        let best = maze.values(100, LOSS)[0];
        let shortest = (0..).find(|&horizon| maze.values(horizon, LOSS)[0] == best).unwrap();
        let (mut record, mut lines) = (maze.record(1), [None, None]);
        record.lend(|game| solve_puzzle(game, Aim::Shortest, &budget, &mut lines[0])).unwrap().unwrap();
        record.lend(|game| solvers::in_depth(game, &budget, &mut lines[1])).unwrap().unwrap();
        assert_eq!(lines[0].as_ref().map_or(0, |line| line.moves.len()), shortest, "seed {seed}");
        for line in lines {
            let end =
                line.filter(|line| line.is_best).map(|line| *maze.nodes_along(&line.moves).last().unwrap());
            assert_eq!(end.map_or(LOSS, |end| maze.scores[end]), best, "seed {seed}");
        }
    }
}

#[test]
fn counting_agrees_with_playing_every_line_under_the_rule_of_repetition() {
    fn lines(record: &mut Record, length: usize) -> u128 {
        let moves = record.turn().moves();
        let after = |choice| {
            record.play(choice).unwrap();
            let lines = if length == 1 { 1 } else { lines(record, length - 1) };
            record.undo().unwrap();
            lines
        };
        (0..moves).map(after).sum()
    }
    let shuttle = "(game (players A) (turn-order A) (board (grid (dimensions (\"a/b/c\" (1 0)) (\"1\" (0 1)))
        (directions (e 1 0) (w -1 0)))) (piece (name P) (moves (e add) (w add))) (board-setup (A (P a1))))";
    let (mut record, mut counts) = (start("a.zrf", shuttle), Vec::new());
    record
        .lend(|game| count(game, 7, &Budget::new(&Pool::new(1 << 30), None), &mut counts))
        .unwrap()
        .unwrap();
    assert_eq!(counts, [1, 2, 2, 4, 3, 0, 0]);
    assert_eq!(counts, (1..=7).map(|length| lines(&mut record, length)).collect::<Vec<_>>());
}
