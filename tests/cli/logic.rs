//! Documents with axioms in first-order logic.

use fastrand::Rng;
use insta::assert_snapshot;

use crate::random_theory::{cases, theory};
use crate::*;

const DOCUMENTS: [&str; 3] =
    ["domains/logic/exercise.tex", "domains/logic/exercise.md", "domains/logic/exercise.fol"];

const LAMP: &str = "\
Room(Hall) and Room(Den) and At(Hall, S0)

Poss(Go(x, y), s) <=> At(x, s) and Room(y) and x != y
Poss(Light(x), s) <=> At(x, s) and not Lit(x, s)

At(x, do(a, s)) <=> a = Go(y, x) or (At(x, s) and a != Go(x, z))
Lit(x, do(a, s)) <=> a = Light(x) or Lit(x, s)

Goal(s) <=> forall x (Room(x) => Lit(x, s))
";

fn on_document(name: &str, text: &str, command: &str, flags: &[&str]) -> Run {
    with_files(&[(name, text)], &[&[command, name], flags].concat())
}

/// The errors and warnings, each as its line and its code.
fn warnings(name: &str, text: &str) -> Vec<String> {
    let row = on_document(name, text, "check", &["-f", "json"]).rows().remove(0);
    let serious = row["findings"].as_array().unwrap().iter().filter(|it| it["severity"] != "note");
    serious.map(|it| format!("{} {}", it["line"], it["code"].as_str().unwrap())).collect()
}

fn assert_behaves_as(name: &str, text: &str, (reference, its_text): (&str, &str)) {
    let run = with_files(
        &[(name, text), (reference, its_text)],
        &["check", name, "--against", reference, "-f", "json"],
    );
    // An axiom that names the rooms says the same of this instance alone.
    let names_rooms = text.matches("Den").count() > its_text.matches("Den").count();
    let differs_elsewhere = names_rooms && run.rows()[0]["findings"][0]["instance"].is_string();
    assert!(
        run.column("matches_reference") == "[true]" || differs_elsewhere,
        "{text}\n{}{}",
        run.out,
        run.err
    );
    assert!(!run.out.contains("other-names"), "{text}\n{}", run.out);
}

#[test]
fn the_exercise_in_each_kind_of_document_is_the_exercise() {
    for document in DOCUMENTS {
        let solved = sitcalc(&["solve", document, "-f", "lurd"]);
        assert_eq!((solved.out.trim(), &*solved.err), (EXERCISE_PLAN, ""), "{document}");
        assert_eq!(sitcalc(&["verify", document, EXERCISE_PLAN]).code, 0);
        assert_eq!(sitcalc(&["query", document, "agent(X, S)", "--after", "uL"]).out.trim(), "X = loc2-3");
        assert_eq!(
            sitcalc(&["check", EXERCISE, "--against", document, "-f", "json"]).column("matches_reference"),
            "[true]"
        );
        let checked = sitcalc(&["check", document, "--against", "sokoban"]).out;
        assert!(
            checked.contains("no errors, no warnings")
                && checked.contains("is proved to behave as the reference does"),
            "{checked}"
        );
        assert_eq!(
            piped(CORRIDOR, &["solve", "-", "--axioms", document, "-f", "lurd"]).out,
            "RR\n",
            "{document}"
        );
    }
}

#[test]
fn each_reading_stands_under_its_source_lines() {
    let text = format!("{LAMP}\nnot Poss(a, s) or not Lit(x, s) or Lit(x, do(a, s))\n");
    assert_snapshot!(on_document("t.txt", &text, "axioms", &[]).transcript());
}

