//! Games are played as on the command line.

use super::*;

/// Plays to the end, by the computer's moves at first and then by the first that is offered. Gives the last answer.
fn play_out(server: &Server, mut body: Value) -> Value {
    const THOUGHTS: usize = 3;
    let mut game = server.ask("game", body.clone());
    while !game["turn"].is_null() {
        let (moves, done) = (each(&game["moves"], "name"), items(&game["record"]).len());
        for offered in items(&game["moves"]) {
            let square = offered["squares"][0].as_u64().expect("every move can be pointed at");
            assert!(game["picture"]["squares"][square as usize].is_object(), "{offered}");
        }
        body["past"] = each(&game["record"], "name");
        let mut question = body.clone();
        question["seconds"] = 0.02.into();
        let choice =
            if done < THOUGHTS { server.ask("think", question)["move"].take() } else { moves[0].clone() };
        assert!(items(&moves).contains(&choice), "{choice}");
        let mut attempt = body.clone();
        attempt["attempt"] = choice.clone();
        game = server.ask("game", attempt);
        assert_eq!(game["record"][done]["name"], choice);
    }
    body["past"] = each(&game["record"], "name");
    assert_says(&server.ask("think", body)["error"], "the game is over");
    game
}

#[test]
fn every_shipped_game_is_played_to_the_scores_that_verify_gives() {
    let server = Server::start();
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/domains/games")).unwrap() {
        let file = format!("domains/games/{}", entry.unwrap().file_name().display());
        let body = json!({ "source": shipped(&file) });
        let counted = sitcalc(&["count", &file, "--depth", "1", "-f", "json"]).rows().remove(0);
        assert_eq!(counted["counts"][0], items(&server.ask("game", body.clone())["moves"]).len(), "{file}");
        let end = play_out(&server, body);
        let verdict =
            sitcalc(&["verify", &file, &texts(&each(&end["record"], "name")).join(" "), "-f", "json"]);
        let players = each(&end["players"], "name");
        let scores: Value = texts(&players).into_iter().zip(items(&end["scores"]).to_vec()).collect();
        assert_eq!(verdict.rows()[0]["scores"], scores, "{file}");
    }
}

#[test]
fn gomoku_is_played_to_the_result_that_the_terminal_gives() {
    let end = play_out(&Server::start(), json!({ "gomoku": { "size": 7 } }));
    let typed = texts(&each(&end["record"], "name")).join("\n") + "\n";
    let played = piped(&typed, &["play", "gomoku", "--size", "7", "--computer", "none"]);
    assert!(played.out.contains(text(&end["result"])), "{}: {}", end["result"], played.out);
}

#[test]
fn the_computer_takes_a_win_at_gomoku_and_six_win_only_in_freestyle() {
    let server = Server::start();
    let four = ["a1", "a9", "b1", "c9", "c1", "e9", "d1", "g9"];
    assert_eq!(server.ask("think", json!({ "gomoku": { "size": 9 }, "past": four }))["move"], "place(e1)");
    for (exact, scores) in [(false, json!([100, 0])), (true, Value::Null)] {
        let past = [&four[..], &["f1", "i9", "e1"]].concat();
        assert_eq!(
            server.ask("game", json!({ "gomoku": { "size": 9, "exact": exact }, "past": past }))["scores"],
            scores
        );
    }
}

#[test]
fn an_illegal_attempt_is_refused_and_changes_nothing() {
    let (server, source) = (Server::start(), shipped("domains/games/tictactoe.hrf"));
    let before = server.ask("game", json!({ "source": source, "past": ["mark(2,2)"] }));
    assert_eq!((&before["turn"], &before["picture"]["squares"][4]["piece"]["owner"]), (&json!(1), &json!(0)));
    let mut after = server.ask("game", json!({ "source": source, "past": ["mark(2,2)"], "attempt": "2 2" }));
    assert_says(&after["refusal"].take(), "free(2, 2, S) is false");
    assert_eq!(after, before);
}

/// After the moves, which are set apart by spaces.
fn position(server: &Server, file: (&str, &str), moves: &str) -> Value {
    server.ask("game", json!({ "source": source(&[file]), "past": Vec::from_iter(moves.split_whitespace()) }))
}

fn square_names(game: &Value, places: &Value) -> String {
    let name = |place: &Value| text(&game["picture"]["squares"][place.as_u64().unwrap() as usize]["name"]);
    Vec::from_iter(items(places).iter().map(name)).join(" ")
}

/// Each as `SQUARE=NAME`, from the top left.
fn pieces(game: &Value) -> String {
    let occupied = items(&game["picture"]["squares"]).iter().filter(|square| square["piece"].is_object());
    Vec::from_iter(occupied.map(|it| format!("{}={}", text(&it["name"]), text(&it["piece"]["name"]))))
        .join(" ")
}

