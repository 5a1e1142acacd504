//! Answers a goal about a puzzle.

use super::instance::Instance;
use super::plan::PlanText;
use super::puzzle::Puzzle;
use super::simulator::{ActionOutcome, Simulator};
use crate::diagnostic::{Code, Error};
use crate::kb::{Explanation, Reasoner};
use crate::logic::{Clause, Node, Symbol, Term, Terms, Writer};
use crate::stop::Stop;
use crate::syntax::prolog::read_question;

/// The variable that stands for the present situation.
const NOW: &str = "S";
const MOST_EXPLAINED: usize = 5;

/// The response to a query.
pub enum Reply {
    /// Each as `X = a, Y = b`; empty text for a goal without variables that holds.
    /// An explanation, if one was asked for, covers the first few.
    Answers(Vec<String>, Option<Explanation>),
    /// Why the plan to ask after is impossible.
    Rejected(String),
}

/// `found` gets each answer as it is proved, and keeps them only if a limit or an error ends the search.
pub fn query(
    puzzle: &Puzzle,
    goal: &str,
    after: Option<&PlanText>,
    explains: bool,
    found: &mut Vec<String>,
) -> Result<(Reply, Vec<Error>), Error> {
    let (mut theory, binding) = puzzle.knowledge_base()?;
    let question = read_question(&mut theory, "goal", goal)?;
    let respond = || {
        let mut instance = Instance::new(puzzle, Reasoner::new(theory), binding)?;
        let plan = instance.read_plan(puzzle, after.unwrap_or(&PlanText::new("")))?;
        let mut simulator = Simulator::new(&mut instance);
        let reply = match simulator.follow(&plan)?.reason {
            Some(reason) => Reply::Rejected(reason),
            None => answer(simulator, &question, explains, found)?,
        };
        instance.warn_of_prolog(Some(&question));
        Ok((reply, instance.warnings))
    };
    respond().map_err(|stop| puzzle.error(stop))
}

fn answer(
    Simulator { instance, now, .. }: Simulator,
    question: &Clause,
    explains: bool,
    found: &mut Vec<String>,
) -> Result<Reply, Stop> {
    let present = question.variables.iter().position(|name| &**name == NOW);
    let mut states = vec![instance.start.clone(), now.state.clone()];
    for (actions, is_after_now) in situations_in(question, present, instance) {
        let mut simulator = Simulator::new(instance);
        if is_after_now {
            simulator.now = now.clone();
        }
        let mut has_warned = false;
        for (action, step) in actions.into_iter().zip(1..) {
            let ActionOutcome::Refused { reason, .. } = simulator.try_action(action)? else { continue };
            if !std::mem::replace(&mut has_warned, true) {
                let message = format!("this situation cannot be reached, since at step {step} {reason}");
                let warning = Error::new("goal", message).into_warning(Code::NeverPossible);
                simulator.instance.warnings.push(warning);
            }
            simulator.apply(action)?;
        }
        states.push(simulator.now.state);
    }
    let inputs = Vec::from_iter(present.map(|number| (number, now.state.situation())));
    let mut first = Vec::new();
    instance.reasoner.each_answer(question, &inputs, &Vec::from_iter(&states), |answer, terms| {
        found.push(show(answer, question, terms));
        if first.len() < MOST_EXPLAINED {
            first.push(answer);
        }
    })?;
    let explanation = explains
        .then(|| instance.reasoner.why(question, &inputs, &first, &instance.start, now.state.situation()));
    Ok(Reply::Answers(std::mem::take(found), explanation))
}

/// The actions of each situation that the question spells out, and whether they follow `S` rather than `s0`.
fn situations_in(question: &Clause, present: Option<usize>, instance: &Instance) -> Vec<(Vec<Term>, bool)> {
    let reasoner = &instance.reasoner;
    let mut found = Vec::new();
    let terms = reasoner.terms();
    let mut look = |term: Term| {
        let (actions, start) = reasoner.history(term);
        let is_after_now =
            matches!(terms.node(start), Node::Variable(number) if Some(*number as usize) == present);
        let is_spelled_out = (is_after_now || start == instance.start.situation())
            && actions.iter().all(|&action| terms.is_ground(action));
        let is_plain = actions.is_empty();
        if is_spelled_out && !is_plain {
            found.push((actions, is_after_now));
        }
        is_plain
    };
    // A list is a situation only where a predicate takes one.
    let situated = (reasoner.successor() == Symbol::CONS).then(|| reasoner.situated());
    for goal in question.conjuncts() {
        goal.each_atom(&mut |atom, _| match (&situated, terms.functor(atom), terms.arguments(atom).last()) {
            (None, ..) => terms.walk(atom, &mut look),
            (Some(situated), Some(functor), Some(&last)) if situated.contains(&functor) => _ = look(last),
            _ => {}
        });
    }
    found
}

fn show(answer: Term, question: &Clause, terms: &Terms) -> String {
    let name = |variable: Term| match terms.node(variable) {
        Node::Variable(number) => Some(question.variables[*number as usize].to_string()),
        _ => None,
    };
    let pairs = terms.arguments(question.head).iter().zip(terms.arguments(answer));
    let pairs = pairs.map(|(&variable, &value)| (Writer::spaced(terms, &name).term(variable), value));
    let bindings =
        pairs.filter(|(name, _)| name != NOW).map(|(name, value)| format!("{name} = {}", terms.show(value)));
    bindings.collect::<Vec<_>>().join(", ")
}
