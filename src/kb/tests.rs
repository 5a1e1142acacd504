use super::*;
use crate::logic::{Symbol, Term};
use crate::sokoban::facts::AXIOMS;
use crate::sokoban::oracle::{RandomLevel, cases};
use crate::syntax::prolog::{Loader, read_actions, read_question};
use crate::theory::Theory;

fn theory(text: &str) -> Theory {
    let mut theory = Theory::default();
    Loader::new(&mut theory).load("test.pl", text, None).unwrap();
    theory
}

/// The values of the goal's variables in each answer, after the actions of `plan`; or the error.
fn ask_after(text: &str, plan: &str, goal: &str) -> Result<Vec<String>, String> {
    let mut theory = theory(text);
    let question = read_question(&mut theory, "goal", goal).unwrap();
    let mut reasoner = Reasoner::new(theory);
    let mut state = reasoner.initial_state().unwrap();
    for action in read_actions(&mut reasoner.theory.terms, "plan", plan).unwrap() {
        reasoner.progress(&mut state, action).unwrap();
    }
    let now =
        question.variables.iter().position(|name| &**name == "_S").map(|number| (number, state.situation()));
    let answers = reasoner
        .answers(&question, now.as_slice(), &[&state])
        .map_err(|stop| stop.into_error("test.pl").to_string())?;
    let terms = reasoner.terms();
    let show = |&answer: &Term| {
        terms.arguments(answer).iter().map(|&value| terms.show(value)).collect::<Vec<_>>().join(" ")
    };
    Ok(answers.iter().map(show).collect())
}

fn ask(text: &str, goal: &str) -> Vec<String> {
    ask_after(text, "", goal).unwrap()
}

#[test]
fn control_and_built_ins_answer_as_in_prolog() {
    let text = "p(1). p(2). p(3). first(X) :- p(X), !. sign(X, S) :- ( X > 1 -> S = big ; X < 1 -> S = none ; S = one ).";
    let table: &[(&str, &[&str])] = &[
        ("p(X), X \\= 2", &["1", "3"]),
        ("p(Y), first(X), Y < 3", &["1 1", "2 1"]),
        ("(p(X), !) ; X = 9", &["1"]),
        ("p(X), \\+ (p(Y), !, Y = X)", &["2", "3"]),
        ("member(X, [0, 1, 2]), sign(X, S)", &["0 none", "1 one", "2 big"]),
        ("forall(p(X), X > 0)", &[""]),
        ("forall(p(X), X > 1)", &[]),
        ("findall(X-Y, (p(X), Y is X * X), L)", &["[1-1,2-4,3-9]"]),
        ("findall(_, p(_), [a, b, C])", &["_0"]),
        ("X is -7 mod 2, Y is -7 // 2, Z is -7 div 2, W is 2 ** 3 / 4", &["1 -3 -4 2"]),
        ("succ(X, 4), succ(4, Y), between(X, Y, Z), Z =\\= 4", &["3 5 3", "3 5 5"]),
        ("append(X, Y, [a])", &["[] [a]", "[a] []"]),
        ("length(L, 2), L = [a, b], reverse(L, R), nth1(I, R, a), length(R, N)", &["[a,b] [b,a] 2 2"]),
        ("msort([b, f(a), 2, a, b], L), sort(L, M)", &["[2,a,b,b,f(a)] [2,a,b,f(a)]"]),
        ("X = f(X)", &[]),
        ("dif(X, 1), p(X), dif(f(X, a), f(_, b))", &["2", "3"]),
    ];
    for (goal, answers) in table {
        assert_eq!(ask(text, goal), *answers, "{goal}");
    }
}

#[test]
fn a_deep_proof_with_cuts_needs_no_more_stack_than_it_gets() {
    assert_eq!(ask("down(0) :- !. down(N) :- M is N - 1, !, down(M).", "down(20000)"), [""]);
}

#[test]
fn a_negation_waits_for_its_variables_unless_the_clause_has_a_cut() {
    let text =
        "p(a). p(b). q(a). not_q(X) :- \\+ q(X). late(X) :- not_q(X), p(X). strict(X) :- not_q(X), !, p(X).";
    assert_eq!(ask(text, "late(X)"), ["b"]);
    assert_eq!(ask(text, "X > 1, member(X, [1, 2])"), ["2"]);
    assert_eq!(ask(text, "strict(X)"), [""; 0]);
    assert_eq!(ask(text, "\\+ var(X), p(X)"), [""; 0]);
    assert_eq!(ask(text, "\\+ q(_)"), [""; 0]);
}

