//! Rulesheets, Zillions files and gomoku.

use insta::assert_snapshot;

use crate::*;

const SHEET: &str = "domains/games/tictactoe.hrf";
const SOLO: &str = "domains/games/tictactoe-solo.hrf";
const ZILLIONS: &str = "domains/games/tictactoe.zrf";
const SOLITAIRE: &str = "domains/games/solitaire.zrf";
const CONNECT_FOUR: &str = "domains/games/connect-four.hrf";
const X_WINS: &str = "mark(1,1) mark(2,1) mark(1,2) mark(2,2) mark(1,3)";

fn on_sheet(text: &str, command: &str, more: &[&str]) -> Run {
    with_files(&[("a.hrf", text)], &[&[command, "a.hrf"], more].concat())
}

#[test]
fn our_games_have_the_published_counts() {
    let tic_tac_toe = "9,72,504,3024,15120,54720,148176,200448,127872";
    for (file, counts) in [
        (SHEET, tic_tac_toe),
        (ZILLIONS, tic_tac_toe),
        (SOLO, "9,72,504,3024,15120,60480,181440,362880,362880,0"),
        (CONNECT_FOUR, "7,49,343,2401,16807,117649,823536,5673234"),
        ("domains/games/gomoku.zrf", "225,50400"),
    ] {
        let run = sitcalc(&["count", file, "--depth", &counts.split(',').count().to_string(), "-f", "json"]);
        assert_eq!((run.column("counts"), &run.err[..]), (format!("[[{counts}]]"), ""), "{file}");
    }
}

