//! Invariants that nobody declared, guessed from how the theory starts and mostly behaves.
//!
//! Each is a warning with its witness. Nothing is read from the states behind a witness, where anything may follow.

mod complement;
mod places;
mod solids;

use smallvec::SmallVec;

use self::complement::Complements;
use self::places::Places;
use self::solids::Solids;
use super::draft::{Draft, Drafts, Witness};
use super::explored::transitions;
use super::grid::MapGrid;
use crate::diagnostic::Code;
use crate::hash::{Map, Set};
use crate::logic::{Functor, Term};
use crate::planner::Graph;
use crate::syntax::prolog::lacks_poss;
use crate::theory::{ActionTheory, Needs};
use crate::watch;

/// The atoms that are compared, step by step, for each pass over the graph.
const MOST_WORK: usize = 3_000_000;

/// An edge of the graph, with what it changes.
struct Step<'g> {
    from: usize,
    action: Term,
    to: usize,
    before: &'g [Term],
    after: &'g [Term],
    added: SmallVec<[Term; 4]>,
    deleted: SmallVec<[Term; 4]>,
}

/// What the guesses are made from.
struct Evidence<'a> {
    theory: &'a ActionTheory<'a>,
    grid: Option<&'a MapGrid>,
    start: &'a [Term],
    /// Nearest to the start first.
    steps: Vec<Step<'a>>,
    needs: Map<Functor, Needs>,
}

pub fn guess(theory: &ActionTheory, graph: &Graph, grid: Option<&MapGrid>, drafts: &mut Drafts) {
    let Some(start) = graph.nodes.first() else { return };
    // Without Poss, the graph has steps that the axioms mean to lead nowhere, and they would break every guess.
    if lacks_poss(theory.program) {
        return;
    }
    let evidence =
        Evidence { theory, grid, start: &start.atoms, steps: steps(graph), needs: theory.needs_by_action() };
    let complements = Complements::new(&evidence);
    let places = Places::new(&evidence, &complements);
    let solids = Solids::new(&evidence, &places);
    let mut is_sound = vec![None; graph.nodes.len()];
    let mut told = Set::default();
    let mut is_new = |draft: &Draft| told.insert((draft.code(), draft.about[0]));
    is_sound[0] = Some(true);
    for step in &evidence.steps {
        let starts_sound = is_sound[step.from] == Some(true);
        let mut broken = None;
        if starts_sound {
            broken = places.broken_by(step).or_else(|| complements.broken_by(step));
            broken = broken.or_else(|| solids.broken_by(step));
        }
        is_sound[step.to].get_or_insert(starts_sound && broken.is_none());
        let witness = || Witness::through(graph, step.from, (step.action, step.to));
        match broken {
            Some(draft) if is_new(&draft) => {
                let action = theory.functor(step.action);
                let needs = evidence.needs.get(&action).into_iter().flatten().map(|need| need.0);
                let facts = needs.filter(|&functor| theory.is_static(functor) && drafts.doubts(functor));
                let draft = draft.about([action]).about(facts).shown_by(witness());
                drafts.add_or_fold(draft);
            }
            None if is_sound[step.to] == Some(true) => {
                // An argument that Poss leaves open has had its warning.
                let is_open = |action: Functor| {
                    drafts
                        .all
                        .iter()
                        .any(|it| it.code() == Code::UnboundArgument && it.about.contains(&action))
                };
                if let Some(draft) = evidence.hint(step).filter(|it| is_new(it) && !is_open(it.about[0])) {
                    drafts.add(draft.shown_by(witness()));
                }
                if let Some(draft) = places.loss_in(step).filter(&mut is_new) {
                    drafts.add_tentatively(draft.about[0], true, draft.shown_by(witness()));
                }
            }
            _ => {}
        }
    }
}

fn steps(graph: &Graph) -> Vec<Step<'_>> {
    let only_in = |one: &[Term], other: &[Term]| -> SmallVec<_> {
        one.iter().copied().filter(|it| other.binary_search(it).is_err()).collect()
    };
    let mut steps = Vec::new();
    let mut work = 0;
    for (from, (action, to)) in transitions(graph) {
        watch::tick();
        let [before, after] = [from, to].map(|node| &graph.nodes[node].atoms[..]);
        let added = only_in(after, before);
        work += 10 + after.len() + added.len() * before.len();
        if work > MOST_WORK {
            break;
        }
        steps.push(Step { from, action, to, before, after, added, deleted: only_in(before, after) });
    }
    steps
}

impl Evidence<'_> {
    fn show(&self, term: Term) -> String {
        self.theory.terms.show(term)
    }

    fn arguments(&self, term: Term) -> &[Term] {
        self.theory.terms.arguments(term)
    }

    fn atoms_of<'s>(&'s self, fluent: Functor, atoms: &'s [Term]) -> impl Iterator<Item = Term> + 's {
        atoms.iter().copied().filter(move |&atom| self.theory.fluent_of(atom) == fluent)
    }

    /// What the atoms of a fluent have as one of their arguments.
    fn values(&self, (fluent, position): (Functor, usize), atoms: &[Term]) -> Set<Term> {
        self.atoms_of(fluent, atoms).map(|atom| self.arguments(atom)[position]).collect()
    }

    /// What the atoms that any step adds to a fluent have as one of their arguments.
    fn added_values(&self, (fluent, position): (Functor, usize)) -> impl Iterator<Item = Term> {
        let added = self.steps.iter().flat_map(move |step| self.atoms_of(fluent, &step.added));
        added.map(move |atom| self.arguments(atom)[position])
    }

    /// Whether an argument of the action occurs in the atom, at any depth, as `a` does in `holds(on(a, b))`.
    fn mentions(&self, action: Term, atom: Term) -> bool {
        let mut found = false;
        self.theory.terms.walk(atom, |part| {
            found |= part != atom && self.arguments(action).contains(&part);
            !found
        });
        found
    }

    /// Whether the action's Poss asks for the fluent to hold.
    fn needs(&self, action: Term, fluent: Functor) -> bool {
        self.needs.get(&self.theory.functor(action)).is_some_and(|needs| needs.contains(&(fluent, true)))
    }

    fn hint(&self, step: &Step) -> Option<Draft> {
        let arguments = self.arguments(step.action);
        let is_repeated = |&(index, it): &(usize, &Term)| {
            self.theory.terms.functor(*it).is_some() && arguments[..index].contains(it)
        };
        let (_, &twice) = arguments.iter().enumerate().find(is_repeated)?;
        let message =
            format!("{} is possible: may {} have both roles?", self.show(step.action), self.show(twice));
        // Where the author wrote no Poss, every action is possible, and that says nothing.
        let span = self.theory.precondition_span(step.action)?;
        let advice = "if not, add a test such as X \\= Y after the goals that bind them";
        let draft = Draft::note(Code::SameArgument, span, message).advise(advice);
        Some(draft.about([self.theory.functor(step.action)]))
    }
}
