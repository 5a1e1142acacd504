//! Lets an editor keep bytes that are not UTF-8. Each is escaped as a private-use character, its *stand-in*.

use std::ops::RangeInclusive;

use encoding_rs::UTF_8;

use crate::text::{decode_as_declared, encoding_of, with_line_feeds};

/// The stand-ins for the bytes from 0x80 to 0xFF. Each has its byte as its lowest eight bits.
const STAND_INS: RangeInclusive<char> = '\u{10fe80}'..='\u{10feff}';

/// As [`decode_as_declared`], with stand-ins where that has U+FFFD for bytes that are not UTF-8.
pub fn editable(file: &[u8]) -> String {
    if encoding_of(file) != UTF_8 {
        return decode_as_declared(file).into_owned();
    }
    let mut text = String::with_capacity(file.len());
    for chunk in file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file).utf8_chunks() {
        for letter in chunk.valid().chars() {
            if is_stand_in(letter) {
                // The file really has this character. Its four bytes are escaped, or it would come back as one.
                text.extend(letter.to_string().bytes().filter_map(stand_in));
            } else {
                text.push(letter);
            }
        }
        text.extend(chunk.invalid().iter().copied().filter_map(stand_in));
    }
    with_line_feeds(text.into()).into_owned()
}

/// The text in UTF-8, with each stand-in's byte in its place.
pub fn restored(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for letter in text.chars() {
        if is_stand_in(letter) {
            bytes.push(letter as u8);
        } else {
            bytes.extend(letter.encode_utf8(&mut [0; 4]).bytes());
        }
    }
    bytes
}

pub fn is_stand_in(letter: char) -> bool {
    STAND_INS.contains(&letter)
}

fn stand_in(byte: u8) -> Option<char> {
    STAND_INS.clone().nth(usize::from(byte.checked_sub(0x80)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_comes_back() {
        let high = Vec::from_iter(0x80..=0xff);
        for file in [&high[..], b"Caf\xe9 \xe2\x82\n\xc3", "é \u{fffd} \u{10fee9}".as_bytes()] {
            assert_eq!(restored(&editable(file)), file);
        }
        assert_eq!(editable(b"\xef\xbb\xbf\xc3\xa9\xe9\r\n"), "é\u{10fee9}\n");
    }
}
