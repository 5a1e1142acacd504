//! A game's positions with the moves between them, breadth first.

use super::game::{Game, Turn};
use super::positions::Positions;
use crate::search::Budget;
use crate::stop::Stop;

/// The positions of a game and the moves between them, explored breadth first, one position at a time.
pub struct PositionGraph<'a> {
    positions: Positions<'a>,
    /// By position: the one that it was first reached from.
    parents: Vec<u32>,
    /// The position after each move of the explored ones.
    targets: Vec<u32>,
    /// By explored position, where its targets start; and one more for the end.
    starts: Vec<usize>,
    budget: &'a Budget<'a>,
}

impl<'a> PositionGraph<'a> {
    /// From the game's present position, which gets the number 0.
    pub fn new(game: &dyn Game, budget: &'a Budget) -> Result<Self, Stop> {
        let mut positions = Positions::new(budget);
        positions.number(&game.position())?;
        Ok(Self { positions, parents: vec![0], targets: Vec::new(), starts: vec![0], budget })
    }

    pub fn explored(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn reached(&self) -> usize {
        self.parents.len()
    }

    pub fn is_complete(&self) -> bool {
        self.explored() == self.reached()
    }

    /// Explores the next position, and says whose turn it is there.
    pub fn explore(&mut self, game: &mut dyn Game) -> Result<Turn, Stop> {
        let Self { positions, parents, targets, starts, budget } = self;
        let (from, mut after) = (starts.len() - 1, Vec::new());
        budget.count_expansion()?;
        game.restore(positions.get(from));
        let turn = game.turn()?;
        for choice in 0..turn.moves() {
            budget.spend(game.work())?;
            game.branch(positions.get(from), choice)?;
            after.clear();
            game.save(&mut after);
            positions.lease.reserve(targets, 1)?;
            positions.lease.reserve(parents, 1)?;
            let to = positions.number(&after)?;
            parents.extend((to == parents.len()).then_some(from as u32));
            targets.push(to as u32);
        }
        positions.lease.reserve(starts, 1)?;
        starts.push(targets.len());
        Ok(turn)
    }

    /// The position that each move of an explored position leads to.
    pub fn targets(&self, position: usize) -> &[u32] {
        &self.targets[self.starts[position]..self.starts[position + 1]]
    }

    /// The moves of a shortest way to an explored position.
    pub fn way_to(&self, position: usize) -> Vec<usize> {
        let back = std::iter::successors(Some(position), |&at| (at > 0).then(|| self.parents[at] as usize));
        self.moves_along(&back.collect::<Vec<usize>>().into_iter().rev().collect::<Vec<usize>>())
    }

    pub fn moves_along(&self, positions: &[usize]) -> Vec<usize> {
        let choice = |step: &[usize]| self.targets(step[0]).iter().position(|&to| to as usize == step[1]);
        positions.windows(2).filter_map(choice).collect()
    }
}
