//! Any text as LaTeX that prints it, within the margins and within TeX's memory.

use crate::logic::{Term, Terms};

pub const PREAMBLE: &str = include_str!("preamble.tex");

const LONGEST_TEXT: usize = 1500;
const LONGEST_ITEM: usize = 150;
/// In characters. The narrowest column holds this many.
const LONGEST_UNBROKEN: usize = 20;
/// Beyond Latin-1, what LaTeX can set in its standard fonts.
const EXTRA_SIGNS: &str = "ĀāĂăĆćČčĎďĒēĖėĚěĞğĪīİıŁłŃńŇňŌōŐőŒœŘřŚśŞşŠšŢţŤťŪūŮůŰűŸŹźŻżŽž–—‘’“”…";

pub fn section(title: &str) -> String {
    format!("\n\\section{{{title}}}\n")
}

/// `text` is LaTeX already.
pub fn paragraph(text: &str) -> String {
    format!("\n{text}\\par\n")
}

pub fn escaped(text: &str) -> String {
    pieces(&clipped(text, LONGEST_TEXT)).join("\\wrap{}")
}

/// Escaped text in math mode, where a line can break only between the boxes that `font` makes.
pub fn in_formula(font: &str, text: &str) -> String {
    pieces(text).iter().map(|piece| format!("\\{font}{{{piece}}}")).collect::<Vec<_>>().join("\\wrap")
}

/// The first `most` with commas between, and how many are left out.
pub fn some_of(items: &[impl AsRef<str>], most: usize) -> String {
    let short = items.iter().take(most).map(|item| clipped(item.as_ref(), LONGEST_ITEM));
    let shown: Vec<String> = short.map(|item| escaped(&item)).collect();
    match items.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

pub fn some_terms(items: &[Term], most: usize, terms: &Terms) -> String {
    some_of(&items.iter().map(|&item| terms.show(item)).collect::<Vec<_>>(), most)
}

fn clipped(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// The escaped text, cut where a line may break: after a comma, and inside a long word.
fn pieces(text: &str) -> Vec<String> {
    let mut pieces = Vec::new();
    let mut piece = String::new();
    let mut width = 0;
    let mut after_comma = false;
    for c in text.chars() {
        if c != ' ' && (after_comma || width >= LONGEST_UNBROKEN) {
            pieces.push(std::mem::take(&mut piece));
            width = 0;
        }
        // Two hyphens would join into a dash.
        piece += if c == '-' && piece.ends_with('-') { "{}" } else { "" };
        piece += &sign(c);
        width = if c == ' ' { 0 } else { width + if is_in_font(c) { 1 } else { "[U+0000]".len() } };
        after_comma = c == ',' || after_comma && c == ' ';
    }
    pieces.push(piece);
    pieces
}

fn sign(c: char) -> String {
    match c {
        '#' | '%' | '&' => format!("\\{c}"),
        '$' | '_' | '{' | '}' | '\\' | '~' | '^' | '|' | '"' | '`' => format!("\\ascii{{{}}}", u32::from(c)),
        '<' | '>' => format!("${c}$"),
        _ if is_in_font(c) => c.into(),
        _ => format!("[U+{:04X}]", u32::from(c)),
    }
}

fn is_in_font(c: char) -> bool {
    matches!(c, ' '..='~' | 'À'..='ÿ') && !"ÐðÞþ×÷".contains(c) || EXTRA_SIGNS.contains(c)
}
