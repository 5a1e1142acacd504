//! The configurations that can follow one.
//!
//! Both parts of a configuration are terms, so that equal ones are seen to be equal. One is the list of the steps that are
//! left, each with the procedure that it is from. The situation is a snapshot for as long as the theory and the tests
//! see no more of it than its state. Otherwise it is the whole history, which may have variables in it.

use super::achieve::{Planner, Plans};
use super::syntax::{ACHIEVE_BY_STEPS, Connective, GUARD, Program, unprovable, with_value};
use super::test_goals::QuestionWriter;
use crate::kb::{OrderedAnswers, Reasoner, State};
use crate::logic::{Clause, Formula, Functor, Symbol, Term};
use crate::search::Budget;
use crate::sokoban::binding::LevelBinding;
use crate::stop::Stop;

/// A test may have endless answers, so they are asked for in rounds, each time so many times as many.
const GROWTH_OF_ROUNDS: usize = 8;
const FIRST_ANSWERS: usize = 64;
/// The size of the steps that are left, in symbols, past which a procedure is taken to call itself for ever.
const LARGEST_CONTINUATION: u32 = 2_000_000;

/// Takes the steps of programs in one theory.
pub struct Interpreter<'a> {
    pub reasoner: &'a mut Reasoner,
    start: &'a State,
    /// Whether situations with the same state count as one.
    pub merges_states: bool,
    /// Whether it is enough for `achieve` to get to each state by one plan.
    pub uses_the_planner: bool,
    /// Whether successors must come in the textbook's order, for which states may have to store more.
    pub keeps_order: bool,
    planner: Planner<'a>,
    /// The state of the latest configuration, where states are merged.
    state: State,
    pub budget: &'a Budget<'a>,
}

/// A situation, and the list of the steps that are left.
#[derive(Clone, Copy)]
pub struct Configuration {
    pub situation: Term,
    pub continuation: Term,
}

/// A configuration that can come next, and the action that leads to it, if any.
#[derive(Clone, Copy)]
pub struct Successor {
    pub action: Option<Term>,
    pub configuration: Configuration,
}

/// The first successors of a configuration, in order.
#[derive(Default)]
pub struct Expansion {
    pub successors: Vec<Successor>,
    /// A later round may find more.
    pub has_more: bool,
    /// What Prolog would meet if it went on past these.
    pub stop: Option<Stop>,
}

/// A step that cannot be taken.
pub struct Obstacle {
    pub step: Term,
    /// The procedure that it is in.
    pub procedure: Option<Functor>,
    pub cause: Cause,
}

/// Why a step cannot be taken.
pub enum Cause {
    /// The first conjunct that cannot hold together with those before it.
    FalseTest(Term),
    NoPlan,
    NoClauseOrNotPossible,
}

/// The first step of a configuration, and all else about that.
#[derive(Clone, Copy)]
struct Focus {
    step: Term,
    /// The most general call of the step's procedure, with `[]` for each argument. Outside any, it is a number.
    caller: Term,
    rest: Configuration,
    /// How many variables the configuration has.
    variables: usize,
}

impl<'a> Interpreter<'a> {
    /// `level` is set if the theory is that level under the built-in rules.
    pub fn new(
        reasoner: &'a mut Reasoner,
        start: &'a State,
        level: Option<&'a LevelBinding>,
        budget: &'a Budget,
    ) -> Self {
        Self {
            reasoner,
            start,
            merges_states: true,
            uses_the_planner: false,
            keeps_order: true,
            planner: Planner::new(start, level, budget),
            state: start.clone(),
            budget,
        }
    }

    pub fn start_situation(&self) -> Term {
        self.start.situation()
    }

    pub fn first_configuration(&mut self, program: Term) -> Result<Configuration, Stop> {
        let mut situation = self.start.situation();
        if self.merges_states {
            let state = self.reasoner.ready_for_merging(self.start)?;
            situation = self.reasoner.snapshot(&state);
            self.state = self.reasoner.restore(situation);
        }
        let terms = &mut self.reasoner.theory.terms;
        let rest = Configuration { situation, continuation: terms.list(&[]) };
        let focus = Focus { step: program, caller: terms.integer(0), rest, variables: 0 };
        Ok(self.followed_by(focus, &[program]).configuration)
    }

