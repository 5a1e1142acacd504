//! Warnings about what Epilog accepts silently, though it is seldom meant.

use super::calculation::is_built_in;
use super::pasted;
use super::sheet::{SCORE, Sheet, TERMINAL};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::hash::{Map, Set};
use crate::logic::{Clause, Formula, Functor, Symbol, Terms};

const MOST_OF_A_KIND: usize = 8;

/// The warnings about a rulesheet, a few of each code.
#[derive(Default)]
pub struct SheetWarnings(pub Vec<Diagnostic>);

impl SheetWarnings {
    pub fn add(
        &mut self,
        code: Code,
        span: impl Into<Option<Span>>,
        message: impl Into<String>,
        advice: impl Into<String>,
    ) {
        let message = message.into();
        if self.wants(code) && !self.0.iter().any(|other| other.message() == message) {
            self.0.push(Diagnostic::warning(code, span, message).advise(advice));
        }
    }

    fn wants(&self, code: Code) -> bool {
        self.0.iter().filter(|other| other.code() == code).count() < MOST_OF_A_KIND
    }

    /// Adds those that show only in the whole sheet.
    pub fn review(&mut self, sheet: &Sheet, text: &str, terms: &Terms) {
        if let Some(comment) = pasted::swallowing_comment(text) {
            self.add(Code::LostLineBreaks, Span::first(comment), pasted::CAUSE, pasted::ADVICE);
        }
        let fluents = sheet.fluents.iter().copied().collect();
        let mut review = Review { sheet, terms, fluents, warnings: self };
        review.missing_rules();
        review.severed_conditions(text);
        review.undefined_relations();
        review.unread_facts();
        sheet.rules().for_each(|rule| review.early_tests(rule));
        review.unbound_effects();
    }
}

struct Review<'a> {
    sheet: &'a Sheet,
    terms: &'a Terms,
    fluents: Set<Functor>,
    warnings: &'a mut SheetWarnings,
}

impl Review<'_> {
    fn is_known(&self, relation: Functor) -> bool {
        self.sheet.views_of(relation).next().is_some() || self.fluents.contains(&relation)
    }

    fn missing_rules(&mut self) {
        if !self.is_known(TERMINAL) {
            let message = "there is no rule for terminal, so the game ends only where no move is legal";
            self.warnings.add(Code::NoTerminal, None, message, "add one");
        }
        if !self.is_known(SCORE) {
            let message = "there is no rule for goal(Role,Score), so all score 0";
            self.warnings.add(Code::NoScore, None, message, "add one");
        }
    }

    /// Without its `&`, a condition ends the rule, and the next one is read as a fact that holds of anything.
    fn severed_conditions(&mut self, text: &str) {
        let indent = |clause: &Clause| {
            let before = clause.span.map_or("", |span| &text[..span.start as usize]);
            before.bytes().rev().take(200).take_while(|&byte| byte != b'\n').count()
        };
        let mut sentences: Vec<&Clause> = self.sheet.rules().collect();
        sentences.sort_by_key(|clause| clause.span);
        for pair in sentences.windows(2).filter(|pair| pair[0].body.is_some() && pair[1].body.is_none()) {
            if !self.terms.is_ground(pair[1].head) && indent(pair[1]) > indent(pair[0]) {
                let message = "this is read as a fact of its own, which holds whatever its variables are";
                self.warnings.add(Code::StrayText, pair[1].span, message, "is a `&` missing before it?");
            }
        }
    }

    fn undefined_relations(&mut self) {
        let Self { sheet, terms, .. } = *self;
        let mut seen = Set::default();
        for (relation, span) in sheet.asked(terms) {
            let name = terms.name(relation.0);
            let is_defined = is_built_in(name) || self.is_known(relation);
            if is_defined || !seen.insert(relation) || !self.warnings.wants(Code::Undefined) {
                continue;
            }
            let heads = sheet.views.iter().filter_map(|view| terms.functor(view.head));
            let distance = |other: &Functor| {
                let is_close = name.len() < 100 && terms.name(other.0).len().abs_diff(name.len()) <= 1;
                if is_close { strsim::osa_distance(name, terms.name(other.0)) } else { usize::MAX }
            };
            let nearest = heads.chain(sheet.fluents.iter().copied()).min_by_key(distance);
            let advice = match nearest.filter(|other| distance(other) <= usize::from(name.len() > 3)) {
                _ if name.ends_with('.') => "a full stop after a name is part of it; leave it out".into(),
                Some(meant) => format!("did you mean {}?", terms.show_functor(meant)),
                None => "define it, or have init or an operation add it".into(),
            };
            let message =
                format!("nothing defines or adds {}, so it is always false", terms.show_functor(relation));
            self.warnings.add(Code::Undefined, Some(span), message, advice);
        }
    }

    fn unread_facts(&mut self) {
        let Self { sheet, terms, .. } = *self;
        let defined: Map<Symbol, &Clause> =
            sheet.views.iter().rev().filter_map(|view| Some((terms.functor(view.head)?.0, view))).collect();
        let mut built_in: Vec<_> =
            defined.iter().filter(|(name, _)| is_built_in(terms.name(**name))).collect();
        built_in.sort_by_key(|(_, view)| view.span);
        for (name, view) in built_in {
            let name = terms.name(*name);
            let message = format!("{name} is built in, so the sheet's own sentences for it are never used");
            self.warnings.add(Code::BuiltIn, view.span, message, "choose another name");
        }
        for (atom, clause) in sheet.stored(terms) {
            if let Some((name, _)) = terms.parts(atom).filter(|(name, _)| defined.contains_key(name)) {
                let name = terms.name(name);
                let message = format!(
                    "{name} is added to the state here, but only the sheet's own sentences answer for that name"
                );
                self.warnings.add(Code::HiddenFact, clause.span, message, "rename the one or the other");
            }
        }
    }

    /// Conditions run from left to right, so a negation cannot wait for a later one to bind its variable.
    fn early_tests(&mut self, rule: &Clause) {
        let mut bound = self.terms.variables(rule.head);
        for conjunct in rule.conjuncts() {
            if let Formula::Not(_, shared) = conjunct
                && let Some(&early) = shared.iter().find(|number| !bound.contains(number))
            {
                let name = &rule.variables[early as usize];
                let message = format!(
                    "this test runs before anything has bound {name}, so it fails if any value would make it fail"
                );
                let advice = format!("move it behind the condition that binds {name}");
                self.warnings.add(Code::EarlyTest, conjunct.span(), message, advice);
            }
            bound.extend(conjunct.bindable(self.terms));
        }
    }

    fn unbound_effects(&mut self) {
        for operation in &self.sheet.operations {
            let mut bound = self.terms.variables(operation.rule.head);
            bound.extend(operation.rule.body_or_true().bindable(self.terms));
            for effect in &operation.effects {
                if let Some(&free) = self.terms.variables(effect.atom).difference(&bound).next() {
                    let name = &operation.rule.variables[free as usize];
                    let message = format!("neither the move nor a condition binds {name} in this effect");
                    self.warnings.add(Code::UnboundEffect, effect.span, message, "add a condition that does");
                }
            }
        }
    }
}
