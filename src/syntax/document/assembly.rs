//! Puts the assertions about each predicate together as its clauses.

use super::assertion::{Assertion, Force};
use super::excerpt::in_document;
use super::expression::Expression;
use super::finder::unused;
use super::spelling::is_short;
use super::translate::Translator;
use crate::diagnostic::{Code, Diagnostic};
use crate::hash::Map;
use crate::logic::{Clause, Functor, Term};
use crate::theory::EffectAxiom;

/// The clauses of a document, and the effect axioms that are only to be checked against them.
#[derive(Default)]
pub struct Assembly {
    pub clauses: Vec<Clause>,
    pub effect_axioms: Vec<EffectAxiom>,
    pub constructed_fluents: Vec<Functor>,
}

/// Definitions are compared pair by pair.
const MOST_COMPARED: usize = 200;

impl Assembly {
    pub fn of(assertions: &[Assertion], translator: &mut Translator) -> Self {
        let mut groups: Vec<Vec<&Assertion>> = Vec::new();
        let mut numbers = Map::default();
        for assertion in assertions {
            let action = assertion.action().filter(|_| assertion.head.is_poss());
            let action = action
                .map(|action| (action.symbol().or(action.name().map(str::to_lowercase)), action.parts.len()));
            let key = (assertion.head.symbol(), assertion.head.parts.len(), action);
            let number = *numbers.entry(key).or_insert(groups.len());
            groups.resize_with(groups.len().max(number + 1), Vec::new);
            groups[number].push(assertion);
        }
        let mut assembly = Self::default();
        groups.iter().for_each(|group| assembly.add(group, translator));
        assembly
    }

    /// For the assertions about one predicate, or about the Poss of one action.
    fn add(&mut self, group: &[&Assertion], translator: &mut Translator) {
        let with =
            |test: fn(Force) -> bool| group.iter().copied().filter(|it| test(it.force)).collect::<Vec<_>>();
        let definitions = with(|force| force == Force::Definition);
        let statements = [definitions, with(|force| matches!(force, Force::Rule | Force::Fact))].concat();
        self.add_statements(&statements, translator);
        let qualifications = with(|force| force == Force::Qualification);
        if qualifications.len() == group.len() {
            self.clauses.push(translator.qualified(&qualifications));
        } else {
            translator.remarks.extend(qualifications.into_iter().map(needless_qualification));
        }
        let effects = with(|force| matches!(force, Force::Effect(_)));
        let has_frames = effects.iter().any(|it| it.force == Force::Effect(true) && it.is_frame_axiom());
        // An equivalence about one action leaves the other actions to the frame axioms, if there are any.
        let has_axiom = statements
            .iter()
            .any(|it| it.head.successor().is_some() && (!has_frames || is_about_any_action(it)));
        if has_axiom || has_frames {
            self.add_effects(&effects, has_axiom, translator);
        } else {
            self.add_construction(effects, translator);
        }
    }

    /// The definitions must come before the rules and facts, which are left out where a definition covers them.
    fn add_statements(&mut self, statements: &[&Assertion], translator: &mut Translator) {
        let mut defined: Vec<Term> = Vec::new();
        for assertion in statements {
            let clause = translator.clause(assertion);
            if defined.iter().any(|&head| translator.terms.may_unify(head, clause.head)) {
                let remark = unused(
                    in_document(assertion.bytes.clone()),
                    "an equivalence already says when this holds",
                );
                let advice = "keep the one that is meant, and make the other a comment with %";
                translator.remarks.push(remark.into_warning(Code::UnusedFormula).advise(advice));
                continue;
            }
            if assertion.force == Force::Definition && defined.len() < MOST_COMPARED {
                defined.push(clause.head);
            }
            self.clauses.push(clause);
        }
    }

    /// Beside a successor-state axiom, effect axioms are only checked. Without one, the positive ones are the fluent's clauses.
    fn add_effects(&mut self, effects: &[&Assertion], has_axiom: bool, translator: &mut Translator) {
        for effect in effects {
            let clause = translator.clause(effect);
            match effect.force {
                Force::Effect(true) if !has_axiom => self.clauses.push(clause),
                force => self.effect_axioms.push(EffectAxiom { clause, value: force == Force::Effect(true) }),
            }
        }
    }

    /// For a fluent that has effect axioms and nothing else.
    fn add_construction(&mut self, mut effects: Vec<&Assertion>, translator: &mut Translator) {
        effects.retain(|effect| !effect.is_frame_axiom());
        let Some(first) = effects.first() else { return };
        let axiom = translator.successor_state_axiom(&effects);
        self.constructed_fluents.extend(translator.terms.functor(axiom.head));
        self.clauses.push(axiom);
        let name = first.head.written_symbol();
        let span = in_document(first.head.bytes.clone());
        let message = format!(
            "{name} has effect axioms but no frame axiom, so it is taken to keep its value unless one of them changes it"
        );
        let remark = match effects.iter().any(|effect| effect.force == Force::Effect(false)) {
            true => Diagnostic::note(Code::NoFrame, span, message),
            false => Diagnostic::warning(Code::NoFrame, span, message + "; no action ever makes it false"),
        };
        translator
            .remarks
            .push(remark.advise(
                "`sitcalc axioms` prints the successor-state axiom that Reiter's construction gives",
            ));
    }
}

fn is_about_any_action(assertion: &Assertion) -> bool {
    assertion
        .action()
        .and_then(Expression::name)
        .is_some_and(|name| is_short(name) || name.starts_with(char::is_lowercase))
}

fn needless_qualification(qualification: &Assertion) -> Diagnostic {
    let reason = "other axioms say when this action is possible, and this one has no do(a, s)";
    let remark = unused(in_document(qualification.bytes.clone()), reason).into_warning(Code::UnusedFormula);
    remark.advise("if it gives an effect, put do(a, s) in place of the s after the arrow")
}
