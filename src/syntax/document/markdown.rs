//! The plain text of a Markdown document.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::excerpt::{BREAK, Excerpt};
use super::latex::Expander;
use crate::syntax::Mistake;

pub fn excerpt(text: &str) -> Result<Excerpt, Mistake> {
    let mut latex = Expander::new(text);
    // The label of the listing that is being read.
    let mut listing: Option<String> = None;
    let options = Options::ENABLE_MATH | Options::ENABLE_TABLES;
    for (event, bytes) in Parser::new_ext(text, options).into_offset_iter() {
        let excerpt = &mut latex.excerpt;
        let (start, end) = (bytes.start, bytes.end);
        match event {
            Event::Text(_) if listing.is_some() => {
                excerpt.copy_listing(text, bytes, listing.as_deref().unwrap_or_default())
            }
            // Markdown takes the backslash of `\/` and `\+` for an escape.
            Event::Text(_) if text[..start].ends_with('\\') && text[start..].starts_with(['/', '+', '=']) => {
                excerpt.copy(text, start - 1..end);
            }
            Event::Text(entity) if text[bytes.clone()].starts_with('&') && entity.chars().count() == 1 => {
                excerpt.push_str(&entity, bytes);
            }
            Event::InlineHtml(html) if html.starts_with("<!--") => {}
            Event::Text(_) | Event::InlineHtml(_) => excerpt.copy(text, bytes),
            Event::Code(_) => {
                let ticks = text[start..].bytes().take_while(|&byte| byte == b'`').count();
                excerpt.copy(text, start + ticks..end - ticks);
            }
            Event::InlineMath(_) | Event::DisplayMath(_) => latex.expand(bytes)?,
            // It also takes what stands between two anonymous variables for emphasis.
            Event::Start(Tag::Emphasis) if text[start + 1..].starts_with([',', ')']) => {
                excerpt.copy(text, start..start + 1);
            }
            Event::End(TagEnd::Emphasis) if text[start + 1..].starts_with([',', ')']) => {
                excerpt.copy(text, end - 1..end);
            }
            Event::Start(Tag::Emphasis | Tag::Strong) | Event::End(TagEnd::Emphasis | TagEnd::Strong) => {}
            Event::SoftBreak | Event::HardBreak => excerpt.push('\n', bytes),
            Event::Start(tag) => {
                listing = match tag {
                    Tag::CodeBlock(CodeBlockKind::Fenced(label)) => Some(label.to_string()),
                    Tag::CodeBlock(CodeBlockKind::Indented) => Some(String::new()),
                    _ => None,
                };
                excerpt.push('\n', start..start);
            }
            _ => {
                listing = None;
                excerpt.push(BREAK, end..end);
            }
        }
    }
    Ok(latex.excerpt)
}
