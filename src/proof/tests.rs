use fastrand::Rng;

use super::formula::{Atom, Guarded, Object, Relation};
use super::instantiation::{Satisfiability, decide};
use crate::hash::{Map, Set};
use crate::logic::Term;
use crate::search::{Budget, Pool};

/// One of one argument, and one of two.
const RELATIONS: [Relation; 2] = [Relation::FirstProof(0), Relation::FirstProof(1)];

fn random_formula(random: &mut Rng, depth: usize, scope: &[u32], next_variable: &mut u32) -> Guarded {
    let object = |random: &mut Rng, scope: &[u32]| match random.choice(scope).filter(|_| random.u8(..5) > 0) {
        Some(&variable) => Object::Variable(variable),
        None => Object::Constant(Term::from_bits(random.u32(..2))),
    };
    match random.usize(..if depth == 0 { 1 } else { 7 }) {
        0 => Guarded::Equal(object(random, scope), object(random, scope)),
        1 | 2 => random_formula(random, depth, scope, next_variable).negated(),
        3 => Guarded::all([(); 2].map(|()| random_formula(random, depth - 1, scope, next_variable))),
        4 => Guarded::any([(); 2].map(|()| random_formula(random, depth - 1, scope, next_variable))),
        _ => {
            let arity = random.usize(1..=2);
            let mut guard = Atom::of(RELATIONS[arity - 1], &[]);
            let mut variables = Vec::new();
            for _ in 0..arity {
                let is_new = random.bool();
                *next_variable += 1;
                variables.extend(is_new.then_some(*next_variable));
                guard.arguments.push(if is_new {
                    Object::Variable(*next_variable)
                } else {
                    object(random, scope)
                });
            }
            let body = random_formula(random, depth - 1, &[scope, &variables].concat(), next_variable);
            Guarded::exists(variables, guard, if random.u8(..4) == 0 { Guarded::TRUE } else { body })
        }
    }
}

/// The textbook's definition of truth, over the rows that are true.
fn is_true(formula: &Guarded, rows: &[Vec<Object>], values: &Map<u32, Object>) -> bool {
    let value =
        |object: Object, values: &Map<u32, Object>| object.variable().map_or(object, |it| values[&it]);
    match formula {
        Guarded::Equal(one, other) => value(*one, values) == value(*other, values),
        Guarded::Not(inner) => !is_true(inner, rows, values),
        Guarded::And(parts) => parts.iter().all(|part| is_true(part, rows, values)),
        Guarded::Or(parts) => parts.iter().any(|part| is_true(part, rows, values)),
        Guarded::Exists(it) => rows.iter().filter(|row| row.len() == it.guard.arguments.len()).any(|row| {
            let mut values = values.clone();
            let pairs = || it.guard.arguments.iter().copied().zip(row.iter().copied());
            values.extend(pairs().filter_map(|(own, given)| {
                Some((own.variable().filter(|own| it.variables.contains(own))?, given))
            }));
            pairs().all(|(own, given)| value(own, &values) == given) && is_true(&it.body, rows, &values)
        }),
    }
}

#[test]
fn a_model_is_one_and_a_contradiction_has_none_of_three_objects() {
    let domain = [0, 1, 2].map(Term::from_bits);
    let objects = domain.map(Object::Constant);
    let pairs = objects.iter().flat_map(|&one| objects.map(|other| vec![one, other]));
    let all_rows: Vec<Vec<Object>> = objects.iter().map(|&it| vec![it]).chain(pairs).collect();
    let pool = Pool::new(usize::MAX);
    let mut counts = [0, 0];
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        let mut next_variable = 0;
        let parts = [(); 3].map(|()| random_formula(&mut random, 4, &[], &mut next_variable));
        let formula = Guarded::all(parts);
        let has_small_model = (0..1 << all_rows.len()).any(|chosen: usize| {
            let rows = all_rows.iter().enumerate().filter(|row| chosen >> row.0 & 1 == 1);
            is_true(&formula, &Vec::from_iter(rows.map(|row| row.1.clone())), &Map::default())
        });
        for bound in [None, Some(&domain[..])] {
            match decide(&[&formula], &Set::default(), bound, &Budget::new(&pool, None)).unwrap() {
                Satisfiability::Satisfiable(atoms) => {
                    let rows: Vec<Vec<Object>> = atoms.iter().map(|atom| atom.arguments.to_vec()).collect();
                    assert!(is_true(&formula, &rows, &Map::default()), "seed {seed}");
                    assert!(has_small_model || bound.is_none(), "seed {seed}");
                    counts[0] += 1;
                }
                Satisfiability::Unsatisfiable => {
                    assert!(!has_small_model, "seed {seed}");
                    counts[1] += usize::from(!formula.is_false());
                }
                Satisfiability::Unknown => assert!(bound.is_none(), "seed {seed}"),
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 30), "{counts:?}");
}
