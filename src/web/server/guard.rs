//! Keeps other sites out, and has the browser treat whatever is shown as text.

use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::web::routes::error_line;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

const HEADERS: [(HeaderName, &str); 5] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    // The path of the page has the secret.
    (header::REFERRER_POLICY, "strict-origin"),
    (header::CACHE_CONTROL, "no-store"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

pub async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    let target = request.uri().authority().map(|authority| authority.as_str());
    let mut response = if is_ours(request.headers(), port) && target.is_none_or(|it| is_our_host(it, port)) {
        next.run(request).await
    } else {
        let message = format!("this server answers only its own page, at http://127.0.0.1:{port}/");
        refusal(StatusCode::FORBIDDEN, &message)
    };
    response.headers_mut().extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

pub fn refusal(status: StatusCode, message: &str) -> Response {
    (status, [(header::CONTENT_TYPE, "application/json")], error_line(message)).into_response()
}

/// A name that is made to resolve to this machine fails on `Host`, and another site's page on `Origin`.
fn is_ours(headers: &HeaderMap, port: u16) -> bool {
    let all = |name: HeaderName| headers.get_all(name).into_iter().map(|it| it.to_str().unwrap_or_default());
    let hosts: Vec<&str> = all(header::HOST).collect();
    matches!(hosts[..], [host] if is_our_host(host, port)
        && all(header::ORIGIN).all(|origin| origin.eq_ignore_ascii_case(&format!("http://{host}"))))
}

fn is_our_host(host: &str, port: u16) -> bool {
    let (name, number) = host.split_once(':').unwrap_or((host, "80"));
    (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && number == port.to_string()
}
