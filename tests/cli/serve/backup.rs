//! The server's copy of what the page stores.

use super::*;

fn record(key: &str, text: &str, writer: &str) -> Value {
    json!({ "key": key, "text": text, "stamp": text, "writer": writer })
}

impl Server {
    /// Gives the conflicts.
    fn back_up(&self, record: Value, replaces: Option<&str>) -> Value {
        self.ask("backup", json!({ "profile": "a", "changes": [{ "record": record, "replaces": replaces }] }))
            ["conflicts"]
            .take()
    }
}

#[test]
fn another_server_of_the_user_has_the_records_and_a_rival_change_is_refused() {
    let data = scratch(&[]);
    let [one, other] = [(); 2].map(|()| Server::start_with_data(data.path(), &[], Some(data.path())));
    let key = "file:../a.pl";
    assert_eq!(one.back_up(record(key, "1", "ann"), None), json!([]));
    assert_eq!(one.back_up(record(key, "2", "ann"), None), json!([]));
    assert_eq!(other.back_up(record(key, "3", "bob"), Some("1")), json!([record(key, "2", "ann")]));
    assert_eq!(other.ask("restore", json!({ "profile": "a" }))["records"], json!([record(key, "2", "ann")]));
    assert_eq!(other.back_up(record(key, "3", "bob"), Some("2")), json!([]));
    assert_eq!(one.ask("restore", json!({ "profile": "a" }))["records"], json!([record(key, "3", "bob")]));
    assert_eq!(one.ask("restore", json!({ "profile": "../b" }))["records"], json!([]));
}

#[test]
fn a_record_of_format_2_is_read_and_a_damaged_one_is_passed_over() {
    let server = Server::start();
    let folder = server.data.path().join("sitcalc/storage-2/86f7e437faa5a7fce15d1ddcb9eaeaea377667b8");
    std::fs::create_dir_all(&folder).unwrap();
    let stored = r#"{"key":"query","text":"1","stamp":"1","writer":"ann"}"#;
    std::fs::write(folder.join("7cd9148ec5a552dbf68de5a6debcf8e4d974db72.json"), stored).unwrap();
    std::fs::write(folder.join("damaged.json"), &stored[..9]).unwrap();
    assert_eq!(
        server.ask("restore", json!({ "profile": "a" }))["records"],
        json!([record("query", "1", "ann")])
    );
    assert_eq!(server.back_up(record("query", "2", "bob"), None), json!([record("query", "1", "ann")]));
}

#[cfg(unix)]
#[test]
fn the_folder_is_its_owner_s_alone() {
    let server = Server::start();
    server.back_up(record("query", "1", "ann"), None);
    let permissions = server.data.path().join("sitcalc/storage-2").metadata().unwrap().permissions();
    assert_eq!(std::os::unix::fs::PermissionsExt::mode(&permissions) & 0o777, 0o700);
}
