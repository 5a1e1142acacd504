//! Looks for the smallest well-formed instance on which a claim fails, at the start or after one action.
//!
//! One action is enough, since any state that meets the invariants is the start of some instance.

use super::claim::Claim;
use super::formula::{Atom, Guarded, Moment, Object, Relation};
use super::induction::Induction;
use super::instantiation::{Satisfiability, decide};
use super::regularities::{Table, regularities};
use super::unfold::Side;
use crate::hash::{Map, Set};
use crate::logic::{Arguments, Functor, Term, Terms, distinct};
use crate::search::Limit;

/// The most objects that an instance has, beside those that the rules name.
const MOST_OBJECTS: usize = 8;

/// The reference's own instance.
pub struct Sample<'a> {
    /// The arena of the atoms below.
    pub terms: &'a Terms,
    pub static_facts: &'a [Term],
    /// The fluents of some reachable states, without their situation.
    pub states: Vec<&'a [Term]>,
    /// The constants that the reference's rules name.
    pub named: &'a [Term],
}

/// What came of the search for one claim.
pub enum CounterInstance {
    /// Its facts, in [`Induction::terms`].
    Found(Vec<Term>),
    /// There is none with up to so many objects that is as regular as the sample.
    NoneUpTo(usize),
    /// Not even the smallest instances could be ruled out.
    Undecided,
}

/// The instances that resemble a sample.
pub struct InstanceSpace {
    tables: Vec<Table>,
    regularities: Vec<Guarded>,
}

impl Induction<'_> {
    pub fn instances_like(&mut self, sample: &Sample) -> InstanceSpace {
        let reference = self.unfolder.domain(Side::Reference);
        let mut known = Map::default();
        let mut tables = Vec::new();
        let mut given = Vec::from_iter(reference.given.iter().copied());
        given.sort_unstable();
        for functor in given {
            let ours = self.unfolder.import_functor(Side::Reference, functor);
            let (relation, arity, states) = match reference.fluents.contains(&functor) {
                true => (Relation::Fluent(ours, Moment::Start), functor.1 - 1, &sample.states[..]),
                false => (Relation::Static(ours), functor.1, &[sample.static_facts][..]),
            };
            let mut rows_of = |atoms: &&[Term]| -> Vec<Arguments> {
                let own = atoms
                    .iter()
                    .filter(|&&atom| sample.terms.functor(atom) == Some(Functor(functor.0, arity)));
                let terms = &mut self.unfolder.terms;
                let row = |&atom: &Term| {
                    sample
                        .terms
                        .arguments(atom)
                        .iter()
                        .map(|&it| terms.import(sample.terms, it, &mut known))
                        .collect()
                };
                own.map(row).collect()
            };
            tables.push(Table { relation, arity, states: states.iter().map(&mut rows_of).collect() });
        }
        let named: Vec<Term> =
            sample.named.iter().map(|&it| self.unfolder.terms.import(sample.terms, it, &mut known)).collect();
        // Without a sample, the reference's invariants are all that is known.
        tables.retain(|_| !sample.states.is_empty());
        InstanceSpace { regularities: regularities(&tables, &named, &mut self.unfolder), tables }
    }

    pub fn counter_instance(
        &mut self,
        claim: &Claim,
        space: &InstanceSpace,
    ) -> Result<CounterInstance, Limit> {
        let Ok(violation) = self.violation_at_the_start(claim) else { return Ok(CounterInstance::Undecided) };
        let assumptions = self.assumptions(Moment::Start);
        let formulas: Vec<&Guarded> =
            [&violation].into_iter().chain(&assumptions).chain(&space.regularities).collect();
        let functions = self.functions(&formulas, Moment::Start);
        if matches!(decide(&formulas, &functions, None, self.budget)?, Satisfiability::Unsatisfiable) {
            return Ok(CounterInstance::NoneUpTo(MOST_OBJECTS));
        }
        let constants = distinct(formulas.iter().flat_map(|formula| formula.constants()));
        let mut unnamed = Vec::new();
        for size in 0..=MOST_OBJECTS {
            match decide(&formulas, &functions, Some(&[&constants[..], &unnamed].concat()), self.budget)? {
                Satisfiability::Satisfiable(atoms) => {
                    return Ok(CounterInstance::Found(self.facts(&atoms, &constants, space)));
                }
                Satisfiability::Unknown if size == 0 => return Ok(CounterInstance::Undecided),
                Satisfiability::Unknown => return Ok(CounterInstance::NoneUpTo(size - 1)),
                Satisfiability::Unsatisfiable => {
                    unnamed.push(self.unfolder.terms.named(&format!("object{}", size + 1), &[]))
                }
            }
        }
        Ok(CounterInstance::NoneUpTo(MOST_OBJECTS))
    }

    /// The atoms of a model as facts. An object that the rules do not name borrows a name of its sort from the sample.
    fn facts(&mut self, atoms: &[Atom], constants: &[Term], space: &InstanceSpace) -> Vec<Term> {
        let mut names: Map<Object, Term> = constants.iter().map(|&it| (Object::Constant(it), it)).collect();
        let mut taken = Set::from_iter(constants.iter().copied());
        let start = self.unfolder.situation(Side::Ours, Moment::Start, None);
        let mut facts = Vec::new();
        for Atom { relation, arguments } in atoms {
            let table = space.tables.iter().find(|table| table.relation == *relation);
            let name_of = |(place, &object): (usize, &Object)| {
                *names.entry(object).or_insert_with(|| {
                    let mut examples =
                        table.iter().flat_map(|table| table.states.iter().flatten()).map(|row| row[place]);
                    examples.find(|&name| taken.insert(name)).or(object.constant()).unwrap_or(start)
                })
            };
            let (Relation::Static(functor) | Relation::Fluent(functor, _)) = *relation else { continue };
            let mut arguments: Vec<Term> = arguments.iter().enumerate().map(name_of).collect();
            arguments.resize(functor.1, start);
            facts.push((functor, self.unfolder.terms.compound(functor.0, &arguments)));
        }
        facts.sort_by_key(|fact| fact.0);
        distinct(facts.into_iter().map(|fact| fact.1))
    }
}
