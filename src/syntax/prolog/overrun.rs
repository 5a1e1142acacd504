//! A rule that lacks its end, and so runs on into the next clause. Often only the layout tells.

use super::Mistake;
use super::lexer::{Lexer, Token, TokenKind};
use crate::hash::Map;

pub const ADVICE: &str = "finish this clause, and end it with a full stop";

/// The sign at which a rule was left unfinished, if its last goal looks like a clause of its own.
///
/// `rule` is its text from `offset` on, without the full stop. With `meets_a_neck`, a second `:-` follows it.
pub fn overrun(rule: &str, offset: usize, meets_a_neck: bool) -> Option<Mistake> {
    let Layout { joint, goal, others_at_margin, shares_a_variable } = Layout::of(rule)?;
    let sign = &rule[joint.offset..joint.end];
    let between = &rule[joint.end..goal.offset];
    let gap = between.split_once('\n')?.1;
    let clues = [gap.lines().any(|line| line.trim().is_empty()), !shares_a_variable];
    let is_like_a_fact = matches!(goal.kind, TokenKind::Functor(_))
        && !others_at_margin
        && if sign == ":-" { clues == [true; 2] } else { clues.contains(&true) };
    (between.ends_with('\n') && (meets_a_neck || is_like_a_fact)).then(|| {
        let sign = if sign == "," { "a comma".to_owned() } else { format!("`{sign}`") };
        let next = rule[goal.offset..].lines().next().unwrap_or_default();
        let message = format!("this clause ends in {sign}, so it swallows the next one, {next:.60}");
        Mistake::new(offset + joint.offset, message)
    })
}

struct Layout<'a> {
    /// The sign before the last goal, and the first token of that.
    joint: Token<'a>,
    goal: Token<'a>,
    /// An earlier goal starts in column 1.
    others_at_margin: bool,
    /// The last goal has a variable of what comes before it.
    shares_a_variable: bool,
}

impl<'a> Layout<'a> {
    fn of(rule: &'a str) -> Option<Self> {
        let mut lexer = Lexer::new(rule);
        let mut depth = 0;
        let mut first_uses = Map::default();
        let mut joint = None;
        let mut layout: Option<Self> = None;
        while let Some(token) = lexer.next_token().ok().filter(|token| token.kind != TokenKind::End) {
            if let Some(joint) = joint.take() {
                let others_at_margin =
                    layout.is_some_and(|it| it.others_at_margin || rule[..it.goal.offset].ends_with('\n'));
                layout =
                    Some(Self { joint, goal: token.clone(), others_at_margin, shares_a_variable: false });
            }
            match token.kind {
                TokenKind::Functor(_) | TokenKind::Punctuation('(' | '[' | '{') => depth += 1,
                TokenKind::Punctuation(')' | ']' | '}') => depth -= 1,
                TokenKind::Variable(name) if name != "_" => {
                    let first = *first_uses.entry(name).or_insert(token.offset);
                    if let Some(layout) = &mut layout {
                        layout.shares_a_variable |= first < layout.goal.offset;
                    }
                }
                _ if depth == 0 && [",", ";", ":-"].contains(&&rule[token.offset..token.end]) => {
                    joint = Some(token);
                }
                _ => {}
            }
        }
        layout
    }
}
