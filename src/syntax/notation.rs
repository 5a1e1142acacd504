//! A theory in first-order notation.

use crate::diagnostic::Span;
use crate::hash::{Map, Set};
use crate::logic::{
    Clause, FirstOrder, Formula, Functor, Node, Symbol, Term, Terms, Variables, Writer, distinct,
    quoted_if_needed, with_stack,
};
use crate::theory::{ActionTheory, EffectAxiom, Predicate, Role, Theory, start_symbol};

/// How a medium spells logic.
pub struct Style {
    pub and: &'static str,
    pub or: &'static str,
    pub not: &'static str,
    pub implies: &'static str,
    pub differs: &'static str,
    pub exists: &'static str,
    pub for_all: &'static str,
    /// Between a quantifier's variables and its formula.
    pub such_that: &'static str,
    pub if_and_only_if: &'static str,
    pub only_if: &'static str,
    pub variable: fn(&str) -> String,
    /// Any other text of the theory's.
    pub constant: fn(&str) -> String,
}

pub const PLAIN: Style = Style {
    and: " ∧ ",
    or: " ∨ ",
    not: "¬",
    implies: " → ",
    differs: " ≠ ",
    exists: "∃",
    for_all: "∀",
    such_that: " ",
    if_and_only_if: " ≡",
    only_if: " ←",
    variable: str::to_owned,
    constant: str::to_owned,
};

const HEADINGS: [(Role, &str); 7] = [
    (Role::Fact, "Facts"),
    (Role::Rule, "Rules"),
    (Role::Start, "Initial situation"),
    (Role::Declaration, "Actions"),
    (Role::Precondition, "Preconditions"),
    (Role::SuccessorState, "Successor-state axioms"),
    (Role::Goal, "Goal"),
];

/// The axioms that have one role, as text.
pub struct Section {
    pub role: Role,
    pub heading: &'static str,
    pub axioms: Vec<WrittenAxiom>,
}

/// An axiom as text: the head with its connective, then the body, broken into lines at its disjuncts.
pub struct WrittenAxiom {
    pub predicate: Functor,
    pub head: String,
    pub body: Vec<String>,
    /// Where its head and its atoms are written.
    pub spans: Vec<Span>,
}

/// The theory's own clauses by what they say. Free variables are universally quantified.
pub fn sections(program: &Theory, style: &Style) -> Vec<Section> {
    let theory = ActionTheory::new(program);
    let terms = theory.terms;
    let constants = constants(program);
    let mut sections = HEADINGS.map(|(role, heading)| Section { role, heading, axioms: Vec::new() });
    for predicate in theory.predicates().filter(|predicate| !predicate.is_supplied()) {
        let has_cut = theory.axioms_of(predicate.functor).iter().any(|axiom| axiom.condition().is_none());
        for (index, clause) in predicate.clauses().iter().enumerate() {
            let role = theory.role(clause);
            // Logic has no cut, and the clauses after one are not true on their own.
            let (head, body) =
                match theory.axiom(clause).condition().filter(|_| !has_cut || role == Role::Start) {
                    Some(condition) => {
                        let is_closed = role >= Role::Precondition || !predicate.is_open;
                        let is_definition =
                            clause.body.is_some() && is_closed && stands_alone(predicate, index, terms);
                        let printer =
                            Printer { terms, style, names: variable_names(&clause.variables, &constants) };
                        // An atom about `do(a, s)` on its own would be an effect axiom, which says less.
                        if clause.body.is_none() && role != Role::SuccessorState {
                            (printer.fact(clause.head), Vec::new())
                        } else {
                            printer.axiom(clause, &condition, is_definition)
                        }
                    }
                    None => ((style.constant)(&clause.to_prolog(terms)), Vec::new()),
                };
            let written = WrittenAxiom { predicate: predicate.functor, head, body, spans: spans_of(clause) };
            sections[role as usize].axioms.push(written);
        }
    }
    let mut sections = Vec::from(sections);
    let axioms =
        program.effect_axioms.iter().filter_map(|it| effect_axiom(it, &theory, style, &constants)).collect();
    sections.insert(
        Role::SuccessorState as usize,
        Section { role: Role::SuccessorState, heading: "Effect axioms", axioms },
    );
    sections.retain(|section| !section.axioms.is_empty());
    sections
}

fn effect_axiom(
    EffectAxiom { clause, value }: &EffectAxiom,
    theory: &ActionTheory,
    style: &Style,
    constants: &[String],
) -> Option<WrittenAxiom> {
    let axiom = theory.axiom(clause);
    let printer = Printer { terms: theory.terms, style, names: variable_names(&clause.variables, constants) };
    let effect = format!("{}{}", if *value { "" } else { style.not }, printer.atom(clause.head).0);
    let head = match clause.body {
        Some(_) => printer.operand(&axiom.condition()?, Precedence::Disjunction) + style.implies + &effect,
        None => effect,
    };
    Some(WrittenAxiom { predicate: axiom.functor, head, body: Vec::new(), spans: spans_of(clause) })
}

