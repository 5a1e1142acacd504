//! A document without its markup.

use std::ops::Range;

use crate::diagnostic::Span;

/// A document is always the first source of its theory.
pub const DOCUMENT: u32 = 0;

/// Stands where no formula can go on, as at the end of a paragraph.
pub const BREAK: char = '\u{c}';

/// The plain text of a document. Each character remembers where it came from, so that messages point at the source.
#[derive(Default)]
pub struct Excerpt {
    /// Each with the bytes of the document that it stands for.
    pub characters: Vec<(char, Range<u32>)>,
    /// The bytes of the document that are listings marked as Prolog.
    pub prolog_listings: Vec<Range<usize>>,
}

impl Excerpt {
    pub fn of_plain_text(text: &str) -> Self {
        let mut excerpt = Self::default();
        excerpt.copy(text, 0..text.len());
        excerpt
    }

    /// Adds a part of the document as it stands.
    pub fn copy(&mut self, text: &str, bytes: Range<usize>) {
        for (offset, character) in text[bytes.clone()].char_indices() {
            let start = bytes.start + offset;
            self.push(character, start..start + character.len_utf8());
        }
    }

    /// `label` is what the markup says of the listing's language.
    pub fn copy_listing(&mut self, text: &str, bytes: Range<usize>, label: &str) {
        self.copy(text, bytes.clone());
        if label.to_lowercase().contains("prolog") {
            self.prolog_listings.push(bytes);
        }
    }

    pub fn push(&mut self, character: char, bytes: Range<usize>) {
        self.characters.push((character, bytes.start as u32..bytes.end as u32));
    }

    pub fn push_str(&mut self, text: &str, bytes: Range<usize>) {
        text.chars().for_each(|character| self.push(character, bytes.clone()));
    }
}

pub fn in_document(bytes: Range<usize>) -> Span {
    Span::new(DOCUMENT, bytes)
}
