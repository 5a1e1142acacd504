//! Files, macros and variants, and what a player is shown.

use super::{BOARD, Table, Zillions, names, read, source};
use crate::games::Record;
use crate::games::game::Game;

const TINY: &str = r#"(game (title "Tiny") (players A) (turn-order A) (board-setup (A (p off 1)))
    (board (grid (dimensions ("a/b") ("1")))) (piece (name p) (drops (a1 add))) (win-condition (A) stalemated))"#;

fn first_moves(text: &str, variant: Option<&str>) -> String {
    names(&mut read(text, variant).unwrap().start()).join(" ")
}

#[test]
fn macros_splice_join_names_and_hand_on_arguments() {
    for (macros, call) in [
        ("(define m ($1$2 add))", "(m b 1)"),
        ("(define m ($1 ($2))) (define id $1) (define there (b1 add))", "(m id there)"),
        ("(define m (inner)) (define inner ($1 add))", "(m b1)"),
        ("(define m $1)", "(m (m (b1 add)))"),
    ] {
        assert_eq!(first_moves(&(TINY.replace("(a1 add)", call) + macros), None), "drop(p,b1)", "{macros}");
    }
}

#[test]
fn included_files_keep_their_own_lines() {
    let load = |body: &str| {
        let text = format!("(include \"lib\\m.inc\") {}", TINY.replace("(a1 add)", "(m)"));
        Zillions::read("t.zrf", &text, None, &|path| Ok((path.to_owned(), format!("\n\n{body}"))))
    };
    assert_eq!(names(&mut load("(define m (b1 add))").unwrap().start()), ["drop(p,b1)"]);
    let error = |body| load(body).err().unwrap().to_string();
    assert!(error("(define m (c9 add))").starts_with("lib/m.inc:3: "));
    assert_eq!(
        error("(include \"lib/m.inc\")"),
        "lib/m.inc:3: cannot include \"lib/m.inc\": it includes itself"
    );
}

#[test]
fn prose_and_presentation_change_nothing() {
    let text = TINY.replace("(players", "(move-sound \"a\\\") (option \"own\" 7) ; )\n(players");
    assert_eq!(first_moves(&format!("\u{feff}The rules\n{text}\nThat's all."), None), "drop(p,a1)");
}

#[test]
fn an_option_that_zillions_lacks_is_named() {
    let warnings = |options: &str| {
        let rules = read(&TINY.replace("(players", &format!("{options} (players")), None).unwrap();
        rules.warnings.iter().filter(|warning| warning.message().contains("has no option")).count()
    };
    assert_eq!(warnings("(option \"pas turn\" true)"), 1);
    assert_eq!(warnings("(option \"smart moves\" true) (option \"ko\" false)"), 0);
}

#[test]
fn variants_inherit_and_are_found_by_title_or_number() {
    let text = format!(
        "(variant (title \"-\")) (variant (title \"Other\") (default) (piece (name p) (drops (b1 add)))) {TINY}"
    );
    let rules = read(&text, None).unwrap();
    assert_eq!((rules.title.as_deref(), rules.variants.join(" ")), (Some("Tiny"), "Tiny Other".to_owned()));
    assert!(rules.warnings.is_empty() && rules.bytes() > 0);
    assert_eq!(first_moves(&text, None), "drop(p,a1)");
    for wanted in ["Other", "oTHER", "2"] {
        assert_eq!(first_moves(&text, Some(wanted)), "drop(p,b1)");
    }
    let error = read(&text, Some("3")).err().unwrap();
    assert_eq!(error.message(), "there is no variant \"3\": the choices are 1 \"Tiny\", 2 \"Other\"");
}

#[test]
fn a_game_without_an_end_gets_a_warning() {
    let rules = read(&source("(board-setup (A (k a1)))"), Some("2")).unwrap();
    let warnings: Vec<_> = rules.warnings.iter().map(ToString::to_string).collect();
    assert_eq!(warnings, ["t.zrf:1: the game has no end condition, so nobody can win it"]);
}

#[test]
fn only_moves_that_would_share_a_name_are_numbered() {
    let mut table =
        Table::with("(n add) (n add) (n (capture n) add) (e (add p q)) (e (capture e) add)", "(A (p a1 a3))");
    let expected =
        "move(a1,a2,1) move(a1,a2,2) move(a1,b1) move(a1,b1,q) move(a3,a4) move(a3,b3) move(a3,b3,q)";
    assert_eq!(table.moves(), expected);
    assert_eq!(first_moves(&TINY.replace("a/b", "A-/B-").replace("a1", "A-1"), None), "drop(p,'A-1')");
}

