//! A theory as a logic program: its terms, its clauses by predicate, and the texts they came from.

use std::ops::Range;
use std::sync::Arc;

use super::builtins::{Builtin, Extension};
use super::predicate::Predicate;
use super::vocabulary::new_terms;
use crate::diagnostic::{Code, Diagnostic, Error, Severity, Span};
use crate::hash::{Map, Set};
use crate::limits::{PREDICATES, TOO_MANY_PREDICATES};
use crate::logic::{Clause, Formula, Functor, Symbol, Term, Terms};
use crate::watch;

/// A theory as the logic program that a front end has made of it. `ActionTheory` says what its clauses are for.
pub struct Theory {
    /// The name of the file that was loaded last, not counting those that it consults.
    pub name: String,
    pub terms: Terms,
    pub rules: Rules,
    pub sources: Vec<Arc<Source>>,
    /// What the front end has to say about text that it read by a guess. If one is an error, only `check` goes on.
    pub remarks: Vec<Diagnostic>,
    /// What the author says of effects beside the successor-state axioms. They are checked, and never used in a proof.
    pub effect_axioms: Vec<EffectAxiom>,
    /// The fluents whose successor-state axiom was made from effect axioms, and not written.
    pub constructed_fluents: Vec<Functor>,
    /// The constants that a document in logic writes with a capital, as it writes them.
    pub capitalised_constants: Set<String>,
    /// The front end knows that no axiom makes a new object, so grounding ends.
    pub is_finite: bool,
    /// The theory itself asks for the least cost, rather than the fewest actions.
    pub minimises_cost: bool,
}

/// Says that where the clause's body holds, its head has this truth value. The head is about `do(A, S)`.
#[derive(Clone)]
pub struct EffectAxiom {
    pub clause: Clause,
    pub value: bool,
}

/// One text that a theory was read from.
#[derive(Clone)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// What a listing of the whole theory leaves out of `text`, in order: its consults, and replaced clauses.
    pub omitted: Vec<Range<usize>>,
}

/// The clauses of a theory by predicate, and the predicates that are built in.
#[derive(Clone)]
pub struct Rules {
    /// In order of first mention.
    pub(super) predicates: Vec<Predicate>,
    meanings: Map<Functor, Meaning>,
    pub semantics: Semantics,
}

/// What the clauses of a theory mean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Semantics {
    /// What Prolog answers about ground goals, except that a test waits until its variables are bound.
    Prolog,
    /// Goals run strictly from left to right, every relation is a set of ground atoms, and a variable that nothing
    /// binds is an error.
    Datalog,
}

/// What a functor names: a built-in predicate, or the one at this place in [`Rules::predicates`].
#[derive(Clone, Copy)]
pub enum Meaning {
    Builtin(Builtin),
    Defined(usize),
}

impl Default for Theory {
    fn default() -> Self {
        Self::new(new_terms())
    }
}

impl Clone for Theory {
    fn clone(&self) -> Self {
        let clauses: usize = self.rules.predicates.iter().map(|it| size_of_val(it.clauses())).sum();
        watch::require_room(self.terms.bytes() + clauses);
        Self {
            name: self.name.clone(),
            terms: self.terms.clone(),
            rules: self.rules.clone(),
            sources: self.sources.clone(),
            remarks: self.remarks.clone(),
            effect_axioms: self.effect_axioms.clone(),
            constructed_fluents: self.constructed_fluents.clone(),
            capitalised_constants: self.capitalised_constants.clone(),
            is_finite: self.is_finite,
            minimises_cost: self.minimises_cost,
        }
    }
}

