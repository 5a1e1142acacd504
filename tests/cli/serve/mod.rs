//! The workbench's server, asked as its page asks it.

mod axioms;
mod backup;
mod disk;
#[cfg(target_os = "linux")]
mod endurance;
mod files;
mod games;
mod guard;
mod http;
mod levels;
mod limits;
#[cfg(target_os = "linux")]
mod process;
#[cfg(target_os = "linux")]
mod workers;

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::json;

use self::http::{Connection, Response};
use crate::*;

const AXIOMS: &str = "domains/sokoban.pl";
const JUGS: &str = "domains/jugs.pl";
const BODY_BYTES: usize = 8 << 20;
/// The plan for [`CORRIDOR`].
const PUSHES: [&str; 2] = ["push(loc1-1,east)", "push(loc2-1,east)"];

struct Server {
    child: Child,
    port: u16,
    secret: String,
    /// The user's folder for data, unless the test has given one.
    data: tempfile::TempDir,
}

impl Server {
    fn start() -> Self {
        Self::start_in(Path::new(env!("CARGO_MANIFEST_DIR")), &[])
    }

    fn start_in(folder: &Path, files: &[&str]) -> Self {
        Self::start_with_data(folder, files, None)
    }

    /// The folder is its home, and its place for temporary files too.
    fn start_with_data(folder: &Path, files: &[&str], shared_data: Option<&Path>) -> Self {
        let data = scratch(&[]);
        let mut command = Command::new(env!("CARGO_BIN_EXE_sitcalc"));
        command.args(["serve", "--port", "0"]).args(files).current_dir(folder);
        command.env("XDG_DATA_HOME", shared_data.unwrap_or(data.path()));
        command.envs([("HOME", folder), ("TMPDIR", folder)]).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Self { child: command.spawn().unwrap(), port: 0, secret: String::new(), data };
        let mut address = String::new();
        BufReader::new(server.child.stdout.take().unwrap()).read_line(&mut address).unwrap();
        let rest = address.strip_prefix("http://127.0.0.1:").and_then(|rest| rest.strip_suffix("/\n"));
        let (port, secret) = rest.and_then(|rest| rest.split_once('/')).expect(&address);
        server.port = port.parse().unwrap();
        server.secret = secret.into();
        server
    }

    fn host(&self) -> String {
        format!("Host: 127.0.0.1:{}", self.port)
    }

    fn connect(&self) -> Connection {
        Connection::open(self.port)
    }

    /// `target` is a method and a path.
    fn request(&self, target: &str, body: &[u8]) -> Connection {
        self.connect().request(target, &[&self.host()], body)
    }

    fn post(&self, route: &str, body: &Value) -> Connection {
        self.request(&format!("POST /{}/api/{route}", self.secret), body.to_string().as_bytes())
    }

    /// The last line of an ordinary answer.
    fn ask(&self, route: &str, body: Value) -> Value {
        let response = self.post(route, &body).response();
        assert_eq!(response.status, 200, "{route}: {}", response.body);
        response.last_line()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// The first of the files is the one that is meant.
fn source(files: &[(&str, &str)]) -> Value {
    json!({ "file": files[0].0, "files": Value::from_iter(files.iter().copied()) })
}

fn shipped(path: &str) -> Value {
    source(&[(path, &project_file(path))])
}

fn corridor() -> Value {
    source(&[("a.xsb", CORRIDOR)])
}

fn under_axioms(file: (&str, &str), axioms: &str) -> Value {
    let mut source = source(&[file, ("mine.pl", axioms)]);
    source["axioms"] = "mine.pl".into();
    source
}

/// A request that succeeds, for every route but `save`.
fn ordinary_requests() -> Vec<(&'static str, Value)> {
    let game = shipped("domains/games/tictactoe.zrf");
    let mut requests = vec![
        ("files", json!({})),
        ("stamps", json!({})),
        ("restore", json!({ "profile": "a" })),
        ("backup", json!({ "profile": "a", "changes": [] })),
        ("examples", json!({})),
        ("encode", json!({ "bytes": "YQ0K", "text": "b\n" })),
        ("record", json!({ "source": corridor(), "past": PUSHES })),
        ("draw", json!({ "source": corridor(), "past": PUSHES, "format": "gif", "view": "animation" })),
        ("decode", json!("any text")),
        ("query", json!({ "source": corridor(), "goal": "poss(A, S)", "why": true })),
        ("game", json!({ "source": game, "attempt": "b2" })),
        ("think", json!({ "source": game, "seconds": 0.001 })),
    ];
    let on_a_level = ["levels", "walk", "deadlock", "solve", "print", "check", "report"];
    requests.extend(on_a_level.map(|route| (route, json!({ "source": corridor() }))));
    requests
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no text"))
}

fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}

fn texts(list: &Value) -> Vec<&str> {
    items(list).iter().map(text).collect()
}

/// One key of every item.
fn each(list: &Value, key: &str) -> Value {
    items(list).iter().map(|item| item[key].clone()).collect()
}

#[track_caller]
fn assert_says(value: &Value, words: &str) {
    assert!(text(value).contains(words), "{value} lacks {words:?}");
}

#[track_caller]
fn assert_refused(response: Response, status: u16, words: &str) {
    assert_eq!(response.status, status, "{}", response.body);
    assert_says(&response.last_line()["error"], words);
}
