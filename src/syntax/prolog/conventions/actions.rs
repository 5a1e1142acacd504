//! Poss for a theory that has none: its actions are those that its axioms name.

use super::calls::{CallGraph, is_own, spelled};
use super::positions::SituationPositions;
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::hash::Set;
use crate::logic::{Clause, Formula, Functor, Symbol, Term, Terms, distinct, with_stack};
use crate::text::listed;
use crate::theory::{Predicate, Theory, step_of};

const PRECONDITION_NAMES: [&str; 8] =
    ["possible", "pos", "posss", "precond", "precondition", "preconditions", "executable", "can"];

/// Whether the theory has no Poss under any name. Every action that it names is then always possible, and one
/// whose conditions fail leaves the fluents without a value.
pub fn lacks_poss(theory: &Theory) -> bool {
    let Theory { terms, rules, remarks, .. } = theory;
    let is_written_poss =
        |it: &Predicate| it.functor.1 == 2 && terms.name(it.functor.0) == "poss" && !it.is_supplied();
    !rules.is_datalog()
        && !rules.predicates().iter().any(is_written_poss)
        && !remarks.iter().any(|remark| remark.code() == Code::AssumedPoss)
}

/// For a theory without Poss, the words to put after the reason that it has no plan. They name the actions tried.
pub fn assumed_actions(theory: &Theory) -> Option<String> {
    let terms = &theory.terms;
    let clauses = theory.rules.clauses(Functor::POSS);
    if !lacks_poss(theory) || clauses.is_empty() || clauses.iter().any(|clause| clause.body.is_some()) {
        return None;
    }
    let show = |clause: &Clause| terms.show_pattern(terms.arguments(clause.head)[0]);
    let actions = listed(&Vec::from_iter(clauses.iter().map(show)));
    Some(format!(". There is no Poss, so the only actions are those that the axioms name: {actions}"))
}

/// Adds clauses for `poss/2`. They have no span, since the author did not write them.
pub fn supply_poss(theory: &mut Theory) -> Result<(), Error> {
    let graph = CallGraph::new(theory);
    let positions = SituationPositions::infer(theory, &graph);
    if let Some(precondition) = unused_precondition(theory, &graph, &positions) {
        let span = theory.rules.clauses(precondition)[0].span;
        let name = theory.terms.show_functor(precondition);
        let message = format!("there is no poss/2 clause, so {name}, which no axiom calls, is taken as Poss");
        let advice = "name it poss/2";
        theory.remarks.push(Diagnostic::warning(Code::AssumedPoss, span, message).advise(advice));
        define_poss_by(theory, precondition);
        return Ok(());
    }
    let (named, is_lost) = trace_actions(theory, &graph, &positions);
    let mut patterns = patterns(&named, &mut theory.terms);
    if let Some(table) = action_table(theory, &patterns) {
        define_poss_by(theory, table);
        return Ok(());
    }
    if is_lost {
        patterns.push(theory.terms.variable(0));
    }
    if patterns.is_empty() {
        let message = "there is no poss/2 clause, and the successor-state axioms name no action; \
                       say which actions there are, as in poss(wait, _)";
        return Err(theory.error(None, message));
    }
    for pattern in patterns {
        let count = theory.terms.variable_count(pattern);
        let situation = theory.terms.variable(count);
        let head = theory.terms.compound(Symbol::POSS, &[pattern, situation]);
        _ = theory.add(Clause { variables: vec!["_".into(); count + 1].into(), ..Clause::fact(head) });
    }
    Ok(())
}

/// Adds `poss(A, S) :- callee(A, S)`, or `poss(A, S) :- callee(A)`.
fn define_poss_by(theory: &mut Theory, callee: Functor) {
    let call = theory.terms.most_general(callee);
    let Some(span) = theory.rules.clauses(callee).iter().find_map(|clause| clause.span) else { return };
    let variables = ["A".into(), "S".into()];
    let head = theory.terms.most_general(Functor::POSS);
    _ = theory.add(Clause::rule(head, Formula::Atom(call, span), variables.into(), &theory.terms));
}

