//! A search for better moves of the freed crates, between the fixed moves of the others.
//!
//! A state is a time and the cells of the freed crates. Each stage of the schedule has its own queue, ordered by what
//! the freed crates cost, and the stages take turns. The search sets out from every state on the old way.

use std::collections::BinaryHeap;

use super::edge::{Edge, Entry};
use super::freed::{FreedCrates, Placement, Row};
use super::gap::Gap;
use super::half_plan::{HalfPlan, Move};
use super::schedule::Schedule;
use super::settings::Aim;
use crate::hash::{Map, Random, scrambled};
use crate::search::{Budget, Lease, Limit};
use crate::sokoban::Direction;
use crate::sokoban::engine::board::{Board, CellSet, CrateStep, Way};
use crate::sokoban::engine::deadlock::{CorralDeadlocks, FreezeTest, unpullable};

/// So many steps count as much as 1 of the gap's cost, which keeps the plan from growing for nothing.
const STEPS_PER_COST: i32 = 2;

/// What a repair has found.
pub struct Repaired {
    /// The agent's first cell.
    pub agent: usize,
    pub moves: Vec<Move>,
    /// Otherwise it is as good as what there was.
    pub is_better: bool,
}

#[derive(Clone, Copy)]
struct Node<const N: usize> {
    crates: CellSet<N>,
    /// Until the node is expanded, a part of it.
    region: CellSet<N>,
    freed: Placement,
    time: usize,
    agent: usize,
    /// None at a root.
    parent: Option<(u32, Edge)>,
    /// An earlier node with the same time and crates.
    twin: Option<u32>,
}

/// Runs repairs, and keeps their tables from one to the next.
pub struct Repairer<'a, const N: usize> {
    tables: Tables<'a, N>,
    /// By cell.
    rows: Vec<Row>,
}

struct Tables<'a, const N: usize> {
    board: &'a Board<N>,
    budget: &'a Budget<'a>,
    /// Where a crate can be between its start and a target.
    live: CellSet<N>,
    freeze: FreezeTest<N>,
    corrals: CorralDeadlocks<'a, N>,
    nodes: Vec<Node<N>>,
    /// By the hash of a time and the freed crates, the latest node that has been expanded.
    known: Map<u64, u32>,
    /// By stage.
    queues: Vec<BinaryHeap<Entry>>,
    lease: Lease<'a>,
}

/// One search.
struct Repair<'r, 'a, const N: usize> {
    tables: &'r mut Tables<'a, N>,
    random: &'r mut Random,
    gap: &'r Gap<'a, N>,
    own: &'r HalfPlan<'a, N>,
    other: &'r HalfPlan<'a, N>,
    schedule: Schedule<'r, N>,
    freed: FreedCrates<'r, 'a, N>,
    /// What a step adds to the rank of a node, in halves of the gap's cost.
    step_weight: u32,
    /// Of the best node after all the fixed moves, or else of the old way: its value, and a number that breaks ties.
    best_value: (i32, u32),
    best: Option<u32>,
}

impl<'a, const N: usize> Repairer<'a, N> {
    pub fn new(board: &'a Board<N>, budget: &'a Budget<'a>) -> Self {
        let tables = Tables {
            board,
            budget,
            live: board.live & board.crate_range(),
            freeze: FreezeTest::new(board),
            corrals: CorralDeadlocks::new(budget),
            nodes: Vec::new(),
            known: Map::default(),
            queues: Vec::new(),
            lease: budget.lease(),
        };
        Self { tables, rows: vec![Row::default(); board.grid.is_floor.len()] }
    }

