//! `define`, and the calls of what it defines.
//!
//! Arguments are looked up when they are used and never copied, so the same walk can first measure the
//! result without building it.

use std::rc::Rc;

use super::node::{SExpr, SExprKind, SourceLine, ZrfError, ZrfResult};
use crate::hash::Map;
use crate::limits::{NESTING, NESTING_TOO_DEEP};
use crate::logic::with_stack;
use crate::text::listed;
use crate::watch;

const MOST_ITEMS: usize = 8_000_000;

/// The file without its definitions, and with every call replaced.
pub fn expand(nodes: &[SExpr]) -> ZrfResult<Vec<SExpr>> {
    walk(nodes, false)?;
    walk(nodes, true)
}

fn walk(nodes: &[SExpr], builds: bool) -> ZrfResult<Vec<SExpr>> {
    let mut expander = Expander { macros: Map::default(), builds, size: 0, output: Vec::new() };
    // A call above every definition of its name takes the first; any other takes the latest.
    for node in nodes.iter().rev().filter(|node| node.is_list() && node.head() == "define") {
        expander.define(node)?;
    }
    for node in nodes.iter().filter(|node| node.is_list()) {
        match node.head() {
            "define" => expander.define(node)?,
            _ => expander.expand(node, None, 0)?,
        }
    }
    Ok(expander.output)
}

struct Expander<'a> {
    macros: Map<&'a str, &'a [SExpr]>,
    builds: bool,
    size: usize,
    output: Vec<SExpr>,
}

struct Call<'a> {
    name: &'a str,
    at: SourceLine,
    arguments: &'a [SExpr],
    /// The call in whose body this one is written.
    caller: Scope<'a>,
}

type Scope<'a> = Option<&'a Call<'a>>;
/// A node, with the call in whose body it is written.
type Scoped<'a> = (&'a SExpr, Scope<'a>);

