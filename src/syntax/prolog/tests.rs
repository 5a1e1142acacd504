use super::parser::Parser;
use super::*;
use crate::logic::operators::CLAUSE;
use crate::logic::{Term, Terms};
use crate::theory::{Theory, new_terms};

fn read(terms: &mut Terms, text: &str) -> Term {
    Parser::new(text, terms).sentence(CLAUSE).unwrap().unwrap().0
}

fn load(text: &str) -> Result<(), String> {
    Loader::new(&mut Theory::default()).load("t.pl", text, None).map_err(|error| format!("{error:#}"))
}

fn plan(text: &str) -> Result<Vec<String>, String> {
    let mut terms = new_terms();
    let actions = read_actions(&mut terms, "plan", text).map_err(|error| error.to_string())?;
    Ok(actions.iter().map(|&action| terms.show(action)).collect())
}

#[test]
fn operators_group_as_in_prolog() {
    let mut terms = new_terms();
    for (text, canonical) in [
        ("loc3-2", "-(loc3, 2)"),
        ("cell-2-3", "-(-(cell, 2), 3)"),
        ("a - -1", "-(a, -1)"),
        ("1+2*3-4", "-(+(1, *(2, 3)), 4)"),
        ("2^3^4", "^(2, ^(3, 4))"),
        ("a-(b-c)", "-(a, -(b, c))"),
        ("a :- b, c ; d -> e", ":-(a, ';'(','(b, c), ->(d, e)))"),
        ("\\+ a = b, c", "','(\\+(=(a, b)), c)"),
        ("not a", "not(a)"),
        ("a,(b)", "','(a, b)"),
        ("[a, b | c]", "'[|]'(a, '[|]'(b, c))"),
        ("'it''s' /* so */ = 'it\\'s' % it is", "=('it\\x27\\s', 'it\\47\\s')"),
        ("f(-, 0'a)", "f((-), 97)"),
        ("do(a, do(b, s0, c), d)", "'do'(a, (do(b, s0, c)), d)"),
    ] {
        assert_eq!(read(&mut terms, text), read(&mut terms, canonical), "{text}");
    }
}

#[test]
fn what_is_written_reads_back_the_same() {
    const NAMES: &[&str] = &[
        "a", "-", "+", ",", "=", "mod", "\\+", ":-", "[|]", "[]", "A b", "it's", "é", "\n", ";", "|", "",
        "do", "^", "not", ".", "{}", "table", "~", "km", "then", "before", "x y",
    ];
    fn random(terms: &mut Terms, rng: &mut fastrand::Rng, depth: u32) -> Term {
        if rng.u8(..6) == 0 {
            return if rng.bool() {
                terms.integer(rng.i64(-2..3))
            } else {
                terms.float((rng.f64() - 0.5).powi(rng.i32(-40..40)))
            };
        }
        let arguments: Vec<Term> =
            (0..rng.u32(..=depth.min(3))).map(|_| random(terms, rng, depth - 1)).collect();
        terms.named(NAMES[rng.usize(..NAMES.len())], &arguments)
    }
    let (mut terms, mut rng) = (new_terms(), fastrand::Rng::with_seed(0));
    for (kind, name) in [("fy", "~"), ("yf", "km"), ("yfx", "then"), ("xfy", "before"), ("xfx", "x y")] {
        terms.operators.declare(500, kind, name).unwrap();
    }
    for _ in 0..20_000 {
        let term = random(&mut terms, &mut rng, 4);
        let text = terms.show(term);
        let again = Parser::new(&text, &mut terms).sentence(CLAUSE).map(|read| read.unwrap().0);
        assert_eq!(again.ok(), Some(term), "{text}");
    }
}

#[test]
fn every_mistake_of_a_file_is_reported_in_one_run() {
    let text = "a(1)\nb(2).\nc(3), c(4).\nd :- e(.\nf('x).\nfine.\ng(1r5).\n:- multifile h(a, _).\n:- shell(ls).\nX = Y.\nk :- 1.\n/* open";
    insta::assert_snapshot!(load(text).unwrap_err());
}

#[test]
fn nesting_is_limited_and_length_is_not() {
    let nested = |open: &str, close: &str, depth: usize| {
        format!("p :- {}a{}.", open.repeat(depth), close.repeat(depth))
    };
    for (open, close) in [("f(", ")"), ("(", ")"), ("[", "]"), ("\\+ ", ""), ("", "+1"), ("(a;", ")")] {
        assert_eq!(load(&nested(open, close, 240)), Ok(()), "{open}");
        assert!(load(&nested(open, close, 100_000)).unwrap_err().contains("limit of 500"), "{open}");
    }
    assert_eq!(load(&nested("f(", ")", 500)), Ok(()));
    assert_eq!(load(&nested("do(a,", ")", 100_000)), Ok(()));
    assert_eq!(load(&nested("a,", "", 100_000)), Ok(()));
    assert!(load(&nested("a->a;", "", 100_000)).unwrap_err().contains("limit of 500"));
}

#[test]
fn a_plan_reads_the_same_in_every_form() {
    for text in [
        "do(rest, do(go(a-1), s0))",
        "S = result(rest, result(go(a-1), s0)).",
        "[go(a-1), rest]",
        "go(a-1), rest",
        "go(a-1); rest",
        "go(a-1).\nrest.\n",
        "  1  go(a-1)  % first\n  2  rest",
        "1. go(a-1)\n2) rest",
    ] {
        assert_eq!(plan(text).unwrap(), ["go(a-1)", "rest"], "{text}");
    }
    assert_eq!(plan("s0").unwrap(), [""; 0]);
    assert_eq!(plan("do(a, s)").unwrap_err(), "plan:1:1: the innermost situation must be s0");
    assert_eq!(plan("a\ngo(X)").unwrap_err(), "plan:2:1: step 2 must be an action without variables");
}

#[test]
fn a_swallowed_fact_is_told_from_a_goal_at_the_margin() {
    for (text, line) in [
        ("p(X) :- q(X),\n\n% The start.\nr(a).", Some(1)),
        ("p(X) :-\n  q(X),\n  q(X), % so far\nr(a, _).", Some(3)),
        ("p(X) :- q(X) ;\n\nr(X).", Some(1)),
        ("p(X) :-\n\nr(a).", Some(1)),
        ("p(X) :- q(X),\n% And then.\nr(X).", None),
        ("p(X) :- q(X),\n\n  r(a).", None),
        ("p(X) :-\nq(X),\n\nr(a).", None),
        ("p(X) :- q(X),\n\nr(a),\nr(X).", None),
        ("p(X) :- ( q(X),\n\nr(a) ).", None),
        ("p(X) :- q(X),\n\n!.", None),
        ("p(X) :-\n\nr(X).", None),
        ("p :-\nr(a).", None),
    ] {
        let mut theory = Theory::default();
        Loader::new(&mut theory).load("t.pl", text, None).unwrap();
        assert_eq!(
            theory.remarks.first().and_then(|it| theory.locate_with_advice(it).line()),
            line,
            "{text}"
        );
    }
}

#[test]
fn a_swallowed_rule_is_a_mistake_at_the_comma() {
    let error = load("p(X) :-\nq(X),\nr(X) :- q(X).\nq(a).").unwrap_err();
    assert!(error.starts_with("t.pl:2:5: this clause ends in a comma, so it swallows the next one, r(X);"));
    assert_eq!(error.matches("t.pl").count(), 1);
}
