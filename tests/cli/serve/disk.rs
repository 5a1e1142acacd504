//! Saving the served files.

use std::fs;

use super::*;

impl Server {
    fn served(&self, name: &str) -> Option<Value> {
        items(&self.ask("files", json!({}))["files"]).iter().find(|file| file["name"] == name).cloned()
    }

    /// As the page does it, after an edit.
    fn save_edited(&self, name: &str, from: &str, to: &str) -> Value {
        let file = self.served(name).unwrap();
        let text = edited(text(&file["text"]), from, to);
        self.ask("save", json!({ "name": name, "text": text, "stamp": file["stamp"] }))
    }
}

#[test]
fn lines_that_were_not_edited_keep_their_bytes() {
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let xml = |id: &[u8]| [b"<?xml version='1.0' encoding='ISO-8859-1'?>\r\n<a b='", id, b"'/>"].concat();
    let cases = [
        (b"Caf\xe9\r\nold\r\nend\n".to_vec(), b"Caf\xe9\r\n\xc3\xbc\r\nend\n".to_vec()),
        (b"\xef\xbb\xbfa\rold\r".to_vec(), b"\xef\xbb\xbfa\r\xc3\xbc\r".to_vec()),
        (utf16("\u{feff}é\r\nold"), utf16("\u{feff}é\r\nü")),
        (xml(b"\xe9old"), xml(b"\xe9\xfc")),
    ];
    let folder = scratch(&[("a.sok", "")]);
    let (path, server) = (folder.path().join("a.sok"), Server::start_in(folder.path(), &["a.sok"]));
    for (before, after) in cases {
        fs::write(&path, before).unwrap();
        let answer = server.save_edited("a.sok", "old", "ü");
        assert_eq!(fs::read(&path).unwrap(), after);
        assert_eq!(answer["saved"], server.served("a.sok").unwrap());
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn bytes_that_are_not_utf8_come_back_from_the_editable_text_and_from_the_shown_one() {
    let folder = scratch(&[("a.sok", "")]);
    let (path, server) = (folder.path().join("a.sok"), Server::start_in(folder.path(), &["a.sok"]));
    fs::write(&path, b"\xc0\xc1\r\n\xc2\xc3\r\nold").unwrap();
    let file = server.save_edited("a.sok", "old", "new")["saved"].take();
    assert_eq!(fs::read(&path).unwrap(), b"\xc0\xc1\r\n\xc2\xc3\r\nnew");
    assert_eq!(file["text"], "\u{fffd}\u{fffd}\n\u{fffd}\u{fffd}\nnew");
    let (_, rest) = text(&file["editable"]).split_once('\n').unwrap();
    server.ask("save", json!({ "name": "a.sok", "text": rest, "stamp": file["stamp"] }));
    assert_eq!(fs::read(&path).unwrap(), b"\xc2\xc3\r\nnew");
}

#[test]
fn a_file_that_changed_or_went_is_written_only_by_one_who_knows_it() {
    let folder = scratch(&[("a.xsb", "one")]);
    let (path, server) = (folder.path().join("a.xsb"), Server::start_in(folder.path(), &["a.xsb"]));
    let stamp = || server.ask("stamps", json!({}))["stamps"]["a.xsb"].clone();
    let is_saved = |stamp: &Value| {
        !server.ask("save", json!({ "name": "a.xsb", "text": "mine", "stamp": stamp }))["saved"].is_null()
    };
    let old = stamp();
    fs::write(&path, "two").unwrap();
    assert!(!is_saved(&old) && !is_saved(&Value::Null));
    assert_eq!(fs::read_to_string(&path).unwrap(), "two");
    fs::remove_file(&path).unwrap();
    assert!(!is_saved(&old) && !path.exists());
    assert!(is_saved(&stamp()));
    assert_eq!(fs::read_to_string(&path).unwrap(), "mine");
}

#[test]
fn only_the_files_that_were_served_at_the_start_are_read_and_written() {
    let folder = scratch(&[("main.pl", ":- consult(rules)."), ("rules.pl", "a."), ("other.pl", "private.")]);
    let server = Server::start_in(folder.path(), &["main.pl"]);
    server.save_edited("rules.pl", "a.", ":- consult(other).");
    assert_eq!(fs::read_to_string(folder.path().join("rules.pl")).unwrap(), ":- consult(other).");
    let files = server.ask("files", json!({}));
    assert_says(&files["errors"][0], "other.pl: it was not consulted when sitcalc serve started");
    assert!(!files.to_string().contains("private"));
    let absolute = folder.path().join("other.pl");
    for name in
        ["other.pl", "new.pl", "main.pl/../other.pl", "examples/starter.pl", absolute.to_str().unwrap()]
    {
        assert_says(
            &server.ask("save", json!({ "name": name, "text": "" }))["error"],
            "not among the served files",
        );
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 3);
    assert_eq!(Server::start_in(folder.path(), &["main.pl"]).served("other.pl").unwrap()["text"], "private.");
}

#[cfg(unix)]
#[test]
fn a_link_has_the_path_of_its_file_and_stays_a_link() {
    let folder = scratch(&[("a.xsb", "old")]);
    let link = folder.path().join("link.xsb");
    std::os::unix::fs::symlink("a.xsb", &link).unwrap();
    let server = Server::start_in(folder.path(), &["link.xsb", "a.xsb"]);
    assert_eq!(server.save_edited("link.xsb", "old", "new")["saved"], server.served("link.xsb").unwrap());
    let file = server.served("a.xsb").unwrap();
    assert_eq!((text(&file["text"]), &file["path"]), ("new", &server.served("link.xsb").unwrap()["path"]));
    assert!(link.is_symlink());
}

#[test]
fn a_solution_is_recorded_once_and_only_where_the_format_has_a_place() {
    let server = Server::start();
    let record = |name: &str, text: &str, past: &[&str]| {
        server.ask("record", json!({ "source": source(&[(name, text)]), "past": past }))
    };
    let recorded = record("a.xsb", CORRIDOR, &PUSHES)["text"].take();
    assert_eq!(recorded, format!("{CORRIDOR}\nSolution 2/2\nRR\n"));
    assert_eq!(record("a.xsb", text(&recorded), &PUSHES), json!({ "text": null }));
    let detour = [PUSHES[0], "move(loc2-1,loc1-1)", "move(loc1-1,loc2-1)", PUSHES[1]];
    assert_eq!(record("a.xsb", text(&recorded), &detour), json!({ "text": null }));
    assert_says(&record("a.xsb", CORRIDOR, &PUSHES[..1])["error"], "does not reach the goal");
    assert_says(&record("a.txt", "OOOOOO\nORX SO\nOOOOOO\n", &PUSHES)["error"], "no place for solutions");
}
