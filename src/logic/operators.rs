//! Prolog's operators and its classes of characters, for the reader and the writer alike.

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

const fn xfx(priority: u32) -> Operator {
    Operator { priority, left: priority - 1, right: priority - 1 }
}

const fn xfy(priority: u32) -> Operator {
    Operator { right: priority, ..xfx(priority) }
}

const fn yfx(priority: u32) -> Operator {
    Operator { left: priority, ..xfx(priority) }
}

pub fn infix(name: &str) -> Option<Operator> {
    Some(match name {
        ":-" | "-->" | "=>" => xfx(1200),
        ";" => xfy(1100),
        "->" | "*->" => xfy(1050),
        "," => xfy(1000),
        "=" | "\\=" | "==" | "\\==" | "@<" | "@>" | "@=<" | "@>=" | "=.." | "is" => xfx(700),
        "<" | ">" | "=<" | ">=" | "=:=" | "=\\=" => xfx(700),
        "+" | "-" | "/\\" | "\\/" | "xor" => yfx(500),
        "*" | "/" | "//" | "mod" | "rem" | "div" | "<<" | ">>" => yfx(400),
        "**" => xfx(200),
        "^" | ":" => xfy(200),
        _ => return None,
    })
}

pub fn prefix(name: &str) -> Option<Operator> {
    Some(match name {
        ":-" | "?-" => xfx(1200),
        "dynamic" | "discontiguous" | "multifile" | "initialization" | "table" => xfx(1150),
        // Some Prologs, though not SWI-Prolog, have `not` as an operator, and courses use it.
        "\\+" | "not" => xfy(900),
        "-" | "+" | "\\" => xfy(200),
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
