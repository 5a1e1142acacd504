//! The kinds of diagnostic.

use strum::{Display, IntoStaticStr};

/// What a diagnostic is about. Users see its name in kebab case, and `docs/check.md` explains each.
#[derive(Clone, Copy, Debug, Display, IntoStaticStr, PartialEq, Eq, Hash)]
#[cfg_attr(test, derive(strum::EnumIter))]
#[strum(serialize_all = "kebab-case")]
pub enum Code {
    // The input as a whole.
    Unreadable,

    Limit,
    CannotRun,
    Level,
    IgnoredLevel,
    NoInstance,
    NoGoal,

    // How Prolog text was read.
    JoinedFacts,
    DisjunctiveClause,
    SwallowedClause,
    SkippedDirective,
    AssumedGoal,
    AssumedPoss,
    UnclearGoal,

    // How a document in logic was read.
    UnreadableFormula,
    MendedFormula,
    AssumedReading,
    AmbiguousName,
    UnusedFormula,
    // Where SWI-Prolog would differ.
    PrefixNot,
    OperatorClash,
    UnquotedConsult,
    BrokenDeclaration,
    ErasedClauses,
    ReservedName,
    PrologOrder,
    PrologLoops,
    EarlyCut,

    // Names, situations and sorts.
    Undefined,
    StrayName,
    MisspeltVariable,
    Singleton,
    InitialSituation,
    MisplacedSituation,
    MisplacedAction,
    WrongSort,

    // Actions and their preconditions.
    UnknownAction,
    UndeclaredAction,
    NoPrecondition,
    UnboundArgument,
    IgnoredPlace,
    SameArgument,
    NeverPossible,
    OpenAction,

    // Successor-state axioms.
    NoAxiom,
    NoFrame,
    WrongFrame,
    DeadFrame,
    IdleFrameTest,
    NoAddEffect,
    NoDeleteEffect,
    UnboundEffect,
    Unevaluated,
    Contradiction,
    Clash,
    EffectDiffers,
    Unmerged,

    // The map and the goal.
    Map,
    BackwardsRule,
    RepeatedFact,
    SomeForEvery,
    GoalAtStart,
    VacuousGoal,
    UnknownObject,
    NoPlan,
    NoKnownPlan,

    // Invariants, declared or guessed.
    Invariant,
    TwoPlaces,
    LostPlace,
    LostFluent,
    Complement,
    SharedPlace,
    CrookedPush,
    Jump,

    // Golog programs.
    UnknownStep,
    OtherDialect,

    // The comparison with a reference.
    PossDiffers,
    FluentDiffers,
    GoalDiffers,
    CostDiffers,
    BehaviourDiffers,
    NoReference,
    PartlyCompared,
    OtherNames,
    OneInstance,
    Unproved,
    IdleAction,
    UnusedFluent,

    // Games.
    Stuck,
    NoControl,
    SharedControl,
    BadScore,
    NoScore,
    SeveralScores,
    NoTerminal,
    Endless,
    HiddenFact,
    BuiltIn,
    EarlyTest,
    StrayText,
    LostLineBreaks,
    UnlistedFact,
    UnlistedMove,
    SuspectRule,
}

impl Code {
    /// Whether it says that the theory behaves otherwise than its reference.
    pub fn is_difference(self) -> bool {
        matches!(
            self,
            Self::PossDiffers
                | Self::FluentDiffers
                | Self::GoalDiffers
                | Self::CostDiffers
                | Self::BehaviourDiffers
        )
    }
}

#[test]
fn the_manual_explains_every_code() {
    let manual = include_str!("../../docs/check.md");
    for code in <Code as strum::IntoEnumIterator>::iter() {
        assert!(manual.contains(&format!("`{code}`")), "{code}");
    }
}
