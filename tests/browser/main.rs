//! The workbench in real browsers. The tests themselves are the `.test.js` files beside this one.
//!
//! Each back end and each browser is tested once. `docs/workbench.md` says how to run the other two pairs.

use std::env;
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

#[test]
#[ignore = "needs Chromium, Node.js and `npm ci`"]
fn the_served_workbench_works_in_chromium() {
    assert!(passes_in("chromium", None));
}

#[test]
#[ignore = "needs firefox-esr, Node.js, `npm ci` and `cargo site`"]
fn the_static_workbench_works_in_firefox() {
    let site = env::var_os("SITCALC_SITE").map_or_else(|| Path::new(CRATE).join("target/site"), Into::into);
    assert!(site.is_dir(), "run `cargo site`, or name its folder in SITCALC_SITE");
    assert!(passes_in("firefox", Some(&site)));
}

fn passes_in(browser: &str, site: Option<&Path>) -> bool {
    // Both at once would starve each other on a small machine.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    let mut tests = Command::new("npm");
    tests.arg("test").current_dir(Path::new(CRATE).join("tests/browser"));
    tests.env("SITCALC", env!("CARGO_BIN_EXE_sitcalc")).env("SITCALC_BROWSER", browser);
    tests.env("SITCALC_SITE", site.unwrap_or(Path::new("")));
    tests.status().unwrap().success()
}
