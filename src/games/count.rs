//! Counts a game's legal sequences of moves.

use super::game::Game;
use super::positions::Positions;
use crate::planner::Counts;
use crate::search::{Budget, Limit};
use crate::stop::Stop;

/// Sequences that go on alike, each once with their number.
///
/// A key is the length of a position, the position, and the sorted keys of the earlier ones if a repetition matters.
struct Layer<'a> {
    keys: Positions<'a>,
    ways: Vec<u128>,
}

impl<'a> Layer<'a> {
    fn new(budget: &'a Budget) -> Self {
        Self { keys: Positions::new(budget), ways: Vec::new() }
    }

    fn add(&mut self, game: &dyn Game, past: &[[u32; 2]], ways: u128) -> Result<(), Limit> {
        let mut key = vec![0];
        game.save(&mut key);
        key[0] = key.len() as u32 - 1;
        key.extend(past.as_flattened());
        self.keys.lease.reserve(&mut self.ways, 1)?;
        let number = self.keys.number(&key)?;
        self.ways.resize(self.keys.count(), 0);
        self.ways[number] = self.ways[number].saturating_add(ways);
        Ok(())
    }
}

/// Stops short of `depth` before a count that does not fit.
pub fn count(game: &mut dyn Game, depth: usize, budget: &Budget, counts: &mut Counts) -> Result<(), Stop> {
    let mut layer = Layer::new(budget);
    layer.add(game, &[], 1)?;
    while counts.len() < depth {
        let (mut next, mut sum) = (Layer::new(budget), 0_u128);
        for (number, &ways) in layer.ways.iter().enumerate() {
            budget.count_expansion()?;
            budget.spend(game.work())?;
            let key = layer.keys.get(number);
            let (position, past) = key[1..].split_at(key[0] as usize);
            game.restore(position);
            let (moves, mut past) = (game.turn()?.moves(), past.as_chunks().0.to_vec());
            if let Some(repetition) = game.repetition() {
                let present = [(repetition.key >> 32) as u32, repetition.key as u32];
                if past.iter().filter(|&&earlier| earlier == present).count() == 2 {
                    continue;
                }
                past.insert(past.partition_point(|&earlier| earlier < present), present);
            }
            sum = sum.saturating_add(ways.saturating_mul(moves as u128));
            for choice in 0..if counts.len() + 1 < depth { moves } else { 0 } {
                budget.spend(game.work())?;
                game.branch(position, choice)?;
                next.add(game, &past, ways)?;
            }
        }
        if sum == u128::MAX {
            break;
        }
        counts.push(sum);
        layer = next;
    }
    Ok(())
}
