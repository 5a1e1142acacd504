//! What a stone makes on its four lines together.

use std::sync::LazyLock;

use super::shape::Shape;
use super::weights::{Pairs, URGENCY, WORTH};

/// The shapes that a stone makes on its four lines, in four bits each.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ShapeQuad(u16);

impl ShapeQuad {
    pub fn shape(self, direction: usize) -> Shape {
        Shape::ALL[usize::from(self.0 >> (4 * direction) & 15)]
    }

    pub fn with(self, direction: usize, shape: Shape) -> Self {
        Self(self.0 & !(15 << (4 * direction)) | (shape as u16) << (4 * direction))
    }
}

/// The class of a square, by its two best shapes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Threat {
    #[default]
    None,
    /// An open two or a closed three, which force nothing yet.
    Latent,
    OpenThree,
    DoubleThree,
    Four,
    /// A four and a closed three, so that another four can follow.
    FourPlus,
    FourThree,
    /// An open four, or two fours. Either way two squares would make five.
    OpenFour,
    Five,
}

pub const THREATS: usize = Threat::Five as usize + 1;

/// The value of a square to one side. Each pair has the value when that side is to move, and then when it waits.
#[derive(Clone, Copy, Default)]
pub struct Rating {
    pub threat: Threat,
    /// 0 unless two lines make a latent threat or more. Then each such line counts 1, or 2 if it forces.
    pub crossing: u8,
    /// What it adds to a side's position to have this square.
    pub worth: [i16; 2],
    /// What it adds to the odds that the square is the best move.
    pub urgency: [i16; 2],
}

/// The rating of every combination of four shapes.
pub struct Ratings(Box<[Rating; 1 << 16]>);

impl Ratings {
    pub fn get() -> &'static Self {
        static RATINGS: LazyLock<Ratings> = LazyLock::new(Ratings::new);
        &RATINGS
    }

    pub fn of(&self, quad: ShapeQuad) -> &Rating {
        &self.0[usize::from(quad.0)]
    }

    fn new() -> Self {
        let rating = |bits: usize| {
            let shape = |direction: usize| Shape::ALL.get(bits >> (4 * direction) & 15).copied();
            Some(rate([shape(0)?, shape(1)?, shape(2)?, shape(3)?]))
        };
        let all: Box<[Rating]> = (0..1 << 16).map(|bits| rating(bits).unwrap_or_default()).collect();
        Self(all.try_into().ok().expect("there is a rating for every four shapes"))
    }
}

fn rate(mut shapes: [Shape; 4]) -> Rating {
    shapes.sort_unstable_by(|a, b| b.cmp(a));
    let lines = |least: Shape| shapes.iter().filter(|&&shape| shape >= least).count() as u8;
    let threat = match (lines(Shape::Four), lines(Shape::OpenThree)) {
        _ if shapes[0] == Shape::Five => Threat::Five,
        _ if shapes[0] == Shape::OpenFour => Threat::OpenFour,
        (2.., _) => Threat::OpenFour,
        (1, 2..) => Threat::FourThree,
        (1, _) if shapes[1] == Shape::Three => Threat::FourPlus,
        (1, _) => Threat::Four,
        (0, 2..) => Threat::DoubleThree,
        (0, 1) => Threat::OpenThree,
        (0, 0) if shapes[0] >= Shape::OpenTwo => Threat::Latent,
        (0, 0) => Threat::None,
    };
    let crossing =
        if shapes[1] >= Shape::OpenTwo { lines(Shape::OpenTwo) + lines(Shape::OpenThree) } else { 0 };
    let sum = |pairs: &Pairs| {
        let weight =
            |(a, b): (usize, usize)| pairs.get(shapes[a] as usize).map_or(0, |row| row[shapes[b] as usize]);
        [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)].map(weight).iter().sum()
    };
    Rating { threat, crossing, worth: WORTH.each_ref().map(sum), urgency: URGENCY.each_ref().map(sum) }
}