#[test]
fn the_same_axioms_in_other_words_are_the_same_theory() {
    let go = "Poss(Go(x, y), s) <=> At(x, s) and Room(y) and x != y";
    let lit = "Lit(x, do(a, s)) <=> a = Light(x) or Lit(x, s)";
    let at = "At(x, do(a, s)) <=> a = Go(y, x) or (At(x, s) and a != Go(x, z))";
    let goal = "Goal(s) <=> forall x (Room(x) => Lit(x, s))";
    for (from, to) in [
        (go, "Precondition: At(x,s) & Room(y) & ~(x = y) -> Poss(Go(x,y),s)"),
        (go, "(1) ∀x,y,s. Poss(Go(x, y), s) ≡\n      At(x, s) ∧ Room(y)\n    ∧ x ≠ y."),
        (go, "Poss(Go(from, to), s) => At(from, s)\nPoss(Go(p, q), s) => Room(q) /\\ p /= q"),
        (go, "Poss(Go(X, Y), S) = {At(X, S), Room(Y), X \\= Y}"),
        (go, "Action(Go(x, y),\n  Needs: [At(x, s) AND Room(y) AND NOT x = y] => Poss(Go(x, y), s))"),
        (go, "poss(go(X, Y), S) :- at(X, S), room(Y), X \\= Y."),
        (go, "Poss(Go(x, y), s) :- At(x, s), Room (y), x =\\= y"),
        (go, "Poss(Go(x, y), s) if and only if At(x, s), and y in {Hall, Den} and x != y"),
        (go, "If At(x, s) and y ∈ Room and y ∉ {x} then Poss(Go(x, y), s)"),
        (go, "Poss(Go(x, y), s) \\equiv At(x, s) \\land Room(y) \\land x \\neq y // to another room"),
        (go, "Poss(Go(X, Y), s) <=> At(X, s) and Room(Y) and X != Y\n# Poss(Go(x, y), s) <=> true"),
        (go, "Poss(Go(Den, y), s) => y = Hall\nPoss(Go(x, y), s) => At(x, s) and Room(y) and x != y"),
        (go, "At(x, s) ∧ Room(y) ∧ ∀z. z ≠ x ∨ z ≠ y → Poss(Go(x, y), s)"),
        (go, "At(x, s) => (Room(y) => (x != y => Poss(Go(x, y), s)))"),
        (go, "∃z. Room(z) ∧ z = y ∧ At(x, s) ∧ x ≠ y → Poss(Go(x, y), s)"),
        (go, "Poss(Go(x, y), s) <=> At(x, s) and Room(y) and x != y\n\nposs(go(_, _), _) :- true."),
        (
            lit,
            "Lit(x, do(a, s)) <=> Room(x) and exists r (a = Light(r) and r = x) or Lit(x, s)\n% r is a room",
        ),
        (lit, "Lit(x, s) or a = Light(x) => Lit(x, do(a, s))"),
        (lit, "Lit(x, do(Light(x), s))\na != Light(x) => (Lit(x, do(a, s)) <=> Lit(x, s))"),
        (at, "At(y, do(Go(x, y), s))\nPoss(Go(x, y), s) => forall Z (Z != y => not At(Z, do(Go(x, y), s)))"),
        (
            lit,
            "We have $Dark(x, s) \\iff \\neg Lit(x, s)$ and $Lit(x, do(s, a)) ⇐⇒ a = Light(x) or Lit(x, s)$.",
        ),
        (goal, "Goal(s) <=> forall r ∈ {Hall, Den}: Lit(r, s)"),
        (goal, "Goal(s) <=> not some(r, Room(r) and not Lit(r, s))"),
        (lit, "Poss(a, s) => (Lit(x, do(a, s)) <=> a = Light(x) or Lit(x, s))"),
        (lit, "Poss(a, s) ⊃ Lit(x, do(a, s)) ↔ Lit(x, s) v a = Light(x)"),
        (lit, "Lit(x, do(Light(x), s))\nLit(x, s) => Lit(x, do(a, s))"),
        (lit, "Poss(Light(x), s) => Lit(x, do(Light(x), s))"),
        (at, "At(y, do(Go(x, y), s)) and not At(x, do(Go(x, y), s))"),
        (at, "a = Go(x, y) => At(y, do(a, s))\nPoss(a, s) and a = Go(x, y) => !At(x, do(a, s))"),
        (at, "At(x, do(a, s)) iff (∃y) a = Go(y, x) or At(x, s) and ∀z: a ≠ Go(x, z)"),
        (goal, "The goal is:\n\nLit(Hall, s) and Lit(Den, s)"),
        (goal, "Goal: exists s (not exists r (Room(r) and not Lit(r, s)))"),
        (goal, "Dark(x, s) <=> not Lit(x, s)\nGoal(s) <=> not exists x (Dark(x, s) and Room(x))"),
        (
            "Room(Hall) and",
            "We write At(x, s) if we are in x, and Go(x, y) to go.\nAt(x, s)\nRoom(x)\n\nStart: Room(Hall),",
        ),
    ] {
        let text = edited(LAMP, from, to);
        assert_behaves_as("t.fol", &text, ("lamp.fol", LAMP));
        assert!(
            warnings("t.fol", &text).iter().all(|it| it.ends_with("no-frame")),
            "{to}: {:?}",
            warnings("t.fol", &text)
        );
    }
    assert_behaves_as("t.txt", &LAMP.replace("do(", "Result(").replace('\n', "\r\n"), ("lamp.fol", LAMP));
    assert_behaves_as("T.MD", &format!("\u{feff}# Lamps\n\n```\n{LAMP}```\n"), ("lamp.fol", LAMP));
}

