//! Tests that Prolog reaches before their variables are bound.
//!
//! Calls are followed from Poss and the goal with only one thing known of each argument: whether it is bound.

use std::collections::BTreeMap;

use crate::check::draft::{Draft, Story};
use crate::check::finding::Severity;
use crate::check::outline::{DECLARATION, Outline};
use crate::check::rule::Rule;
use crate::hash::Set;
use crate::kb::{Reasoner, State};
use crate::logic::{Clause, Formula, Functor, Span, Symbol, Term, Variables};
use crate::planner::Graph;

const MOST_CALLS: usize = 20_000;
/// For running one clause in Prolog's order, over all states.
const MOST_EFFORT: u64 = 10_000_000;

/// A clause's first test that comes too early.
pub struct Early {
    clause: Span,
    span: Option<Span>,
    test: String,
    variable: String,
    is_arithmetic: bool,
    /// A planner gets there. If not, only a user's own question can.
    pub is_met: bool,
}

struct Tracer<'a> {
    outline: &'a Outline<'a>,
    /// A predicate, and which of its arguments are bound.
    seen: Set<(Functor, Vec<bool>)>,
    pending: Vec<(Functor, Vec<bool>)>,
    found: BTreeMap<Span, Early>,
    is_met: bool,
}

pub fn early_tests(outline: &Outline, question: Option<&Clause>) -> Vec<Early> {
    let mut tracer =
        Tracer { outline, seen: Set::default(), pending: Vec::new(), found: BTreeMap::new(), is_met: true };
    if let Some(question) = question {
        let situation = question.variables.iter().position(|name| &**name == "S").map(|number| number as u32);
        tracer.trace(
            &Rule::new(question, outline.functor(question.head), outline.successor, outline.terms),
            situation.into_iter().collect(),
        );
    }
    for rule in outline.rules_of(Functor::POSS) {
        let mut bound =
            rule.action.map(|action| outline.declared_variables(rule, action)).unwrap_or_default();
        bound.extend(rule.variables_in(outline.terms.arguments(rule.clause.head)[1]));
        tracer.trace(rule, bound);
    }
    tracer.follow([(Functor::GOAL, vec![true]), (DECLARATION, vec![false])]);
    tracer.is_met = false;
    tracer.follow(
        outline.fluents.iter().map(|&fluent| (fluent, (1..=fluent.1).map(|at| at == fluent.1).collect())),
    );
    let mut found: Vec<Early> = tracer.found.into_values().collect();
    found.sort_by_key(|early| !early.is_met);
    found
}

impl Tracer<'_> {
    fn follow(&mut self, calls: impl IntoIterator<Item = (Functor, Vec<bool>)>) {
        self.pending.extend(calls);
        while let Some(call) = self.pending.pop().filter(|_| self.seen.len() < MOST_CALLS) {
            if self.seen.insert(call.clone()) {
                for rule in self.outline.rules_of(call.0) {
                    let given =
                        self.outline.terms.arguments(rule.clause.head).iter().zip(&call.1).filter(|it| *it.1);
                    self.trace(rule, given.flat_map(|(&argument, _)| rule.variables_in(argument)).collect());
                }
            }
        }
    }

    fn trace(&mut self, rule: &Rule, mut bound: Variables) {
        rule.clause.conjuncts().iter().for_each(|goal| self.walk(rule, goal, &mut bound));
    }

    /// Adds the variables that are bound once the goal has been proved.
    fn walk(&mut self, rule: &Rule, goal: &Formula, bound: &mut Variables) {
        let terms = self.outline.terms;
        match goal {
            Formula::Atom(term, _) => self.call(rule, goal, *term, bound),
            Formula::And(parts) => parts.iter().for_each(|part| self.walk(rule, part, bound)),
            Formula::Or(parts) => self.either(rule, parts.iter().map(std::slice::from_ref), bound),
            Formula::If(parts, _) => self.either(rule, [&parts[..2], &parts[2..]], bound),
            Formula::Not(inner, shared) => {
                self.require(rule, goal, shared.iter().copied(), bound);
                self.walk(rule, inner, &mut bound.iter().chain(shared).copied().collect());
            }
            Formula::FindAll(_, inner, _) => {
                self.walk(rule, inner, &mut bound.clone());
                bound.extend(goal.bindable(terms));
            }
            Formula::Cut => {}
        }
    }

    fn either<'f>(
        &mut self,
        rule: &Rule,
        ways: impl IntoIterator<Item = &'f [Formula]>,
        bound: &mut Variables,
    ) {
        let after = ways.into_iter().map(|way| {
            let mut bound = bound.clone();
            way.iter().for_each(|goal| self.walk(rule, goal, &mut bound));
            bound
        });
        let common = after.reduce(|one, other| &one & &other);
        bound.extend(common.into_iter().flatten());
    }

    fn call(&mut self, rule: &Rule, formula: &Formula, goal: Term, bound: &mut Variables) {
        let (terms, functor) = (self.outline.terms, self.outline.functor(goal));
        let is_bound =
            |&argument: &Term| rule.variables_in(argument).iter().all(|number| bound.contains(number));
        match self.outline.theory.rules.inputs(goal, terms) {
            _ if functor.0 == Symbol::EQUALS
                && !terms.arguments(goal).iter().any(is_bound)
                && rule.pattern_in(goal).is_none() =>
            {
                return;
            }
            // It waits in SWI-Prolog too.
            Some(_) if terms.name(functor.0) == "dif" => return,
            Some(inputs) => {
                self.require(rule, formula, inputs.iter().flat_map(|&input| rule.variables_in(input)), bound)
            }
            None => self.pending.push((functor, terms.arguments(goal).iter().map(is_bound).collect())),
        }
        let is_open_pattern = rule.pattern_in(goal).is_some() && !terms.arguments(goal).iter().any(is_bound);
        bound.extend(rule.variables_in(goal).into_iter().filter(|_| !is_open_pattern));
    }

    fn require(
        &mut self,
        rule: &Rule,
        test: &Formula,
        mut needed: impl Iterator<Item = u32>,
        bound: &Variables,
    ) {
        // A clause with a cut or a condition runs in Prolog's order here too.
        if let Some(variable) = needed.find(|number| !bound.contains(number)).filter(|_| !rule.clause.ordered)
            && let Some(clause) = rule.clause.span
        {
            let is_arithmetic = matches!(test, Formula::Atom(goal, _) if !self.outline.terms.name(self.outline.functor(*goal).0).ends_with("=="));
            let (span, test, variable) =
                (test.span(), rule.show_formula(test), rule.name_of(variable).into());
            self.found.entry(clause).or_insert(Early {
                clause,
                span,
                test,
                variable,
                is_arithmetic,
                is_met: self.is_met,
            });
        }
    }
}

