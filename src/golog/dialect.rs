//! Recognises the relatives of Golog, which are other languages.

use crate::diagnostic::Error;

/// Each with the starts of clauses that only it has together.
const DIALECTS: [(&str, &[&str]); 10] = [
    ("IndiGolog", &["prim_fluent(", "prim_action("]),
    ("IndiGolog", &["causes_val(", "proc("]),
    ("concurrent Golog", &["concurrentAction("]),
    ("ConGolog", &["prim_action(", "proc("]),
    ("ConGolog", &["primAct(", "proc("]),
    ("DTGolog", &["nondetActions(", "prob("]),
    ("stochastic Golog", &["choice(", "prob0("]),
    ("stochastic Golog", &["choice(", "prob("]),
    ("temporal Golog", &["start(s0", "time("]),
    ("RGolog", &["exoTransition("]),
];

/// The constructs of ConGolog and IndiGolog that Golog lacks, in the form of `is_listed`.
pub const CONCURRENT_CONSTRUCTS: &str =
    "conc/2 pconc/2 iconc/1 rrobin/2 interrupt/2-3 prioritized_interrupts/1 ndet/2 search/1-2 [|]/2 []/0";

/// Refuses a text that is written for another interpreter. It need not be Prolog that can be read here.
pub fn require_plain_golog(name: &str, text: &str) -> Result<(), Error> {
    let line_of = |start: &str| text.lines().position(|line| line.trim_start().starts_with(start));
    for (dialect, starts) in DIALECTS {
        if let Some(lines) = starts.iter().map(|start| line_of(start)).collect::<Option<Vec<usize>>>() {
            return Err(Error::new(name, refusal(dialect)).on_line(lines[0] + 1));
        }
    }
    Ok(())
}

pub fn refusal(dialect: &str) -> String {
    format!("this is {dialect}, which is not supported; only plain Golog is run")
}