#[test]
fn a_quantifier_over_a_negation_ranges_over_the_objects() {
    let with_goal = |goal: &str| {
        let text = edited(LAMP, "forall x (Room(x) => Lit(x, s))", goal);
        on_document("t.fol", &text, "solve", &["-f", "json"]).column("moves")
    };
    assert_eq!(with_goal("Lit(Hall, s) and exists x (not Lit(x, s))"), "[1]");
    assert_eq!(with_goal("Lit(Hall, s) and not Lit(x, s)"), "[null]");
    assert_eq!(with_goal("forall x (Lit(x, s))"), "[3]");
}

#[test]
fn a_slip_is_shown_at_its_line_and_the_rest_is_still_read() {
    let cases = [
        ("or (At(x, s) and a != Go(x, z))", "or (At(x, s) and a != Go(x, z)"),
        ("or Lit(x, s)", "or Lit(x, s))"),
        ("At(x, s) and Room(y)", "At(x, s) and Room(y) At(x, s)"),
        ("Lit(x, do(a, s))", "Lit(x, do(a))"),
        ("and not Lit(x, s)", "and not lit(x, s)"),
        ("and not Lit(x, s)", "and not Lit(x)"),
        ("a = Light(x) or", "a = Light(x, y) or"),
        ("a = Light(x) or Lit(x, s)", "a = Light(x) ∨ ∨ Lit(x, s)"),
        ("Goal(s)", "Lit(x, do(a, s)) <=> a = Light(x)\nGoal(s)"),
        ("Goal(s)", "Poss(Go(x, y), s) => not Lit(x, do(Go(x, y), s))\nGoal(s)"),
        ("At(Hall, S0)", "At(Hall, S0) and Room(z)"),
    ];
    assert_snapshot!(
        cases
            .map(|(from, to)| on_document("t.fol", &edited(LAMP, from, to), "check", &[]).transcript())
            .join("\n\n")
    );
}

#[test]
fn nothing_is_dropped_or_guessed_in_silence() {
    let lit = "Lit(x, do(a, s)) <=> a = Light(x) or Lit(x, s)";
    for (from, to, expected) in [
        ("and x != y", "but not Lit(y, s)", "3 mended-formula"),
        ("and x != y", "\n\nand x != y", "5 unused-formula"),
        ("and not Lit(x, s)", "\n    Room(x)", "5 unused-formula"),
        ("and x != y", "∪ x != y", "3 unreadable-formula"),
        ("At(Hall, S0)", "At(Hall, S0) and", "1 mended-formula"),
        ("Goal(s)", "There is Room(Attic) too.\nGoal(s)", "9 unused-formula"),
        ("forall x (Room(x) => Lit(x, s))", "Lit(r2, s)", "9 assumed-reading"),
        ("forall x (Room(x) => Lit(x, s))", "forall y (Lit(Den, s))", "9 misspelt-variable"),
        (lit, "Lit(room, do(a, s)) <=> a = Light(room) or Lit(rooom, s)", "7 misspelt-variable"),
        (lit, "Lit(x, do(a), s) <=> a = Light(x) or Lit(x, s)", "7 mended-formula"),
        (lit, "Lit(x, do(a, s)) <= a = Light(x) or Lit(x, s)", "7 mended-formula"),
        ("Lit(x, do(a, s))", "forall y. Lit(x, do(a, s))", "7 misspelt-variable"),
        ("At(x, do(a, s))", "forall z. At(x, do(a, s))", "6 assumed-reading"),
        ("Goal(s)", "Poss(Light(y), s) => Lit(x, do(Light(x), s))\nGoal(s)", "9 misspelt-variable"),
        ("Goal(s)", "Lit(x, do(Lihgt(x), s))\nGoal(s)", "9 unknown-action"),
        ("Goal(s)", "Poss(Light(x), s) => Lit(x, s)\nGoal(s)", "9 unused-formula"),
        ("Poss(Light", "poss(Light", "4 mended-formula"),
        ("Room(Hall) and", "Lit(Hall, Den, S0) and Room(Hall) and", "7 stray-name"),
        ("(At(x, s) and a != Go(x, z))", "(At(x, s)\n a != Go(x, z))", "7 mended-formula"),
        ("Room(Hall) and", "Room(Hall) or Room(Attic)\n", "1 unused-formula"),
        ("Goal(s)", "\nGo(y)\n\nGoal(s)", "10 stray-name"),
    ] {
        let found = warnings("t.fol", &edited(LAMP, from, to));
        assert!(found.iter().any(|it| it == expected), "{to}: {found:?}");
    }
}