#[test]
fn solve_gives_a_score_or_a_value_with_a_line_that_verifies() {
    for (file, value, moves, optimal) in
        [(SOLO, 100, 9, true), (SHEET, 50, 9, false), (ZILLIONS, 50, 9, false), (SOLITAIRE, 100, 15, true)]
    {
        let row = sitcalc(&["solve", file, "-f", "json"]).rows().remove(0);
        assert_eq!([&row["value"], &row["score"], &row["moves"]], [value, value, moves], "{row}");
        assert_eq!((&row["proven"], row["optimal"] == "moves"), (&Value::Bool(true), optimal), "{row}");
        let actions: Vec<&str> =
            row["actions"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect();
        let verdict = sitcalc(&["verify", file, &actions.join(" "), "-f", "json"]);
        assert_eq!((verdict.code, &verdict.rows()[0]["scores"]), (0, &row["scores"]), "{file}");
        assert_eq!(sitcalc(&["verify", file, &actions[..moves - 1].join(" ")]).code, 1, "{file}");
    }
    assert_snapshot!(
        sitcalc(&["solve", SOLO]).transcript() + "\n" + &sitcalc(&["solve", SHEET]).transcript()
    );
}

#[test]
fn a_game_too_large_to_solve_gets_a_move_and_no_value() {
    let run = sitcalc(&["solve", CONNECT_FOUR, "-t", "0.3", "-f", "json"]);
    assert_eq!((run.code, run.column("value"), run.column("proven")), (3, "[null]".into(), "[false]".into()));
    assert!(run.column("best_action").starts_with("[\"drop("));
}

#[test]
fn a_puzzle_in_which_nothing_scores_is_unsolvable() {
    let hopeless = edited(&project_file(SOLO), "minus(100,times(50,Sides))", "times(0,Sides)");
    assert_eq!(on_sheet(&hopeless, "solve", &[]).code, 1);
}

#[test]
fn a_rulesheet_is_a_theory() {
    let runs = [
        sitcalc(&["axioms", SOLO]),
        sitcalc(&[
            "query",
            SHEET,
            "cell(1, Row, Who, S), control(Next, S)",
            "--after",
            "mark(1,2) mark(1,3)",
        ]),
        sitcalc(&["query", SHEET, "poss(mark(2,2), S)", "--after", "mark(2,2)", "--why"]),
        sitcalc(&["verify", SHEET, X_WINS]),
        sitcalc(&["verify", SHEET, &format!("{X_WINS} mark(3,3)")]),
        sitcalc(&["solve", SHEET, "--goal", "three(o, S)", "-f", "term"]),
        sitcalc(&["check", SOLO]),
    ];
    assert_snapshot!(runs.map(|run| run.transcript()).join("\n"));
}

#[test]
fn the_prolog_of_a_rulesheet_has_its_counts() {
    let clashing = "role(r) succ(1,2) succ(2,3) init(number(1)) legal(up) legal(stay) terminal :- number(3)
        up :: bump   bump :: number(N) & succ(N,M) ==> ~number(N) & number(M)   goal(r,N) :- number(M) & times(M,10,N)";
    for sheet in [&project_file(SHEET), &project_file(SOLO), &project_file(CONNECT_FOUR), clashing] {
        let prolog = on_sheet(sheet, "axioms", &["-f", "prolog"]).out;
        let counts = with_files(&[("a.pl", &prolog)], &["count", "a.pl", "-d", "4"]);
        assert_eq!((counts.code, counts.out), (0, on_sheet(sheet, "count", &["-d", "4"]).out), "{prolog}");
    }
}

#[test]
fn check_names_the_slips_of_a_rulesheet() {
    let sheet = project_file(SHEET);
    for (from, to, code) in [
        ("& ~control(Player) & control(Other)", "& control(Other)", "shared-control"),
        ("& ~control(Player) & control(Other)", "& ~control(Player)", "no-control"),
        ("terminal :- ~free(Column,Row)", "", "stuck"),
        ("goal(Player,50) :- role(Player) & ~three(Anyone)", "", "no-score"),
        ("role(Player) & ~three(Anyone)", "role(Player) & ~three(Player)", "several-scores"),
        ("goal(Player,100)", "goal(Player,200)", "bad-score"),
        ("~taken(Column,Row)", "~takn(Column,Row)", "undefined"),
        (
            "coordinate(Row) & ~taken(Column,Row)",
            "coordinate(Row) & ~taken(Column,R) & coordinate(R)",
            "early-test",
        ),
        ("==> cell(Column,Row,Player) &", "==>", "endless"),
        ("==> cell(Column,Row,Player)", "==> cell(Column,Row,Playr)", "unbound-effect"),
        ("opponent(Player,Other) & three(Other)", "opponent(Player,Other)\n  three(Other)", "stray-text"),
        ("role(x)", "role(x) base(control(x))", "unlisted-fact"),
        ("role(x)", "role(x) action(mark(1,1))", "unlisted-move"),
        ("role(x)", "role(x) max(1)", "built-in"),
        ("role(x)", "role(x) init(opponent(x,x))", "hidden-fact"),
    ] {
        let run = on_sheet(&edited(&sheet, from, to), "check", &["-f", "json", "--states", "6000"]);
        assert!(
            run.rows()[0]["findings"].as_array().unwrap().iter().any(|it| it["code"] == code),
            "{code}: {}",
            run.out
        );
    }
    for right in [SHEET, SOLO, CONNECT_FOUR, ZILLIONS, SOLITAIRE] {
        assert_eq!(
            sitcalc(&["check", right, "-f", "json", "--states", "6000"]).column("findings"),
            "[[]]",
            "{right}"
        );
    }
    let files = [
        ("a.hrf", &edited(&sheet, "terminal :- three(Player)", "terminal :- three(x)")[..]),
        ("b.hrf", &sheet),
    ];
    assert_eq!(with_files(&files, &["check", "a.hrf", "--against", "b.hrf"]).code, 1);
    assert_eq!(with_files(&files, &["check", "b.hrf", "--against", "b.hrf"]).code, 0);
}

#[test]
fn a_bad_rulesheet_gets_its_line_and_cause() {
    let (pasted, deep) =
        (project_file(SHEET).replace('\n', " "), format!("role(r)\nlegal({}", "f(".repeat(600)));
    for (text, expected) in [
        (
            &pasted[..],
            "a.hrf:1:1: this comment runs to the end of the line and swallows rules: the line breaks",
        ),
        ("role(r) % moves legal(a)", "a.hrf:1:9: this comment runs"),
        ("role(r)\nlegal(a :- p(X)\nterminal", "a.hrf:2:1: the bracket that opens here lacks"),
        ("role(r)\nlegal(a))", "a.hrf:2:9: this `)` closes nothing"),
        ("role(r)\nlegal(a) :- p, q", "a.hrf:2:14: a comma cannot stand here"),
        ("role(r)\nlegal(a) :- \\+ p", "a.hrf:2:13: a rulesheet cannot have `\\` here; negation is `~`"),
        ("role(r)\nlegal(a) :-", "a.hrf:2:12: the file ends"),
        ("role(r)\nlegal(r,a)", "a.hrf:2:1: in a rulesheet, legal takes one argument"),
        ("Role(r)", "a.hrf:1:1: Role is a variable"),
        ("(player r)", "a.hrf:1:1: a sentence cannot start with `(`"),
        ("", "a.hrf: there is no role"),
        (&deep, "a.hrf:2:1005: the nesting is deeper than the limit of 500"),
        ("role(r)\nlegal(a) :- p(0)\np(N) :- p(s(N))", "a.hrf:3:"),
        ("role(r)\nlegal(a) :- p\np :- ~p", "a.hrf:3:1: this goal depends on its own negation"),
        ("role(r)\nlegal(go(X))", "a.hrf:2:1: nothing binds the variable in go(_0)"),
        ("role(r)\nlegal(go) :- true(p)", "a.hrf:2:14: true(…) is classic GDL"),
        ("role(a) role(b)\nlegal(go)", "a.hrf:2:1: a move is due, but control(Role) holds for no role"),
    ] {
        let run = on_sheet(text, "count", &["-d", "1"]);
        assert!(run.code == 2 && run.err.contains(&format!("error: {expected}")), "{expected}: {}", run.err);
    }
}

#[test]
fn a_rulesheet_as_people_save_it_reads_the_same() {
    let sheet = project_file(SHEET);
    for text in [
        format!("\u{feff}{}", sheet.replace('\n', "\r\n")),
        format!("Noughts and Crosses\n\n{sheet}"),
        sheet.replace(")\n\n", ").\n\n"),
    ] {
        assert_eq!(
            on_sheet(&text, "count", &["-d", "6", "-f", "json"]).column("counts"),
            "[[9,72,504,3024,15120,54720]]"
        );
    }
}

#[test]
fn a_zillions_file_includes_its_neighbours_and_has_variants() {
    let game = project_file(SOLITAIRE);
    let files = [("a.ZRF", "(include \"rules.inc\")"), ("rules.inc", &game[..])];
    let first_moves =
        |variant: &str| with_files(&files, &["count", "a.ZRF", "-d", "1", "--variant", variant]);
    let titles = with_files(&files, &["list", "a.ZRF", "-f", "json"]).rows();
    assert_eq!(first_moves(titles[1]["title"].as_str().unwrap()).out, first_moves("2").out);
    assert_eq!([first_moves("2").code, first_moves("99").code], [0, 2]);
    assert_eq!(with_files(&files[..1], &["count", "a.ZRF", "-d", "1"]).code, 2);
    assert_eq!(sitcalc(&["solve", SHEET, "--variant", "1"]).code, 2);
    assert!(sitcalc(&["axioms", SOLITAIRE]).err.contains("a Zillions file has programs instead"));
}

#[test]
fn two_people_play_with_refusals_hints_undo_and_restart() {
    let typed = "2 2\nmark(2,2)\njump\n4,4\nundo\nundo\n1,1\n2,1\n1,2\n2,2\nhint\nmoves\nMARK(1, 3)\n3 3\nrestart\nquit\n3 3\n";
    assert_snapshot!(piped(typed, &["play", SHEET, "--computer", "none", "--think", "60"]).transcript());
}

#[test]
fn the_computer_takes_its_seats() {
    let against = piped("a1\na1\nu\nb2\n", &["play", ZILLIONS, "--think", "60"]).out;
    assert!(
        against.contains("O plays drop(sign,b2).") && against.contains("a1 is not a legal move: "),
        "{against}"
    );
    assert!(against.contains("The moves were:\n  drop(sign,b2)  drop(sign,"), "{against}");
    for (file, end) in [(SHEET, "it is a draw (x 50, o 50)"), (SOLO, "the score is 100 of 100")] {
        assert!(
            sitcalc(&["play", file, "--computer", "all", "--think", "60"])
                .out
                .contains(&format!("Game over: {end}."))
        );
    }
    assert_eq!(sitcalc(&["play", SHEET, "--computer", "z"]).code, 2);
}

#[test]
fn gomoku_is_played_and_its_hint_names_the_threat() {
    let typed = "c3\na1\nd3\nb1\ne3\nb3\nf3\nhint\nf3\ng1\nhint\ng3\n";
    let out = piped(typed, &["play", "gomoku", "--size", "7", "--computer", "none", "--think", "0.05"]).out;
    assert_eq!(out.matches("Hint: place(g3): ").count(), 2, "{out}");
    assert!(out.contains("f3 is not a legal move: ") && out.contains("Game over: Black wins"), "{out}");
    assert_eq!(sitcalc(&["play", "gomoku", "--size", "21"]).code, 2);
}

#[test]
fn gomocup_is_spoken_by_the_command_and_under_the_name_of_a_brain() {
    let endless = "x".repeat(100_000);
    let typed = format!(
        "START 15\r\nINFO timeout_turn 0\r\n{endless}\r\nBOARD\r\n1,1,1\r\n2,1,1\r\n3,1,1\r\n4,1,1\r\n0,1,2\r\nDONE\r\nEND\r\nSTART 9\r\n"
    );
    let folder = scratch(&[]);
    let brain = folder.path().join(format!("pbrain-sitcalc{}", std::env::consts::EXE_SUFFIX));
    #[cfg(unix)]
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_sitcalc"), &brain).unwrap();
    #[cfg(not(unix))]
    std::fs::copy(env!("CARGO_BIN_EXE_sitcalc"), &brain).unwrap();
    let as_brain = assert_cmd::Command::new(brain).write_stdin(typed.clone()).output().unwrap().stdout;
    for out in [piped(&typed, &["gomocup"]).out, String::from_utf8(as_brain).unwrap()] {
        let replies: Vec<&str> =
            out.lines().filter_map(|line| line.split(' ').next()).filter(|&it| it != "MESSAGE").collect();
        assert_eq!(replies, ["OK", "UNKNOWN", "5,1"]);
    }
}

#[test]
fn nothing_is_claimed_that_rests_on_goodwill_or_on_repetition() {
    let trust = "role(a) role(b) init(control(a)) init(at(1))  legal(trust) :- at(1)  legal(part) :- at(1)
        legal(repay) :- at(2)  legal(spite) :- at(2)  trust :: ~at(1) & at(2) & ~control(a) & control(b)
        part :: over(50)  repay :: over(100)  spite :: over(0)  terminal :- over(N)  goal(R,N) :- over(N)";
    let hint =
        run_in(scratch(&[("a.hrf", trust)]).path(), &["play", "a.hrf", "--think", "60"], "hint\nr\n").out;
    assert!(
        hint.contains("Hint: trust: it scores 100 if all play for their own scores.\nr is not a legal"),
        "{hint}"
    );
    assert_eq!(on_sheet(trust, "solve", &["-f", "json"]).column("value"), "[50]");
    let three = on_sheet(&format!("{trust} role(c)"), "solve", &["-f", "json"]);
    assert!(three.code == 3 && three.column("reason").contains("one or two players"), "{}", three.out);
    let shuttle =
        "A puzzle (for one).\n(game (players A) (turn-order A) (piece (name P) (moves (e add) (w add)))
        (board (grid (dimensions (\"a/b\" (1 0))) (directions (e 1) (w -1)))) (board-setup (A (P a)))
        (win-condition (A) (and repetition (absolute-config P (b)))))";
    let run = with_files(&[("a.zrf", shuttle)], &["solve", "a.zrf"]);
    assert!(run.code == 3 && run.out.contains("won by repetition"), "{}", run.transcript());
    let by_default = shuttle.replace("(players A)", "(players A B)").replace(
        "(win-condition (A) (and repetition (absolute-config P (b))))",
        "(loss-condition (B) repetition)",
    );
    let run = with_files(&[("a.zrf", &by_default)], &["solve", "a.zrf"]);
    assert!(run.code == 3 && run.out.contains("won by repetition"), "{}", run.transcript());
    for puzzle in [shuttle, &by_default] {
        let run = with_files(&[("a.zrf", puzzle)], &["check", "a.zrf"]);
        assert!(!run.out.to_lowercase().contains("no plan"), "{}", run.transcript());
    }
}

#[test]
fn a_rulesheet_that_draws_lots_is_refused() {
    let dice = "role(r) legal(roll) face(0) face(100) terminal :- rolled(N) goal(r,N) :- rolled(N)
        roll :: evaluate(choose(X,face(X)),N) ==> rolled(N)";
    let run = on_sheet(dice, "solve", &[]);
    let said = run.transcript();
    assert!(run.code == 2 && said.contains("a.hrf:2") && said.contains("choose is not supported"), "{said}");
}

#[test]
fn a_slow_rule_is_stopped_at_the_time_limit() {
    let slow = "role(r) n(X) :- member(X,[1,2,3,4,5,6,7,8,9])  legal(go)
        terminal :- slow  slow :- n(A) & n(B) & n(C) & n(D) & n(E) & n(F) & n(G) & n(H) & n(I) & n(J) & same(J,0)";
    assert_eq!(on_sheet(slow, "solve", &["-t", "0.01"]).code, 3);
    assert_eq!(on_sheet(slow, "count", &["-d", "1", "-t", "0.01"]).code, 3);
}

#[test]
fn a_game_in_kif_is_named_as_such_by_its_extension_or_its_content() {
    let kif = "; A robot.\n(role robot)\n(init (at a))\n(<= (legal robot go) (true (at a)))\n";
    for (name, text) in
        [("tiny.kif", kif), ("TINY.KIF", ""), ("tiny.gdl", kif), ("tiny.hrf", kif), ("tiny.pl", kif)]
    {
        let run = with_files(&[(name, text)], &["count", name, "--depth", "1"]);
        assert_eq!(run.code, 2, "{name}");
        assert!(run.err.contains("KIF") && run.err.contains("rulesheets are infix"), "{}", run.err);
    }
}
