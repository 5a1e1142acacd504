//! Work ends when nobody waits for it.

use std::os::unix::process::ExitStatusExt;

use super::process::{Process, wait_until};
use super::*;

const SEARCHES: usize = 2;
/// It counts for ever, and slowly enough to take little memory.
const COUNTER: &str = "
    poss(tick, S) :- count(N, S), N >= 0, \\+ (between(1, 20000, M), M < 0).
    count(0, s0).
    count(N, do(tick, S)) :- count(M, S), N is M + 1.
    goal(S) :- count(N, S), N < 0.";

impl Server {
    /// `solve` tells its progress, and `report` says nothing until it is done.
    fn search_for_ever(&self, route: &str) -> Connection {
        self.post(route, &json!({ "source": source(&[("a.pl", COUNTER)]), "seconds": 300 }))
    }

    fn wait_for_workers(&self, count: usize) -> Vec<Process> {
        let workers = || Process(self.child.id()).children();
        wait_until(&format!("{count} workers run"), || {
            let workers = workers();
            workers.len() == count && workers.iter().all(|worker| worker.is_at_work())
        });
        workers()
    }

    fn assert_solves(&self) {
        assert_eq!(self.ask("solve", json!({ "source": corridor() }))["plan"], json!(PUSHES));
    }
}

#[test]
fn searches_take_their_lane_alone_and_leave_it_with_their_clients() {
    let server = Server::start();
    for route in ["solve", "report"] {
        let clients = [(); SEARCHES].map(|()| server.search_for_ever(route));
        server.wait_for_workers(SEARCHES);
        if route == "solve" {
            clients.iter().for_each(Connection::wait_for_answer);
        }
        assert_refused(server.search_for_ever(route).response(), 429, "2 searches are running");
        let moved = server.ask("walk", json!({ "source": corridor(), "next": [{ "go": "east" }] }));
        assert_eq!(moved["steps"][0]["letter"], "R");
        drop(clients);
        server.wait_for_workers(0);
        server.assert_solves();
    }
}

#[test]
fn a_search_has_the_same_share_of_a_busy_core_as_any_program() {
    let server = Server::start();
    for route in ["solve", "report"] {
        let client = server.search_for_ever(route);
        assert_eq!(server.wait_for_workers(1)[0].scheduling(), Process(std::process::id()).scheduling());
        drop(client);
        server.wait_for_workers(0);
    }
}

#[test]
fn a_search_ends_with_the_server() {
    for (signal, number) in [("KILL", 9), ("INT", 2)] {
        let mut server = Server::start();
        let _client = server.search_for_ever("report");
        let worker = server.wait_for_workers(1)[0];
        Process(server.child.id()).signal(signal);
        wait_until("both have ended", || worker.has_ended() && Process(server.child.id()).has_ended());
        assert_eq!(server.child.wait().unwrap().signal(), Some(number));
    }
}

#[test]
fn an_answer_that_breaks_off_ends_with_the_cause() {
    let server = Server::start();
    // A worker aborts where it is refused memory.
    for (signal, words) in [("ABRT", "the memory limit of 2048 MB"), ("KILL", "ended before its answer")] {
        let mut client = server.search_for_ever("solve");
        client.wait_for_answer();
        server.wait_for_workers(1)[0].signal(signal);
        let response = client.response();
        assert!(response.body.starts_with("{\"progress\":"), "{}", response.body);
        assert_refused(response, 200, words);
    }
}

#[test]
fn a_client_that_does_not_read_loses_its_place() {
    // The answer has the title four times, which is more than the buffers on its way hold.
    let (server, title) = (Server::start(), "x".repeat(7 << 20));
    let body = json!({ "source": source(&[("a.xsb", &format!("{title}\n\n{CORRIDOR}"))]) });
    let clients = [(); SEARCHES].map(|()| server.post("solve", &body));
    clients.iter().for_each(Connection::wait_for_answer);
    server.wait_for_workers(0);
    server.assert_solves();
    for mut client in clients {
        assert!(client.wait_for_end() < 4 * title.len() as u64);
    }
}