#[test]
fn what_markup_hides_is_not_read() {
    let attic = "Room(Attic)";
    let listing = format!("\\begin{{verbatim}}\n{LAMP}\\end{{verbatim}}\n");
    for hidden in [
        format!("\\iffalse\n${attic}$\n\\fill\n${attic}$\n\\fi"),
        format!("\\begin{{comment}}\n${attic}$\n\\end{{comment}}"),
        format!("\\end{{document}}\n${attic}$"),
    ] {
        assert_behaves_as("t.tex", &(listing.clone() + &hidden), ("lamp.fol", LAMP));
    }
    let ruled = format!("<!--\n{attic}\n-->\n\n---\n{}\n---\n", LAMP.replace("<=>", "$\\equiv$"));
    assert_behaves_as("t.md", &ruled, ("lamp.fol", LAMP));
}

#[test]
fn a_poss_on_its_own_says_that_the_action_is_always_possible() {
    let text = edited(LAMP, " <=> At(x, s) and not Lit(x, s)", "");
    assert_eq!(on_document("t.fol", &text, "solve", &["-f", "json"]).column("moves"), "[2]");
}

#[test]
fn arithmetic_in_an_argument_is_computed() {
    let rest = "Count(0, S0)\nPoss(Up, s) <=> Count(n, s) and n < 5\nGoal(s) <=> Count(3, s)\n";
    for axiom in [
        "Count(n, do(a, s)) <=> a = Up and Count(n - 1, s)",
        "Count(n, s) => Count(n + 1, do(Up, s)) and not Count(n, do(Up, s))",
        "Count(n, do(a, s)) <=> n = m + 1 and Count(m, s)",
    ] {
        assert_eq!(
            on_document("t.fol", &format!("{rest}{axiom}"), "solve", &["-f", "json"]).column("moves"),
            "[3]",
            "{axiom}"
        );
    }
}

#[test]
fn a_closed_quantifier_does_not_capture_a_variable_of_the_head() {
    let text = edited(LAMP, "At(x, s) and Room(y)", "not exists y (Lit(y, s)) and At(x, s) and Room(y)");
    assert!(
        on_document("t.fol", &text, "axioms", &[])
            .out
            .contains("at(x, s) ∧ room(y) ∧ x ≠ y ∧ ¬∃y1 lit(y1, s)")
    );
}

#[test]
fn several_mistakes_are_each_named_at_once() {
    let mut text = project_file("domains/logic/exercise.fol");
    for (from, to) in [
        (
            "agent(x, s) and connected(x, y, d) and not crate(k, y, s)",
            "connected(x, y, d) and not crate(k, y, s)",
        ),
        ("crate(j, z, s)", "crate(j, y, s)"),
        ("target(a, loc1-2)", "target(a, loc1-1)"),
        ("target(c, loc1-1)", "target(c, loc1-2)"),
    ] {
        text = edited(&text, from, to);
    }
    let found = warnings("t.fol", &text);
    assert!(
        ["28 map", "32 ignored-place", "37 contradiction"].iter().all(|it| found.contains(&it.to_string())),
        "{found:?}"
    );
}

#[test]
fn only_check_and_axioms_go_on_past_an_axiom_that_cannot_be_read() {
    let text = edited(LAMP, "and x != y", "∧ ? x");
    let run = on_document("t.fol", &text, "solve", &[]);
    assert!(run.code == 2 && run.err.contains("t.fol:3:46: this axiom cannot be read"), "{}", run.err);
    assert_eq!(warnings("t.fol", &text)[0], "3 unreadable-formula");
    let reading = on_document("t.fol", &text, "axioms", &[]);
    assert!(reading.code == 2 && reading.out.contains("Poss(light(x), s) ≡"), "{}", reading.out);
}

#[test]
fn a_text_file_with_a_board_is_a_file_of_levels() {
    let run = on_document("t.txt", &format!("What to do(first)\n\n{CORRIDOR}"), "solve", &["-f", "lurd"]);
    assert_eq!(run.out, "RR\n");
    assert!(
        on_document("t.tex", "Nothing but prose.", "solve", &[])
            .err
            .contains("no axiom about an action was found")
    );
}

