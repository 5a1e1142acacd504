//! Steps through a level or a theory.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, PositionRequest, Request};
use crate::diagram::{Diagram, DiagramSquare};
use crate::logic::{Term, Terms, Writer};
use crate::print::json_line;
use crate::sokoban::Direction;
use crate::stop::Stop;
use crate::tasks::{ActionOutcome, PlanText, Puzzle, Simulator};
use crate::web::posted::PostedFiles;

const MOST_POSSIBLE: usize = 300;
const ACTIONS_SPELLED_OUT: usize = 24;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WalkRequest {
    source: PostedFiles,
    /// Walk this reference instead, as `check` names it.
    reference: Option<String>,
    #[serde(default)]
    past: Vec<String>,
    #[serde(default)]
    next: Vec<Input>,
}

/// What the user has done: given a plan, pressed an arrow key, or clicked a cell.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Input {
    Plan(String),
    Go(#[serde(with = "DirectionName")] Direction),
    Cell(String),
}

#[derive(Deserialize)]
#[serde(remote = "Direction", rename_all = "lowercase")]
enum DirectionName {
    North,
    East,
    South,
    West,
}

pub fn walk(request: &Request) -> Answer {
    let asked: WalkRequest = request.parse()?;
    let puzzle =
        asked.reference.as_ref().map_or_else(|| asked.source.puzzle(), |it| asked.source.reference(it))?;
    Ok(json_line(&take_steps(&puzzle, &asked).map_err(|stop| puzzle.error(stop))?))
}

pub fn deadlock(request: &Request) -> Answer {
    let PositionRequest { source, past } = request.parse()?;
    let puzzle = source.puzzle()?;
    let deadlock = puzzle.instance_for_stepping().and_then(|mut instance| {
        let mut simulator = Simulator::new(&mut instance);
        simulator.follow_past(&past)?;
        simulator.deadlock()
    });
    Ok(json_line(&json!({ "deadlock": deadlock.map_err(|stop| puzzle.error(stop))? })))
}

fn take_steps(puzzle: &Puzzle, WalkRequest { past, next, .. }: &WalkRequest) -> Result<Value, Stop> {
    let mut instance = puzzle.instance_for_stepping()?;
    let mut simulator = Simulator::new(&mut instance);
    simulator.start_trace(past)?;
    // A key that is refused does not hold up those after it.
    for input in next {
        match input {
            Input::Plan(text) => {
                let plan = simulator.instance.read_plan(puzzle, &PlanText::new(text))?;
                simulator.follow(&plan)?;
            }
            Input::Go(direction) => _ = simulator.steer(*direction)?,
            Input::Cell(name) => simulator.go_to(name)?,
        }
    }
    describe(&mut simulator, past.is_empty())
}

fn describe(simulator: &mut Simulator, is_from_start: bool) -> Result<Value, Stop> {
    // A rule that cannot be run here does not take away the steps that led here.
    let mut trouble = None;
    let mut note = |stop: Stop| _ = trouble.get_or_insert_with(|| stop.into_error("walk").to_string());
    let possible = simulator.possible_actions().map_err(&mut note).unwrap_or_default();
    let goal = simulator.is_at_goal().map_err(&mut note).unwrap_or_default();
    let precondition = precondition(simulator).map_err(&mut note).unwrap_or_default();
    let (board, markers) = if is_from_start {
        simulator.template()?.map(|it| (Some(board(&it.blank, simulator)), it.markers)).unwrap_or_default()
    } else {
        (None, simulator.markers()?)
    };
    let terms = simulator.terms();
    let texts = |list: &[Term]| -> Vec<String> { list.iter().map(|&term| terms.show(term)).collect() };
    let fluent = |atom: &Term| match markers.get(atom) {
        Some(it) => {
            json!({ "text": terms.show(*atom), "sign": it.sign, "cell": it.square, "home": it.is_home })
        }
        None => json!({ "text": terms.show(*atom) }),
    };
    let fluents = |atoms: &[Term]| Vec::from_iter(atoms.iter().map(fluent));
    let trace = &simulator.trace;
    let steps = trace.transitions.iter().map(|transition| {
        json!({
            "action": terms.show(transition.action),
            "letter": transition.step.map(|step| step.letter()),
            "made": fluents(&transition.added),
            "unmade": texts(&transition.deleted),
        })
    });
    let (refused, refusal) = match &trace.latest_attempt {
        Some((ActionOutcome::Refused { action, reason }, _)) => (*action, Some(reason)),
        _ => (None, None),
    };
    Ok(json!({
        "start": is_from_start.then(|| json!({ "board": board, "fluents": fluents(&trace.first) })),
        "steps": steps.collect::<Vec<Value>>(),
        "refusal": refusal,
        "refused": refused.map(|action| terms.show(action)),
        "precondition": precondition,
        "situation": abridged(simulator.now.state.situation(), terms),
        "possible": texts(&possible[..possible.len().min(MOST_POSSIBLE)]),
        "possible_count": possible.len(),
        "goal": goal,
        "trouble": trouble,
    }))
}

/// A situation's term, with `…` for the early part of a long one.
fn abridged(situation: Term, terms: &Terms) -> String {
    let before = |&situation: &Term| terms.arguments(situation).get(1).copied();
    let early = std::iter::successors(Some(situation), before).nth(ACTIONS_SPELLED_OUT);
    let early = early.filter(|it| before(it).is_some());
    Writer::spaced(terms, &|term| (Some(term) == early).then(|| "…".into())).term(situation)
}

/// The empty diagram, as the page draws it. `dead` are the squares from which no crate reaches a target.
fn board(diagram: &Diagram, Simulator { instance, .. }: &Simulator) -> Value {
    let dead = instance.dead_squares();
    let squares = &diagram.squares;
    let names = Vec::from_iter(squares.iter().map(|square| Some(&square.floor()?.name)));
    let walls = Vec::from_iter((0..squares.len()).filter(|&it| matches!(squares[it], DiagramSquare::Wall)));
    let targets = Vec::from_iter(diagram.floor().filter_map(|(index, floor)| Some((index, floor.target?))));
    json!({ "width": diagram.width, "names": names, "walls": walls, "targets": targets, "dead": dead })
}

/// The Poss axiom that decided the latest action that was tried.
fn precondition(simulator: &mut Simulator) -> Result<Option<Value>, Stop> {
    let Some((outcome, state)) = &simulator.trace.latest_attempt else { return Ok(None) };
    let (ActionOutcome::Taken(action) | ActionOutcome::Refused { action: Some(action), .. }) = *outcome
    else {
        return Ok(None);
    };
    let reasoner = &mut simulator.instance.reasoner;
    let Some(axiom) = reasoner.precondition(state, action)? else { return Ok(None) };
    let place = reasoner.theory.error(axiom.span, "");
    let condition = |(index, (written, filled)): (usize, &(String, String))| {
        let holds = (index <= axiom.true_conditions).then_some(index < axiom.true_conditions);
        json!({ "written": written, "filled": filled, "holds": holds })
    };
    Ok(Some(json!({
        "action": reasoner.terms().show(action),
        "file": place.file(),
        "line": place.line(),
        "head": axiom.head,
        "conditions": axiom.conditions.iter().enumerate().map(condition).collect::<Vec<Value>>(),
        "bindings": axiom.bindings,
    })))
}
