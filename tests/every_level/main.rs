//! `check --against sokoban` on the small edits of the built-in axioms, where their own level is a corridor of three cells.
//!
//! SWI-Prolog runs each edit on all small levels, and z3 is asked about each that is called proved.
//! It takes one edit in six, and `SITCALC_CASES=6` takes them all.

mod random;

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde::Deserialize;
use sitcalc::{CheckOptions, Diagnosis, EveryInstance, Reference};

const CORRIDOR: &str = "
connected(loc1-1, loc2-1, east).
connected(loc2-1, loc3-1, east).
agent(loc1-1, s0).
crate(a, loc2-1, s0).
target(a, loc3-1).
";
const ONE_EDIT_IN: usize = 6;
/// Of the edits that are refuted, z3 is asked about one in so many, to show that it can say so too.
const ONE_REFUTATION_IN: usize = 10;

#[derive(Deserialize)]
struct Mutant {
    file: String,
    clause: String,
    first_line: usize,
    last_line: usize,
    verdict: String,
}

#[derive(Debug, Default)]
struct Tally {
    edits: usize,
    differ: usize,
    refuted: usize,
    blamed: usize,
    proved: usize,
    proved_by_z3: usize,
    refuted_by_z3: usize,
    unknown: usize,
    slowest: Duration,
}

fn diagnosis_of(file: &Path) -> Option<Diagnosis> {
    let mut options = CheckOptions::default();
    options.against = Some(Reference::Sokoban);
    sitcalc::check(&sitcalc::load(file).ok()?[0], &options).ok()
}

/// What z3 says of the claim that an edit differs on some level. It is empty if the claim could not be stated.
fn z3(file: &Path) -> String {
    let claims = file.with_extension("smt2");
    if !claims.exists() {
        return String::new();
    }
    let output = Command::new("z3").arg("-T:10").arg(claims).output().expect("z3 is installed");
    let answer = String::from_utf8(output.stdout).unwrap().trim().to_owned();
    assert!(["sat", "unsat", "unknown", "timeout"].contains(&&*answer), "{}: {answer}", file.display());
    answer
}

#[test]
#[ignore = "needs SWI-Prolog and z3"]
fn an_edit_that_matters_is_refuted_and_no_proof_is_contradicted() {
    let cases: usize = std::env::var("SITCALC_CASES").map_or(1, |cases| cases.parse().unwrap());
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("every-level");
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    let original = folder.join("original.pl");
    fs::write(&original, format!("{}{CORRIDOR}", include_str!("../../domains/sokoban.pl"))).unwrap();
    let mut judge = Command::new("swipl");
    judge.args([concat!(env!("CARGO_MANIFEST_DIR"), "/tests/every_level/judge.pl"), "--"]).arg(&original);
    let judged =
        judge.arg((ONE_EDIT_IN / cases).max(1).to_string()).output().expect("SWI-Prolog is installed");
    assert!(judged.status.success(), "{}", String::from_utf8_lossy(&judged.stderr));

    let mut tally = Tally::default();
    let mut failures = Vec::new();
    for mutant in serde_json::Deserializer::from_slice(&judged.stdout).into_iter::<Mutant>() {
        let Mutant { file, clause, first_line, last_line, verdict } = mutant.unwrap();
        let file = folder.join(file);
        let began = Instant::now();
        let diagnosis = diagnosis_of(&file).unwrap_or_default();
        tally.slowest = tally.slowest.max(began.elapsed());
        tally.edits += 1;
        let first = diagnosis.findings.first();
        let remark = |what: &str| {
            format!("{what}: {}\n{clause}\n{:?}", file.display(), first.map(|it| it.statement.to_string()))
        };
        let answer = diagnosis.every_instance;
        if verdict == "differs" {
            tally.differ += 1;
            let is_blamed = first
                .and_then(|it| it.statement.line())
                .is_some_and(|it| (first_line..=last_line).contains(&it));
            tally.refuted += usize::from(answer == Some(EveryInstance::Refuted));
            tally.blamed += usize::from(is_blamed);
            if !is_blamed {
                println!("{}", remark("blamed elsewhere"));
            }
        }
        match answer {
            Some(EveryInstance::Refuted) if verdict == "same" => failures.push(remark("refuted in vain")),
            Some(EveryInstance::Refuted) if tally.edits % ONE_REFUTATION_IN == 0 && verdict == "differs" => {
                match &*z3(&file) {
                    "unsat" => failures.push(remark("z3 proves it")),
                    answer => tally.refuted_by_z3 += usize::from(answer == "sat"),
                }
            }
            Some(EveryInstance::Refuted) => {}
            _ if verdict == "differs" => failures.push(remark("not refuted")),
            Some(EveryInstance::Proved) => {
                tally.proved += 1;
                match &*z3(&file) {
                    "sat" => failures.push(remark("z3 refutes it")),
                    answer => tally.proved_by_z3 += usize::from(answer == "unsat"),
                }
            }
            _ => {
                tally.unknown += 1;
                println!("{}", remark("unknown"));
            }
        }
    }
    println!("{tally:#?}");
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    assert!(
        100 * tally.blamed >= 95 * tally.differ && tally.proved_by_z3 > 0 && tally.refuted_by_z3 > 0,
        "{tally:#?}"
    );
}
