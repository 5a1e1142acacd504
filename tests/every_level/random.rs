//! Random theories with cuts, conditionals and early negations, each beside a small edit of itself. What is proved
//! for every instance must be true of random ones, where the prover compares the two state by state.

use fastrand::Rng;
use sitcalc::{CheckOptions, Diagnosis, EveryInstance, Reference};

const HEADS: [&str; 7] = [
    "helper(X, Y, S)",
    "helper(X, Y, S)",
    "poss(go(X), S)",
    "f(X, do(A, S))",
    "f(X, do(A, S))",
    "g(X, Y, do(A, S))",
    "goal(S)",
];
const OBJECTS: [&str; 3] = ["a", "b", "c"];
const INSTANCES: usize = 12;

fn literal(random: &mut Rng, head: &str, depth: usize) -> String {
    let [x, y] = [(); 2].map(|()| random.choice(["X", "X", "Y", "Y", "Z", "_", "a"]).unwrap());
    let mut inner = || literal(random, head, depth + 1);
    let [one, two, three] = if depth < 1 { [inner(), inner(), inner()] } else { Default::default() };
    match random.usize(..if depth < 1 { 15 } else { 8 }) {
        0 => format!("p({x})"),
        1 => format!("r({x}, {y})"),
        2 => format!("f({x}, S)"),
        3 => format!("g({x}, {y}, S)"),
        4 if head.contains("do(") => format!("A = go({x})"),
        5 if !head.starts_with("helper") => format!("helper({x}, {y}, S)"),
        6 => format!("{x} {} {y}", random.choice(["=", "\\=", "\\=="]).unwrap()),
        7 => format!("open_to({x}, {y})"),
        8 | 9 => format!("\\+ {one}"),
        10 => format!("( {one} ; {two} )"),
        11 => format!("( {one} -> {two} ; {three} )"),
        12 => format!("\\+ ( {one}, {two} )"),
        _ => format!("r({y}, {x})"),
    }
}

fn rules(bodies: &[Vec<String>]) -> String {
    let clauses = HEADS.iter().zip(bodies).map(|(head, body)| format!("{head} :- {}.\n", body.join(", ")));
    format!(":- dynamic p/1, r/2, f/2, g/3.\nopen_to(_, Y) :- p(Y).\n{}", clauses.collect::<String>())
}

fn edit(random: &mut Rng, bodies: &mut [Vec<String>]) {
    let index = random.usize(..bodies.len());
    let body = &mut bodies[index];
    let place = random.usize(..body.len());
    match random.usize(..6) {
        0 => body.insert(place + 1, "!".into()),
        1 => body[place] = format!("once({})", body[place]),
        2 => body.push(body[place].clone()),
        3 => body[place] = literal(random, HEADS[index], 0),
        _ => body.rotate_left(1),
    }
}

fn instance(random: &mut Rng) -> String {
    let mut facts = Vec::new();
    for x in OBJECTS {
        facts.extend([format!("p({x})."), format!("f({x}, s0).")]);
        facts.extend(OBJECTS.iter().flat_map(|y| [format!("r({x}, {y})."), format!("g({x}, {y}, s0).")]));
    }
    facts.retain(|_| random.u8(..5) < 2);
    random.shuffle(&mut facts);
    facts.join("\n") + "\nf(d, s0).\n"
}

fn compare(theory: &str, reference: &str, facts: &str) -> Option<Diagnosis> {
    let [theory, reference] =
        [theory, reference].map(|rules| sitcalc::parse("t.pl", format!("{rules}{facts}")).unwrap());
    let mut options = CheckOptions::default();
    options.against = Some(Reference::Puzzle(&reference[0]));
    options.most_states = 6;
    sitcalc::check(&theory[0], &options).ok()
}

#[test]
fn what_is_proved_of_random_theories_holds_on_random_instances() {
    let cases: u64 = std::env::var("SITCALC_CASES").map_or(1, |cases| cases.parse().unwrap());
    let mut proved = 0;
    for seed in 0..120 * cases {
        let mut random = Rng::with_seed(seed);
        let body = |head: &&str| {
            let mut body: Vec<String> =
                (0..random.usize(1..3)).map(|_| literal(&mut random, head, 0)).collect();
            // Most clauses bind their variables, or no proof could follow them.
            body.insert(
                random.usize(..=body.len()),
                random.choice(["r(X, Y)", "g(X, Y, S)", "r(Y, X), p(Z)"]).unwrap().into(),
            );
            body
        };
        let mut bodies: Vec<Vec<String>> = HEADS.iter().map(body).collect();
        let reference = rules(&bodies);
        edit(&mut random, &mut bodies);
        let theory = rules(&bodies);
        if compare(&theory, &reference, "f(d, s0).")
            .is_none_or(|it| it.every_instance != Some(EveryInstance::Proved))
        {
            continue;
        }
        proved += 1;
        for facts in (0..INSTANCES).map(|_| instance(&mut random)) {
            let diagnosis = compare(&theory, &reference, &facts).unwrap_or_default();
            let fault = diagnosis.findings.iter().find(|finding| finding.code.ends_with("-differs"));
            assert!(
                fault.is_none(),
                "seed {seed}: {}\n{theory}\n{reference}\n{facts}",
                fault.unwrap().statement
            );
        }
    }
    println!("{proved} of {} edits are proved", 120 * cases);
    assert!(proved > 20 * cases, "{proved}");
}