    pub fn is_final(&self, configuration: Configuration) -> bool {
        self.reasoner.terms().arguments(configuration.continuation).is_empty()
    }

    /// Each round gives the successors of the rounds before it again, and may give more.
    pub fn expand(&mut self, configuration: Configuration, round: u32) -> Result<Expansion, Stop> {
        let Some(focus) = self.focus(configuration) else { return Ok(Expansion::default()) };
        if self.reasoner.terms().size(configuration.continuation) > LARGEST_CONTINUATION {
            let procedure = self.procedure_of(focus).map(|it| self.reasoner.terms().show_functor(it));
            let name = procedure.unwrap_or("a procedure".into());
            return Err(Stop::too_costly(format!(
                "{name} calls itself deeper than the limit allows, perhaps for ever"
            )));
        }
        let effort = self.reasoner.effort();
        let expansion = self.expand_step(focus, GROWTH_OF_ROUNDS.saturating_pow(round));
        self.budget.spend(500 + (self.reasoner.effort() - effort) as usize)?;
        if self.merges_states {
            self.reasoner.require_current_states()?;
        }
        expansion
    }

    fn expand_step(&mut self, focus: Focus, growth: usize) -> Result<Expansion, Stop> {
        let most_answers = FIRST_ANSWERS.saturating_mul(growth);
        let program = Program::of(focus.step, &self.reasoner.theory);
        let terms = &mut self.reasoner.theory.terms;
        let choices: Vec<Vec<Term>> = match program {
            Program::Sequence(first, second) => vec![vec![first, second]],
            Program::Choice(first, second) => vec![vec![first], vec![second]],
            Program::Star(body) => vec![vec![], vec![body, focus.step]],
            Program::If(test, [then, otherwise]) => {
                let denial = terms.named("-", &[test]);
                vec![vec![terms.named(GUARD, &[test]), then], vec![terms.named(GUARD, &[denial]), otherwise]]
            }
            Program::While(test, body) => {
                let denial = terms.named("-", &[test]);
                vec![vec![terms.named(GUARD, &[denial])], vec![terms.named(GUARD, &[test]), body, focus.step]]
            }
            Program::Pick(name, body) => {
                let variable = terms.variable(focus.variables);
                vec![vec![with_value(body, name, variable, terms)]]
            }
            Program::AchieveBySteps(goal) => {
                let any_action = terms.variable(focus.variables);
                let [is_unmet, is_met] = self.guards_for(goal);
                vec![vec![is_met], vec![is_unmet, any_action, focus.step]]
            }
            Program::Achieve(goal) => return self.achieve(focus, goal, growth),
            Program::Test(formula) | Program::Guard(formula) => {
                return self.test(focus, formula, most_answers);
            }
            Program::Call => return self.call(focus, most_answers),
        };
        let successors = choices.iter().map(|steps| self.followed_by(focus, steps)).collect();
        Ok(Expansion { successors, ..Expansion::default() })
    }

    fn test(&mut self, focus: Focus, formula: Term, most: usize) -> Result<Expansion, Stop> {
        let answer = self.as_term(focus.rest);
        let mut writer = self.writer(focus);
        let body = writer.test(formula, true);
        let question = writer.question(answer, body);
        self.ask(&question, focus, most)
    }

    /// A step that is a variable stands for any action.
    fn call(&mut self, focus: Focus, most: usize) -> Result<Expansion, Stop> {
        let mut expansion = self.call_procedure(focus, most)?;
        if !expansion.has_more && expansion.stop.is_none() {
            let actions = self.take_action(focus, most)?;
            expansion =
                Expansion { successors: [expansion.successors, actions.successors].concat(), ..actions };
        }
        Ok(expansion)
    }

