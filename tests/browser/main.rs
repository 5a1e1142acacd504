//! The workbench in real browsers. The tests themselves are the `.test.js` files beside this one.

use std::process::Command;
use std::sync::Mutex;

#[test]
#[ignore = "needs Chromium, Node.js and `npm ci`"]
fn the_workbench_works_in_chromium() {
    assert!(passes_in("chromium"));
}

#[test]
#[ignore = "needs firefox-esr, Node.js and `npm ci`"]
fn the_workbench_works_in_firefox() {
    assert!(passes_in("firefox"));
}

fn passes_in(browser: &str) -> bool {
    // Two browsers at once would starve each other on a small machine.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    let mut tests = Command::new("npm");
    tests.arg("test").current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/browser"));
    tests.env("SITCALC", env!("CARGO_BIN_EXE_sitcalc")).env("SITCALC_BROWSER", browser);
    tests.status().unwrap().success()
}
