//! Compares a theory with a reference.

mod blame;
mod costs;
mod descent;
mod named;
mod renaming;
mod unwritten;

use super::draft::Draft;
use super::explored::{Explored, apply_limits};
use crate::diagnostic::{Code, Span};
use crate::hash::{Map, Set};
use crate::logic::{Functor, Term, Terms};
use crate::planner::{Cutoff, Graph};
use crate::proof::Claim;
use crate::search::Budget;
use crate::stop::Stop;
use crate::theory::{ActionTheory, PLANNER_ROOTS, Theory};

/// Whether a theory behaves as its reference does.
pub enum Comparison {
    Agrees(Extent),
    /// With a finding for each axiom that has been seen to differ, the nearest to the start first.
    Differs(Vec<Draft>),
}

/// How much was compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Part,
    /// Every state of the reference, but by only one way there, in a theory where the way may matter.
    EveryState,
    /// Everything, up to renaming.
    Shape,
    Whole,
}

impl Comparison {
    fn agrees(is_complete: bool, extent: Extent) -> Self {
        Self::Agrees(if is_complete { extent } else { Extent::Part })
    }
}

/// A theory and its reference. Each has terms of its own.
struct TheoryPair<'a> {
    theory: &'a ActionTheory<'a>,
    ours: &'a mut Explored,
    theirs: &'a mut Explored,
    /// The reference's atoms and actions, in our terms.
    imported: Map<Term, Term>,
    /// The fluents that both store and mean the same by, each with its situation counted.
    shared: Set<Functor>,
    /// Those that both store, but of wholly different things.
    homonyms: Set<Functor>,
    /// Our fluents that Poss or the goal depends on.
    used: Set<Functor>,
    compares_goals: bool,
    /// The claims that need no further finding.
    refuted: Set<Claim>,
    /// The differences that cannot matter.
    notes: &'a mut Vec<Draft>,
}

/// The clause that is blamed for a difference from the reference, with the reason and what to try.
struct Blame {
    span: Option<Span>,
    reason: Option<String>,
    /// The condition at which the reference's own clause stops.
    reference_reason: Option<String>,
    advice: String,
    subject: Option<Functor>,
}

/// The ground atoms or actions that turn up, by their functor.
type Usage = Map<Functor, Set<Term>>;

/// Adds to `notes` the differences that cannot matter.
pub fn compare(
    theory: &ActionTheory,
    ours: &mut Explored,
    theirs: &mut Explored,
    notes: &mut Vec<Draft>,
    budget: &Budget,
) -> Result<Comparison, Stop> {
    let comparison = compare_graphs(theory, ours, theirs, notes, budget)?;
    // With more time an earlier difference might show, so the limit is what must be told.
    let is_cut_short = matches!(theirs.graph.cutoff, Some(Cutoff::Limit(_)));
    if matches!(comparison, Comparison::Agrees(_)) && !is_cut_short && theirs.has_goal() && !ours.has_goal() {
        let message =
            format!("there is no {}, unlike in the reference", theory.in_dialect("goal/1 clause", "goal"));
        return Ok(Comparison::Differs(vec![Draft {
            claim: Some(Claim::Goal),
            ..Draft::error(Code::GoalDiffers, None, message)
        }]));
    }
    if matches!(comparison, Comparison::Agrees(extent) if extent != Extent::Shape)
        && theirs.reasoner.theory.has_costs()
    {
        if let Some(draft) = costs::difference(theory, ours, theirs)? {
            return Ok(Comparison::Differs(vec![draft]));
        }
        notes.push(Draft::note(Code::OneInstance, None, "the costs were compared only on this instance"));
    }
    if !matches!(comparison, Comparison::Agrees(Extent::Part))
        || ours.graph.merges_states
        || !theirs.graph.merges_states
    {
        return Ok(comparison);
    }
    // A tree of unmerged situations is shallow, so a second look goes as deep as the reference does.
    let deep = ours.survey(theirs.graph.nodes.len() + 1, true, budget)?;
    if let Some(Cutoff::Limit(limit)) = deep.cutoff {
        return Err(limit.into());
    }
    let tree = std::mem::replace(&mut ours.graph, deep);
    let second = compare_graphs(theory, ours, theirs, &mut Vec::new(), budget);
    let deep = std::mem::replace(&mut ours.graph, tree);
    let is_real = |draft: &Draft| {
        let way = draft.witness.as_ref().map_or(&[][..], |witness| &witness.actions);
        let before =
            if draft.code() == Code::FluentDiffers { &way[..way.len().saturating_sub(1)] } else { way };
        draft.code() != Code::BehaviourDiffers
            && (0..deep.nodes.len()).any(|node| deep.actions_to(node) == before)
    };
    Ok(match second? {
        Comparison::Differs(drafts) if is_real(&drafts[0]) => {
            Comparison::Differs(drafts.into_iter().take(1).collect())
        }
        Comparison::Agrees(Extent::Whole | Extent::Shape) => Comparison::Agrees(Extent::EveryState),
        _ => {
            ours.graph.fault = ours.graph.fault.take().or(deep.fault);
            comparison
        }
    })
}

