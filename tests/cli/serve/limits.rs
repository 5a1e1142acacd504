//! Requests that are wrong, too large or too slow.

use super::*;

const CONNECTIONS: usize = 128;

#[test]
fn a_wrong_path_or_method_is_named() {
    let server = Server::start();
    for (target, status, words) in [
        ("GET /unknown", 404, "no such route"),
        ("POST /api/unknown", 404, "no such route"),
        ("GET /api/solve", 405, "take POST"),
        ("POST /", 405, "takes GET"),
    ] {
        assert_refused(server.request(target, b"").response(), status, words);
    }
}

#[test]
fn a_malformed_body_is_a_bad_request() {
    let server = Server::start();
    for (route, mut body) in ordinary_requests().into_iter().filter(|it| it.1.get("source").is_some()) {
        body["surplus"] = 1.into();
        for body in [b"", &b"{"[..], b"\xff", br#"{"source":7}"#, body.to_string().as_bytes()] {
            assert_refused(server.request(&format!("POST /api/{route}"), body).response(), 400, "request: ");
        }
    }
    let chunked = server.connect().head("POST /api/decode", &[&server.host(), "Transfer-Encoding: chunked"]);
    assert_refused(chunked.send("no length\r\n").response(), 400, "request: ");
}

#[test]
fn a_mistake_in_a_text_is_an_ordinary_answer() {
    let (server, broken) = (Server::start(), source(&[("a.pl", "\nposs(a,")]));
    for route in ["walk", "deadlock", "print"] {
        assert_says(&server.ask(route, json!({ "source": broken }))["error"], "a.pl:2:8: expected a term");
    }
    let mut second_level = corridor();
    second_level["level"] = 2.into();
    for (route, body, words) in [
        ("levels", json!({ "source": source(&[("a.xsb", "")]) }), "the file is empty"),
        ("solve", json!({ "source": second_level }), "there is no level 2"),
        ("walk", json!({ "source": corridor(), "past": [PUSHES[1]] }), "is not possible"),
        ("query", json!({ "source": corridor(), "goal": "poss(" }), "goal:1:"),
        ("report", json!({ "source": shipped("domains/games/tictactoe.zrf") }), "this needs axioms"),
        ("game", json!({ "source": source(&[("a.hrf", "role(")]) }), "a.hrf:1:"),
        ("think", json!({ "gomoku": { "size": 99 } }), "5 to 20 squares"),
    ] {
        assert_says(&server.ask(route, body)["error"], words);
    }
}

#[test]
fn a_body_past_the_limit_is_refused_even_while_it_is_being_sent() {
    let server = Server::start();
    let padded = |length: usize| {
        let body = json!({ "source": corridor() }).to_string();
        " ".repeat(length - body.len()) + &body
    };
    assert_eq!(server.request("POST /api/levels", padded(BODY_BYTES).as_bytes()).response().status, 200);
    for body in [padded(BODY_BYTES + 1), padded(4 * BODY_BYTES)] {
        assert_refused(server.request("POST /api/levels", body.as_bytes()).response(), 413, "limit of 8 MB");
        let chunked =
            server.connect().head("POST /api/levels", &[&server.host(), "Transfer-Encoding: chunked"]);
        let chunks = format!("{:x}\r\n{body}\r\n0\r\n\r\n", body.len());
        assert_refused(chunked.send(chunks).response(), 413, "limit of 8 MB");
    }
}

#[test]
fn headers_past_the_limit_are_refused() {
    let (server, padding) = (Server::start(), format!("Padding: {}", "x".repeat(200_000)));
    assert_eq!(server.connect().head("GET /", &[&server.host(), &padding]).response().status, 431);
}

#[test]
fn a_client_that_stalls_or_idles_is_let_go() {
    let server = Server::start();
    let mut in_headers = server.connect().send("GET / HTTP/1.1\r\nHo");
    let mut in_body =
        server.connect().head("POST /api/decode", &[&server.host(), "Content-Length: 9"]).send("half");
    let mut idle = server.request("GET /", b"");
    assert_eq!(idle.response().status, 200);
    assert_refused(in_body.response(), 408, "did not arrive in time");
    assert_eq!([in_headers.wait_for_end(), in_body.wait_for_end(), idle.wait_for_end()], [0; 3]);
}

#[test]
fn clients_that_stall_in_their_bodies_keep_no_place_from_others() {
    let server = Server::start();
    let stall = |_| server.connect().head("POST /api/walk", &[&server.host(), "Content-Length: 9"]).send("{");
    let stalled: Vec<Connection> = (0..20).map(stall).collect();
    assert_eq!(server.ask("walk", json!({ "source": corridor() }))["situation"], "s0");
    drop(stalled);
}

#[test]
fn a_route_takes_no_key_of_another() {
    let server = Server::start();
    for (route, key) in
        [("report", "states"), ("deadlock", "reference"), ("print", "optimize"), ("think", "attempt")]
    {
        let response = server.post(route, &json!({ "source": corridor(), key: "moves" })).response();
        assert_refused(response, 400, &format!("unknown field `{key}`"));
    }
}

#[test]
fn a_connection_past_the_limit_waits_until_another_ends() {
    let server = Server::start();
    let idle: Vec<Connection> = (0..CONNECTIONS).map(|_| server.connect()).collect();
    assert_eq!(server.request("GET /", b"").response().status, 200);
    assert!(idle.iter().any(Connection::is_closed));
}

#[test]
fn time_is_given_as_asked_as_far_as_the_limit() {
    let server = Server::start();
    let endless = json!({ "source": source(&[("a.xsb", ENDLESS)]), "optimize": "moves", "seconds": 0.05 });
    assert_eq!(server.ask("solve", endless)["result"]["reason"], "the time limit of 0.05 s was reached");
    let unhurried = json!({ "source": corridor(), "seconds": 1e30 });
    assert_eq!(server.ask("solve", unhurried)["result"]["status"], "solved");
}

#[cfg(target_os = "linux")]
#[test]
fn the_memory_limit_ends_a_request_and_not_the_server() {
    // Each answer repeats the variable's name.
    let (server, goal) = (Server::start(), format!("between(1, 3000, {})", "N".repeat(4 << 20)));
    let response = server.post("query", &json!({ "source": corridor(), "goal": goal })).response();
    assert_refused(response, 422, "the memory limit of 1024 MB was reached");
    assert_eq!(server.ask("query", json!({ "source": corridor(), "goal": "true" }))["text"], "true\n");
}
