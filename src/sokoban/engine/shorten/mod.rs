//! Improves a plan, and never makes it worse.

mod leg;
mod straighten;
mod swaps;
mod tactics;
mod vicinity;

use self::straighten::straighten;
pub use self::tactics::Shortener;
pub use self::vicinity::Vicinity;
use super::proof::Proof;
use super::workshop::Workshop;
use super::{Answer, Metric};
use crate::search::Limit;
use crate::sokoban::Step;

/// What a plan costs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Price {
    Pushes,
    /// Each move 1, and each push this much more.
    Moves {
        surcharge: u32,
    },
}

impl Price {
    pub fn in_units_of(metric: Metric) -> Self {
        if metric == Metric::Pushes { Self::Pushes } else { Self::Moves { surcharge: 0 } }
    }

    fn of(self, steps: &[Step]) -> u32 {
        match self {
            Self::Pushes => Metric::Pushes.of(steps),
            Self::Moves { surcharge } => {
                Metric::Moves.of(steps).saturating_add(surcharge.saturating_mul(Metric::Pushes.of(steps)))
            }
        }
    }
}

/// For about this much work. After a limit, `steps` are the best so far.
///
/// Pushes are cut first, since that is cheap and mostly saves moves too. Without a metric, a push costs as much as nine moves.
pub fn shorten<const N: usize>(
    shop: &Workshop<N>,
    steps: &mut Vec<Step>,
    metric: Option<Metric>,
    work: u64,
) -> Result<(), Limit> {
    straighten(shop.board, steps, shop.budget)?;
    let surcharge = match metric {
        Some(Metric::Moves) => 0,
        Some(Metric::Pushes) => 1000,
        None => 8,
    };
    let price = Price::Moves { surcharge };
    let cost = |steps: &[Step]| {
        ((metric == Some(Metric::Pushes)).then(|| Metric::Pushes.of(steps)), price.of(steps))
    };
    let (given, mut trial) = (steps.clone(), steps.clone());
    let polish = |steps: &mut Vec<Step>| Shortener::new(shop, price).run(steps, 0, work / 8);
    let cut = cut_pushes(shop, &mut trial, work - work / 8);
    let was_cut = trial != given;
    let mut ended = cut.and_then(|()| polish(&mut trial));
    // The fewer pushes have cost too much walking.
    if was_cut && cost(&trial) >= cost(&given) {
        trial = given;
        ended = ended.and_then(|()| polish(&mut trial));
    }
    if cost(&trial) < cost(steps) {
        *steps = trial;
    }
    ended
}

/// A proof has a small part of the work, to tell how few pushes there is hope of.
fn cut_pushes<const N: usize>(shop: &Workshop<N>, steps: &mut Vec<Step>, work: u64) -> Result<(), Limit> {
    let (mut proof, mut shortener) = (Proof::new(shop, Metric::Pushes)?, Shortener::new(shop, Price::Pushes));
    for part in [work / 8, work / 8, work / 4, work / 2] {
        proof.offer(steps.clone());
        if let Some(Answer::Plan { steps: fewest, .. }) = proof.run(part / 8)? {
            *steps = fewest;
            break;
        }
        proof.improve(steps);
        shortener.run(steps, proof.lower_bound(), part - part / 8)?;
    }
    Ok(())
}