#[test]
fn endless_and_huge_documents_are_refused() {
    for (name, text, words) in [
        ("t.tex", "\\def\\a{\\a\\a}$\\a$".to_owned(), "t.tex:1:14: the macros here expand for ever"),
        ("t.tex", "\\newcommand{\\a}[1]{\\a{#1#1}}\\a{x}".to_owned(), "expand for ever"),
        ("t.fol", format!("Poss(a, s) <=> {}p(s)", "(".repeat(100_000)), "nested past the limit"),
        ("t.fol", format!("Poss(a, s) <=> {}p(s)", "not ".repeat(100_000)), "nested past the limit"),
        ("t.fol", format!("Poss(a, s) <=> p(s){}", " <=> p(s)".repeat(100_000)), "nested past the limit"),
        (
            "t.fol",
            format!("Poss(a, s) <=> p(s){}", ") ∧ p(s)) ∨ p(s)".repeat(40_000)),
            "nested past the limit",
        ),
        (
            "t.fol",
            format!("Poss(a, s) <=> {}p(s){}", "(p(s) <=> ".repeat(30), ")".repeat(30)),
            "nested past the limit of 6",
        ),
        ("t.md", format!("Poss(a, s) {}", "x ".repeat(3 << 20)), "may be up to 4 MB"),
    ] {
        let run = on_document(name, &text, "check", &[]);
        assert!(run.code == 2 && run.err.contains(words), "{words}: {:.300}", run.err);
    }
}

#[test]
fn our_own_output_reads_back_as_the_same_theory() {
    let random = cases(20).map(|seed| theory(&mut Rng::with_seed(seed)));
    let files = ["exercise", "exercise-any-target", "exercise-keys", "jugs", "towers"];
    let shipped = files.map(|name| sitcalc(&["axioms", &format!("domains/{name}.pl"), "-f", "prolog"]).out);
    for prolog in shipped.into_iter().chain(random) {
        for (format, name) in [("text", "back.txt"), ("latex", "back.tex")] {
            let printed = on_document("t.pl", &prolog, "axioms", &["-f", format]).out;
            assert_behaves_as(name, &printed, ("t.pl", &prolog));
        }
    }
}

#[test]
fn a_document_as_prolog_is_the_same_theory() {
    for document in DOCUMENTS {
        assert_behaves_as(
            "t.pl",
            &sitcalc(&["axioms", document, "-f", "prolog"]).out,
            ("e.pl", &sitcalc(&["axioms", EXERCISE, "-f", "prolog"]).out),
        );
    }
}

fn run_swi_prolog(program: &str, goal: &str) -> [String; 2] {
    let folder = scratch(&[("t.pl", program)]);
    let mut swipl = std::process::Command::new("swipl");
    let output = swipl.current_dir(folder.path()).args(["-g", goal, "-t", "halt", "t.pl"]).output().unwrap();
    [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap())
}

#[test]
#[ignore = "needs SWI-Prolog"]
fn swi_prolog_gives_quantifiers_and_negations_their_meaning() {
    let rules = "Dark(x, s) <=> not Lit(x, s)\nAllLit(s) <=> forall y (Lit(y, s))\n\
        Odd(x, s) <=> (not Lit(x, s) or At(Den, s)) and Room(x)\n";
    let goal = "S = do(light(hall), s0), findall(X, dark(X, S), Xs), findall(Y, odd(Y, S), Ys), \\+ allLit(S), write(Xs-Ys)";
    let prolog = on_document("t.fol", &format!("{LAMP}{rules}"), "axioms", &["-f", "prolog"]).out;
    assert_eq!(run_swi_prolog(&prolog, goal), ["[den]-[den]", ""]);
}

#[test]
#[ignore = "needs SWI-Prolog"]
fn swi_prolog_runs_a_document_as_prolog() {
    let plan = sitcalc(&["solve", EXERCISE, "-f", "term"]).out;
    let goal = format!(
        "assertz(legal(s0)), assertz((legal(do(A, S)) :- legal(S), poss(A, S))), \
         End = {plan}, End = do(_, Before), legal(End), goal(End), \\+ goal(Before), write(yes)"
    );
    for document in DOCUMENTS {
        let prolog = sitcalc(&["axioms", document, "-f", "prolog"]).out;
        assert_eq!(run_swi_prolog(&prolog, &goal), ["yes", ""], "{document}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn each_mistake_of_a_real_first_attempt_is_named_at_its_line() {
    let found = warnings("report.tex", &project_file("../shared/seeds/001-report.tex"));
    for expected in [
        "14 joined-facts",
        "29 map",
        "32 backwards-rule",
        "35 initial-situation",
        "41 map",
        "46 some-for-every",
        "53 ignored-place",
        "53 wrong-sort",
        "57 contradiction",
        "59 no-frame",
        "62 unbound-effect",
    ] {
        assert!(found.iter().any(|it| it == expected), "{expected}: {found:?}");
    }
}