#[test]
fn a_variable_that_nothing_binds_ranges_over_the_objects() {
    let text = "room(a). room(b). wall(c). open(X) :- \\+ wall(X). dark(_, s0). dark(X, do(A, S)) :- dark(X, S), A \\= light(X).";
    assert_eq!(ask(text, "open(X)"), ["a", "b"]);
    assert_eq!(ask(text, "X \\== Y, wall(X)"), ["c a", "c b"]);
    assert_eq!(ask_after(text, "light(a)", "room(X), dark(X, _S)").unwrap(), ["b"]);
    // A question may still name what the theory does not.
    assert_eq!(ask_after(text, "light(a)", "dark(cellar, _S), open(cellar)").unwrap(), [""]);
    assert_eq!(ask_after(text, "light(cellar)", "dark(cellar, _S)").unwrap(), [""; 0]);
}

#[test]
fn a_test_does_not_wait_for_a_variable_that_a_clause_leaves_open() {
    let text = "any(_). q(a). r(b). not_q(X) :- \\+ q(X). some(_, Y) :- r(Y).
        dark(_, s0). dark(X, do(A, S)) :- dark(X, S), A \\= light(X).";
    for goal in ["any(X), \\+ q(X)", "any(X), not_q(X)", "some(X, _), X \\= a", "P = f(_), P \\= f(a)"] {
        assert_eq!(ask(text, goal), [""; 0], "{goal}");
    }
    assert_eq!(ask(text, "forall(any(X), q(X))"), [""]);
    assert_eq!(ask(text, "dark(X, s0)"), ["_0"]);
    assert_eq!(ask_after(text, "light(a)", "dark(X, _S)").unwrap(), [""; 0]);
}

#[test]
fn dif_is_tested_as_soon_as_it_can_fail() {
    let text = "p(a). p(b). first(X) :- p(X), !.";
    assert_eq!(ask(text, "dif(X, a), first(X)"), ["b"]);
    assert_eq!(ask(text, "dif(X, a), ( p(X) -> true ; X = c )"), ["b"]);
    assert_eq!(ask(text, "dif(X, Y), X = Y"), [""; 0]);
    assert_eq!(ask(text, "findall(_X, dif(_X, a), [Y]), p(Y)"), ["b"]);
}

#[test]
fn findall_and_the_cut_see_the_order_and_repeats_that_regression_gives() {
    let text = "in(X, do(A, S)) :- A = put(X) ; in(X, S).
        e(a, b). e(a, c). e(b, d). e(c, d). path(X, Y) :- e(X, Y) ; e(X, Z), path(Z, Y).";
    let after = |goal: &str| ask_after(text, "put(a), put(b), put(a), put(c)", goal).unwrap();
    assert_eq!(after("findall(X, in(X, _S), L)"), ["[c,a,b,a]"]);
    assert_eq!(after("findall(yes, in(a, _S), L)"), ["[yes,yes]"]);
    assert_eq!(after("in(X, _S), X \\= c, !"), ["a"]);
    assert_eq!(after("findall(Y, path(a, Y), L)"), ["[b,c,d,d]"]);
}

#[test]
fn a_recursive_goal_may_stop_before_its_answers_do() {
    let text = "peano(0). peano(s(N)) :- peano(N). down(_, ok). down(N, X) :- M is 1 // N, down(M - 1, X).";
    assert_eq!(ask(text, "once((peano(N), N = s(s(_))))"), ["s(s(0))"]);
    assert_eq!(ask(text, "once(down(1, X))"), ["ok"]);
}

#[test]
fn recursion_through_cycles_reaches_what_a_closure_does() {
    for seed in 0..100 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let edges: Vec<(usize, usize)> = (0..9).map(|_| (rng.usize(..7), rng.usize(..7))).collect();
        let mut reached = std::collections::BTreeSet::new();
        for _ in 0..7 {
            reached.extend(
                edges
                    .iter()
                    .filter(|edge| edge.0 == 0 || reached.contains(&edge.0))
                    .map(|edge| edge.1)
                    .collect::<Vec<_>>(),
            );
        }
        let facts: String = edges.iter().map(|(from, to)| format!("e({from}, {to}). ")).collect();
        for rule in ["r(X, Y), e(Y, Z)", "e(X, Y), r(Y, Z)", "r(X, Y), r(Y, Z)", "s(X, Y), s(Y, Z)"] {
            let mut answers = ask(
                &format!("{facts} r(X, Z) :- {rule}. r(X, Z) :- e(X, Z). s(X, Y) :- r(X, Y)."),
                "r(0, X)",
            );
            answers.sort();
            assert!(answers.iter().cloned().eq(reached.iter().map(usize::to_string)), "{facts} {rule}");
        }
    }
}

