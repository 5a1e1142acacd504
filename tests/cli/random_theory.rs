//! Small random theories in plain logic, written in Prolog.

use fastrand::Rng;

pub const OBJECTS: [&str; 3] = ["a", "b", "c"];
/// Each with its number of arguments.
pub const FLUENTS: [(&str, usize); 3] = [("on", 0), ("marked", 1), ("joined", 2)];
const ACTIONS: [(&str, usize); 3] = [("wait", 0), ("mark", 1), ("join", 2)];

pub fn cases(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("SITCALC_CASES").map_or(1, |factor| factor.parse().unwrap())
}

pub fn applied(name: &str, arguments: &[&str]) -> String {
    if arguments.is_empty() { name.into() } else { format!("{name}({})", arguments.join(", ")) }
}

pub fn atom(rng: &mut Rng, (name, arity): (&str, usize), values: &[&str], situation: Option<&str>) -> String {
    let arguments = (0..arity).map(|_| values[rng.usize(..values.len())]).chain(situation);
    applied(name, &arguments.collect::<Vec<_>>())
}

/// A condition about `S`, in which these variables are bound.
pub fn condition(rng: &mut Rng, variables: &[&str], depth: usize) -> String {
    let values = [variables, variables, &OBJECTS].concat();
    let own = format!("V{depth}x{}", rng.u32(..));
    let part = |rng: &mut Rng| condition(rng, variables, depth - 1);
    let quantified = |rng: &mut Rng| condition(rng, &[variables, &[&own]].concat(), depth - 1);
    match rng.usize(..if depth == 0 { 5 } else { 11 }) {
        0..3 => {
            let fluent = FLUENTS[rng.usize(..3)];
            atom(rng, fluent, &values, Some("S"))
        }
        3 => atom(rng, ("near", 2), &values, None),
        4 => format!("{} \\= {}", values[rng.usize(..values.len())], values[rng.usize(..values.len())]),
        5 | 6 => format!("({}, {})", part(rng), part(rng)),
        7 => format!("({} ; {})", part(rng), part(rng)),
        8 => format!("\\+ {}", part(rng)),
        9 => format!("(thing({own}), {})", quantified(rng)),
        _ => format!("\\+ (thing({own}), \\+ {})", quantified(rng)),
    }
}

pub fn theory(rng: &mut Rng) -> String {
    let mut text = String::from("thing(a). thing(b). thing(c).\n");
    for _ in 0..3 {
        text += &format!("{}.\n", atom(rng, ("near", 2), &OBJECTS, None));
    }
    for (name, arity) in ACTIONS {
        let parameters = &["X", "Y"][..arity];
        let types: String = parameters.iter().map(|it| format!("thing({it}), ")).collect();
        let body = if arity == 1 { "true".into() } else { condition(rng, parameters, 2) };
        text += &format!("poss({}, S) :- {types}{body}.\n", applied(name, parameters));
    }
    for fluent @ (name, arity) in FLUENTS {
        let parameters = &["X", "Y"][..arity];
        let values = [parameters, parameters, &OBJECTS[..1], &["_"]].concat();
        let effect = |rng: &mut Rng| {
            let action = ACTIONS[rng.usize(..3)];
            format!("A = {}, {}", atom(rng, action, &values, None), condition(rng, parameters, 1))
        };
        let types: String = parameters.iter().map(|it| format!("thing({it}), ")).collect();
        let [head, earlier] =
            ["do(A, S)", "S"].map(|situation| applied(name, &[parameters, &[situation]].concat()));
        let [one, other, ending] = [(); 3].map(|()| effect(rng));
        text += &format!("{head} :- {types}({one} ; {other}) ; {earlier}, \\+ ({ending}).\n");
        if rng.bool() {
            text += &format!("{}.\n", atom(rng, fluent, &OBJECTS, Some("s0")));
        }
    }
    text + &format!("goal(S) :- {}.\n", condition(rng, &[], 2))
}
