//! Turns the formulas and terms of a document into those of a theory.

use super::assertion::Assertion;
use super::expression::{Expression, NOT_MEMBER, Shape};
use super::names::{NameKind, Names};
use super::slips::other_spelling;
use super::spelling::prolog_name;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::hash::{Map, Set};
use crate::logic::{FirstOrder, Symbol, Term, Terms, Variables};

/// Translates the assertions of one document, one at a time.
pub struct Translator<'a> {
    pub terms: &'a mut Terms,
    pub remarks: Vec<Diagnostic>,
    pub successor: Symbol,
    /// The names of the present clause's variables, by number.
    pub variables: Vec<Box<str>>,
    /// The constants that are written with a capital.
    pub capitalised_constants: Set<String>,
    /// One note says it for the whole document.
    pub has_noted_a_free_variable: bool,
    names: &'a Names,
    source: u32,
    /// The first spelling of each predicate and function, by its name in lower case.
    spellings: Map<String, String>,
    /// The spellings that a remark has been made on.
    remarked: Set<String>,
    /// The kind of each name in the present assertion.
    kinds: Map<String, NameKind>,
    /// The variable that each name stands for, the innermost last.
    scope: Map<String, Vec<Term>>,
}

impl<'a> Translator<'a> {
    pub fn new(terms: &'a mut Terms, names: &'a Names, source: u32, successor: Symbol) -> Self {
        Self {
            terms,
            remarks: Vec::new(),
            successor,
            variables: Vec::new(),
            capitalised_constants: Set::default(),
            has_noted_a_free_variable: false,
            names,
            source,
            spellings: Map::default(),
            remarked: Set::default(),
            kinds: Map::default(),
            scope: Map::default(),
        }
    }

    /// From now on, names mean what they do in this assertion.
    pub fn enter(&mut self, assertion: &Assertion) {
        self.kinds = self.names.kinds_in(assertion);
        self.scope.clear();
    }

    pub fn formula(&mut self, expression: &Expression) -> FirstOrder {
        let parts = &expression.parts;
        let span = self.span(expression);
        let mut implication = |from: usize, to: usize| {
            FirstOrder::Implies(Box::new([from, to].map(|side| self.formula(&parts[side]))))
        };
        match &expression.shape {
            Shape::Implies => implication(0, 1),
            Shape::ImpliedBy => implication(1, 0),
            Shape::Equivalent => FirstOrder::And(vec![implication(0, 1), implication(1, 0)]),
            Shape::Not => self.formula(&parts[0]).negated(),
            Shape::And => FirstOrder::And(parts.iter().map(|part| self.formula(part)).collect()),
            Shape::Or => FirstOrder::Or(parts.iter().map(|part| self.formula(part)).collect()),
            Shape::Exists(names) => self.quantified(FirstOrder::Exists, names, &parts[0]),
            Shape::ForAll(names) => self.quantified(FirstOrder::ForAll, names, &parts[0]),
            Shape::Comparison("\\=") => FirstOrder::Atom(self.comparison("=", parts), span).negated(),
            Shape::Comparison(NOT_MEMBER) => {
                FirstOrder::Atom(self.comparison("member", parts), span).negated()
            }
            Shape::Comparison(name) => FirstOrder::Atom(self.comparison(name, parts), span),
            Shape::Name(name) if name.eq_ignore_ascii_case("true") => FirstOrder::TRUE,
            Shape::Name(_) => FirstOrder::FALSE,
            _ => self.atom(expression),
        }
    }

    /// Arithmetic in an argument is computed, so `at(n - 1, s)` is `∃v (at(v, s) ∧ n = v + 1)`.
    fn atom(&mut self, expression: &Expression) -> FirstOrder {
        let written = self.term(expression);
        let first = self.variables.len() as u32;
        let mut conjuncts = Vec::new();
        let atom = self.without_arithmetic(written, &mut |translator, value, sum| {
            conjuncts.push(FirstOrder::Atom(translator.solved(value, sum), translator.span(expression)));
        });
        let atom = FirstOrder::Atom(atom, self.span(expression));
        if conjuncts.is_empty() {
            return atom;
        }
        conjuncts.insert(0, atom);
        FirstOrder::And(conjuncts)
            .quantified(FirstOrder::Exists, (first..self.variables.len() as u32).collect())
    }

