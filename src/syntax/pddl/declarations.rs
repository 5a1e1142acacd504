//! The types, objects, predicates and functions that a domain and its problem declare.

use super::definition::Definition;
use super::expression::Expression;
use super::names::{constant, free_symbol};
use crate::diagnostic::{Error, Span};
use crate::hash::{Map, Set};
use crate::logic::{Symbol, Term};
use crate::text::{counted, is_misspelling};
use crate::theory::Theory;
use crate::watch;

/// The number of the type that every object has.
pub const OBJECT: usize = 0;

/// A name in a typed list, with the names of its types. There are several of those in an `either`.
type TypedName<'e, 't> = (&'e Expression<'t>, &'e [Expression<'t>]);

/// All that conditions and effects can name.
#[derive(Default)]
pub struct Declarations<'t> {
    pub types: Vec<Type<'t>>,
    type_numbers: Map<&'t str, usize>,
    objects: Map<&'t str, Term>,
    memberships: Set<(Term, usize)>,
    /// The predicates and the functions.
    pub relations: Vec<Relation<'t>>,
    relation_numbers: Map<(&'t str, bool), usize>,
    /// A domain may use objects that only its problems declare, so without a problem any name is one.
    has_problem: bool,
}

/// A type, with all its objects.
pub struct Type<'t> {
    pub name: &'t str,
    parents: Vec<usize>,
    /// Each with the place where it is declared.
    pub objects: Vec<(Term, Span)>,
    /// The name of its predicate, once an axiom has needed that.
    pub symbol: Option<Symbol>,
}

/// A predicate, or a function, which is a static predicate with its value as one more argument.
pub struct Relation<'t> {
    pub name: &'t str,
    /// The name that the theory has for it.
    pub symbol: Symbol,
    pub parameters: Vec<Variable<'t>>,
    pub role: Role,
    /// How many of its atoms hold at the start.
    pub facts: usize,
    pub span: Span,
}

/// What gives a relation its truth.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Static,
    Fluent,
    Derived,
    Function,
}

/// A variable, which may be of any of several types.
#[derive(Clone)]
pub struct Variable<'t> {
    pub name: &'t str,
    pub types: Vec<usize>,
}

impl<'t> Declarations<'t> {
    /// `changed` are the names of the predicates that effects mention.
    pub fn new(
        domain: Definition<'_, 't>,
        problem: Option<Definition<'_, 't>>,
        changed: &Set<&str>,
        theory: &mut Theory,
    ) -> Result<Self, Error> {
        let mut declarations = Self { has_problem: problem.is_some(), ..Self::default() };
        declarations.declare_type("object");
        for (name, parents) in typed_list(domain.items(":types"))? {
            let number = declarations.declare_type(name.name("a type")?);
            for parent in parents {
                let parent = declarations.declare_type(parent.name("a type")?);
                declarations.types[number].parents.push(parent);
            }
        }
        for items in [domain.items(":constants"), problem.map_or(&[][..], |it| it.items(":objects"))] {
            for typed in typed_list(items)? {
                declarations.declare_object(typed, theory)?;
            }
        }
        let derived: Set<&str> =
            domain.sections(":derived").filter_map(|(_, items)| Some(items.first()?.parts()?.0)).collect();
        for predicate in domain.items(":predicates") {
            let role = match predicate.parts() {
                Some((name, _)) if derived.contains(name) => Role::Derived,
                Some((name, _)) if changed.contains(name) => Role::Fluent,
                _ => Role::Static,
            };
            declarations.declare_relation(predicate, role, theory)?;
        }
        for (function, values) in typed_list(domain.items(":functions"))? {
            if let Some(value) = values.iter().find(|value| value.word() != Some("number")) {
                return Err(value.unsupported("a function whose value is no number", ":object-fluents"));
            }
            if function.parts().is_none_or(|(name, _)| name != "total-cost") {
                declarations.declare_relation(function, Role::Function, theory)?;
            }
        }
        Ok(declarations)
    }

    fn declare_type(&mut self, name: &'t str) -> usize {
        watch::tick();
        *self.type_numbers.entry(name).or_insert_with(|| {
            self.types.push(Type { name, parents: Vec::new(), objects: Vec::new(), symbol: None });
            self.types.len() - 1
        })
    }

    fn declare_object(&mut self, (name, types): TypedName<'_, 't>, theory: &mut Theory) -> Result<(), Error> {
        let word = name.name("an object")?;
        let object = constant(word, &[], &mut theory.terms);
        self.objects.insert(word, object);
        let mut pending = self.types_named(types)?;
        pending.push(OBJECT);
        while let Some(number) = pending.pop() {
            watch::tick();
            if self.memberships.insert((object, number)) {
                self.types[number].objects.push((object, name.span));
                pending.extend(&self.types[number].parents);
            }
        }
        Ok(())
    }

