//! What each route answers. A request is a JSON object, and an answer is a line of JSON.

#[cfg(feature = "server")]
mod backup;
mod check;
#[cfg(feature = "server")]
mod disk;
#[cfg(feature = "pictures")]
mod draw;
mod files;
mod game;
mod levels;
mod reading;
mod run;
mod solve;
mod walk;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::job_class::JobClass;
use super::posted::PostedFiles;
use super::served::ServedFiles;
use crate::diagnostic::Error;
use crate::print::json_line;

/// One route under `/api`, and the function that answers it in a worker.
pub struct Route {
    pub name: &'static str,
    pub class: JobClass,
    pub answer: fn(&Request) -> Answer,
}

type Answer = Result<String, RouteError>;

/// Why a route has no answer to a request.
pub enum RouteError {
    /// The body is not what the route takes.
    Malformed(String),
    /// What a person wrote is wrong. Here that is an ordinary answer, which a browser should not log as a fault.
    Mistake(Error),
}

impl From<Error> for RouteError {
    fn from(error: Error) -> Self {
        Self::Mistake(error)
    }
}

/// These read or write the disk, and so are only for whoever has the secret.
#[cfg(feature = "server")]
const DISK_ROUTES: &[Route] = &[
    Route { name: "files", class: JobClass::Quick, answer: disk::files },
    Route { name: "stamps", class: JobClass::Quick, answer: disk::stamps },
    Route { name: "save", class: JobClass::Quick, answer: disk::save },
    Route { name: "backup", class: JobClass::Quick, answer: backup::backup },
    Route { name: "restore", class: JobClass::Quick, answer: backup::restore },
];

/// These know only what a request brings. In the static workbench they are `core.wasm`.
pub const CORE_ROUTES: &[Route] = &[
    Route { name: "examples", class: JobClass::Quick, answer: files::examples },
    Route { name: "decode", class: JobClass::Quick, answer: files::decode },
    Route { name: "encode", class: JobClass::Quick, answer: files::encode },
    Route { name: "levels", class: JobClass::Quick, answer: levels::levels },
    Route { name: "walk", class: JobClass::Quick, answer: walk::walk },
    Route { name: "deadlock", class: JobClass::Analysis, answer: walk::deadlock },
    Route { name: "print", class: JobClass::Quick, answer: solve::print },
    Route { name: "record", class: JobClass::Quick, answer: solve::record },
    Route { name: "check", class: JobClass::Analysis, answer: check::check },
    Route { name: "reading", class: JobClass::Quick, answer: reading::reading },
    Route { name: "query", class: JobClass::Analysis, answer: check::query },
    Route { name: "run", class: JobClass::Analysis, answer: run::run },
    Route { name: "report", class: JobClass::Search, answer: check::report },
    Route { name: "game", class: JobClass::Quick, answer: game::game },
    Route { name: "think", class: JobClass::Analysis, answer: game::think },
];

/// These know only what a request brings too. Fast code for them is large, so the static workbench has them in
/// `heavy.wasm`, which it loads when they are needed.
#[cfg(feature = "pictures")]
pub const HEAVY_ROUTES: &[Route] = &[
    Route { name: "solve", class: JobClass::Search, answer: solve::solve },
    Route { name: "draw", class: JobClass::Analysis, answer: draw::draw },
];

#[cfg(feature = "server")]
impl Route {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        DISK_ROUTES.iter().chain(CORE_ROUTES).chain(HEAVY_ROUTES)
    }

    pub fn touches_disk(&self) -> bool {
        DISK_ROUTES.iter().any(|route| route.name == self.name)
    }
}

/// What a route gets to work with.
pub struct Request<'a> {
    pub body: &'a [u8],
    pub served: &'a ServedFiles,
    /// Sends a line ahead of the answer.
    pub send_progress: fn(&str),
}

impl Request<'_> {
    fn parse<T: DeserializeOwned>(&self) -> Result<T, RouteError> {
        serde_json::from_slice(self.body).map_err(|cause| RouteError::Malformed(format!("request: {cause}")))
    }
}

/// A body that only names a position: a puzzle, and the actions taken in it so far.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PositionRequest {
    source: PostedFiles,
    #[serde(default)]
    past: Vec<String>,
}

/// The answer for a mistake in the user's text, with its place.
pub fn mistake_line(error: &Error) -> String {
    let mistake = json!({
        "file": error.file(), "line": error.line(), "column": error.column(), "message": error.message(),
    });
    json_line(&json!({ "error": format!("{error:#}"), "mistake": mistake }))
}

pub fn error_line(message: &str) -> String {
    json_line(&json!({ "error": message }))
}

/// A hash of some contents, in hexadecimal.
#[cfg(feature = "server")]
fn digest(bytes: &[u8]) -> String {
    sha1_smol::Sha1::from(bytes).digest().to_string()
}

fn messages(errors: &[Error]) -> Vec<String> {
    errors.iter().map(Error::to_string).collect()
}
