//! Terms and formulas as Prolog text that reads back as the same term.

use std::fmt::Write;

use super::operators::{ARGUMENT, CLAUSE, Operator, hyphenated_word, is_symbolic, is_wordlike, starts_atom};
use super::{Clause, Dialect, Formula, Functor, Node, Symbol, Term, Terms, with_stack};
use crate::hash::Map;
use crate::watch;

/// Writes one term or formula as Prolog text.
pub struct Writer<'a> {
    terms: &'a Terms,
    /// Text that stands in for a term: a variable's name or value, or `S` for a long situation.
    stand_in: &'a dyn Fn(Term) -> Option<String>,
    comma: &'static str,
    dialect: Dialect,
    text: String,
}

impl Terms {
    /// As Prolog's `writeq` prints an argument: `push(loc3-2,west)`.
    pub fn show(&self, term: Term) -> String {
        self.show_in(self.dialect, term)
    }

    /// As [`Self::show`]. Only in Prolog does a hyphenated name get quotes.
    pub fn show_in(&self, dialect: Dialect, term: Term) -> String {
        Writer { terms: self, stand_in: &|_| None, comma: ",", dialect, text: String::new() }.term(term)
    }

    fn spelling(&self, name: &str, dialect: Dialect) -> String {
        let is_one_word =
            self.has_hyphenated_names && dialect == Dialect::Logic && name.starts_with(starts_atom);
        if is_one_word && hyphenated_word(name) == name { name.into() } else { quoted_if_needed(name) }
    }

    /// The term with `_` for each variable, such as `push(_, west)`.
    pub fn show_pattern(&self, term: Term) -> String {
        Writer::spaced(self, &|part| self.is_variable(part).then(|| "_".into())).term(term)
    }

    pub fn show_functor(&self, functor: Functor) -> String {
        let Functor(name, arity) = self.shown_functor(functor);
        format!("{}/{arity}", self.spelling(self.name(name), self.dialect))
    }
}

impl Clause {
    /// One of its terms, with the names that its variables have.
    pub fn show(&self, term: Term, terms: &Terms) -> String {
        Writer::spaced(terms, &|term| self.variable_name(term, terms)).term(term)
    }

    pub fn show_formula(&self, formula: &Formula, terms: &Terms) -> String {
        Writer::spaced(terms, &|term| self.variable_name(term, terms)).formula(formula)
    }

    /// The whole clause in Prolog, with its full stop.
    pub fn to_prolog(&self, terms: &Terms) -> String {
        let names = self.prolog_variables(terms);
        let name = |term: Term| {
            if let Node::Variable(number) = *terms.node(term) {
                Some(names[number as usize].clone())
            } else {
                None
            }
        };
        let writer = || Writer { dialect: Dialect::Prolog, ..Writer::spaced(terms, &name) };
        let head = writer().term(self.head);
        match &self.body {
            Some(body) => format!("{head} :- {}.", writer().formula(body)),
            None => format!("{head}."),
        }
    }

    /// Logic has variables such as `s'`, and may use one name for several. Prolog needs a capital and a name for each.
    fn prolog_variables(&self, terms: &Terms) -> Vec<String> {
        if terms.dialect == Dialect::Prolog {
            return self.variables.iter().map(|name| name.to_string()).collect();
        }
        let mut uses = vec![0; self.variables.len()];
        let mut count = |term: Term| terms.each_variable(term, &mut |number| uses[number as usize] += 1);
        count(self.head);
        self.body_or_true().each_term(&mut count);
        let mut taken = Map::<String, usize>::default();
        let rename = |(written, uses): (&str, usize)| {
            let letters: String = written.chars().filter(char::is_ascii_alphanumeric).collect();
            let name = match letters.split_at_checked(1) {
                _ if uses == 1 => return "_".into(),
                Some((first, rest)) if first.starts_with(char::is_alphabetic) => first.to_uppercase() + rest,
                _ => "X".into(),
            };
            match *taken.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
                1 => name,
                count => format!("{name}_{count}"),
            }
        };
        self.variables.iter().map(|name| &**name).zip(uses).map(rename).collect()
    }

    fn variable_name(&self, term: Term, terms: &Terms) -> Option<String> {
        let Node::Variable(number) = *terms.node(term) else { return None };
        Some(self.variables[number as usize].to_string())
    }
}

impl<'a> Writer<'a> {
    /// Writes as people do, with a space after each comma.
    pub fn spaced(terms: &'a Terms, stand_in: &'a dyn Fn(Term) -> Option<String>) -> Self {
        Self { terms, stand_in, comma: ", ", dialect: terms.dialect, text: String::new() }
    }

