use super::*;
use crate::sokoban::{Level, lurd};

const BOARD: &str = "######\n#@$ .#\n# *  #\n######";

fn entries(text: &str) -> Vec<LevelEntry> {
    read("f", text.as_bytes()).unwrap().entries
}

fn level(text: &str) -> Result<Level, String> {
    let entries = read("f", text.as_bytes()).map_err(|error| error.to_string())?.entries;
    assert_eq!(entries.len(), 1, "{text}");
    entries[0].picture("f").and_then(|picture| picture.level()).map_err(|error| error.to_string())
}

fn drawn(text: &str) -> String {
    let level = level(text).unwrap();
    level.draw(&[level.agent]).join("\n")
}

/// `B` stands for a board.
fn titles(text: &str) -> Vec<String> {
    entries(&text.replace('B', BOARD)).into_iter().map(|entry| entry.title.unwrap_or("?".into())).collect()
}

#[test]
fn every_spelling_of_a_board_is_the_same_level() {
    for text in [
        format!("\u{feff}{}\r\n", BOARD.replace('\n', "\r\n")),
        BOARD.replace('\n', "\r"),
        BOARD.replace('\n', "   \n"),
        BOARD.replace(' ', "\u{a0}"),
        format!("\t{}", BOARD.replace('\n', "\n\t")),
        format!("#12\n-----\n{BOARD}\n-----\n\n###\n***"),
        "######\n#pb-.#\n#_B\t #\n######".into(),
        "6#|#@$-.#|#-*2-#|2(3#)|".into(),
        "6#|#@$-.#\n#-*2-#|6#".into(),
        "notes\n[SOKO=6,4]\nHHHHHH\nHa$_.H\nH_*--H\nHHHHHH[/soko]\nmore".into(),
        "[soko=6,4]HHHHHH\nHa$_.H\nH_*--H\nHHHHHH\n[/soko]".into(),
        format!(
            "<SokobanLevels><Title>&nbsp;</Title><Level Id='&nbsp;'><L>{}</L></Level></SokobanLevels>",
            BOARD.replace('\n', "</L>\n<L>").replace('$', "&#x24;")
        ),
    ] {
        assert_eq!(drawn(&text), BOARD, "{text:?}");
    }
    let utf16: Vec<u8> = format!("\u{feff}{BOARD}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read("f", &utf16).unwrap().entries[0].rows, BOARD);
}

#[test]
fn titles_go_to_their_boards() {
    let table: &[(&str, &[&str])] = &[
        ("; header\n; more\n\n; 1\n\nB\n\n;2\nB", &["1", "2"]),
        ("B\n; first\n\nB\n; second", &["first", "second"]),
        ("B\n; next\nB", &["?", "next"]),
        ("B\n\n; 2\n; 'a remark'\nB", &["?", "2"]),
        ("Title: Of the set\nAuthor: A\n\nB\nTITLE:One\n\nline\nB\ntitle : Two", &["One", "Two"]),
        ("B\nAuthor: A\n\nB\n\nLevel 3: Corners\nB", &["?", "?", "Level 3: Corners"]),
        (
            "two lines\nof notes\nB\n\nDull\n\nB\n\n\"Rud\"\nB\n\n#50 (3)\nB\n\n30-8-55\nB",
            &["?", "Dull", "Rud", "#50 (3)", "30-8-55"],
        ),
        ("B\nComment:\nTitle: no\n\nB\nComment-End:\nB\nComment:\n\nopen\nB", &["?", "?", "open"]),
        ("L1\nB\nL2\nB\n\nLR\n\nB\nRR\nR3\nB\n\n2U\n\nB", &["L1", "L2", "LR", "R3", "2U"]),
        ("One\n\nB\n\nRR\n\nB\n\nRr\nB", &["One", "?", "?"]),
        ("Date created: 1\n\nB\n\nSet A: Halls\nB\nMood: good\n\nB", &["?", "Set A: Halls", "?"]),
        ("Title: One\nAuthor: A\nB\n\nTitle: Two\n\nB", &["One", "Two"]),
        ("Title: One\nB\nTitle: Two\nB", &["One", "Two"]),
        ("B\nRR\n\nTitle: Two\nB", &["?", "Two"]),
        ("Title: Of the set\n\nB\n\nB", &["?", "?"]),
        ("B\nComment:\nopen\n\nTwo\nB\nComment:\nclosed\nComment-End:", &["?", "Two"]),
        ("###########\n# Level A #\n###########\n\nB\n# Level two #\nB", &["?", "# Level two #"]),
        (":: #####\n:: #@$.#\n:: #####\nreal\nB", &["real"]),
    ];
    for (text, expected) in table {
        assert_eq!(titles(text), *expected, "{text:?}");
    }
}

#[test]
fn saved_games_are_joined_and_then_expanded() {
    let text = format!(
        "{BOARD}\n\nSolution 14/2\n2(dR) u1\n0l\nSolver: x\n\nAnn\nrr*dd\nSolution: 8-1d1,1-4r1\nsolution: RR\n\n[]Ur\n\n{BOARD}"
    );
    let entries = entries(&text);
    let game = |game: &SavedGame| {
        let moves = game
            .foreign_kind()
            .map_or_else(|| lurd(&read_moves("f", &game.moves, game.line).unwrap()), str::to_owned);
        format!("{}:{}:{moves}", game.line, game.title.as_deref().unwrap_or("?"))
    };
    let games: Vec<String> = entries[0].saved.iter().map(game).collect();
    assert_eq!(
        games,
        ["7:Solution 14/2:dRdRullllllllll", "12:Ann:rr", "14:solution:RR", "16:?:a reverse game, of pulls"]
    );
    assert_eq!(entries.len(), 2);
}

#[test]
fn long_runs_of_notes_and_moves_are_kept_whole() {
    let (notes, moves) = ("a note\n".repeat(5000), "lr\n".repeat(5000));
    let entries = entries(&format!("{BOARD}\nTitle: One\n{notes}\nSolution\n{moves}\nTwo\n{BOARD}"));
    assert_eq!([entries[0].title.as_deref(), entries[1].title.as_deref()], [Some("One"), Some("Two")]);
    assert_eq!(
        [&*entries[0].notes, &entries[0].saved[0].moves],
        [&format!("Title: One\n{}", notes.trim_end()), moves.trim_end()]
    );
    assert!(level(&"#\n".repeat(5000)).unwrap_err().starts_with("f:251: the board is larger"));
}

#[test]
fn a_bad_board_is_refused_with_its_line_and_cause() {
    let wide = format!("{0}\n#@{1}#\n{0}", "#".repeat(251), " ".repeat(248));
    for (text, expected) in [
        (
            "\n#####\n#@$. \n#####",
            "f:3:5: the border is open: the agent can walk out through row 2, column 5",
        ),
        ("#####\n @$.#\n#####", "f:2:1: the border is open"),
        ("#####\n#@$.#\n#   #\n\n#####", "ends this board after line 3"),
        ("#####\n# $.#\n#####", "f:1: the board has no agent"),
        (
            "######\n#@$.@#\n######",
            "f:2:5: the board has two agents: in row 2, column 2 and in row 2, column 5",
        ),
        ("#####\n#@&.#\n#####", "f:2:3: '&' is not a sign of a board"),
        ("#####\n#@$.# here\n#####", "f:2:7: 'h' is not a sign of a board"),
        ("#####\n#   #\nx#@$.#\n#####", "f:3:1: 'x' is not a sign of a board"),
        ("#####\n#sCX#\n#####", "f:2:2: 's' is not a sign of a board"),
        ("######\n#$Ada#\n######", "f:2:3: 'A' is not a sign of a board"),
        ("> #####\n> #@$.#\n> #####", "f:1: no level found"),
        ("5#|#@2($.#|5#", "f:1:7: this bracket has no partner"),
        ("5#|#@$.#2|5#", "f:1:9: this count repeats nothing"),
        ("99999999999999999999999#|#@#|3#", "limit of 250 x 250"),
        ("9(9(9(9(9(9(9(9(9(9(9(#)))))))))))|#@#|3#", "limit of 250 x 250"),
        ("3#|#@#|300(#-#|)3#", "limit of 250 x 250"),
        (&wide, "limit of 250 x 250"),
        ("#####\n\n#@$.#\n\n#####", "f:1: no level found: a board needs three rows with no blank line"),
        ("<SokobanLevels>\n<Level><L>#</Level>", "f:2: the XML is damaged"),
        ("<SokobanLevels><Level/></SokobanLevels>", "the level has no rows"),
        ("", "f: no level found: the file is empty"),
    ] {
        let error = level(text).unwrap_err();
        assert!(error.contains(expected), "{text:.40}: {error}");
    }
}

#[test]
fn xml_keeps_its_encoding_its_empty_rows_and_the_levels_before_a_break() {
    let head = b"<?xml version='1.0' encoding='ISO-8859-1'?>\n<!DOCTYPE SokobanLevels SYSTEM 'none.dtd'>\n<SokobanLevels>";
    let levels = b"<Level Id='Fa\xe7ade &amp; co'><L> #</L><L></L><L>#####</L><L>#@$.#</L><L>#####</L></Level>\n<Level Id='cut'><L>#";
    let entries = read("f", &[&head[..], levels].concat()).unwrap().entries;
    assert_eq!(
        (entries[0].title.as_deref(), &*entries[0].rows),
        (Some("Façade & co"), " #\n\n#####\n#@$.#\n#####")
    );
    assert!(entries[1].picture("f").is_err_and(|error| error.line() == Some(4)));
}

#[test]
fn crates_and_cells_get_their_names() {
    let names = |text: &str| {
        let level = level(text).unwrap();
        level
            .crates
            .iter()
            .map(|item| format!("{}@{}", item.name, level.cell_name(item.cell)))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(names("* $\n  #####\n  # $.#\n  #@* #\n  #####\n# #\n###"), "c1@loc2-2 c2@loc2-1");
    assert_eq!(names("#######\n#*#@$.#\n#######"), "c1@loc1-1 c2@loc4-1");
    assert_eq!(
        names("OOOOOOO\nORAXCCO\nOaSccBO\nOOOOOOO"),
        "a@loc2-2 c3@loc3-2 c1@loc4-2 c2@loc5-2 b@loc5-1"
    );
}

#[test]
fn a_written_collection_reads_back_whatever_its_titles() {
    let source = format!("#\n-\n{BOARD}\nAuthor: A\n\nMine\nr\nnote");
    let (entry, level) = (&entries(&source)[0], level(&source).unwrap());
    let steps = read_moves("f", &"lr".repeat(50), 1).unwrap();
    for title in [
        "Plain",
        "Dull",
        "rud",
        "; x",
        ":: y",
        "Key: value",
        "\"quoted\"",
        "#####",
        "3#|#@#|3#",
        "Comment:",
        "[soko=1,1]",
        "Solution: r",
    ] {
        let text = sok::level(title, Some(&level), Some(entry), Some(&steps)).repeat(2);
        let again = entries(&text);
        assert_eq!(again.len(), 2, "{text}");
        for read in again {
            assert_eq!((read.title.as_deref(), &*read.notes), (Some(title), "Author: A"), "{text}");
            assert_eq!(read.rows, entry.rows.replace('-', "------"));
            let games: Vec<_> = read
                .saved
                .iter()
                .map(|game| (game.title.as_deref().unwrap(), game.moves.len(), &*game.notes))
                .collect();
            assert_eq!(games, [("Mine", 1, "note"), ("Solution 100/0", 101, "")], "{text}");
        }
    }
}

#[test]
fn a_board_is_said_to_be_cut_short_only_where_it_may_be() {
    for (text, may_be) in [
        ("#####\n# $.#\n#   #\n\n# @ #\n#####", true),
        ("#####\n# $.#\n#   #\n\n# @ #\n#   #\n#####", true),
        ("#####\n# $.#\n#   #\n\n", false),
        ("#####\n#@$.#\n#   #\n\n", false),
        ("#####\n# $.#\n#####", false),
        ("#####\n# $.#\n# ###\n###\n\n#####\n#@$.#\n#####", false),
    ] {
        let error = entries(text)[0].picture("f").unwrap().level().err().unwrap();
        assert_eq!(error.message().contains("ends this board after line"), may_be, "{text}");
    }
}

#[test]
fn a_solution_is_found_however_a_post_labels_or_mistypes_it() {
    for (text, moves) in [
        ("My solution: RR", "RR"),
        ("Solution (2 moves): RR.", "RR"),
        ("solution = `RR`", "RR"),
        ("Solution: R\nR.", "R\nR"),
        ("\nRR.", "RR"),
        ("Solution\nRR (2/2)", "RR"),
        ("Solution: RR (2 moves) ; by Ann", "RR"),
        ("Solution: right right", "right right"),
        ("Solution: RxR", "RxR"),
        ("Solution\nRxR", "RxR"),
        ("\ndudududududu\ndududxdududu\nRR", "dudududududu\ndududxdududu\nRR"),
    ] {
        let entries = entries(&format!("{BOARD}\n{text}"));
        assert_eq!(Vec::from_iter(entries[0].saved.iter().map(|game| &game.moves)), [moves], "{text}");
    }
    assert!(entries(&format!("{BOARD}\nSolution name: Rudd\nMoves: 33\nSolution: hard"))[0].saved.is_empty());
}

#[test]
fn what_looks_like_a_level_or_a_solution_but_is_read_as_a_note_gets_one_warning() {
    for (text, line) in [
        ("> #####\n> #@$.#\n> #####", 2),
        ("1 #####\n2 #p$.# x\n3 ##### y", 2),
        ("#####\n\n#@$.#\n\n#####", 3),
        ("OOOOO\nORXSO\nOOOOO", 2),
        ("Solution: RR", 1),
        ("\"#####\",\n\"#@$.#\",\n\"#####\",", 2),
        ("XXXXX\nX@$.X\nXXXXX", 2),
        ("＃＃＃＃＃\n＃＠＄．＃\n＃＃＃＃＃", 2),
        ("Try [soko=5,3]\nHHHHH\nHa$.H\nHHHHH\n[/soko]", 1),
        ("# $ #\n#####", 1),
        ("Comment: look\n#####\n#@$.#\n#####\nComment-End:", 3),
    ] {
        let warnings = read("f", format!("{text}\n\n{BOARD}").as_bytes()).unwrap().warnings.into_list();
        assert_eq!(Vec::from_iter(warnings.iter().map(Error::line)), [Some(line)], "{text}");
    }
}

#[test]
fn a_mistake_in_xml_costs_only_the_level_that_has_it() {
    let level = "<Level Id='a'><L>#####</L>\n<L>#@$.#</L><L>#####</L></Level>\n";
    for (from, to) in [
        ("</L>", "</l>"),
        ("</Level>", ""),
        ("'a'", "'a"),
        ("'a'", "a"),
        ("</Level>", "</Level"),
        ("<L>", "<!--"),
    ] {
        let text = format!("<SokobanLevels>{level}{}{level}</SokobanLevels>", level.replacen(from, to, 1));
        let is_whole = |entry: &LevelEntry| entry.picture("f").is_ok();
        assert_eq!(Vec::from_iter(entries(&text).iter().map(is_whole)), [true, false, true], "{to}");
    }
}

#[test]
fn added_solutions_and_notes_change_nothing_else_in_any_file() {
    let pieces = [
        BOARD,
        BOARD,
        BOARD,
        "",
        "",
        "",
        "",
        "A note",
        "; remark",
        "Title: T",
        "Author: A",
        "Part I: X",
        "L2",
        "Dull",
        "RR",
        "du",
        "Solution",
        "Solution: RR",
        ":: hidden",
        "Comment:\n\nComment-End:",
        "-----",
        "###",
        "5#|#@$.#|5#",
    ];
    let steps = read_moves("f", "duRR", 1).unwrap();
    let summary = |entry: &LevelEntry| {
        let games = entry.saved.iter().filter(|game| game.moves != "duRR");
        (
            entry.title.clone(),
            entry.rows.clone(),
            Vec::from_iter(games.map(|it| (it.title.clone(), it.moves.clone()))),
        )
    };
    for seed in 0..5000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let text =
            Vec::from_iter((0..random.usize(1..12)).map(|_| *random.choice(&pieces).unwrap())).join("\n");
        let Ok(Collection { entries: before, .. }) = read("f", text.as_bytes()) else { continue };
        let (mut insertions, mut counts) = (Vec::new(), Vec::new());
        for entry in &before {
            let noted = entry.saved.iter().filter(|_| random.bool());
            insertions.extend(noted.map(|game| sok::Insertion::note(entry, game, "Optimality: fewest")));
            let is_solved = random.bool();
            if is_solved {
                insertions.push(sok::Insertion::solution(entry, &steps, None));
            }
            counts.push(entry.saved.len() + usize::from(is_solved));
        }
        let saved = String::from_utf8(sok::with_insertions(text.as_bytes(), &insertions)).unwrap();
        let after = entries(&saved);
        let story = format!("{text}\n=== became ===\n{saved}");
        assert_eq!(
            Vec::from_iter(after.iter().map(summary)),
            Vec::from_iter(before.iter().map(summary)),
            "{story}"
        );
        assert_eq!(Vec::from_iter(after.iter().map(|entry| entry.saved.len())), counts, "{story}");
    }
}
