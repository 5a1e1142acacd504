//! Reads a plan in any form that `solve` prints or that people write.

mod json;
mod printout;
mod section;
mod sok;
mod wrapping;

use std::borrow::Cow;

use self::wrapping::{as_prolog, steps_among_remarks, without_labels};
use super::instance::Instance;
use super::puzzle::Puzzle;
use crate::diagnostic::Error;
use crate::logic::{Functor, Symbol, Term};
use crate::sokoban::formats::{Directions, looks_like_moves, read_directions, read_moves, read_saved_moves};
use crate::sokoban::{Step, lurd};
use crate::syntax::pddl;
use crate::syntax::prolog::read_actions;
use crate::text::{counted, decode};
use crate::theory::{Theory, new_terms};

/// A plan as written, and where it starts.
#[derive(Clone, Copy)]
pub(crate) struct PlanText<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub line: usize,
}

impl<'a> PlanText<'a> {
    /// A plan that comes from no file.
    pub fn new(text: &'a str) -> Self {
        Self { name: "plan", text, line: 1 }
    }
}

/// A plan that has been read, but not yet replayed.
pub(crate) enum ParsedPlan {
    /// Steps whose letter case says whether they push.
    Steps(Vec<Step>),
    /// Steps that do not say whether they push.
    Directions(Vec<Step>),
    Actions(Vec<Term>),
}

impl ParsedPlan {
    pub fn len(&self) -> usize {
        match self {
            Self::Steps(steps) | Self::Directions(steps) => steps.len(),
            Self::Actions(actions) => actions.len(),
        }
    }
}

impl From<Directions> for ParsedPlan {
    fn from(Directions { steps, have_case }: Directions) -> Self {
        if have_case { Self::Steps(steps) } else { Self::Directions(steps) }
    }
}

/// For a game without axioms, whose moves are known by their names in any letter case.
pub(super) fn read_game_moves(puzzle: &Puzzle, plan: &PlanText) -> Result<Vec<String>, Error> {
    let is_known = |word: &str| !word.contains(char::is_uppercase) && !word.contains('(');
    let text = without_labels(&own_part(puzzle, plan)?, &|_| false);
    let mut terms = new_terms();
    let actions = read_actions(&mut terms, plan.name, &as_prolog(&text, &is_known))?;
    Ok(actions.into_iter().map(|action| terms.show(action)).collect())
}

/// What is about this puzzle, if the text is one of `solve`'s outputs. Lines keep their numbers.
fn own_part<'a>(puzzle: &Puzzle, &PlanText { name, text, .. }: &PlanText<'a>) -> Result<Cow<'a, str>, Error> {
    let text = decode(text.as_bytes());
    let sections = json::sections(name, &text)?
        .or_else(|| sok::sections(name, &text, puzzle))
        .or_else(|| printout::sections(&text, puzzle.is_game()));
    match sections {
        Some(sections) => section::plan_for(puzzle, name, sections).map(Cow::Owned),
        None => Ok(text),
    }
}

impl Instance {
    pub(crate) fn read_plan(&mut self, puzzle: &Puzzle, plan: &PlanText) -> Result<ParsedPlan, Error> {
        let is_saved_game = plan.name == puzzle.file() && plan.line > 1;
        if is_saved_game {
            return read_saved_moves(plan.name, plan.text, plan.line).map(ParsedPlan::from);
        }
        let mut text = own_part(puzzle, plan)?;
        if pddl::is_plan(&text) && text.matches(pddl::COST_COMMENT).count() > 1 {
            let message =
                "this has several plans, and does not say which level each is for; give one of them";
            return Err(Error::new(plan.name, message));
        }
        if pddl::is_plan(&text) && self.reasoner.terms().has_hyphenated_names {
            return pddl::read_plan(&mut self.reasoner.theory.terms, plan.name, &text)
                .map(ParsedPlan::Actions);
        }
        if pddl::is_plan(&text) && text.contains(pddl::COST_COMMENT) {
            text = pddl::plan_in_prolog(&text).into();
        }
        let terms = self.reasoner.terms();
        let text = without_labels(&text, &|word| terms.find_symbol(word).is_some());
        if !puzzle.has_own_actions()
            && let Some(directions) = steps_among_remarks(&text)
            && self.is_solved_by(&lurd(&directions.steps))
        {
            return Ok(directions.into());
        }
        let own_line = self.line_for(puzzle, plan.name, &text)?;
        self.parse_plan(puzzle, plan.name, &own_line.unwrap_or(text))
    }

