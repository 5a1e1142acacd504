//! Which files are read.

use super::*;

/// A file that brings in another, the other's name and text, and a route whose answer then shows the word `secret`.
struct Inclusion {
    file: &'static str,
    text: String,
    included: (&'static str, String),
    route: &'static str,
}

/// `folder` goes before the included file's name.
fn inclusions(folder: &str) -> Vec<Inclusion> {
    let game = edited(&project_file("domains/games/tictactoe.zrf"), "Tic-tac-toe\"", "secret\"");
    let prolog = |text: String| Inclusion {
        file: "a.pl",
        text,
        included: ("other.pl", "poss(secret, _).".into()),
        route: "walk",
    };
    vec![
        prolog(format!(":- consult('{folder}other').")),
        prolog(format!(":- include('{folder}other.pl').")),
        prolog(format!(":- ensure_loaded('{folder}other').")),
        prolog(format!(":- ['{folder}other'].")),
        Inclusion {
            file: "a.zrf",
            text: format!("(include \"{folder}other.inc\")"),
            included: ("other.inc", game),
            route: "game",
        },
    ]
}

#[test]
fn posted_text_reaches_posted_files_and_none_on_disk() {
    let folder = scratch(&[]);
    for Inclusion { included: (name, text), .. } in inclusions("") {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    // Not even a file that the server was started with.
    let server = Server::start_in(folder.path(), &["other.pl"]);
    let around = format!("../{}/", folder.path().file_name().unwrap().display());
    for way in ["", "./", &around, &format!("{}/", folder.path().display())] {
        for Inclusion { file, text, included, route } in inclusions(way) {
            let posted =
                server.ask(route, json!({ "source": source(&[(file, &text), (included.0, &included.1)]) }));
            assert!(posted.to_string().contains("secret"), "{text}: {posted}");
            for file in [file, &format!("{way}{file}")] {
                let alone = server.ask(route, json!({ "source": source(&[(file, &text)]) }));
                assert_says(
                    &alone["error"],
                    if route == "game" { "there is no file" } else { "cannot find" },
                );
            }
        }
    }
}

#[test]
fn a_name_in_a_request_is_never_a_file_on_disk() {
    let folder = scratch(&[("level.xsb", CORRIDOR), ("mine.pl", &project_file(AXIOMS))]);
    let server = Server::start_in(folder.path(), &[]);
    let unposted = "not among the posted files";
    for body in [
        json!({ "source": { "files": {}, "file": "level.xsb" } }),
        json!({ "source": { "files": {}, "file": folder.path().join("level.xsb") } }),
        json!({ "source": { "files": { "a": CORRIDOR }, "file": "a", "axioms": "mine.pl" } }),
        json!({ "source": corridor(), "reference": "level.xsb" }),
    ] {
        assert_says(&server.ask("walk", body)["error"], unposted);
    }
    let checked = server.ask("check", json!({ "source": corridor(), "against": "level.xsb" }));
    assert_says(&checked["result"]["findings"][0]["message"], unposted);
    for target in ["GET /level.xsb", "GET /../level.xsb", "GET /api/../level.xsb"] {
        assert_eq!(server.request(target, b"").response().status, 404);
    }
}

#[test]
fn the_page_gets_the_named_files_and_what_they_consult() {
    let large = "; padding\n".repeat(BODY_BYTES / 16);
    let folder = scratch(&[
        ("main.pl", ":- consult(rules)."),
        ("rules.pl", ":- include('./deeper.pl')."),
        ("deeper.pl", "poss(wait, _)."),
        ("a.zrf", "(include \"game.inc\")"),
        ("game.inc", &project_file("domains/games/tictactoe.zrf")),
        ("large.xsb", &large),
        ("private.pl", "poss(secret, _)."),
    ]);
    let server = Server::start_in(folder.path(), &["./main.pl", "a.zrf", "large.xsb"]);
    let answer = server.ask("files", json!({}));
    let (examples, own): (Vec<&Value>, Vec<&Value>) =
        items(&answer["files"]).iter().partition(|file| file["origin"] == "example");
    let own = Value::from_iter(own.into_iter().cloned());
    assert_eq!(each(&own, "name"), json!(["main.pl", "a.zrf", "rules.pl", "deeper.pl", "game.inc"]));
    assert_eq!(each(&own, "origin"), json!(["named", "named", "consulted", "consulted", "consulted"]));
    assert_eq!(own[3]["text"], "poss(wait, _).");
    assert_says(&answer["errors"][0], "large.xsb: the workbench takes files of up to 4 MB");
    assert!(examples.iter().any(|file| file["text"] == *project_file("domains/starter.pl")));
}

#[test]
fn opened_bytes_are_decoded_as_the_command_line_does() {
    let server = Server::start();
    let decoded =
        |bytes: &[u8]| server.request("POST /api/decode", bytes).response().last_line()["text"].take();
    assert_eq!(decoded(b"\xef\xbb\xbfone\r\ntwo\r"), "one\ntwo\n");
    let collection = b"<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?><SokobanLevels><LevelCollection>\
        <Level Id=\"Caf\xe9\"><L>#####</L><L>#@$.#</L><L>#####</L></Level></LevelCollection></SokobanLevels>";
    let listed = server.ask("levels", json!({ "source": source(&[("a.slc", text(&decoded(collection)))]) }));
    assert_eq!(listed["levels"][0]["title"], "Café");
}

#[test]
fn only_save_writes_beside_the_served_files() {
    let folder = scratch(&[("a.xsb", "as it was")]);
    let modified = || folder.path().metadata().unwrap().modified().unwrap();
    let (before, server) = (modified(), Server::start_in(folder.path(), &["a.xsb"]));
    for (route, body) in ordinary_requests() {
        assert_eq!(server.ask(route, body)["error"], Value::Null, "{route}");
    }
    assert_eq!((std::fs::read_dir(folder.path()).unwrap().count(), modified()), (1, before));
    assert_eq!(std::fs::read_to_string(folder.path().join("a.xsb")).unwrap(), "as it was");
}

#[test]
fn only_plain_files_are_served() {
    let run = sitcalc(&["serve", "--port", "0", "levels"]);
    assert_eq!((run.code, run.err.contains("only a plain file can be served")), (2, true));
}
