//! A game's positions with the moves between them, breadth first.

use super::game::{Game, Turn};
use crate::search::{Budget, StateId, StateStore};
use crate::stop::Stop;

/// The positions of a game and the moves between them, explored breadth first, one position at a time.
pub struct PositionGraph<'a> {
    positions: StateStore<'a>,
    /// The position after each move of the explored ones.
    targets: Vec<u32>,
    /// By explored position, where its targets start; and one more for the end.
    starts: Vec<usize>,
    budget: &'a Budget<'a>,
}

impl<'a> PositionGraph<'a> {
    /// Starts from the game's present position, which gets the number 0.
    pub fn new(game: &dyn Game, budget: &'a Budget) -> Result<Self, Stop> {
        let mut positions = StateStore::new(budget);
        positions.insert(&game.position(), 0)?;
        Ok(Self { positions, targets: Vec::new(), starts: vec![0], budget })
    }

    pub fn explored(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn reached(&self) -> usize {
        self.positions.count()
    }

    pub fn is_complete(&self) -> bool {
        self.explored() == self.reached()
    }

    /// Explores the next position, and says whose turn it is there.
    pub fn explore(&mut self, game: &mut dyn Game) -> Result<Turn, Stop> {
        let Self { positions, targets, starts, budget } = self;
        let from = starts.len() as StateId - 1;
        let mut after = Vec::new();
        budget.count_expansion()?;
        game.restore(positions.key(from));
        let turn = game.turn()?;
        for choice in 0..turn.moves() {
            budget.spend(game.work())?;
            game.branch(positions.key(from), choice)?;
            after.clear();
            game.save(&mut after);
            positions.lease.reserve(targets, 1)?;
            targets.push(positions.insert(&after, from)?);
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
        let path = self.positions.path_to(position as StateId);
        self.moves_along(&Vec::from_iter(path.into_iter().map(|position| position as usize)))
    }

    pub fn moves_along(&self, positions: &[usize]) -> Vec<usize> {
        let choice = |step: &[usize]| self.targets(step[0]).iter().position(|&to| to as usize == step[1]);
        positions.windows(2).filter_map(choice).collect()
    }
}
