//! Where SWI-Prolog would run a theory otherwise than its logic says. The student must still hand the file in.

mod early;
mod hidden;
mod loops;
mod order;

use self::early::{EarlyTest, TestKind};
use super::draft::{Draft, Drafts};
use super::explored::Explored;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::kb::Reasoner;
use crate::logic::{Clause, Dialect, Functor};
use crate::planner::Graph;
use crate::syntax::prolog::is_reserved;
use crate::theory::ActionTheory;

/// For commands other than `check`, which explore nothing. `question` is a goal that is about to be asked.
pub fn warnings(reasoner: &Reasoner, question: Option<&Clause>) -> Vec<Diagnostic> {
    let program = &reasoner.theory;
    if program.rules.is_datalog() || program.terms.dialect == Dialect::Logic {
        let remarks = program.remarks.iter().filter(|remark| remark.severity() != Severity::Note);
        return remarks.map(|remark| program.locate_with_advice(remark)).collect();
    }
    let theory = ActionTheory::new(program);
    let mut drafts = Drafts::default();
    program.remarks.iter().for_each(|remark| drafts.add(remark.clone().into()));
    names_and_loops(&theory, reasoner, &mut drafts);
    for early in order::early_tests(&theory, question) {
        if early.is_met && early.kind != TestKind::Commitment {
            let hint = " `sitcalc check` tells whether that changes an answer";
            drafts.add(early.draft().diagnostic.followed_by(hint).into());
        }
    }
    drafts.all.iter().map(|draft| program.locate_with_advice(&draft.diagnostic)).collect()
}

/// Has each clause in which a negation may come too early run from left to right, as it does in Prolog.
/// Returns a warning for each that an action or the goal depends on.
pub fn negate_as_prolog_does(reasoner: &mut Reasoner) -> Vec<Diagnostic> {
    if reasoner.theory.rules.is_datalog() || reasoner.theory.terms.dialect == Dialect::Logic {
        return Vec::new();
    }
    let mut theory = ActionTheory::new(&reasoner.theory);
    theory.has_procedures = false;
    let mut early_tests = order::early_tests(&theory, None);
    early_tests.retain(|early| early.kind == TestKind::Negation);
    let in_order = |early: &EarlyTest| Clause { ordered: true, ..early.clause.clone() };
    if !early_tests.is_empty() {
        *reasoner = reasoner.rereading(&Vec::from_iter(early_tests.iter().map(in_order)));
    }
    let warning = |EarlyTest { span, test, variable, .. }: &EarlyTest| {
        let message = format!(
            "unless the program has given {variable} a value, {test} asks whether there is no such {variable} at all, as in Prolog"
        );
        let advice = format!("move the test after a goal that binds {variable}");
        reasoner
            .theory
            .locate_with_advice(&Draft::warning(Code::PrologOrder, *span, message).advise(advice).diagnostic)
    };
    early_tests.iter().filter(|early| early.is_met).take(EarlyTest::MOST).map(warning).collect()
}

pub fn check(theory: &ActionTheory, explored: &Explored, graph: &Graph, drafts: &mut Drafts) {
    names_and_loops(theory, &explored.reasoner, drafts);
    for early in order::early_tests(theory, None).iter().take(EarlyTest::MOST) {
        drafts.add(early.judged(explored, graph));
    }
    if let Some(draft) = hidden::hidden_action(theory, explored, graph) {
        drafts.add(draft);
    }
}

fn names_and_loops(theory: &ActionTheory, reasoner: &Reasoner, drafts: &mut Drafts) {
    for predicate in theory.predicates() {
        let Functor(symbol, arity) = predicate.functor;
        let name = theory.terms.name(symbol);
        if let Some(first) = predicate.clauses().first()
            && is_reserved(name, arity)
        {
            let message = format!("{name}/{arity} is built into SWI-Prolog, which refuses these clauses");
            drafts.add(Draft::warning(Code::ReservedName, first.span, message).advise("choose another name"));
        }
    }
    for draft in loops::left_recursion(theory).into_iter().chain(loops::met_loops(theory, reasoner)) {
        drafts.add(draft);
    }
}
