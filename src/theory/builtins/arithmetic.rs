//! Prolog's arithmetic, on 64-bit integers and floats.

use std::cmp::Ordering;
use std::f64::consts;

use smallvec::SmallVec;

use crate::logic::{Functor, Node, Symbol, Term, Terms, with_stack};

/// The value of an arithmetic expression.
#[derive(Clone, Copy)]
pub enum Number {
    Integer(i64),
    Float(f64),
}

use Number::{Float, Integer};

impl Number {
    pub fn to_term(self, terms: &mut Terms) -> Term {
        match self {
            Integer(value) => terms.integer(value),
            Float(value) => terms.float(value),
        }
    }

    /// By value, so 1 and 1.0 are equal.
    pub fn compare(self, other: Self) -> Ordering {
        match (self, other) {
            (Integer(x), Integer(y)) => x.cmp(&y),
            _ => self.to_float().partial_cmp(&other.to_float()).unwrap_or(Ordering::Equal),
        }
    }

    fn to_float(self) -> f64 {
        match self {
            Integer(value) => value as f64,
            Float(value) => value,
        }
    }
}

/// Why a function has no value.
enum Undefined {
    UnknownFunction,
    DivisionByZero,
    NoInteger,
    NoFloat,
    FloatArgument,
}

pub fn evaluate(term: Term, terms: &Terms) -> Result<Number, String> {
    let (symbol, arguments) = match terms.node(term) {
        Node::Integer(value) => return Ok(Integer(*value)),
        Node::Float(bits) => return Ok(Float(f64::from_bits(*bits))),
        Node::Variable(_) | Node::Opaque(_) => {
            return Err("arithmetic needs a number here, but a variable is unbound".into());
        }
        Node::Text(_) => return Err("arithmetic needs a number here, not a string".into()),
        Node::Compound(Symbol::CONS, _) => return Err("arithmetic needs a number here, not a list".into()),
        Node::Compound(symbol, arguments) => (*symbol, arguments),
    };
    let values = arguments.iter().map(|&argument| with_stack(|| evaluate(argument, terms)));
    let values = values.collect::<Result<SmallVec<[Number; 2]>, String>>()?;
    let name = terms.name(symbol);
    apply(name, &values).map_err(|cause| match cause {
        Undefined::UnknownFunction => {
            let name = terms.show_functor(Functor(symbol, arguments.len()));
            format!("{name} is neither a number nor a supported arithmetic function")
        }
        Undefined::DivisionByZero => "division by zero".into(),
        Undefined::NoInteger => format!("the result of {name} is not a 64-bit integer"),
        Undefined::NoFloat => format!("the result of {name} is undefined or too large"),
        Undefined::FloatArgument => format!("{name} takes only integers"),
    })
}

fn apply(name: &str, values: &[Number]) -> Result<Number, Undefined> {
    match (name, values) {
        ("+", &[x]) => return Ok(x),
        ("min" | "max", &[x, y]) => {
            let is_first = match (x.compare(y), x) {
                (Ordering::Equal, _) => matches!(x, Float(_)),
                (order, _) => order.is_lt() == (name == "min"),
            };
            return Ok(if is_first { x } else { y });
        }
        ("/" | "//" | "div" | "mod" | "rem", &[_, y]) if y.to_float() == 0.0 => {
            return Err(Undefined::DivisionByZero);
        }
        // These leave the integers where they must.
        ("/", &[Integer(x), Integer(y)]) if x.wrapping_rem(y) != 0 => return on_floats(name, values),
        ("^" | "**", &[Integer(x), Integer(..0)]) if x.unsigned_abs() != 1 => return on_floats(name, values),
        // SWI-Prolog gives an integer for these, even if the other argument is a float.
        ("^" | "**", &[_, y]) if y.to_float() == 0.0 => return Ok(Integer(1)),
        ("^" | "**", &[Integer(1), _]) => return Ok(Integer(1)),
        ("^" | "**", &[Integer(0), y]) if y.to_float() > 0.0 => return Ok(Integer(0)),
        _ => {}
    }
    let integers = values.iter().map(|&value| if let Integer(value) = value { Some(value) } else { None });
    let integers: Option<SmallVec<[i64; 2]>> = integers.collect();
    if let Some(result) = integers.and_then(|integers| on_integers(name, &integers)) {
        return result.map(Integer).ok_or(Undefined::NoInteger);
    }
    on_floats(name, values).map_err(|cause| match cause {
        Undefined::UnknownFunction if on_integers(name, &vec![1; values.len()]).is_some() => {
            Undefined::FloatArgument
        }
        cause => cause,
    })
}

