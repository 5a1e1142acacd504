//! `shorten`, and what a proof that is cut short still tells.

use crate::*;

const ROOM: &str = "#######\n#     #\n#@$  .#\n#     #\n#######\n";
/// It pushes the crate two cells on, one back, and then home.
const DETOUR: &str = "RRurrdLulldRR";

#[test]
fn a_solution_is_improved_and_anything_else_is_refused() {
    for metric in ["moves", "pushes"] {
        let run = piped(ROOM, &["shorten", "-", DETOUR, "--optimize", metric, "--format", "json"]);
        assert_eq!(
            ["lurd", "moves_before", "pushes_before"].map(|key| run.column(key)),
            [r#"["RRR"]"#, "[13]", "[5]"]
        );
    }
    assert_eq!(sitcalc(&["shorten", EXERCISE, EXERCISE_PLAN, "-f", "lurd"]).out.trim_end(), EXERCISE_PLAN);
    let run = piped(ROOM, &["shorten", "-", "RR"]);
    assert_eq!((run.code, &*run.out, run.err.contains("this plan is no solution")), (1, "", true));
    assert_eq!(
        [piped(ROOM, &["shorten", "-"]).code, sitcalc(&["shorten", "domains/towers.pl", "s0"]).code],
        [2, 2]
    );
}

#[test]
fn loops_and_pacing_go_from_a_plan_too_long_for_any_search() {
    let plan = "30001(RurrdLulld)udRRR";
    assert_eq!(piped(ROOM, &["shorten", "-", plan, "--format", "lurd"]).out, "RRR\n");
}

#[test]
fn every_saved_solution_is_improved_and_a_snapshot_is_passed_over() {
    let file = format!("{ROOM}\nSolution\n{DETOUR}\n\nSnapshot\nR\n");
    let run = piped(&file, &["shorten", "-"]);
    assert_eq!((run.code, &*run.out), (0, "Level 1: 3 actions, 3 pushes; it had 13 and 5.\nRRR\n"));
}

#[test]
fn a_proof_that_is_cut_short_tells_its_best_plan_and_its_bound() {
    let hall = "############\n#@         #\n# $ $ $ $  #\n#  $ $ $ $ #\n#          #\n#### ## ####\n#....  ....#\n#          #\n############\n";
    let run = piped(hall, &["solve", "-", "--optimize", "moves", "--memory-limit", "60", "--format", "json"]);
    let row = &run.rows()[0];
    let (best, bound) = (row["best_lurd"].as_str().unwrap(), row["lower_bound"].as_u64().unwrap());
    assert_eq!((run.code, &row["status"], &row["lurd"]), (3, &"out-of-memory".into(), &Value::Null));
    assert!(30 < bound && bound < best.len() as u64, "{row}");
    assert_eq!(piped(hall, &["verify", "-", best]).code, 0);
}
