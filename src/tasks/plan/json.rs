//! Plans in JSON objects: the lines of `solve --format json`, and what scripts make of them.

use serde_json::{Deserializer, Value};

use super::section::LevelSection;
use crate::diagnostic::Error;
use crate::watch;

/// Where an object may have its plan. The first that has a text or a list counts.
const KEYS: [&str; 8] = ["actions", "lurd", "best_lurd", "plan", "solution", "moves", "steps", "path"];

/// None unless the text starts with an object, or with a list of them.
pub fn sections(name: &str, text: &str) -> Result<Option<Vec<LevelSection>>, Error> {
    if !text.trim_start().trim_start_matches('[').trim_start().starts_with('{') || !text.contains(':') {
        return Ok(None);
    }
    let mut values = Deserializer::from_str(text).into_iter::<Value>();
    let mut sections = Vec::new();
    let mut line = 1;
    let mut counted_up_to = 0;
    while let Some(value) = values.next() {
        watch::tick();
        let value = value
            .map_err(|cause| Error::new(name, format!("this is not JSON: {cause}")).on_line(cause.line()))?;
        line += text[counted_up_to..values.byte_offset()].matches('\n').count();
        counted_up_to = values.byte_offset();
        match &value {
            Value::Array(rows) => sections.extend(rows.iter().map(|row| section(row, line))),
            row => sections.push(section(row, line)),
        }
    }
    Ok(Some(sections))
}

fn section(row: &Value, line: usize) -> LevelSection {
    let plan = KEYS.into_iter().find_map(|key| match &row[key] {
        Value::String(text) => Some(text.clone()),
        Value::Array(steps) => {
            let text = |step: &Value| step.as_str().map_or_else(|| step.to_string(), str::to_owned);
            Some(format!("[{}]", steps.iter().map(text).collect::<Vec<_>>().join(", ")))
        }
        _ => None,
    });
    let reason = row["reason"].as_str().unwrap_or("the object has neither `lurd` nor `actions`");
    LevelSection {
        file: row["file"].as_str().map(str::to_owned),
        level: row["level"].as_u64().and_then(|level| level.try_into().ok()),
        line,
        plan: plan.ok_or_else(|| reason.to_owned()),
    }
}
