//! The steps and tests of programs as they are written, and the slips among them.

use super::dialect::{CONCURRENT_CONSTRUCTS, refusal};
use super::interpreter::Obstacle;
use super::syntax::{Connective, Program, steps, with_value};
use super::test_goals::{lacks_its_situation, restorers};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::hash::{Map, Set};
use crate::logic::{Functor, Symbol, Term, with_stack};
use crate::syntax::prolog::{places_in_clause, supply_library_for_terms};
use crate::text::is_misspelling;
use crate::theory::{Theory, is_listed, is_unsupported_builtin};
use crate::watch;

/// Looking for what was meant costs as much as reading the theory.
const MOST_SLIPS: usize = 50;

/// The parts of a theory's procedures and of a program.
#[derive(Default)]
pub struct Outline {
    parts: Vec<Part>,
}

/// A step that has no other inside it, or an atom of a test.
struct Part {
    /// With a variable for each name that `pi`, `some` or `all` binds.
    term: Term,
    kind: Kind,
    procedure: Option<Functor>,
    span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Call,
    Test,
    Atom,
}

/// Collects the parts of one program.
struct Reader<'r> {
    theory: &'r mut Theory,
    places: Map<Term, Span>,
    /// For a part whose own place is not known.
    whole: Span,
    procedure: Option<Functor>,
    /// The names that are bound here.
    names: Vec<Term>,
    parts: &'r mut Vec<Part>,
}

impl Outline {
    /// Also supplies the library's predicates that the procedures may call.
    pub fn of_procedures(theory: &mut Theory) -> Self {
        let mut outline = Self::default();
        if !theory.has_procedures() {
            return outline;
        }
        let functors = Functor::FOR_PROGRAMS.into_iter();
        let heads =
            functors.flat_map(|functor| theory.rules.clauses(functor)).map(|clause| clause.head).collect();
        supply_library_for_terms(theory, heads);
        for clause in theory.rules.clauses(Functor::PROCEDURE).to_vec() {
            let (Some(span), &[call, body]) = (clause.span, theory.terms.arguments(clause.head)) else {
                continue;
            };
            outline.add(body, theory.terms.functor(call), span, theory);
        }
        outline
    }

    /// Adds a program that is written at `span`, as the body of a procedure or on its own.
    pub fn add(&mut self, program: Term, procedure: Option<Functor>, span: Span, theory: &mut Theory) {
        let places = places_in_clause(theory, span);
        Reader { theory, places, whole: span, procedure, names: Vec::new(), parts: &mut self.parts }
            .program(program);
    }

    /// Where the step is written, or one like it in the same procedure.
    pub fn place_of(&self, obstacle: &Obstacle, theory: &Theory) -> Option<Span> {
        let mut own =
            self.parts.iter().filter(|part| part.procedure == obstacle.procedure && part.kind != Kind::Atom);
        let is_like = |part: &&Part| theory.terms.may_unify(part.term, obstacle.step);
        let written_out = own.clone().filter(|part| !theory.terms.is_variable(part.term)).find(is_like);
        written_out.or_else(|| own.find(is_like)).map(|part| part.span)
    }

    /// The steps that are neither procedures nor actions, and the tests of what is not defined.
    /// The theory must be that of a reasoner, which knows its fluents.
    pub fn slips(&self, theory: &Theory) -> Vec<Diagnostic> {
        slips_among(self.parts.iter(), theory)
    }

    /// As [`Self::slips`], for the program and the procedures that it may call.
    pub fn slips_within_reach(&self, theory: &Theory) -> Vec<Diagnostic> {
        let mut by_procedure = Map::<Option<Functor>, Vec<&Part>>::default();
        self.parts.iter().for_each(|part| by_procedure.entry(part.procedure).or_default().push(part));
        let mut reached = by_procedure.remove(&None).unwrap_or_default();
        let mut done = 0;
        while let Some(&part) = reached.get(done) {
            if part.kind == Kind::Call {
                reached.extend(by_procedure.remove(&theory.terms.functor(part.term)).unwrap_or_default());
            }
            done += 1;
        }
        slips_among(reached.into_iter(), theory)
    }
}

fn slips_among<'p>(parts: impl Iterator<Item = &'p Part>, theory: &Theory) -> Vec<Diagnostic> {
    let Theory { terms, rules, .. } = theory;
    let known: Set<Functor> = steps(theory).collect();
    let names_no_step = |functor: Functor| {
        let clauses = rules.clauses(functor).iter();
        clauses.map(|clause| terms.arguments(clause.head)[0]).any(|step| terms.is_variable(step))
    };
    let lister =
        if rules.clauses(Functor::DECLARATION).is_empty() { Functor::POSS } else { Functor::DECLARATION };
    let any_step_may_do = names_no_step(Functor::PROCEDURE) || names_no_step(lister);
    let slip = |part: &Part| {
        let functor = terms.functor(part.term)?;
        match part.kind {
            Kind::Call if !known.contains(&functor) && !any_step_may_do => {
                Some(unknown_step(functor, part.span, &known, theory))
            }
            Kind::Atom if !is_defined(part.term, functor, theory) => {
                Some(undefined(functor, part.span, theory))
            }
            Kind::Atom
                if is_listed("\\+/1 not/1", terms.name(functor.0), functor.1)
                    && lacks_its_situation(terms.arguments(part.term)[0], theory) =>
            {
                let message = "this is Prolog's negation, which gives its atom no situation";
                Some(Diagnostic::error(Code::Undefined, part.span, message).advise("negate a test with `-`"))
            }
            _ => None,
        }
    };
    parts.filter_map(slip).take(MOST_SLIPS).collect()
}

