use std::process::{Child, Command, Stdio};

use crate::*;

#[test]
fn a_limit_is_a_limit_and_never_a_proof() {
    for optimize in ["moves", "pushes"] {
        for (limit, status) in
            [(["--time-limit", "0.05"], "timeout"), (["--memory-limit", "12"], "out-of-memory")]
        {
            let run = piped(
                &format!("{ENDLESS}\n{ENDLESS}"),
                &["solve", "-", "-o", optimize, limit[0], limit[1], "-f", "json"],
            );
            assert_eq!((run.code, run.column("status")), (3, format!("[{status:?},{status:?}]")));
        }
    }
}

#[test]
fn a_level_that_was_crowded_out_is_tried_again_alone() {
    let level = ["solve", "levels/warehouse.sok", "--level", "12", "-o", "moves", "-f", "json"];
    let needed = sitcalc(&level).rows()[0]["search_bytes"].as_u64().unwrap() >> 20;
    assert!(needed >= 12, "the level is too small to crowd another out");
    // Room for one search, beside the program and the tenth that is kept back.
    let limit = (needed + 16) * 10 / 9 + 1;
    let run = sitcalc(
        &[&level[..2], &["levels/warehouse.sok"], &level[2..], &["-j", "2", "-m", &limit.to_string()]]
            .concat(),
    );
    assert_eq!(run.column("status"), r#"["solved","solved"]"#);
}

#[test]
fn a_board_full_of_corrals_cannot_keep_the_time_limit_from_being_read() {
    let row = |row: usize| format!("#{:149}#\n", ["", " "][row % 2].to_owned() + &"* ".repeat(72));
    let rows: String = (0..146).map(row).collect();
    let board = format!("{0}\n#{1:149}#\n#{2:149}#\n{rows}{0}", "#".repeat(151), "@ $ .", "");
    for optimize in ["none", "pushes"] {
        // A search that does not look at the clock here runs for minutes.
        let row = &piped(&board, &["solve", "-", "-o", optimize, "-t", "0.5", "-f", "json"]).rows()[0];
        assert!(row["status"] == "timeout" || row["status"] == "solved", "{row}");
    }
}

#[test]
fn a_level_is_solved_without_the_tables_that_do_not_fit() {
    let row = |start: &str| format!("#{start:42}#\n");
    let hall =
        [row(""), row(" @$ $ $ $"), row("").repeat(38), row(&format!("{:>40}", "....")), row("")].concat();
    let board = format!("{0}\n{hall}{0}", "#".repeat(44));
    assert_eq!(piped(&board, &["solve", "-", "-o", "none", "-m", "28", "-f", "json"]).code, 0);
}

#[test]
fn the_largest_board_is_solved() {
    let row = |start: &str| format!("#{start:248}#\n");
    let board = format!("{0}\n{1}{2}{3}{0}", "#".repeat(250), row(""), row(" @$ . $."), row("").repeat(246));
    assert_eq!(piped(&board, &["solve", "-", "-o", "pushes", "-f", "json"]).column("pushes"), "[3]");
}

#[test]
fn a_long_plan_needs_no_stack_and_a_longer_one_is_refused() {
    let level = "######\n# @$.#\n######";
    let pacing = "do(move(loc1-1,loc2-1),do(move(loc2-1,loc1-1),".repeat(50_000);
    let term = format!("do(push(loc2-1,east),{pacing}s0{}", ")".repeat(100_001));
    let run = with_files(
        &[("level", level), ("plan", &term)],
        &["verify", "level", "--plan-file", "plan", "-f", "json"],
    );
    assert_eq!((run.code, run.column("moves")), (0, "[100001]".into()));
    assert_eq!(
        piped(level, &["query", "-", "S = do(_, Before)", "--after", "50000(lr)R"]).out.len(),
        "Before = \n".len() + term.len() - 22
    );
    for plan in ["1000000(lr)R", "9999(9999(9999(9999(9999(9999(l))))))"] {
        let run = piped(level, &["verify", "-", plan]);
        assert_eq!((run.code, run.err.contains("limit of 2,000,000 steps")), (2, true));
    }
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let folder = scratch(&[]);
    std::fs::File::create(folder.path().join("huge")).unwrap().set_len((64 << 20) + 1).unwrap();
    let run = run_in(folder.path(), &["list", "huge"], "");
    assert_eq!((run.code, &*run.err), (2, "error: huge: the file is larger than the limit of 64 MB\n"));
}

fn spawn(levels: &str, flags: &[&str]) -> (Child, tempfile::TempDir) {
    let (folder, mut command) = (scratch(&[("levels", levels)]), Command::new(env!("CARGO_BIN_EXE_sitcalc")));
    command
        .args(["solve", "levels", "-o", "moves", "-j", "2", "-f", "json"])
        .args(flags)
        .current_dir(folder.path());
    (command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap(), folder)
}

#[cfg(target_os = "linux")]
#[test]
fn the_peak_stays_within_the_memory_limit_on_several_threads() {
    let (mut child, _folder) = spawn(&format!("{ENDLESS}\n").repeat(3), &["--memory-limit", "60"]);
    let high_water_mark =
        |status: String| status.split("VmHWM:").nth(1)?.split_whitespace().next()?.parse::<u32>().ok();
    let mut peak = 0;
    while child.try_wait().unwrap().is_none() {
        peak = std::fs::read_to_string(format!("/proc/{}/status", child.id()))
            .ok()
            .and_then(high_water_mark)
            .unwrap_or(peak);
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    assert!((40 << 10..=60 << 10).contains(&peak), "{peak} kB");
}
