//! The mistakes that students really make, each with the message that it gets.

use insta::assert_snapshot;

use crate::*;

const POND: &str = "\
primitive_action(hop(_, _)).
poss(hop(P, Q), S) :- pad(P, S), link(P, Q).
pad(P, result(A, S)) :- A = hop(_, P) ; pad(P, S), not(A = hop(P, _)).
pad(a, s0).
link(a, b). link(b, a). link(b, c). link(c, b).
goal(S) :- pad(c, S).
";

const LIBRARY: &str = "\
primitive_action(borrow(_, _)).
primitive_action(shelve(_, _)).
poss(borrow(B, P), S) :- shelf(B, P, S).
poss(shelve(B, P), S) :- lent(B, S), place(P).
lent(B, result(A, S)) :- A = borrow(B, _) ; lent(B, S), not(A = shelve(B, _)).
shelf(B, P, result(A, S)) :- A = shelve(B, P) ; shelf(B, P, S), not(A = borrow(B, P)).
shelf(atlas, top, s0). shelf(novel, top, s0).
place(top). place(low).
goal(S) :- shelf(atlas, low, S).
";

const CELLAR: &str = "\
poss(walk(P, Q), S) :- me(P, S), way(P, Q, _), not(barrel(Q, S)).
poss(shove(P, Q, R), S) :- me(P, S), way(P, Q, D), barrel(Q, S), way(Q, R, D).
me(P, result(A, S)) :- A = walk(_, P) ; A = shove(_, P, _) ; me(P, S), not(A = walk(P, _)), not(A = shove(P, _, _)).
barrel(P, result(A, S)) :- A = shove(_, _, P) ; barrel(P, S), not(A = shove(_, P, _)).
me(a, s0). barrel(b, s0).
way(a, b, east). way(b, c, east). way(b, d, north).
way(P, Q, west) :- way(Q, P, east).
way(P, Q, south) :- way(Q, P, north).
goal(S) :- barrel(c, S).
";

const POST: &str = "\
poss(stamp(L), S) :- letter(L), not(stamped(L, S)).
stamped(L, result(A, S)) :- A = stamp(L) ; stamped(L, S).
letter(x). letter(y).
goal(S) :- stamped(x, S), stamped(y, S).
";

const YARD: &str = "\
poss(tow(X, Y), S) :- spot(X, P, S), spot(Y, P, S), not(X = Y).
spot(X, P, result(A, S)) :- A = tow(_, X), P = gate ; spot(X, P, S), not(A = tow(_, X)).
spot(van, yard, s0). spot(car, yard, s0).
goal(S) :- spot(car, gate, S).
";

const STOVE: &str = "\
poss(burn, S) :- fuel(N, S), N > 0.
fuel(N, result(A, S)) :- A = burn, fuel(M, S), N is M - 1.
fuel(5, s0).
goal(S) :- fuel(3, S).
";

fn with_vacancy() -> String {
    edited(POND, "link(P, Q).", "link(P, Q), vacant(Q, S).")
        + "vacant(P, result(A, S)) :- A = hop(P, _) ; vacant(P, S), not(A = hop(_, P)).\nvacant(b, s0). vacant(c, s0).\n"
}

fn with_diving() -> String {
    edited(POND, "not(A = hop(P, _))", "not(A = hop(P, _)), not(A = dive(P))")
        + "poss(dive(P), S) :- pad(P, S).\nprimitive_action(dive(_)).\n"
}

fn checked(theory: &str) -> Run {
    with_files(&[("t.pl", theory)], &["check", "t.pl"])
}

#[test]
fn the_theories_that_the_mistakes_are_made_in_are_clean() {
    for theory in [POND, LIBRARY, CELLAR, POST, YARD, STOVE, &with_vacancy(), &with_diving()] {
        let run = checked(theory);
        assert!(
            run.out.starts_with("t.pl: no errors, no warnings.") && run.out.contains("The shortest plan"),
            "{}",
            run.out
        );
    }
}