/// For theories that are known to have one vocabulary. It passes over the claims that are `refuted`, and adds to them.
pub fn compare_by_name(
    theory: &ActionTheory,
    [ours, theirs]: [&mut Explored; 2],
    refuted: &mut Set<Claim>,
    notes: &mut Vec<Draft>,
    budget: &Budget,
) -> Result<Comparison, Stop> {
    let (mut pair, _) = TheoryPair::new(theory, ours, theirs, notes, budget);
    pair.shared.extend(pair.homonyms.drain());
    pair.refuted = std::mem::take(refuted);
    let comparison = pair.by_name(budget);
    *refuted = pair.refuted;
    comparison
}

/// One mistake in a rule that several axioms call makes each of them differ. This keeps the first finding at each clause.
pub fn one_for_each_clause(theory: &ActionTheory, mut faults: Vec<Draft>) -> Vec<Draft> {
    let mut blamed = Set::default();
    faults.retain(|fault| blamed.insert(theory.clause_around(fault.diagnostic.span())));
    faults
}

/// A note on a fluent that no plan depends on. `difference` says how it departs from the reference.
pub fn unused_fluent(theory: &ActionTheory, fluent: Functor, difference: &str) -> Draft {
    let message =
        format!("{} {difference}, but neither Poss nor the goal depends on it", theory.name(fluent));
    Draft::note(Code::UnusedFluent, theory.axiom_span(fluent), message).about([fluent])
}

fn compare_graphs(
    theory: &ActionTheory,
    ours: &mut Explored,
    theirs: &mut Explored,
    notes: &mut Vec<Draft>,
    budget: &Budget,
) -> Result<Comparison, Stop> {
    let (mut pair, [our_actions, their_actions]) = TheoryPair::new(theory, ours, theirs, notes, budget);
    let terms = pair.ours.reasoner.terms();
    let [our_words, their_words] = [theory.program, &pair.theirs.reasoner.theory].map(mentioned);
    let has_own_actions = has_other_vocabulary(&our_actions, &their_actions, &their_words, terms)
        && has_other_vocabulary(&their_actions, &our_actions, &our_words, terms);
    let by_name = pair.by_name(budget)?;
    if let (Comparison::Agrees(_), Some(draft)) = (&by_name, pair.blame_for_error()) {
        return Ok(Comparison::Differs(vec![draft]));
    }
    if matches!(by_name, Comparison::Agrees(_)) || pair.has_one_vocabulary() && !has_own_actions {
        return Ok(by_name);
    }
    Ok(match pair.up_to_renaming(budget)? {
        Comparison::Differs(_) if pair.has_one_vocabulary() && pair.starts_alike() => by_name,
        renamed => {
            pair.notes.clear();
            renamed
        }
    })
}

fn usage(
    graph: &Graph,
    terms: &mut Terms,
    mut translate: impl FnMut(&mut Terms, Term) -> Term,
) -> [Usage; 2] {
    let atoms: Set<Term> = graph.nodes.iter().flat_map(|node| node.atoms.iter().copied()).collect();
    let actions: Set<Term> = graph.nodes.iter().flat_map(|node| &node.edges).map(|edge| edge.0).collect();
    [atoms, actions].map(|found| {
        let mut usage = Usage::default();
        for term in found {
            let term = translate(terms, term);
            if let Some(functor) = terms.functor(term) {
                usage.entry(functor).or_default().insert(term);
            }
        }
        usage
    })
}

/// The ground terms in a theory's clauses, as text.
fn mentioned(theory: &Theory) -> Set<String> {
    let terms = &theory.terms;
    let mut found = Set::default();
    let mut note = |atom: Term| terms.walk(atom, |term| found.insert(term));
    for clause in theory.rules.predicates().iter().flat_map(|predicate| predicate.clauses()) {
        note(clause.head);
        clause.each_goal(|goal, _| note(goal));
    }
    found.retain(|&term| terms.is_ground(term) && terms.size(term) < 100);
    found.into_iter().map(|term| terms.show(term)).collect()
}