fn calls(scope: Scope<'_>) -> impl Iterator<Item = &Call<'_>> {
    std::iter::successors(scope, |call| call.caller)
}

impl<'a> Expander<'a> {
    fn define(&mut self, definition: &'a SExpr) -> ZrfResult<()> {
        let [name, body @ ..] = definition.arguments() else {
            return Err(definition.unexpected("`(define name ...)`"));
        };
        self.macros.insert(name.name()?, body);
        Ok(())
    }

    fn expand(&mut self, node: &SExpr, scope: Scope, depth: usize) -> ZrfResult<()> {
        let Some((node, scope)) = self.resolved(node, scope)? else { return Ok(()) };
        let item = match &node.item {
            SExprKind::Word(word) => SExprKind::Word(self.filled(word, node.at, scope)?),
            SExprKind::Text(text) => SExprKind::Text(self.filled(text, node.at, scope)?),
            SExprKind::List(_) if depth >= NESTING => {
                return Err(recursion(scope).unwrap_or_else(|| node.at.fault(NESTING_TOO_DEEP)));
            }
            SExprKind::List(items) => {
                if let Some((name, body)) = self.macro_called(items, scope)? {
                    let call = Call { name, at: node.at, arguments: &items[1..], caller: scope };
                    return self.expand_all(body, Some(&call), depth + 1);
                }
                let start = self.output.len();
                self.expand_all(items, scope, depth + 1)?;
                if !self.builds {
                    return Ok(());
                }
                SExprKind::List(self.output.drain(start..).collect())
            }
        };
        if self.builds {
            self.output.push(SExpr { at: node.at, item });
        }
        Ok(())
    }

    fn expand_all(&mut self, nodes: &[SExpr], scope: Scope, depth: usize) -> ZrfResult<()> {
        with_stack(|| nodes.iter().try_for_each(|node| self.expand(node, scope, depth)))
    }

    fn macro_called(&mut self, items: &[SExpr], scope: Scope) -> ZrfResult<Option<(&'a str, &'a [SExpr])>> {
        let Some(head) = items.first() else { return Ok(None) };
        let Some((SExpr { item: SExprKind::Word(word), at }, scope)) = self.resolved(head, scope)? else {
            return Ok(None);
        };
        let name = self.filled(word, *at, scope)?;
        Ok(self.macros.get_key_value(&*name).map(|(&name, &body)| (name, body)))
    }

    /// What a node stands for if it is a parameter. One that got no argument stands for nothing.
    fn resolved<'n>(&mut self, mut node: &'n SExpr, mut scope: Scope<'n>) -> ZrfResult<Option<Scoped<'n>>> {
        loop {
            self.grow(1, node.at, scope)?;
            let (SExprKind::Word(word), Some(call)) = (&node.item, scope) else { break };
            let first_parameter = if word.starts_with('$') { parameter(word) } else { None };
            let Some(("", index, "")) = first_parameter else { break };
            let Some(argument) = self.argument(call, index)? else { return Ok(None) };
            (node, scope) = argument;
        }
        Ok(Some((node, scope)))
    }

    /// A call that leaves an argument out hands on that of the call around it.
    fn argument<'n>(&mut self, call: &'n Call, index: usize) -> ZrfResult<Option<Scoped<'n>>> {
        for call in calls(Some(call)) {
            if let Some(argument) = call.arguments.get(index) {
                return Ok(Some((argument, call.caller)));
            }
            self.grow(1, call.at, call.caller)?;
        }
        Ok(None)
    }

    /// The name or string with the parameters inside it replaced.
    fn filled(&mut self, text: &Rc<str>, at: SourceLine, scope: Scope) -> ZrfResult<Rc<str>> {
        let Some(call) = scope else { return Ok(text.clone()) };
        self.grow(text.len() / 32, at, scope)?;
        let mut filled = String::new();
        let mut rest = &**text;
        while let Some((before, index, after)) = parameter(rest) {
            let value = match self.argument(call, index)? {
                Some((argument, scope)) => with_stack(|| self.spelled(argument, scope))?,
                None => "".into(),
            };
            self.grow(1 + value.len() / 16, at, scope)?;
            filled.extend([before, &value]);
            rest = after;
        }
        Ok(if rest.len() == text.len() { text.clone() } else { (filled + rest).into() })
    }

    fn spelled(&mut self, argument: &SExpr, scope: Scope) -> ZrfResult<Rc<str>> {
        match &argument.item {
            SExprKind::Word(text) | SExprKind::Text(text) => self.filled(text, argument.at, scope),
            SExprKind::List(_) => Err(argument.unexpected("an argument that can be part of a name")),
        }
    }

    fn grow(&mut self, items: usize, at: SourceLine, scope: Scope) -> ZrfResult<()> {
        self.size += items;
        watch::tick();
        if self.size <= MOST_ITEMS {
            return Ok(());
        }
        Err(recursion(scope).unwrap_or_else(|| {
            let at = calls(scope).last().map_or(at, |call| call.at);
            at.fault("the macros expand to more than the limit of 8,000,000 words and lists")
        }))
    }
}

/// The text before the first `$n`, n - 1, and the text after it.
fn parameter(text: &str) -> Option<(&str, usize, &str)> {
    text.match_indices('$').find_map(|(start, _)| {
        let digits = &text[start + 1..];
        let after = digits.trim_start_matches(|c: char| c.is_ascii_digit());
        let number: usize = digits[..digits.len() - after.len()].parse().ok()?;
        Some((&text[..start], number.checked_sub(1)?, after))
    })
}

/// A macro may come up inside itself through an argument and still end, so this only explains a limit.
fn recursion(scope: Scope) -> Option<ZrfError> {
    let mut chain: Vec<&Call> = calls(scope).collect();
    chain.reverse();
    chain.iter().enumerate().find_map(|(index, call)| {
        let first = chain[..index].iter().position(|earlier| earlier.name == call.name)?;
        let others: Vec<String> = chain[first + 1..index].iter().map(|it| format!("`{}`", it.name)).collect();
        let way = if others.is_empty() { String::new() } else { format!(" through {}", listed(&others)) };
        Some(call.at.fault(format!("the macro `{}` calls itself{way}", call.name)))
    })
}
