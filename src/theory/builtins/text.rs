//! The built-in predicates that spell out atoms, numbers and strings, and put them together again.

use super::functions::{Computed, FunctionResult, list_items, needs};
use crate::logic::{Node, Symbol, Term, Terms};

const LONGEST_TEXT: usize = 1 << 16;

/// One way in which a text is a term.
#[derive(Clone, Copy)]
pub enum Form {
    Atom,
    String,
    Chars,
    Codes,
    Number,
    /// A number if the text spells one, and else an atom.
    NumberOrAtom,
}

impl Form {
    fn term(self, text: &str, terms: &mut Terms) -> Result<Term, String> {
        if text.len() > LONGEST_TEXT {
            return Err("would make a text longer than the limit of 65,536 bytes".into());
        }
        Ok(match self {
            Self::Atom => terms.named(text, &[]),
            Self::String => terms.string(text),
            Self::Chars => terms.chars(text),
            Self::Codes => terms.codes(text),
            Self::Number => number(text.trim_start(), terms).ok_or("needs the spelling of a number")?,
            Self::NumberOrAtom => number(text, terms).unwrap_or_else(|| terms.named(text, &[])),
        })
    }
}

/// The text of an atom, a number or a string.
fn spelling(term: Term, terms: &Terms) -> Result<String, String> {
    match terms.node(term) {
        Node::Compound(name, arguments) if arguments.is_empty() && *name != Symbol::NIL => {
            Ok(terms.name(*name).to_owned())
        }
        Node::Text(text) => Ok(terms.name(*text).to_owned()),
        Node::Integer(_) | Node::Float(_) => Ok(terms.show(term)),
        _ => Err(needs("an atom, a number or a string", term, terms)),
    }
}

/// As [`spelling`], or the text of a list of characters or codes.
fn text_of(term: Term, terms: &Terms) -> Result<String, String> {
    let Some(items) = terms.items(term) else { return spelling(term, terms) };
    let character = |item: Term| match terms.node(item) {
        &Node::Integer(code) => char::from_u32(code.try_into().ok()?),
        _ => terms.atom_name(item)?.parse().ok(),
    };
    items.into_iter().map(|item| character(item).ok_or_else(|| needs("a character", item, terms))).collect()
}

/// A decimal number with an optional sign.
fn number(text: &str, terms: &mut Terms) -> Option<Term> {
    if let Ok(value) = text.parse() {
        return Some(terms.integer(value));
    }
    let is_digit = |c: char| c.is_ascii_digit();
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let is_float =
        unsigned.contains(['.', 'e', 'E']) && unsigned.split('.').all(|part| part.starts_with(is_digit));
    let value = text.parse().ok().filter(|value: &f64| is_float && value.is_finite())?;
    Some(terms.float(value))
}

/// For a predicate whose two arguments are one text in these forms.
pub fn convert(forms: [Form; 2], terms: &mut Terms, arguments: &[Term]) -> Computed {
    let (position, text) = if terms.is_variable(arguments[0]) {
        (0, text_of(arguments[1], terms)?)
    } else {
        (1, spelling(arguments[0], terms)?)
    };
    result(position, forms[position], &text, terms, arguments)
}

/// SWI-Prolog also takes a result that is given as the same text in another form, such as `12` for `'12'`.
/// The planner could not list all of those, so it is refused.
fn result(position: usize, form: Form, text: &str, terms: &mut Terms, arguments: &[Term]) -> Computed {
    let term = form.term(text, terms)?;
    let given = arguments[position];
    if given != term && text_of(given, terms).is_ok_and(|other| other == text) {
        let [term, given] = [term, given].map(|it| terms.show(it));
        return Err(format!("makes {term:.60}, and taking {given:.60} for that is not supported"));
    }
    Ok(FunctionResult::at(position, term))
}

/// `atom_number/2` and `number_string/2`, which fail where the text is no number. `at` is the position of the text.
pub fn parse_number(at: usize, form: Form, terms: &mut Terms, arguments: &[Term]) -> Computed {
    if terms.is_variable(arguments[at]) {
        return Ok(FunctionResult::at(at, form.term(&spelling(arguments[1 - at], terms)?, terms)?));
    }
    let text = spelling(arguments[at], terms)?;
    Ok(number(&text, terms).map_or(FunctionResult::Holds(false), |number| FunctionResult::at(1 - at, number)))
}

pub fn change_case(change: fn(&str) -> String, terms: &mut Terms, arguments: &[Term]) -> Computed {
    result(1, Form::Atom, &change(&spelling(arguments[0], terms)?), terms, arguments)
}

pub fn atom_length(terms: &mut Terms, arguments: &[Term]) -> Computed {
    let length = text_of(arguments[0], terms)?.chars().count();
    Ok(FunctionResult::at(1, terms.integer(length as i64)))
}

/// With or without a separator. With one, it also splits.
pub fn atomic_list_concat(terms: &mut Terms, arguments: &[Term]) -> Computed {
    let parts = arguments[0];
    let last = arguments.len() - 1;
    let separator = if last == 2 { spelling(arguments[1], terms)? } else { String::new() };
    if !terms.is_ground(parts) && !separator.is_empty() {
        let whole = spelling(arguments[last], terms)?;
        let parts: Vec<Term> = whole.split(&separator).map(|part| terms.named(part, &[])).collect();
        return Ok(FunctionResult::at(0, terms.list(&parts)));
    }
    let mut whole = String::new();
    for (index, part) in list_items(parts, terms)?.into_iter().enumerate() {
        whole += if index == 0 { "" } else { &separator };
        whole += &spelling(part, terms)?;
        if whole.len() > LONGEST_TEXT {
            break;
        }
    }
    result(last, Form::Atom, &whole, terms, arguments)
}
