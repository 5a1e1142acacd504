//! What each route answers. A request is a JSON object, and an answer is a line of JSON.

mod backup;
mod check;
mod disk;
mod files;
mod game;
mod levels;
mod solve;
mod walk;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::lane::Lane;
use super::served::Served;
use super::source::Source;
use crate::diagnostic::Error;
use crate::print::json_line;

pub struct Route {
    pub name: &'static str,
    pub lane: Lane,
    pub answer: fn(&Request) -> Answer,
}

type Answer = Result<String, Failure>;

pub enum Failure {
    /// The body is not what the route takes.
    Malformed(String),
    /// What a person wrote is wrong. Here that is an ordinary answer, which a browser should not log as a fault.
    Mistake(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Mistake(error)
    }
}

/// These read or write the disk, and so are only for whoever has the secret.
const DISK_ROUTES: &[Route] = &[
    Route { name: "files", lane: Lane::Move, answer: disk::files },
    Route { name: "stamps", lane: Lane::Move, answer: disk::stamps },
    Route { name: "save", lane: Lane::Move, answer: disk::save },
    Route { name: "backup", lane: Lane::Move, answer: backup::backup },
    Route { name: "restore", lane: Lane::Move, answer: backup::restore },
];

/// These know only what a request brings.
const OPEN_ROUTES: &[Route] = &[
    Route { name: "examples", lane: Lane::Move, answer: files::examples },
    Route { name: "decode", lane: Lane::Move, answer: files::decode },
    Route { name: "encode", lane: Lane::Move, answer: files::encode },
    Route { name: "levels", lane: Lane::Move, answer: levels::levels },
    Route { name: "walk", lane: Lane::Move, answer: walk::walk },
    Route { name: "deadlock", lane: Lane::Thought, answer: walk::deadlock },
    Route { name: "solve", lane: Lane::Search, answer: solve::solve },
    Route { name: "print", lane: Lane::Move, answer: solve::print },
    Route { name: "record", lane: Lane::Move, answer: solve::record },
    Route { name: "check", lane: Lane::Thought, answer: check::check },
    Route { name: "query", lane: Lane::Thought, answer: check::query },
    Route { name: "report", lane: Lane::Search, answer: check::report },
    Route { name: "game", lane: Lane::Move, answer: game::game },
    Route { name: "think", lane: Lane::Thought, answer: game::think },
];

impl Route {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        DISK_ROUTES.iter().chain(OPEN_ROUTES)
    }

    pub fn touches_disk(&self) -> bool {
        DISK_ROUTES.iter().any(|route| route.name == self.name)
    }
}

pub struct Request<'a> {
    pub body: &'a [u8],
    pub served: &'a Served,
    /// Sends a line ahead of the answer.
    pub tell: fn(&str),
}

impl Request<'_> {
    fn parse<T: DeserializeOwned>(&self) -> Result<T, Failure> {
        serde_json::from_slice(self.body).map_err(|cause| Failure::Malformed(format!("request: {cause}")))
    }
}

/// A body that only says where a walk has come to.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Place {
    source: Source,
    #[serde(default)]
    past: Vec<String>,
}

pub fn mistake(error: &Error) -> String {
    let (file, line, column, message) = (error.file(), error.line(), error.column(), error.message());
    let mistake = json!({ "file": file, "line": line, "column": column, "message": message });
    json_line(&json!({ "error": format!("{error:#}"), "mistake": mistake }))
}

pub fn failure(message: &str) -> String {
    json_line(&json!({ "error": message }))
}

/// Tells contents apart.
fn digest(bytes: &[u8]) -> String {
    sha1_smol::Sha1::from(bytes).digest().to_string()
}

fn sentences(errors: &[Error]) -> Vec<String> {
    errors.iter().map(Error::to_string).collect()
}
