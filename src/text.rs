//! Decodes the text of files, and words numbers and lists for messages.

use std::borrow::Cow;
use std::fmt::Display;
use std::time::Duration;

use encoding_rs::{Encoding, UTF_8};
use quick_xml::Reader;
use quick_xml::events::Event;

use crate::watch;

/// The text, with every line ending in `\n`.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    with_line_feeds(UTF_8.decode(bytes).0)
}

/// As [`decode`], but XML has the encoding that it declares.
pub fn decode_as_declared(bytes: &[u8]) -> Cow<'_, str> {
    with_line_feeds(encoding_of(bytes).decode(bytes).0)
}

/// The encoding that a byte-order mark or an XML declaration names, or else UTF-8.
pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    let declared = || declared_encoding(bytes.trim_ascii_start()).map(Encoding::output_encoding);
    Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or_else(declared).unwrap_or(UTF_8)
}

/// The encoding that an XML declaration at the very start names.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let Ok(Event::Decl(declaration)) = Reader::from_reader(bytes).read_event() else { return None };
    declaration.encoder()
}

/// Takes the encoding out of an XML declaration, since a text that is decoded already must not be decoded again.
pub fn without_declared_encoding(text: &str) -> Cow<'_, str> {
    match declared_encoding(text.as_bytes()).and(text.split_once("?>")) {
        Some((_, rest)) => format!("<?xml version=\"1.0\"?>{rest}").into(),
        None => text.into(),
    }
}

/// Makes every line end a `\n`.
pub fn with_line_feeds(text: Cow<'_, str>) -> Cow<'_, str> {
    if !text.contains('\r') {
        return text;
    }
    watch::require_room(2 * text.len());
    text.replace("\r\n", "\n").replace('\r', "\n").into()
}

/// The text on one line, without the control characters that a terminal would act on.
pub fn printable(text: &str) -> String {
    let harmless = |c: char| match c {
        '\t' | '\n' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(harmless).collect()
}

/// "1 crate", "2 crates", "2 pushes".
pub fn counted(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with("sh") => "es",
        _ => "s",
    };
    format!("{count} {noun}{ending}")
}

/// "3 actions, 1 push".
pub fn plan_length(moves: usize, pushes: usize) -> String {
    format!("{}, {}", counted(moves, "action"), counted(pushes, "push"))
}

/// "3 actions at a cost of 12".
pub fn plan_cost(moves: usize, cost: u64) -> String {
    format!("{} at a cost of {cost}", counted(moves, "action"))
}

/// The message for a level that was asked for by a number which the file does not have.
pub fn no_such_level(asked: impl Display, levels: usize) -> String {
    format!("there is no level {asked}: the file has {}, counted from 1", counted(levels, "level"))
}

/// "a", "a and b", "a, b and c". A long list ends in "and 3 more".
pub fn listed(items: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 6;
    let mut words: Vec<String> = items.iter().take(SHOWN).map(|item| item.as_ref().to_owned()).collect();
    if items.len() > SHOWN {
        words.push(format!("{} more", items.len() - SHOWN));
    }
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => words.concat(),
    }
}

/// "2.5 ms", "61.0 s".
pub fn duration(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ ..1.0 => format!("{:.1} ms", seconds * 1000.0),
        seconds => format!("{seconds:.1} s"),
    }
}

/// Whether one name is likely a misspelling of the other.
pub fn is_misspelling(one: &str, other: &str) -> bool {
    let length = one.len().min(other.len());
    let slips = [4, 9].into_iter().filter(|&least| length >= least).count();
    one != other
        && (3..100).contains(&length)
        && one.len().abs_diff(other.len()) <= slips
        && strsim::osa_distance(&one.to_lowercase(), &other.to_lowercase()) <= slips
}