fn spans_of(clause: &Clause) -> Vec<Span> {
    let mut spans = Vec::from_iter(clause.span);
    clause.each_goal(|_, span| spans.push(span));
    spans
}

/// One formula, whose variables have these names by number.
pub fn write(formula: &FirstOrder, variables: &[Box<str>], terms: &Terms, style: &Style) -> String {
    let mut constants = Vec::new();
    let mut occurring = Variables::new();
    for atom in formula.atoms() {
        occurring.extend(terms.variables(atom));
        terms.walk(atom, |term| {
            constants.extend(terms.atom_name(term).map(str::to_owned));
            true
        });
    }
    let written: Vec<Box<str>> = occurring.iter().map(|&number| variables[number as usize].clone()).collect();
    let mut names = vec![String::new(); variables.len()];
    for (&number, name) in occurring.iter().zip(variable_names(&written, &constants)) {
        names[number as usize] = name;
    }
    Printer { terms, style, names }.formula(formula).0
}

/// Whether no other clause can prove an instance of this one's head, which makes it an equivalence.
fn stands_alone(predicate: &Predicate, index: usize, terms: &Terms) -> bool {
    let clauses = predicate.clauses();
    let overlaps = |other: usize| other != index && terms.may_unify(clauses[other].head, clauses[index].head);
    // An implication is always true of a clause, so a huge predicate need not be compared pair by pair.
    (predicate.bodies().nth(100).is_none()) && !(0..clauses.len()).any(overlaps)
}

/// What follows "Constants:", which tells a reader of the axioms which of their names are no variables.
pub fn constant_list(program: &Theory) -> String {
    [vec![program.terms.name(start_symbol(program.successor_symbol())).to_owned()], constants(program)]
        .concat()
        .join(", ")
        .trim_start_matches("[], ")
        .to_owned()
}

/// The constants that stand in the theory's axioms, beside variables. Those that only its facts have are left out.
fn constants(program: &Theory) -> Vec<String> {
    let terms = &program.terms;
    let mut found = Vec::new();
    for clause in program.rules.own_predicates().flat_map(Predicate::clauses) {
        let is_plain = clause.is_ground_fact(terms)
            && terms.arguments(clause.head).last().is_none_or(|&last| {
                terms.arguments(last).len() != 2
                    || terms.functor(last).is_some_and(|it| terms.name(it.0) == "-")
            });
        if !is_plain {
            found.extend(clause.constants(terms));
        }
    }
    found.retain(|name| {
        *name != "s0" && quoted_if_needed(name) == *name && name.starts_with(char::is_alphabetic)
    });
    distinct(found).into_iter().map(str::to_owned).collect()
}

/// Lower-case names, as logic has them, that clash neither with each other nor with a constant.
fn variable_names(variables: &[Box<str>], constants: &[String]) -> Vec<String> {
    if variables.is_empty() {
        return Vec::new();
    }
    let mut taken: Set<String> = constants.iter().cloned().chain(["s0".to_owned()]).collect();
    let mut names: Vec<String> =
        variables.iter().map(|written| written.trim_start_matches('_').to_lowercase()).collect();
    // Named variables choose first, so that an anonymous one never takes their letter.
    let (anonymous, named): (Vec<_>, Vec<_>) = names.iter_mut().partition(|name| name.is_empty());
    let mut numbers = Map::<String, usize>::default();
    for name in named {
        let stem = name.clone();
        while !taken.insert(name.clone()) {
            *name = format!(
                "{stem}{}",
                numbers.entry(stem.clone()).and_modify(|number| *number += 1).or_insert(1)
            );
        }
    }
    let letters = ["x", "y", "z", "u", "v", "w"].map(str::to_owned);
    let spare = letters.into_iter().chain((1..).map(|number| format!("x{number}")));
    anonymous
        .into_iter()
        .zip(spare.filter(|name| !taken.contains(name)))
        .for_each(|(name, spare)| *name = spare);
    names
}

struct Printer<'a> {
    terms: &'a Terms,
    style: &'a Style,
    /// By variable.
    names: Vec<String>,
}

/// How tightly the outermost connective of a written formula binds.
#[derive(PartialEq, PartialOrd)]
enum Precedence {
    Implication,
    Disjunction,
    Conjunction,
    Equation,
    Atom,
}

type Written = (String, Precedence);

