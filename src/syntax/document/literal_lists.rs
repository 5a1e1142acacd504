//! Tells what a formula is that only lists literals: facts, the goal, or a signature or example among the prose.

use super::assertion::Assertion;
use super::expression::Expression;
use super::finder::Passage;
use super::spelling::is_short;
use super::vocabulary::Vocabulary;
use crate::hash::Set;

/// What a list of literals is taken for.
pub enum ListKind {
    Facts,
    Goal,
    /// Nothing calls it the goal, and it can be little else.
    LikelyGoal,
    /// A Poss without a condition.
    AlwaysPossible,
    /// What would be a fact on a line of its own.
    FactInASentence,
    /// What would be a condition of the axiom above it, with a connective before it.
    LooseCondition,
    StepOfAProof,
    Prose,
}

/// What the whole document shows that bears on its lists of literals.
pub struct ListClassifier<'d> {
    vocabulary: &'d Vocabulary,
    /// The names that the axioms use as parameters, and that no fact has.
    parameters: Set<String>,
    /// The predicates that the axioms ask about, and the actions that have a precondition, in lower case.
    asked: Set<String>,
    with_precondition: Set<String>,
    /// The names in the lists that have lines of their own, and the fingerprints of those lists' atoms.
    stated_names: Set<String>,
    stated_atoms: Set<String>,
    /// Whether there are facts about `s0`. Without them, facts about `s` may be meant as such.
    has_start: bool,
}

impl<'d> ListClassifier<'d> {
    /// With `has_declarations`, the author has said which names are constants, and no fact is taken for a signature.
    pub fn new(
        vocabulary: &'d Vocabulary,
        axioms: &[Assertion],
        lists: &[Passage],
        has_declarations: bool,
    ) -> Self {
        let atoms = lists.iter().filter(|it| it.stands_alone).flat_map(|it| positive_atoms(&it.formula));
        let stated: Vec<&Expression> =
            atoms.filter(|atom| !vocabulary.is_action(atom) && !atom.is_poss()).collect();
        let conditions = axioms.iter().flat_map(|it| it.condition.descendants());
        let actions = axioms.iter().filter(|it| it.head.is_poss()).filter_map(Assertion::action);
        Self {
            vocabulary,
            parameters: if has_declarations { Set::default() } else { parameters(axioms, &stated) },
            asked: conditions.filter(|it| !vocabulary.is_action(it)).filter_map(Expression::symbol).collect(),
            with_precondition: actions.map(action_name).collect(),
            stated_names: stated.iter().flat_map(|atom| atom.names()).map(str::to_owned).collect(),
            stated_atoms: stated.iter().map(|atom| atom.fingerprint()).collect(),
            has_start: stated.iter().any(|atom| atom.contains(Expression::is_initial_situation)),
        }
    }

    pub fn kind_of(&self, passage: &Passage, is_prolog: bool) -> ListKind {
        let formula = &passage.formula;
        let is_parameter = |object: &Expression| match object.name() {
            Some(name) if is_prolog => name.starts_with(char::is_uppercase),
            name => name.is_some_and(|name| self.parameters.contains(name)),
        };
        let atoms = positive_atoms(formula);
        let objects =
            || atoms.iter().flat_map(|atom| &atom.parts).filter(|part| !part.is_situation_variable());
        let is_initial = formula.contains(Expression::is_initial_situation);
        let is_general = objects().any(is_parameter);
        let is_signature = objects().all(is_parameter) && !is_initial && !is_prolog;
        let has_situation = self.vocabulary.situation_in(formula).is_some();
        let ends_in_s = |atom: &&Expression| atom.parts.last().is_some_and(|last| last.name() == Some("s"));
        let is_goal = has_situation && passage.is_called_a_goal && !atoms.is_empty();
        match &atoms[..] {
            _ if is_goal && (passage.stands_alone || atoms.len() > 1) => ListKind::Goal,
            _ if !passage.stands_alone && !is_general && atoms.iter().any(|atom| self.is_new_fact(atom)) => {
                ListKind::FactInASentence
            }
            _ if !passage.stands_alone || atoms.iter().any(|atom| self.vocabulary.is_action(atom)) => {
                ListKind::Prose
            }
            _ if atoms.iter().any(|atom| is_about_one_situation(atom)) => ListKind::StepOfAProof,
            [poss]
                if poss.is_poss() && poss.parts.first().is_some_and(|it| self.lacks_a_precondition(it)) =>
            {
                ListKind::AlwaysPossible
            }
            _ if atoms.iter().any(|atom| atom.is_poss() || atom.is_successor()) => ListKind::Prose,
            _ if passage.follows_an_axiom && is_general && !is_initial && !is_prolog => {
                ListKind::LooseCondition
            }
            _ if has_situation && (is_general || self.has_start) => match formula.conjuncts().len() {
                1 => ListKind::Prose,
                _ => ListKind::LikelyGoal,
            },
            _ if is_signature || is_general && atoms.iter().any(ends_in_s) => ListKind::Prose,
            _ => ListKind::Facts,
        }
    }

    fn is_new_fact(&self, atom: &Expression) -> bool {
        let is_constant = |name: &str| {
            self.stated_names.contains(name) || name.starts_with(char::is_uppercase) && !is_short(name)
        };
        let is_object = |part: &Expression| {
            part.is_initial_situation()
                || !part.is_atom() && !part.is_situation_variable() && part.name().is_none_or(is_constant)
        };
        atom.symbol().is_some_and(|name| self.asked.contains(&name))
            && !atom.parts.is_empty()
            && atom.parts.iter().all(is_object)
            && !self.stated_atoms.contains(&atom.fingerprint())
    }

    fn lacks_a_precondition(&self, action: &Expression) -> bool {
        let is_particular = action.is_atom() || action.name().is_some_and(|name| !is_short(name));
        is_particular && !self.with_precondition.contains(&action_name(action))
    }
}

fn action_name(action: &Expression) -> String {
    action.name().unwrap_or(action.written_symbol()).to_lowercase()
}

fn parameters(axioms: &[Assertion], stated: &[&Expression]) -> Set<String> {
    let letters = axioms.iter().flat_map(Assertion::names).filter(|name| is_short(name));
    let actions = axioms.iter().filter(|it| it.head.is_poss()).filter_map(Assertion::action);
    let mut parameters: Set<&str> = letters.chain(actions.flat_map(Expression::names)).collect();
    // Beside `s0` or another constant, a letter is a constant too. That shows in turn what stands beside that letter.
    for atom in
        [stated, stated].concat().into_iter().filter(|it| !it.contains(Expression::is_situation_variable))
    {
        if atom.parts.iter().any(|part| {
            part.is_initial_situation() || part.name().is_some_and(|name| !parameters.contains(name))
        }) {
            atom.names().into_iter().for_each(|name| _ = parameters.remove(name));
        }
    }
    parameters.into_iter().map(str::to_owned).collect()
}

/// Whether it only lists literals, none of which is about the situation after an action.
pub fn is_list_of_literals(formula: &Expression) -> bool {
    formula.conjuncts().iter().all(|part| part.literal().is_some_and(|(atom, _)| atom.successor().is_none()))
}

pub fn positive_atoms(formula: &Expression) -> Vec<&Expression> {
    formula.conjuncts().into_iter().filter(|literal| literal.is_atom()).collect()
}

/// Whether it is a Poss about the initial situation, or an atom about particular actions after that.
pub fn is_about_one_situation(atom: &Expression) -> bool {
    (atom.is_poss() || atom.contains(Expression::is_successor))
        && atom.contains(Expression::is_initial_situation)
}
