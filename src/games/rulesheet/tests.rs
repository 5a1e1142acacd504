use fastrand::Rng;

use super::*;
use crate::games::{Game, Record, Turn};

/// As the circuit plays it, and as the axioms do.
fn both(text: &str) -> (bool, [Record; 2]) {
    let rulesheet = Rulesheet::read("a.hrf", text).unwrap();
    let compiled = [true, false].map(|wants_circuit| Arc::new(rulesheet.compile(wants_circuit).unwrap()));
    let has_circuit = compiled[0].wiring.is_some();
    (
        has_circuit,
        compiled.map(|it| Record::new(Box::new(RulesheetGame::new(rulesheet.sheet.clone(), it))).unwrap()),
    )
}

fn sorted_facts(game: &dyn Game) -> String {
    let mut facts = game.remarks();
    facts.sort();
    facts.join(" ")
}

/// What both show after these moves: the legal moves, and the facts.
fn after(text: &str, moves: &[&str]) -> (String, String) {
    let [one, other] = both(text).1.map(|mut record| {
        for attempt in moves {
            let choice = record.find(attempt).unwrap();
            record.play(choice).unwrap();
        }
        (record.moves().join(" "), sorted_facts(record.game()))
    });
    assert_eq!(one, other);
    one
}

/// The values of `X` for which a condition holds.
fn answers(facts: &str, condition: &str) -> String {
    let moves = after(&format!("role(r) {facts} legal(x(X)) :- {condition}"), &[]).0;
    moves.split(' ').filter(|it| !it.is_empty()).map(|it| &it[2..it.len() - 1]).collect::<Vec<_>>().join(" ")
}

#[test]
fn built_ins_give_the_values_that_epilog_does() {
    let facts = "init(p(1)) init(p(2)) init(q(2,a)) init(q(2,b)) init(q(3,a)) n(1) n(2) n(3) succ(a,b)";
    for (condition, expected) in [
        ("n(X) & distinct(X,2)", "1 3"),
        ("distinct(X,2) & n(X)", ""),
        ("~p(X) & n(X)", ""),
        ("n(X) & ~p(X)", "3"),
        ("n(X) & ~q(X,_)", "1"),
        ("n(X) & ~(p(X) & q(X,a))", "1 3"),
        ("p(X) | q(X,a)", "1 2 3"),
        ("same(f(X,b),f(a,Y))", "a"),
        ("true & n(X) & ~false", "1 2 3"),
        ("n(X) & nowhere(X)", ""),
        ("succ(a,X)", "b"),
        ("plus(1,2,3,X)", "6"),
        ("plus(Y,1,X)", ""),
        ("plus(a,1,X)", ""),
        ("plus(01,1,X)", "2"),
        ("same(01,1) & n(X)", ""),
        ("minus(1,3,X)", "-2"),
        ("times(-2,0,X)", "0"),
        ("quotient(7,2,X)", "'3.5'"),
        ("quotient(7,2,Y) & floor(Y,Z) & times(Y,Z,2,X)", "21"),
        ("remainder(7,4,X)", "3"),
        ("max(1,5,2,A) & min(A,9,B) & minus(0,B,C) & abs(C,X)", "5"),
        ("n(X) & leq(X,2)", "1 2"),
        ("n(X) & less(X,2)", "1"),
        ("n(X) & symless(10,X) & symleq(X,2)", "2"),
        ("n(X) & mutex(1,X,3)", "2"),
        ("countofall(A,q(A,B),X)", "2"),
        ("countofall(f(A,B),q(A,B),X)", "3"),
        ("countofall(A,q(A,c),X)", "0"),
        ("n(X) & countofall(B,q(X,B),1)", "3"),
        ("evaluate(plus(10,countofall(A,p(A) & q(A,_))),X)", "11"),
        ("setofall(A,p(A),L) & sum(L,X)", "3"),
        ("member(X,a!b!nil)", "a b"),
        ("append([a],[b,c],L) & length(L,X)", "3"),
        ("maximum([1,7,3],A) & minimum([A,9],X)", "7"),
        ("evaluate(if(p(3),a,p(2),b,c),X)", "b"),
        ("evaluate(if(p(3),a,c),X)", "c"),
        ("same(X,\"A%\")", "\"A%\""),
    ] {
        assert_eq!(answers(facts, condition), expected, "{condition}");
    }
}

