//! The workbench: a page, and the routes that answer it. No rules and no search are here, nor in the page.
//!
//! The server keeps no state and parses no body. It hands each request to a `worker`, a process of its own, so that
//! no input can take the server's time or memory, and work ends when its page goes away.

mod assets;
mod connection;
mod guard;
mod job_class;
mod posted;
mod routes;
mod secret;
mod served;
mod server;
mod supervisor;
mod worker;

pub use served::ServedFiles;
pub use server::Server;
pub use worker::{WORKER, work};
