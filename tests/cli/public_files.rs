//! Public collections and reference results, which are not ours to ship. They lie in `../shared`.

use crate::*;

fn table(path: &str) -> Vec<Vec<String>> {
    project_file(path).lines().skip(1).map(|line| line.split('\t').map(str::to_owned).collect()).collect()
}

/// The file itself, or those of a folder.
fn files_at(path: &str) -> Vec<String> {
    match std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)) {
        Ok(entries) => entries.map(|entry| entry.unwrap().path().display().to_string()).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_collection_has_its_number_of_levels() {
    for (folder, column) in [("../shared/levels", 2), ("../shared/levels/formats", 1)] {
        for row in table(&format!("{folder}/SOURCES.tsv")) {
            let list = |file: String| sitcalc(&["list", &file, "--format", "json"]).rows();
            let levels: Vec<Value> =
                files_at(&format!("{folder}/{}", row[0])).into_iter().flat_map(list).collect();
            assert_eq!(levels.len().to_string(), row[column], "{}", row[0]);
            let invalid = levels.iter().filter(|level| level.get("reason").is_some()).count();
            assert_eq!(invalid, usize::from(row[0] == "jsoko-parsing.sok"), "{}", row[0]);
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn saved_games_solve_stop_short_or_are_illegal() {
    for (file, expected) in [
        ("original-and-extra.sok", [193, 3, 0]),
        ("jsoko-parsing.sok", [9, 2, 2]),
        ("jsoko-bipartite.sok", [0, 2, 0]),
    ] {
        let mut counts = [0; 3];
        for row in
            sitcalc(&["verify", &format!("../shared/levels/formats/{file}"), "--format", "json"]).rows()
        {
            counts[row.get("step").map_or(0, |step| if step.is_null() { 1 } else { 2 })] += 1;
        }
        assert_eq!(counts, expected, "{file}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn no_optimum_differs_from_the_reference() {
    let optima = table("../shared/reference/optima.tsv");
    let mut compared = 0;
    for (file, levels) in [
        ("microban.xsb", "1-92"),
        ("microban-2.xsb", "1-60"),
        ("sokevo.xsb", "1-40"),
        ("boxoban-hard.txt", "1-1000"),
    ] {
        for (metric, column) in [("moves", 2), ("pushes", 3)] {
            let found = sitcalc(&[
                "solve",
                &format!("../shared/levels/{file}"),
                "--level",
                levels,
                "-o",
                metric,
                "-f",
                "json",
            ])
            .rows();
            let known = optima
                .iter()
                .filter(|row| file.split('.').next() == Some(&row[0]) && !row[column].is_empty());
            let pairs: Vec<_> = known
                .filter_map(|row| Some((row, found.get(row[1].parse::<usize>().unwrap() - 1)?)))
                .collect();
            compared += pairs.len();
            pairs.iter().for_each(|(row, ours)| assert_eq!(ours[metric].to_string(), row[column], "{ours}"));
        }
    }
    assert!(compared > 2000, "{compared}");
}

#[test]
#[ignore = "needs ../shared"]
fn every_game_has_its_counts() {
    let rows = table("../shared/games/counts.tsv");
    assert!(!rows.is_empty());
    for row in rows {
        let (file, depth) = (format!("../shared/games/{}", row[0]), row[1].split(',').count().to_string());
        let run = sitcalc(&["count", &file, "--depth", &depth, "--time-limit", "0", "--format", "json"]);
        assert_eq!(run.column("counts"), format!("[[{}]]", row[1]), "{file}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn small_rulesheets_have_their_states_and_best_scores() {
    for (game, states, score, moves) in [
        ("ttt1p", 6046, 100, 9),
        ("tictactoe", 5478, 50, 9),
        ("threepuzzle", 27, 100, 6),
        ("buttonsandlights", 32, 100, 6),
    ] {
        let file = format!("../shared/games/rulesheets/{game}.hrf");
        let [checked, solved] =
            ["check", "solve"].map(|command| sitcalc(&[command, &file, "-f", "json"]).rows().remove(0));
        assert_eq!(
            [&checked["states"], &solved["value"], &solved["moves"]],
            [states, score, moves],
            "{game}"
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn saving_keeps_every_line_and_title_and_adds_only_solutions() {
    for row in table("../shared/levels/formats/SOURCES.tsv") {
        let old =
            std::fs::read(format!("{}/../shared/levels/formats/{}", env!("CARGO_MANIFEST_DIR"), row[0]))
                .unwrap();
        let folder = scratch(&[]);
        std::fs::write(folder.path().join("levels"), &old).unwrap();
        let run =
            |arguments: &[&str]| run_in(folder.path(), &[arguments, &["levels", "-f", "json"]].concat(), "");
        let verdicts =
            |valid: bool| run(&["verify"]).rows().iter().filter(|row| row["valid"] == valid).count();
        let (listing, valid, invalid) = (run(&["list"]).column("title"), verdicts(true), verdicts(false));
        let saving = run(&["solve", "--save", "-o", "none", "-t", "0.1"]);
        let added = saving
            .rows()
            .iter()
            .filter(|it| it["moves"].as_u64() > Some(0) && it["skipped"].is_null())
            .count();
        assert!(
            save::has_all_lines(&std::fs::read(folder.path().join("levels")).unwrap(), &old),
            "{}",
            row[0]
        );
        assert_eq!(
            (run(&["list"]).column("title"), verdicts(true), verdicts(false)),
            (listing, valid + added, invalid)
        );
        assert_eq!(saving.out.is_empty(), saving.err.contains("no place for solutions"), "{}", row[0]);
    }
}
