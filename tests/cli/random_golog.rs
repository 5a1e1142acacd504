//! Random Golog programs about three lamps, against a plain reading of `Do`.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::golog::executions;
use super::*;

const LAMPS: &str = "\
lamp(1). lamp(2). lamp(3).
lit(2, s0).
poss(on(N), S) :- lamp(N), \\+ lit(N, S).
poss(off(N), S) :- lamp(N), lit(N, S).
lit(N, do(A, S)) :- A = on(N) ; lit(N, S), \\+ A = off(N).
proc(darken, ?(-some(n, lit(n))) # pi(n, off(n) : darken)).
";
const LONGEST: usize = 4;

/// A lamp is its number, or 0 for the one that the innermost `pi`, `some` or `all` binds.
enum Test {
    Lit(u8),
    Not(Box<Test>),
    Joined(&'static str, Box<[Test; 2]>),
    Quantified(&'static str, Box<Test>),
}

enum Program {
    Switch(bool, u8),
    Test(Test),
    Sequence(Box<[Program; 2]>),
    Choice(Box<[Program; 2]>),
    If(Test, Box<[Program; 2]>),
    While(Test, Box<Program>),
    Star(Box<Program>),
    Pick(Box<Program>),
    Darken,
}

type History = Vec<(bool, u8)>;
type Next<'a> = &'a mut dyn FnMut(&History, &mut usize) -> ControlFlow<()>;

fn is_lit(lamp: u8, history: &History) -> bool {
    history.iter().rev().find(|action| action.1 == lamp).map_or(lamp == 2, |action| action.0)
}

fn name(lamp: u8) -> String {
    if lamp == 0 { "n".into() } else { lamp.to_string() }
}

impl Test {
    fn random(random: &mut fastrand::Rng, depth: u8, least_lamp: u8) -> Self {
        let kind = if depth == 0 { 0 } else { random.u8(..5) };
        let (connective, quantifier) =
            (random.choice(["&", "v", "=>", "<=>"]), random.choice(["some", "all"]));
        let lamp = random.u8(least_lamp..4);
        let mut part = |least_lamp| Self::random(random, depth - 1, least_lamp);
        match kind {
            2 => Self::Not(part(least_lamp).into()),
            3 => Self::Joined(connective.unwrap(), [part(least_lamp), part(least_lamp)].into()),
            4 => Self::Quantified(quantifier.unwrap(), part(0).into()),
            _ => Self::Lit(lamp),
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Lit(lamp) => format!("lit({})", name(*lamp)),
            Self::Not(inner) => format!("-({})", inner.text()),
            Self::Joined(sign, sides) => format!("({} {sign} {})", sides[0].text(), sides[1].text()),
            Self::Quantified("some", inner) => format!("some(n, lamp(n) & {})", inner.text()),
            Self::Quantified(_, inner) => format!("all(n, lamp(n) => {})", inner.text()),
        }
    }

    fn holds(&self, n: u8, history: &History) -> bool {
        match self {
            Self::Lit(lamp) => is_lit(if *lamp == 0 { n } else { *lamp }, history),
            Self::Not(inner) => !inner.holds(n, history),
            Self::Joined(sign, sides) => {
                match (*sign, sides[0].holds(n, history), sides[1].holds(n, history)) {
                    ("&", left, right) => left && right,
                    ("v", left, right) => left || right,
                    ("=>", left, right) => !left || right,
                    (_, left, right) => left == right,
                }
            }
            Self::Quantified("some", inner) => (1..4).any(|n| inner.holds(n, history)),
            Self::Quantified(_, inner) => (1..4).all(|n| inner.holds(n, history)),
        }
    }
}

impl Program {
    fn random(random: &mut fastrand::Rng, depth: u8, least_lamp: u8) -> Self {
        let kind = random.u8(if depth == 0 { 0..5 } else { 3..14 });
        let (test, switch) =
            (Test::random(random, 2, least_lamp), Self::Switch(random.bool(), random.u8(least_lamp..4)));
        let mut part = |least_lamp| Self::random(random, depth - 1, least_lamp);
        match kind {
            0 => Self::Darken,
            4 => Self::Test(test),
            5 | 6 => Self::Sequence([part(least_lamp), part(least_lamp)].into()),
            7 | 8 => Self::Choice([part(least_lamp), part(least_lamp)].into()),
            9 => Self::If(test, [part(least_lamp), part(least_lamp)].into()),
            10 => Self::While(test, part(least_lamp).into()),
            11 => Self::Star(part(least_lamp).into()),
            12 | 13 => Self::Pick(part(0).into()),
            _ => switch,
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Switch(is_on, lamp) => format!("{}({})", if *is_on { "on" } else { "off" }, name(*lamp)),
            Self::Test(test) => format!("?({})", test.text()),
            Self::Sequence(parts) => format!("({} : {})", parts[0].text(), parts[1].text()),
            Self::Choice(parts) => format!("({} # {})", parts[0].text(), parts[1].text()),
            Self::If(test, parts) => format!("if({}, {}, {})", test.text(), parts[0].text(), parts[1].text()),
            Self::While(test, body) => format!("while({}, {})", test.text(), body.text()),
            Self::Star(body) => format!("star({})", body.text()),
            Self::Pick(body) => format!("pi(n, ?(lamp(n)) : {})", body.text()),
            Self::Darken => "darken".into(),
        }
    }

    /// Depth first, until `next` breaks or the fuel is spent.
    fn each(&self, n: u8, past: &History, fuel: &mut usize, next: Next) -> ControlFlow<()> {
        *fuel = fuel.saturating_sub(1);
        let go_on = ControlFlow::Continue(());
        match self {
            _ if *fuel == 0 => ControlFlow::Break(()),
            &Self::Switch(is_on, lamp) => match if lamp == 0 { n } else { lamp } {
                lamp if is_lit(lamp, past) == is_on => go_on,
                lamp => next(&[&past[..], &[(is_on, lamp)]].concat(), fuel),
            },
            Self::Test(test) => {
                if test.holds(n, past) {
                    next(past, fuel)
                } else {
                    go_on
                }
            }
            Self::Sequence(parts) => {
                parts[0].each(n, past, fuel, &mut |past, fuel| parts[1].each(n, past, fuel, next))
            }
            Self::Choice(parts) => parts.iter().try_for_each(|part| part.each(n, past, fuel, next)),
            Self::If(test, parts) => parts[usize::from(!test.holds(n, past))].each(n, past, fuel, next),
            Self::While(test, _) if !test.holds(n, past) => next(past, fuel),
            Self::While(_, body) | Self::Star(body) => {
                if matches!(self, Self::Star(_)) {
                    next(past, fuel)?;
                }
                body.each(n, past, fuel, &mut |past, fuel| self.each(n, past, fuel, next))
            }
            Self::Pick(body) => (1..4).try_for_each(|n| body.each(n, past, fuel, next)),
            Self::Darken if (1..4).all(|lamp| !is_lit(lamp, past)) => next(past, fuel),
            Self::Darken => Self::Pick(Self::Sequence([Self::Switch(false, 0), Self::Darken].into()).into())
                .each(n, past, fuel, next),
        }
    }

    /// The executions of at most `LONGEST` actions, as a least fixed point.
    fn short_executions(&self, n: u8, past: &History) -> BTreeSet<History> {
        let mut found = BTreeSet::new();
        match self {
            Self::Sequence(parts) => {
                found.extend(
                    parts[0].short_executions(n, past).iter().flat_map(|it| parts[1].short_executions(n, it)),
                );
            }
            Self::Choice(parts) => found.extend(parts.iter().flat_map(|part| part.short_executions(n, past))),
            Self::If(test, parts) => {
                found = parts[usize::from(!test.holds(n, past))].short_executions(n, past)
            }
            Self::Pick(body) => found.extend((1..4).flat_map(|n| body.short_executions(n, past))),
            Self::While(_, body) | Self::Star(body) => {
                let test = |past: &History| {
                    if let Self::While(test, _) = self { Some(test.holds(n, past)) } else { None }
                };
                let mut pending = vec![past.clone()];
                while let Some(past) = pending.pop() {
                    if found.insert(past.clone()) && test(&past) != Some(false) {
                        pending.extend(body.short_executions(n, &past));
                    }
                }
                found.retain(|past| test(past) != Some(true));
            }
            _ => {
                _ = self.each(n, past, &mut 1000, &mut |past, _| {
                    found.extend((past.len() <= LONGEST).then(|| past.clone()));
                    ControlFlow::Continue(())
                });
            }
        }
        found
    }
}

fn text(history: &History) -> String {
    Vec::from_iter(history.iter().map(|&(is_on, lamp)| Program::Switch(is_on, lamp).text())).join(" ")
}

#[test]
fn executions_agree_with_a_plain_reading() {
    let folder = scratch(&[("lamps.pl", LAMPS)]);
    let (mut ending, mut looping) = (0, 0);
    for seed in 0..300 {
        let program = Program::random(&mut fastrand::Rng::with_seed(seed), 4, 1);
        let written = program.text();
        let run = |more: &[&str]| {
            let run =
                run_in(folder.path(), &[&["run", "lamps.pl", &written, "-f", "json"], more].concat(), "");
            (run.code, executions(&run))
        };
        let (mut in_order, mut fuel) = (Vec::new(), 400);
        let ended = program.each(1, &Vec::new(), &mut fuel, &mut |history, _| {
            in_order.extend(Some(text(history)).filter(|it| !in_order.contains(it)));
            ControlFlow::Continue(())
        });
        let (first, all) = (run(&[]), run(&["--all"]));
        assert!(in_order.is_empty() || first.1 == in_order[..1], "{written}: {first:?}");
        if ended.is_continue() {
            assert_eq!(all, (i32::from(in_order.is_empty()), in_order), "{written}");
        }
        *(if ended.is_continue() { &mut ending } else { &mut looping }) += 1;
        let short = program.short_executions(1, &Vec::new());
        let length = |execution: &String| execution.split_whitespace().count();
        let listed: BTreeSet<String> = all.1.iter().filter(|it| length(it) <= LONGEST).cloned().collect();
        let expected: BTreeSet<String> = short.iter().map(text).collect();
        assert!(listed == expected || all.0 == 3 && listed.is_subset(&expected), "{written}: {all:?}");
        assert_eq!(first.0, i32::from(all.1.is_empty()), "{written}");
        if let Some(fewest) = expected.iter().map(length).min() {
            let shortest: BTreeSet<String> = expected.into_iter().filter(|it| length(it) == fewest).collect();
            assert_eq!(BTreeSet::from_iter(run(&["--all", "--shortest"]).1), shortest, "{written}");
            assert!(shortest.contains(&run(&["--shortest"]).1[0]), "{written}");
        }
    }
    assert!(ending > 100 && looping > 30, "{ending} {looping}");
}