    pub fn term(mut self, term: Term) -> String {
        self.write(term, ARGUMENT);
        self.text
    }

    pub fn formula(mut self, formula: &Formula) -> String {
        match formula.conjuncts() {
            [] => self.write_formula(formula),
            conjuncts => self.write_joined(conjuncts, self.connectives()[0]),
        }
        self.text
    }

    /// And, or and not.
    fn connectives(&self) -> [&'static str; 3] {
        match self.dialect {
            Dialect::Prolog => [", ", " ; ", "\\+ "],
            Dialect::Logic => [" ∧ ", " ∨ ", "¬"],
        }
    }

    fn write_formula(&mut self, formula: &Formula) {
        let [and, or, not] = self.connectives();
        match formula {
            Formula::Atom(term, _) | Formula::FindAll(term, ..) => self.write(*term, 900),
            Formula::Cut => self.text.push('!'),
            Formula::And(parts) if parts.is_empty() => self.text.push_str("true"),
            Formula::Or(parts) if parts.is_empty() => self.text.push_str("fail"),
            Formula::Not(inner, _) => {
                if self.dialect == Dialect::Logic
                    && let Formula::Atom(equation, _) = **inner
                    && let Some((Symbol::EQUALS, &[left, right])) = self.terms.parts(equation)
                {
                    self.write(left, ARGUMENT);
                    self.text.push_str(" ≠ ");
                    return self.write(right, ARGUMENT);
                }
                self.text.push_str(not);
                self.write_formula(inner);
            }
            Formula::And(parts) => self.bracketed(true, |writer| writer.write_joined(parts, and)),
            Formula::Or(parts) => self.bracketed(true, |writer| writer.write_joined(parts, or)),
            Formula::If(parts, _) => self.bracketed(true, |writer| {
                writer.write_joined(&parts[..2], " -> ");
                writer.text.push_str(" ; ");
                writer.write_formula(&parts[2]);
            }),
        }
    }

    fn write_joined(&mut self, parts: &[Formula], separator: &str) {
        for (index, part) in parts.iter().enumerate() {
            self.text.push_str(if index == 0 { "" } else { separator });
            self.write_formula(part);
        }
    }

    /// Loops down last arguments, so that a long situation needs no stack.
    fn write(&mut self, term: Term, mut priority: u32) {
        let mut rest = Some(term);
        let mut unclosed = 0;
        while let Some(term) = rest {
            watch::tick();
            rest = with_stack(|| self.write_up_to_last_argument(term, priority));
            unclosed += usize::from(rest.is_some());
            priority = ARGUMENT;
        }
        self.text.extend(std::iter::repeat_n(')', unclosed));
    }

    fn write_up_to_last_argument(&mut self, term: Term, priority: u32) -> Option<Term> {
        let terms = self.terms;
        match ((self.stand_in)(term), terms.node(term)) {
            (Some(text), _) => self.token(&text),
            (_, Node::Variable(number)) => self.token(&format!("_{number}")),
            (_, Node::Integer(value)) => self.token(&value.to_string()),
            (_, Node::Float(bits)) => self.token(&show_float(f64::from_bits(*bits))),
            (_, Node::Text(text)) => self.token(&quoted(terms.name(*text), '"')),
            (_, Node::Compound(Symbol::CONS, arguments)) if arguments.len() == 2 => self.write_list(term),
            (_, Node::Compound(name, arguments)) => {
                let mut written = arguments.clone();
                if let Some(position) = terms.written_position(Functor(*name, arguments.len())) {
                    written[position..].rotate_right(1);
                }
                return self.write_compound(terms.name(*name), &written, priority);
            }
            (_, Node::Opaque(_)) if terms.state_in(term).is_some() => self.token("S"),
            (_, Node::Opaque(label)) => self.write(*label, priority),
        }
        None
    }

