//! The numbers that steer large neighbourhood search.

use crate::hash::Random;

/// What a repair tries to lower.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    SmallerGap,
    /// The plan has no gap, and must not get one.
    FewerPushes,
}

/// What the gap costs, and how large repairs are.
#[derive(Clone, Copy)]
pub struct Settings {
    pub aim: Aim,
    /// What a defect costs, besides 1 for each move between it and its mate.
    pub defect: i32,
    /// What a repair that fails adds to the weights of its defect's cells.
    pub failure: i32,
    /// The cost of a corral at a front, and that of a defect or a vacant home which the agent cannot get to.
    pub corral: i32,
    pub out_of_reach: i32,
    /// What each move costs more, whether it has been made or lies between a defect and its mate. So detours count.
    pub thrift: i32,
    pub most_freed: usize,
    /// The states that a repair may expand.
    pub states: usize,
}

impl Settings {
    pub const USUAL: Self = Self {
        aim: Aim::SmallerGap,
        defect: 4,
        failure: 4,
        corral: 3,
        out_of_reach: 1,
        thrift: 0,
        most_freed: 8,
        states: 400,
    };

    /// The gap costs just the pushes that close it at least. A crate must find its whole way, which takes more states.
    pub fn for_shortening(random: &mut Random) -> Self {
        let (most_freed, states) = [(3, 1500), (4, 2000), (4, 4000), (7, 4000)][random.below(4)];
        Self {
            aim: Aim::FewerPushes,
            defect: 0,
            failure: 0,
            corral: 0,
            out_of_reach: 0,
            thrift: 0,
            most_freed,
            states,
        }
    }

    /// No one choice suits all levels, so a search that is stuck tries others.
    pub fn random(random: &mut Random) -> Self {
        let mut about = |usual: i32| (usual * [1, 2, 2, 4][random.below(4)]) / 2;
        let Self { defect, failure, corral, out_of_reach, .. } = Self::USUAL;
        let (defect, failure, corral, out_of_reach) =
            (about(defect), about(failure), about(corral), about(out_of_reach));
        let (most_freed, states) = [(6, 300), (8, 400), (8, 400), (11, 1000)][random.below(4)];
        Self { defect, failure, corral, out_of_reach, most_freed, states, ..Self::USUAL }
    }
}
