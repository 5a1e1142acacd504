//! For tests: random levels, and the rules of Sokoban written apart from the engine and from the axioms.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use fastrand::Rng;

use crate::Puzzle;

/// Column and row, counted eastwards and northwards.
pub type Spot = (i32, i32);

/// Where the agent and each crate are in a random level.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OraclePosition {
    pub agent: Spot,
    pub crates: Vec<Spot>,
}

/// A small level for tests, with rules that share no code with the engine or the axioms.
#[derive(Clone, Debug)]
pub struct RandomLevel {
    pub floor: BTreeSet<Spot>,
    pub start: OraclePosition,
    /// By crate.
    pub targets: Vec<BTreeSet<Spot>>,
}

pub const WAYS: [(char, Spot); 4] = [('u', (0, 1)), ('r', (1, 0)), ('d', (0, -1)), ('l', (-1, 0))];

/// How many levels a property test takes. `SITCALC_CASES` multiplies it, for a longer hunt.
pub fn cases(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("SITCALC_CASES").map_or(1, |times| times.parse().unwrap())
}

pub fn name((column, row): Spot) -> String {
    format!("at({column},{row})")
}

impl RandomLevel {
    /// Plain, named, or with target sets that overlap. Most are made solvable by pulling crates off targets.
    pub fn random(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (width, height) = (rng.i32(3..=7), rng.i32(2..=6));
        let mut floor = BTreeSet::new();
        let mut at = (1, 1);
        let size = (width * height * rng.i32(55..=90) / 100).clamp(5, 24) as usize;
        while floor.len() < size {
            floor.insert(at);
            let (_, (east, north)) = WAYS[rng.usize(..4)];
            at = ((at.0 + east).clamp(1, width), (at.1 + north).clamp(1, height));
        }
        let mut spots: Vec<Spot> = floor.iter().copied().collect();
        rng.shuffle(&mut spots);
        let count = rng.usize(1..=4).min(size - 3);
        let kinds = if rng.bool() { 1 } else { rng.usize(1..=count) };
        let mut sets = vec![BTreeSet::new(); kinds];
        (0..count).for_each(|index| _ = sets[index % kinds].insert(spots[index]));
        for set in &mut sets {
            set.extend((rng.u8(..4) == 0).then(|| spots[rng.usize(..size)]));
        }
        if rng.u8(..5) == 0 {
            rng.shuffle(&mut spots);
        }
        let start = OraclePosition { agent: spots[count], crates: spots[..count].to_vec() };
        let mut world =
            Self { floor, start, targets: (0..count).map(|index| sets[index % kinds].clone()).collect() };
        (0..200).for_each(|_| world.wander_back(&mut rng));
        if rng.u8(..4) == 0 {
            world.start.agent = rng
                .choice(spots.iter().filter(|spot| !world.start.crates.contains(spot)).collect::<Vec<_>>())
                .copied()
                .unwrap();
        }
        world
    }

    /// With plain crates, and the same when it is mirrored, turned by a half or by a quarter.
    pub fn symmetric(seed: u64) -> Self {
        let maps: [fn(Spot) -> Spot; 4] =
            [|(x, y)| (4 - x, y), |(x, y)| (y, x), |(x, y)| (6 - x, 6 - y), |(x, y)| (6 - y, x)];
        let map = maps[seed as usize % 4];
        let mut rng = Rng::with_seed(seed);
        let orbit = |spot: Spot| std::iter::successors(Some(spot), move |&spot| Some(map(spot))).take(4);
        loop {
            let mut floor = BTreeSet::new();
            let mut at = (2 + i32::from(!seed.is_multiple_of(4)), 3);
            for _ in 0..rng.usize(6..40) {
                floor.extend(orbit(at));
                let (_, (east, north)) = WAYS[rng.usize(..4)];
                at = ((at.0 + east).clamp(1, 5), (at.1 + north).clamp(1, 5));
            }
            let count = rng.usize(1..=2);
            let mut pick =
                || (0..count).flat_map(|_| orbit(*rng.choice(&floor).unwrap())).collect::<BTreeSet<Spot>>();
            let (crates, targets) = (pick(), pick());
            let agent = rng.choice(floor.difference(&crates).collect::<Vec<_>>()).copied();
            if let Some(agent) = agent.filter(|_| {
                crates.len() == targets.len() && crates.len() <= 4 && floor.len() <= 21 && crates != targets
            }) {
                let (targets, crates) = (vec![targets; crates.len()], crates.into_iter().collect());
                return Self { floor, start: OraclePosition { agent, crates }, targets };
            }
        }
    }

