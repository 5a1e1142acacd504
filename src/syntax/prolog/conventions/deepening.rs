//! Reduces a goal that is wrapped in a depth limit or in iterative deepening to the goal inside.

use super::calls::{CallGraph, called_by, spelled};
use super::counters::{Uncounted, deepening_position, first_number, is_endless};
use super::evaluation::Search;
use super::goals::require_goal;
use super::limits::{DEPTH_LIMIT, EXCEEDED, is_about_a_limit};
use super::names::is_goal_name;
use super::path::{Path, Undecided};
use super::programs::hide;
use super::reorder::replace_clauses;
use super::residue::residual_clause;
use crate::diagnostic::{Code, Diagnostic, Error, Span};
use crate::hash::{Map, Set};
use crate::logic::{Clause, Formula, Functor, Term, Terms};
use crate::syntax::prolog::library::supply_library;
use crate::theory::Theory;

/// Returns whether there was a wrapper. One that cannot be reduced leaves a remark in place of the goal.
pub fn unwrap_goal(theory: &mut Theory) -> bool {
    let Some(span) = theory.rules.clauses(Functor::GOAL).iter().find_map(|clause| clause.span) else {
        return false;
    };
    let graph = CallGraph::new(theory);
    let head = theory.terms.most_general(Functor::GOAL);
    let question = Clause::rule(head, Formula::Atom(head, span), ["S".into()].into(), &theory.terms);
    let situation = theory.terms.variable(0);
    let reduction = reduce(theory, &graph, &Clause { span: Some(span), ..question }, Some(situation));
    let is_wrapped = !matches!(reduction, Ok(None));
    let mut wrappers = limited(theory, &graph).predicates;
    match reduction {
        Ok(None) => {}
        Ok(Some(reduction)) => {
            wrappers.extend(reduction.replaced);
            replace_clauses(theory, Functor::GOAL, vec![reduction.clause]);
        }
        Err(remark) => {
            theory.remarks.push(remark);
            replace_clauses(theory, Functor::GOAL, Vec::new());
        }
    }
    if !wrappers.is_empty() {
        hide_unused(theory, wrappers);
    }
    is_wrapped
}

/// The question with its wrappers reduced. Its variable `S` stands for a ground situation.
pub fn unwrap_question(theory: &mut Theory, question: Clause) -> Result<Clause, Error> {
    let situation = question.variables.iter().position(|name| &**name == "S");
    let situation = situation.map(|number| theory.terms.variable(number));
    let graph = CallGraph::new(theory);
    let is_unclear = theory.remarks.iter().any(|remark| remark.code() == Code::UnclearGoal);
    if (is_unclear || !theory.numbered_goals().is_empty()) && graph.reaches(&question, Functor::GOAL, theory)
    {
        require_goal(theory)?;
    }
    let reduction =
        reduce(theory, &graph, &question, situation).map_err(|remark| theory.locate_with_advice(&remark))?;
    Ok(reduction.map_or(question, |reduction| reduction.clause))
}

fn hide_unused(theory: &mut Theory, wrappers: Set<Functor>) {
    let used = CallGraph::new(theory).below([Functor::POSS, Functor::GOAL, Functor::INVARIANT]);
    for functor in wrappers {
        let is_numbered_goal = functor.1 == 2 && is_goal_name(theory.terms.name(functor.0));
        if !used.contains(&functor) && !is_numbered_goal {
            hide(theory, functor);
        }
    }
}

/// A question without its search, and the predicates that it no longer needs.
struct Reduction {
    clause: Clause,
    replaced: Set<Functor>,
}

/// None if there is nothing to reduce, or if the question can be run as it is.
fn reduce(
    theory: &mut Theory,
    graph: &CallGraph,
    question: &Clause,
    situation: Option<Term>,
) -> Result<Option<Reduction>, Diagnostic> {
    let limit = Functor(theory.terms.symbol(DEPTH_LIMIT), 3);
    let reached = graph.below(called_by(question, theory));
    if reached.contains(&limit) && !theory.rules.knows(limit) {
        let search = limited(theory, graph);
        let reduction = evaluate(theory, &search, question, situation);
        return reduction.map(Some).map_err(|obstacle| obstacle.remark(question.span));
    }
    let search = counting(theory, graph, &reached);
    let has_counter = question.goals().into_iter().any(|atom| may_enumerate(atom, theory));
    if situation.is_none() || search.predicates.is_empty() && !has_counter {
        return Ok(None);
    }
    Ok(evaluate(theory, &search, question, situation).ok())
}

/// The predicates that lead to `call_with_depth_limit/3` or test its result.
fn limited(theory: &Theory, graph: &CallGraph) -> Search {
    let terms = &theory.terms;
    let mentions_limit = |atom: Term| is_about_a_limit(atom, terms);
    let is_limited =
        |clause: &Clause| mentions_limit(clause.head) || clause.goals().into_iter().any(mentions_limit);
    let predicates = theory.rules.predicates().iter();
    let direct = predicates.filter(|it| it.clauses().iter().any(is_limited)).map(|it| it.functor);
    let mut search =
        Search { predicates: graph.above(direct, |_| true), has_depth_limit: true, ..Search::default() };
    let mut has_grown = true;
    while has_grown {
        let known = search.limits.len();
        for &functor in &search.predicates {
            for clause in theory.rules.clauses(functor) {
                let positions = limit_positions(clause, &search.limits, terms);
                search.limits.extend(positions.into_iter().map(|position| (functor, position)));
            }
        }
        has_grown = search.limits.len() > known;
    }
    search
}

