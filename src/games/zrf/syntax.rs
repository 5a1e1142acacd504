//! From text to nodes, with included files in their place.

use super::node::{SExpr, SExprKind, SourceLine, ZrfError, ZrfResult};
use crate::limits::{FILE_BYTES, NESTING, NESTING_TOO_DEEP};
use crate::logic::with_stack;
use crate::watch;

const MOST_ITEMS: usize = 3_000_000;
const MOST_FILES: usize = 200;

/// Gets the name and text of an included file from its path, or else the reason why it cannot be read.
pub type Include<'a> = &'a dyn Fn(&str) -> Result<(String, String), String>;

/// Reads a Zillions file and the files that it includes into S-expressions.
pub struct SExprReader<'a> {
    /// The names of all files read so far.
    pub files: Vec<String>,
    include: Include<'a>,
    being_read: Vec<String>,
    items: usize,
    bytes: u64,
}

/// A list whose closing bracket is still to come.
#[derive(Default)]
struct Open {
    at: SourceLine,
    indent: usize,
    items: Vec<SExpr>,
}

/// Where the layout first disagrees with the brackets and quotes. It counts only if those do not balance.
#[derive(Default)]
struct Suspects {
    left_open: Option<SourceLine>,
    closed_early: Option<SourceLine>,
    string: Option<SourceLine>,
}

impl<'a> SExprReader<'a> {
    pub fn new(include: Include<'a>) -> Self {
        Self { files: Vec::new(), include, being_read: Vec::new(), items: 0, bytes: 0 }
    }

    /// `depth` is the number of lists around the file.
    pub fn read(&mut self, name: &str, text: &str, depth: usize) -> ZrfResult<Vec<SExpr>> {
        let at = SourceLine { file: self.files.len() as u32, line: 1 };
        self.files.push(name.to_owned());
        self.being_read.push(name.to_owned());
        self.bytes += text.len() as u64;
        let nodes = self.nodes(Tokens { rest: text, at, indent: 0, is_line_new: true }, depth);
        self.being_read.pop();
        nodes
    }

    fn nodes(&mut self, mut tokens: Tokens, depth: usize) -> ZrfResult<Vec<SExpr>> {
        let mut outer = Vec::<Open>::new();
        let mut open = Open::default();
        let mut suspects = Suspects::default();
        // The indent of the list that the last token closed, and where.
        let mut closed: Option<(usize, SourceLine)> = None;
        while let Some((text, starts_line)) = tokens.next() {
            let Tokens { at, indent, .. } = tokens;
            if starts_line && !outer.is_empty() && indent < open.indent + usize::from(text != ")") {
                suspects.left_open.get_or_insert(open.at);
            }
            if let Some((_, end)) = closed.take().filter(|&(before, _)| starts_line && indent > before) {
                suspects.closed_early.get_or_insert(end);
            }
            self.items += 1;
            watch::tick();
            if self.items > MOST_ITEMS {
                return Err(at.fault("the rules have more than the limit of 3,000,000 words and brackets"));
            }
            match text {
                "(" if depth + outer.len() >= NESTING => return Err(at.fault(NESTING_TOO_DEEP)),
                "(" => {
                    if outer.is_empty() && indent == 0 {
                        suspects = Suspects { string: suspects.string, ..Suspects::default() };
                    }
                    outer.push(std::mem::replace(&mut open, Open { at, indent, items: Vec::new() }));
                }
                ")" => {
                    let Some(around) = outer.pop() else {
                        let line = at.line;
                        let message =
                            format!("a `)` too many, probably here: the one on line {line} closes nothing");
                        return Err(suspects.blame(suspects.closed_early.unwrap_or(at), message));
                    };
                    let list = std::mem::replace(&mut open, around);
                    closed = Some((list.indent, at));
                    let node = SExpr { at: list.at, item: SExprKind::List(list.items.into()) };
                    match node.call() {
                        ("include", [path]) => open.items.extend(self.included(path, depth + outer.len())?),
                        _ => open.items.push(node),
                    }
                }
                "\"" => {
                    let Some(string) = tokens.string() else {
                        return Err(suspects.blame(at, UNCLOSED_STRING.to_owned()));
                    };
                    if tokens.at != at && tokens.rest.starts_with(|c| !ends_word(c)) {
                        suspects.string.get_or_insert(at);
                    }
                    open.items.push(SExpr { at, item: SExprKind::Text(string.into()) });
                }
                _ => open.items.push(SExpr { at, item: SExprKind::Word(text.into()) }),
            }
        }
        let Some(outermost) = outer.get(1).or(outer.first().map(|_| &open)) else { return Ok(open.items) };
        let message =
            format!("a `)` is missing, probably here: the `(` on line {} is never closed", outermost.at.line);
        Err(suspects.blame(suspects.left_open.unwrap_or(open.at), message))
    }

    fn included(&mut self, path: &SExpr, depth: usize) -> ZrfResult<Vec<SExpr>> {
        let written = path.name()?.replace('\\', "/");
        let refusal = |cause: &str| path.at.fault(format!("cannot include \"{written}\": {cause}"));
        let (name, text) = (self.include)(&written).map_err(|cause| refusal(&cause))?;
        if self.being_read.contains(&name) {
            return Err(refusal("it includes itself"));
        }
        if self.files.len() >= MOST_FILES || self.bytes + text.len() as u64 > FILE_BYTES {
            return Err(refusal("the rules are past the limit of 200 files or 64 MB in all"));
        }
        with_stack(|| self.read(&name, &text, depth))
    }
}

const UNCLOSED_STRING: &str = "the string that starts here is not closed";

impl Suspects {
    /// A lost quote turns the rest of the file inside out, so it explains any other trouble.
    fn blame(&self, at: SourceLine, message: String) -> ZrfError {
        self.string.map_or_else(|| at.fault(message), |start| start.fault(UNCLOSED_STRING))
    }
}

struct Tokens<'a> {
    rest: &'a str,
    at: SourceLine,
    /// The indentation of the current line.
    indent: usize,
    is_line_new: bool,
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || c.is_control() || c == '\u{feff}'
}

fn ends_word(c: char) -> bool {
    is_blank(c) || matches!(c, '(' | ')' | '"' | ';')
}

impl<'a> Tokens<'a> {
    /// The next bracket, word, or quote that opens a string, and whether it is the first on its line.
    fn next(&mut self) -> Option<(&'a str, bool)> {
        loop {
            let first = self.rest.chars().next()?;
            let length = match first {
                ';' => self.rest.find('\n'),
                _ if ends_word(first) => Some(first.len_utf8()),
                _ => self.rest.find(ends_word),
            };
            let text;
            (text, self.rest) = self.rest.split_at(length.unwrap_or(self.rest.len()));
            match first {
                '\n' => (self.at.line, self.indent, self.is_line_new) = (self.at.line + 1, 0, true),
                '\t' if self.is_line_new => self.indent = (self.indent + 1).next_multiple_of(8),
                ' ' if self.is_line_new => self.indent += 1,
                _ if first == ';' || is_blank(first) => {}
                _ => return Some((text, std::mem::take(&mut self.is_line_new))),
            }
        }
    }

    /// What comes before the closing quote.
    fn string(&mut self) -> Option<&'a str> {
        let string;
        (string, self.rest) = self.rest.split_once('"')?;
        self.at.line += string.matches('\n').count() as u32;
        Some(string)
    }
}