    /// The term with a new variable for each piece of arithmetic in it. `define` gets each variable with its piece.
    pub fn without_arithmetic(&mut self, term: Term, define: &mut dyn FnMut(&mut Self, Term, Term)) -> Term {
        let Some((name, arguments)) = self.terms.parts(term).filter(|_| !self.terms.is_ground(term)) else {
            return term;
        };
        let mut arguments = arguments.to_vec();
        // `x-y` is how Prolog writes a pair.
        let is_pair = self.terms.name(name) == "-" && arguments.iter().all(|&it| self.terms.is_variable(it));
        if self.is_arithmetic(term) && !is_pair {
            let value = self.fresh_variable("v");
            define(self, value, term);
            return value;
        }
        if name == Symbol::CONS {
            return term;
        }
        for argument in &mut arguments {
            *argument = self.without_arithmetic(*argument, define);
        }
        self.terms.compound(name, &arguments)
    }

    /// The goal that `value` equals `sum`. For `n + 1` and the like it computes `n`, which nothing else may have bound.
    fn solved(&mut self, value: Term, sum: Term) -> Term {
        if let Some((operator, &[variable, step])) = self.terms.parts(sum)
            && self.terms.is_variable(variable)
            && self.terms.is_ground(step)
            && let Some(inverse) =
                [("+", "-"), ("-", "+")].iter().find(|it| it.0 == self.terms.name(operator))
        {
            let undone = self.terms.named(inverse.1, &[value, step]);
            return self.terms.named("is", &[variable, undone]);
        }
        self.terms.named("is", &[value, sum])
    }

    fn is_arithmetic(&self, term: Term) -> bool {
        self.terms.parts(term).is_some_and(|(name, operands)| {
            let has_no_constant = operands.iter().all(|&operand| self.terms.atom_name(operand).is_none());
            operands.len() == 2
                && ["+", "-", "*", "/", "//", "mod"].contains(&self.terms.name(name))
                && has_no_constant
        })
    }

    /// An equation with arithmetic on one side computes it.
    fn comparison(&mut self, name: &str, sides: &[Expression]) -> Term {
        let [left, right] = [0, 1].map(|side| self.term(&sides[side]));
        match (name, self.is_arithmetic(left), self.is_arithmetic(right)) {
            ("=", false, false) => self.terms.compound(Symbol::EQUALS, &[left, right]),
            ("=", false, true) => self.terms.named("is", &[left, right]),
            ("=", true, false) => self.terms.named("is", &[right, left]),
            ("=", true, true) => self.terms.named("=:=", &[left, right]),
            // `x ∈ Place` is `Place(x)`.
            ("member", ..) if sides[1].name().is_some() && !self.terms.is_variable(right) => {
                let sort = Expression {
                    shape: Shape::Application(sides[1].name().unwrap_or_default().into()),
                    ..sides[1].clone()
                };
                let sort = self.symbol(&sort);
                self.terms.compound(sort, &[left])
            }
            _ => self.terms.named(name, &[left, right]),
        }
    }

    /// The equations under which an expression is this term. A variable that is new simply names its part of the term.
    pub fn matching(&mut self, expression: &Expression, term: Term) -> Vec<FirstOrder> {
        let arguments = self.terms.arguments(term).to_vec();
        if expression.is_atom() && !self.terms.is_variable(term) {
            self.require_situation(expression);
            return expression
                .parts
                .iter()
                .zip(arguments)
                .flat_map(|(part, argument)| self.matching(part, argument))
                .collect();
        }
        if let Some(name) = self.variable_name(expression).filter(|name| !self.is_in_scope(name)) {
            self.scope.insert(name.into(), vec![term]);
            return Vec::new();
        }
        let span = self.span(expression);
        let written = self.term(expression);
        let mut equations = Vec::new();
        let written = self.without_arithmetic(written, &mut |translator, value, sum| {
            equations.push(FirstOrder::Atom(translator.terms.named("is", &[value, sum]), span));
        });
        if written != term {
            equations
                .insert(0, FirstOrder::Atom(self.terms.compound(Symbol::EQUALS, &[term, written]), span));
        }
        equations
    }

