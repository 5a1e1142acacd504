//! The small edits of a document with axioms in logic.

use std::collections::BTreeSet;
use std::ops::Range;

/// Each sign may be replaced by any other of its group.
const ALTERNATIVES: &[&[&str]] = &[
    &["and", "or"],
    &["∧", "∨"],
    &["\\land", "\\lor"],
    &["exists", "forall"],
    &["∃", "∀"],
    &["\\exists", "\\forall"],
    &["north", "east", "south", "west"],
    &["move", "push"],
];
const NEGATIONS: [&str; 4] = ["not", "¬", "\\lnot", "!"];
const CONJUNCTIONS: [&str; 3] = ["and", "∧", "\\land"];

/// A document after one edit.
pub struct EditedDocument {
    pub text: String,
    pub edit: String,
    pub formula: String,
    pub first_line: usize,
    pub last_line: usize,
}

/// A formula takes a line that is not indented, and the indented ones after it. `axiom_lines` tells it from prose.
pub fn edited_documents(text: &str, axiom_lines: &BTreeSet<usize>) -> Vec<EditedDocument> {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let mut documents = Vec::new();
    let mut first_line = 1;
    for formula in lines.chunk_by(|_, next| next.starts_with(' ')) {
        let last_line = first_line + formula.len() - 1;
        if axiom_lines.range(first_line..=last_line).next().is_some() {
            let [before, after] = [&lines[..first_line - 1], &lines[last_line..]].map(<[&str]>::concat);
            let written = formula.concat();
            let tokens = tokens(&written);
            for (place, replacement) in edits(&tokens) {
                let edit = format!("`{}` to `{replacement}`", tokens[place.clone()].concat());
                let formula = tokens[..place.start].concat() + &replacement + &tokens[place.end..].concat();
                let text = format!("{before}{formula}{after}");
                documents.push(EditedDocument { text, edit, formula, first_line, last_line });
            }
        }
        first_line = last_line + 1;
    }
    documents
}

/// Words, LaTeX commands, and single other characters.
fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let goes_on = |next: char| match first {
            '\\' => next.is_ascii_alphabetic(),
            _ => first.is_ascii_alphanumeric() && (next.is_ascii_alphanumeric() || next == '_'),
        };
        let rest = text[first.len_utf8()..].trim_start_matches(goes_on);
        tokens.push(&text[..text.len() - rest.len()]);
        text = rest;
    }
    tokens
}

/// Each as the tokens to replace, and what replaces them.
fn edits(tokens: &[&str]) -> Vec<(Range<usize>, String)> {
    let is_object =
        |token: &&str| token.len() == 1 && token.starts_with(char::is_alphabetic) && *token != "s";
    let letters: Vec<&str> =
        BTreeSet::from_iter(tokens.iter().copied().filter(is_object)).into_iter().collect();
    let mut edits = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let groups = ALTERNATIVES.iter().copied().chain([&letters[..]]);
        let others = groups.filter(|group| group.contains(token)).flatten().filter(|other| *other != token);
        edits.extend(others.map(|other| (at..at + 1, other.to_string())));
        if NEGATIONS.contains(token) {
            edits.push((at..at + 1, String::new()));
        }
        if let [one, ",", " ", other, ..] | [one, "}", "{", other, ..] = &tokens[at..]
            && is_object(one)
            && is_object(other)
        {
            edits.push((at..at + 4, [other, tokens[at + 1], tokens[at + 2], one].concat()));
        }
        if CONJUNCTIONS.contains(token) {
            edits.extend(conjunct_end(tokens, at + 1).map(|end| (at..end, String::new())));
        }
    }
    edits
}

/// Where the conjunct that starts at this token ends, if it ends on its line.
fn conjunct_end(tokens: &[&str], start: usize) -> Option<usize> {
    let mut depth = 0;
    for (at, &token) in tokens.iter().enumerate().skip(start) {
        depth += i32::from(matches!(token, "(" | "{")) - i32::from(matches!(token, ")" | "}"));
        match token {
            ")" | "}" if depth == 0 && tokens.get(at + 1) != Some(&"{") => return Some(at + 1),
            ")" if depth < 0 => return Some(at),
            "\n" => return None,
            _ => {}
        }
    }
    None
}