#[test]
fn a_name_is_answered_by_the_file_or_by_the_state_and_never_by_both() {
    assert_eq!(answers("p(1) init(p(2))", "p(X)"), "1");
    assert_eq!(answers("p(1) p(2,3)", "p(X,_)"), "2");
    assert_eq!(answers("plus(1,1,5)", "plus(1,1,X)"), "2");
    assert_eq!(
        answers("init(on(1)) v(X) :- on(X) v(7,8) goal(1) poss(2,2)", "v(X) | v(X,_) | goal(X) & poss(_,_)"),
        "1 7"
    );
    assert_eq!(answers("init(F) :- first(F) first(at(4)) base(at(5)) action(x(6))", "at(X)"), "4");
}

#[test]
fn operations_read_the_old_state_and_adding_wins() {
    let facts = |operations: &str| {
        after(&format!("role(r) init(p) init(n(1)) init(n(2)) legal(go) {operations}"), &["go"]).1
    };
    assert_eq!(facts("go :: ~p & p"), "n(1) n(2) p");
    assert_eq!(facts("go :: ~p   go :: p ==> q   go :: q ==> r"), "n(1) n(2) q");
    assert_eq!(facts("go :: n(X) ==> ~n(X) & m(X)"), "m(1) m(2) p");
    assert_eq!(
        facts("go :: ~p & inner   inner :: p ==> deeper(3)   deeper(X) :: n(X) & inner"),
        "n(1) n(2) n(3)"
    );
    assert_eq!(facts("go :: f(1) & f(2)   f(1) :: ~p"), "f(2) n(1) n(2)");
    assert_eq!(facts("go :: p ==> (n(X) ==> ~n(X)) & q"), "p q");
    assert_eq!(facts(""), "go n(1) n(2) p");
}

#[test]
fn the_first_answer_to_goal_is_the_score() {
    let scores = |rules: &str| {
        both(&format!("role(a) role(b) init(p) legal(go) terminal {rules}")).1.map(|it| it.turn().clone())
    };
    let over = |scores: &[u8]| [0; 2].map(|_| Turn::Over(scores.into()));
    assert_eq!(scores("goal(a,10) :- ~p  goal(a,20) :- p  goal(a,90)"), over(&[20, 0]));
    assert_eq!(scores("goal(R,N) :- p & member(N,[70,30])"), over(&[70, 70]));
    assert_eq!(scores("init(goal(b,40))"), over(&[0, 40]));
    assert_eq!(scores("goal(b,N) :- quotient(100,3,N)"), over(&[0, 33]));
}

#[test]
fn a_counter_goes_on_past_what_was_grounded() {
    let counter = "role(r) init(at(0)) legal(up) legal(reset)  up :: at(N) & plus(N,1,M) ==> ~at(N) & at(M)
        reset :: at(N) ==> ~at(N) & at(0)";
    assert!(both(counter).0);
    assert_eq!(after(counter, &["up"; 1000]).1, "at(1000)");
    let [mut record, _] = both(counter).1;
    let start = record.game().position();
    [1; 1000].into_iter().chain([0]).for_each(|choice| record.play(choice).unwrap());
    assert_eq!(record.game().position(), start);
}

#[test]
fn a_view_with_a_cycle_is_left_to_the_axioms() {
    let sheet = "role(r) init(edge(a,b)) init(edge(b,a)) init(edge(b,c)) reach(X,Y) :- edge(X,Y)
        reach(X,Z) :- edge(X,Y) & reach(Y,Z)  legal(cut(Y)) :- reach(a,Y)  cut(Y) :: edge(X,Y) ==> ~edge(X,Y)";
    assert!(!both(sheet).0);
    assert_eq!(after(sheet, &["cut(a)"]).0, "cut(b) cut(c)");
}

