//! The workbench in real browsers. The tests themselves are the `.test.js` files beside this one.
//!
//! Each back end and each browser is tested in full once. `docs/workbench-internals.md` says how to run the other pairs.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

#[test]
#[ignore = "needs Chromium, Node.js and `npm ci`"]
fn the_served_workbench_works_in_chromium() {
    assert!(passes("test", "chromium", Path::new("")));
}

#[test]
#[ignore = "needs firefox-esr, Node.js, `npm ci` and `cargo site`"]
fn the_static_workbench_works_in_firefox() {
    assert!(passes("test", "firefox", &site()));
}

#[test]
#[ignore = "needs Chromium, Node.js, `npm ci` and `cargo site`"]
fn the_workers_of_the_static_workbench_work_in_chromium() {
    assert!(passes("test-workers", "chromium", &site()));
}

fn site() -> PathBuf {
    let site = env::var_os("SITCALC_SITE").map_or_else(|| Path::new(CRATE).join("target/site"), Into::into);
    assert!(site.is_dir(), "run `cargo site`, or name its folder in SITCALC_SITE");
    site
}

/// Runs a script of `package.json`. If `site` is empty, the back end is `sitcalc serve`.
fn passes(script: &str, browser: &str, site: &Path) -> bool {
    // Two at once would starve each other on a small machine.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    let mut tests = Command::new("npm");
    tests.args(["run", script]).current_dir(Path::new(CRATE).join("tests/browser"));
    tests.env("SITCALC", env!("CARGO_BIN_EXE_sitcalc")).env("SITCALC_BROWSER", browser);
    tests.env("SITCALC_SITE", site);
    tests.status().unwrap().success()
}
