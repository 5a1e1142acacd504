//! The games of a file, and what a variant inherits.

use super::node::{SExpr, SourceLine, ZrfResult};
use crate::hash::Set;

/// One `game` or `variant` form of a Zillions file, with the game that it inherits from.
pub struct Variant<'a> {
    pub title: Option<String>,
    form: &'a SExpr,
    base: Option<&'a SExpr>,
}

/// The parts of one game, inherited or its own.
pub struct GameParts<'a> {
    pub at: SourceLine,
    pub all: Vec<&'a SExpr>,
}

/// The `game` form, then the others in their order.
pub fn variants(nodes: &[SExpr]) -> ZrfResult<Vec<Variant<'_>>> {
    let mut base = nodes.iter().find(|node| node.head() == "game");
    let first = base;
    let mut variants = Vec::new();
    for form in nodes {
        let title = form.field("title").and_then(SExpr::name).ok();
        let title = title.map(|title| title.split_whitespace().collect::<Vec<_>>().join(" "));
        match form.head() {
            "game" => {
                base = Some(form);
                let is_first = first.is_some_and(|first| std::ptr::eq(first, form));
                let place = if is_first { 0 } else { variants.len() };
                variants.insert(place, Variant { title, form, base: None });
            }
            "variant" if title.as_deref() == Some("-") => {}
            "variant" => variants.push(Variant { title, form, base }),
            _ if form.is_presentation() => {}
            // A remark in brackets, as prose above the rules may have. A form has lists in it.
            _ if form.arguments().iter().all(|word| word.name().is_ok())
                && base.is_none_or(|base| form.at.line < base.at.line) => {}
            _ => return Err(form.unexpected("`game`, `variant`, `define` or `include` outside the rules")),
        }
    }
    first.ok_or_else(|| SourceLine { file: 0, line: 1 }.fault("there is no `(game ...)` in the file"))?;
    Ok(variants)
}

/// By title, else by title in any case, else by number.
pub fn find(titles: &[String], wanted: &str) -> Result<usize, String> {
    const SHOWN: usize = 40;
    let lower = wanted.to_lowercase();
    let found = (titles.iter().position(|title| title == wanted))
        .or_else(|| titles.iter().position(|title| title.to_lowercase() == lower))
        .or_else(|| wanted.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < titles.len()));
    found.ok_or_else(|| {
        let choices: Vec<String> =
            (1..=SHOWN).zip(titles).map(|(number, title)| format!("{number} \"{title}\"")).collect();
        let more =
            if titles.len() > SHOWN { format!(", and so on to {}", titles.len()) } else { String::new() };
        format!("there is no variant \"{wanted}\": the choices are {}{more}", choices.join(", "))
    })
}

impl<'a> Variant<'a> {
    pub fn parts(&self) -> GameParts<'a> {
        let restated: Set<_> = self.form.arguments().iter().map(subject).collect();
        let inherited = self.base.into_iter().flat_map(SExpr::arguments);
        let kept = inherited.filter(|part| !restated.contains(&subject(part)));
        GameParts { at: self.form.at, all: kept.chain(self.form.arguments()).collect() }
    }
}

/// A part of a variant replaces the game's parts with the same subject. Options just come later.
fn subject(part: &SExpr) -> (&str, Option<&str>) {
    match part.head() {
        "piece" => ("piece", part.field("name").and_then(SExpr::name).ok()),
        "option" => ("option", part.arguments().first().and_then(|name| name.name().ok())),
        _ if is_end_condition(part) => ("win-condition", None),
        head => (head, None),
    }
}

pub fn is_end_condition(part: &SExpr) -> bool {
    matches!(part.head(), "win-condition" | "loss-condition" | "draw-condition" | "count-condition")
}

impl<'a> GameParts<'a> {
    pub fn each(&self, head: &str) -> impl Iterator<Item = &'a SExpr> {
        self.all.iter().copied().filter(move |part| part.head() == head)
    }

    pub fn required(&self, head: &str) -> ZrfResult<&'a SExpr> {
        self.each(head).last().ok_or_else(|| self.at.fault(format!("the game has no `({head} ...)`")))
    }
}
