//! The sections that show the map: how things start, and where the plan goes.

use super::diagram::{self, Size};
use super::latex::{paragraph, section, some_of, some_terms};
use crate::diagram::{ANY_TARGET, Diagram};
use crate::hash::Set;
use crate::logic::{Term, Terms};
use crate::tasks::{PlanIllustration, Planning};
use crate::text::counted;

const MOST_LISTED: usize = 60;
const MOST_FLUENTS: usize = 30;

pub fn start(illustration: &PlanIllustration, terms: &Terms) -> String {
    if let Some((_, diagram)) = illustration.diagrams.first() {
        return map(diagram);
    }
    if illustration.trace.first.is_empty() {
        return String::new();
    }
    let too_large = "The map is too large to draw, or to mark a plan's cells on. ";
    let note = if illustration.has_grid { too_large } else { "" };
    section("The start")
        + &paragraph(&format!("{note}These fluents hold in the initial situation:"))
        + &fluents(&illustration.trace.first, terms)
}

/// A line for each fluent.
pub fn fluents(atoms: &[Term], terms: &Terms) -> String {
    let mut groups = atoms.chunk_by(|&one, &other| terms.functor(one) == terms.functor(other));
    let line = |group: &[Term]| some_terms(group, MOST_LISTED, terms);
    let mut lines: Vec<String> = groups.by_ref().take(MOST_FLUENTS).map(line).collect();
    if let more @ 1.. = groups.count() {
        lines.push(format!("and {more} more"));
    }
    format!("\\begin{{quote}}\\raggedright\n{}\n\\end{{quote}}\n", lines.join("\\par\n"))
}

fn map(diagram: &Diagram) -> String {
    let has_targets = diagram.floor().any(|(_, square)| square.target.is_some());
    let has_owners = diagram.floor().any(|(_, square)| square.target.is_some_and(|sign| sign != ANY_TARGET));
    let targets = match (has_targets, has_owners) {
        (_, true) => " Targets are green, and a letter says whose they are.",
        (true, _) => " Targets are green.",
        _ => "",
    };
    let cells = counted(diagram.floor().count(), "cell");
    section("The map")
        + &paragraph(&format!("The map has {cells}, shown here in the initial situation.{targets}"))
        + &figure(&diagram::state(diagram, Size::FullPage), &diagram::legend([diagram].into_iter()))
}

pub fn visits(illustration: &PlanIllustration, planning: &Planning) -> String {
    let (Planning::Found { .. }, Some((_, diagram))) = (planning, illustration.diagrams.first()) else {
        return String::new();
    };
    let title = section("The cells that the plan visits");
    if illustration.route.is_empty() {
        return title + &paragraph("No fluent could be recognised as the place of an agent.");
    }
    let visited: Set<usize> = illustration.route.iter().map(|&(_, square)| square).collect();
    let unvisited = diagram.floor().filter(|(index, _)| !visited.contains(index));
    let missed: Vec<&str> = unvisited.map(|(_, square)| &*square.name).collect();
    let cells = visited.len() + missed.len();
    let summary = if missed.is_empty() {
        format!("The agent visits every one of the {cells} cells.")
    } else {
        let missed = some_of(&missed, MOST_LISTED);
        format!("The agent visits {} of the {cells} cells. Never visited: {missed}.", visited.len())
    };
    let (picture, caption) = diagram::route(diagram, &illustration.route);
    title + &paragraph(&summary) + &figure(&picture, caption)
}

fn figure(picture: &str, caption: &str) -> String {
    format!(
        "\\nopagebreak\\begin{{boards}}\n{picture}\\par\\nopagebreak\\small\n{caption}\n\\end{{boards}}\n"
    )
}