    fn call_procedure(&mut self, focus: Focus, most: usize) -> Result<Expansion, Stop> {
        let theory = &mut self.reasoner.theory;
        let matches =
            |clause: &Clause| theory.terms.may_unify(theory.terms.arguments(clause.head)[0], focus.step);
        let is_defined = theory.rules.clauses(Functor::PROCEDURE).iter().any(matches);
        let Some(Functor(name, arity)) = theory.terms.functor(focus.step).filter(|_| is_defined) else {
            return Ok(Expansion::default());
        };
        let nil = theory.terms.list(&[]);
        let caller = theory.terms.compound(name, &vec![nil; arity]);
        let body = theory.terms.variable(focus.variables);
        let called = self.followed_by(Focus { caller, ..focus }, &[body]).configuration;
        let answer = self.as_term(called);
        let mut writer = self.writer(Focus { variables: focus.variables + 1, ..focus });
        let goal = writer.goal(Symbol::PROC, &[focus.step, body]);
        let question = writer.question(answer, goal);
        self.ask(&question, focus, most)
    }

    fn take_action(&mut self, focus: Focus, most: usize) -> Result<Expansion, Stop> {
        let Focus { step, rest, .. } = focus;
        let successor = self.reasoner.successor();
        let after = self.reasoner.theory.terms.compound(successor, &[step, rest.situation]);
        let answer = self.as_term(Configuration { situation: after, ..rest });
        let mut writer = self.writer(focus);
        let mut goals = vec![writer.goal(Symbol::POSS, &[step, rest.situation])];
        if !writer.theory.rules.clauses(Functor::DECLARATION).is_empty() {
            goals.insert(0, writer.goal(Symbol::PRIMITIVE_ACTION, &[step]));
        }
        let question = writer.question(answer, Formula::And(goals));
        let mut expansion = self.ask(&question, focus, most)?;
        for Successor { action, configuration } in &mut expansion.successors {
            let taken = *action.insert(self.reasoner.terms().arguments(configuration.situation)[0]);
            if self.merges_states {
                configuration.situation = self.snapshot_after(taken)?;
            }
        }
        Ok(expansion)
    }

    fn snapshot_after(&mut self, action: Term) -> Result<Term, Stop> {
        if !self.reasoner.terms().is_ground(action) || self.reasoner.terms().has_opaque(action) {
            return Err(Stop::undetermined("an action has a variable or a situation in it"));
        }
        let mut after = self.state.clone();
        self.reasoner.progress(&mut after, action)?;
        Ok(self.reasoner.snapshot(&after))
    }

    /// Each plan becomes steps of the program, so the axioms confirm it.
    fn achieve(&mut self, focus: Focus, goal: Term, most: usize) -> Result<Expansion, Stop> {
        let by_steps = self.reasoner.theory.terms.named(ACHIEVE_BY_STEPS, &[goal]);
        let mut found = None;
        if self.uses_the_planner && self.merges_states {
            self.go_to(focus.rest.situation);
            found = self.planner.plans(goal, &self.state, most, self.reasoner)?;
        }
        let Some(Plans { mut plans, are_all }) = found else {
            return Ok(Expansion {
                successors: vec![self.followed_by(focus, &[by_steps])],
                ..Expansion::default()
            });
        };
        let [_, is_met] = self.guards_for(goal);
        plans.iter_mut().for_each(|plan| plan.push(is_met));
        // The planner takes states with the same atoms for one, and later steps may tell them apart.
        if are_all && !plans.is_empty() && !self.reasoner.states_are_sets() {
            plans.push(vec![by_steps]);
        }
        let successors = plans.iter().map(|steps| self.followed_by(focus, steps)).collect();
        Ok(Expansion { successors, has_more: !are_all, stop: None })
    }

    /// The tests that a goal is not met and that it is. Neither binds a variable.
    fn guards_for(&mut self, goal: Term) -> [Term; 2] {
        let terms = &mut self.reasoner.theory.terms;
        let is_unmet = unprovable(goal, terms);
        [is_unmet, unprovable(is_unmet, terms)].map(|test| terms.named(GUARD, &[test]))
    }

