//! A last line by which a generated file shows that nobody has edited it.

/// The text, and under it a comment with its checksum. `comment` starts a comment in the text's language.
pub fn stamped(text: &str, comment: char) -> String {
    format!("{text}{comment}{}", stamp(text))
}

/// Whether the text is as [`stamped`] gave it.
pub fn is_unedited(text: &str) -> bool {
    let last_line = text.trim_end_matches('\n').rfind('\n').map_or(0, |end| end + 1);
    text.get(last_line + 1..) == Some(&stamp(&text[..last_line]))
}

fn stamp(text: &str) -> String {
    let checksum = crc32fast::hash(text.as_bytes());
    format!(" Written by sitcalc, which overwrites this file only while its checksum is {checksum:08x}.\n")
}
