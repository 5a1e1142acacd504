//! Formulas and terms as they are written, before it is known which names are variables.

use std::ops::Range;

use super::spelling::is_situation_name;
use crate::logic::with_stack;

/// The name of the comparison `∉`, which Prolog lacks.
pub const NOT_MEMBER: &str = "∉";

/// A formula or a term, with the bytes of the document that it takes.
#[derive(Clone, Debug)]
pub struct Expression {
    pub shape: Shape,
    pub parts: Vec<Expression>,
    pub bytes: Range<usize>,
}

/// The outermost sign of an expression.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A variable or a constant.
    Name(String),
    Quoted(String),
    Number(i64),
    /// A predicate or a function, with its arguments as parts.
    Application(String),
    /// A comparison or an operator of arithmetic, by the name that Prolog has for it.
    Comparison(&'static str),
    Arithmetic(&'static str),
    /// Its items, and then its tail if it has one.
    List {
        has_tail: bool,
    },
    Not,
    And,
    Or,
    /// The condition and the consequence.
    Implies,
    /// The consequence and the condition, as in a logic program.
    ImpliedBy,
    Equivalent,
    Exists(Vec<String>),
    ForAll(Vec<String>),
}

impl Expression {
    /// It takes the bytes from its first part to its last.
    pub fn new(shape: Shape, parts: Vec<Self>) -> Self {
        let start = parts.iter().map(|part| part.bytes.start).min().unwrap_or(0);
        let end = parts.iter().map(|part| part.bytes.end).max().unwrap_or(0);
        Self { shape, parts, bytes: start..end }
    }

    pub fn leaf(shape: Shape, bytes: Range<usize>) -> Self {
        Self { shape, parts: Vec::new(), bytes }
    }

    pub fn name(&self) -> Option<&str> {
        if let Shape::Name(name) = &self.shape { Some(name) } else { None }
    }

    /// The name of an atom's predicate or of a term's function, in lower case.
    pub fn symbol(&self) -> Option<String> {
        if let Shape::Application(name) = &self.shape { Some(name.to_lowercase()) } else { None }
    }

    /// The same name as it is written, or nothing.
    pub fn written_symbol(&self) -> &str {
        if let Shape::Application(name) = &self.shape { name } else { "" }
    }

    pub fn is_atom(&self) -> bool {
        matches!(self.shape, Shape::Application(_))
    }

    /// An application may be a term or an atom.
    pub fn is_term(&self) -> bool {
        matches!(
            self.shape,
            Shape::Name(_)
                | Shape::Quoted(_)
                | Shape::Number(_)
                | Shape::Application(_)
                | Shape::Arithmetic(_)
                | Shape::List { .. }
        )
    }

    pub fn is_poss(&self) -> bool {
        self.symbol().is_some_and(|name| name == "poss")
    }

    /// Whether it is `do(…)` or `result(…)`.
    pub fn is_successor(&self) -> bool {
        self.symbol().is_some_and(|name| name == "do" || name == "result")
    }

    pub fn is_initial_situation(&self) -> bool {
        self.name().is_some_and(|name| ["s0", "s_0", "s₀"].contains(&&*name.to_lowercase()))
    }

    /// Whether it is a name such as `s`, `S'` or `s_i`.
    pub fn is_situation_variable(&self) -> bool {
        self.name().is_some_and(is_situation_name) && !self.is_initial_situation()
    }

    /// The `do(a, s)` of an atom about the situation after an action.
    pub fn successor(&self) -> Option<&Self> {
        self.parts.last().filter(|last| self.is_atom() && last.is_successor())
    }

    /// The atom of a literal, and whether the literal is positive.
    pub fn literal(&self) -> Option<(&Self, bool)> {
        match self.shape {
            Shape::Application(_) => Some((self, true)),
            Shape::Not => self.parts[0].literal().map(|(atom, is_positive)| (atom, !is_positive)),
            _ => None,
        }
    }

    pub fn conjuncts(&self) -> Vec<&Self> {
        if self.shape == Shape::And {
            self.parts.iter().flat_map(Self::conjuncts).collect()
        } else {
            vec![self]
        }
    }

    /// This expression and all inside it, from left to right.
    pub fn descendants(&self) -> Vec<&Self> {
        let mut found = Vec::new();
        let mut pending = vec![self];
        while let Some(next) = pending.pop() {
            found.push(next);
            pending.extend(next.parts.iter().rev());
        }
        found
    }

    pub fn contains(&self, test: impl Fn(&Self) -> bool) -> bool {
        self.descendants().into_iter().any(test)
    }

    /// Each occurrence of a name that may be a variable.
    pub fn names(&self) -> Vec<&str> {
        self.descendants().into_iter().filter_map(Self::name).collect()
    }

    pub fn nested_equivalences(&self) -> usize {
        let inside =
            self.parts.iter().map(|part| with_stack(|| part.nested_equivalences())).max().unwrap_or(0);
        inside + usize::from(self.shape == Shape::Equivalent)
    }

    /// The same text for expressions that differ only in their place.
    pub fn fingerprint(&self) -> String {
        self.descendants().iter().map(|part| format!("{:?}{}", part.shape, part.parts.len())).collect()
    }
}
