//! A sentence as a view or as operations, with its conditions as formulas.

use super::calculation::{is_built_in, is_calculation, is_function};
use super::parser::SheetSentence;
use super::sheet::{Effect, Operation, Sheet};
use super::warnings::SheetWarnings;
use crate::diagnostic::{Code, Span};
use crate::limits::{NESTING, NESTING_TOO_DEEP};
use crate::logic::{Clause, Formula, Symbol, Term, Terms, with_stack};
use crate::syntax::Mistake;

/// Adds one sentence to a sheet, as a view or as operations.
pub struct SentenceReader<'a> {
    pub sentence: SheetSentence,
    pub terms: &'a mut Terms,
    pub sheet: &'a mut Sheet,
    pub warnings: &'a mut SheetWarnings,
}

impl SentenceReader<'_> {
    pub fn read(mut self) -> Result<(), Mistake> {
        let SheetSentence { term, offset, .. } = self.sentence;
        match self.terms.parts(term) {
            Some((Symbol::DOES, &[head, effects])) => return self.operation(head, &[], effects),
            Some((Symbol::DEFINES, _)) => {
                return Err(Mistake::new(offset, "a function definition, with `:=`, is not supported"));
            }
            Some((Symbol::NECK, &[head, body])) => {
                let body = self.formula(body)?;
                let view = self.clause(head, Some(body))?;
                self.sheet.views.push(view);
            }
            Some((Symbol::AND | Symbol::OR | Symbol::NOT, _)) => {
                let message = "these conditions belong to no rule, and are passed over";
                let advice = "is a `&` or a `:-` missing before them?";
                self.warnings.add(Code::StrayText, Span::first(offset), message, advice);
            }
            None => {
                let message = "this is no sentence, and is passed over";
                let advice = "put `%` before a title or a remark";
                self.warnings.add(Code::StrayText, self.span_of(term), message, advice);
            }
            _ => {
                let fact = self.clause(term, None)?;
                self.sheet.views.push(fact);
            }
        }
        Ok(())
    }

    fn clause(&mut self, head: Term, body: Option<Formula>) -> Result<Clause, Mistake> {
        self.require_name(head)?;
        let variables = self.sentence.variables.as_slice().into();
        let span = Some(Span::first(self.sentence.offset));
        Ok(match body {
            Some(body) => Clause { span, ..Clause::rule(head, body, variables, self.terms) },
            None => Clause { span, variables, ..Clause::fact(head) },
        })
    }

    fn require_name(&self, term: Term) -> Result<(), Mistake> {
        let message = match self.terms.parts(term).map(|parts| parts.0) {
            Some(Symbol::NECK | Symbol::DOES | Symbol::DEFINES) => "a rule cannot stand inside another",
            Some(Symbol::CAUSES) => "`==>` belongs in an operation: move :: conditions ==> effects",
            Some(Symbol::AND | Symbol::OR | Symbol::NOT) => {
                "`&`, `|` and `~` belong after the `:-` of a rule, or the `::` of an operation"
            }
            Some(Symbol::CONS | Symbol::NIL) => "expected a relation, not a list",
            Some(_) => return Ok(()),
            None if self.terms.is_variable(term) => {
                "expected a relation, but a word with a capital is a variable"
            }
            None => "expected a relation, not a number or a string",
        };
        Err(self.mistake(term, message))
    }

    /// Each `==>` among the effects starts an operation of its own, with the conditions so far.
    fn operation(&mut self, head: Term, conditions: &[Formula], effects: Term) -> Result<(), Mistake> {
        let is_conditional =
            |effects: Term, terms: &Terms| matches!(terms.parts(effects), Some((Symbol::CAUSES, _)));
        let mut plain = Vec::new();
        for effect in self.joined_by(Symbol::AND, "and", effects) {
            let (atom, is_added) = match self.terms.parts(effect) {
                Some((Symbol::CAUSES, &[more, effects])) => {
                    let conditions = [conditions, self.formula(more)?.conjuncts()].concat();
                    if conditions.len() > NESTING && is_conditional(effects, self.terms) {
                        return Err(Mistake::new(self.sentence.offset, NESTING_TOO_DEEP));
                    }
                    with_stack(|| self.operation(head, &conditions, effects))?;
                    continue;
                }
                Some((Symbol::TRUE, [])) => continue,
                Some((Symbol::NOT | Symbol::NOT_WORD, &[atom])) => (atom, false),
                _ => (effect, true),
            };
            if !self.terms.is_variable(atom) {
                self.require_name(atom)?;
            }
            plain.push(Effect { atom, is_added, span: self.span_of(atom) });
        }
        let is_only_a_frame = plain.is_empty() && is_conditional(effects, self.terms);
        if !is_only_a_frame {
            let rule = self.clause(head, Some(Formula::And(conditions.to_vec())))?;
            self.sheet.operations.push(Operation { rule, effects: plain });
        }
        Ok(())
    }

    /// The parts of `a & b`, which may also be written `and(a,b)`.
    fn joined_by(&self, link: Symbol, word: &str, whole: Term) -> Vec<Term> {
        let mut parts = Vec::new();
        self.terms.walk(whole, |term| {
            let is_joint =
                self.terms.parts(term).is_some_and(|(name, _)| name == link || self.terms.name(name) == word);
            if !is_joint {
                parts.push(term);
            }
            is_joint
        });
        parts
    }

    fn formula(&mut self, term: Term) -> Result<Formula, Mistake> {
        let mut conjuncts = Vec::new();
        for conjunct in self.joined_by(Symbol::AND, "and", term) {
            with_stack(|| self.add_conjunct(conjunct, &mut conjuncts))?;
        }
        Ok(Formula::all(conjuncts))
    }

    fn add_conjunct(&mut self, term: Term, conjuncts: &mut Vec<Formula>) -> Result<(), Mistake> {
        let span = self.span_of(term);
        let arguments = self.terms.arguments(term).to_vec();
        let name = self.terms.parts(term).map_or("", |(name, _)| self.terms.name(name)).to_owned();
        let conjunct = match (&name[..], &arguments[..]) {
            ("true", []) => return Ok(()),
            ("true", [_]) => {
                let message = "true(…) is classic GDL; a rulesheet asks for a fact by its own name, and has operations for `next`";
                return Err(self.mistake(term, message));
            }
            ("false", []) => Formula::FALSE,
            _ if self.terms.is_variable(term) => {
                let message = "a variable is no condition, so this rule never holds";
                let advice = "a relation's name starts with a small letter";
                self.warnings.add(Code::StrayText, span, message, advice);
                Formula::FALSE
            }
            ("\\+" | "not", &[negated]) => self.formula(negated)?.negated(),
            (";" | "or", _) => {
                let branches = self.joined_by(Symbol::OR, "or", term).into_iter();
                Formula::Or(branches.map(|branch| self.formula(branch)).collect::<Result<_, _>>()?)
            }
            ("same", &[left, right]) => Formula::equation(left, right, span, self.terms),
            ("distinct", &[left, right]) => Formula::equation(left, right, span, self.terms).negated(),
            ("countofall" | "setofall", &[_, goal, _]) => {
                Formula::FindAll(term, Box::new(self.formula(goal)?), Vec::new())
            }
            ("evaluate", &[expression, result]) => {
                let expression = self.hoisted(expression, conjuncts)?;
                Formula::Atom(self.terms.named("evaluate", &[expression, result]), span)
            }
            _ if is_built_in(&name) && !is_calculation(&name) => {
                return Err(self.mistake(term, format!("{name} has the wrong number of arguments here")));
            }
            _ => self.require_name(term).map(|()| Formula::Atom(term, span))?,
        };
        conjuncts.push(conjunct);
        Ok(())
    }

    /// The expression with a variable for each part that asks a question. The questions go before it.
    fn hoisted(&mut self, expression: Term, before: &mut Vec<Formula>) -> Result<Term, Mistake> {
        let Some((symbol, arguments)) = self.terms.parts(expression) else { return Ok(expression) };
        let name = self.terms.name(symbol).to_owned();
        let mut arguments = arguments.to_vec();
        if is_function(&name) {
            for argument in &mut arguments {
                *argument = with_stack(|| self.hoisted(*argument, before))?;
            }
            return Ok(self.terms.compound(symbol, &arguments));
        }
        let value = self.terms.variable(self.sentence.variables.len());
        if name == "choose" && arguments.len() == 2 {
            return Err(self.mistake(expression, "choose is not supported: it draws an answer by lot"));
        }
        if !matches!((&name[..], arguments.len()), ("countofall" | "setofall", 2) | ("if", 1..)) {
            return Ok(expression);
        }
        self.sentence.variables.push(format!("Value{}", self.sentence.variables.len()).into());
        let question = match (&name[..], &arguments[..]) {
            ("if", cases) => {
                cases.chunks(2).try_rfold(Formula::FALSE, |otherwise: Formula, case: &[Term]| {
                    let then = self.terms.named("evaluate", &[case[case.len() - 1], value]);
                    let then = with_stack(|| self.formula(then))?;
                    let [test, _] = *case else { return Ok(then) };
                    Ok(Formula::conditional(self.formula(test)?, then, otherwise))
                })?
            }
            _ => {
                let call = self.terms.compound(symbol, &[arguments[0], arguments[1], value]);
                self.formula(call)?
            }
        };
        before.push(question);
        Ok(value)
    }

    fn mistake(&self, term: Term, message: impl Into<String>) -> Mistake {
        Mistake::new(self.sentence.place_of(term), message)
    }

    fn span_of(&self, term: Term) -> Span {
        Span::first(self.sentence.place_of(term))
    }
}
