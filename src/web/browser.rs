//! The back end of the static workbench: the routes as a WebAssembly module, which a Web Worker calls.
//!
//! A request is the route's name, a line feed and the body. The answer is lines of JSON as from the server, after one
//! that gives the time limit. `page/backends/browser.js` holds the worker to that.

use serde_json::json;

use super::job_class::JobClass;
use super::routes::{self, Request, Route, RouteError, error_line, mistake_line};
use super::served::ServedFiles;
use crate::print::json_line;
use crate::watch::Limit;

// `cargo site` builds this once without pictures and once with them.
#[cfg(not(feature = "pictures"))]
const ROUTES: &[Route] = routes::CORE_ROUTES;
#[cfg(feature = "pictures")]
const ROUTES: &[Route] = routes::HEAVY_ROUTES;

// Only bytes cross, so no call of these can be wrong.
#[allow(unsafe_code)]
#[link(wasm_import_module = "worker")]
unsafe extern "C" {
    /// The next byte of the request, or -1 after the last.
    safe fn read_byte() -> i32;
    safe fn write_byte(byte: u8);
}

// SAFETY: nothing else in the module has this name.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
extern "C" fn answer_request() {
    // A panic cannot be caught here. It ends the module, which must first tell the cause.
    std::panic::set_hook(Box::new(|panic| send(&error_line(&format!("an internal check failed: {panic}")))));
    let mut bytes = std::iter::from_fn(|| u8::try_from(read_byte()).ok());
    let name: String = bytes.by_ref().map(char::from).take_while(|&letter| letter != '\n').collect();
    let body: Vec<u8> = bytes.collect();
    let Some(route) = ROUTES.iter().find(|route| route.name == name) else {
        return send(&error_line("there is no such route"));
    };
    send(&limit_line(route.class));
    send(
        &match (route.answer)(&Request { body: &body, served: &ServedFiles::default(), send_progress: send })
        {
            Ok(line) => line,
            Err(RouteError::Mistake(error)) => mistake_line(&error),
            Err(RouteError::Malformed(message)) => error_line(&message),
        },
    );
}

/// How long the worker may run, and what to tell the user if that is not enough.
fn limit_line(class: JobClass) -> String {
    let limit =
        json!({ "milliseconds": class.lifetime().as_millis(), "message": class.exceeded(Limit::Time) });
    json_line(&json!({ "limit": limit }))
}

fn send(line: &str) {
    for byte in line.bytes() {
        write_byte(byte);
    }
}
