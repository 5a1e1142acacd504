//! How much a state must store of each fluent to answer for its axioms.
//!
//! For most fluents the set of atoms that hold is enough. It is not where a cut or `findall` sees the order or the
//! repeats of their answers, or where a call with variables gets other answers than its ground instances do.
//! A state then also stores *views*: Prolog's own answers to the kinds of call that have turned up.

use crate::logic::{Functor, Term};
use crate::stop::Stop;
use crate::theory::FluentEffects;

/// A fluent that is asked about in more ways than this is left to its axioms.
const MOST_VIEWS: usize = 32;

/// A fluent that states store.
pub struct Fluent {
    /// Its place among a state's relations.
    pub number: usize,
    pub functor: Functor,
    /// `f(V0, …, Vn)`.
    pub pattern: Term,
    /// The pattern without its situation.
    pub atom: Term,
    /// None if it is derived afresh in every situation.
    pub effects: Option<FluentEffects>,
}

/// What is known of one fluent, from all the states so far.
#[derive(Clone, Default)]
pub struct Storage {
    pub coverage: Coverage,
    pub views: Vec<View>,
}

/// The calls that a fluent's set of atoms answers rightly, from the most to the fewest.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coverage {
    #[default]
    EveryCall,
    /// A cut or a test in its axioms can tell a variable from a value.
    GroundCalls,
    /// It holds with an argument left open, so its atoms are listed only over the objects.
    GroundCallsOnObjects,
    /// Its atoms could not be listed.
    Nothing,
    /// Nothing that will be asked depends on it, so its atoms are not listed.
    Unused,
}

/// A kind of call to a fluent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    /// The call without its situation.
    pub atom: Term,
    /// A list of those of its variables that the caller has bound to ground terms.
    pub inputs: Term,
    pub detail: Detail,
}

/// How much of the answers to a call can be observed by the goals around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Detail {
    /// Only which answers there are.
    Set,
    /// Also which comes first, as for a cut.
    Order,
    /// Also how often each comes, as for `findall`.
    Repeats,
}

impl View {
    pub fn covers(self, other: Self) -> bool {
        self.atom == other.atom && self.inputs == other.inputs && self.detail >= other.detail
    }
}

impl Storage {
    pub fn add(&mut self, view: View) -> Result<(), Stop> {
        self.views.retain(|&old| !view.covers(old));
        if self.views.len() == MOST_VIEWS {
            return Err(Stop::undetermined("a fluent is asked about in too many ways to store the answers"));
        }
        self.views.push(view);
        Ok(())
    }
}
