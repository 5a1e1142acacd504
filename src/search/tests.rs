use std::sync::atomic::Ordering::Relaxed;

use petgraph::algo::dijkstra;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{EdgeRef, Reversed};

use super::*;
use crate::clock::Instant;

/// From node 0 to the last. Its estimates are admissible, and as inconsistent as chance makes them.
struct Maze {
    graph: DiGraph<Option<u32>, u32>,
    latest: Vec<NodeIndex>,
}

impl Maze {
    fn random(seed: u64) -> (Self, Option<u32>) {
        let (mut rng, mut graph) = (fastrand::Rng::with_seed(seed), DiGraph::new());
        let nodes: Vec<NodeIndex> = (0..300).map(|_| graph.add_node(None)).collect();
        (0..650).for_each(|_| {
            _ = graph.add_edge(nodes[rng.usize(..300)], nodes[rng.usize(..300)], rng.u32(1..20))
        });
        let remaining = dijkstra(Reversed(&graph), nodes[299], None, |edge| *edge.weight());
        for &node in &nodes {
            graph[node] = remaining.get(&node).map(|&cost| rng.u32(..=cost)).or(rng.bool().then_some(0));
        }
        (Self { graph, latest: Vec::new() }, remaining.get(&nodes[0]).copied())
    }

    fn cost(&self, path: &[Vec<u32>]) -> u32 {
        let step = |pair: &[Vec<u32>]| {
            self.graph.edges_connecting(pair[0][0].into(), pair[1][0].into()).map(|edge| *edge.weight()).min()
        };
        path.windows(2).map(|pair| step(pair).unwrap()).sum()
    }
}

impl Problem for Maze {
    fn start(&mut self) -> Vec<u32> {
        vec![0]
    }

    fn expand(&mut self, state: &[u32], successors: &mut Successors) -> Result<Expansion, Limit> {
        self.latest.clear();
        for edge in self.graph.edges(state[0].into()) {
            successors.add(&[edge.target().index() as u32], *edge.weight())?;
            self.latest.push(edge.target());
        }
        Ok(if state == [299] { Expansion::Goal } else { Expansion::Expanded })
    }

    fn estimate(&mut self, successor: usize) -> Result<Option<u32>, Limit> {
        Ok(self.graph[self.latest[successor]])
    }
}

fn cost_found(seed: u64, order: Order, ceiling: u32) -> Option<u32> {
    let pool = Pool::new(usize::MAX);
    let budget = Budget::new(&pool, None);
    let mut search = BestFirstSearch::new(Maze::random(seed).0, order, &budget).unwrap();
    // The ceiling may come after dearer paths are already in the queue.
    let mut early = Some(search.run(seed * 10).unwrap()).filter(|outcome| *outcome != SearchOutcome::Paused);
    if early.take_if(|_| ceiling != u32::MAX).is_some() {
        search = BestFirstSearch::new(Maze::random(seed).0, order, &budget).unwrap();
    }
    search.look_below(ceiling);
    loop {
        match early.take().unwrap_or_else(|| search.run(50).unwrap()) {
            SearchOutcome::Found(path) => return Some(search.problem.cost(&path)),
            SearchOutcome::Exhausted { .. } => return None,
            SearchOutcome::Paused => {}
        }
    }
}

#[test]
fn a_star_finds_what_dijkstra_does_and_greedy_search_misses_no_path() {
    for seed in 0..300 {
        let cheapest = Maze::random(seed).1;
        assert_eq!(cost_found(seed, Order::Optimal, u32::MAX), cheapest);
        assert_eq!(cost_found(seed, Order::Greedy, u32::MAX).is_some(), cheapest.is_some());
        if let Some(cost) = cheapest {
            assert_eq!(
                [cost, cost + 1].map(|ceiling| cost_found(seed, Order::Optimal, ceiling)),
                [None, cheapest]
            );
        }
    }
}

/// One direction of a maze. Its estimates are a part of the true distances, and so consistent.
struct Side {
    graph: DiGraph<Option<u32>, u32>,
    /// The backward side starts one step before its end.
    ends: (u32, u32),
    estimates: [Vec<Option<u32>>; 2],
    latest: Vec<usize>,
}