impl Theory {
    /// A theory without clauses.
    pub fn new(mut terms: Terms) -> Self {
        let meanings = Builtin::ALL
            .iter()
            .map(|&(name, arity, builtin)| (Functor(terms.symbol(name), arity), Meaning::Builtin(builtin)))
            .collect();
        Self {
            name: String::new(),
            terms,
            rules: Rules { predicates: Vec::new(), meanings, semantics: Semantics::Prolog },
            sources: Vec::new(),
            remarks: Vec::new(),
            effect_axioms: Vec::new(),
            constructed_fluents: Vec::new(),
            capitalised_constants: Set::default(),
            is_finite: false,
            minimises_cost: false,
        }
    }

    /// Adds a clause. Its head must be a compound or an atom that is not built in.
    pub fn add(&mut self, clause: Clause) -> Result<(), String> {
        let functor = self.terms.functor(clause.head).ok_or("a clause must start with a name")?;
        self.declare(functor)?.add(clause);
        Ok(())
    }

    /// Puts a clause with the same head in place of the one that starts at its span.
    pub fn rewrite(&mut self, clause: &Clause) {
        if let Some(Ok(predicate)) = self.terms.functor(clause.head).map(|it| self.declare(it)) {
            predicate.rewrite(clause);
        }
    }

    /// Takes out the author's clauses that pass a test. Their predicates stay known.
    pub fn remove_clauses(&mut self, mut test: impl FnMut(&Clause, &Terms) -> bool) {
        for predicate in self.rules.predicates.iter_mut().filter(|predicate| !predicate.is_library) {
            predicate.retain(|clause| !test(clause, &self.terms));
        }
    }

    /// Makes a predicate known, so that it is false rather than a mistake while it has no clauses.
    pub fn declare(&mut self, functor: Functor) -> Result<&mut Predicate, String> {
        watch::tick();
        let Rules { predicates, meanings, .. } = &mut self.rules;
        if predicates.len() >= PREDICATES && !meanings.contains_key(&functor) {
            return Err(TOO_MANY_PREDICATES.into());
        }
        let meaning = meanings.entry(functor).or_insert_with(|| {
            predicates.push(Predicate::new(functor));
            Meaning::Defined(predicates.len() - 1)
        });
        match *meaning {
            Meaning::Defined(index) => Ok(&mut predicates[index]),
            Meaning::Builtin(_) => {
                Err(format!("{} is built in and cannot be redefined", self.terms.show_functor(functor)))
            }
        }
    }

    /// Declares a predicate even if Prolog has it built in, as a file may do with `succ/2`.
    pub fn declare_over_builtin(&mut self, functor: Functor) -> Result<(), String> {
        if matches!(self.rules.meaning(functor), Some(Meaning::Builtin(_))) {
            self.rules.meanings.remove(&functor);
        }
        self.declare(functor).map(drop)
    }

    /// Gives a functor the meaning of the built-in predicate that is written alike. False if there is none.
    pub fn adopt_builtin(&mut self, functor: Functor) -> bool {
        let Functor(name, arity) = self.terms.written_functor(functor);
        let found = Builtin::ALL.iter().find(|entry| (entry.0, entry.1) == (self.terms.name(name), arity));
        if let Some(&(.., builtin)) = found {
            self.rules.meanings.insert(functor, Meaning::Builtin(builtin));
        }
        found.is_some()
    }

    /// Builds in a predicate that the theory's own language has, in place of any that Prolog has.
    pub fn add_builtin(&mut self, functor: Functor, extension: Extension) {
        self.rules.meanings.insert(functor, Meaning::Builtin(Builtin::Extension(extension)));
    }

    /// The functor that makes a situation of an action and the one before: `do`, `result`, or a list's.
    pub fn successor_symbol(&self) -> Symbol {
        let last_arguments = || {
            let heads = self.rules.own_predicates().flat_map(Predicate::clauses).map(|clause| clause.head);
            heads.filter_map(|head| self.terms.functor(*self.terms.arguments(head).last()?))
        };
        let is_used = |&name: &Symbol| last_arguments().any(|last| last == Functor(name, 2));
        [Symbol::DO, Symbol::RESULT, Symbol::CONS].into_iter().find(is_used).unwrap_or(Symbol::DO)
    }

