//! Actions that both add and delete one atom.

use super::draft::{Draft, Drafts, Witness};
use super::explored::{Explored, transitions};
use crate::diagnostic::Code;
use crate::kb::State;
use crate::logic::{Formula, Functor, Symbol, Term, Terms};
use crate::stop::Stop;
use crate::theory::{ActionTheory, Axiom, Branch, positives};

/// For each fluent, the atoms that are asked about.
const MOST_TRIALS: usize = 1000;
/// For each fluent, the steps that are looked through for such atoms.
const MOST_STEPS: usize = 5000;
const MOST_EFFECTS: usize = 50;

/// The conditions under which an action adds an atom, or deletes it.
struct Effect<'a> {
    axiom: &'a Axiom<'a>,
    conditions: Branch,
    /// The action, unless the conditions leave it to another predicate to say which.
    pattern: Option<Term>,
}

pub fn check(theory: &ActionTheory, explored: &mut Explored, drafts: &mut Drafts) -> Result<(), Stop> {
    for fluent in theory.used_fluents() {
        if drafts.wants(Code::Clash)
            && let Some(draft) = clash(theory, explored, fluent)?
        {
            // A thing that goes from a place to the same place has had its note.
            let way = draft.witness.as_ref().map(|witness| &witness.actions);
            let is_told = |other: &Draft| {
                other.code() == Code::SameArgument && other.witness.as_ref().map(|it| &it.actions) == way
            };
            if !drafts.all.iter().any(is_told) {
                drafts.add(draft);
            }
        }
    }
    Ok(())
}

/// The additions of a fluent's axiom, and the deletions that the negations in its frame branches stand for.
fn effects<'a>(theory: &'a ActionTheory, fluent: Functor) -> (Vec<Effect<'a>>, Vec<Effect<'a>>) {
    let mut additions = Vec::new();
    let mut deletions = Vec::new();
    for (axiom, branch) in theory.successor_branches(fluent).take(MOST_EFFECTS) {
        let effect = |conditions: Branch| Effect { axiom, pattern: axiom.action_of(&conditions), conditions };
        let is_about_the_action = |effect: &Effect| {
            let mut arguments = positives(&effect.conditions).flat_map(|it| theory.terms.arguments(it.0));
            effect.pattern.is_some() || arguments.any(|&argument| Some(argument) == axiom.action)
        };
        if !axiom.is_frame(branch) {
            additions.extend(Some(effect(branch.clone())).filter(is_about_the_action));
        } else if axiom.action_of(branch).is_none() && !axiom.clause.ordered {
            for part in branch.iter().take(MOST_EFFECTS) {
                if let Formula::Not(inner, _) = part {
                    deletions.extend(Some(effect(inner.conjuncts().to_vec())).filter(is_about_the_action));
                }
            }
        }
    }
    (additions, deletions)
}

fn clash(theory: &ActionTheory, explored: &mut Explored, fluent: Functor) -> Result<Option<Draft>, Stop> {
    let (additions, deletions) = effects(theory, fluent);
    if deletions.is_empty() {
        return Ok(None);
    }
    let steps: Vec<_> = transitions(&explored.graph).take(MOST_STEPS).collect();
    let mut trials = 0;
    for (from, (action, to)) in steps {
        let fits = |effect: &&Effect| effect.pattern.is_none_or(|it| theory.terms.may_unify(it, action));
        if !additions.iter().any(|it| fits(&it)) || !deletions.iter().any(|it| fits(&it)) {
            continue;
        }
        let state = explored.state(from)?;
        let mut atoms = explored.graph.nodes[to].atoms.clone();
        atoms.retain(|&atom| theory.fluent_of(atom) == fluent);
        for atom in atoms {
            trials += 1;
            if trials > MOST_TRIALS {
                return Ok(None);
            }
            let held = explored.graph.nodes[from].atoms.binary_search(&atom).is_ok();
            let mut step = Step { explored, state: &state, action };
            // A toggle adds only what did not hold, and there is then nothing to delete.
            let counts = |addition: &&Effect| held || addition.conditions.len() <= 1;
            if let Some(deletion) = step.first(deletions.iter().filter(fits), atom)?
                && step.first(additions.iter().filter(fits).filter(counts), atom)?.is_some()
                && !step.deletes_any_value(deletion, atom)?
            {
                let witness = Witness::through(&explored.graph, from, (action, to));
                let [action, atom] = [action, atom].map(|term| explored.show(term));
                let message = format!(
                    "{action} both adds and deletes {atom}; the add wins, so {atom} holds afterwards"
                );
                let span = deletion.conditions.iter().find_map(Formula::span);
                let advice = "drop one of the two effects, or give each a condition that excludes the other";
                return Ok(Some(Draft::note(Code::Clash, span, message).advise(advice).shown_by(witness)));
            }
        }
    }
    Ok(None)
}

/// An action that is taken in a state.
struct Step<'a> {
    explored: &'a mut Explored,
    state: &'a State,
    action: Term,
}

impl Step<'_> {
    /// The first of these effects that the action has on the atom.
    fn first<'e>(
        &mut self,
        effects: impl IntoIterator<Item = &'e Effect<'e>>,
        atom: Term,
    ) -> Result<Option<&'e Effect<'e>>, Stop> {
        let reasoner = &mut self.explored.reasoner;
        let after = reasoner.situation_after(self.action, self.state);
        let goal = reasoner.in_situation(atom, after);
        for effect in effects {
            match self.explored.proves(effect.axiom, &effect.conditions, goal, self.state) {
                Ok(true) => return Ok(Some(effect)),
                // A condition need not run when it is taken out of its clause.
                Ok(false) | Err(Stop::Input(_)) => {}
                Err(other) => return Err(other),
            }
        }
        Ok(None)
    }

    /// Whether it deletes the atom whatever one of its arguments is, as `A \= go(_)` does to make way for a new value.
    fn deletes_any_value<'e>(&mut self, deletion: &'e Effect<'e>, atom: Term) -> Result<bool, Stop> {
        let terms = &mut self.explored.reasoner.theory.terms;
        let placeholder = terms.compound(Symbol::NIL, &[]);
        for other in variations(terms, atom, placeholder, 2) {
            if self.first([deletion], other)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The term with one of its arguments, or of theirs down to this depth, replaced by a value.
fn variations(terms: &mut Terms, term: Term, value: Term, depth: usize) -> Vec<Term> {
    let Some((name, arguments)) = terms.parts(term).filter(|_| depth > 0) else { return Vec::new() };
    let arguments = arguments.to_vec();
    let mut found = Vec::new();
    for (index, &argument) in arguments.iter().enumerate() {
        for replacement in variations(terms, argument, value, depth - 1).into_iter().chain([value]) {
            let mut changed = arguments.clone();
            changed[index] = replacement;
            found.push(terms.compound(name, &changed));
        }
    }
    found.retain(|&variation| variation != term);
    found
}