impl Side {
    fn both(seed: u64) -> [Self; 2] {
        let graph = Maze::random(seed).0.graph;
        let mut reversed = graph.clone();
        reversed.reverse();
        let part = |graph: &DiGraph<_, u32>, from: u32, quarters: u64| {
            let distances = dijkstra(graph, from.into(), None, |edge| *edge.weight());
            (0..300)
                .map(|node| distances.get(&NodeIndex::new(node)).map(|it| it * quarters as u32 / 4))
                .collect::<Vec<_>>()
        };
        let (to_end, from_start) = (part(&reversed, 299, seed % 5), part(&graph, 0, seed / 5 % 5));
        [
            Self { graph, ends: (0, 0), estimates: [to_end.clone(), from_start.clone()], latest: Vec::new() },
            Self { graph: reversed, ends: (300, 299), estimates: [from_start, to_end], latest: Vec::new() },
        ]
    }
}

impl Problem for Side {
    fn start(&mut self) -> Vec<u32> {
        vec![self.ends.0]
    }

    fn expand(&mut self, state: &[u32], successors: &mut Successors) -> Result<Expansion, Limit> {
        let edges = self.graph.edges(state[0].into()).map(|edge| (edge.target().index(), *edge.weight()));
        self.latest.clear();
        for (node, cost) in edges.chain((state == [300]).then_some((self.ends.1 as usize, 0))) {
            successors.add(&[node as u32], cost)?;
            self.latest.push(node);
        }
        Ok(Expansion::Expanded)
    }

    fn estimate(&mut self, successor: usize) -> Result<Option<u32>, Limit> {
        Ok(self.estimates[0][self.latest[successor]])
    }

    fn estimate_back(&mut self, successor: usize) -> Result<u32, Limit> {
        Ok(self.estimates[1][self.latest[successor]].unwrap())
    }
}

#[test]
fn a_two_way_search_ends_on_what_dijkstra_finds() {
    let pool = Pool::new(usize::MAX);
    let budget = Budget::new(&pool, None);
    for seed in 0..500 {
        let ([forwards, backwards], (maze, cheapest), mut best) =
            (Side::both(seed), Maze::random(seed), None);
        let mut search = BidirectionalSearch::new(forwards, backwards, &budget).unwrap();
        loop {
            assert!(cheapest.is_none_or(|cheapest| search.lower_bound() <= cheapest));
            match search.run(1).unwrap() {
                SearchOutcome::Found(path) => best = Some(maze.cost(&path[..path.len() - 1])),
                SearchOutcome::Exhausted { .. } => break,
                SearchOutcome::Paused => {}
            }
        }
        assert_eq!(best, cheapest);
    }
}

#[test]
fn a_race_ends_with_its_first_success_and_gives_its_threads_back() {
    let pool = Pool::new(usize::MAX);
    let budget = Budget::new(&pool, None);
    let endless = |budget: &Budget| loop {
        budget.spend(1000)?;
    };
    pool.add_idle_threads(2);
    for winner in 0..3 {
        let run = move |runner: usize, budget: &Budget| {
            if runner == winner { Ok(Some(runner)) } else { endless(budget) }
        };
        let result = race(&budget, |race| {
            assert_eq!([race.reserve_threads(), race.reserve_threads()], [2, 0]);
            (1..3).for_each(|runner| race.spawn(move |budget| run(runner, budget)));
            run(0, &budget)
        });
        assert_eq!((result, budget.spend(1_000_000)), (Ok(Some(winner)), Ok(())));
    }
}

/// The natural numbers, none of them a goal.
struct Endless;

impl Problem for Endless {
    fn start(&mut self) -> Vec<u32> {
        vec![0]
    }

    fn expand(&mut self, state: &[u32], successors: &mut Successors) -> Result<Expansion, Limit> {
        successors.add(&[state[0] + 1], 1).map(|_| Expansion::Expanded)
    }

    fn estimate(&mut self, _: usize) -> Result<Option<u32>, Limit> {
        Ok(Some(0))
    }
}

#[test]
fn each_limit_ends_an_endless_search_and_memory_comes_back() {
    let pool = Pool::new(1 << 20);
    let run = |deadline| {
        let budget = Budget::new(&pool, deadline);
        let ended = BestFirstSearch::new(Endless, Order::Optimal, &budget)
            .and_then(|mut search| search.run(u64::MAX));
        (ended, budget.statistics().stored)
    };
    let first = run(None);
    assert!(first.0 == Err(Limit::Memory) && first.1 > 30_000, "{first:?}");
    assert_eq!(run(None), first);
    assert_eq!(run(Some(Instant::now())).0, Err(Limit::Time));
    pool.cancelled.store(true, Relaxed);
    assert_eq!(run(None).0, Err(Limit::Cancelled));
}