    /// Whether a configuration without successors shows why there is no execution.
    pub fn is_informative(&self, configuration: Configuration) -> bool {
        self.focus(configuration)
            .is_some_and(|focus| !matches!(Program::of(focus.step, &self.reasoner.theory), Program::Guard(_)))
    }

    /// Why a configuration has no successor.
    pub fn obstacle(&mut self, configuration: Configuration) -> Result<Option<Obstacle>, Stop> {
        let Some(focus) = self.focus(configuration) else { return Ok(None) };
        let cause = match Program::of(focus.step, &self.reasoner.theory) {
            Program::Test(formula) => Cause::FalseTest(self.false_conjunct(focus, formula)?),
            Program::Achieve(_) => Cause::NoPlan,
            _ => Cause::NoClauseOrNotPossible,
        };
        Ok(Some(Obstacle { step: focus.step, procedure: self.procedure_of(focus), cause }))
    }

    fn false_conjunct(&mut self, focus: Focus, mut formula: Term) -> Result<Term, Stop> {
        let mut so_far = None;
        while let Connective::And(first, others) = Connective::of(formula, self.reasoner.terms()) {
            let together =
                so_far.map_or(first, |before| self.reasoner.theory.terms.named("&", &[before, first]));
            if self.test(focus, together, 1)?.successors.is_empty() {
                return Ok(first);
            }
            so_far = Some(together);
            formula = others;
        }
        Ok(formula)
    }

    /// The successors that are the answers to a question about the situation of a configuration.
    fn ask(&mut self, question: &Clause, focus: Focus, most: usize) -> Result<Expansion, Stop> {
        let mut known = self.start;
        if self.merges_states {
            self.go_to(focus.rest.situation);
            known = &self.state;
        }
        let OrderedAnswers { answers, stop } =
            self.reasoner.first_answers(question, known, most, self.keeps_order)?;
        let successor = |&answer: &Term| {
            let parts = self.reasoner.terms().arguments(answer);
            Successor {
                action: None,
                configuration: Configuration { situation: parts[0], continuation: parts[1] },
            }
        };
        Ok(Expansion {
            successors: answers.iter().map(successor).collect(),
            has_more: answers.len() == most,
            stop,
        })
    }

    fn go_to(&mut self, snapshot: Term) {
        if self.state.situation() != snapshot {
            self.state = self.reasoner.restore(snapshot);
        }
    }

    fn writer(&mut self, focus: Focus) -> QuestionWriter<'_> {
        QuestionWriter::new(&mut self.reasoner.theory, focus.rest.situation, focus.variables)
    }

    fn as_term(&mut self, Configuration { situation, continuation }: Configuration) -> Term {
        self.reasoner.theory.terms.compound(Symbol::SLASH, &[situation, continuation])
    }

    /// None for a final configuration.
    fn focus(&self, Configuration { situation, continuation }: Configuration) -> Option<Focus> {
        let terms = self.reasoner.terms();
        let &[first, others] = terms.arguments(continuation) else { return None };
        let &[step, caller] = terms.arguments(first) else { return None };
        let variables = terms.variable_count(situation).max(terms.variable_count(continuation));
        Some(Focus { step, caller, rest: Configuration { situation, continuation: others }, variables })
    }

    fn procedure_of(&self, focus: Focus) -> Option<Functor> {
        self.reasoner.terms().functor(focus.caller)
    }

    /// The configuration with these steps in place of its first.
    fn followed_by(&mut self, Focus { caller, rest, .. }: Focus, steps: &[Term]) -> Successor {
        let terms = &mut self.reasoner.theory.terms;
        let items: Vec<Term> =
            steps.iter().map(|&step| terms.compound(Symbol::SLASH, &[step, caller])).collect();
        let continuation = terms.chain(Symbol::CONS, &items, rest.continuation);
        Successor { action: None, configuration: Configuration { continuation, ..rest } }
    }
}
