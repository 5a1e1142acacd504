//! The back end of `sitcalc serve`. It listens on the loopback address, and sends each request where it belongs.
//!
//! The server keeps no state and parses no body. It hands each request to a `worker`, a process of its own, so that
//! no input can take the server's time or memory, and work ends when its page goes away.

mod connection;
mod guard;
mod secret;
mod supervisor;
mod worker;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use axum::http::{StatusCode, header};
use axum::middleware::from_fn_with_state;
use axum::routing::{get, post};

use self::connection::accept_all;
use self::guard::{guard, refusal};
use self::secret::Secret;
use self::supervisor::Supervisor;
pub use self::worker::{WORKER, work};
use crate::diagnostic::Error;
use crate::web::assets::{PAGE, media_type};
use crate::web::routes::Route;
use crate::web::served::ServedFiles;

const NO_SECRET: &str = "this route touches the disk, so it needs the whole address that sitcalc serve printed \
    when it started: http://127.0.0.1:PORT/SECRET/api/NAME";

/// The workbench's HTTP server, bound to its port.
pub struct Server {
    listener: TcpListener,
    port: u16,
    secret: Secret,
    supervisor: Arc<Supervisor>,
}

impl Server {
    pub fn listen(port: u16, served: ServedFiles) -> Result<Self, Error> {
        let secret = Secret::random()
            .map_err(|cause| Error::new("serve", format!("cannot make a secret: {cause}")))?;
        let listen = || -> io::Result<Self> {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
            listener.set_nonblocking(true)?;
            let supervisor = Arc::new(Supervisor::new(std::env::current_exe()?, served));
            Ok(Self { port: listener.local_addr()?.port(), listener, secret, supervisor })
        };
        listen().map_err(|cause| {
            Error::new("--port", format!("cannot listen on port {port}: {cause}; choose another"))
        })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.secret.as_str())
    }

    pub fn run(self) -> Result<(), Error> {
        let router = self.router();
        let serve = async {
            accept_all(tokio::net::TcpListener::from_std(self.listener)?, router).await;
            Ok(())
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let ended = runtime.and_then(|runtime| runtime.block_on(serve));
        ended.map_err(|cause| Error::new("serve", cause.to_string()))
    }

    fn router(&self) -> Router {
        let mut router = Router::new();
        for &(name, text) in PAGE {
            let file = get(async move || ([(header::CONTENT_TYPE, media_type(name))], text));
            router = match name {
                // The page is also served under an outdated secret, so that it can tell the user what to do.
                "index.html" => router.route("/", file.clone()).route("/{secret}/", file),
                _ => router
                    .route(&format!("/{name}"), file.clone())
                    .route(&format!("/{{secret}}/{name}"), file),
            };
        }
        for route in Route::all() {
            let supervisor = self.supervisor.clone();
            let secret = self.secret.clone();
            let answer = post(move |request: Request| async move {
                if route.touches_disk() && !secret.begins(request.uri().path()) {
                    return refusal(StatusCode::FORBIDDEN, NO_SECRET);
                }
                supervisor.answer(route, request).await
            });
            let path = format!("/api/{}", route.name);
            router = router.route(&path, answer.clone()).route(&format!("/{{secret}}{path}"), answer);
        }
        router
            .fallback(async || refusal(StatusCode::NOT_FOUND, "there is no such route"))
            .method_not_allowed_fallback(async || {
                let message = "the page takes GET, and the routes under /api take POST";
                refusal(StatusCode::METHOD_NOT_ALLOWED, message)
            })
            .layer(from_fn_with_state(self.port, guard))
    }
}
