//! `sitcalc run`, and Golog programs in `check`.

use super::*;

const COURIER: &str = "domains/golog/courier.pl";
const CRATES: &str = "domains/golog/crates.pl";

/// Poss cannot list the actions, and there is no goal.
const DIAL: &str = "\
primitive_action(raise(_)).
primitive_action(lower(_)).
poss(raise(N), S) :- dial(M, S), M < N.
poss(lower(N), S) :- dial(M, S), M > N.
dial(N, do(A, _)) :- A = raise(N) ; A = lower(N).
dial(4, s0).
proc(set(N), ?(dial(N)) # raise(N) # lower(N)).
proc(sweep, set(9) : set(0)).
";

fn run_dial(more: &str, arguments: &[&str]) -> Run {
    with_files(&[("dial.pl", &format!("{DIAL}{more}"))], &[&["run", "dial.pl"], arguments].concat())
}

pub fn executions(run: &Run) -> Vec<String> {
    let joined = |row: Value| {
        Vec::from_iter(row["actions"].as_array().unwrap().iter().map(|it| it.as_str().unwrap())).join(" ")
    };
    run.rows().into_iter().map(joined).collect()
}

#[test]
fn the_shipped_programs_run() {
    let runs = [
        sitcalc(&["run", COURIER, "deliver_all"]),
        sitcalc(&["run", COURIER, "deliver_all", "--shortest", "--format", "term"]),
        sitcalc(&["run", COURIER, "deliver(rope)", "--all"]),
        sitcalc(&[
            "run",
            "levels/first.xsb",
            "walk_to(loc2-2) : shove(east)",
            "--procedures",
            CRATES,
            "--steps",
        ]),
    ];
    insta::assert_snapshot!(runs.map(|run| run.transcript()).join("\n\n"));
}

#[test]
fn without_an_execution_it_says_how_far_the_program_got() {
    let runs = [
        sitcalc(&["run", COURIER, "load(books) : deliver(rope)"]),
        sitcalc(&["run", COURIER, "ride(market) : ?(courier_at(market) & carries(_) & true)"]),
        sitcalc(&["run", COURIER, "while(true, pi(p, ride(p)))"]),
        sitcalc(&["run", COURIER, "achieve(lies_at(books, moon))"]),
        sitcalc(&["run", COURIER, "unload(books)", "--format", "json"]),
    ];
    insta::assert_snapshot!(runs.map(|run| run.transcript()).join("\n\n"));
}

#[test]
fn a_test_gets_its_situation_however_the_file_says() {
    let restorers =
        ["restoreSitArg", "restore_situation"].map(|name| format!("{name}(shows(N), S, dial(N, S)).\n"));
    for (more, test) in
        [("", "dial(9)"), ("", "dial(9, S)"), (&restorers[0], "shows(9)"), (&restorers[1], "shows(9)")]
    {
        let run = run_dial(more, &[&format!("set(9) : ?({test} & -dial(4)) : set(1)"), "--format", "json"]);
        assert_eq!((run.code, executions(&run)), (0, vec!["raise(9) lower(1)".into()]), "{test} {}", run.err);
    }
}

#[test]
fn a_course_file_runs_with_its_interpreter_or_without() {
    let interpreter = ":- set_flag(depth, 9).\n:- op(950, xfy, [:]).\ndo(star(_), S, S) :- not broken(X).\n";
    let file = format!(":- ['golog-swi'].\n{DIAL}try :- do(sweep # set(1), s0, _).\n").replace('\n', "\r\n");
    for files in [&[("dial.pl", &file[..])][..], &[("dial.pl", &file), ("golog-swi.pl", interpreter)]] {
        let run = with_files(files, &["run", "dial.pl", "sweep", "--format", "term"]);
        assert_eq!((run.code, &*run.out, &*run.err), (0, "do(lower(0),do(raise(9),s0))\n", ""));
        let check = with_files(files, &["check", "dial.pl", "--format", "json"]);
        assert_eq!((check.code, check.column("findings")), (0, "[[]]".into()));
    }
}

#[test]
fn tests_may_look_at_the_history_and_actions_may_keep_variables() {
    let more = "just_raised(do(raise(_), do(raise(_), _))).\nprimitive_action(note(_)).\nposs(note(_), _).\n";
    let run =
        run_dial(more, &["star(pi(n, ?(member(n, [5, 6])) : raise(n))) : ?(just_raised)", "-f", "json"]);
    assert_eq!(executions(&run), ["raise(5) raise(6)"]);
    let run = run_dial(more, &["pi(x, note(x) : ?(member(x, [b, a])))", "--all", "-f", "json"]);
    assert_eq!(executions(&run), ["note(b)", "note(a)"]);
}

#[test]
fn what_never_ends_is_reported_as_a_limit() {
    let more = "proc(left, left : raise(5)).\n";
    for program in ["left", "while(true, pi(n, ?(some(m, dial(m) & n is m + 1)) : raise(n)))"] {
        let run = run_dial(more, &[program, "--time-limit", "2"]);
        assert!(run.code == 3 && run.err.contains("limit") && run.out.is_empty(), "{}", run.transcript());
    }
    let endless = run_dial("", &["star(sweep)", "--all", "--format", "json"]);
    assert_eq!((endless.code, executions(&endless).len()), (3, 100));
    let many_answers = run_dial("", &["pi(n, ?(between(1, inf, n)) : raise(n) : ?(n > 999))", "-f", "json"]);
    assert_eq!(executions(&many_answers), ["raise(1000)"]);
}

#[test]
fn a_slip_gets_its_line_and_column() {
    let slip = "proc(twice,\n     sweep : swep : ?(dail(0))).\n";
    let check = with_files(&[("dial.pl", &format!("{DIAL}{slip}"))], &["check", "dial.pl"]);
    let runs = [
        check,
        run_dial(slip, &["twice"]),
        run_dial("", &["set(1) : sweap"]),
        run_dial("", &["if(dial(4), sweep)"]),
        run_dial("", &["set(1) : (sweep"]),
        run_dial("", &["conc(sweep, sweep)"]),
        run_dial("prim_fluent(lit).\nprim_action(flip).\n", &["sweep"]),
        run_dial("time(raise(T), T).\nstart(s0, 0).\nlater(T) :- T $> 0.\n", &["sweep"]),
    ];
    insta::assert_snapshot!(runs.map(|run| run.transcript()).join("\n\n"));
    let nested = format!("{}sweep{}", "star(".repeat(600), ")".repeat(600));
    assert!(run_dial("", &[&nested]).err.contains("the limit of 500"));
    assert_eq!(run_dial("", &[&vec!["sweep"; 2000].join(" : ")]).code, 0);
}

#[test]
fn a_program_steers_the_planner_and_every_output_replays() {
    for (name, other) in [("c1", "c2"), ("c2", "c1")] {
        let program =
            format!("place({name}) : ?(-some(x, crate({other}, x) & target(_, x))) : achieve(goal)");
        for more in [&["--steps"][..], &[], &["--format", "term"], &["--format", "json"]] {
            let run =
                sitcalc(&[&["run", "levels/first.xsb", &program, "--procedures", CRATES], more].concat());
            let verdict = piped(&run.out, &["verify", "levels/first.xsb", "--plan-file", "-"]);
            assert_eq!((run.code, verdict.code), (0, 0), "{}{}", run.transcript(), verdict.transcript());
        }
    }
    let shortest = sitcalc(&["run", "levels/first.xsb", "achieve(goal)", "--shortest", "--format", "json"]);
    assert_eq!(shortest.column("moves"), "[22]");
    let files = [("a.xsb", CORRIDOR), ("more.pl", "connected(a, b, east).\n")];
    assert_eq!(with_files(&files, &["run", "a.xsb", "?(true)", "--procedures", "more.pl"]).code, 2);
}

#[test]
fn a_negation_does_not_wait_and_is_blamed_if_nothing_runs() {
    let theory = "robot(a). robot(b). stopped(a, s0).
        stopped(R, do(A, S)) :- A = stop(R) ; stopped(R, S).
        poss(stop(R), S) :- \\+ stopped(R, S), robot(R).";
    let run = |program| with_files(&[("t.pl", theory)], &["run", "t.pl", program, "--format", "term"]);
    assert_eq!([run("stop(b)").out, run("stop(b)").err], ["do(stop(b),s0)\n", ""]);
    let stuck = run("pi(r, stop(r))");
    assert!(
        stuck.code == 1 && stuck.err.contains("t.pl:3:32: unless the program has given R a value"),
        "{}",
        stuck.err
    );
}

#[test]
fn the_parts_of_a_procedure_are_no_objects() {
    let theory = "primitive_action(say(_)). poss(say(C), _) :- \\+ (word(C, L), \\+ known(L)).
        word(_, _) :- fail. known(x).\nproc(twice, say(x) : say(x)).";
    let run = with_files(&[("t.pl", theory)], &["run", "t.pl", "pi(a, a)", "--all", "--format", "json"]);
    assert_eq!(executions(&run).len(), 1, "{}", run.out);
}

#[test]
fn statistics_are_passed_over_unless_they_decide_something() {
    let more = "count :- incval(n).\nshow(L) :- write(L), getval(n, N), M is N + 1, write(M), nl.\nfew :- getval(n, N), N < 3.\n";
    assert_eq!(executions(&run_dial(more, &["?(count) : set(5) : ?(show(1))", "-f", "json"])), ["raise(5)"]);
    assert_eq!(run_dial(more, &["?(few)"]).code, 2);
}

#[test]
fn prolog_habits_in_a_program_are_named() {
    for (program, hint) in [
        ("Sweep", "starts with a small letter"),
        ("?(\\+ dial(3))", "negate a test with `-`"),
        ("pi([x], set(x))", "write pi(name, Program)"),
    ] {
        let run = run_dial("", &[program]);
        assert!(run.code == 2 && run.err.contains(hint), "{}", run.err);
    }
}