#[test]
fn the_line_that_wins_is_given_in_every_kind_of_game() {
    let server = Server::start();
    for (file, moves, line) in [
        ("tictactoe.hrf", "1,1 1,2 2,2 1,3", ""),
        ("tictactoe.hrf", "1,1 1,2 2,2 1,3 3,3", "3,3 2,2 1,1"),
        ("tictactoe.hrf", "1,2 2,2 1,3 2,3 2,1 3,2 3,1 3,3 1,1", "1,3 1,2 1,1 2,1 3,1"),
        ("tictactoe.hrf", "1,1 2,2 3,3 1,2 3,2 3,1 1,3 2,3 2,1", ""),
        ("tictactoe.zrf", "a1 b1 a3 b2 c1 b3", "b3 b2 b1"),
        // The three in the bottom row are a row by chance.
        ("connect-four.hrf", "1 7 2 7 3 6 1 6 1 5 1", "1,4 1,3 1,2 1,1"),
    ] {
        let game = position(&server, (file, &project_file(&format!("domains/games/{file}"))), moves);
        assert_eq!(square_names(&game, &game["line"]), line, "{file}: {moves}");
    }
    let six_then_five = "a1 a9 b1 c9 c1 e9 e1 g9 f1 i9 d1 a7 a3 c7 b3 e7 c3 g7 d3 i7 e3";
    let past = Vec::from_iter(six_then_five.split(' '));
    let game = server.ask("game", json!({ "gomoku": { "size": 9, "exact": true }, "past": past }));
    assert_eq!(square_names(&game, &game["line"]), "a3 b3 c3 d3 e3");
}

#[test]
fn a_row_that_a_race_ends_with_is_no_winning_line() {
    let race = "role(r) init(cell(1,1,r)) init(cell(2,2,r)) init(cell(3,2,r))
        legal(go) go :: ~cell(3,2,r) & cell(3,3,r) terminal :- cell(X,3,r) goal(r,100) :- terminal";
    let game = position(&Server::start(), ("a.hrf", race), "go");
    assert_eq!((&game["scores"], &game["line"]), (&json!([100]), &json!([])));
}

#[test]
fn a_blank_is_no_piece_but_a_players_initial_is() {
    let server = Server::start();
    for (roles, left_behind, expected) in [
        ("role(white)", "blank", "2,2=w"),
        ("role(white)", "b", "2,2=w"),
        ("role(white) role(black)", "b", "2,2=w 1,1=b"),
    ] {
        let rules = format!(
            "{roles} init(control(white)) init(cell(1,1,w)) legal(go)
             go :: ~cell(1,1,w) & cell(1,1,{left_behind}) & cell(2,2,w)"
        );
        assert_eq!(pieces(&position(&server, ("a.hrf", &rules), "go")), expected, "{roles} {left_behind}");
    }
}

#[test]
fn several_small_boards_are_drawn_side_by_side() {
    let server = Server::start();
    for (place, mark, columns) in
        [("I,J,X,Y", "2,1,1,2", "1.1 1.2  2.1 2.2"), ("I,X,Y", "2,1,2", "1.1 1.2  2.1 2.2")]
    {
        let rules = format!(
            "role(x) n(1) n(2) init(current(1,1)) legal(mark({place})) :- n(I) & n(J) & n(X) & n(Y) & ~cell({place},x)
             mark({place}) :: cell({place},x)"
        );
        let game = position(&server, ("a.hrf", &rules), mark);
        assert_eq!(pieces(&game), format!("{mark}=x"));
        assert_eq!(texts(&game["picture"]["columns"]).join(" "), columns);
        for offered in items(&game["moves"]) {
            assert_eq!(format!("mark({})", square_names(&game, &offered["squares"])), offered["name"]);
        }
    }
}

#[test]
fn a_number_on_a_piece_is_no_coordinate() {
    let rules = "role(red) init(cell(1,1,5,red)) init(cell(2,2,7,red)) legal(pass)";
    assert_eq!(pieces(&position(&Server::start(), ("a.hrf", rules), "")), "2,2=7 red 1,1=5 red");
}

#[test]
fn a_move_is_pointed_at_from_its_piece_to_its_destination_whatever_it_names() {
    let server = Server::start();
    for (name, squares, origin, has_button) in [
        ("go(rook,2,2)", "1,1 2,2", Value::Null, false),
        ("go(1,1,up)", "1,1 2,2", Value::Null, false),
        ("go(rook)", "1,1 2,2", Value::Null, true),
        ("go(2,2)", "2,2", json!(2), false),
    ] {
        let rules =
            format!("role(r) init(at(1,1,rook)) legal({name}) {name} :: ~at(1,1,rook) & at(2,2,rook)");
        let game = position(&server, ("a.hrf", &rules), "");
        let offered = &game["moves"][0];
        assert_eq!(square_names(&game, &offered["squares"]), squares, "{name}");
        assert_eq!((&offered["origin"], &offered["button"]), (&origin, &json!(has_button)), "{name}");
    }
}

#[test]
fn a_past_that_is_legal_only_in_part_is_a_mistake_unless_that_is_allowed() {
    let server = Server::start();
    let mut body = json!({ "gomoku": { "size": 5 }, "past": ["a1", "a1", "b2"] });
    assert_says(&server.ask("game", body.clone())["error"], "a1 is not a legal move");
    body["partly"] = true.into();
    let game = server.ask("game", body);
    assert_eq!(each(&game["record"], "name"), json!(["place(a1)"]));
    assert_eq!(game["refusal"], "a1 is not a legal move: a1 is taken by Black");
}
