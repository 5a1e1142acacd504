//! The names and predicates that have a fixed meaning in every action theory.

use crate::logic::{Functor, LOGIC_NAMES, Symbol, Terms, well_known};

well_known! {
    THEORY_NAMES after LOGIC_NAMES.len();
    DO "do" RESULT "result" S0 "s0" POSS "poss" GOAL "goal" PRIMITIVE_ACTION "primitive_action"
    INVARIANT "invariant" GOAL_STATE "goal_state" ACTION_COST "action_cost"
    PROC "proc" RESTORE_SIT_ARG "restoreSitArg" RESTORE_SITUATION "restore_situation" NOW "$now"
}

/// An empty arena for the terms of a theory or a plan.
pub fn new_terms() -> Terms {
    Terms::new(&[THEORY_NAMES])
}

impl Functor {
    /// `poss(Action, S)`.
    pub const POSS: Self = Self(Symbol::POSS, 2);
    /// `goal(S)`.
    pub const GOAL: Self = Self(Symbol::GOAL, 1);
    /// `primitive_action(Action)`, which declares an action.
    pub const DECLARATION: Self = Self(Symbol::PRIMITIVE_ACTION, 1);
    /// `invariant(Name, S)`.
    pub const INVARIANT: Self = Self(Symbol::INVARIANT, 2);
    /// `action_cost(Action, Cost)`.
    pub const ACTION_COST: Self = Self(Symbol::ACTION_COST, 2);
    /// `proc(Call, Program)`, which defines a Golog procedure.
    pub const PROCEDURE: Self = Self(Symbol::PROC, 2);
    /// `restoreSitArg(Atom, S, Goal)` under both its names, which gives an atom of a Golog test its situation.
    pub const RESTORERS: [Self; 2] = [Self(Symbol::RESTORE_SIT_ARG, 3), Self(Symbol::RESTORE_SITUATION, 3)];
    /// The predicates that define Golog programs, which are no part of the axioms.
    pub const FOR_PROGRAMS: [Self; 3] = [Self::RESTORERS[0], Self::RESTORERS[1], Self::PROCEDURE];
}

/// The predicates that a planner asks about.
pub const PLANNER_ROOTS: [Functor; 3] = [Functor::POSS, Functor::GOAL, Functor::DECLARATION];

/// The predicates that any job asks about. A clause that none of them leads to is unused.
pub const ROOTS: [Functor; 4] = [Functor::POSS, Functor::GOAL, Functor::DECLARATION, Functor::INVARIANT];
