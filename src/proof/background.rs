//! What is true of compound terms and of counting in every instance.

use super::formula::{Atom, Guarded, Relation};
use super::unfold::Unfolder;

/// The axioms about the relations that the formulas have so far.
pub fn axioms(unfolder: &mut Unfolder) -> Vec<Guarded> {
    let mut compounds = Vec::new();
    for relation in &unfolder.relations {
        if let Relation::Compound(functor) = *relation {
            compounds.push(functor);
        }
    }
    compounds.sort_unstable();
    let mut variables = |count: usize| Vec::from_iter((0..count).map(|_| unfolder.new_variable()));
    let mut axioms = one_to_one(Relation::Successor, variables(2), variables(2)).to_vec();
    let pair = variables(2);
    let backwards = Guarded::atom(Atom::of(Relation::Successor, &[pair[1], pair[0]]));
    axioms.push(Guarded::for_all(pair.clone(), Atom::of(Relation::Successor, &pair), backwards.negated()));
    for (index, &functor) in compounds.iter().enumerate() {
        let relation = Relation::Compound(functor);
        let own = variables(functor.1 + 1);
        axioms.extend(one_to_one(relation, own.clone(), variables(functor.1 + 1)));
        for &other in &compounds[..index] {
            let parts = variables(other.1);
            let is_other = Atom::of(Relation::Compound(other), &[&own[..1], &parts].concat());
            let is_other = Guarded::exists(parts, is_other, Guarded::TRUE);
            axioms.push(Guarded::for_all(own.clone(), Atom::of(relation, &own), is_other.negated()));
        }
    }
    axioms
}

/// The first argument determines the others, and they determine it.
fn one_to_one(relation: Relation, own: Vec<u32>, other: Vec<u32>) -> [Guarded; 2] {
    let others = Vec::from_iter(1..own.len());
    [determined(relation, &own, &other, &[0]), determined(relation, &own, &other, &others)]
}

/// Two atoms that differ only in the arguments at these places are the same. Each has its own variables.
pub fn determined(relation: Relation, own: &[u32], other: &[u32], places: &[usize]) -> Guarded {
    let mut second = own.to_vec();
    places.iter().for_each(|&place| second[place] = other[place]);
    let are_same = Guarded::all(places.iter().map(|&place| Guarded::same(own[place], other[place])));
    let differing = places.iter().map(|&place| other[place]).collect();
    let inner = Guarded::for_all(differing, Atom::of(relation, &second), are_same);
    Guarded::for_all(own.to_vec(), Atom::of(relation, own), inner)
}