    fn wander_back(&mut self, rng: &mut Rng) {
        let (OraclePosition { agent, crates }, (_, (east, north))) = (&mut self.start, WAYS[rng.usize(..4)]);
        let (ahead, behind) = ((agent.0 + east, agent.1 + north), (agent.0 - east, agent.1 - north));
        if self.floor.contains(&ahead) && !crates.contains(&ahead) {
            crates
                .iter_mut()
                .filter(|spot| **spot == behind && rng.u8(..4) > 0)
                .for_each(|spot| *spot = *agent);
            *agent = ahead;
        }
    }

    pub fn facts(&self) -> String {
        let mut text = format!("agent({}, s0).\n", name(self.start.agent));
        for &(column, row) in &self.floor {
            for (next, way) in [((column, row + 1), "north"), ((column + 1, row), "east")] {
                if self.floor.contains(&next) {
                    text += &format!("connected({}, {}, {way}).\n", name((column, row)), name(next));
                }
            }
        }
        for (index, (&spot, targets)) in self.start.crates.iter().zip(&self.targets).enumerate() {
            text += &format!("crate(k{index}, {}, s0).\n", name(spot));
            text.extend(targets.iter().map(|&target| format!("target(k{index}, {}).\n", name(target))));
        }
        text
    }

    pub fn puzzle(&self) -> Puzzle {
        crate::parse("random.pl", self.facts()).unwrap().remove(0)
    }

    pub fn is_solved(&self, layout: &OraclePosition) -> bool {
        layout.crates.iter().zip(&self.targets).all(|(spot, targets)| targets.contains(spot))
    }

    /// Each legal step, by its LURD letter.
    pub fn successors(&self, layout: &OraclePosition) -> Vec<(char, OraclePosition)> {
        let step = |(letter, (east, north)): (char, Spot)| {
            let agent = (layout.agent.0 + east, layout.agent.1 + north);
            let beyond = (agent.0 + east, agent.1 + north);
            let mut crates = layout.crates.clone();
            let Some(pushed) = crates.iter().position(|&spot| spot == agent) else {
                return self.floor.contains(&agent).then_some((letter, OraclePosition { agent, crates }));
            };
            let is_free = self.floor.contains(&beyond) && !crates.contains(&beyond);
            crates[pushed] = beyond;
            is_free.then_some((letter.to_ascii_uppercase(), OraclePosition { agent, crates }))
        };
        WAYS.into_iter().filter_map(step).collect()
    }

    /// The least cost of a plan, by a search that prunes nothing.
    pub fn optimum(&self, from: &OraclePosition, counts_walks: bool) -> Option<usize> {
        let is_plain = self.targets.iter().all(|targets| *targets == self.targets[0]);
        let mut best = HashMap::from([(from.clone(), 0)]);
        let mut frontier = VecDeque::from([(from.clone(), 0)]);
        while let Some((layout, cost)) = frontier.pop_front() {
            if self.is_solved(&layout) {
                return Some(cost);
            }
            for (letter, mut after) in self.successors(&layout) {
                if is_plain {
                    after.crates.sort_unstable();
                }
                let total = cost + usize::from(counts_walks || letter.is_ascii_uppercase());
                if best.get(&after).is_none_or(|&known| total < known) {
                    best.insert(after.clone(), total);
                    if total == cost {
                        frontier.push_front((after, total))
                    } else {
                        frontier.push_back((after, total))
                    }
                }
            }
        }
        None
    }

    /// The moves and pushes of the plan whose `key` of those two is least, by a search that prunes nothing.
    pub fn best_by(&self, key: fn(usize, usize) -> (usize, usize)) -> Option<(usize, usize)> {
        let is_plain = self.targets.iter().all(|targets| *targets == self.targets[0]);
        let mut closed = HashSet::new();
        let mut frontier = BTreeSet::from([(key(0, 0), (0, 0), self.start.clone())]);
        while let Some((_, (moves, pushes), layout)) = frontier.pop_first() {
            if self.is_solved(&layout) {
                return Some((moves, pushes));
            }
            if !closed.insert(layout.clone()) {
                continue;
            }
            for (letter, mut after) in self.successors(&layout) {
                if is_plain {
                    after.crates.sort_unstable();
                }
                let (moves, pushes) = (moves + 1, pushes + usize::from(letter.is_ascii_uppercase()));
                frontier.insert((key(moves, pushes), (moves, pushes), after));
            }
        }
        None
    }

    pub fn accepts(&self, lurd: &str) -> bool {
        let take = |layout: OraclePosition, letter: char| {
            Some(self.successors(&layout).into_iter().find(|step| step.0 == letter)?.1)
        };
        lurd.chars().try_fold(self.start.clone(), take).is_some_and(|end| self.is_solved(&end))
    }
}