    /// The puzzle's own line, if the text has a plan on each, as the formats `lurd` and `term` do.
    fn line_for(&mut self, puzzle: &Puzzle, name: &str, text: &str) -> Result<Option<String>, Error> {
        let levels = puzzle.levels_in_file();
        let lines = text.lines().count();
        let plans = text.lines().filter(|line| !line.trim().is_empty());
        let index = puzzle.number() - 1;
        let own = || text.lines().nth(index).map(|line| "\n".repeat(index) + line);
        if plans.clone().count() > 1 && plans.clone().all(is_situation) {
            let plans = counted(plans.count(), "plan");
            let in_file = counted(levels, "level");
            let message = format!(
                "there are {plans} here and {in_file} in the file, so it is not clear which is meant"
            );
            return if lines == levels { Ok(own()) } else { Err(Error::new(name, message)) };
        }
        if levels == 1 || lines == 1 || !looks_like_moves(text) || is_wrapped(text) {
            return Ok(None);
        }
        // One plan may run over several lines too, and only a replay tells that from a plan on each.
        let own = own().filter(|_| lines == levels);
        if own.as_ref().is_some_and(|line| self.is_solved_by(line)) {
            return Ok(own);
        }
        if self.is_solved_by(text) {
            return Ok(None);
        }
        if own.is_none() && text.lines().take(levels).any(|line| self.is_solved_by(line)) {
            let message = format!(
                "these {lines} lines look like the plans of several levels, but the file has {levels}; \
                 give one line, or `solve --format json`, which names each level"
            );
            return Err(Error::new(name, message));
        }
        Ok(own)
    }

    fn is_solved_by(&mut self, lurd: &str) -> bool {
        let Ok(steps) = read_moves("plan", lurd, 1) else { return false };
        self.replay(&ParsedPlan::Steps(steps)).is_ok_and(|(verdict, _)| verdict.is_valid())
    }

    fn parse_plan(&mut self, puzzle: &Puzzle, name: &str, text: &str) -> Result<ParsedPlan, Error> {
        let is_lurd = looks_like_moves(text) && !text.trim().is_empty();
        let read_steps = |text: &str| match is_lurd {
            true => read_moves(name, text, 1).map(ParsedPlan::Steps),
            false => read_directions(name, text).map(ParsedPlan::from),
        };
        if !puzzle.has_own_actions() {
            match read_steps(text) {
                Err(_) if !is_lurd && (text.contains('(') || is_situation(text)) => {}
                steps => return steps,
            }
        }
        let terms = &mut self.reasoner.theory.terms;
        let prolog = as_prolog(text, &|word| terms.find_symbol(word).is_some());
        let actions = read_actions(terms, name, &prolog);
        let is_own = |first: &Term| {
            is_named(*first, &self.reasoner.theory)
                || self.reasoner.is_possible(&self.start, *first).unwrap_or(false)
        };
        let has_own_start = actions.as_ref().is_ok_and(|actions| actions.first().is_none_or(is_own));
        if has_own_start || puzzle.is_game() {
            return actions.map(ParsedPlan::Actions);
        }
        if is_lurd {
            return read_steps(text);
        }
        // A situation may have directions for its actions.
        let steps = read_steps(text).or_else(|_| {
            let shown = actions.clone()?.into_iter().map(|action| self.reasoner.terms().show(action) + ",");
            read_steps(&shown.collect::<String>())
        });
        match steps {
            Ok(steps) if self.bind_level().is_ok() => Ok(steps),
            _ => actions.map(ParsedPlan::Actions),
        }
    }
}

/// Whether a Poss axiom or a declaration has this kind of action in its head.
fn is_named(action: Term, Theory { terms, rules, .. }: &Theory) -> bool {
    let clauses = [Functor::POSS, Functor(Symbol::PRIMITIVE_ACTION, 1)].map(|functor| rules.clauses(functor));
    let mut named = clauses.into_iter().flatten().map(|clause| terms.arguments(clause.head)[0]);
    named.any(|named| terms.functor(named) == terms.functor(action))
}

fn is_situation(text: &str) -> bool {
    let text = text.trim().trim_end_matches([' ', '.', ';', ',']);
    let is_closed = text.matches(['(', '[']).count() == text.matches([')', ']']).count();
    let is_list = text.starts_with('[') && text.contains("|[");
    text == "s0" || is_closed && (text.starts_with("do(") || text.starts_with("result(") || is_list)
}

/// Whether the lines are one long text, cut at a fixed width.
fn is_wrapped(text: &str) -> bool {
    const NARROWEST: usize = 40;
    let mut widths = text.trim().lines().map(str::len).rev();
    let last = widths.next().unwrap_or(0);
    let width = widths.next().unwrap_or(0);
    let has_more = widths.clone().next().is_some();
    width >= NARROWEST && last <= width && has_more && widths.all(|other| other == width)
}