    fn declare_relation(
        &mut self,
        atom: &Expression<'t>,
        role: Role,
        theory: &mut Theory,
    ) -> Result<(), Error> {
        let Some([name, parameters @ ..]) = atom.list() else {
            return Err(atom.expected("a name and its variables in brackets, such as `(on ?x ?y)`"));
        };
        let name = name.name("a predicate")?;
        let parameters = self.variables(parameters)?;
        if self.relation_numbers.insert((name, role == Role::Function), self.relations.len()).is_some() {
            return Err(atom.slip(format!("`{name}` is declared already")));
        }
        let arity = parameters.len() + usize::from(role != Role::Static);
        let symbol = free_symbol(name, arity, theory).map_err(|message| atom.slip(message))?;
        self.relations.push(Relation { name, symbol, parameters, role, facts: 0, span: atom.span });
        Ok(())
    }

    /// Reads a list such as `?from ?to - place`.
    pub fn variables(&self, items: &[Expression<'t>]) -> Result<Vec<Variable<'t>>, Error> {
        let variable = |(name, types): TypedName<'_, 't>| {
            let name = name.variable().ok_or_else(|| name.expected("a variable, such as `?x`"))?;
            let types = if types.is_empty() { vec![OBJECT] } else { self.types_named(types)? };
            Ok(Variable { name, types })
        };
        typed_list(items)?.into_iter().map(variable).collect()
    }

    fn types_named(&self, names: &[Expression<'t>]) -> Result<Vec<usize>, Error> {
        let number = |name: &Expression<'t>| {
            let found = self.type_numbers.get(name.name("a type")?).copied();
            found.ok_or_else(|| undeclared(name, "type", self.type_numbers.keys().copied()))
        };
        names.iter().map(number).collect()
    }

    pub fn object(&self, name: &Expression<'t>, theory: &mut Theory) -> Result<Term, Error> {
        let word = name.name("an object")?;
        match self.objects.get(word) {
            Some(&object) => Ok(object),
            None if !self.has_problem => Ok(constant(word, &[], &mut theory.terms)),
            None => Err(undeclared(name, "object", self.objects.keys().copied())),
        }
    }

    /// The number of the predicate or function that an atom with so many arguments is about.
    pub fn relation_of(
        &self,
        atom: &Expression<'t>,
        arguments: usize,
        is_function: bool,
    ) -> Result<usize, Error> {
        let kind = if is_function { "function" } else { "predicate" };
        let Some([name, ..]) = atom.list() else {
            return Err(atom.expected(&format!("a {kind} and its arguments in brackets")));
        };
        let word = name.name(if is_function { "a function" } else { "a predicate" })?;
        let Some(&number) = self.relation_numbers.get(&(word, is_function)) else {
            return Err(undeclared(name, kind, self.relations.iter().map(|relation| relation.name)));
        };
        let wanted = self.relations[number].parameters.len();
        if arguments != wanted {
            return Err(atom
                .slip(format!("`{word}` takes {}, and has {arguments} here", counted(wanted, "argument"))));
        }
        Ok(number)
    }

    pub fn admits(&self, variable: &Variable, object: Term) -> bool {
        variable.types.iter().any(|&number| self.memberships.contains(&(object, number)))
    }

    /// About how many values a variable can have.
    pub fn values_of(&self, variable: &Variable) -> f64 {
        variable.types.iter().map(|&number| self.types[number].objects.len()).sum::<usize>().max(1) as f64
    }
}

/// Reads a list such as `a b - block c`, in which `c` has no type.
fn typed_list<'e, 't>(mut items: &'e [Expression<'t>]) -> Result<Vec<TypedName<'e, 't>>, Error> {
    let mut typed = Vec::new();
    while !items.is_empty() {
        let sign = items.iter().position(|item| item.word() == Some("-"));
        let (names, rest) = items.split_at(sign.unwrap_or(items.len()));
        let types = match rest {
            [] => &[],
            [sign] => return Err(sign.slip("a type must follow this `-`")),
            [_, name, ..] => match name.parts() {
                Some(("either", names)) => names,
                _ => std::slice::from_ref(name),
            },
        };
        typed.extend(names.iter().map(|name| (name, types)));
        items = rest.get(2..).unwrap_or_default();
    }
    Ok(typed)
}

pub fn undeclared<'k>(name: &Expression, kind: &str, known: impl Iterator<Item = &'k str>) -> Error {
    let word = name.word().unwrap_or_default();
    let meant = known.filter(|other| is_misspelling(other, word)).min();
    let hint = meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
    name.slip(format!("the {kind} `{word:.40}` is not declared{hint}"))
}