/// None for a function that gives no integers, and Some(None) for a result that does not fit.
fn on_integers(name: &str, values: &[i64]) -> Option<Option<i64>> {
    Some(match (name, values) {
        ("-", &[x]) => x.checked_neg(),
        ("abs", &[x]) => x.checked_abs(),
        ("sign", &[x]) => Some(x.signum()),
        ("\\", &[x]) => Some(!x),
        ("msb", &[x]) => x.checked_ilog2().map(i64::from),
        ("popcount", &[x]) => Some(x.count_ones().into()),
        ("integer" | "round" | "truncate" | "floor" | "ceiling" | "float_integer_part", &[x]) => Some(x),
        ("float_fractional_part", [_]) => Some(0),
        ("+", &[x, y]) => x.checked_add(y),
        ("-", &[x, y]) => x.checked_sub(y),
        ("*", &[x, y]) => x.checked_mul(y),
        ("/" | "//", &[x, y]) => x.checked_div(y),
        ("rem", &[x, y]) => x.checked_rem(y),
        ("mod", &[x, y]) => modulo(x, y),
        ("div", &[x, y]) => modulo(x, y).and_then(|rest| x.checked_sub(rest)?.checked_div(y)),
        ("^" | "**", &[x @ (1 | -1), y]) => Some(if y % 2 == 0 { 1 } else { x }),
        ("^" | "**", &[x, y]) => u32::try_from(y).ok().and_then(|y| x.checked_pow(y)),
        ("/\\", &[x, y]) => Some(x & y),
        ("\\/", &[x, y]) => Some(x | y),
        ("xor", &[x, y]) => Some(x ^ y),
        ("<<", &[x, y]) => shifted_left(x, y),
        (">>", &[x, y]) => shifted_left(x, y.saturating_neg()),
        ("gcd", &[x, y]) => i64::try_from(gcd(x.unsigned_abs(), y.unsigned_abs())).ok(),
        _ => return None,
    })
}

fn on_floats(name: &str, values: &[Number]) -> Result<Number, Undefined> {
    let values: SmallVec<[f64; 2]> = values.iter().map(|value| value.to_float()).collect();
    let whole = |value: f64| i64::try_from(value as i128).map(Integer).map_err(|_| Undefined::NoInteger);
    let result = match (name, &values[..]) {
        ("inf", []) => return Ok(Float(f64::INFINITY)),
        ("integer" | "round", &[x]) => return whole(x.round()),
        ("truncate", &[x]) => return whole(x.trunc()),
        ("floor", &[x]) => return whole(x.floor()),
        ("ceiling", &[x]) => return whole(x.ceil()),
        ("pi", []) => consts::PI,
        ("e", []) => consts::E,
        ("epsilon", []) => f64::EPSILON,
        ("float", &[x]) => x,
        ("sign", &[0.0]) => 0.0,
        ("-", &[x]) => -x,
        ("abs", &[x]) => x.abs(),
        ("sign", &[x]) => x.signum(),
        ("float_integer_part", &[x]) => x.trunc(),
        ("float_fractional_part", &[x]) => x.fract(),
        ("sqrt", &[x]) => x.sqrt(),
        ("exp", &[x]) => x.exp(),
        ("log", &[x]) => x.ln(),
        ("log10", &[x]) => x.log10(),
        ("sin", &[x]) => x.sin(),
        ("cos", &[x]) => x.cos(),
        ("tan", &[x]) => x.tan(),
        ("asin", &[x]) => x.asin(),
        ("acos", &[x]) => x.acos(),
        ("atan", &[x]) => x.atan(),
        ("atan" | "atan2", &[y, x]) => y.atan2(x),
        ("+", &[x, y]) => x + y,
        ("-", &[x, y]) => x - y,
        ("*", &[x, y]) => x * y,
        ("/", &[x, y]) => x / y,
        ("^" | "**", &[x, y]) => x.powf(y),
        _ => return Err(Undefined::UnknownFunction),
    };
    let has_overflowed = result.is_infinite() && values.iter().all(|value| value.is_finite());
    if result.is_nan() || has_overflowed { Err(Undefined::NoFloat) } else { Ok(Float(result)) }
}

/// The remainder that has the sign of the divisor.
fn modulo(x: i64, y: i64) -> Option<i64> {
    x.checked_rem(y).map(|rest| if rest != 0 && (rest < 0) != (y < 0) { rest + y } else { rest })
}

/// A negative count shifts to the right.
fn shifted_left(x: i64, count: i64) -> Option<i64> {
    let bits = count.unsigned_abs().min(64);
    i64::try_from(if count < 0 { i128::from(x) >> bits } else { i128::from(x) << bits }).ok()
}

fn gcd(x: u64, y: u64) -> u64 {
    if y == 0 { x } else { gcd(y, x % y) }
}
