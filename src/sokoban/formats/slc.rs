//! SLC, the XML format. No DTD is ever loaded.

use std::error::Error as Cause;

use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{Collection, LevelEntry, LevelFormat};
use crate::diagnostic::Error;
use crate::limits::{LEVELS_AND_GAMES, NESTING, NESTING_TOO_DEEP, TOO_MANY_LEVELS};
use crate::watch;

/// After this many mistakes in the XML, the rest is not read.
const MOST_MISTAKES: usize = 100;

/// A mistake in the XML costs the level that it is in, which stays as an invalid one. Reading goes on at the next.
pub fn read(name: &str, text: &str) -> Result<Collection, Error> {
    let mut document = Document { name, rest: text, line: 1, ..Document::default() };
    document.collection.format = LevelFormat::Slc;
    if let Some(offset) = text.find(char::REPLACEMENT_CHARACTER) {
        let warning = Error::new(name, "a byte here is not in the file's encoding, and is shown as \u{fffd}");
        document.collection.warnings.add(warning.at_offset(text, offset));
    }
    for mistakes in 1.. {
        let Err(cause) = document.read() else { break };
        // Without its declaration, the file's encoding is not known.
        let can_go_on = mistakes < MOST_MISTAKES && !document.rest.starts_with("<?xml");
        let next = next_level(document.rest).filter(|_| can_go_on);
        let outcome = if next.is_some() { "" } else { ", and is read no further" };
        let error = document.error(&format!("the XML is damaged{outcome}: {cause}"));
        match next {
            None if document.collection.entries.is_empty() => return Err(error),
            Some(_) if document.level.is_none() => document.collection.warnings.add(error),
            _ => document.add_damaged_level(error),
        }
        let Some(next) = next else { break };
        document.advance(next);
    }
    match document.collection.entries.len() {
        0 => Err(Error::new(name, "no level found: the XML has no Level element")),
        1..=LEVELS_AND_GAMES => Ok(document.collection),
        _ => Err(Error::new(name, TOO_MANY_LEVELS)),
    }
}

/// Where the next `Level` tag starts, other than at the start of the text.
fn next_level(text: &str) -> Option<usize> {
    let starts = text.match_indices("<Level").map(|(start, _)| start);
    starts.filter(|&start| start > 0).find(|&start| opens_level(&text[start..]))
}

fn reader_of(text: &str) -> Reader<&[u8]> {
    let mut reader = Reader::from_str(text);
    let config = reader.config_mut();
    config.allow_dangling_amp = true;
    // After a mistake, reading starts inside the elements that hold the levels.
    config.allow_unmatched_ends = true;
    reader
}

fn opens_level(text: &str) -> bool {
    text.strip_prefix("<Level").is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
}

#[derive(Default)]
struct Document<'a> {
    name: &'a str,
    /// The text after the last event that was understood, and the line on which it starts.
    rest: &'a str,
    line: usize,
    collection: Collection,
    /// The level being read, its rows so far, and the text since the last opening tag.
    level: Option<LevelEntry>,
    rows: Vec<String>,
    text: String,
}

