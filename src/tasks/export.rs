//! A puzzle as PDDL.

use super::instance::Instance;
use super::puzzle::Puzzle;
use crate::diagnostic::Error;
use crate::hash::Set;
use crate::kb::GroundTheory;
use crate::limits::FILE_BYTES;
use crate::logic::{Term, Terms};
use crate::planner::strips::{explicit_task, to_strips};
use crate::planner::{BYTES_PER_EFFORT, Cutoff, Graph, costs, explore};
use crate::search::{Budget, Limit};
use crate::stop::Stop;
use crate::syntax::pddl::{self, Pddl};
use crate::syntax::prolog::{lacks_poss, require_goal};
use crate::text::counted;

/// The effort for grounding, and then the states to explore. Grounding may never converge on a finite theory, and
/// a theory that grounds may have too many states to explore, so the two take turns.
const ROUNDS: [(u64, usize); 2] = [(2_000_000, 10_000), (100_000_000, 250_000)];
/// For a theory that makes no new objects, on which grounding converges.
const FULL_EFFORT: u64 = 1_000_000_000;
/// What a byte of output takes while it is written.
const BYTES_PER_OUTPUT_BYTE: usize = 3;

/// What a theory is exported from.
enum Form {
    /// With the reachable states, if they had to be explored.
    Grounded(GroundTheory, Option<Graph>),
    Explicit(Graph),
}

/// `goal` is a goal about `S` in place of `goal(S)`.
pub fn export(puzzle: &Puzzle, goal: Option<&str>, budget: &Budget) -> Result<Pddl, Stop> {
    let mut instance = puzzle.instance_for_plans(goal, Some(budget))?;
    require_goal(&instance.reasoner.theory)?;
    instance.reasoner.limit_memory(budget.room());
    let is_level = puzzle.entry().is_some() && puzzle.axioms.is_built_in && goal.is_none();
    let form =
        if is_level { level_form(&mut instance, budget)? } else { theory_form(&mut instance, budget)? };
    require_listed_actions(&instance)?;
    let terms = &mut instance.reasoner.theory.terms;
    let mut lease = budget.lease();
    lease.grow(terms.bytes())?;
    if let Form::Grounded(_, Some(graph)) | Form::Explicit(graph) = &form {
        lease.grow(bytes(graph))?;
    }
    let task = match form {
        Form::Grounded(ground, graph) => to_strips(ground, graph.as_ref(), terms, budget, &mut lease)?,
        Form::Explicit(graph) => explicit_task(&graph, terms, &mut lease)?,
    };
    let room = budget.room() / BYTES_PER_OUTPUT_BYTE;
    let most_bytes = room.min(FILE_BYTES as usize);
    let reasoner = &mut instance.reasoner;
    let has_costs = reasoner.theory.has_costs();
    let costs = has_costs.then(|| costs(&task.ground, true, reasoner)).transpose()?;
    match pddl::write(&task.ground, &task.definitions, costs.as_deref(), reasoner.terms(), most_bytes) {
        Some(pddl) => Ok(pddl),
        None if most_bytes == room => Err(Limit::Memory.into()),
        None => Err(Error::new(puzzle.file(), "the PDDL would be larger than the limit of 64 MB").into()),
    }
}

fn require_listed_actions(instance: &Instance) -> Result<(), Error> {
    let advice = "; the theory has no Poss, so list them with primitive_action/1, \
                  as in `primitive_action(go(X, Y)) :- road(X, Y).`";
    match instance.reasoner.open_action() {
        None => Ok(()),
        Some(error) if lacks_poss(&instance.reasoner.theory) => Err(error.followed_by(advice)),
        Some(error) => Err(error),
    }
}

/// The built-in rules can be grounded on any level that is not too large.
fn level_form(instance: &mut Instance, budget: &Budget) -> Result<Form, Stop> {
    // These rules keep less than a byte for each step of the effort.
    let effort = FULL_EFFORT.min(budget.room() as u64);
    match instance.reasoner.ground(&instance.start, effort)? {
        Ok(ground) => Ok(Form::Grounded(ground, None)),
        Err(_) if effort < FULL_EFFORT => Err(Limit::Memory.into()),
        Err(_) => Err(instance.reasoner.theory.error(None, "the level is too large to be grounded").into()),
    }
}

fn theory_form(instance: &mut Instance, budget: &Budget) -> Result<Form, Stop> {
    let mut refusal = Stop::Limit(Limit::Memory);
    let written_terms = instance.reasoner.terms().count();
    let mut will_converge = false;
    for (modest_effort, most_states) in ROUNDS {
        let effort = if will_converge { FULL_EFFORT } else { modest_effort };
        let cause = match instance.reasoner.ground(&instance.start, affordable(effort, budget))? {
            Ok(ground) => return Ok(Form::Grounded(ground, None)),
            Err(cause) => cause,
        };
        let graph = explore(instance.task(budget, &mut Vec::new()), most_states, false)?;
        if graph.is_complete() {
            return finite_form(instance, graph, budget);
        }
        require_listed_actions(instance)?;
        will_converge = !has_new_objects(&graph, instance.reasoner.terms(), written_terms);
        if let Some((error, _)) = graph.fault {
            return Err(error.into());
        }
        match graph.cutoff {
            Some(Cutoff::Limit(limit)) => return Err(limit.into()),
            Some(Cutoff::Question(error)) => return Err(error.into()),
            _ if affordable(modest_effort, budget) < modest_effort => refusal = Limit::Memory.into(),
            _ => {
                let states = counted(graph.nodes.len(), "state");
                let message = format!("nor can its states be listed: the search gave up after {states}");
                refusal = cause.with_further(instance.reasoner.theory.error(None, message)).into();
            }
        }
    }
    Err(refusal)
}

/// Whether a fluent has an argument that was made after the first `written_terms` terms, as a counter's values are.
fn has_new_objects(graph: &Graph, terms: &Terms, written_terms: usize) -> bool {
    let mut objects = graph.nodes.iter().flat_map(|node| &node.atoms).flat_map(|&atom| terms.arguments(atom));
    objects.any(|object| object.to_bits() as usize >= written_terms)
}

/// The form of a theory whose reachable states are all in `graph`.
fn finite_form(instance: &mut Instance, graph: Graph, budget: &Budget) -> Result<Form, Stop> {
    if !graph.merges_states {
        return Ok(Form::Explicit(graph));
    }
    let mut reachable: Set<Term> = Set::default();
    for node in &graph.nodes {
        reachable.extend(&node.atoms);
        reachable.extend(node.edges.iter().map(|&(action, _)| action));
    }
    let effort = affordable(ROUNDS[1].0, budget);
    Ok(match instance.reasoner.ground_within(&instance.start, effort, Some(&reachable))? {
        Ok(ground) => Form::Grounded(ground, Some(graph)),
        Err(_) => Form::Explicit(graph),
    })
}

/// Grounding leases no memory, so its effort is kept to what the memory allows.
fn affordable(effort: u64, budget: &Budget) -> u64 {
    effort.min((budget.room() / BYTES_PER_EFFORT) as u64)
}

fn bytes(graph: &Graph) -> usize {
    let lists = graph.nodes.iter().map(|node| size_of_val(&node.atoms[..]) + size_of_val(&node.edges[..]));
    size_of_val(&graph.nodes[..]) + lists.sum::<usize>()
}
