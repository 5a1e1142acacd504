use insta::assert_snapshot;

use crate::*;

fn collection() -> String {
    format!("Alpha\n{CORRIDOR}\n1984\n{CORRIDOR}\nOpen\n####\n#@$.\n####\n\n{CORRIDOR}\nalpha\n{CORRIDOR}")
}

#[test]
fn a_line_tells_each_level() {
    assert_snapshot!(piped(&collection(), &["list", "-"]).transcript());
    let row = r#"{"file":"domains/exercise.pl","level":1,"title":null,"width":5,"height":6,"crates":3}"#;
    assert_eq!(sitcalc(&["list", EXERCISE, "--format", "json"]).out.trim_end(), row);
}

#[test]
fn a_board_too_damaged_to_count_gets_a_warning() {
    for damaged in ["#####\nx@$.#\n#####", "#####\n#@$.#"] {
        let run = piped(&format!("{CORRIDOR}\n{damaged}\n\n{CORRIDOR}"), &["list", "-"]);
        assert!(
            run.err.starts_with("warning: -:6: this line has an agent but is in no board"),
            "{}",
            run.err
        );
    }
}

#[test]
fn levels_are_chosen_by_number_range_or_title() {
    let choose = |choice: &str| piped(&collection(), &["list", "-", "--level", choice, "--format", "json"]);
    for (choice, levels) in [
        ("2", "[2]"),
        ("2-4", "[2,3,4]"),
        ("5,1,1-2", "[1,2,5]"),
        ("alpha", "[5]"),
        ("ALPHA", "[1,5]"),
        ("1984", "[2]"),
    ] {
        assert_eq!(choose(choice).column("level"), levels, "{choice}");
    }
    for choice in ["0", "6", "4-2", "1-9", "Beta", ""] {
        assert_eq!((choose(choice).code, &*choose(choice).out), (2, ""), "{choice}");
    }
}
