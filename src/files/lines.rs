//! Changes a text file line by line, so that every other line keeps its bytes, whatever they encode.

use std::borrow::Cow;
use std::time::Duration;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use similar::{DiffTag, TextDiff};

use crate::files::escape::restored;
use crate::hash::Map;
use crate::text::encoding_of;

/// The lines of a file, undecoded. They are numbered as those of [`crate::text::decode`] are.
#[derive(Clone)]
struct RawLines<'a> {
    byte_order_mark: &'a [u8],
    encoding: &'static Encoding,
    /// None after the last line, which is the one that has no line end and may be empty.
    rest: Option<&'a [u8]>,
}

#[derive(Clone, Copy)]
struct RawLine<'a> {
    text: &'a [u8],
    /// Empty for the last line.
    end: &'a [u8],
}

impl<'a> RawLines<'a> {
    fn of(file: &'a [u8]) -> Self {
        let (byte_order_mark, rest) = file.split_at(Encoding::for_bom(file).map_or(0, |(_, length)| length));
        Self { byte_order_mark, encoding: encoding_of(file), rest: Some(rest) }
    }

    /// The text in the file's encoding. The library reads UTF-16, but does not write it.
    fn encode(&self, text: &str) -> Vec<u8> {
        if self.encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            self.encoding.encode(text).0.into()
        }
    }

    /// The end of the next line, or a line feed if it has none.
    fn next_line_end(&self) -> Vec<u8> {
        let end = self.clone().next().map(|line| line.end).filter(|end| !end.is_empty());
        end.map_or_else(|| self.encode("\n"), <[u8]>::to_vec)
    }
}

impl<'a> Iterator for RawLines<'a> {
    type Item = RawLine<'a>;

    fn next(&mut self) -> Option<RawLine<'a>> {
        let rest = self.rest.take()?;
        let (cr, lf): (&[u8], &[u8]) = match self.encoding {
            encoding if encoding == UTF_16LE => (b"\r\0", b"\n\0"),
            encoding if encoding == UTF_16BE => (b"\0\r", b"\0\n"),
            _ => (b"\r", b"\n"),
        };
        let Some(units) = rest.chunks(lf.len()).position(|unit| unit == lf || unit == cr) else {
            return Some(RawLine { text: rest, end: &[] });
        };
        let (text, after) = rest.split_at(units * lf.len());
        let is_crlf = after.strip_prefix(cr).is_some_and(|after| after.starts_with(lf));
        let (end, rest) = after.split_at(if is_crlf { 2 * lf.len() } else { lf.len() });
        self.rest = Some(rest);
        Some(RawLine { text, end })
    }
}

/// Copies a file from its top down, with lines left out or added on the way.
pub struct LineCopier<'a> {
    lines: RawLines<'a>,
    /// The number of the next line, from 1.
    next: usize,
    /// The line end for inserted lines, which is the latest one that was copied.
    line_end: Vec<u8>,
    /// The last line that was copied has text and no line end.
    is_unterminated: bool,
    /// What must stay at the very end: DOS's end-of-file mark, or a byte too many for UTF-16.
    trailer: &'a [u8],
    copy: Vec<u8>,
}

impl<'a> LineCopier<'a> {
    pub fn new(file: &'a [u8]) -> Self {
        let is_utf16 = !encoding_of(file).is_ascii_compatible();
        let has_trailer = if is_utf16 { file.len() % 2 == 1 } else { file.ends_with(b"\x1a") };
        let (text, trailer) = file.split_at(file.len() - usize::from(has_trailer));
        let lines = RawLines::of(text);
        let line_end = lines.next_line_end();
        let copy = lines.byte_order_mark.to_vec();
        Self { lines, next: 1, line_end, is_unterminated: false, trailer, copy }
    }

    /// Copies the lines before this one that are still to come.
    pub fn copy_until(&mut self, number: usize) {
        while self.next < number
            && let Some(line) = self.lines.next()
        {
            self.next += 1;
            self.copy.extend(line.text);
            self.copy.extend(line.end);
            self.is_unterminated = line.end.is_empty() && !line.text.is_empty();
            if !line.end.is_empty() {
                line.end.clone_into(&mut self.line_end);
            }
        }
    }

    /// Copies all that is still to come.
    pub fn copy_rest(&mut self) {
        self.copy_until(usize::MAX);
        self.copy.extend(std::mem::take(&mut self.trailer));
    }

    /// As [`Self::copy_until`], with a prefix on each line that has text.
    pub fn copy_with_prefix(&mut self, number: usize, prefix: &str) {
        while self.next < number && self.lines.rest.is_some() {
            if self.is_before_text() {
                self.copy.extend(self.lines.encode(prefix));
            }
            self.copy_until(self.next + 1);
        }
    }

    /// Leaves out the lines before this one that are still to come. Returns whether there were any.
    pub fn skip_until(&mut self, number: usize) -> bool {
        let skipped = self.lines.by_ref().take(number.saturating_sub(self.next)).count();
        self.next += skipped;
        skipped > 0
    }

