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
use super::draft::{Draft, Drafts, Story};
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
    let (mut is_sound, mut told) = (vec![None; graph.nodes.len()], Set::default());
    is_sound[0] = Some(true);
    for step in &evidence.steps {
        let broken = match is_sound[step.from] {
            Some(true) => places
                .broken_by(step)
                .or_else(|| complements.broken_by(step))
                .or_else(|| solids.broken_by(step)),
            _ => None,
        };
        is_sound[step.to] = is_sound[step.to].or(Some(is_sound[step.from] == Some(true) && broken.is_none()));
        let story = || Story::through(graph, step.from, (step.action, step.to));
        match broken {
            Some(draft) if told.insert((draft.code(), draft.about[0])) => {
                let action = theory.functor(step.action);
                let needs = evidence.needs.get(&action).into_iter().flatten().map(|need| need.0);
                let facts = needs.filter(|&functor| theory.is_static(functor) && drafts.doubts(functor));
                let draft = draft.about([action]).about(facts).shown_by(story());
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
                if let Some(draft) = evidence.hint(step)
                    && told.insert((draft.code(), draft.about[0]))
                    && !is_open(draft.about[0])
                {
                    drafts.add(draft.shown_by(story()));
                }
                if let Some(draft) =
                    places.loss_in(step).filter(|draft| told.insert((draft.code(), draft.about[0])))
                {
                    drafts.suspect(draft.about[0], true, draft.shown_by(story()));
                }
            }
            _ => {}
        }
    }
}

fn steps(graph: &Graph) -> Vec<Step<'_>> {
    let (mut steps, mut work) = (Vec::new(), 0);
    for (from, node) in graph.explored().iter().enumerate() {
        for &(action, to) in &node.edges {
            watch::tick();
            let (before, after) = (&node.atoms[..], &graph.nodes[to].atoms[..]);
            let only_in = |one: &[Term], other: &[Term]| {
                one.iter().copied().filter(|it| other.binary_search(it).is_err()).collect()
            };
            let step = Step {
                from,
                action,
                to,
                before,
                after,
                added: only_in(after, before),
                deleted: only_in(before, after),
            };
            work += 10 + after.len() + step.added.len() * before.len();
            if work > MOST_WORK {
                return steps;
            }
            steps.push(step);
        }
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
        let draft = Draft::note(Code::SameArgument, span, message);
        Some(
            draft
                .advise("if not, add a test such as X \\= Y after the goals that bind them")
                .about([self.theory.functor(step.action)]),
        )
    }
}
