//! The four directions, and a plan's steps as LURD has them.

/// A direction in which the agent can step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    North,
    East,
    South,
    West,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    pub fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    pub fn name(self) -> &'static str {
        ["north", "east", "south", "west"][self as usize]
    }

    /// The next cell in rows of this length, top row first. Off the top it wraps to an index that no grid has.
    #[inline]
    pub fn from(self, cell: usize, stride: usize) -> usize {
        cell.wrapping_add([stride.wrapping_neg(), 1, stride, usize::MAX][self as usize])
    }
}

/// One step of the agent, which may push a crate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub direction: Direction,
    pub is_push: bool,
}

const LETTERS: [char; 4] = ['u', 'r', 'd', 'l'];

impl Step {
    pub fn of_letter(letter: char) -> Option<Self> {
        let index = LETTERS.iter().position(|lower| lower.eq_ignore_ascii_case(&letter))?;
        Some(Self { direction: Direction::ALL[index], is_push: letter.is_ascii_uppercase() })
    }

    pub fn letter(self) -> char {
        let lower = LETTERS[self.direction as usize];
        if self.is_push { lower.to_ascii_uppercase() } else { lower }
    }
}

pub fn lurd(steps: &[Step]) -> String {
    steps.iter().map(|step| step.letter()).collect()
}