fn random_condition(rng: &mut Rng, views: usize) -> String {
    let term = |rng: &mut Rng| rng.choice(["X", "X", "Y", "Y", "1", "2", "Z"]).unwrap();
    let atom = |rng: &mut Rng| match rng.usize(..4 + views) {
        0 => format!("p({})", term(rng)),
        1 | 2 => format!("q({},{})", term(rng), term(rng)),
        3 => format!("control({})", rng.choice(["a", "b"]).unwrap()),
        view => format!("v{}({},{})", view - 4, term(rng), term(rng)),
    };
    let conjunct = |rng: &mut Rng| match rng.usize(..12) {
        0..=2 => format!("~{}", atom(rng)),
        3 => format!("({} | {})", atom(rng), atom(rng)),
        4 => format!("distinct({},{})", term(rng), term(rng)),
        5 => format!("countofall(W,q(W,{}),{})", term(rng), term(rng)),
        6 => format!("~({} & {})", atom(rng), atom(rng)),
        _ => atom(rng),
    };
    let (before, after) = if rng.bool() { ("n(X) & n(Y) & ", "") } else { ("", " & n(X) & n(Y)") };
    format!("{before}{}{after}", (0..rng.usize(1..3)).map(|_| conjunct(rng)).collect::<Vec<_>>().join(" & "))
}

fn random_sheet(rng: &mut Rng) -> String {
    let mut text = "role(a) role(b) n(1) n(2) n(3) init(control(a)) init(p(1)) init(q(1,2)) init(q(3,3))
        legal(m(1,1))  m(X,Y) :: control(a) ==> ~control(a) & control(b)\n"
        .to_owned();
    let effects =
        ["p(X)", "~p(X)", "~p(Y)", "q(X,Y)", "~q(X,Y)", "q(Y,X)", "inner(Y,X)", "control(a) & ~control(b)"];
    for view in [0, 0, 1, 1] {
        text += &format!("v{view}(X,Y) :- {}\n", random_condition(rng, view));
    }
    for head in ["m(X,Y)", "m(X,Y)", "m(X,2)", "m(_,Y)", "inner(X,Y)"] {
        let [one, other] = [0; 2].map(|_| rng.choice(effects).unwrap());
        text += &format!("{head} :: {} ==> {one} & {other}\n", random_condition(rng, 2));
    }
    for head in ["legal(m(X,Y))", "legal(m(Y,X))", "goal(a,10)", "goal(a,20)", "goal(b,30)"] {
        text += &format!("{head} :- {}\n", random_condition(rng, 2));
    }
    text + &format!("terminal :- q(2,2) & {}\n", random_condition(rng, 2))
}

#[test]
fn circuit_and_axioms_agree_on_random_sheets() {
    let (cases, mut circuits, mut endings) =
        (std::env::var("SITCALC_CASES").map_or(1, |times| times.parse().unwrap()), 0, 0);
    for seed in 0..400 * cases {
        let mut rng = Rng::with_seed(seed);
        let text = random_sheet(&mut rng);
        let (has_circuit, mut records) = both(&text);
        circuits += u64::from(has_circuit);
        for _ in 0..25 {
            let [one, other] =
                records.each_ref().map(|it| (it.turn().clone(), it.moves(), sorted_facts(it.game())));
            assert_eq!(one, other, "seed {seed}\n{text}");
            endings += u64::from(one.1.is_empty());
            match one.1.len() {
                moves @ 1.. if rng.u8(..5) > 0 => {
                    let choice = rng.usize(..moves);
                    records.iter_mut().for_each(|record| record.play(choice).unwrap());
                }
                _ => records.iter_mut().for_each(|record| _ = record.undo().unwrap()),
            }
        }
    }
    assert!(circuits > 100 * cases && endings > 50 * cases, "{circuits} {endings}");
}

#[test]
fn squares_that_fit_no_move_are_refused_with_some_that_do() {
    for mut record in both("role(r) init(control(r)) legal(go(1,1,2,3)) legal(go(1,1,3,2))").1 {
        assert_eq!(
            record.find("4,4").unwrap_err(),
            "no legal move has these arguments; legal here: go(1,1,2,3) and go(1,1,3,2)"
        );
        assert_eq!(record.find("fly(4,4)").unwrap_err(), "the moves of this game are go/4");
    }
}
