//! Propositional formulas over ground fluents, kept in a small normal form.

use crate::logic::Term;

/// A propositional formula. Negation stands only on atoms, and no `All` or `Any` has another of its kind inside or a single part.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Condition {
    /// An atom without its situation, and the value that it must have.
    Is(Term, bool),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Condition {
    pub const TRUE: Self = Self::All(Vec::new());
    pub const FALSE: Self = Self::Any(Vec::new());

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Self::All(inner) => flat.extend(inner),
                _ if part == Self::FALSE => return part,
                _ => flat.push(part),
            }
        }
        flat.sort();
        flat.dedup();
        let clash = |pair: &[Self]| matches!(pair, [Self::Is(a, _), Self::Is(b, _)] if a == b);
        match flat.len() {
            1 => flat.remove(0),
            _ if flat.windows(2).any(clash) => Self::FALSE,
            _ => Self::All(flat),
        }
    }

    /// What all the alternatives ask for is moved in front of them, where it is tested once.
    pub fn any(alternatives: Vec<Self>) -> Self {
        let Some(first) = alternatives.first() else { return Self::FALSE };
        let is_common =
            |part: &&Self| alternatives.iter().all(|other| other.conjuncts().binary_search(part).is_ok());
        let common: Vec<Self> = first.conjuncts().iter().filter(is_common).cloned().collect();
        let none_of_the_rest = Self::all(alternatives.iter().map(|alternative| {
            let rest = alternative.conjuncts().iter().filter(|part| common.binary_search(part).is_err());
            Self::all(rest.cloned()).negated()
        }));
        Self::all(common.into_iter().chain([none_of_the_rest.negated()]))
    }

    pub fn negated(self) -> Self {
        let each_negated = |parts: Vec<Self>| {
            let mut parts: Vec<Self> = parts.into_iter().map(Self::negated).collect();
            parts.sort();
            parts
        };
        match self {
            Self::Is(atom, value) => Self::Is(atom, !value),
            Self::All(parts) => Self::Any(each_negated(parts)),
            Self::Any(parts) => Self::All(each_negated(parts)),
        }
    }

    pub fn size(&self) -> usize {
        match self {
            Self::Is(..) => 1,
            Self::All(parts) | Self::Any(parts) => parts.iter().map(Self::size).sum(),
        }
    }

    /// Its conjuncts, in sorted order.
    pub fn conjuncts(&self) -> &[Self] {
        if let Self::All(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    /// The atoms whose values it fixes outright.
    pub fn literals(&self) -> impl Iterator<Item = (Term, bool)> {
        self.conjuncts()
            .iter()
            .filter_map(|part| if let Self::Is(atom, value) = part { Some((*atom, *value)) } else { None })
    }

    /// Visits every literal, however deep.
    pub fn each_literal(&self, visit: &mut impl FnMut(Term, bool)) {
        match self {
            Self::Is(atom, value) => visit(*atom, *value),
            Self::All(parts) | Self::Any(parts) => parts.iter().for_each(|part| part.each_literal(visit)),
        }
    }

    /// What is left of it where some atoms' values are known.
    pub fn given(&self, known: &impl Fn(Term) -> Option<bool>) -> Self {
        match self {
            Self::Is(atom, value) => match known(*atom) {
                None => self.clone(),
                Some(actual) if actual == *value => Self::TRUE,
                Some(_) => Self::FALSE,
            },
            Self::All(parts) => Self::all(parts.iter().map(|part| part.given(known))),
            Self::Any(parts) => Self::any(parts.iter().map(|part| part.given(known)).collect()),
        }
    }
}