#[test]
fn a_rule_that_cannot_be_answered_is_named_with_its_line() {
    let table = [
        ("q(1).\np :- q(1, 2).", "test.pl:2:6: q/2 has no clauses and is not built in; did you mean q/1?"),
        ("p :- \\+ p.", "test.pl:1:9: this goal depends on its own negation"),
        ("p :- q(0).\nq(N) :- q(s(N)).", "test.pl:2:9: this goal never ends"),
        ("p :- !,\n p.", "never ends"),
        ("p :- n(_), fail.\nn(0). n(s(N)) :- n(N).", "never ends"),
        ("p :- between(1, 1000000000000, _), fail.", "the search through p/0 never ends"),
        (&format!("p :- {}fail.", "(true ; 1 = 1), ".repeat(45)), "the search through p/0 never ends"),
        ("p :- q(a).\nq(X) :- q(f(X, X)).", "test.pl:2:9: a term grows past the size limit"),
        ("p :- _ is _ + 1.", "test.pl:1:6: arithmetic needs a number here"),
        ("p :- _ is 1 / 0.", "division by zero"),
        ("p :- shell(ls).", "shell/1 is a predicate of SWI-Prolog that is not supported"),
    ];
    for (text, expected) in table {
        let error = ask_after(text, "", "p").unwrap_err();
        assert!(error.contains(expected), "{text}: {error}");
    }
}

#[test]
fn axioms_of_any_form_progress_to_what_they_say() {
    let text = "
        lamp(a). lamp(b). on(a, s0). fuel(3, s0). solid(floor, _).
        on(L, result(up(L), _)).
        on(L, result(A, S)) :- not(A = down(L)), on(L, S).
        off(L, result(A, S)) :- lamp(L), not on(L, result(A, S)).
        fuel(N, result(A, S)) :- fuel(M, S), ( A = up(_) -> N is M - 1 ; N = M ).
        twice(result(A, result(A, _))).
        everything(_, result(up(_), _)).
        solid(X, result(drop(X), _)).
        kept(a, s0). kept(X, result(A, S)) :- ( A = add(X) -> true ; kept(X, S) ).
        cut(a, s0). cut(X, result(add(X), _)) :- !. cut(X, result(_, S)) :- cut(X, S).
        bit(s0). bit(result(off, _)) :- !, fail. bit(result(_, S)) :- bit(S).
        dark(L, result(A, S)) :- \\+ on(L, result(A, S)).";
    let after = |plan: &str, goal: &str| ask_after(text, plan, goal).unwrap();
    assert_eq!(after("up(b), down(a)", "on(X, _S), off(Y, _S), fuel(N, _S)"), ["b a 2"]);
    assert_eq!([after("up(b), up(b)", "twice(_S)").len(), after("up(a), up(b)", "twice(_S)").len()], [1, 0]);
    assert_eq!(
        [after("up(b)", "everything(x, _S)").len(), after("up(b), down(b)", "everything(x, _S)").len()],
        [1, 0]
    );
    assert_eq!(after("add(b)", "lamp(X), kept(X, _S), cut(X, _S), bit(_S)"), ["a", "b"]);
    assert_eq!(after("off", "bit(_S)"), [""; 0]);
    assert_eq!(after("up(b), drop(box)", "solid(X, _S)"), ["floor", "box"]);
    assert_eq!(after("up(b), down(a)", "lamp(X), dark(X, _S)"), ["a"]);
    assert_eq!(
        ask_after("at(0, []). at(N, [go|S]) :- at(M, S), N is M + 1.", "go, go", "at(N, _S)").unwrap(),
        ["2"]
    );
}

#[test]
fn progression_agrees_with_regression_even_after_impossible_actions() {
    // The second is not in Reiter's form, so its fluents are derived afresh.
    let roundabout = AXIOMS.replace("S),\n        \\+", "S), A = A,\n        \\+");
    assert_ne!(roundabout, AXIOMS);
    for (seed, axioms) in cases(60).zip([AXIOMS, &roundabout].into_iter().cycle()) {
        let (world, mut rng) = (RandomLevel::random(seed), fastrand::Rng::with_seed(seed));
        let mut theory = theory(&format!("{axioms}\n{}", world.facts()));
        let fluents =
            ["agent(X, _S)", "crate(C, X, _S)"].map(|goal| read_question(&mut theory, "goal", goal).unwrap());
        let mut reasoner = Reasoner::new(theory);
        let mut state = reasoner.initial_state().unwrap();
        let mut taken = Vec::new();
        for _ in 0..20 {
            let possible =
                reasoner.solutions(Symbol::POSS, &[None, Some(state.situation())], &state).unwrap();
            let choices = if rng.u8(..6) == 0 {
                taken.clone()
            } else {
                possible.iter().map(|answer| answer[0]).collect()
            };
            let Some(action) = rng.choice(choices) else { continue };
            taken.push(action);
            reasoner.progress(&mut state, action).unwrap();
            assert!(state.relations.iter().all(Option::is_some));
            for question in &fluents {
                let now = [(question.variables.len() - 1, state.situation())];
                let [mut regressed, mut looked_up] =
                    [&[][..], &[&state]].map(|known| reasoner.answers(question, &now, known).unwrap());
                regressed.sort();
                looked_up.sort();
                assert_eq!(looked_up, regressed, "seed {seed}");
            }
        }
    }
}
