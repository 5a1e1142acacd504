//! The flags of one run of a block.

use super::board::SquareId;
use super::rules::ZrfRules;

/// The flags that one run of a move block has set.
#[derive(Default)]
pub struct Flags {
    /// By square and flag, the run that set it, so that clearing them all costs nothing.
    stamps: Vec<u64>,
    run: u64,
}

impl Flags {
    pub fn clear(&mut self) {
        self.run += 1;
    }

    pub fn get(&self, rules: &ZrfRules, flag: u16, square: SquareId) -> bool {
        self.stamps.get(index(rules, flag, square)) == Some(&self.run)
    }

    pub fn set(&mut self, rules: &ZrfRules, flag: u16, square: SquareId, value: bool) {
        let index = index(rules, flag, square);
        if index >= self.stamps.len() {
            self.stamps.resize(index + 1, 0);
        }
        self.stamps[index] = if value { self.run } else { 0 };
    }
}

fn index(rules: &ZrfRules, flag: u16, square: SquareId) -> usize {
    usize::from(square) * rules.names.flags.count() + usize::from(flag)
}
