//! Turns a question to a domain into a guarded formula that says for which instances the prover would answer yes.
//!
//! It runs the clauses as the prover does, from left to right, but on *symbolic objects*, which stand for any ground
//! term. Where the prover would look up a fact of the instance, it writes an atom and goes on as if that were true.
//! Whatever it cannot follow exactly is an [`Obstacle`], so no formula says more than the theory does.

mod arithmetic;
mod calls;
mod control;
mod substitution;

use std::rc::Rc;

use self::substitution::Substitution;
use super::domain::Domain;
use super::formula::{Guarded, Moment, Relation};
use crate::diagnostic::Span;
use crate::hash::{Map, Set};
use crate::logic::{Formula, Functor, Node, Term, Terms, with_stack};
use crate::theory::start_symbol;

/// The most goals that are run for one question.
const MOST_STEPS: usize = 20_000;
const LOOKING_BACK: &str = "a look at the earlier actions in a situation";

/// One of the two domains that are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Ours,
    Reference,
}

/// Why something was not proved.
#[derive(Clone, Debug)]
pub struct Obstacle {
    /// What the proof cannot follow, as a noun phrase. None if it could follow everything, and failed.
    pub construct: Option<String>,
    /// Where that is written.
    pub place: Option<(Side, Span)>,
}

impl Obstacle {
    pub const NO_PROOF: Self = Self { construct: None, place: None };

    pub fn of(construct: impl Into<String>) -> Self {
        Self { construct: Some(construct.into()), place: None }
    }

    /// Whether the theory may do more with a situation than ask which fluents hold in it.
    pub fn may_hide_history(&self) -> bool {
        self.construct.as_deref() == Some(LOOKING_BACK)
    }

    fn at(mut self, side: Side, span: Option<Span>) -> Self {
        self.place = self.place.or(span.filter(|&span| span != Span::LIBRARY).map(|span| (side, span)));
        self
    }
}

pub type Unfolding = Result<Guarded, Obstacle>;

/// What remains to be proved after a goal.
type Next<'n, 'd> = &'n mut dyn FnMut(&mut Unfolder<'d>) -> Unfolding;

/// A kind of call that a fluent gets at [`Moment::Now`], with some of its arguments unbound.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CallMode {
    pub side: Side,
    pub fluent: Functor,
    /// The call without its situation. Each symbolic object in it is written as the situation is.
    pattern: Term,
}

pub struct Unfolder<'d> {
    /// The terms of both domains. Ours have the numbers that they have at home.
    pub terms: Terms,
    domains: [&'d Domain; 2],
    /// The reference's predicate that says which atoms an instance gives our domain, if that has other names.
    interpretation: Option<Functor>,
    /// The opaque constant for [`Moment::Now`].
    now: Term,
    imported: Map<Term, Term>,
    substitution: Substitution,
    /// The tests whose variables are not bound yet.
    waiting: Vec<(Test<'d>, Scope)>,
    /// The variables that clauses have left open. A negation does not wait for them.
    left_open: Vec<u32>,
    /// How many of those belong to the callers of the present fluent or recursive predicate, and do not count.
    open_outside: usize,
    steps: usize,
    /// The present question has met a cut or a test whose outcome depends on a variable's being unbound.
    is_mode_dependent: bool,
    pub call_modes: Vec<CallMode>,
    /// The relations that the formulas have so far.
    pub relations: Set<Relation>,
}

/// A goal that waits until its variables are bound.
#[derive(Clone, Copy)]
enum Test<'d> {
    /// With the variables that it shares with its clause.
    Negation(&'d Formula, &'d [u32]),
    Inequality(Term),
}

/// One use of a clause.
#[derive(Clone)]
struct Scope {
    side: Side,
    /// The number that the clause's first variable has.
    frame: u32,
    /// Its goals run strictly from left to right.
    is_ordered: bool,
    caller: Option<Rc<Call>>,
    /// How many negations and guards lie between the question and here.
    tests: usize,
}

/// A call that has not returned.
struct Call {
    /// In the terms of the domain that has the predicate.
    predicate: Functor,
    goal: Term,
    scope: Scope,
}

impl<'d> Unfolder<'d> {
    pub fn new(ours: &'d Domain, reference: &'d Domain, interpretation: Option<Functor>) -> Self {
        let mut terms = ours.rules.terms.clone();
        let now = terms.some_situation(&[]);
        Self {
            terms,
            domains: [ours, reference],
            interpretation,
            now,
            imported: Map::default(),
            substitution: Substitution::default(),
            waiting: Vec::new(),
            left_open: Vec::new(),
            open_outside: 0,
            steps: 0,
            is_mode_dependent: false,
            call_modes: Vec::new(),
            relations: Set::default(),
        }
    }