impl Printer<'_> {
    fn fact(&self, head: Term) -> String {
        let variables = self.terms.variables(head);
        if variables.is_empty() {
            self.atom(head).0
        } else {
            self.quantified(self.style.for_all, &variables, &FirstOrder::Atom(head, Span::LIBRARY)).0
        }
    }

    /// The head with its connective, and the lines of the body.
    fn axiom(&self, clause: &Clause, condition: &FirstOrder, is_definition: bool) -> (String, Vec<String>) {
        let branches = match (clause.body_or_true(), condition) {
            (Formula::Or(_), FirstOrder::Or(branches)) if branches.len() > 1 => branches,
            _ => std::slice::from_ref(condition),
        };
        let lines = branches.iter().enumerate().map(|(index, branch)| {
            let or = if index == 0 { "" } else { self.style.or.trim_start() };
            format!("{or}{}", self.operand(branch, Precedence::Disjunction))
        });
        let connective = if is_definition { self.style.if_and_only_if } else { self.style.only_if };
        (self.atom(clause.head).0 + connective, lines.collect())
    }

    fn formula(&self, formula: &FirstOrder) -> Written {
        let style = self.style;
        with_stack(|| match formula {
            FirstOrder::Atom(term, _) => self.atom(*term),
            FirstOrder::And(parts) if parts.is_empty() => ((style.constant)("true"), Precedence::Atom),
            FirstOrder::Or(parts) if parts.is_empty() => ((style.constant)("false"), Precedence::Atom),
            FirstOrder::And(parts) => (self.joined(parts, style.and), Precedence::Conjunction),
            FirstOrder::Or(parts) => (self.joined(parts, style.or), Precedence::Disjunction),
            FirstOrder::Not(inner) => self.negation(inner),
            FirstOrder::Implies(sides) => {
                let sides = sides.each_ref().map(|side| self.operand(side, Precedence::Disjunction));
                (sides.join(style.implies), Precedence::Implication)
            }
            FirstOrder::Exists(variables, inner) => self.quantified(style.exists, variables, inner),
            FirstOrder::ForAll(variables, inner) => self.quantified(style.for_all, variables, inner),
        })
    }

    /// In brackets, unless it binds at least as tightly as its place needs.
    fn operand(&self, formula: &FirstOrder, needed: Precedence) -> String {
        let (text, precedence) = self.formula(formula);
        if precedence >= needed { text } else { format!("({text})") }
    }

    fn negation(&self, inner: &FirstOrder) -> Written {
        if let FirstOrder::Atom(term, _) = *inner
            && let Some((Symbol::EQUALS, &[left, right])) = self.terms.parts(term)
        {
            return ([self.term(left), self.term(right)].join(self.style.differs), Precedence::Equation);
        }
        (format!("{}{}", self.style.not, self.operand(inner, Precedence::Atom)), Precedence::Atom)
    }

    fn joined(&self, parts: &[FirstOrder], connective: &str) -> String {
        let parts: Vec<String> = parts.iter().map(|part| self.operand(part, Precedence::Equation)).collect();
        parts.join(connective)
    }

    fn quantified(&self, quantifier: &str, variables: &Variables, inner: &FirstOrder) -> Written {
        let names: Vec<String> = variables.iter().map(|&number| self.variable(number)).collect();
        let inner = self.operand(inner, Precedence::Atom);
        (format!("{quantifier}{}{}{inner}", names.join(", "), self.style.such_that), Precedence::Atom)
    }

    fn atom(&self, term: Term) -> Written {
        let (name, arguments) = self.terms.parts(term).unwrap_or((Symbol::TRUE, &[]));
        let is_infix =
            arguments.len() == 2 && self.terms.operators.roles(self.terms.name(name)).infix.is_some();
        let text = self.term(term);
        match name {
            _ if arguments.is_empty() => (text + &(self.style.constant)("()"), Precedence::Atom),
            Symbol::POSS => (text.replacen("poss", "Poss", 1), Precedence::Atom),
            _ => (text, if is_infix { Precedence::Equation } else { Precedence::Atom }),
        }
    }

    fn term(&self, term: Term) -> String {
        // The writer escapes every control character, so this one can only be ours.
        const MARK: char = '\0';
        let marked = |term: Term| match self.terms.node(term) {
            Node::Variable(number) => Some(format!("{MARK}{}{MARK}", self.names[*number as usize])),
            _ => None,
        };
        let text = Writer::spaced(self.terms, &marked).term(term);
        let spellings = [self.style.constant, self.style.variable].into_iter().cycle();
        text.split(MARK)
            .zip(spellings)
            .filter(|(piece, _)| !piece.is_empty())
            .map(|(piece, spell)| spell(piece))
            .collect()
    }

    fn variable(&self, number: u32) -> String {
        (self.style.variable)(&self.names[number as usize])
    }
}
