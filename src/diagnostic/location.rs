//! Where a diagnostic points: a range of bytes while the work goes on, and a line and column for the user.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::text::printable;

/// A range of bytes in one of a theory's source texts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The text's place among the theory's sources.
    pub source: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// For a goal in the Prolog library, which is no place that a message could give.
    pub const LIBRARY: Self = Self { source: u32::MAX, start: 0, end: 0 };

    pub fn new(source: u32, bytes: Range<usize>) -> Self {
        Self { source, start: bytes.start as u32, end: bytes.end as u32 }
    }

    /// An empty range in the first source.
    pub fn first(offset: usize) -> Self {
        Self::new(0, offset..offset)
    }

    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A file, with a line and a column in it as far as they are known. It displays as `file:line:column`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Location {
    pub file: String,
    pub line: Option<usize>,
    /// Counted in characters from 1.
    pub column: Option<usize>,
    /// The part of the line around the column, and the bytes of it to underline.
    excerpt: Option<(String, Range<usize>)>,
}

/// A line may be megabytes long, so only this many characters are kept on each side of the column.
const EXCERPT_RADIUS: usize = 50;

impl Location {
    /// Points at these characters of a line.
    pub fn mark_characters(&mut self, line_text: &str, marked: Range<usize>) {
        let skipped = marked.start.saturating_sub(EXCERPT_RADIUS);
        let shown = printable(&line_text.chars().skip(skipped).take(2 * EXCERPT_RADIUS).collect::<String>());
        let byte = |column: usize| shown.char_indices().nth(column - skipped).map_or(shown.len(), |it| it.0);
        let underlined = byte(marked.start)..byte(marked.end);
        self.column = Some(marked.start + 1);
        self.excerpt = Some((shown, underlined));
    }

    /// Points at these bytes of the whole text. Only their first line is underlined.
    pub fn mark_bytes(&mut self, text: &str, marked: Range<usize>) {
        let line_start = text[..marked.start].rfind('\n').map_or(0, |end| end + 1);
        let line_text = text[line_start..].lines().next().unwrap_or_default();
        let before = text[line_start..marked.start].chars().count();
        self.line = Some(text[..line_start].matches('\n').count() + 1);
        self.mark_characters(line_text, before..before + text[marked].chars().take(EXCERPT_RADIUS).count());
    }

    /// The source line with its number and its underline.
    pub fn snippet(&self) -> Option<String> {
        let (text, underlined) = self.excerpt.as_ref()?;
        let snippet = Snippet::source(text)
            .line_start(self.line.unwrap_or(1))
            .annotation(AnnotationKind::Primary.span(underlined.clone()));
        Some(Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]))
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.file))?;
        [self.line, self.column].into_iter().flatten().try_for_each(|number| write!(f, ":{number}"))
    }
}