impl Early {
    pub const MOST: usize = 8;

    pub fn draft(&self) -> Draft {
        let Self { test, variable, .. } = self;
        let readings = match self.is_arithmetic {
            true => "Prolog stops with an error; here the test waits.".into(),
            false => format!(
                "Prolog asks whether there is no such {variable} at all; here it means each {variable} that passes."
            ),
        };
        let message = format!("{variable} is not yet bound at {test}. {readings}");
        Draft::warning("prolog-order", self.span, message)
            .advise(format!("move the test after a goal that binds {variable}"))
    }

    /// With what comes of running the clause in Prolog's order.
    pub fn judged(&self, (reasoner, start): (&Reasoner, &State), graph: &Graph) -> Draft {
        let mut draft = self.draft();
        let mut prolog = reasoner.in_prolog_order(self.clause);
        let nodes = (0..graph.explored).take_while(|_| self.is_met && !self.is_arithmetic);
        let mut verdicts = nodes.map_while(|node| Some((node, difference(&mut prolog, start, graph, node)?)));
        let mut agreed = 0;
        let verdict = verdicts.find_map(|(node, difference)| {
            agreed += 1;
            Some((node, difference?))
        });
        let outcome = match verdict {
            Some((node, difference)) => {
                draft.story = Some(Story::to(graph, node));
                format!("That changes the answer: {difference}")
            }
            None if !self.is_met => "Poss and the goal never ask so, but a question of yours may".into(),
            None if agreed == graph.explored && graph.is_complete() => {
                "In this instance that changes no answer".into()
            }
            None => return Draft { message: draft.message.trim_end_matches('.').into(), ..draft },
        };
        let severity = if draft.story.is_some() { Severity::Warning } else { Severity::Note };
        Draft { severity, message: format!("{} {outcome}", draft.message), ..draft }
    }
}

/// What Prolog would say otherwise in a state. None if it cannot be told.
fn difference(prolog: &mut Reasoner, start: &State, graph: &Graph, node: usize) -> Option<Option<String>> {
    let (state, node) = (prolog.regressing(start, &graph.actions_to(node)), &graph.nodes[node]);
    let theirs: Set<Term> =
        prolog.possible_actions(&state).ok().filter(|_| prolog.effort() < MOST_EFFORT)?.into_iter().collect();
    let ours: Set<Term> = node.edges.iter().map(|edge| edge.0).collect();
    let is_goal = prolog.require_goal().is_ok() && prolog.is_goal(&state).ok()?;
    let show = |action: &Term| prolog.terms().show(*action);
    Some(match (ours.difference(&theirs).min(), theirs.difference(&ours).min()) {
        (Some(action), _) => Some(format!("Prolog does not find that {} is possible", show(action))),
        (_, Some(action)) => Some(format!("Prolog finds that {} is possible", show(action))),
        _ if is_goal == node.is_goal => None,
        _ => Some(format!("Prolog {} that the goal holds", if is_goal { "finds" } else { "does not find" })),
    })
}