#[test]
fn each_mistake_in_one_file() {
    let mistakes = [
        ("01_missing_delete_effect", POND, ", not(A = hop(P, _))", ""),
        ("02_missing_add_effect", LIBRARY, "A = shelve(B, P) ; ", ""),
        (
            "03_wrong_argument_in_an_add_effect",
            &with_vacancy(),
            "A = hop(P, _) ; vacant",
            "A = hop(_, P) ; vacant",
        ),
        (
            "04_directionless_push",
            CELLAR,
            "way(P, Q, D), barrel(Q, S), way(Q, R, D)",
            "way(P, Q, _), barrel(Q, S), way(Q, R, _), not(me(R, S))",
        ),
        (
            "05_frame_keeps_too_much",
            &with_diving(),
            "not(A = hop(P, _)), not(A = dive(P))",
            "(not(A = hop(P, _)) ; not(A = dive(P)))",
        ),
        ("06_frame_keeps_too_little", POST, "; stamped(L, S).", "; stamped(L, S), not(A = stamp(_))."),
        ("07_pattern_matches_no_action", LIBRARY, "not(A = borrow(B, P))", "not(A = borrow(B))"),
        (
            "08_looping_symmetry",
            POND,
            "link(b, a). link(b, c). link(c, b).",
            "link(b, c).\nlink(P, Q) :- link(Q, P).",
        ),
        (
            "09_never_possible_action",
            YARD,
            "spot(X, P, S), spot(Y, P, S), not(X = Y)",
            "not(X = Y), spot(X, P, S), spot(Y, P, S)",
        ),
        ("10_undeclared_action", POND, "pad(a, s0).", "poss(rest, S) :- pad(b, S).\npad(a, s0)."),
        ("10_misspelt_declaration", &with_diving(), "primitive_action(dive", "primitive_actoin(dive"),
        ("11_wrong_arity", POND, "link(P, Q).", "link(P, Q, _)."),
        (
            "11_wrong_arity_declared",
            POND,
            "poss(hop(P, Q), S) :- pad(P, S), link(P, Q).",
            ":- multifile link/3.\nposs(hop(P, Q), S) :- pad(P, S), link(P, Q, _).",
        ),
        ("12_situation_in_the_wrong_place", CELLAR, "way(P, Q, _)", "way(P, Q, S)"),
        ("13_map_typo", POND, "link(c, b)", "link(c, c)"),
        ("16_untyped_argument", YARD, ", not(X = Y)", ""),
        ("17_equals_for_is", STOVE, "N is M", "N = M"),
    ];
    for (name, theory, from, to) in mistakes {
        assert_snapshot!(name, checked(&edited(theory, from, to)).transcript());
    }
}

#[test]
fn each_mistake_between_two_files() {
    let (rules, facts) = POND.split_at(POND.find("pad(a, s0)").unwrap());
    let mistakes = [
        ("14_unquoted_consult", ":- multifile pad/2.", ":- [pond-domain]."),
        ("15_broken_multifile", ":- multifile pad(a, _).", ":- ['pond-domain']."),
        ("15_multifile_with_the_wrong_arity", ":- multifile pad/1.", ":- ['pond-domain']."),
        ("15_multifile_without_a_full_stop", ":- multifile pad/2", ":- ['pond-domain']."),
    ];
    for (name, declaration, consult) in mistakes {
        let (domain, instance) = (format!("{declaration}\n{rules}"), format!("{consult}\n{facts}"));
        let run = with_files(&[("pond-domain.pl", &domain), ("pond.pl", &instance)], &["check", "pond.pl"]);
        assert_snapshot!(name, run.transcript());
    }
}

