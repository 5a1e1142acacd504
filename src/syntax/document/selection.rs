//! Decides which of a document's formulas make up its theory.
//!
//! A document also has signatures, examples, repeats and proofs. What is plainly prose is passed over, and whatever
//! else is left out gets a note that says why.

use std::ops::Range;

use super::assertion::{Assertion, Force, Part, assertions, universals};
use super::excerpt::in_document;
use super::expression::{Expression, Shape};
use super::finder::{Passage, PrologRule, unused};
use super::literal_lists::{
    ListClassifier, ListKind, is_about_one_situation, is_list_of_literals, positive_atoms,
};
use super::slips;
use super::vocabulary::Vocabulary;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::hash::Set;

const ONE_SITUATION: &str = "it is about one particular situation, as a step of a proof is";
const IN_A_SENTENCE: &str = "it stands inside a sentence";

/// The assertions that a theory is made of, and what is to be said about choosing them.
pub struct Selection<'d> {
    pub assertions: Vec<Assertion>,
    pub remarks: Vec<Diagnostic>,
    vocabulary: &'d Vocabulary,
    prolog_listings: &'d [Range<usize>],
    /// The fingerprints of the assertions, since a repeated one counts once.
    seen: Set<String>,
    /// The signatures and the axioms that are not used, whose names should still fit those that are.
    left_out: Vec<Expression>,
    has_goal: bool,
}

impl<'d> Selection<'d> {
    pub fn new(vocabulary: &'d Vocabulary, prolog_listings: &'d [Range<usize>]) -> Self {
        Self {
            assertions: Vec::new(),
            remarks: Vec::new(),
            vocabulary,
            prolog_listings,
            seen: Set::default(),
            left_out: Vec::new(),
            has_goal: false,
        }
    }

    /// `has_declarations` says whether the document lists its constants.
    pub fn choose_from(&mut self, passages: Vec<Passage>, has_declarations: bool) {
        let (mut lists, axioms): (Vec<_>, Vec<_>) =
            passages.into_iter().partition(|it| is_list_of_literals(&it.formula));
        axioms.iter().for_each(|passage| self.add_axiom(passage));
        let in_logic: Vec<&Expression> =
            axioms.iter().map(|it| &it.formula).filter(|it| !self.is_prolog(it)).collect();
        self.remarks.extend(slips::drifting_keywords(&in_logic));
        let classifier = ListClassifier::new(self.vocabulary, &self.assertions, &lists, has_declarations);
        // A formula that the prose calls the goal comes before one that might be.
        lists.sort_by_key(|passage| !passage.is_called_a_goal);
        for passage in &lists {
            self.add_list(passage, classifier.kind_of(passage, self.is_prolog(&passage.formula)));
        }
        self.assertions.sort_by_key(|assertion| assertion.head.bytes.start);
        self.remarks.extend(slips::drifting_names(&self.assertions, &self.left_out));
    }

    /// The bytes of the Prolog rules that do not say again what an axiom in logic says. A report often has both versions.
    pub fn needed_rules(&mut self, rules: &[PrologRule]) -> Vec<Range<usize>> {
        let subject = |head: &Expression| match head.is_poss() {
            true => head.parts.first()?.symbol().map(|action| (true, action)),
            false => head.successor().and(head.symbol()).map(|fluent| (false, fluent)),
        };
        let in_logic: Set<(bool, String)> = self
            .assertions
            .iter()
            .filter(|it| !it.is_prolog || it.force == Force::Definition)
            .filter_map(|it| subject(&it.head))
            .collect();
        let mut needed = Vec::new();
        for PrologRule { bytes, head } in rules {
            match head.as_ref().filter(|head| subject(head).is_some_and(|it| in_logic.contains(&it))) {
                Some(head) => {
                    self.leave_out(head, "it is in Prolog, and an axiom in logic is about the same")
                }
                None => needed.push(bytes.clone()),
            }
        }
        needed
    }