/// A predicate that is Poss in all but its name, and that only the file's own planner calls.
fn unused_precondition(
    theory: &Theory,
    graph: &CallGraph,
    positions: &SituationPositions,
) -> Option<Functor> {
    let functors = || theory.rules.own_predicates().map(|predicate| predicate.functor);
    let is_fluent = |&functor: &Functor| {
        let is_axiom = |clause: &Clause| step_of(clause, positions.successor, &theory.terms).is_some();
        functor.1 > 1 && positions.of(functor).is_some() && theory.rules.clauses(functor).iter().any(is_axiom)
    };
    let used = graph.below(functors().filter(is_fluent).chain([Functor::GOAL]));
    functors().find(|&functor @ Functor(name, arity)| {
        arity == 2
            && PRECONDITION_NAMES.contains(&theory.terms.name(name))
            && positions.of(functor) == Some(1)
            && !used.contains(&functor)
    })
}

/// `primitive_action/1`; or `action/1`, if it has a clause about each action that the axioms name.
fn action_table(theory: &mut Theory, patterns: &[Term]) -> Option<Functor> {
    if is_own(Functor::DECLARATION, theory) {
        return Some(Functor::DECLARATION);
    }
    let table = Functor(theory.terms.symbol("action"), 1);
    let terms = &theory.terms;
    let heads = || theory.rules.clauses(table).iter().map(|clause| terms.arguments(clause.head)[0]);
    let is_listed = |&pattern: &Term| heads().any(|listed| terms.may_unify(listed, pattern));
    (is_own(table, theory) && patterns.iter().all(is_listed)).then_some(table)
}

/// Each action once. One with a variable in it stands for all of its functor.
fn patterns(named: &[Term], terms: &mut Terms) -> Vec<Term> {
    let open = named.iter().filter(|&&action| !terms.is_ground(action));
    let open: Set<Functor> = open.filter_map(|&action| terms.functor(action)).collect();
    distinct(named.iter().filter_map(|&action| {
        let functor = terms.functor(action)?;
        Some(if open.contains(&functor) { terms.most_general(functor) } else { action })
    }))
}

/// What a term that is followed stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sort {
    Action,
    ListOfActions,
}

/// The terms that can meet the action of a successor-state axiom. The flag says that the action of some axiom goes
/// where it cannot be followed, so that any term may be an action.
fn trace_actions(theory: &Theory, graph: &CallGraph, positions: &SituationPositions) -> (Vec<Term>, bool) {
    let terms = &theory.terms;
    let mut named = Vec::new();
    let mut is_lost = false;
    for predicate in theory.rules.own_predicates() {
        let mut tracer =
            Tracer { theory, positions, named: Vec::new(), is_lost: false, entered: Set::default() };
        for clause in predicate.clauses() {
            for situation in situations(clause, positions, terms) {
                for action in terms.unchain(positions.successor, situation).0 {
                    let mut seen = Set::default();
                    tracer.follow(action, Sort::Action, clause, &mut seen);
                    // A fluent that records its action leaves it to a caller to say which that is.
                    if graph.callers(predicate.functor).iter().any(|&it| it != predicate.functor) {
                        tracer.leave_by_head(clause, None, &seen);
                    }
                }
            }
        }
        named.append(&mut tracer.named);
        let is_axiom = |clause: &Clause| step_of(clause, positions.successor, terms).is_some();
        is_lost |= tracer.is_lost && predicate.clauses().iter().any(is_axiom);
    }
    (named, is_lost)
}

/// The arguments of a clause's head and goals that may be situations.
fn situations(clause: &Clause, positions: &SituationPositions, terms: &Terms) -> Vec<Term> {
    let mut found = Vec::new();
    for atom in [clause.head].into_iter().chain(clause.goals()) {
        let arguments = terms.arguments(atom);
        if positions.successor != Symbol::CONS {
            found.extend(arguments);
        } else if let Some(position) = terms.functor(atom).and_then(|functor| positions.of(functor)) {
            found.push(arguments[position]);
        }
    }
    found
}