#[test]
fn a_consistent_mistake_shows_only_against_a_reference() {
    let right = project_file("domains/exercise-keys.pl");
    let wrong = edited(
        &right,
        "agent(Cell, S),\n    key(Crate, Cell),",
        "agent(From, S),\n    connected(From, Cell, _),\n    key(Crate, Cell),\n    \\+ crate(_, Cell, S),",
    );
    let wrong = edited(
        &wrong,
        "(   A = move(_, Cell)",
        "(   A = move(_, Cell)\n    ;   A = pickup(Crate), key(Crate, Cell)",
    );
    let wrong = edited(&wrong, "\\+ A = move(Cell, _),", "\\+ A = move(Cell, _), \\+ A = pickup(_),");
    let files = [("mine.pl", &*wrong), ("model.pl", &*right)];
    let alone = with_files(&files, &["check", "mine.pl", "--format", "json"]);
    assert_eq!([alone.column("findings"), alone.column("shortest_plan")], ["[[]]", "[9]"]);
    assert_snapshot!(
        "18_consistent_but_wrong",
        with_files(&files, &["check", "mine.pl", "--against", "model.pl"]).transcript()
    );
}

#[test]
fn the_first_attempt_is_told_its_mistakes_until_it_is_right() {
    let mut theory = project_file("domains/first-attempt.pl");
    assert_snapshot!("first_attempt", checked(&theory).transcript());
    let axioms = project_file("domains/sokoban.pl");
    let cures = [
        (
            "loc3-2, north).\nconnected(loc3-2, loc3-3, north)",
            "loc3-2, east).\nconnected(loc3-2, loc3-3, east)",
        ),
        (
            "connected(Here, There, north) ; \\+ connected(There, Here, south)",
            "connected(There, Here, south) :- connected(Here, There, north)",
        ),
        (
            "connected(Here, There, east) ; \\+ connected(There, Here, west)",
            "connected(There, Here, west) :- connected(Here, There, east)",
        ),
        (
            ", s),\ncrate(a, loc2-3, s),\ncrate(b, loc2-2, s),\ncrate(c, loc2-1, s)",
            ", s0).\ncrate(a, loc2-3, s0).\ncrate(b, loc2-2, s0).\ncrate(c, loc2-1, s0)",
        ),
    ];
    cures.iter().for_each(|(from, to)| theory = edited(&theory, from, to));
    theory.truncate(theory.find("goal(S)").unwrap());
    theory += &axioms[axioms.find("poss(").unwrap()..];
    assert_snapshot!("swapped_targets", checked(&theory).transcript());
    let mended = edited(
        &edited(&theory, "target(a, loc1-1)", "target(a, loc1-2)"),
        "target(c, loc1-2)",
        "target(c, loc1-1)",
    );
    assert!(
        checked(&mended).out.contains(
            "no errors, no warnings.\nExplored all 202 reachable states.\nThe shortest plan has 14"
        )
    );
}

#[test]
fn each_mistake_of_the_first_attempt_on_its_own() {
    let right = sitcalc(&["axioms", EXERCISE, "--format", "prolog"]).out;
    let frame = "    ;   crate(Crate, Cell, S),\n        \\+ ( A = push(From, Direction), connected(From, Cell, Direction) )\n";
    let mistakes = [
        (
            "two_edges_turned",
            "loc3-1, loc3-2, north).\nconnected(loc3-2, loc3-3, north",
            "loc3-1, loc3-2, east).\nconnected(loc3-2, loc3-3, east",
        ),
        (
            "rule_backwards",
            "connected(From, To, south) :- connected(To, From, north)",
            "connected(From, To, north) :- connected(To, From, south)",
        ),
        (
            "some_crate",
            "\\+ ( crate(Crate, Cell, S), \\+ target(Crate, Cell) )",
            "target(Crate, Cell), crate(Crate, Cell, S)",
        ),
        ("move_ignores_the_agent", "agent(From, S),\n    connected(From, To, _)", "connected(From, To, _)"),
        ("crate_test_never_blocks", "\\+ crate(_, To, S)", "\\+ crate(From, To, S)"),
        ("push_never_possible", "\\+ crate(_, Beyond, S)", "\\+ crate(_, Next, S)"),
        ("push_moves_every_crate", ",\n        crate(Crate, Next, S)", ""),
        ("no_frame_axiom", frame, ""),
        ("nothing_deleted", frame, "    ;   crate(Crate, Cell, S)\n"),
    ];
    for (name, from, to) in mistakes {
        assert_snapshot!(format!("exercise_{name}"), checked(&edited(&right, from, to)).transcript());
    }
}
