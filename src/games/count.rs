//! Counts a game's legal sequences of moves.

use super::game::Game;
use crate::planner::{CountLayer, Counts};
use crate::search::Budget;
use crate::stop::Stop;

/// The key under which sequences are counted together: the length of the position, the position, and the sorted
/// repetition keys of the earlier positions, if the game has a rule about repetition.
fn layer_key(game: &dyn Game, past: &[[u32; 2]]) -> Vec<u32> {
    let mut key = vec![0];
    game.save(&mut key);
    key[0] = key.len() as u32 - 1;
    key.extend(past.as_flattened());
    key
}

/// Stops short of `depth` before a count that does not fit.
pub fn count(game: &mut dyn Game, depth: usize, budget: &Budget, counts: &mut Counts) -> Result<(), Stop> {
    let mut layer = CountLayer::new(budget);
    layer.add(&layer_key(game, &[]), 1)?;
    while counts.len() < depth {
        let mut next = CountLayer::new(budget);
        let mut sum = 0_u128;
        for (key, sequences) in layer.iter() {
            budget.count_expansion()?;
            budget.spend(game.work())?;
            let (position, past) = key[1..].split_at(key[0] as usize);
            game.restore(position);
            let moves = game.turn()?.moves();
            let mut past = past.as_chunks().0.to_vec();
            if let Some(repetition) = game.repetition() {
                let present = [(repetition.key >> 32) as u32, repetition.key as u32];
                if past.iter().filter(|&&earlier| earlier == present).count() == 2 {
                    continue;
                }
                past.insert(past.partition_point(|&earlier| earlier < present), present);
            }
            sum = sum.saturating_add(sequences.saturating_mul(moves as u128));
            for choice in 0..if counts.len() + 1 < depth { moves } else { 0 } {
                budget.spend(game.work())?;
                game.branch(position, choice)?;
                next.add(&layer_key(game, &past), sequences)?;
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