    fn add_axiom(&mut self, passage: &Passage) {
        let formula = &passage.formula;
        let is_about_actions = formula.contains(|part| part.is_poss() || part.is_successor());
        let is_worth_a_note = is_about_actions || passage.stands_alone;
        let is_goal =
            passage.is_called_a_goal && !is_about_actions && self.vocabulary.situation_in(formula).is_some();
        let has_no_condition = formula.conjuncts().iter().all(|it| it.literal().is_some());
        let reason = match assertions(formula, &self.vocabulary.fluents) {
            _ if self.vocabulary.is_schema(formula) => "it is taken for a general schema",
            Ok(parts) if parts.iter().any(|part| is_about_one_situation(&part.1)) => ONE_SITUATION,
            Ok(_) if has_no_condition && !passage.stands_alone => IN_A_SENTENCE,
            Ok(parts) => {
                self.note_disjunctive_clause(formula);
                return self.add(passage, parts);
            }
            Err(_) if is_goal => return self.add_goal(passage),
            Err(_) if passage.stands_alone && is_disjunction_of_facts(formula) => {
                return self.warn_of_unused(
                    formula,
                    "it is a disjunction of facts",
                    "the initial situation must be known in full: say which of them hold",
                );
            }
            Err(reason) => {
                if is_about_actions && matches!(formula.shape, Shape::Implies | Shape::Equivalent) {
                    self.remarks.extend_from_slice(&passage.repairs);
                    self.left_out.push(formula.clone());
                }
                reason
            }
        };
        if is_worth_a_note {
            self.leave_out(formula, reason);
        }
    }

    fn note_disjunctive_clause(&mut self, formula: &Expression) {
        if formula.shape == Shape::Or && self.is_prolog(formula) {
            let message = "a disjunction is no clause, and Prolog cannot load it";
            let advice = "write `A ; \\+ B` as the rule `A :- B.`, which is how it is read here";
            self.remarks
                .push(Diagnostic::error(Code::DisjunctiveClause, self.span(formula), message).advise(advice));
        }
    }

    fn add_list(&mut self, passage: &Passage, kind: ListKind) {
        let formula = &passage.formula;
        match kind {
            ListKind::Facts => self.add_facts(passage),
            ListKind::Goal => self.add_goal(passage),
            ListKind::LikelyGoal if self.has_goal => {}
            ListKind::LikelyGoal => {
                let message = "nothing is called the goal, so this formula about a situation is taken for it";
                let remark = Diagnostic::warning(Code::AssumedGoal, self.span(formula), message);
                self.remarks.push(remark.advise("write `Goal(s) ≡` before it"));
                self.add_goal(passage);
            }
            ListKind::AlwaysPossible => {
                let poss = positive_atoms(formula)[0].clone();
                self.add(
                    passage,
                    vec![(Force::Definition, poss, Expression::leaf(Shape::And, formula.bytes.clone()))],
                );
            }
            ListKind::FactInASentence => {
                self.warn_of_unused(formula, IN_A_SENTENCE, "if it is a fact, give it a line of its own")
            }
            ListKind::LooseCondition => {
                let advice = "if it is a part of that, put \"and\" or \"or\" before it";
                self.warn_of_unused(formula, "no connective joins it to the axiom above", advice);
            }
            ListKind::StepOfAProof => self.leave_out(formula, ONE_SITUATION),
            ListKind::Prose if passage.stands_alone && !self.is_prolog(formula) => {
                self.left_out.push(formula.clone())
            }
            ListKind::Prose => {}
        }
    }

    fn add_facts(&mut self, passage: &Passage) {
        let atoms = positive_atoms(&passage.formula);
        let is_reported = || self.remarks.iter().any(|remark| remark.code() == Code::JoinedFacts);
        if self.is_prolog(&passage.formula) && atoms.len() > 1 && !is_reported() {
            let remark =
                Diagnostic::error(Code::JoinedFacts, self.span(atoms[0]), "facts are joined by a comma");
            self.remarks.push(remark.advise("end each with a full stop"));
        }
        let fact = |atom: &Expression| {
            (Force::Fact, self.at_the_start(atom), Expression::leaf(Shape::And, atom.bytes.clone()))
        };
        let facts = atoms.into_iter().map(fact).collect();
        self.add(passage, facts);
    }

