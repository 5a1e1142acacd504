//! Prolog's operators and its classes of characters, for the reader and the writer alike.

use crate::hash::Map;

/// The priority of a term as an argument or a list item.
pub const ARGUMENT: u32 = 999;
pub const CLAUSE: u32 = 1200;

/// An operator's priority, and the highest that each operand may have without brackets.
#[derive(Clone, Copy)]
pub struct Operator {
    pub priority: u32,
    pub left: u32,
    pub right: u32,
}

/// What a name is as an operator in each position.
#[derive(Clone, Copy, Default)]
pub struct Roles {
    pub prefix: Option<Operator>,
    pub infix: Option<Operator>,
    pub postfix: Option<Operator>,
}

impl Roles {
    pub fn is_operator(self) -> bool {
        self.prefix.or(self.infix).or(self.postfix).is_some()
    }
}

/// SWI-Prolog's operators, as a theory's `op/3` directives have changed them.
#[derive(Clone, Default)]
pub struct Operators {
    changed: Map<Box<str>, Roles>,
    /// The priority, type and name of each directive, in order.
    declarations: Vec<(u32, Box<str>, Box<str>)>,
}

impl Operators {
    pub fn roles(&self, name: &str) -> Roles {
        match self.changed.get(name) {
            Some(&roles) => roles,
            None => Roles { prefix: standard_prefix(name), infix: standard_infix(name), postfix: None },
        }
    }

    pub fn is_declared(&self, name: &str) -> bool {
        self.changed.contains_key(name)
    }

    pub fn declarations(&self) -> &[(u32, Box<str>, Box<str>)] {
        &self.declarations
    }

    /// Does what `op(priority, kind, name)` says. Priority 0 takes an operator away.
    pub fn declare(&mut self, priority: u32, kind: &str, name: &str) -> Result<(), String> {
        if matches!(name, "," | "|" | "[]" | "{}") {
            return Err(format!("op/3 cannot change `{name}`"));
        }
        let operand = |is_associative: bool| if is_associative { priority } else { priority - 1 };
        let operator = (priority > 0).then(|| Operator {
            priority,
            left: operand(kind.starts_with('y')),
            right: operand(kind.ends_with('y')),
        });
        let mut roles = self.roles(name);
        match kind {
            "fx" | "fy" => roles.prefix = operator,
            "xfx" | "xfy" | "yfx" => roles.infix = operator,
            "xf" | "yf" => roles.postfix = operator,
            _ => return Err("the type of an operator is one of xfx, xfy, yfx, fx, fy, xf and yf".into()),
        }
        self.changed.insert(name.into(), roles);
        self.declarations.push((priority, kind.into(), name.into()));
        Ok(())
    }
}

const fn xfx(priority: u32) -> Operator {
    Operator { priority, left: priority - 1, right: priority - 1 }
}

const fn xfy(priority: u32) -> Operator {
    Operator { right: priority, ..xfx(priority) }
}

const fn yfx(priority: u32) -> Operator {
    Operator { left: priority, ..xfx(priority) }
}

fn standard_infix(name: &str) -> Option<Operator> {
    Some(match name {
        ":-" | "-->" | "=>" => xfx(1200),
        "|" => xfy(1105),
        ";" => xfy(1100),
        "->" | "*->" => xfy(1050),
        "," => xfy(1000),
        ":=" => xfx(800),
        "=" | "\\=" | "==" | "\\==" | "@<" | "@>" | "@=<" | "@>=" | "=.." | "=@=" | "\\=@=" => xfx(700),
        "is" | "<" | ">" | "=<" | ">=" | "=:=" | "=\\=" | "as" | ":<" | ">:<" => xfx(700),
        ":" => xfy(600),
        "+" | "-" | "/\\" | "\\/" => yfx(500),
        "*" | "/" | "//" | "mod" | "rem" | "div" | "rdiv" | "xor" | "<<" | ">>" => yfx(400),
        "**" => xfx(200),
        "^" => xfy(200),
        _ => return None,
    })
}

fn standard_prefix(name: &str) -> Option<Operator> {
    Some(match name {
        ":-" | "?-" => xfx(1200),
        "dynamic" | "discontiguous" | "multifile" | "initialization" | "table" | "public" => xfx(1150),
        "meta_predicate" | "module_transparent" | "volatile" => xfx(1150),
        "thread_local" | "thread_initialization" => xfx(1150),
        // Some Prologs, though not SWI-Prolog, have `not` as an operator, and courses use it.
        "\\+" | "not" => xfy(900),
        "-" | "+" | "\\" => xfy(200),
        "$" => xfx(1),
        _ => return None,
    })
}

pub fn is_symbolic(c: char) -> bool {
    "+-*/\\^<>=~:.?@#&$".contains(c)
}

pub fn is_wordlike(c: char) -> bool {
    c == '_' || c.is_alphanumeric()
}

pub fn starts_atom(c: char) -> bool {
    c.is_alphabetic() && !c.is_uppercase()
}

/// The word that a text starts with, where a hyphen between two words joins them.
pub fn hyphenated_word(text: &str) -> &str {
    let goes_on =
        |(at, c): (usize, char)| is_wordlike(c) || c == '-' && text[at + 1..].starts_with(is_wordlike);
    &text[..text.char_indices().find(|&it| !goes_on(it)).map_or(text.len(), |(at, _)| at)]
}