/// Follows the actions of one predicate's clauses.
struct Tracer<'a> {
    theory: &'a Theory,
    positions: &'a SituationPositions,
    named: Vec<Term>,
    is_lost: bool,
    entered: Set<(Functor, usize, Sort)>,
}

impl Tracer<'_> {
    /// `seen` has the variables of this clause that were followed already.
    fn follow(&mut self, term: Term, sort: Sort, clause: &Clause, seen: &mut Set<Term>) {
        let terms = &self.theory.terms;
        if terms.is_variable(term) {
            if seen.insert(term) {
                self.is_lost |= self.is_collected(term, clause);
                for atom in clause.goals() {
                    with_stack(|| self.follow_into(atom, term, sort, clause, seen));
                }
            }
        } else if sort == Sort::Action {
            self.named.push(term);
        } else {
            let (items, rest) = terms.unchain(Symbol::CONS, term);
            for item in items {
                self.follow(item, Sort::Action, clause, seen);
            }
            if terms.is_variable(rest) {
                self.follow(rest, sort, clause, seen);
            }
        }
    }

    fn follow_into(&mut self, atom: Term, variable: Term, sort: Sort, clause: &Clause, seen: &mut Set<Term>) {
        let theory = self.theory;
        let terms = &theory.terms;
        let Some((name, arguments)) = spelled(atom, terms) else { return };
        let Some(functor) = terms.functor(atom) else { return };
        match (name, arguments) {
            ("=" | "==" | "\\==" | "dif", &[left, right]) if arguments.contains(&variable) => {
                self.follow(if left == variable { right } else { left }, sort, clause, seen);
            }
            ("member" | "memberchk", &[item, list]) if item == variable && sort == Sort::Action => {
                self.follow(list, Sort::ListOfActions, clause, seen);
            }
            ("member" | "memberchk", &[_, list]) if list == variable => {}
            _ => {
                for (position, &argument) in arguments.iter().enumerate() {
                    if argument == variable && is_own(functor, theory) {
                        self.enter(functor, position, sort);
                    } else {
                        self.is_lost |= self.hides(argument, variable);
                    }
                }
            }
        }
    }

    fn enter(&mut self, functor: Functor, position: usize, sort: Sort) {
        if self.entered.insert((functor, position, sort)) {
            let theory = self.theory;
            for clause in theory.rules.clauses(functor) {
                let mut seen = Set::default();
                self.follow(theory.terms.arguments(clause.head)[position], sort, clause, &mut seen);
                self.leave_by_head(clause, Some(position), &seen);
            }
        }
    }

    /// Loses the action if the head has one of the `followed` variables elsewhere than where it came in.
    fn leave_by_head(&mut self, clause: &Clause, entry: Option<usize>, followed: &Set<Term>) {
        for (position, &argument) in self.theory.terms.arguments(clause.head).iter().enumerate() {
            if Some(position) != entry {
                self.is_lost |= followed.iter().any(|&variable| self.hides(argument, variable));
            }
        }
    }

    /// Whether the variable is in the template or the result of a `findall`.
    fn is_collected(&self, variable: Term, clause: &Clause) -> bool {
        let mut collects = |part: &Formula| {
            let Formula::FindAll(call, ..) = part else { return false };
            let arguments = self.theory.terms.arguments(*call);
            self.hides(arguments[0], variable) || self.hides(arguments[2], variable)
        };
        clause.conjuncts().iter().any(|goal| goal.contains(&mut collects))
    }

    /// Whether the term has the variable, other than as an action of a situation.
    fn hides(&self, term: Term, variable: Term) -> bool {
        let terms = &self.theory.terms;
        let rest = terms.unchain(self.positions.successor, term).1;
        terms.variables(variable).is_subset(&terms.variables(rest))
    }
}