#[test]
fn a_position_holds_only_what_the_rules_read() {
    let mut table = Table::new(
        "(turn-order A) (board-setup (A (p a1 off 3))) (piece (name p) (attribute up false)
        (moves (n (set-attribute up true) add) (s add)))",
    );
    let start = table.agreed(|game| game.position());
    assert_eq!(table.play("move(a1,a2) move(a2,a1)").agreed(|game| game.position()), start);
    assert_eq!(read(TINY, None).unwrap().start().position().len(), 1);
}

#[test]
fn refusals_give_the_reason() {
    let mut table = Table::with("(n (verify empty?) add)", "(A (p a1 b1)) (B (q a2))");
    for (attempt, reason) in [
        ("a1 z9", "there is no square z9"),
        ("move(a2,a3)", "the q on a2 belongs to B"),
        ("a2", "the q on a2 belongs to B"),
        ("c3", "c3 is empty"),
        ("c3 c4", "c3 is empty"),
        ("a1", "the p on a1 has no move"),
        ("b1", "a move that starts so must be one of move(b1,b2)"),
        ("drop(q,c3)", "A has no q to drop"),
        ("a1 a2", "the p on a1 cannot move to a2: the `verify` at t.zrf:1 fails"),
        ("a1 d4", "the p on a1 cannot move to d4"),
        ("pass", "this game has no passing"),
    ] {
        assert_eq!(table.refusal(attempt), reason);
    }
    assert_eq!(table.play("move(b1,b2)").refusal("a2 a1"), "the game is over");
}

#[test]
fn pictures_follow_labels_or_pixels() {
    let drawn = |board: &str| {
        let text = source(&format!(
            "(players A B ?C) (turn-order A ?C) (board {board}) (piece (name k)) (piece (name r))
            (board-setup (A (p a1)) (B (p b2)))"
        ));
        let game = read(&text, Some("2")).unwrap().start();
        assert!(!game.players()[0].is_random && game.players()[1].is_random);
        let picture = game.picture().unwrap();
        let signs = picture
            .squares
            .iter()
            .map(|it| it.as_ref().map_or(" ", |it| it.piece.as_ref().map_or(".", |it| &it.sign)));
        let rows: Vec<_> =
            signs.collect::<Vec<_>>().chunks(picture.columns.len()).map(<[_]>::concat).collect();
        format!("{}|{}|{}", picture.columns.concat(), picture.rows.concat(), rows.join("/"))
    };
    assert_eq!(drawn(&format!("{BOARD} (kill-positions d4)")), "abcd|4321|... /..../.p../P...");
    assert_eq!(drawn(r#"(grid (dimensions ("a/b" (0 -9)) ("1/2/3" (9 0))))"#), "123|ba|.p./P..");
    assert_eq!(drawn("(positions (a1 0 50 40 90) (b2 52 0 92 40) (c 50 51 90 91))"), "|| p/P.");
}

#[test]
fn labels_lose_their_separators_and_still_name_a_square() {
    let text = TINY.replace(r#"("a/b") ("1")"#, r#"("A-/B-") ("-1/1")"#).replace("a1", "A-1");
    let mut record = Record::new(Box::new(read(&text, None).unwrap().start())).unwrap();
    let picture = record.game().picture().unwrap();
    assert_eq!([picture.columns, picture.rows], [["A", "B"], ["-1", "1"]]);
    assert_eq!(picture.squares[2].as_ref().unwrap().name, "A-1");
    assert_eq!(["A-1", "A1", "p a1"].map(|attempt| record.find(attempt)), [Ok(0), Ok(0), Ok(0)]);
    assert!(record.find("b1").unwrap_err().starts_with("the p cannot be dropped on B-"));
}

#[test]
fn the_pieces_of_an_only_player_have_no_owner_in_their_name() {
    let picture = read(&TINY.replace("off 1", "a1"), None).unwrap().start().picture().unwrap();
    assert_eq!(picture.squares[0].as_ref().unwrap().piece.as_ref().unwrap().name, "p");
}
