//! Theories that are easy to call proved or refuted by mistake, mostly by taking a rule for a part of the instance.

use crate::every_instance::against;
use crate::findings::row;
use crate::*;

const ON_POINTS: &str = r"
delta(n, 0, 1). delta(s, 0, -1). delta(e, 1, 0). delta(w, -1, 0).
next(p(X, Y), D, p(X1, Y1)) :- delta(D, DX, DY), X1 is X + DX, Y1 is Y + DY, floor(p(X1, Y1)).
walkable(P, D, Q) :- floor(P), next(P, D, Q).
poss(walk(D), S) :- at(P, S), walkable(P, D, Q), \+ box(Q, S).
poss(push(D), S) :- at(P, S), next(P, D, Q), box(Q, S), next(Q, D, R), \+ box(R, S).
at(Q, do(A, S)) :- ( A = walk(D) ; A = push(D) ), at(P, S), next(P, D, Q).
box(R, do(A, S)) :- A = push(D), at(P, S), next(P, D, Q), next(Q, D, R)
    ; box(R, S), \+ ( A = push(D), at(P, S), next(P, D, R) ).
goal(S) :- \+ ( box(P, S), \+ spot(P) ).
at(p(1, 1), s0). box(p(2, 1), s0). spot(p(3, 1)).
floor(p(1, 1)). floor(p(2, 1)). floor(p(3, 1)). floor(p(1, 2)). floor(p(2, 2)). floor(p(3, 2)).
";
const ROOM: &str = "
connected(a, b, east). connected(b, c, east). connected(d, e, east). connected(e, f, east).
connected(a, d, north). connected(b, e, north). connected(c, f, north).
agent(a, s0). crate(k, b, s0).
";
const GOAL: &str = r"\+ ( crate(Crate, Cell, S), \+ target(Crate, Cell) )";
const FERRY_INSTANCE: &str =
    "route(p, q). route(q, p). ferry(p, s0). waiting(car, p, s0). goal(S) :- waiting(car, q, S).";

fn sokoban_in_a_room(more: &str) -> String {
    project_file("domains/sokoban.pl") + ROOM + more
}

fn verdict(text: &str) -> Value {
    row(text, &["--against", "sokoban"])["every_instance"].clone()
}

fn summary(text: &str, reference: &str) -> String {
    let files = [("t.pl", text), ("model.pl", reference)];
    with_files(
        &files,
        &["check", "t.pl", "--against", if reference.is_empty() { "sokoban" } else { "model.pl" }],
    )
    .out
}

#[test]
fn a_rule_about_the_own_board_is_compared_there_and_proves_nothing() {
    assert_eq!(verdict(ON_POINTS), "proved");
    let bounded =
        edited(ON_POINTS, "floor(P), next(P, D, Q).", "floor(P), next(P, D, Q), Q = p(X, _), X < 5.");
    assert_eq!(verdict(&bounded), "unknown");
    assert_eq!(verdict(&(bounded + "floor(p(4, 2)). floor(p(5, 2)).")), "refuted");

    let coordinates = project_file("tests/styles/coordinates.pl");
    let through_walls = edited(&coordinates, "inside(X2, Y2),", "X2 >= 1, X2 =< 3, Y2 >= 1, Y2 =< 4,");
    assert_eq!(verdict(&through_walls), "refuted");
}

#[test]
fn a_proof_names_each_condition_that_it_needs() {
    let own_target = sokoban_in_a_room("target(k, c).");
    assert!(summary(&own_target, "").contains("on every Sokoban level."));
    let first_target =
        edited(&own_target, r"\+ target(Crate, Cell)", r"\+ ( once(target(Crate, X)), X = Cell )");
    assert!(summary(&first_target, "").contains("level with one target for each crate."));
    assert!(
        summary(&project_file("tests/styles/coordinates.pl"), "")
            .contains("level with inside/2 given as facts")
    );

    let open_target = sokoban_in_a_room("target(_, c).");
    let filled = edited(&open_target, GOAL, r"\+ ( target(_, Cell), \+ crate(_, Cell, S) )");
    assert!(summary(&open_target, &filled).contains("as many targets as crates"));
}

#[test]
fn an_invariant_is_not_proved_without_its_facts_or_its_helpers() {
    let pit = sokoban_in_a_room(r"target(_, c). pit(f). invariant(safe, S) :- \+ ( agent(X, S), pit(X) ).");
    assert_eq!(row(&pit, &["--states", "1"])["invariants"][0]["status"], "unknown");
    let nested = r"poss(a, _). poss(b, S) :- p(S). on(s0). on(do(_, S)) :- on(S).
        p(do(A, S)) :- A = a ; p(S). q(do(A, S)) :- A = b ; q(S). goal(S) :- q(S), on(S).
        invariant(x, S) :- p(S). invariant(y, S) :- \+ ( invariant(x, S), q(S) ).";
    assert_eq!(row(nested, &["--states", "1"])["invariants"][1]["status"], "unknown");
}

#[test]
fn an_invariant_that_holds_only_behind_a_cut_is_not_assumed() {
    let model = r":- multifile lamp/1, pair/2, lit/2, won/1.
        poss(on(X), _) :- lamp(X).
        poss(win(X, Y), S) :- pair(X, Y), X \= Y, lit(X, S), lit(Y, S).
        lit(X, do(A, _)) :- A = on(X), !.
        lit(X, do(A, S)) :- A = on(_), lit(X, S).
        won(do(A, S)) :- A = win(_, _) ; won(S).
        goal(S) :- won(S).";
    let never_wins = edited(model, "lit(Y, S).", "lit(Y, S), lamp(nothing).");
    let invariant = r" invariant(one_lit, S) :- \+ ( lit(X, S), lit(Y, S), X \= Y ).";
    assert_ne!(against(&never_wins, &(model.to_owned() + invariant))["every_instance"], "proved");
}

#[test]
fn a_domain_is_not_proved_without_its_own_facts_or_those_that_the_reference_declares() {
    let model = project_file("domains/class/ferry.pl") + ":- multifile closed/1.";
    let careful = edited(&model, "route(From, To).", r"route(From, To), \+ closed(To).");
    for wrong in [careful, model.clone() + " route(dock, moon)."] {
        assert_eq!(against(&wrong, &model)["every_instance"], "refuted", "{wrong}");
    }
}

#[test]
fn a_fluent_that_the_reference_lacks_is_not_tried_on_a_start_that_has_no_value_for_it() {
    let model = project_file("domains/class/ferry.pl") + FERRY_INSTANCE;
    let rules = model.split("% What a well-formed").next().unwrap().to_owned() + FERRY_INSTANCE;
    let helper = edited(&rules, r"\+ aboard(_, S)", "empty(S)")
        + r" empty(s0). empty(do(A, S)) :- A = land(_) ; empty(S), A \= board(_).";
    for right in [helper, rules.replace("aboard", "carried")] {
        let result = against(&right, &model);
        assert_eq!(
            (&result["every_instance"], &result["matches_reference"]),
            (&"unknown".into(), &true.into()),
            "{result}"
        );
    }
}
