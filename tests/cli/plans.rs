//! The forms in which a plan may be written.

use crate::*;

const LINE: &str = "######\n#@ $.#\n######\n";
const BEND: &str = "#####\n#@  #\n# $ #\n# . #\n#####\n";
const DONE: &str = "####\n#@*#\n####\n";
const STUCK: &str = "#####\n#$@.#\n#####\n";
const LIFT: &str = "\
poss(up, S) :- floor(1, S).
poss(right, S) :- floor(2, S).
poss(r, S) :- floor(3, S).
floor(1, s0).
floor(N, do(_, S)) :- floor(M, S), N is M + 1.
goal(S) :- floor(4, S).
";

fn verify(folder: &Path, arguments: &[&str], plan: &str) -> Run {
    run_in(folder, &[&["verify", "--plan-file", "-", "--format", "json"], arguments].concat(), plan)
}

fn assert_valid(run: &Run, moves: usize, plan: &str) {
    assert_eq!((run.code, &*run.err), (0, ""), "{plan}\n{}", run.out);
    assert_eq!(run.rows()[0]["moves"], moves, "{plan}");
}

#[test]
fn moves_are_read_as_people_and_scripts_write_them() {
    let folder = scratch(&[("line.xsb", LINE), ("bend.xsb", BEND)]);
    for plan in ["r,R", "right right", "['Right', 'Right']", "Solution: rR", "2 x right", "right x2", "→→"]
    {
        assert_valid(&verify(folder.path(), &["line.xsb"], plan), 2, plan);
    }
    for plan in [
        "RIGHT, DOWN.",
        "East; south",
        "E S",
        "→ ↓",
        ">v",
        "right -> down",
        "right → down",
        "r -> D",
        "\"rD\"",
        "[\n  \"right\",\n  \"down\"\n]",
        "('r', 'D')",
        "[Action.RIGHT, Action.DOWN]",
        "move right, then push down",
        "[move(right), push(down)]",
        "moveRight pushDown",
        "1. Right\r\n2. Down\r\n",
        "1) r\n2) D",
        "1 r\n2 D",
        "1. right 2. down",
        "Step 1: right\nStep 2: down",
        "Step 1 right\nStep 2 down",
        "(1) right\n(2) down",
        "solution=rD",
        "rD (2 moves, 1 push)",
        "rD (2/1)",
        "2\nrD",
        "2 r D",
        "deque(['r', 'D'])",
        "Solution found!\nrD\nRuntime of bfs: 0.01 second.",
        "BFS\nSteps: 2, Weight: 0, Time (ms): 1.2\nrD",
        "Path: rD\nStatus: solved",
        "#####\n#@  #\n# $ #\n# . #\n#####\n\nBest\nrD\n\nSolution attempt\nr",
        "{r, D}",
        "S=do(push(loc2-3,south),do(move(loc1-3,loc2-3),s0)) ?\nyes",
        "- right\n- down",
        "\u{feff}Solution 2/1\r\nrD\r\n",
        "Plan (2 steps): right, down.\nCost: 2\nTime: 0.01 s",
        "# by breadth-first search\npath = ['right', 'down']",
        "{\"solution\": [\"Right\", \"Down\"]}",
        "do(down, do(right, s0))",
        "?- solve(S).\nS = do(push(loc2-3, south), do(move(loc1-3, loc2-3), s0)) ;\nfalse.",
        "N = 2,\nPlan = [move(loc1-3, loc2-3), push(loc2-3, south)] .",
        "['move(loc1-3,loc2-3)', 'push(loc2-3,south)']",
        "1. move(loc1-3,loc2-3) -> 2. PUSH(loc2-3,South).",
    ] {
        assert_valid(&verify(folder.path(), &["bend.xsb"], plan), 2, plan);
    }
}

#[test]
fn a_wrong_plan_is_invalid_in_any_form() {
    let folder = scratch(&[("line.xsb", LINE)]);
    let printed = run_in(folder.path(), &["solve", "line.xsb"], "").out;
    let longer = edited(&printed, "\n\nSolved", "\npush(loc3-1,east)\n\nSolved");
    for plan in ["right", "right right right", "Solution: rRR", "['Right', 'Left']", &longer] {
        assert_eq!(verify(folder.path(), &["line.xsb"], plan).code, 1, "{plan}");
    }
}

#[test]
fn what_is_unclear_is_refused_with_its_cause() {
    let folder = scratch(&[("line.xsb", LINE)]);
    for (plan, cause) in [
        ("right\nrigth", "-:2:1: `rigth` is no move"),
        ("1 right 2 right", "a count or the number of a step"),
        ("[1, 1]", "a number is no direction"),
        ("w d", "partly l, u, r, d and partly n, e, s, w"),
        ("[<Way.RIGHT: 1>]", "an arrow or a bracket"),
        ("-> ->", "goes between steps"),
        ("S = do(push(loc2-1,east), do(..., ...))", "Prolog has left out a part"),
        ("do(a, s0)\ndo(b, s0)", "2 plans here and 1 level"),
        ("{\"lurd\": \"rR\"}\n{\"lurd\": \"r\"}", "may both be meant"),
        ("{\"lurd\": ", "not JSON"),
    ] {
        let run = verify(folder.path(), &["line.xsb"], plan);
        assert_eq!((run.code, run.err.contains(cause)), (2, true), "{plan}: {}", run.err);
    }
}

