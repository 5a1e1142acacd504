//! The workbench: a page, the routes that answer it, and the two back ends that run those routes. No rules and no
//! search are here, nor in the page.

mod assets;
#[cfg(target_family = "wasm")]
mod browser;
mod job_class;
mod posted;
mod routes;
mod served;
#[cfg(feature = "server")]
mod server;

pub use served::ServedFiles;
#[cfg(feature = "server")]
pub use server::{Server, WORKER, work};