    /// Adds whole lines, in the file's encoding and with its line end.
    pub fn insert(&mut self, text: &str) {
        if std::mem::take(&mut self.is_unterminated) {
            self.copy.extend(&self.line_end);
        }
        for line in text.lines() {
            self.copy.extend(self.lines.encode(line));
            self.copy.extend(&self.line_end);
        }
    }

    /// Whether the next line has text on it. In UTF-16, white space comes with zero bytes.
    pub fn is_before_text(&self) -> bool {
        let has_text = |line: RawLine| line.text.iter().any(|&byte| !byte.is_ascii_whitespace() && byte != 0);
        self.lines.clone().next().is_some_and(has_text)
    }

    /// A part of the copy, turned into UTF-8 if it is UTF-16, which cannot be joined with other text.
    pub fn without_utf16<'b>(&self, part: &'b [u8]) -> Cow<'b, [u8]> {
        match self.lines.encoding {
            encoding if encoding.is_ascii_compatible() => part.into(),
            encoding => encoding.decode(part).0.into_owned().into_bytes().into(),
        }
    }

    /// What has been copied and added since the last call.
    pub fn take(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.copy)
    }
}

/// Past this, the comparison of two texts settles for a longer list of changes.
const COMPARING_TIME: Duration = Duration::from_secs(1);

/// The file's bytes after an edit. `old_text` is `original` decoded, and the lines of both texts end in `\n`.
/// A line that was not edited keeps its bytes, also if it was moved. The others get the file's encoding and line end.
pub fn with_text(original: &[u8], old_text: &str, new_text: &str) -> Vec<u8> {
    let file = RawLines::of(original);
    let raw: Vec<RawLine> = file.clone().collect();
    let old: Vec<&str> = old_text.split('\n').take(raw.len()).collect();
    let new: Vec<&str> = new_text.split('\n').collect();
    let known: Map<&str, &[u8]> = old.iter().zip(&raw).map(|(&text, line)| (text, line.text)).collect();
    let mut bytes = file.byte_order_mark.to_vec();
    let mut line_end = file.next_line_end();
    for change in TextDiff::configure().timeout(COMPARING_TIME).diff_slices(&old, &new).ops() {
        let (tag, before, after) = change.as_tag_tuple();
        let mut replaced = raw[before].iter();
        for index in after {
            let previous = replaced.next();
            match (previous, known.get(new[index])) {
                (Some(line), _) if tag == DiffTag::Equal => bytes.extend(line.text),
                (_, Some(&moved)) => bytes.extend(moved),
                _ if file.encoding == UTF_8 => bytes.extend(restored(new[index])),
                _ => bytes.extend(file.encode(new[index])),
            }
            if let Some(line) = previous.filter(|line| !line.end.is_empty()) {
                line_end = line.end.to_vec();
            }
            if index + 1 < new.len() {
                bytes.extend(&line_end);
            }
        }
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::escape::editable;

    fn edited(file: &[u8], from: &str, to: &str) -> Vec<u8> {
        let text = editable(file);
        assert!(text.contains(from));
        with_text(file, &text, &text.replacen(from, to, 1))
    }

    #[test]
    fn only_what_was_edited_changes() {
        let file = b"\xef\xbb\xbfa\r\ncaf\xe9\nb\r\nm\xfcde";
        assert_eq!(edited(file, "a", "a"), file);
        assert_eq!(edited(file, "a", "x\ny"), b"\xef\xbb\xbfx\r\ny\r\ncaf\xe9\nb\r\nm\xfcde");
        assert_eq!(edited(file, "de", "de\nz"), b"\xef\xbb\xbfa\r\ncaf\xe9\nb\r\nm\xfcde\r\nz");
        assert_eq!(edited(file, "caf", "le caf"), b"\xef\xbb\xbfa\r\nle caf\xe9\nb\r\nm\xfcde");
        assert_eq!(edited(b"\xe9\na\nb\n", "\u{10fee9}\na\nb", "a\nb\n\u{10fee9}"), b"a\nb\n\xe9\n");
    }

    #[test]
    fn bytes_that_are_not_utf8_are_told_apart_and_follow_their_letters() {
        assert_eq!(edited(b"\xc0\xc1\n\xc2\xc3\n", "\u{10fec0}\u{10fec1}\n", ""), b"\xc2\xc3\n");
        assert_eq!(edited(b"Caf\xe9 M\xfcde\r\n", " ", "\n"), b"Caf\xe9\r\nM\xfcde\r\n");
    }

    #[test]
    fn new_lines_get_the_encoding_of_the_file() {
        let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_be_bytes));
        assert_eq!(edited(&utf16("\u{feff}\u{a0a}\rb\r"), "b", "é\nc"), utf16("\u{feff}\u{a0a}\ré\rc\r"));
        let declaration = &b"<?xml version='1.0' encoding='ISO-8859-1'?>\n"[..];
        let file = [declaration, b"<a>\xe9</a>"].concat();
        assert_eq!(edited(&file, "é", "éü中"), [declaration, b"<a>\xe9\xfc&#20013;</a>"].concat());
    }
}