#[test]
fn a_theory_keeps_its_own_actions_that_are_named_like_directions() {
    let folder = scratch(&[("lift.pl", LIFT)]);
    for plan in
        ["up right r", "['Up', 'Right', 'R']", "Plan: up -> right -> r.", "[\"up\", \"right\", \"r\"]"]
    {
        assert_valid(&verify(folder.path(), &["lift.pl"], plan), 3, plan);
    }
    assert!(verify(folder.path(), &["lift.pl"], "r").out.contains("step 1: r is not possible"));
}

#[test]
fn directions_serve_a_level_under_other_axioms() {
    let folder = scratch(&[("line.xsb", LINE), ("mine.pl", &project_file("domains/sokoban.pl"))]);
    for plan in ["east east", "Right, Right", "r,R"] {
        assert_valid(&verify(folder.path(), &["line.xsb", "--axioms", "mine.pl"], plan), 2, plan);
    }
}

#[test]
fn the_output_for_a_collection_gives_each_level_its_plan() {
    let folder = scratch(&[("all.xsb", &[DONE, LINE, BEND, CORRIDOR].join("\n")), ("other.xsb", BEND)]);
    let outputs: [&[&str]; 8] = [
        &[],
        &["--steps"],
        &["other.xsb"],
        &["-f", "lurd"],
        &["-f", "term"],
        &["-f", "json"],
        &["-f", "json", "other.xsb"],
        &["-f", "sok"],
    ];
    for flags in outputs {
        let printed = run_in(folder.path(), &[&["solve", "all.xsb"], flags].concat(), "").out;
        for (level, moves) in [("1", 0), ("2", 2), ("3", 2), ("4", 2)] {
            assert_valid(&verify(folder.path(), &["all.xsb", "--level", level], &printed), moves, &printed);
        }
    }
}

#[test]
fn an_output_without_a_plan_for_the_level_is_refused() {
    let folder = scratch(&[("all.xsb", &[STUCK, LINE, BEND].join("\n"))]);
    for (format, level, cause) in [
        ("text", "1", "there is no plan here: Unsolvable"),
        ("json", "1", "there is no plan here"),
        ("sok", "1", "no solution under it"),
        ("lurd", "2", "the plans of several levels"),
        ("term", "2", "2 plans here and 3 levels"),
    ] {
        let printed = run_in(folder.path(), &["solve", "all.xsb", "-f", format], "").out;
        let run = verify(folder.path(), &["all.xsb", "--level", level], &printed);
        assert_eq!((run.code, run.err.contains(cause)), (2, true), "{format}: {}", run.err);
    }
}

#[test]
fn one_plan_may_have_as_many_lines_as_the_file_has_levels() {
    let folder = scratch(&[("all.xsb", &[LINE, BEND].join("\n"))]);
    assert_valid(&verify(folder.path(), &["all.xsb", "--level", "2"], "r\nD\n"), 2, "two lines");
}

#[test]
fn the_output_for_a_theory_or_a_game_is_read_whole() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    for (file, moves) in [
        (EXERCISE, 14),
        ("domains/towers.pl", 15),
        ("domains/games/tictactoe.hrf", 9),
        ("domains/games/tictactoe.zrf", 9),
    ] {
        for flag in ["--steps", "--format=json", "--format=term"] {
            let printed = sitcalc(&["solve", file, flag]).out;
            assert_valid(&verify(root, &[file], &printed), moves, &printed);
        }
    }
}

#[test]
fn shorten_and_query_read_the_same_forms() {
    assert_eq!(piped(LINE, &["shorten", "-", "Right, Left, Right, Right", "-f", "lurd"]).out, "rR\n");
    assert_eq!(piped(LINE, &["query", "-", "agent(X, S)", "--after", "['East']"]).out, "X = loc2-1\n");
}

#[test]
fn a_file_with_only_skipped_games_verifies_nothing() {
    let run = piped(&format!("{LINE}\nBackwards\n[]L\n"), &["verify", "-"]);
    assert_eq!((run.code, run.err.contains("there is nothing to verify")), (2, true));
}

#[test]
fn several_plans_in_the_format_of_the_competitions_are_refused() {
    let plans = sitcalc(&["solve", "levels/warehouse.sok", "--level", "1-2", "--format", "ipc"]).out;
    let run = piped(&plans, &["verify", "levels/warehouse.sok", "--level", "2", "--plan-file", "-"]);
    assert!(run.code == 2 && run.err.contains("several plans"), "{}", run.err);
}