    /// Moves for `own` that are no worse than those which it has. The gap must have measured the homes of the crates in
    /// these slots.
    pub fn repair(
        &mut self,
        gap: &Gap<'a, N>,
        [own, other]: [&HalfPlan<'a, N>; 2],
        (slots, homes): (&[usize], &[usize]),
        random: &mut Random,
    ) -> Result<Option<Repaired>, Limit> {
        let Self { tables, rows } = self;
        let schedule = Schedule::new(own, slots, random);
        tables.budget.spend(200 + 10 * own.moves.len() + 4 * N * schedule.stages.len())?;
        let mut lease = tables.budget.lease();
        lease.grow(size_of_val(&schedule.stages[..]))?;
        tables.nodes.clear();
        tables.known.clear();
        tables.queues.iter_mut().for_each(BinaryHeap::clear);
        tables.queues.resize_with(tables.queues.len().max(schedule.stages.len()), BinaryHeap::new);
        let classes = slots.iter().map(|&slot| tables.board.class_of[slot]).collect();
        let mut freed = FreedCrates::new(gap, own.way, homes, classes, rows);
        let [first, mut last] =
            [&own.root, &own.front].map(|end| freed.place(slots.iter().map(|&it| end.cells[it])));
        last.steps = (own.moves.len() - schedule.moves.len()) as u32;
        let thrift = if let Aim::SmallerGap { thrift } = gap.settings.aim { thrift as u32 } else { 0 };
        let step_weight = [0, 0, 1, 2][random.below(4)] + [1, 2][random.below(2)] * thrift;
        let mut repair = Repair {
            tables,
            random,
            gap,
            own,
            other,
            schedule,
            freed,
            step_weight,
            best_value: (0, 0),
            best: None,
        };
        let old_value = repair.value(&last, &own.front.crates, &own.region)?;
        repair.best_value = (old_value, u32::MAX);
        repair.retrace(first)?;
        repair.explore(last.cost)?;
        Ok(repair.best.map(|best| repair.moves_to(best, repair.best_value.0 < old_value)))
    }
}

impl<const N: usize> Repair<'_, '_, N> {
    /// Queues the roots, and the states on the old way: after each step of a freed crate, and at each pause.
    fn retrace(&mut self, freed: Placement) -> Result<(), Limit> {
        let own = self.own;
        let (crates, region) = (own.root.crates, CellSet::EMPTY);
        let mut node = Node { crates, region, freed, time: 0, agent: 0, parent: None, twin: None };
        let mut id = 0;
        for &agent in own.entrances.iter().chain([&own.root.agent]) {
            id = self.queue_node(&Node { agent, ..node })?;
        }
        for &Move { step, .. } in &own.moves {
            node.agent = step.agent;
            node.crates.relocate(step.from, step.to);
            let edge = if let Some(index) = self.freed.index_at(&node.freed, step.from) {
                self.freed.make(&mut node.freed, index, step);
                Edge::Step(index as u8, self.tables.board.grid.direction(step.from, step.to))
            } else {
                node.time += 1;
                if node.time < self.schedule.stages[self.schedule.stage_of(node.time)].end {
                    continue;
                }
                Edge::GoOn
            };
            node.parent = Some((id, edge));
            id = self.queue_node(&node)?;
        }
        Ok(())
    }

    /// A stage keeps its turn for as long as it finds the freed crates cheaper than ever, as on a long way to a home.
    fn explore(&mut self, mut least_cost: i32) -> Result<(), Limit> {
        let stages = self.schedule.stages.len();
        let mut states = 0;
        while states < self.gap.settings.states
            && !self.tables.queues[..stages].iter().all(BinaryHeap::is_empty)
        {
            for stage in 0..stages {
                while let Some(entry) = self.tables.queues[stage].pop() {
                    match self.follow(entry)? {
                        Some(cost) if cost < least_cost => least_cost = cost,
                        Some(_) => {
                            states += 1;
                            break;
                        }
                        None => {}
                    }
                }
            }
        }
        Ok(())
    }

    /// Expands the node at the end of an edge and gives its cost, unless it is known or freezes a crate off target.
    fn follow(&mut self, entry: Entry) -> Result<Option<i32>, Limit> {
        let Tables { board, budget, .. } = *self.tables;
        budget.spend(20 + 2 * N)?;
        let (id, edge) = entry.node_and_edge();
        let mut node = self.tables.nodes[id as usize];
        match edge {
            Edge::Stay => node.region = CellSet::only(node.agent),
            Edge::GoOn => {
                let freed = self.freed.cells(&node.freed);
                node.time = self.schedule.go_on(board, node.time, &mut node.crates, &freed, budget)?;
                node.agent = self.schedule.moves[node.time - 1].step.agent;
                (node.region, node.parent) = (CellSet::only(node.agent), Some((id, edge)));
            }
            Edge::Step(index, direction) => {
                let step @ CrateStep { from, to, agent } = self.step(&node, index.into(), direction);
                node.crates.relocate(from, to);
                let frozen = (self.own.way == Way::Push)
                    .then(|| self.tables.freeze.frozen_with(board, &node.crates, to));
                if frozen.flatten().is_some_and(|frozen| !(frozen - board.targets).is_empty()) {
                    return Ok(None);
                }
                self.freed.make(&mut node.freed, index.into(), step);
                node.region = board.known_reach(&node.region, step);
                (node.agent, node.parent) = (agent, Some((id, edge)));
            }
        }
        let Some(id) = self.add_if_new(&mut node)? else { return Ok(None) };
        self.expand(id, &node).map(|()| Some(node.freed.cost))
    }

    /// Completes the node's region.
    fn add_if_new(&mut self, node: &mut Node<N>) -> Result<Option<u32>, Limit> {
        let Tables { board, budget, nodes, known, .. } = self.tables;
        let key = node.freed.hash ^ scrambled(!(node.time as u64));
        node.twin = known.get(&key).copied();
        let twins =
            std::iter::successors(node.twin, |&id| nodes[id as usize].twin).map(|id| &nodes[id as usize]);
        let counts_steps = self.gap.settings.aim == Aim::FewerPushes;
        if twins
            .filter(|twin| !counts_steps || twin.freed.steps <= node.freed.steps)
            .any(|twin| twin.region.contains(node.agent))
        {
            return Ok(None);
        }
        budget.count_expansion()?;
        budget.spend(30 + 8 * N)?;
        node.region = board.reach(node.region, &node.crates);
        known.insert(key, nodes.len() as u32);
        self.store(node).map(Some)
    }

