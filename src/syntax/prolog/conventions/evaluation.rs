//! Partial evaluation of a goal whose situation is ground.
//!
//! The predicates that steer a search are run as Prolog would run them, with opaque terms for their limits. All other
//! goals are left as a residue. A call that repeats one it stands in, but for the limit, has no answer of its own.

use super::counters::{Uncounted, counter_from};
use super::limits::{DEPTH_LIMIT, EXCEEDED, decide, is_about_a_limit, reached_depth, some_number};
use super::path::{Path, Undecided};
use crate::diagnostic::Span;
use crate::hash::{Map, Set};
use crate::logic::{Clause, Formula, Functor, Term, Terms, with_stack};
use crate::syntax::prolog::clause::Translator;
use crate::syntax::prolog::parser::Sentence;
use crate::theory::Theory;

/// A real wrapper takes a few dozen.
const MOST_STEPS: usize = 2000;

/// The predicates to evaluate.
#[derive(Default)]
pub struct Search {
    pub predicates: Set<Functor>,
    /// They lead to `call_with_depth_limit/3`, and not to a count of the author's own.
    pub has_depth_limit: bool,
    /// Their arguments that end up as the limit of `call_with_depth_limit/3`.
    pub limits: Set<(Functor, usize)>,
    /// The argument that each raises by one when it calls itself.
    pub counters: Map<Functor, usize>,
}

/// The state of a partial evaluation.
pub struct Evaluation<'a> {
    pub theory: &'a mut Theory,
    pub search: &'a Search,
    /// The variable for the ground situation.
    pub situation: Option<Term>,
    steps: usize,
    pub findings: Findings,
}

/// What an evaluation has found so far.
#[derive(Default)]
pub struct Findings {
    /// The names of all variables by their numbers, starting with those of the question.
    pub variables: Vec<Box<str>>,
    /// The branches that succeed.
    pub answers: Vec<Path>,
    /// The residues whose success makes a cut or a condition drop other branches.
    pub commitments: Vec<Path>,
    /// The predicates that were evaluated, and those that lost a count.
    pub entered: Set<Functor>,
    pub uncounted: Vec<(Functor, Uncounted)>,
    /// An endless enumeration was taken out.
    pub has_counter: bool,
    /// The calls of a predicate with a counter that have not gone on to its next value.
    pub unfinished_counters: Set<usize>,
}

/// What is still to do on a branch, last first.
type Agenda = Vec<Task>;

#[derive(Clone)]
enum Task {
    Prove(Formula, Choice),
    /// The end of a call, which is an ancestor of the tasks before it.
    Leave(Term, Choice),
}

/// What a cut commits to, and how much was assumed when the choice was made.
#[derive(Clone, Copy)]
struct Choice {
    number: usize,
    residue: usize,
    exceeded: usize,
}

/// The number of the choice that a cut has certainly closed, if any.
type Outcome = Result<Option<usize>, Undecided>;

impl Search {
    /// Evaluates the body of a question. `situation` is its variable for the ground situation.
    pub fn evaluate(
        &self,
        question: &Clause,
        situation: Option<Term>,
        theory: &mut Theory,
    ) -> Result<Findings, Undecided> {
        let mut path = Path::default();
        if let Some(situation) = situation {
            path.expose(situation, &theory.terms);
        }
        let findings = Findings { variables: question.variables.to_vec(), ..Findings::default() };
        let mut evaluation = Evaluation { theory, search: self, situation, steps: 0, findings };
        let choice = evaluation.choice(&path);
        evaluation.run(path, vec![Task::Prove(Formula::And(question.conjuncts().to_vec()), choice)])?;
        Ok(evaluation.findings)
    }
}