    /// The name of an expression that is a variable in the present assertion.
    pub fn variable_name<'e>(&self, expression: &'e Expression) -> Option<&'e str> {
        let is_variable = |name: &&str| self.kind_of(name) != NameKind::Constant && !name.contains('-');
        expression.name().filter(is_variable).filter(|_| !expression.is_initial_situation())
    }

    fn kind_of(&self, name: &str) -> NameKind {
        self.kinds.get(name).copied().unwrap_or(NameKind::Constant)
    }

    fn quantified(
        &mut self,
        quantifier: fn(Variables, Box<FirstOrder>) -> FirstOrder,
        names: &[String],
        scope: &Expression,
    ) -> FirstOrder {
        let variables = (self.variables.len() as u32..).take(names.len()).collect();
        for name in names {
            let variable = self.fresh_variable(name);
            self.scope.entry(name.clone()).or_default().push(variable);
        }
        let inner = self.formula(scope);
        for name in names {
            self.scope.get_mut(name).and_then(Vec::pop);
        }
        inner.quantified(quantifier, variables)
    }

    pub fn term(&mut self, expression: &Expression) -> Term {
        let mut parts: Vec<Term> = expression.parts.iter().map(|part| self.term(part)).collect();
        match &expression.shape {
            _ if expression.is_initial_situation() => self.terms.compound(Symbol::S0, &[]),
            Shape::Name(name) => self.named(name, expression),
            Shape::Quoted(name) => self.terms.named(name, &[]),
            Shape::Number(value) => self.terms.integer(*value),
            Shape::Arithmetic(name) | Shape::Comparison(name) => self.terms.named(name, &parts),
            Shape::List { has_tail } => match parts.pop_if(|_| *has_tail) {
                Some(tail) => self.terms.chain(Symbol::CONS, &parts, tail),
                None => self.terms.list(&parts),
            },
            _ => {
                if self.require_situation(expression) {
                    parts.push(self.variable("s"));
                }
                let name = self.symbol(expression);
                self.terms.compound(name, &parts)
            }
        }
    }

    /// Remarks on a `do` or a Poss that has an action and no situation, and returns whether it is one.
    fn require_situation(&mut self, application: &Expression) -> bool {
        let lacks_it = (application.is_successor() || application.is_poss()) && application.parts.len() == 1;
        if lacks_it {
            let remark = Diagnostic::warning(
                Code::MendedFormula,
                self.span(application),
                "the situation is missing here, and s is taken for it",
            );
            self.remarks.push(remark.advise("add it as the last argument"));
        }
        lacks_it
    }

    fn named(&mut self, name: &str, place: &Expression) -> Term {
        if let Some((rest, last)) = name.rsplit_once('-').filter(|_| name.matches('-').count() < 20) {
            // `n-1` is arithmetic, and `crate-a` is one constant, which Prolog writes with its operator.
            let first = name.split('-').next().unwrap_or(name);
            let is_arithmetic = self.is_in_scope(first) || self.kind_of(first) == NameKind::Variable;
            let pieces = [rest, last].map(|piece| match piece.parse() {
                Ok(number) => self.terms.integer(number),
                Err(_) if is_arithmetic || piece.contains('-') => self.named(piece, place),
                Err(_) => self.terms.named(&prolog_name(piece), &[]),
            });
            return self.terms.named("-", &pieces);
        }
        match self.kind_of(name) {
            _ if name == "_" => self.fresh_variable(name),
            _ if self.is_in_scope(name) => self.variable(name),
            NameKind::Variable => self.variable(name),
            NameKind::Either => {
                let message =
                    format!("{name} is an object of the facts, and here it may as well be a variable");
                let advice = format!(
                    "quantify it or give it another name; or list it after `Constants:` if the object {name} is meant"
                );
                self.remarks
                    .push(Diagnostic::error(Code::AmbiguousName, self.span(place), message).advise(advice));
                self.variable(name)
            }
            NameKind::Constant => {
                let names = self.names;
                if name.starts_with(char::is_uppercase) {
                    self.capitalised_constants.insert(name.into());
                }
                self.note_spelling(name, names.spelling_of(name), place);
                self.terms.named(&prolog_name(names.spelling_of(name)), &[])
            }
        }
    }

    /// The symbol of a predicate or a function. Spellings that differ only in case are one.
    pub fn symbol(&mut self, application: &Expression) -> Symbol {
        let Shape::Application(name) = &application.shape else { return Symbol::NIL };
        if application.is_successor() {
            return self.successor;
        }
        let first = self.spellings.entry(name.to_lowercase()).or_insert(name.clone()).clone();
        if name.eq_ignore_ascii_case("goal") || application.is_poss() {
            return self.terms.symbol(&name.to_lowercase());
        }
        self.note_spelling(name, &first, application);
        self.terms.symbol(&prolog_name(&first))
    }

    fn note_spelling(&mut self, name: &str, first: &str, place: &Expression) {
        if name != first && self.remarked.insert(name.into()) {
            self.remarks.push(other_spelling(name, first, self.span(place)));
        }
    }

    pub fn is_in_scope(&self, name: &str) -> bool {
        self.scope.get(name).is_some_and(|variables| !variables.is_empty())
    }

    fn variable(&mut self, name: &str) -> Term {
        if !self.is_in_scope(name) {
            let variable = self.fresh_variable(name);
            self.scope.insert(name.into(), vec![variable]);
        }
        self.scope[name][self.scope[name].len() - 1]
    }

    pub fn fresh_variable(&mut self, name: &str) -> Term {
        self.variables.push(name.into());
        self.terms.variable(self.variables.len() - 1)
    }

    pub fn span(&self, expression: &Expression) -> Span {
        Span::new(self.source, expression.bytes.clone())
    }
}