fn unknown_step(functor: Functor, span: Span, known: &Set<Functor>, theory: &Theory) -> Diagnostic {
    let name = theory.terms.name(functor.0);
    if is_listed(CONCURRENT_CONSTRUCTS, name, functor.1) {
        let error = Diagnostic::error(Code::OtherDialect, span, refusal("ConGolog or IndiGolog"));
        return if functor.0 == Symbol::CONS { error.advise("join steps with `:`") } else { error };
    }
    let shown = theory.terms.show_functor(functor);
    let hint = hint(name, known.iter().copied(), theory);
    let error = Diagnostic::error(
        Code::UnknownStep,
        span,
        format!("{shown} is neither a procedure nor an action{hint}"),
    );
    match name {
        "if" => error.advise("write if(Test, Then, Else), with ?(true) for a branch that does nothing"),
        "while" => error.advise("write while(Test, Program)"),
        "pi" => error.advise("write pi(name, Program)"),
        "," | ";" => error.advise("join steps with `:`, and choices with `#`"),
        _ if hint.is_empty() && theory.rules.knows(Functor(functor.0, functor.1 + 1)) => {
            error.advise("to test it, write it inside ?( )")
        }
        _ => error,
    }
}

fn is_defined(atom: Term, Functor(name, arity): Functor, theory: &Theory) -> bool {
    let is_control = matches!(name, Symbol::AND | Symbol::OR | Symbol::THEN | Symbol::COLON | Symbol::CUT);
    is_control
        || theory.rules.knows(Functor(name, arity))
        || lacks_its_situation(atom, theory)
        || !restorers(atom, theory).is_empty()
}

fn undefined(functor: Functor, span: Span, theory: &Theory) -> Diagnostic {
    let (name, shown) = (theory.terms.name(functor.0), theory.terms.show_functor(functor));
    let message = match is_unsupported_builtin(name, functor.1) {
        true => format!("{shown} is built into SWI-Prolog, but is not supported here"),
        false => {
            let hint = hint(name, theory.rules.own_predicates().map(|predicate| predicate.functor), theory);
            format!("{shown} is tested here, but is not defined, with a situation or without{hint}")
        }
    };
    Diagnostic::error(Code::Undefined, span, message)
}

/// Names one of these that has the same name, or nearly so.
fn hint(name: &str, known: impl Iterator<Item = Functor>, Theory { terms, .. }: &Theory) -> String {
    let is_alike = |other: &Functor| terms.name(other.0) == name || is_misspelling(terms.name(other.0), name);
    known
        .filter(is_alike)
        .min()
        .map(|it| format!("; did you mean {}?", terms.show_functor(it)))
        .unwrap_or_default()
}

impl Reader<'_> {
    fn program(&mut self, program: Term) {
        watch::tick();
        with_stack(|| match Program::of(program, self.theory) {
            Program::Sequence(first, second) | Program::Choice(first, second) => {
                self.program(first);
                self.program(second);
            }
            Program::Test(test)
            | Program::Guard(test)
            | Program::Achieve(test)
            | Program::AchieveBySteps(test) => {
                self.add(program, Kind::Test);
                self.formula(test);
            }
            Program::If(test, branches) => {
                self.formula(test);
                branches.into_iter().for_each(|branch| self.program(branch));
            }
            Program::While(test, body) => {
                self.formula(test);
                self.program(body);
            }
            Program::Star(body) => self.program(body),
            Program::Pick(name, body) => self.binding(name, |reader| reader.program(body)),
            Program::Call => self.add(program, Kind::Call),
        });
    }

    fn formula(&mut self, formula: Term) {
        with_stack(|| match Connective::of(formula, &self.theory.terms) {
            Connective::And(left, right)
            | Connective::Or(left, right)
            | Connective::Implies(left, right)
            | Connective::Equivalent(left, right) => {
                self.formula(left);
                self.formula(right);
            }
            Connective::Not(inner) => self.formula(inner),
            Connective::Some(name, inner) | Connective::All(name, inner) => {
                self.binding(name, |reader| reader.formula(inner));
            }
            Connective::Atom => self.add(formula, Kind::Atom),
        });
    }

    fn binding(&mut self, name: Term, read: impl FnOnce(&mut Self)) {
        self.names.push(name);
        read(self);
        self.names.pop();
    }

    fn add(&mut self, written: Term, kind: Kind) {
        let terms = &mut self.theory.terms;
        let any = terms.variable(0);
        let term = self.names.iter().fold(written, |term, &name| with_value(term, name, any, terms));
        let span = self.places.get(&written).copied().unwrap_or(self.whole);
        self.parts.push(Part { term, kind, procedure: self.procedure, span });
    }
}
