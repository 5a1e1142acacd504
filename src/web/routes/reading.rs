//! A theory in first-order notation, for the page to typeset.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, Request};
use crate::print::json_line;
use crate::syntax::notation::{PLAIN, Section, Style, WrittenAxiom, sections};
use crate::theory::Theory;
use crate::web::posted::PostedFiles;

/// Stands on both sides of a variable. The writer escapes every control character of a theory's own.
const MARK: char = '\u{1}';
const MARKED: Style = Style { variable: |name| format!("{MARK}{name}{MARK}"), ..PLAIN };
const MOST_IN_A_SECTION: usize = 200;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ReadingRequest {
    source: PostedFiles,
}

pub fn reading(request: &Request) -> Answer {
    let ReadingRequest { source } = request.parse()?;
    let theory = source.puzzle()?.theory_as_meant()?.0;
    let rows = sections(&theory, &MARKED).into_iter().map(|Section { heading, axioms, .. }| {
        let shown: Vec<Value> = axioms.iter().take(MOST_IN_A_SECTION).map(|it| row(it, &theory)).collect();
        json!({ "heading": heading, "more": axioms.len() - shown.len(), "axioms": shown })
    });
    Ok(json_line(&json!({ "sections": rows.collect::<Vec<Value>>() })))
}

/// Each of its rows is a list of texts, of which every second is a variable.
fn row(axiom: &WrittenAxiom, theory: &Theory) -> Value {
    let rows: Vec<Vec<&str>> =
        [&axiom.head].into_iter().chain(&axiom.body).map(|it| it.split(MARK).collect()).collect();
    let span = axiom.spans.first().copied().filter(|span| span.source == 0);
    json!({ "line": theory.error(span, "").line(), "rows": rows })
}
