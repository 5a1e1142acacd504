//! Level files as people have them: nothing in them is lost or misread in silence.

use crate::*;

fn on(sample: &str, arguments: &[&str]) -> Run {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files");
    run_in(&folder, &[&arguments[..1], &[sample], &arguments[1..]].concat(), "")
}

pub fn sample(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files").join(name)).unwrap()
}

pub fn printed_as_sok(bytes: &[u8]) -> Vec<u8> {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_sitcalc"));
    command.args(["solve", "-", "--format", "sok"]).write_stdin(bytes).output().unwrap().stdout
}

#[test]
fn sok_output_has_the_bytes_of_the_file_and_then_the_solution() {
    for name in ["enc-latin1.sok", "enc-cp1251.sok", "colon-comment.sok"] {
        assert_eq!(
            printed_as_sok(&sample(name)),
            [&sample(name)[..], b"\nSolution 1/1\nR\n"].concat(),
            "{name}"
        );
    }
    assert_eq!(printed_as_sok(&sample("untitled-solution.sok")), sample("untitled-solution.sok"));
}

#[test]
fn sok_output_has_the_chosen_levels_and_joins_files() {
    let levels = format!("Title: Set\n\nOne\n{CORRIDOR}\nTwo\n{CORRIDOR}Author: A\n\nThree\n{CORRIDOR}");
    assert_eq!(
        piped(&levels, &["solve", "-", "--level", "2", "-f", "sok"]).out,
        format!("Title: Set\n\n\nTwo\n{CORRIDOR}Author: A\n\nSolution 2/2\nRR\n\n")
    );
    let folder = scratch(&[("a.xsb", "One\n###\n#@#\n###")]);
    let utf16 = format!("\u{feff}Title: Sét\n\nTwö\n{CORRIDOR}");
    std::fs::write(
        folder.path().join("b.xsb"),
        Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes)),
    )
    .unwrap();
    let joined = run_in(folder.path(), &["solve", "a.xsb", "b.xsb", "-f", "sok"], "").out;
    assert!(joined.contains("Sét"), "{joined}");
    assert_eq!(piped(&joined, &["list", "-", "-f", "json"]).column("title"), r#"["One","Twö"]"#);
}

#[test]
fn a_level_with_named_crates_is_the_same_puzzle_as_sok() {
    for file in [EXERCISE, "levels/lettered.txt"] {
        let converted = sitcalc(&["solve", file, "-f", "sok"]).out;
        let lengths = |run: Run| run.column("moves");
        assert!(converted.contains('#') && converted.contains("\nNamed crates A: "), "{converted}");
        assert_eq!(
            lengths(piped(&converted, &["solve", "-", "-o", "moves", "-f", "json"])),
            lengths(sitcalc(&["solve", file, "-o", "moves", "-f", "json"]))
        );
        assert_eq!(piped(&converted, &["solve", "-", "-f", "sok"]).out, converted);
    }
    let run = piped(&format!("{CORRIDOR}Named crates A: 2,4 -> 2,5"), &["list", "-"]);
    assert!(run.err.contains("-:4: this note names a crate in row 2, column 4, where the board has none"));
}

#[test]
fn a_converted_board_keeps_the_bytes_of_its_notes() {
    let mf8 = b"\xb9\xd8\r\n[soko=5,3]\r\nHHHHH\r\nHa$.H\r\nHHHHH\r\n[/soko]\r\n\xbf\xa8 x";
    let sok = b"\xb9\xd8\r\n#####\r\n#@$.#\r\n#####\r\n\xbf\xa8 x\r\n\r\nSolution 1/1\r\nR\r\n";
    assert_eq!(printed_as_sok(mf8), sok);
}

#[test]
fn titles_may_look_like_moves_or_properties() {
    assert_eq!(on("lurd-titles.sok", &["list", "-f", "json"]).column("title"), r#"["L1","L2","L3"]"#);
    assert!(on("lurd-titles.sok", &["verify"]).err.contains("nothing to verify"));
    assert_eq!(
        on("colon-titles.sok", &["list", "-f", "json"]).column("title"),
        r#"["Part I: Corners","Part II: Halls"]"#
    );
}

#[test]
fn a_level_with_crates_left_of_its_walls_is_a_level() {
    let run = on("outside-left.xsb", &["solve", "-f", "json"]);
    assert_eq!([run.column("title"), run.column("lurd")], [r#"["One","Two","Three"]"#, r#"["R","R","RR"]"#]);
}

#[test]
fn a_crate_outside_the_walls_gets_a_warning_if_a_target_lacks_one() {
    assert!(
        piped("######\n#@$..# $\n######", &["solve", "-"])
            .err
            .contains("-:1: this board has a crate outside")
    );
    assert_eq!(piped("#####\n#@$.# $\n#####", &["solve", "-"]).err, "");
}

#[test]
fn a_wrong_sign_is_shown_with_its_place_and_the_legend() {
    for (name, place) in [("split-board.txt", ":4:2: 'X'"), ("other-letters.txt", ":2:2: 's'")] {
        let run = on(name, &["solve", "-f", "json"]);
        assert_eq!((run.code, run.column("status")), (2, r#"["invalid"]"#.into()));
        assert!(run.err.contains(place) && run.err.contains("@ the agent, $ a crate"), "{}", run.err);
    }
}

#[test]
fn weights_above_a_board_are_said_to_be_unused() {
    let run = on("weights.txt", &["solve"]);
    assert!(run.code == 0 && run.err.contains("weights.txt:1: ") && run.err.contains("weights are not used"));
    assert!(piped(&format!("7\n{CORRIDOR}"), &["list", "-"]).err.contains("weights are not used"));
    assert_eq!(piped(&format!("1\n{CORRIDOR}\n2\n{CORRIDOR}"), &["list", "-"]).err, "");
}

#[test]
fn damaged_xml_costs_no_other_level() {
    let run = on("broken-declaration.slc", &["list"]);
    assert!(run.code == 2 && run.err.contains("broken-declaration.slc:1: the XML is damaged"), "{}", run.err);
    let run = on("bad-byte.slc", &["list", "-f", "json"]);
    assert_eq!(run.column("title"), "[\"a\",\"b\",\"caf\u{fffd}\"]");
    assert!(run.err.contains("bad-byte.slc:14:15: a byte here"), "{}", run.err);
}
