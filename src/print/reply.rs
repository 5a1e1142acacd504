//! The answers to a query, and the tree of reasons.

use crate::kb::{Explanation, Point, Reason, Why};
use crate::text::printable;

pub fn show(answers: &[String], explanation: Option<&Explanation>) -> String {
    let headings = answers.iter().map(|answer| if answer.is_empty() { "true" } else { answer });
    let reasons = explanation.map_or(&[][..], |explanation| &explanation.reasons);
    let mut lines = Vec::new();
    for (index, heading) in headings.chain(answers.is_empty().then_some("false")).enumerate() {
        lines.push(heading.to_owned());
        reasons.get(index).into_iter().flatten().for_each(|why| add_tree(why, 1, &mut lines));
    }
    if let Some(Explanation { legend, .. }) = explanation {
        if answers.len() > reasons.len() {
            let note = format!("The first {} of {} answers are explained.", reasons.len(), answers.len());
            lines.extend([String::new(), note]);
        }
        if !legend.is_empty() {
            lines.extend([String::new(), "Situations:".to_owned()]);
            lines.extend(legend.iter().map(|(name, situation)| format!("  {name} = {situation}")));
        }
    }
    lines.iter().map(|line| printable(line) + "\n").collect()
}

fn add_tree(why: &Why, depth: usize, lines: &mut Vec<String>) {
    let point = match &why.point {
        Point::Condition { text, holds: true, reason } => format!("{text}{}", remark(reason, true)),
        Point::Condition { text, holds: false, reason } => {
            format!("{text} is false{}", remark(reason, false))
        }
        Point::Attempt => "tried".to_owned(),
        Point::More => "… and more, not shown".to_owned(),
    };
    let place = why.place.as_ref().map(|place| format!("  ({}:{})", place.file, place.line));
    lines.push(format!("{}{point}{}", "  ".repeat(depth), place.unwrap_or_default()));
    why.because.iter().for_each(|reason| add_tree(reason, depth + 1, lines));
}

fn remark(reason: &Reason, holds: bool) -> String {
    match reason {
        Reason::Evident => String::new(),
        Reason::Given => ": given by the level".to_owned(),
        Reason::Step { number, action, .. } if holds => format!(": made true by step {number}, {action}"),
        Reason::Step { number, action, is_change } => {
            let verb = if *is_change { "made false" } else { "not made true" };
            format!(": {verb} by step {number}, {action}")
        }
        Reason::Unchanged { first, last } => {
            let steps = if first == last { format!("step {last}") } else { format!("steps {first}-{last}") };
            format!(": {} {steps}", if holds { "kept through" } else { "not made true by" })
        }
        Reason::NoClause => ": no fact or rule matches".to_owned(),
        Reason::Circular => ": it leads back to itself".to_owned(),
        Reason::ExplainedAbove => ": see above".to_owned(),
        Reason::Omitted => ": reasons not shown".to_owned(),
    }
}
