//! Takes off what people put around the steps of a plan. Spaces stand in its place, so that a mistake keeps its column.

use crate::sokoban::formats::{Directions, read_directions};
use crate::watch;

/// Whether the theory has a name that is spelled so.
pub type IsKnown<'a> = &'a dyn Fn(&str) -> bool;

/// Labels that need no colon.
const TITLES: [&str; 6] = ["solution", "plan", "moves", "path", "answer", "actions"];
const UNITS: [&str; 10] =
    ["push", "s", "ms", "sec", "seconds", "steps", "moves", "pushes", "actions", "nodes"];
/// What Prolog prints after an answer.
const REPLIES: [&str; 4] = ["true", "false", "yes", "no"];
const STATUSES: [&str; 4] = ["solved", "success", "done", "found"];
const BEFORE_A_NUMBER: [&str; 5] = ["(", "[", "Step ", "step ", "Move "];
const BULLETS: [&str; 3] = ["- ", "* ", "• "];

/// Blanks out comments, labels, figures such as `Cost: 3`, the numbers of lines, and Prolog's own lines.
pub fn without_labels(text: &str, is_known: IsKnown) -> String {
    let is_answer = text.lines().any(|line| line.starts_with(char::is_uppercase) && line.contains('='));
    let is_noise = |line: &str| {
        let is_reply = is_answer && REPLIES.contains(&&*line.trim_end_matches('.').to_lowercase());
        is_reply || ["?-", "| ?-", "```", "#", "//"].iter().any(|start| line.starts_with(start))
    };
    let mut lines = Vec::new();
    for line in text.lines().map(without_comment) {
        watch::tick();
        let line = if is_answer { line.trim_end_matches([' ', '?', ';']) } else { line };
        let text = if is_noise(line.trim()) { "" } else { without_length(line) };
        lines.push(Line { text, start: label(text, is_known).unwrap_or(0) });
    }
    skip_on_every_line(&mut lines, bullet);
    if lines.iter().filter(|line| line.has_steps()).count() > 1 {
        let mut next = None;
        skip_on_every_line(&mut lines, |line| step_number(line, &mut next));
    }
    watch::require_room(text.len());
    let mut bare = String::new();
    for Line { text, start } in lines {
        bare.extend([&blank(&text[..start]), &text[start..], "\n"]);
    }
    if !text.ends_with('\n') {
        bare.pop();
    }
    bare
}

/// The steps in a script's output, if it has more: lines of prose above or below them, their number in front, or
/// the name of a container around them. Those might be mistyped steps, so this reading counts only if it solves the level.
pub fn steps_among_remarks(text: &str) -> Option<Directions> {
    let is_remark = |line: &&str| {
        let is_prose = line.split_whitespace().count() > 1 || !line.contains(char::is_lowercase);
        line.trim().is_empty()
            || is_prose && line.contains(char::is_alphabetic) && read_directions("", line).is_err()
    };
    let is_status =
        |line: &&str| STATUSES.contains(&&*line.trim().trim_end_matches(['.', '!']).to_lowercase());
    let lines: Vec<&str> = text.lines().collect();
    let has_steps = |line: &&str| !is_remark(line) && !is_status(line);
    let inner = match (lines.iter().position(has_steps), lines.iter().rposition(has_steps)) {
        (Some(first), Some(last)) => lines[first..=last].join("\n"),
        _ => text.into(),
    };
    let inner = inner.trim();
    if let Some((length, rest)) = inner.split_once(char::is_whitespace)
        && let Ok(length) = length.parse::<usize>()
    {
        return read_directions("", rest).ok().filter(|directions| directions.steps.len() == length);
    }
    let container = inner.split_once("([").filter(|(name, _)| name.chars().all(char::is_alphabetic));
    let steps = container.and_then(|(_, rest)| rest.strip_suffix("])")).unwrap_or(inner);
    read_directions("", Some(steps).filter(|steps| *steps != text.trim())?).ok()
}

struct Line<'a> {
    text: &'a str,
    /// Where the steps start.
    start: usize,
}

impl Line<'_> {
    fn has_steps(&self) -> bool {
        !self.text[self.start..].trim().is_empty()
    }
}

/// Passes over a prefix, given by its length, if all lines have one.
fn skip_on_every_line(lines: &mut [Line], mut prefix: impl FnMut(&str) -> Option<usize>) {
    let filled = lines.iter().filter(|line| line.has_steps());
    let lengths: Option<Vec<usize>> = filled.map(|line| prefix(&line.text[line.start..])).collect();
    for (line, length) in lines.iter_mut().filter(|line| line.has_steps()).zip(lengths.unwrap_or_default()) {
        line.start += length;
    }
}

/// A line with a quote before its `%` is left to the Prolog reader.
fn without_comment(line: &str) -> &str {
    let comment = ["%", " # ", " // "].into_iter().filter_map(|sign| line.find(sign)).min();
    comment.map(|at| &line[..at]).filter(|code| code.matches(['\'', '"']).count() % 2 == 0).unwrap_or(line)
}

/// The length of a label such as `Plan (3 steps):` or `S =`; or of the whole line, if only a figure follows.
fn label(line: &str, is_known: IsKnown) -> Option<usize> {
    let length = named_label(line).or_else(|| title(line, is_known))?;
    Some(if is_figure(&line[length..]) { line.len() } else { length })
}