    /// Whether it gives actions costs of their own.
    pub fn has_costs(&self) -> bool {
        !self.rules.clauses(Functor::ACTION_COST).is_empty()
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        let clauses: usize = self.rules.predicates.iter().map(|predicate| predicate.clauses().len()).sum();
        100 * self.terms.count()
            + 2 * size_of::<Clause>() * clauses
            + self.sources.iter().map(|source| source.text.len()).sum::<usize>()
    }

    pub fn reject_guesses(&self) -> Result<(), Error> {
        let errors = self.remarks.iter().filter(|remark| remark.severity() == Severity::Error);
        Error::first_of(errors.map(|remark| self.locate_with_advice(remark)).collect())
    }

    /// A diagnostic about this theory with its file and line, and with its advice in its message.
    pub fn locate_with_advice(&self, diagnostic: &Diagnostic) -> Diagnostic {
        self.locate(diagnostic.clone().with_advice_in_message())
    }

    /// An error at a span, or about the whole theory without one.
    pub fn error(&self, span: Option<Span>, message: impl Into<String>) -> Error {
        self.locate(Error::error(Code::Unreadable, span, message))
    }

    /// Finds the file and line of a diagnostic's span, unless it already has its file.
    pub fn locate(&self, diagnostic: Diagnostic) -> Diagnostic {
        if !diagnostic.file().is_empty() {
            return diagnostic;
        }
        match diagnostic.span().filter(|&span| span != Span::LIBRARY) {
            Some(span) => {
                let Source { name, text, .. } = &*self.sources[span.source as usize];
                diagnostic.in_file(name).at_bytes(text, span.bytes())
            }
            None => diagnostic.in_file(&self.name),
        }
    }
}

impl Rules {
    pub fn is_datalog(&self) -> bool {
        self.semantics == Semantics::Datalog
    }

    pub fn predicates(&self) -> &[Predicate] {
        &self.predicates
    }

    /// The predicates that the author wrote, without those of the library.
    pub fn own_predicates(&self) -> impl Iterator<Item = &Predicate> {
        self.predicates.iter().filter(|predicate| !predicate.is_library)
    }

    pub fn predicate(&self, functor: Functor) -> Option<&Predicate> {
        watch::tick();
        self.index_of(functor).map(|index| &self.predicates[index])
    }

    pub fn clauses(&self, functor: Functor) -> &[Clause] {
        self.predicate(functor).map_or(&[], Predicate::clauses)
    }

    pub fn knows(&self, functor: Functor) -> bool {
        self.meanings.contains_key(&functor)
    }

    /// Whether this is `call/N`, whose goal is known only when it runs.
    pub fn is_call(&self, functor: Functor) -> bool {
        matches!(self.meaning(functor), Some(Meaning::Builtin(Builtin::Call)))
    }

    /// For a goal that is built in, the arguments that must be ground when it runs.
    pub fn inputs<'t>(&self, goal: Term, terms: &'t Terms) -> Option<&'t [Term]> {
        match self.meaning(terms.functor(goal)?)? {
            Meaning::Builtin(builtin) => Some(builtin.inputs(terms.arguments(goal))),
            Meaning::Defined(_) => None,
        }
    }

    /// The atoms in the bodies of all clauses.
    pub fn goals(&self) -> Vec<Term> {
        self.bodies().flat_map(Formula::atoms).collect()
    }

    pub fn bodies(&self) -> impl Iterator<Item = &Formula> {
        self.predicates.iter().flat_map(Predicate::bodies)
    }

    pub fn meaning(&self, functor: Functor) -> Option<Meaning> {
        self.meanings.get(&functor).copied()
    }

    pub fn index_of(&self, functor: Functor) -> Option<usize> {
        match self.meaning(functor)? {
            Meaning::Defined(index) => Some(index),
            Meaning::Builtin(_) => None,
        }
    }
}
