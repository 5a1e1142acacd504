//! Why a goal holds or fails, as a tree that regresses each fluent to the first situation.
//!
//! Nothing here decides what is true. The prover is asked about one clause at a time (`questioner.rs`), in the
//! states of the past (`timeline.rs`). From its answers come the ways in which a goal holds (`proof.rs`) or
//! comes closest to holding (`refutation.rs`), and `tree.rs` makes a short tree of those.

mod goal;
mod proof;
mod questioner;
mod refutation;
#[cfg(test)]
mod tests;
mod timeline;
mod tree;
mod wording;

use super::reasoner::Reasoner;
use super::state::State;
use crate::logic::{Clause, Term};
use questioner::Questioner;
use tree::TreeBuilder;

/// Why a question has its answers, or has none.
pub struct Explanation {
    /// The conditions of each answer in turn; or, if there is no answer, one list of why not.
    pub reasons: Vec<Vec<Why>>,
    /// Each situation that is named in them, and the term that it stands for: `S2` and `do(a, S1)`.
    pub legend: Vec<(String, String)>,
}

/// One line of an explanation, and those that support it.
#[derive(Debug)]
pub struct Why {
    pub point: Point,
    /// The clause or the branch that decides it, or where a test is written.
    pub place: Option<Place>,
    pub because: Vec<Why>,
}

/// What one line of an explanation says.
#[derive(Debug)]
pub enum Point {
    /// A condition, with its values filled in.
    Condition { text: String, holds: bool, reason: Reason },
    /// One of several clauses, branches or choices of values, none of which works.
    Attempt,
    /// There are more like the lines before.
    More,
}

/// What makes a condition in an explanation hold or fail.
#[derive(Debug, PartialEq, Eq)]
pub enum Reason {
    /// It follows from the lines under it, or is plain to see.
    Evident,
    /// A fact that a board states, and so has no place.
    Given,
    /// The axiom for this step, counted from 1, decides it. `is_change` if it was otherwise before.
    Step {
        number: usize,
        action: String,
        is_change: bool,
    },
    /// These steps left it as it was.
    Unchanged {
        first: usize,
        last: usize,
    },
    /// No clause is about it.
    NoClause,
    /// It fails because it could follow only from itself.
    Circular,
    ExplainedAbove,
    /// Its reasons are past the bounds of an explanation.
    Omitted,
}

/// The file and line of a clause or a test.
#[derive(Debug)]
pub struct Place {
    pub file: String,
    pub line: usize,
}

impl Reasoner {
    /// Explains some of the `answers` that [`Self::answers`] gave with these `inputs`, or why there are none.
    /// Situations are numbered along the way from `start` to `now`.
    pub fn why(
        &mut self,
        question: &Clause,
        inputs: &[(usize, Term)],
        answers: &[Term],
        start: &State,
        now: Term,
    ) -> Explanation {
        let mut tree = TreeBuilder::new(Questioner::new(self, start, now), question);
        let reasons = match answers {
            [] => vec![tree.tell(question, inputs, None)],
            _ => answers.iter().map(|&answer| tree.tell(question, inputs, Some(answer))).collect(),
        };
        Explanation { reasons, legend: tree.legend() }
    }
}