/// The arguments of the head that the body uses as a limit, or computes one from.
fn limit_positions(clause: &Clause, known: &Set<(Functor, usize)>, terms: &Terms) -> Vec<usize> {
    let mut limits = Set::default();
    for atom in clause.goals().into_iter().rev() {
        match spelled(atom, terms) {
            Some((DEPTH_LIMIT, &[_, limit, _])) => limits.extend(terms.variables(limit)),
            Some(("is", &[result, from]) | ("succ", &[from, result])) => {
                if terms.variables(result).iter().any(|number| limits.contains(number)) {
                    limits.extend(terms.variables(from));
                }
            }
            _ => {
                for (position, &argument) in terms.arguments(atom).iter().enumerate() {
                    if terms.functor(atom).is_some_and(|functor| known.contains(&(functor, position))) {
                        limits.extend(terms.variables(argument));
                    }
                }
            }
        }
    }
    let head = terms.arguments(clause.head);
    let is_limit =
        |it: Term| terms.is_variable(it) && terms.variables(it).iter().all(|it| limits.contains(it));
    (0..head.len()).filter(|&position| is_limit(head[position])).collect()
}

/// Of the predicates that are `reached`, those that lead to an endless count by no other recursion.
fn counting(theory: &Theory, graph: &CallGraph, reached: &Set<Functor>) -> Search {
    let mut counters = Map::default();
    let mut direct = Vec::new();
    for predicate in theory.rules.own_predicates().filter(|predicate| reached.contains(&predicate.functor)) {
        let functor = predicate.functor;
        if let Some(position) = deepening_position(functor, theory) {
            counters.insert(functor, position);
            direct.push(functor);
        } else if !graph.calls_itself(functor)
            && predicate.clauses().iter().flat_map(Clause::goals).any(|atom| may_enumerate(atom, theory))
        {
            direct.push(functor);
        }
    }
    Search { predicates: graph.above(direct, |it| !graph.calls_itself(it)), counters, ..Search::default() }
}

fn may_enumerate(atom: Term, theory: &Theory) -> bool {
    let terms = &theory.terms;
    match spelled(atom, terms) {
        Some(("between", &[_, high, _])) => is_endless(high, terms),
        Some(("length", &[list, length])) => terms.are_distinct_variables(&[list, length]),
        _ => terms.functor(atom).is_some_and(|functor| first_number(functor, theory).is_some()),
    }
}

/// Why a wrapper was not reduced.
enum Obstacle {
    /// It succeeds where this limit is exceeded.
    UntestedResult(Span),
    Unknown,
}

impl From<Undecided> for Obstacle {
    fn from(_: Undecided) -> Self {
        Self::Unknown
    }
}

impl Obstacle {
    fn remark(self, goal: Option<Span>) -> Diagnostic {
        const ADVICE: &str = "give the goal inside it with --goal";
        let Self::UntestedResult(span) = self else {
            let message = format!(
                "this use of {DEPTH_LIMIT}/3 is not understood, since it does more than bound a search"
            );
            return Diagnostic::warning(Code::UnclearGoal, goal, message).advise(ADVICE);
        };
        let message = format!(
            "{DEPTH_LIMIT}/3 also succeeds where the limit is exceeded, so Prolog accepts situations that are no goal"
        );
        let advice = format!("test its last argument, as with `R \\== {EXCEEDED}`, or {ADVICE}");
        Diagnostic::warning(Code::UnclearGoal, span, message).advise(advice)
    }
}

fn evaluate(
    theory: &mut Theory,
    search: &Search,
    question: &Clause,
    situation: Option<Term>,
) -> Result<Reduction, Obstacle> {
    let mut findings = search.evaluate(question, situation, theory)?;
    if !findings.unfinished_counters.is_empty() || !search.has_depth_limit && !findings.has_counter {
        return Err(Obstacle::Unknown);
    }
    let terms = &mut theory.terms;
    require_tested_results(&findings.answers, question.head, terms)?;
    findings.answers.retain(|path| path.exceeded.is_empty());
    let clause = residual_clause(question, &findings, search.has_depth_limit, terms)?;
    for (original, Uncounted { name, clauses, .. }) in findings.uncounted {
        findings.entered.insert(original);
        replace_clauses(theory, Functor(name, original.1 - 1), clauses);
    }
    supply_library(theory, clause.goals());
    Ok(Reduction { clause, replaced: findings.entered })
}

/// A goal that was given up at one limit must be proved at another, unless the answer says that it was given up.
fn require_tested_results(answers: &[Path], head: Term, terms: &mut Terms) -> Result<(), Obstacle> {
    for path in answers {
        let answer = path.resolved(head, terms);
        for &(goal, span) in &path.exceeded {
            let is_proved = path.proved.iter().any(|&proved| terms.may_unify(proved, goal));
            if !is_proved && !is_about_a_limit(answer, terms) {
                return Err(Obstacle::UntestedResult(span));
            }
        }
    }
    Ok(())
}