/// Whether one's actions name an object that the other theory never mentions, or take their arguments in another order.
fn has_other_vocabulary(one: &Usage, other: &Usage, words: &Set<String>, terms: &Terms) -> bool {
    let objects = |actions: &mut dyn Iterator<Item = &Term>| -> Set<Term> {
        actions.flat_map(|&action| terms.arguments(action)).copied().collect()
    };
    let is_rearranged = |(functor, actions): (&Functor, &Set<Term>)| {
        other.get(functor).is_some_and(|others| {
            others.is_disjoint(actions)
                && objects(&mut actions.iter()).is_subset(&objects(&mut others.iter()))
        })
    };
    let [ours, theirs] = [one, other].map(|usage| objects(&mut usage.values().flatten()));
    one.iter().any(is_rearranged) || ours.difference(&theirs).any(|&it| !words.contains(&terms.show(it)))
}

/// For the loops of a comparison, which ask the reasoner nothing.
fn in_time(budget: &Budget) -> Result<(), Stop> {
    budget.alarm()().map_or(Ok(()), |limit| Err(limit.into()))
}

impl<'a> TheoryPair<'a> {
    /// The pair comes with the actions that each theory takes, ours first.
    fn new(
        theory: &'a ActionTheory<'a>,
        ours: &'a mut Explored,
        theirs: &'a mut Explored,
        notes: &'a mut Vec<Draft>,
        budget: &Budget,
    ) -> (Self, [Usage; 2]) {
        apply_limits(&mut ours.reasoner, budget);
        apply_limits(&mut theirs.reasoner, budget);
        let mut imported = Map::default();
        let from = theirs.reasoner.terms();
        let terms = &mut ours.reasoner.theory.terms;
        let [our_atoms, our_actions] = usage(&ours.graph, terms, |_, term| term);
        let [their_atoms, their_actions] =
            usage(&theirs.graph, terms, |terms, term| terms.import(from, term, &mut imported));
        let their_fluents: Set<Functor> =
            theirs.reasoner.fluents().map(|it| terms.import_functor(from, it)).collect();
        let common = theory.fluents.iter().copied().filter(|it| their_fluents.contains(it));
        let (homonyms, shared) = common.partition(|&Functor(name, arity)| {
            let [ours, theirs] = [&our_atoms, &their_atoms].map(|atoms| atoms.get(&Functor(name, arity - 1)));
            ours.zip(theirs)
                .is_some_and(|(one, other)| one.len() > 1 && other.len() > 1 && one.is_disjoint(other))
        });
        let mut used = theory.program.rules.reachable(theory.terms, &PLANNER_ROOTS, |_| true);
        used.retain(|&functor| theory.is_fluent(functor));
        let compares_goals = ours.has_goal() && theirs.has_goal();
        let refuted = Set::default();
        let pair =
            Self { theory, ours, theirs, imported, shared, homonyms, used, compares_goals, refuted, notes };
        (pair, [our_actions, their_actions])
    }

    /// One of our terms in the reference's arena. `known` has those that stand for something else there.
    fn export(&mut self, term: Term, mut known: Map<Term, Term>) -> Term {
        self.theirs.reasoner.theory.terms.import(self.ours.reasoner.terms(), term, &mut known)
    }

    /// The words for the situation after these actions of ours.
    fn when(&self, actions: &[Term]) -> String {
        actions.last().map_or("at the start".into(), |&last| format!("after {}", self.ours.show(last)))
    }

    /// Whether one's Poss is about all the actions that the other's is.
    fn has_one_vocabulary(&self) -> bool {
        let reference = &self.theirs.reasoner;
        let names = |theory: &ActionTheory| -> Option<Set<String>> {
            Some(theory.actions()?.iter().map(|&action| theory.name(action)).collect())
        };
        let both = names(self.theory).zip(names(&ActionTheory::new(&reference.theory)));
        both.is_none_or(|(ours, theirs)| ours.is_subset(&theirs) || theirs.is_subset(&ours))
    }

    /// Whether some fluent that holds at the start does so in both.
    fn starts_alike(&self) -> bool {
        let [ours, theirs] =
            [&self.ours, &self.theirs].map(|it| it.graph.nodes.first().map_or(&[][..], |node| &node.atoms));
        ours.is_empty() || theirs.iter().any(|atom| ours.contains(&self.imported[atom]))
    }
}
