//! Ends a generated file with a checksum, which shows later whether anybody has edited the file.

/// The text, and under it a comment with its checksum. `comment` starts a comment in the text's language.
pub fn with_checksum(text: &str, comment: char) -> String {
    format!("{text}{comment}{}", checksum_comment(text))
}

/// Whether the text is as [`with_checksum`] gave it.
pub fn is_unedited(text: &str) -> bool {
    let last_line = text.trim_end_matches('\n').rfind('\n').map_or(0, |end| end + 1);
    text.get(last_line + 1..) == Some(&checksum_comment(&text[..last_line]))
}

fn checksum_comment(text: &str) -> String {
    let checksum = crc32fast::hash(text.as_bytes());
    format!(" Written by sitcalc, which overwrites this file only while its checksum is {checksum:08x}.\n")
}
