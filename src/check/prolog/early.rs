//! A clause whose meaning depends on which of its variables are bound yet, and whether that matters.

use crate::check::draft::{Draft, Witness};
use crate::check::explored::Explored;
use crate::diagnostic::{Code, Severity, Span};
use crate::kb::{Reasoner, State};
use crate::logic::{Clause, Formula, Term, Terms};
use crate::planner::Graph;

/// The effort that the other reading of one clause may take, over all states.
const MOST_EFFORT: u64 = 10_000_000;

/// A clause's first goal that comes too early.
pub struct EarlyTest {
    pub clause: Clause,
    pub kind: TestKind,
    pub span: Option<Span>,
    pub test: String,
    pub variable: String,
    /// A planner gets there. If not, only a user's own question can.
    pub is_met: bool,
}

/// The sort of goal that Prolog reaches before its variables are bound.
#[derive(Clone, Copy, PartialEq)]
pub enum TestKind {
    Negation,
    Arithmetic,
    /// A cut or a condition, which keeps only the first value of a variable of a fluent.
    Commitment,
}

impl EarlyTest {
    pub const MOST: usize = 8;

    pub fn draft(&self) -> Draft {
        let Self { test, variable, .. } = self;
        let readings = match self.kind {
            TestKind::Arithmetic => "Prolog stops with an error; here the test waits.".into(),
            TestKind::Negation => format!(
                "Prolog asks whether there is no such {variable} at all; here it means each {variable} that passes."
            ),
            TestKind::Commitment => {
                let message = format!(
                    "{test} settles for the first {variable} and drops the others, here as in Prolog, though each may hold when asked about by name."
                );
                let advice = format!("bind {variable} first, or write the cases with ; and \\+");
                return Draft::warning(Code::EarlyCut, self.span, message).advise(advice);
            }
        };
        let message = format!("{variable} is not yet bound at {test}. {readings}");
        let advice = format!("move the test after a goal that binds {variable}");
        Draft::warning(Code::PrologOrder, self.span, message).advise(advice)
    }

    /// The finding, with whether the clause's other reading changes an answer in these states.
    pub fn judged(&self, explored: &Explored, graph: &Graph) -> Draft {
        let Explored { reasoner, start, .. } = explored;
        let mut draft = self.draft();
        let (clause, reader) = match self.kind {
            TestKind::Commitment => {
                (without_commitment(&self.clause, reasoner.terms()), "the logical reading")
            }
            _ => (Clause { ordered: true, ..self.clause.clone() }, "Prolog"),
        };
        let mut other = reasoner.rereading(&[clause]);
        let mut agreed = 0;
        let nodes = (0..graph.explored).take_while(|_| self.is_met && self.kind != TestKind::Arithmetic);
        let mut verdicts =
            nodes.map_while(|node| Some((node, difference(&mut other, self.kind, start, graph, node)?)));
        let verdict = verdicts.find_map(|(node, difference)| {
            agreed += 1;
            Some((node, difference?))
        });
        let outcome = match verdict {
            Some((node, difference)) => {
                draft.witness = Some(Witness::to(graph, node));
                format!("That changes the answer: {reader} {difference}")
            }
            None if !self.is_met => "Poss and the goal never ask so, but a question of yours may".into(),
            None if agreed == graph.explored && graph.is_complete() => {
                "In this instance that changes no answer".into()
            }
            None if agreed > 0 && self.kind == TestKind::Commitment => {
                "That was not seen to change an answer".into()
            }
            None => {
                let message = draft.diagnostic.message_mut();
                message.truncate(message.trim_end_matches('.').len());
                return draft;
            }
        };
        let severity = if draft.witness.is_some() { Severity::Warning } else { Severity::Note };
        *draft.diagnostic.message_mut() += &format!(" {outcome}");
        draft.with_severity(severity)
    }
}

/// Without its cuts, and with each condition as a disjunction.
pub fn without_commitment(clause: &Clause, terms: &Terms) -> Clause {
    fn loosened(formula: &Formula) -> Formula {
        match formula {
            Formula::Cut => Formula::TRUE,
            Formula::And(parts) => Formula::And(parts.iter().map(loosened).collect()),
            Formula::Or(parts) => Formula::Or(parts.iter().map(loosened).collect()),
            Formula::If(parts, _) => {
                let [test, then, otherwise] = parts.each_ref().map(loosened);
                let passed = Formula::And(vec![test.clone(), then]);
                Formula::Or(vec![passed, Formula::And(vec![test.negated(), otherwise])])
            }
            other => other.mapped(&mut |term| term),
        }
    }
    let body = Formula::And(clause.conjuncts().iter().map(loosened).collect());
    Clause { span: clause.span, ..Clause::rule(clause.head, body, clause.variables.clone(), terms) }
}

/// What the other reading says otherwise in a state. None if it cannot be told.
fn difference(
    other: &mut Reasoner,
    kind: TestKind,
    start: &State,
    graph: &Graph,
    node: usize,
) -> Option<Option<String>> {
    let state = other.regressing(start, &graph.actions_to(node));
    let node = &graph.nodes[node];
    let theirs = match kind {
        TestKind::Commitment => other.possible_actions(&state),
        _ => other.actions_as_prolog_lists_them(&state),
    };
    let theirs = theirs.ok().filter(|_| other.effort() < MOST_EFFORT)?;
    let ours: Vec<Term> = node.edges.iter().map(|edge| edge.0).collect();
    let is_goal = other.theory.has_goal() && other.is_goal(&state).ok()?;
    let show = |action: &Term| other.terms().show(*action);
    let only_ours = ours.iter().filter(|&&action| !is_among(action, &theirs, other)).min();
    let only_theirs = theirs.iter().filter(|&&action| !is_among(action, &ours, other)).min();
    Some(match (only_ours, only_theirs) {
        (Some(action), _) => Some(format!("does not find that {} is possible", show(action))),
        (_, Some(action)) => Some(format!("finds that {} is possible", show(action))),
        _ if is_goal == node.is_goal => None,
        _ => Some(format!("{} that the goal holds", if is_goal { "finds" } else { "does not find" })),
    })
}

/// A listed action may have variables.
pub fn is_among(action: Term, listed: &[Term], reasoner: &Reasoner) -> bool {
    listed.iter().any(|&other| reasoner.terms().may_unify(other, action))
}
