//! Findings while they are gathered, still in the theory's own terms.

use super::finding::Finding;
use crate::diagnostic::{Code, Diagnostic, Severity, Span};
use crate::diagram::DiagramTemplate;
use crate::hash::Map;
use crate::logic::{Functor, Term};
use crate::planner::Graph;
use crate::proof::Claim;
use crate::theory::Theory;

/// The most findings that are kept of one code, since more would say nothing new.
const MOST_OF_A_KIND: usize = 8;

/// The same words may fit several places, each of which needs mending.
const EACH_TO_MEND: [Code; 4] =
    [Code::PrologOrder, Code::MendedFormula, Code::UnreadableFormula, Code::UnusedFormula];
const MOST_MENDED_FORMULAS: usize = 40;

/// A diagnostic with the story that shows it, before it is put into words and pictures as a [`Finding`].
pub struct Draft {
    pub diagnostic: Diagnostic,
    pub witness: Option<Witness>,
    /// The predicates and actions that it is about. It may explain, or follow from, others about the same.
    pub about: Vec<Functor>,
    pub consequences: Vec<String>,
    /// The claim that it refutes.
    pub claim: Option<Claim>,
    /// Why the reference answers otherwise, in the words of its own clause. The message ends with it.
    pub reference_reason: Option<String>,
}

/// The actions from the start that show a mistake, with the states worth drawing. Users see it as the "story".
#[derive(Clone, Default)]
pub struct Witness {
    pub actions: Vec<Term>,
    pub states: Vec<(&'static str, Vec<Term>)>,
    /// An action that may follow in only one of two theories.
    pub disputed: Option<Term>,
}

/// A finding that a correct theory may have too. It is reported only if it may explain why there is no plan.
pub struct TentativeDraft {
    pub draft: Draft,
    /// It matters if the goal or an impossible action waits in vain for this fluent to have this value.
    pub fluent: Functor,
    pub value: bool,
}

/// The findings of one check so far. It drops repeats, and keeps only a few of each code.
#[derive(Default)]
pub struct Drafts {
    pub all: Vec<Draft>,
    pub tentative: Vec<TentativeDraft>,
    counts: Map<Code, usize>,
}

impl Draft {
    pub fn new(
        severity: Severity,
        code: Code,
        span: impl Into<Option<Span>>,
        message: impl Into<String>,
    ) -> Self {
        Diagnostic::error(code, span, message).reclassified(severity, code).into()
    }

    pub fn error(code: Code, span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, span, message)
    }

    pub fn warning(code: Code, span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, span, message)
    }

    pub fn note(code: Code, span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        Self::new(Severity::Note, code, span, message)
    }

    pub fn code(&self) -> Code {
        self.diagnostic.code()
    }

    pub fn severity(&self) -> Severity {
        self.diagnostic.severity()
    }

    pub fn with_severity(mut self, severity: Severity) -> Self {
        *self.diagnostic.severity_mut() = severity;
        self
    }

    pub fn at(mut self, span: Option<Span>) -> Self {
        *self.diagnostic.span_mut() = span;
        self
    }

    pub fn advise(self, advice: impl Into<String>) -> Self {
        Self { diagnostic: self.diagnostic.advise(advice), ..self }
    }

    pub fn shown_by(self, witness: Witness) -> Self {
        Self { witness: Some(witness), ..self }
    }

    pub fn about(mut self, functors: impl IntoIterator<Item = Functor>) -> Self {
        self.about.extend(functors);
        self
    }

    pub fn finish(self, theory: &Theory, template: Option<&DiagramTemplate>) -> Finding {
        let Self { mut diagnostic, witness, consequences, claim, reference_reason, .. } = self;
        let without_the_reference = reference_reason.is_some().then(|| diagnostic.message().to_owned());
        diagnostic.message_mut().extend(reference_reason);
        let states = witness.iter().flat_map(|witness| &witness.states);
        Finding {
            boards: states.filter_map(|(caption, atoms)| Some((*caption, template?.draw(atoms)))).collect(),
            disputed: witness.as_ref().and_then(|witness| Some(theory.terms.show(witness.disputed?))),
            trace: witness
                .map(|witness| witness.actions.iter().map(|&action| theory.terms.show(action)).collect()),
            consequences,
            claim,
            without_the_reference,
            ..Finding::from(theory.locate(diagnostic))
        }
    }
}