    fn expand(&mut self, id: u32, node: &Node<N>) -> Result<(), Limit> {
        let Tables { board, budget, live, .. } = *self.tables;
        let Placement { cost, steps, .. } = node.freed;
        if node.time == self.schedule.moves.len() {
            self.judge(id, node)?;
        } else if self.schedule.can_go_on(node.time, &node.crates, &node.region) {
            self.queue(self.schedule.stage_of(node.time + 1), (cost, steps), id, Edge::GoOn);
        }
        let stage = self.schedule.stage_of(node.time);
        let freed = self.freed.cells(&node.freed);
        let movable = board.movable_by_direction(&freed, &node.region, self.own.way, &(live - node.crates));
        for (direction, movable) in Direction::ALL.into_iter().zip(&movable) {
            // As bits, since a branch for each crate would mostly be mispredicted.
            let bit = |index: usize| u32::from(movable.contains(node.freed.cell(index))) << index;
            let mut indices: u32 = (0..self.freed.count()).map(bit).sum();
            while indices != 0 {
                budget.spend(10)?;
                let index = indices.trailing_zeros() as usize;
                indices &= indices - 1;
                let to = self.step(node, index, direction).to;
                let cost = self.freed.cost_after(&node.freed, index, to).0;
                self.queue(stage, (cost, steps + 1), id, Edge::Step(index as u8, direction));
            }
        }
        Ok(())
    }

    /// Makes a node after all the fixed moves the best, if it is that and is not lost.
    fn judge(&mut self, id: u32, Node { crates, region, freed, .. }: &Node<N>) -> Result<(), Limit> {
        if freed.cost > self.best_value.0 {
            return Ok(());
        }
        let value = (self.value(freed, crates, region)?, 2 * freed.steps + self.random.below(3) as u32);
        let Tables { board, budget, freeze, corrals, .. } = self.tables;
        let is_better = value < self.best_value
            && match self.own.way {
                Way::Push => {
                    (freeze.frozen(board, crates) - board.targets).is_empty()
                        && corrals.dead_one(board, freeze, crates, region)?.is_none()
                }
                Way::Pull => (unpullable(board, *crates, *region, budget)? - board.start.crates).is_empty(),
            };
        if is_better {
            (self.best_value, self.best) = (value, Some(id));
        }
        Ok(())
    }

    /// What the aim makes of a front. Less is better.
    fn value(&self, freed: &Placement, crates: &CellSet<N>, region: &CellSet<N>) -> Result<i32, Limit> {
        let steps = freed.steps as i32;
        Ok(match self.gap.settings.aim {
            Aim::SmallerGap { thrift } => {
                freed.cost
                    + self.gap.penalty(crates, region, self.other)?
                    + steps * thrift
                    + steps / STEPS_PER_COST
            }
            Aim::FewerPushes if freed.cost == 0 && region.meets(&self.other.region) => steps,
            Aim::FewerPushes => i32::MAX,
        })
    }

    #[inline]
    fn step(&self, node: &Node<N>, index: usize, direction: Direction) -> CrateStep {
        CrateStep::new(self.own.way, node.freed.cell(index), direction, self.tables.board.grid.stride)
    }

    /// Of equal ranks, steps come last and in a random order.
    #[inline]
    fn queue(&mut self, stage: usize, (cost, steps): (i32, u32), id: u32, edge: Edge) {
        if self.gap.settings.aim != Aim::FewerPushes || cost + steps as i32 <= self.best_value.0 {
            let tie = if matches!(edge, Edge::Step(..)) { self.random.below(16) as u32 } else { 0 };
            let rank = 2 * cost as u32 + steps * self.step_weight;
            self.tables.queues[stage].push(Entry::new(rank << 4 | tie, id, edge));
        }
    }

    fn queue_node(&mut self, node: &Node<N>) -> Result<u32, Limit> {
        self.tables.budget.spend(15 + N)?;
        let id = self.store(node)?;
        self.queue(self.schedule.stage_of(node.time), (node.freed.cost, node.freed.steps), id, Edge::Stay);
        Ok(id)
    }

    fn store(&mut self, node: &Node<N>) -> Result<u32, Limit> {
        let Tables { nodes, lease, .. } = self.tables;
        lease.reserve(nodes, 1)?;
        nodes.push(*node);
        Ok(nodes.len() as u32 - 1)
    }

    fn moves_to(&self, last: u32, is_better: bool) -> Repaired {
        let mut moves = Vec::with_capacity(self.own.moves.len());
        let mut node = &self.tables.nodes[last as usize];
        while let Some((parent, edge)) = node.parent {
            let before = &self.tables.nodes[parent as usize];
            moves.extend(self.schedule.moves[before.time..node.time].iter().rev().map(|&it| it.clone()));
            if let Edge::Step(index, direction) = edge {
                moves.push(Move::new(self.step(before, index.into(), direction)));
            }
            node = before;
        }
        moves.reverse();
        Repaired { agent: node.agent, moves, is_better }
    }
}