    /// A fact, with the initial situation in place of any other name for a situation.
    fn at_the_start(&mut self, atom: &Expression) -> Expression {
        let mut fact = atom.clone();
        if let Some(name) = self.vocabulary.situation_in(atom).and_then(Expression::name) {
            let message = format!("the initial situation is s0, not {name}");
            if !self.remarks.iter().any(|remark| remark.message() == message) {
                self.remarks.push(
                    Diagnostic::error(Code::InitialSituation, self.span(atom), message)
                        .advise("end each initial fact with s0"),
                );
            }
            fact.parts.last_mut().into_iter().for_each(|last| last.shape = Shape::Name("s0".into()));
        }
        fact
    }

    fn add_goal(&mut self, passage: &Passage) {
        let mut formula = &passage.formula;
        let Some(situation) = self.vocabulary.situation_in(formula).cloned() else { return };
        let mut condition = formula.clone();
        // In "there is a situation in which…", that situation is the end of the plan.
        if let Shape::Exists(names) = &formula.shape {
            let others = names.iter().filter(|&name| Some(&**name) != situation.name()).cloned().collect();
            condition.shape = Shape::Exists(others);
            formula = &formula.parts[0];
        }
        let head = Expression {
            shape: Shape::Application("goal".into()),
            parts: vec![situation],
            bytes: formula.bytes.clone(),
        };
        if self.has_goal {
            return self.leave_out(&passage.formula, "the document already has a goal");
        }
        self.add(passage, vec![(Force::Definition, head, condition)]);
    }

    fn add(&mut self, passage: &Passage, parts: Vec<Part>) {
        let formula = &passage.formula;
        let before = self.assertions.len();
        let quantified = universals(formula);
        for (force, head, condition) in parts {
            let is_goal = head.symbol().is_some_and(|name| name == "goal");
            let universals =
                if is_goal && head.bytes == formula.bytes { Vec::new() } else { quantified.clone() };
            let assertion = Assertion {
                force,
                head,
                condition,
                universals,
                bytes: formula.bytes.clone(),
                is_prolog: self.is_prolog(formula),
            };
            if self.seen.insert(assertion.fingerprint()) {
                self.has_goal |= is_goal;
                self.assertions.push(assertion);
            }
        }
        if self.assertions.len() > before {
            self.remarks.extend_from_slice(&passage.repairs);
            self.remarks.extend(slips::in_formula(formula));
        }
    }

    fn is_prolog(&self, formula: &Expression) -> bool {
        let after = self.prolog_listings.partition_point(|listing| listing.end <= formula.bytes.start);
        self.prolog_listings.get(after).is_some_and(|listing| listing.contains(&formula.bytes.start))
    }

    fn span(&self, expression: &Expression) -> Span {
        in_document(expression.bytes.clone())
    }

    fn leave_out(&mut self, formula: &Expression, reason: &str) {
        self.remarks.push(unused(self.span(formula), reason));
    }

    /// For a formula that may well be meant to be used.
    fn warn_of_unused(&mut self, formula: &Expression, reason: &str, advice: &str) {
        self.remarks
            .push(unused(self.span(formula), reason).into_warning(Code::UnusedFormula).advise(advice));
    }
}

fn is_disjunction_of_facts(formula: &Expression) -> bool {
    let is_fact = |part: &&Expression| {
        part.is_atom() && !part.contains(|it| it.is_situation_variable() || it.is_successor())
    };
    formula.shape == Shape::Or
        && formula.parts.iter().flat_map(Expression::conjuncts).all(|part| is_fact(&part))
}