/// Numbers with no word but their units.
fn is_figure(text: &str) -> bool {
    let mut words = text.split(|sign: char| !sign.is_alphabetic()).filter(|word| !word.is_empty());
    text.trim_start_matches([' ', '(']).starts_with(|sign: char| sign.is_ascii_digit())
        && text.is_ascii()
        && !text.contains(['<', '>', '^'])
        && words.all(|word| UNITS.contains(&word))
}

/// Removes the remark at the end of `rR (2 moves)` or `rR (2/1)`.
fn without_length(line: &str) -> &str {
    let is_length =
        |remark: &str| remark.contains(|sign: char| sign.is_alphabetic() || sign == '/') && is_figure(remark);
    line.rsplit_once(" (").filter(|(_, remark)| is_length(remark)).map_or(line, |(steps, _)| steps)
}

fn named_label(line: &str) -> Option<usize> {
    let (name, rest) = line.split_at(line.find([':', '='])?);
    let is_name = name.trim_start().starts_with(char::is_alphabetic)
        && !name.contains(['[', '\'', '"'])
        && name.matches('(').count() == name.matches(')').count();
    // `a:b` and `a=b` may be actions.
    let is_set_off = rest[1..].is_empty() || rest[1..].starts_with([' ', '\t', '[', '"', '\'']);
    let is_capital = name.trim_start().starts_with(char::is_uppercase) && !rest.starts_with("=>");
    let is_variable = rest.starts_with('=') && name.trim().chars().all(char::is_alphanumeric);
    let has_steps = || read_directions("", name).is_ok_and(|directions| !directions.steps.is_empty());
    (is_name && (is_set_off || is_capital || TITLES.contains(&name)) && (is_variable || !has_steps()))
        .then_some(name.len() + 1)
}

fn title(line: &str, is_known: IsKnown) -> Option<usize> {
    let word = line.split_whitespace().next()?;
    let is_title = TITLES.iter().any(|title| title.eq_ignore_ascii_case(word)) && !is_known(word);
    is_title.then(|| indent(line) + word.len())
}

fn bullet(line: &str) -> Option<usize> {
    BULLETS.iter().find(|bullet| line.trim_start().starts_with(**bullet)).map(|it| indent(line) + it.len())
}

/// A number without a sign after it could be a count, so such numbers must count the lines from 0 or 1.
fn step_number(line: &str, next: &mut Option<usize>) -> Option<usize> {
    let mut start = line.trim_start();
    start = BEFORE_A_NUMBER.iter().find_map(|prefix| start.strip_prefix(prefix)).unwrap_or(start);
    let rest = start.trim_start_matches(|sign: char| sign.is_ascii_digit());
    let length = line.len() - rest.len();
    let number: usize = start[..start.len() - rest.len()].parse().ok()?;
    let expected = next.replace(number.saturating_add(1));
    if rest.starts_with(['.', ')', ']', ':']) {
        return Some(length + 1);
    }
    let is_in_order = expected.map_or(number <= 1, |expected| number == expected);
    (is_in_order && rest.starts_with([' ', '\t'])).then_some(length)
}

/// Actions without the quotes of another language or the arrows between them, and in the theory's letter case.
pub fn as_prolog(text: &str, is_known: IsKnown) -> String {
    let mut prolog = String::new();
    let mut depth = 0_usize;
    let mut rest = text;
    while let Some(sign) = rest.chars().next() {
        watch::tick();
        let token = &rest[..token_length(rest, sign)];
        rest = &rest[token.len()..];
        match sign {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        let content = quoted_content(token).filter(|_| depth == 0 && !rest.starts_with('('));
        let is_capitalised = sign.is_uppercase() && (token.len() > 1 || depth == 0);
        match content {
            Some(content) if sign != '\'' || is_quoted_action(content, is_known) => {
                let content = content.replace("\\'", "'").replace("\\\"", "\"");
                prolog += &format!(" {} ", as_prolog(&content, is_known));
            }
            _ if depth == 0 && ["->", "=>", "→"].contains(&token) => {
                prolog += &format!(",{}", &blank(token)[1..])
            }
            _ if is_capitalised && is_known(&token.to_lowercase()) => prolog += &token.to_lowercase(),
            _ => prolog += token,
        }
    }
    prolog
}

/// In single quotes, `'on(a, b)'` is Python's text, unless the theory has such an atom.
fn is_quoted_action(content: &str, is_known: IsKnown) -> bool {
    !is_known(content) && (content.contains('(') || is_known(&content.to_lowercase()))
}

/// The length of the word, quoted text, arrow or single sign that the text starts with.
fn token_length(text: &str, first: char) -> usize {
    if first.is_alphanumeric() || first == '_' {
        return text.find(|sign: char| !sign.is_alphanumeric() && sign != '_').unwrap_or(text.len());
    }
    if text.starts_with("->") || text.starts_with("=>") {
        return 2;
    }
    let Some(closing) = closing_quote(first) else { return first.len_utf8() };
    let mut is_escaped = false;
    for (at, sign) in text.char_indices().skip(1) {
        if sign == closing && !is_escaped {
            return at + sign.len_utf8();
        }
        is_escaped = sign == '\\' && !is_escaped;
    }
    text.len()
}

fn closing_quote(opening: char) -> Option<char> {
    match opening {
        '\'' | '"' | '`' => Some(opening),
        '‘' => Some('’'),
        '“' => Some('”'),
        _ => None,
    }
}

fn quoted_content(token: &str) -> Option<&str> {
    let mut signs = token.chars();
    let closing = closing_quote(signs.next()?)?;
    signs.as_str().strip_suffix(closing)
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn blank(text: &str) -> String {
    " ".repeat(text.chars().count())
}