impl Evaluation<'_> {
    fn choice(&mut self, path: &Path) -> Choice {
        self.steps += 1;
        Choice { number: self.steps, residue: path.residue.len(), exceeded: path.exceeded.len() }
    }

    fn run(&mut self, mut path: Path, mut agenda: Agenda) -> Outcome {
        while let Some(task) = agenda.pop() {
            let Task::Prove(goal, choice) = task else { continue };
            self.steps += 1;
            if self.steps > MOST_STEPS {
                return Err(Undecided);
            }
            match &goal {
                Formula::And(parts) => {
                    agenda.extend(parts.iter().rev().map(|part| Task::Prove(part.clone(), choice)));
                }
                Formula::Atom(atom, span) => {
                    let atom = path.resolved(*atom, &mut self.theory.terms);
                    return with_stack(|| self.call(atom, *span, path, agenda));
                }
                Formula::Cut => return self.commit(choice, path, agenda),
                Formula::Or(parts) if parts.is_empty() => return Ok(None),
                _ if self.is_plain(&goal, &path) => path.postpone(&goal, &mut self.theory.terms)?,
                Formula::Or(parts) => {
                    for part in parts {
                        let cut =
                            self.run(path.clone(), with(&agenda, [Task::Prove(part.clone(), choice)]))?;
                        if cut.is_some() {
                            return Ok(cut);
                        }
                    }
                    return Ok(None);
                }
                Formula::If(parts, _) => return self.conditional(parts, choice, path, agenda),
                Formula::Not(inner, _) => {
                    let parts = [(**inner).clone(), Formula::FALSE, Formula::TRUE];
                    return self.conditional(&parts, choice, path, agenda);
                }
                _ => return Err(Undecided),
            }
        }
        self.findings.answers.push(path);
        Ok(None)
    }

    fn conditional(&mut self, parts: &[Formula; 3], outer: Choice, path: Path, agenda: Agenda) -> Outcome {
        let [test, then, otherwise] = parts.clone();
        let choice = self.choice(&path);
        let first = [Task::Prove(then, outer), Task::Prove(Formula::Cut, choice), Task::Prove(test, choice)];
        match self.run(path.clone(), with(&agenda, first))? {
            None => self.run(path, with(&agenda, [Task::Prove(otherwise, outer)])),
            cut => Ok(cut.filter(|&number| number != choice.number)),
        }
    }

    fn commit(&mut self, choice: Choice, mut path: Path, agenda: Agenda) -> Outcome {
        let is_certain = path.residue.len() == choice.residue && path.exceeded.len() == choice.exceeded;
        if !is_certain && path.exceeded.is_empty() {
            self.findings.commitments.push(path.clone());
        }
        path.has_counted |= self.findings.has_counter;
        let later = self.run(path, agenda)?;
        Ok(if is_certain { Some(later.map_or(choice.number, |it| it.min(choice.number))) } else { later })
    }

    /// Whether a control construct has no part in steering the search.
    fn is_plain(&mut self, goal: &Formula, path: &Path) -> bool {
        let steers = |atom: Term| {
            let atom = path.resolved(atom, &mut self.theory.terms);
            let terms = &self.theory.terms;
            terms.has_opaque(atom)
                || is_about_a_limit(atom, terms)
                || terms.functor(atom).is_some_and(|it| self.search.predicates.contains(&it))
                || self.decide(atom, path).is_some()
        };
        !goal.contains(&mut |part| matches!(part, Formula::Cut)) && !goal.atoms().into_iter().any(steers)
    }

    fn decide(&mut self, atom: Term, path: &Path) -> Option<bool> {
        decide(atom, self.situation, self.search.has_depth_limit, path, self.theory)
    }

    fn call(&mut self, atom: Term, span: Span, mut path: Path, agenda: Agenda) -> Outcome {
        let terms = &self.theory.terms;
        let functor = terms.functor(atom).ok_or(Undecided)?;
        let name = terms.name(functor.0).to_owned();
        let arguments = terms.arguments(atom).to_vec();
        let holds = match (&*name, &arguments[..]) {
            _ if self.search.predicates.contains(&functor) => return self.enter(atom, span, path, agenda),
            (DEPTH_LIMIT, &[goal, _, result]) => return self.call_limited(goal, result, span, path, agenda),
            ("call", &[goal]) if !terms.is_variable(goal) => return self.call_term(goal, span, path, agenda),
            ("=", &[left, right]) => path.unify(left, right, span, &mut self.theory.terms)?,
            _ => match self.decide(atom, &path) {
                Some(holds) => holds,
                None => self.count(atom, span, &mut path)?,
            },
        };
        if holds { self.run(path, agenda) } else { Ok(None) }
    }

    /// Evaluates `call_with_depth_limit/3` both ways: the limit is large enough, or it is exceeded.
    fn call_limited(&mut self, goal: Term, result: Term, span: Span, path: Path, agenda: Agenda) -> Outcome {
        let terms = &mut self.theory.terms;
        let mut within = path.clone();
        within.proved.push(goal);
        let depth = reached_depth(terms);
        if within.unify(result, depth, span, terms)? {
            // This branch assumes that the goal holds, so a cut in it closes no choice made before.
            self.call_term(goal, span, within, agenda.clone())?;
        }
        let terms = &mut self.theory.terms;
        let mut beyond = path;
        beyond.exceeded.push((goal, span));
        let exceeded = terms.named(EXCEEDED, &[]);
        if beyond.unify(result, exceeded, span, terms)? {
            self.run(beyond, agenda)?;
        }
        Ok(None)
    }

    fn call_term(&mut self, goal: Term, span: Span, path: Path, agenda: Agenda) -> Outcome {
        let sentence =
            Sentence { offset: span.start as usize, end: span.end as usize, ..Sentence::default() };
        let head = self.theory.terms.list(&[]);
        let clause = Translator::new(self.theory, sentence, span.source).rule(head, Some(goal));
        let goal = Formula::And(clause.map_err(|_| Undecided)?.conjuncts().to_vec());
        let choice = self.choice(&path);
        let cut = self.run(path, with(&agenda, [Task::Prove(goal, choice)]))?;
        Ok(cut.filter(|&number| number != choice.number))
    }

    /// Tries the clauses of a predicate of the search.
    fn enter(&mut self, atom: Term, span: Span, mut path: Path, mut agenda: Agenda) -> Outcome {
        let functor = self.theory.terms.functor(atom).ok_or(Undecided)?;
        if let Some(ancestor) = self.repeated(atom, &path, &agenda) {
            if path.residue.len() == ancestor.residue {
                self.findings.unfinished_counters.remove(&ancestor.number);
            }
            return Ok(None);
        }
        let choice = self.choice(&path);
        let terms = &mut self.theory.terms;
        let mut arguments = terms.arguments(atom).to_vec();
        for (position, argument) in arguments.iter_mut().enumerate() {
            if self.search.limits.contains(&(functor, position)) {
                let limit = some_number(terms);
                if path.is_unbound(*argument, terms) {
                    path.unify(*argument, limit, span, terms)?;
                }
                *argument = limit;
            } else if self.search.counters.get(&functor) == Some(&position) {
                *argument = counter_from(terms.integer_value(*argument).ok_or(Undecided)?, terms);
                self.findings.has_counter = true;
                self.findings.unfinished_counters.insert(choice.number);
            }
        }
        let call = terms.compound(functor.0, &arguments);
        self.findings.entered.insert(functor);
        agenda.push(Task::Leave(call, choice));
        for clause in self.theory.rules.clauses(functor).to_vec() {
            let (head, body) = self.renamed(&clause);
            let mut path = path.clone();
            if path.unify(call, head, clause.span.unwrap_or(span), &mut self.theory.terms)?
                && let Some(cut) = self.run(path, with(&agenda, [Task::Prove(body, choice)]))?
            {
                return Ok(Some(cut).filter(|&number| number != choice.number));
            }
        }
        Ok(None)
    }

    /// The ancestor that this call repeats, with another limit or count.
    fn repeated(&mut self, atom: Term, path: &Path, agenda: &Agenda) -> Option<Choice> {
        let terms = &mut self.theory.terms;
        let functor = terms.functor(atom)?;
        agenda.iter().find_map(|task| {
            let &Task::Leave(ancestor, choice) = task else { return None };
            let ancestor = path.resolved(ancestor, terms);
            let mut pairs = terms.arguments(atom).iter().zip(terms.arguments(ancestor)).enumerate();
            let is_same = terms.functor(ancestor) == Some(functor)
                && pairs.all(|(position, (&now, &before))| {
                    now == before
                        || self.search.limits.contains(&(functor, position))
                        || self.search.counters.get(&functor) == Some(&position) && terms.has_opaque(now)
                        || path.is_unbound(now, terms) && path.is_unbound(before, terms)
                });
            is_same.then_some(choice)
        })
    }

    fn renamed(&mut self, clause: &Clause) -> (Term, Formula) {
        let first = self.findings.variables.len();
        self.findings.variables.extend(clause.variables.iter().cloned());
        let mut shifted = |number: usize, terms: &mut Terms| terms.variable(first + number);
        let mut rename = |term: Term| self.theory.terms.substituted(term, &mut shifted);
        (rename(clause.head), clause.body_or_true().mapped(&mut rename))
    }
}

fn with(agenda: &Agenda, tasks: impl IntoIterator<Item = Task>) -> Agenda {
    agenda.iter().cloned().chain(tasks).collect()
}