impl Document<'_> {
    fn read(&mut self) -> Result<(), Box<dyn Cause>> {
        let mut start = self.rest;
        let mut reader = reader_of(self.rest);
        let mut depth = 0_usize;
        while self.collection.entries.len() <= LEVELS_AND_GAMES {
            if opens_level(self.rest) {
                if self.level.is_some() {
                    let error = self.error("the XML is damaged: the Level before this one is not closed");
                    self.add_damaged_level(error);
                    (start, reader, depth) = (self.rest, reader_of(self.rest), 0);
                }
                // This comes before the tag is read, so that a level whose tag is damaged still has its place.
                self.level = Some(LevelEntry::default());
            }
            watch::tick();
            let event = reader.read_event();
            let read = (reader.buffer_position() as usize).saturating_sub(start.len() - self.rest.len());
            let is_text = matches!(event, Ok(Event::Text(_) | Event::CData(_) | Event::Comment(_)));
            let swallows_level = !is_text && self.rest.get(..read).and_then(next_level).is_some();
            match event? {
                _ if swallows_level => return Err("a tag or a declaration is not closed".into()),
                Event::Start(_) if depth == NESTING => return Err(NESTING_TOO_DEEP.into()),
                Event::Start(tag) => {
                    depth += 1;
                    self.open(&tag)?;
                }
                Event::Empty(tag) => {
                    self.open(&tag)?;
                    self.close(tag.local_name().as_ref());
                }
                Event::End(tag) => {
                    depth = depth.saturating_sub(1);
                    self.close(tag.local_name().as_ref());
                }
                Event::Text(text) => self.text += &text.xml10_content(),
                Event::CData(text) => self.text += &text.xml10_content(),
                Event::GeneralRef(reference) => self.text += &resolve(&reference),
                Event::Eof if depth > 0 => return Err("the file ends inside an element".into()),
                Event::Eof => break,
                _ => {}
            }
            self.advance(read);
        }
        Ok(())
    }

    fn advance(&mut self, bytes: usize) {
        let (passed, rest) = self.rest.split_at_checked(bytes).unwrap_or((self.rest, ""));
        self.line += passed.matches('\n').count();
        self.rest = rest;
    }

    fn error(&self, message: &str) -> Error {
        Error::new(self.name, message).on_line(self.line)
    }

    fn add_damaged_level(&mut self, error: Error) {
        let rows = std::mem::take(&mut self.rows).join("\n");
        let level = self.level.take().unwrap_or_default();
        self.collection.entries.push(LevelEntry { damage: Some(error), rows, ..level });
    }

    fn open(&mut self, tag: &BytesStart) -> Result<(), Box<dyn Cause>> {
        self.text.clear();
        let author =
            attribute(tag, "Copyright")?.map(|author| format!("Author: {author}")).unwrap_or_default();
        match (tag.local_name().as_ref(), &mut self.level) {
            ("Level", _) => {
                let title = attribute(tag, "Id")?;
                self.level =
                    Some(LevelEntry { title, notes: author, line: self.line, ..LevelEntry::default() });
            }
            ("LevelCollection", _) => self.collection.notes += &author,
            ("L", Some(level)) if self.rows.is_empty() => level.line = self.line,
            ("L" | "l", None) => {
                self.level = Some(LevelEntry::default());
                return Err("this row is in no Level element".into());
            }
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, name: &str) {
        let text = std::mem::take(&mut self.text);
        match (name, &mut self.level) {
            ("L", _) => self.rows.push(text.replace('\n', "")),
            ("Level", level) => {
                let rows = std::mem::take(&mut self.rows).join("\n");
                self.collection.entries.extend(level.take().map(|level| LevelEntry { rows, ..level }));
            }
            _ if text.trim().is_empty() => {}
            (_, Some(level)) => {
                level.notes =
                    format!("{}\n{name}: {}", level.notes, locate_with_advice(&text)).trim_start().into();
            }
            ("Title" | "Description" | "Email" | "Url", None) => {
                self.collection.notes += &format!("{name}: {}\n", locate_with_advice(&text));
            }
            _ => {}
        }
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Result<Option<String>, Box<dyn Cause>> {
    let Some(attribute) = tag.try_get_attribute(name)? else { return Ok(None) };
    let value = attribute.normalized_value(XmlVersion::Implicit1_0).unwrap_or(attribute.value.clone());
    Ok(Some(locate_with_advice(&value)).filter(|value| !value.is_empty()))
}

/// An entity that only a DTD could define stays as it is written.
fn resolve(reference: &BytesRef) -> String {
    let name = reference.xml10_content();
    let character = reference.resolve_char_ref().ok().flatten().map(String::from);
    character.or(resolve_predefined_entity(&name).map(String::from)).unwrap_or(format!("&{name};"))
}

fn locate_with_advice(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
