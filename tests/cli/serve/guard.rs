//! Who is answered.

use super::*;

/// The paths of the page's files under a folder.
fn page(folder: &str) -> Vec<String> {
    let Ok(entries) = std::fs::read_dir(format!("{}/src/web/page{folder}", env!("CARGO_MANIFEST_DIR")))
    else {
        return vec![folder.into()];
    };
    entries.flat_map(|entry| page(&format!("{folder}/{}", entry.unwrap().file_name().display()))).collect()
}

fn every_target() -> Vec<String> {
    let page = page("").into_iter().map(|path| format!("GET {path}"));
    let routes = ordinary_requests().into_iter().map(|(route, _)| format!("POST /api/{route}"));
    let others = ["GET /", "GET /unknown", "POST /", "GET /api/files", "OPTIONS /api/files"];
    page.chain(routes).chain(others.map(String::from)).collect()
}

#[test]
fn another_host_or_origin_is_refused_everywhere() {
    let server = Server::start();
    let (port, ours) = (server.port, server.host());
    let strangers: [&[&str]; 13] = [
        &[],
        &["Host: "],
        &["Host: 127.0.0.1"],
        &[&format!("Host: other.invalid:{port}")],
        &[&format!("Host: localhost.other.invalid:{port}")],
        &[&format!("Host: 127.0.0.1:{}", port - 1)],
        &[&ours, "Host: other.invalid"],
        &[&ours, "Origin: null"],
        &[&ours, "Origin: http://other.invalid"],
        &[&ours, &format!("Origin: http://127.0.0.1:{}", port - 1)],
        &[&ours, &format!("Origin: https://127.0.0.1:{port}")],
        &[&ours, &format!("Origin: http://127.0.0.1:{port}.other.invalid")],
        &[&ours, &format!("Origin: http://127.0.0.1:{port}"), "Origin: null"],
    ];
    for target in every_target() {
        for headers in strangers {
            let response = server.connect().request(&target, headers, b"{}").response();
            assert_eq!(response.status, 403, "{target} {headers:?}");
            assert_says(&response.last_line()["error"], &format!("http://127.0.0.1:{port}/"));
        }
    }
    assert_eq!(server.request("GET http://other.invalid/", b"").response().status, 403);
}

#[test]
fn its_own_page_is_answered_under_either_name() {
    let server = Server::start();
    for name in ["127.0.0.1", "localhost"] {
        let headers: [&str; 2] =
            [&format!("Host: {name}:{}", server.port), &format!("Origin: http://{name}:{}", server.port)];
        let page = server.connect().request("GET /", &headers[..1], b"").response();
        assert_eq!((page.status, page.header("content-type")), (200, Some("text/html; charset=utf-8")));
        let answer = server.connect().request("POST /api/examples", &headers, b"{}").response();
        assert_eq!((answer.status, answer.header("content-type")), (200, Some("application/json")));
    }
}

#[test]
fn the_disk_is_only_for_whoever_has_the_secret() {
    let folder = scratch(&[("a.xsb", "private")]);
    let (server, other) = (Server::start_in(folder.path(), &["a.xsb"]), Server::start());
    assert_eq!(server.secret.len(), 32);
    assert_ne!(server.secret, other.secret);
    let stamp = server.ask("stamps", json!({}))["stamps"]["a.xsb"].take();
    let mut requests = ordinary_requests();
    requests.push(("save", json!({ "name": "a.xsb", "text": "", "stamp": stamp })));
    let secret = &server.secret;
    for start in
        [String::new(), format!("/{}", other.secret), format!("/{}", &secret[..31]), format!("/{secret}0")]
    {
        for (route, body) in &requests {
            let response =
                server.request(&format!("POST {start}/api/{route}"), body.to_string().as_bytes()).response();
            assert!(!response.body.contains("private") && !response.body.contains(secret));
            if ["files", "stamps", "save", "backup", "restore"].contains(route) {
                assert_refused(response, 403, "the whole address that sitcalc serve printed");
            } else {
                assert_eq!(response.status, 200, "{route}");
            }
        }
    }
    assert_eq!(std::fs::read_to_string(folder.path().join("a.xsb")).unwrap(), "private");
    assert_eq!(server.data.path().read_dir().unwrap().count(), 0);
}

#[test]
fn no_answer_tells_the_secret_or_lets_a_referrer_tell_it() {
    let server = Server::start();
    for target in every_target().into_iter().chain([format!("GET /{}/", server.secret)]) {
        for host in [&server.host(), "Host: other.invalid"] {
            let response = server.connect().request(&target, &[host], b"{}").response();
            assert!(!response.body.contains(&server.secret), "{target}");
            assert_eq!(response.header("referrer-policy"), Some("strict-origin"));
            assert_eq!((response.header("set-cookie"), response.header("location")), (None, None));
        }
    }
}

#[test]
fn every_answer_is_under_the_content_security_policy() {
    let server = Server::start();
    for target in every_target() {
        for host in [&server.host(), "Host: other.invalid"] {
            let response = server.connect().request(&target, &[host], b"{}").response();
            let policy = response.header("content-security-policy").unwrap();
            assert!(policy.starts_with("default-src 'none'; script-src 'self';"), "{policy}");
            assert!(policy.contains("frame-ancestors 'none'") && !policy.contains("unsafe"), "{policy}");
            assert_eq!(response.header("x-content-type-options"), Some("nosniff"));
            assert_eq!(response.header("access-control-allow-origin"), None);
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn it_listens_on_the_loopback_address_alone() {
    let server = Server::start();
    let loopback = format!("{:08X}:{:04X}", u32::from_ne_bytes([127, 0, 0, 1]), server.port);
    assert_eq!(process::Process(server.child.id()).listens_on(), [loopback]);
}

#[test]
fn a_port_in_use_or_a_missing_file_is_told_at_the_start() {
    let server = Server::start();
    let port = server.port.to_string();
    for (more, words) in
        [(&[][..], "cannot listen on port"), (&["missing.xsb"], "missing.xsb: cannot open it")]
    {
        let run = sitcalc(&[&["serve", "--port", &port], more].concat());
        assert!(run.code == 2 && run.err.contains(words), "{}", run.err);
    }
}
