//! The finite structure that a propositional assignment describes, and the truth of formulas in it.

use std::collections::{BTreeMap, VecDeque};

use batsat::Lit;
use smallvec::SmallVec;

use super::formula::{Atom, Existential, Guarded, Object, Relation};
use crate::hash::{Map, Set};
use crate::logic::with_stack;
use crate::watch;

/// The values of the variables that are in scope, the innermost last. Any other variable stands for itself.
pub type Environment = Vec<(u32, Object)>;

pub fn value_of(object: Object, environment: &Environment) -> Object {
    let binding = environment.iter().rev().find(|binding| Object::Variable(binding.0) == object);
    binding.map_or(object, |binding| binding.1)
}

/// The atoms that are true, and the objects that are equal. Every other atom is false.
pub struct Model {
    /// Of the atoms that differ only in equal objects, it has the first.
    atoms: Vec<TrueAtom>,
    /// The indices of a relation's atoms: of all, and of those with a given root at a given place.
    index: Map<(Relation, Option<RootAt>), Vec<usize>>,
    /// A spanning tree of each class of equal objects. Its root is a constant, if the class has one.
    members: Map<Object, Member>,
}

/// The place of an argument, and its root.
type RootAt = (usize, Object);

pub struct TrueAtom {
    pub atom: Atom,
    pub literal: Lit,
    /// The same atom, with the root of each argument.
    canonical: Atom,
}

struct Member {
    root: Object,
    /// The next object towards the root, with the equation that joins the two.
    parent: Option<(Object, Lit)>,
}

impl Model {
    /// Takes the atoms and the equations that are true.
    pub fn new<'a>(
        atoms: impl Iterator<Item = &'a (Atom, Lit)>,
        equations: impl Iterator<Item = &'a ([Object; 2], Lit)>,
    ) -> Self {
        let mut model = Self { atoms: Vec::new(), index: Map::default(), members: Map::default() };
        let mut neighbours = BTreeMap::<Object, Vec<(Object, Lit)>>::new();
        for &([one, other], literal) in equations {
            neighbours.entry(one).or_default().push((other, literal));
            neighbours.entry(other).or_default().push((one, literal));
        }
        for &root in neighbours.keys() {
            let mut pending = VecDeque::from([(root, None)]);
            while let Some((object, parent)) = pending.pop_front() {
                model.members.entry(object).or_insert_with(|| {
                    pending.extend(neighbours[&object].iter().map(|&(next, by)| (next, Some((object, by)))));
                    Member { root, parent }
                });
            }
        }
        let mut known = Set::default();
        for (atom, literal) in atoms.cloned() {
            let arguments = atom.arguments.iter().map(|&argument| model.root(argument)).collect();
            let canonical = Atom { relation: atom.relation, arguments };
            if known.insert(canonical.clone()) {
                for key in canonical.arguments.iter().copied().enumerate().map(Some).chain([None]) {
                    model.index.entry((atom.relation, key)).or_default().push(model.atoms.len());
                }
                model.atoms.push(TrueAtom { atom, literal, canonical });
            }
        }
        model
    }

    /// The object that stands for all that are equal to this one.
    pub fn root(&self, object: Object) -> Object {
        self.members.get(&object).map_or(object, |member| member.root)
    }

    /// A constant that has been made equal to another, which cannot be.
    pub fn merged_constant(&self) -> Option<Object> {
        let merged =
            self.members.iter().filter(|(object, it)| object.constant().is_some() && it.parent.is_some());
        merged.map(|(&object, _)| object).min()
    }

    /// True equations from which it follows that two objects of one class are equal.
    pub fn path(&self, one: Object, other: Object) -> Vec<Lit> {
        let to_root = |object: Object| -> Vec<Lit> {
            let parent_of = |object: Object| self.members.get(&object)?.parent;
            std::iter::successors(parent_of(object), |step| parent_of(step.0)).map(|step| step.1).collect()
        };
        let mut first = to_root(one);
        let mut second = to_root(other);
        while first.last().is_some() && first.last() == second.last() {
            first.pop();
            second.pop();
        }
        [first, second].concat()
    }

    pub fn holds(&self, formula: &Guarded, environment: &mut Environment) -> bool {
        watch::tick();
        with_stack(|| match formula {
            Guarded::Equal(one, other) => {
                self.root(value_of(*one, environment)) == self.root(value_of(*other, environment))
            }
            Guarded::Exists(existential) => self.witnesses(existential, true, environment).next().is_some(),
            Guarded::Not(inner) => !self.holds(inner, environment),
            Guarded::And(parts) => parts.iter().all(|part| self.holds(part, environment)),
            Guarded::Or(parts) => parts.iter().any(|part| self.holds(part, environment)),
        })
    }

    /// The true atoms that match the guard, and give the variables values for which the body has this truth value.
    pub fn witnesses<'m>(
        &'m self,
        existential: &Existential,
        truth: bool,
        environment: &mut Environment,
    ) -> impl Iterator<Item = &'m TrueAtom> {
        let Existential { guard, body, .. } = existential;
        let given = |&argument: &Object| match argument {
            Object::Variable(variable) if existential.variables.contains(&variable) => None,
            _ => Some(self.root(value_of(argument, environment))),
        };
        let given: SmallVec<[Option<Object>; 4]> = guard.arguments.iter().map(given).collect();
        let key = given.iter().enumerate().find_map(|(place, &root)| Some((place, root?)));
        let candidates = self.index.get(&(guard.relation, key)).into_iter().flatten();
        candidates.map(|&index| &self.atoms[index]).filter(move |candidate| {
            if !given
                .iter()
                .zip(&candidate.canonical.arguments)
                .all(|(given, root)| given.is_none_or(|it| it == *root))
            {
                return false;
            }
            let outside = environment.len();
            existential.bind_to(&candidate.atom, environment);
            let is_witness = self.holds(body, environment) == truth;
            environment.truncate(outside);
            is_witness
        })
    }

    /// The true atoms, with one name for each object.
    pub fn true_atoms(&self) -> Vec<Atom> {
        let mut atoms: Vec<&TrueAtom> = self.atoms.iter().collect();
        atoms.sort_by_key(|atom| atom.literal);
        atoms.into_iter().map(|atom| atom.canonical.clone()).collect()
    }
}

impl Existential {
    /// Gives each variable what the atom has where the guard first has that variable.
    pub(super) fn bind_to(&self, atom: &Atom, environment: &mut Environment) {
        for &variable in &self.variables {
            let place = self.guard.arguments.iter().position(|&it| it == Object::Variable(variable));
            environment.extend(place.map(|place| (variable, atom.arguments[place])));
        }
    }
}
