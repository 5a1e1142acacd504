//! Where SWI-Prolog would run a theory otherwise than its logic says. The student must still hand the file in.

mod early;
mod hidden;
mod loops;
mod order;

use self::early::{Early, Kind};
use super::draft::{Draft, Drafts};
use super::outline::Outline;
use crate::diagnostic::{Code, Diagnostic};
use crate::kb::{Reasoner, State};
use crate::logic::Clause;
use crate::planner::Graph;
use crate::syntax::prolog::is_reserved;

/// For commands other than `check`, which explore nothing. `question` is a goal that is about to be asked.
pub fn warnings(reasoner: &Reasoner, question: Option<&Clause>) -> Vec<Diagnostic> {
    let (theory, mut drafts) = (&reasoner.theory, Drafts::default());
    if theory.rules.is_eager {
        return theory.remarks.iter().map(|remark| theory.one_line(remark)).collect();
    }
    let outline = Outline::new(theory, reasoner);
    theory.remarks.iter().for_each(|remark| drafts.add(remark.clone().into()));
    names_and_loops(&outline, reasoner, &mut drafts);
    for early in order::early_tests(&outline, question).into_iter().filter(|early| early.is_met) {
        if early.kind == Kind::Commitment {
            continue;
        }
        drafts.add(
            early
                .draft()
                .diagnostic
                .followed_by(" `sitcalc check` tells whether that changes an answer")
                .into(),
        );
    }
    drafts.all.iter().map(|draft| theory.one_line(&draft.diagnostic)).collect()
}

pub fn check(outline: &Outline, (reasoner, start): (&Reasoner, &State), graph: &Graph, drafts: &mut Drafts) {
    names_and_loops(outline, reasoner, drafts);
    for early in order::early_tests(outline, None).iter().take(Early::MOST) {
        drafts.add(early.judged((reasoner, start), graph));
    }
    if let Some(draft) = hidden::hidden_action(outline, (reasoner, start), graph) {
        drafts.add(draft);
    }
}

fn names_and_loops(outline: &Outline, reasoner: &Reasoner, drafts: &mut Drafts) {
    for predicate in outline.predicates() {
        let (name, arity) = (outline.terms.name(predicate.functor.0), predicate.functor.1);
        if let Some(first) = predicate.clauses().first()
            && is_reserved(name, arity)
        {
            let message = format!("{name}/{arity} is built into SWI-Prolog, which refuses these clauses");
            drafts.add(Draft::warning(Code::ReservedName, first.span, message).advise("choose another name"));
        }
    }
    loops::left_recursion(outline)
        .into_iter()
        .chain(loops::met_loops(outline, reasoner))
        .for_each(|draft| drafts.add(draft));
}