    fn write_compound(&mut self, name: &str, arguments: &[Term], priority: u32) -> Option<Term> {
        let spelling = self.terms.spelling(name, self.dialect);
        let roles = self.terms.operators.roles(name);
        // A name in quotes is never read as an operator.
        let infix = roles.infix.filter(|_| spelling == name || name == ",");
        // `f(x)` is always safe. It is kept for a name that could be read as an operator of another kind.
        let is_unary = self.terms.operators.is_declared(name) && spelling == name && infix.is_none();
        let unary = roles.prefix.xor(roles.postfix).filter(|_| is_unary);
        match (arguments, infix.or(unary)) {
            ([], _) => match name.strip_suffix("()") {
                Some(stem) if stem.starts_with(starts_atom) => self.token(&(quoted_if_needed(stem) + "()")),
                _ => self.token(&spelling),
            },
            (&[inner], _) if name == "{}" => {
                self.text.push('{');
                self.write(inner, CLAUSE);
                self.text.push('}');
            }
            (&[left, right], Some(operator)) if infix.is_some() => {
                self.bracketed(operator.priority > priority, |writer| {
                    writer.write_operand(left, operator.left, |own| own.right);
                    let is_spaced = operator.priority >= 700 && writer.comma != ",";
                    match name {
                        "," => writer.text.push_str(writer.comma),
                        _ if is_spaced || name.starts_with(starts_atom) => {
                            _ = write!(writer.text, " {name} ")
                        }
                        _ => writer.token(name),
                    }
                    writer.write_operand(right, operator.right, |own| own.left);
                });
            }
            (&[operand], Some(operator)) if is_unary => {
                self.bracketed(operator.priority > priority, |writer| {
                    if roles.prefix.is_some() {
                        writer.token(name);
                        writer.text.push(' ');
                        writer.write_operand(operand, operator.right, |own| own.left);
                    } else {
                        writer.write_operand(operand, operator.left, |own| own.right);
                        _ = write!(writer.text, " {name}");
                    }
                });
            }
            ([others @ .., last], _) => {
                self.token(&if matches!(name, "[]" | "{}") { quoted(name, '\'') } else { spelling });
                self.text.push('(');
                for &argument in others {
                    self.write(argument, ARGUMENT);
                    self.text.push_str(self.comma);
                }
                return Some(*last);
            }
        }
        None
    }

    /// An atom that is an operator needs brackets beside another operator. So does an operand whose own operator
    /// is associative towards that one, at the same priority: `near` gives its limit on that side.
    fn write_operand(&mut self, term: Term, priority: u32, near: fn(Operator) -> u32) {
        let Some(Functor(name, arity)) = self.terms.functor(term) else { return self.write(term, priority) };
        let roles = self.terms.operators.roles(self.terms.name(name));
        let own = if arity == 1 { roles.prefix.or(roles.postfix) } else { roles.infix };
        let is_ambiguous = own.is_some_and(|own| near(own) == priority);
        self.bracketed(arity == 0 && roles.is_operator(), |writer| {
            writer.write(term, priority.saturating_sub(is_ambiguous.into()));
        });
    }

    fn write_list(&mut self, list: Term) {
        let (items, tail) = self.terms.unchain(Symbol::CONS, list);
        for (index, &item) in items.iter().enumerate() {
            self.text.push_str(if index == 0 { "[" } else { self.comma });
            self.write(item, ARGUMENT);
        }
        if self.terms.functor(tail) != Some(Functor(Symbol::NIL, 0)) {
            self.text.push('|');
            self.write(tail, ARGUMENT);
        }
        self.text.push(']');
    }

    fn bracketed(&mut self, needed: bool, inside: impl FnOnce(&mut Self)) {
        if !needed {
            return inside(self);
        }
        self.text.push('(');
        inside(self);
        self.text.push(')');
    }

    /// Two symbolic tokens would fuse without a space: `a- -1`.
    fn token(&mut self, token: &str) {
        if self.text.ends_with(is_symbolic) && token.starts_with(is_symbolic) {
            self.text.push(' ');
        }
        self.text.push_str(token);
    }
}

/// With the fewest digits that read back as the same number.
fn show_float(value: f64) -> String {
    if value.is_infinite() {
        return format!("{:?}Inf", value.signum());
    }
    if value == 0.0 || (1e-4..1e15).contains(&value.abs()) {
        return format!("{value:?}");
    }
    let text = format!("{value:e}");
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let point = if digits.contains('.') { "" } else { ".0" };
    let sign = if exponent.starts_with('-') { "" } else { "+" };
    format!("{digits}{point}e{sign}{exponent}")
}

pub fn quoted_if_needed(name: &str) -> String {
    let is_word = name.starts_with(starts_atom) && name.chars().all(is_wordlike);
    let is_sign = !matches!(name, "" | ".") && !name.starts_with("/*") && name.chars().all(is_symbolic);
    if is_word || is_sign || matches!(name, "[]" | "{}" | "!" | ";") {
        name.to_owned()
    } else {
        quoted(name, '\'')
    }
}

fn quoted(text: &str, quote: char) -> String {
    let mut quoted = String::from(quote);
    for c in text.chars() {
        match c {
            _ if c == quote || c == '\\' => quoted.extend(['\\', c]),
            _ if c.is_control() => _ = write!(quoted, "\\x{:X}\\", u32::from(c)),
            _ => quoted.push(c),
        }
    }
    quoted.push(quote);
    quoted
}
