//! Random tasks with quantifiers, conditional effects and costs, against a plain reading of PDDL.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use fastrand::Rng;

use super::*;

/// The first two are of the type `t`, and the third only an `object`.
const OBJECTS: usize = 3;
const PREDICATES: usize = 3;

/// A predicate of one argument, which is the variable at this place in the scope.
#[derive(Clone, Copy)]
struct Atom(usize, usize);

/// A condition or an effect. A quantifier's flag says that its variable is of the type `t`.
enum Part {
    Atom(Atom),
    Equal(usize, usize),
    Not(Box<Part>),
    Joined(&'static str, Box<[Part; 2]>),
    Quantified(&'static str, bool, Box<Part>),
}

/// Its one parameter is any object.
struct Action {
    precondition: Part,
    effect: Part,
    cost: u32,
}

fn bit(Atom(predicate, variable): Atom, scope: &[usize]) -> u32 {
    1 << (predicate * OBJECTS + scope[variable])
}

impl Part {
    fn atom(random: &mut Rng, scope: usize) -> Self {
        Self::Atom(Atom(random.usize(..PREDICATES), random.usize(..scope)))
    }

    fn condition(random: &mut Rng, depth: u8, scope: usize) -> Self {
        let word = random.choice(["and", "and", "or", "imply", "exists", "forall", "not", "="]).unwrap();
        match word {
            _ if depth == 0 || random.u8(..5) == 0 => Self::atom(random, scope),
            "=" => Self::Equal(random.usize(..scope), random.usize(..scope)),
            "not" => Self::Not(Self::condition(random, depth - 1, scope).into()),
            "exists" | "forall" => {
                Self::Quantified(word, random.bool(), Self::condition(random, depth - 1, scope + 1).into())
            }
            _ => Self::Joined(word, [(); 2].map(|()| Self::condition(random, depth - 1, scope)).into()),
        }
    }

    fn effect(random: &mut Rng, depth: u8, scope: usize) -> Self {
        match random.u8(if depth == 0 { 0..2 } else { 1..7 }) {
            0 => Self::Not(Self::atom(random, scope).into()),
            1 => Self::atom(random, scope),
            2 => Self::Quantified("forall", random.bool(), Self::effect(random, depth - 1, scope + 1).into()),
            3 => Self::Joined(
                "when",
                [Self::condition(random, 2, scope), Self::effect(random, depth - 1, scope)].into(),
            ),
            _ => Self::Joined("and", [(); 2].map(|()| Self::effect(random, depth - 1, scope)).into()),
        }
    }

    /// `names` are those of the variables in scope.
    fn text(&self, names: &[String]) -> String {
        match self {
            Self::Atom(Atom(predicate, variable)) => format!("(p{predicate} {})", names[*variable]),
            Self::Equal(left, right) => format!("(= {} {})", names[*left], names[*right]),
            Self::Not(inner) => format!("(not {})", inner.text(names)),
            Self::Joined(word, parts) => {
                format!("({word} {} {})", parts[0].text(names), parts[1].text(names))
            }
            Self::Quantified(word, is_typed, inner) => {
                let name = format!("?v{}", names.len());
                let inner = inner.text(&[names, std::slice::from_ref(&name)].concat());
                format!("({word} ({name}{}) {inner})", if *is_typed { " - t" } else { "" })
            }
        }
    }

    fn scopes(is_typed: bool, scope: &[usize]) -> impl Iterator<Item = Vec<usize>> {
        (0..OBJECTS - usize::from(is_typed)).map(move |object| [scope, &[object]].concat())
    }

    fn holds(&self, scope: &[usize], state: u32) -> bool {
        match self {
            Self::Atom(atom) => state & bit(*atom, scope) != 0,
            Self::Equal(left, right) => scope[*left] == scope[*right],
            Self::Not(inner) => !inner.holds(scope, state),
            Self::Joined("and", parts) => parts.iter().all(|part| part.holds(scope, state)),
            Self::Joined("or", parts) => parts.iter().any(|part| part.holds(scope, state)),
            Self::Joined(_, parts) => !parts[0].holds(scope, state) || parts[1].holds(scope, state),
            Self::Quantified("exists", typed, inner) => {
                Self::scopes(*typed, scope).any(|it| inner.holds(&it, state))
            }
            Self::Quantified(_, typed, inner) => {
                Self::scopes(*typed, scope).all(|it| inner.holds(&it, state))
            }
        }
    }

    /// The atoms that it deletes, and those that it adds.
    fn changes(&self, scope: &[usize], state: u32) -> (u32, u32) {
        let union = |one: (u32, u32), other: (u32, u32)| (one.0 | other.0, one.1 | other.1);
        match self {
            Self::Atom(atom) => (0, bit(*atom, scope)),
            Self::Not(inner) => (inner.changes(scope, state).1, 0),
            Self::Joined("and", parts) => {
                union(parts[0].changes(scope, state), parts[1].changes(scope, state))
            }
            Self::Joined(_, parts) if parts[0].holds(scope, state) => parts[1].changes(scope, state),
            Self::Quantified(_, typed, inner) => {
                Self::scopes(*typed, scope).map(|it| inner.changes(&it, state)).fold((0, 0), union)
            }
            _ => (0, 0),
        }
    }
}

fn least_cost(actions: &[Action], start: u32, goal: &Part) -> Option<u32> {
    let (mut open, mut closed) = (BinaryHeap::from([Reverse((0, start))]), BTreeSet::new());
    while let Some(Reverse((cost, state))) = open.pop() {
        if goal.holds(&[0, 1, 2], state) {
            return Some(cost);
        }
        for action in actions.iter().filter(|_| !closed.contains(&state)) {
            for object in (0..OBJECTS).filter(|&object| action.precondition.holds(&[object], state)) {
                let (deleted, added) = action.effect.changes(&[object], state);
                open.push(Reverse((cost + action.cost, state & !deleted | added)));
            }
        }
        closed.insert(state);
    }
    None
}

/// The text of a task, and its least cost.
fn random_task(seed: u64) -> (String, Option<u32>) {
    let random = &mut Rng::with_seed(seed);
    let action = |_| Action {
        precondition: Part::condition(random, 2, 1),
        effect: Part::effect(random, 3, 1),
        cost: random.u32(..5),
    };
    let actions: Vec<Action> = (0..4).map(action).collect();
    let start = random.u32(..1 << (PREDICATES * OBJECTS));
    let goals = std::iter::repeat_with(|| {
        Part::Joined("and", [(); 2].map(|()| Part::condition(random, 2, OBJECTS)).into())
    });
    let goal = goals.take(20).min_by_key(|goal| goal.holds(&[0, 1, 2], start)).unwrap();
    let mut text = String::from(
        "(define (domain d) (:types t) (:predicates (p0 ?x) (p1 ?x) (p2 ?x)) (:functions (total-cost))\n",
    );
    for (number, Action { precondition, effect, cost }) in actions.iter().enumerate() {
        let [precondition, effect] = [precondition, effect].map(|part| part.text(&["?v0".into()]));
        text += &format!(
            "(:action a{number} :parameters (?v0) :precondition {precondition} :effect (and {effect} (increase (total-cost) {cost})))\n"
        );
    }
    let facts = (0..PREDICATES * OBJECTS)
        .filter(|at| start >> at & 1 == 1)
        .map(|at| format!("(p{} o{})", at / OBJECTS, at % OBJECTS));
    text += &format!(
        ") (define (problem p) (:domain d) (:objects o0 o1 - t o2) (:init {}) (:goal {}) (:metric minimize (total-cost)))",
        facts.collect::<String>(),
        goal.text(&["o0", "o1", "o2"].map(String::from))
    );
    (text, least_cost(&actions, start, &goal))
}

#[test]
fn the_least_cost_agrees_with_a_plain_reading() {
    let tasks: Vec<(String, Option<u32>)> = (0..1000).map(random_task).collect();
    let names: Vec<String> = (0..tasks.len()).map(|number| format!("{number}.pddl")).collect();
    let folder =
        scratch(&Vec::from_iter(names.iter().zip(&tasks).map(|(name, task)| (&name[..], &task.0[..]))));
    for optimize in ["cost", "none"] {
        let files = names.iter().map(String::as_str);
        let arguments: Vec<&str> = ["solve", "-o", optimize, "-f", "json"].into_iter().chain(files).collect();
        let rows = run_in(folder.path(), &arguments, "").rows();
        assert_eq!(rows.len(), tasks.len());
        for (row, (text, cost)) in rows.iter().zip(&tasks) {
            assert_eq!(row["status"], if cost.is_some() { "solved" } else { "unsolvable" }, "{row}\n{text}");
            assert!(optimize == "none" || row["cost"] == Value::from(*cost), "{row}\n{text}");
        }
    }
    assert!((250..900).contains(&tasks.iter().filter(|task| task.1.is_some()).count()));
}