impl From<Diagnostic> for Draft {
    fn from(diagnostic: Diagnostic) -> Self {
        Self {
            diagnostic,
            witness: None,
            about: Vec::new(),
            consequences: Vec::new(),
            claim: None,
            reference_reason: None,
        }
    }
}

impl Witness {
    pub fn undrawn(actions: Vec<Term>) -> Self {
        Self { actions, ..Self::default() }
    }

    /// A shortest way to a state, which is drawn.
    pub fn to(graph: &Graph, node: usize) -> Self {
        Self { states: vec![("", graph.nodes[node].atoms.clone())], ..Self::undrawn(graph.actions_to(node)) }
    }

    /// Draws the start as well, for a level that the reader has not seen.
    pub fn begin_with_the_start(&mut self, graph: &Graph) {
        let Some(start) = graph.nodes.first() else { return };
        match self.states.first_mut() {
            Some((_, atoms)) if *atoms == start.atoms => return,
            Some((caption @ "", _)) => *caption = "then",
            _ => {}
        }
        self.states.insert(0, ("start", start.atoms.clone()));
    }

    /// A shortest way to a state, drawn before its last step and after.
    pub fn arriving_at(graph: &Graph, node: usize) -> Self {
        match graph.way_to(node)[..] {
            [] => Self::to(graph, node),
            [ref earlier @ .., last] => Self::through(graph, earlier.last().map_or(0, |step| step.1), last),
        }
    }

    /// A shortest way that ends with this step, drawn before it and after.
    pub fn through(graph: &Graph, from: usize, (action, to): (Term, usize)) -> Self {
        let states = [("before", from), ("after", to)]
            .map(|(caption, node)| (caption, graph.nodes[node].atoms.clone()));
        Self { states: states.into(), ..Self::undrawn([graph.actions_to(from), vec![action]].concat()) }
    }
}

impl Drafts {
    pub fn add(&mut self, draft: Draft) {
        let is_repeat = |other: &Draft| {
            other.code() == draft.code()
                && other.diagnostic.message() == draft.diagnostic.message()
                && (!EACH_TO_MEND.contains(&draft.code())
                    || other.diagnostic.span() == draft.diagnostic.span())
        };
        if self.wants(draft.code()) && !self.all.iter().any(is_repeat) {
            *self.counts.entry(draft.code()).or_default() += 1;
            self.all.push(draft);
        }
    }

    /// Adds what a check of one predicate or action has found, if anything.
    pub fn add_about(&mut self, subject: Functor, found: Option<Draft>) {
        if let Some(draft) = found {
            self.add(draft.about([subject]));
        }
    }

    pub fn wants(&self, code: Code) -> bool {
        let most = if code == Code::MendedFormula { MOST_MENDED_FORMULAS } else { MOST_OF_A_KIND };
        self.counts.get(&code).is_none_or(|&count| count < most)
    }

    /// Adds it, unless it follows from an error or a warning about the same thing. That then gets its story.
    pub fn add_or_fold(&mut self, draft: Draft) {
        let is_cause = |other: &&mut Draft| {
            other.severity() != Severity::Note
                && other.about.iter().any(|functor| draft.about.contains(functor))
        };
        match self.all.iter_mut().find(is_cause) {
            Some(cause) if cause.witness.is_none() => {
                cause.witness = draft.witness;
                cause.consequences.insert(0, draft.diagnostic.message().to_owned());
            }
            Some(cause) => cause.consequences.push(draft.diagnostic.message().to_owned()),
            None => self.add(draft),
        }
    }

    /// Whether there is a finding about a predicate's own clauses.
    pub fn doubts(&self, functor: Functor) -> bool {
        self.all.iter().any(|draft| draft.about.first() == Some(&functor))
    }

    pub fn add_tentatively(&mut self, fluent: Functor, value: bool, draft: Draft) {
        self.tentative.push(TentativeDraft { draft, fluent, value });
    }

    /// Whether something has been seen to go wrong.
    pub fn has_a_witness(&self) -> bool {
        self.all.iter().any(|draft| draft.severity() != Severity::Note && draft.witness.is_some())
    }

    pub fn has_error(&self) -> bool {
        self.all.iter().any(|draft| draft.severity() == Severity::Error)
    }
}
