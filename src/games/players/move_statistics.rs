//! Which moves have done well in playouts so far: on their own, and as a reply to the move before.

use crate::games::game::{MOVE_KINDS, WIN};

/// A move's own mean counts as so many playouts of it as a reply.
const PRIOR: f32 = 20.0;
/// Pairs of moves share so many means. A clash only blurs a playout.
const PAIR_BITS: u32 = 15;

/// A running mean of scores, on a scale where a win is 1.
#[derive(Clone, Copy, Default)]
pub struct MeanScore {
    pub value: f32,
    pub count: f32,
}

impl MeanScore {
    #[inline]
    pub fn add(&mut self, score: u8) {
        self.count += 1.0;
        self.value += (f32::from(score) / f32::from(WIN) - self.value) / self.count;
    }
}

/// A kind of move by one player, under which its statistics are kept.
#[derive(Clone, Copy, Default)]
pub struct MoveKey(usize);

impl MoveKey {
    #[inline]
    pub fn new(player: usize, kind: usize) -> Self {
        Self(player * MOVE_KINDS + kind)
    }
}

/// The mean playout score of each kind of move, alone and as a reply to the move before. It biases later playouts.
pub struct MoveStatistics {
    moves: Vec<MeanScore>,
    replies: Vec<MeanScore>,
}

impl MoveStatistics {
    /// A move that nobody has tried counts as good, so that it is tried.
    pub fn new(players: usize) -> Self {
        let untried = MeanScore { value: 1.0, count: 0.0 };
        let replies = vec![MeanScore::default(); 1 << PAIR_BITS];
        Self { moves: vec![untried; players * MOVE_KINDS], replies }
    }

    #[inline]
    pub fn priority(&self, before: MoveKey, key: MoveKey) -> f32 {
        let reply = self.replies[pair(before, key)];
        (PRIOR * self.moves[key.0].value + reply.count * reply.value) / (PRIOR + reply.count)
    }

    pub fn learn(&mut self, line: impl Iterator<Item = MoveKey>, scores: &[u8]) {
        let mut before = MoveKey::default();
        for key in line {
            let score = scores[key.0 / MOVE_KINDS];
            self.moves[key.0].add(score);
            self.replies[pair(std::mem::replace(&mut before, key), key)].add(score);
        }
    }
}

#[inline]
fn pair(before: MoveKey, key: MoveKey) -> usize {
    (((before.0 as u32).wrapping_mul(0x9E37_79B1) >> (32 - PAIR_BITS)) as usize ^ key.0) % (1 << PAIR_BITS)
}