    pub fn domain(&self, side: Side) -> &'d Domain {
        self.domains[side as usize]
    }

    /// A term of one domain, among those of both.
    pub fn import(&mut self, side: Side, term: Term) -> Term {
        match side {
            Side::Ours => term,
            Side::Reference => self.terms.import(&self.domains[1].rules.terms, term, &mut self.imported),
        }
    }

    pub fn import_functor(&mut self, side: Side, functor: Functor) -> Functor {
        match side {
            Side::Ours => functor,
            Side::Reference => self.terms.import_functor(&self.domains[1].rules.terms, functor),
        }
    }

    /// As many new symbolic objects.
    pub fn objects(&mut self, count: usize) -> Vec<Term> {
        (0..count).map(|_| self.substitution.new_object(&mut self.terms)).collect()
    }

    /// A number that no other variable has.
    pub fn new_variable(&mut self) -> u32 {
        self.substitution.new_frame(1)
    }

    /// The situation at a moment, or after an action from there.
    pub fn situation(&mut self, side: Side, moment: Moment, action: Option<Term>) -> Term {
        let successor = self.domain(side).successor;
        let before = match moment {
            Moment::Start => self.terms.compound(start_symbol(successor), &[]),
            Moment::Now => self.now,
        };
        action.map_or(before, |action| self.terms.compound(successor, &[action, before]))
    }

    /// The formula for a call without unbound variables. The predicate is in its own domain's terms.
    pub fn question(&mut self, side: Side, predicate: Functor, arguments: &[Term]) -> Unfolding {
        self.ask(side, predicate, arguments, &mut |_| Ok(Guarded::TRUE))
    }

    /// Two formulas that say of the same objects that the fluent holds of them in a situation: as an answer to a call
    /// in this mode, and when it is asked about by name. None if there can be no difference between the two.
    pub fn answers(&mut self, mode: CallMode, situation: Term) -> Result<Option<[Guarded; 2]>, Obstacle> {
        let frame = self.substitution.new_frame(self.terms.variable_count(mode.pattern));
        let call = self.call_in_mode(mode.pattern, frame);
        let unbound = self.substitution.unbound(call, &self.terms);
        let values = self.objects(unbound.len());
        let instance = self.terms.substituted(call, &mut |number, terms| {
            let place = unbound.iter().position(|&variable| variable as usize == number);
            place.map_or(terms.variable(number), |place| values[place])
        });
        let [asked, named] = [call, instance].map(|it| [self.terms.arguments(it), &[situation]].concat());
        let answers = self.ask(mode.side, mode.fluent, &asked, &mut |it| {
            it.unify(call, instance, &mut |_| Ok(Guarded::TRUE))
        })?;
        if !self.is_mode_dependent {
            return Ok(None);
        }
        Ok(Some([answers, self.question(mode.side, mode.fluent, &named)?]))
    }

    fn call_in_mode(&mut self, pattern: Term, frame: u32) -> Term {
        match self.terms.node(pattern).clone() {
            Node::Opaque(_) => self.objects(1)[0],
            Node::Variable(number) => self.terms.variable((frame + number) as usize),
            Node::Compound(name, arguments) => {
                let each = |&argument: &Term| with_stack(|| self.call_in_mode(argument, frame));
                let arguments: Vec<Term> = arguments.iter().map(each).collect();
                self.terms.compound(name, &arguments)
            }
            _ => pattern,
        }
    }

    fn ask(&mut self, side: Side, predicate: Functor, arguments: &[Term], next: Next<'_, 'd>) -> Unfolding {
        self.steps = 0;
        self.is_mode_dependent = false;
        let Functor(name, _) = self.import_functor(side, predicate);
        let goal = self.terms.compound(name, arguments);
        let scope = Scope { side, frame: 0, is_ordered: false, caller: None, tests: 0 };
        let formula = self.call(predicate, goal, &scope, &mut |it| it.settle(0, next));
        let first = self.domain(side).rules.rules.clauses(predicate).first();
        formula.map_err(|obstacle| obstacle.at(side, first.and_then(|clause| clause.span)))
    }

    /// A term of a clause, with the variables of this use of it.
    fn term(&mut self, term: Term, scope: &Scope) -> Term {
        let term = self.import(scope.side, term);
        self.terms.substituted(term, &mut |number, terms| terms.variable(scope.frame as usize + number))
    }

    fn count_step(&mut self) -> Result<(), Obstacle> {
        self.steps += 1;
        if self.steps > MOST_STEPS { Err(Obstacle::of("rules with so many cases")) } else { Ok(()) }
    }
}
