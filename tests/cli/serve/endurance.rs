//! Many requests of every kind leave the server as it was.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::process::{Process, wait_until};
use super::*;

const WARM_UP: usize = 100;
const REQUESTS: usize = 1000;
/// A leak of a kilobyte for each request would exceed this.
const MOST_GROWTH_KILOBYTES: usize = 1000;

/// Gives the status, if the client waits for one.
fn send_any(server: &Server, rng: &mut Rng, requests: &[(&str, Value)]) -> Option<u16> {
    let (route, body) = rng.choice(requests).unwrap();
    let (target, mut body) = (format!("POST /{}/api/{route}", server.secret), body.to_string().into_bytes());
    let (mut connection, expected): (Connection, &[u16]) = match rng.u8(..20) {
        0 => (server.request("GET /", b""), &[200]),
        1 => (server.request("POST /api/unknown", &body), &[404]),
        2 => (server.request(&format!("PUT /api/{route}"), &body), &[405]),
        3 => (server.connect().request(&target, &[&server.host(), "Origin: null"], &body), &[403]),
        4 => (server.connect().send("\0 is no request\r\n\r\n"), &[400]),
        5 => (server.request(&target, &vec![b' '; BODY_BYTES + rng.usize(1..1 << 20)]), &[413]),
        6 => (server.request("POST /api/walk", &vec![b'['; rng.usize(..BODY_BYTES)]), &[400]),
        7 => {
            drop(server.connect().head(&target, &[&server.host(), "Content-Length: 1000000"]).send(body));
            return None;
        }
        8 => {
            drop(server.post("solve", &json!({ "source": source(&[("a", ENDLESS)]), "optimize": "moves" })));
            return None;
        }
        9..14 => {
            let place = rng.usize(..body.len());
            body[place] = rng.u8(b' '..b'~');
            (server.request(&target, &body), &[200, 400])
        }
        _ => (server.request(&target, &body), &[200]),
    };
    let response = connection.response();
    assert!(
        expected.contains(&response.status),
        "{target} {}: {}",
        String::from_utf8_lossy(&body),
        response.body
    );
    Some(response.status)
}

#[test]
fn a_thousand_mixed_requests_leave_it_serving_with_its_memory_level() {
    let (server, mut rng, requests) = (Server::start(), Rng::with_seed(6), ordinary_requests());
    let process = Process(server.child.id());
    // Once it answers, it has all the descriptors that it keeps, and one for this connection.
    let mut first = server.request("GET /", b"");
    first.response();
    let descriptors = process.descriptors().len() - 1;
    drop(first);
    let mut kilobytes_after = |count: usize| {
        let mut statuses = BTreeMap::new();
        (0..count).for_each(|_| *statuses.entry(send_any(&server, &mut rng, &requests)).or_insert(0) += 1);
        assert_eq!(server.ask("solve", json!({ "source": corridor() }))["plan"], json!(PUSHES));
        wait_until("no worker is left", || process.children().is_empty());
        wait_until("no descriptor is left", || process.descriptors().len() <= descriptors);
        let kilobytes = process.resident_kilobytes();
        println!("after {count} requests: {kilobytes} kB, {descriptors} descriptors, statuses {statuses:?}");
        kilobytes
    };
    let (warm, last) = (kilobytes_after(WARM_UP), kilobytes_after(REQUESTS));
    assert!(last < warm + MOST_GROWTH_KILOBYTES, "from {warm} kB to {last} kB");
}
