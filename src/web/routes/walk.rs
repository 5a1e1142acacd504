//! Steps through a level or a theory.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Answer, Place, Request};
use crate::diagram::{Diagram, DiagramSquare, Marker};
use crate::logic::Term;
use crate::print::json_line;
use crate::sokoban::Direction;
use crate::stop::Stop;
use crate::tasks::Walk;
use crate::web::source::Source;

const MOST_POSSIBLE: usize = 300;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Asked {
    source: Source,
    /// Walk this reference instead, as `check` names it.
    reference: Option<String>,
    #[serde(default)]
    past: Vec<String>,
    #[serde(default)]
    next: Vec<Order>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Order {
    Plan(String),
    Go(#[serde(with = "Way")] Direction),
    Cell(String),
}

#[derive(Deserialize)]
#[serde(remote = "Direction", rename_all = "lowercase")]
enum Way {
    North,
    East,
    South,
    West,
}

#[derive(Serialize)]
struct Fluent {
    text: String,
    #[serde(flatten)]
    spot: Option<Spot>,
}

#[derive(Serialize)]
struct Spot {
    sign: char,
    cell: usize,
    home: bool,
}

pub fn walk(request: &Request) -> Answer {
    let asked: Asked = request.parse()?;
    let puzzle =
        asked.reference.as_ref().map_or_else(|| asked.source.puzzle(), |it| asked.source.reference(it))?;
    let walked = Walk::after(&puzzle, &asked.past).and_then(|mut walk| {
        // A key that is refused does not hold up those after it.
        for order in &asked.next {
            match order {
                Order::Plan(text) => walk.follow(text)?,
                Order::Go(direction) => _ = walk.steer(*direction)?,
                Order::Cell(name) => walk.go_to(name)?,
            }
        }
        describe(&mut walk, asked.past.is_empty())
    });
    Ok(json_line(&walked.map_err(|fault| puzzle.error(fault))?))
}

pub fn deadlock(request: &Request) -> Answer {
    let Place { source, past } = request.parse()?;
    let puzzle = source.puzzle()?;
    let deadlock = Walk::after(&puzzle, &past).and_then(|mut walk| walk.deadlock());
    Ok(json_line(&json!({ "deadlock": deadlock.map_err(|fault| puzzle.error(fault))? })))
}

fn describe(walk: &mut Walk, is_from_start: bool) -> Result<Value, Stop> {
    // A rule that cannot be run here does not take away the steps that led here.
    let mut trouble = None;
    let mut note = |fault: Stop| _ = trouble.get_or_insert_with(|| fault.into_error("walk").to_string());
    let possible = walk.possible_actions().map_err(&mut note).unwrap_or_default();
    let goal = walk.is_at_goal().map_err(&mut note).unwrap_or_default();
    let precondition = precondition(walk).map_err(&mut note).unwrap_or_default();
    let (board, things) = if is_from_start {
        walk.scene()?
            .map(|scene| (Some(board(&scene.blank, walk.dead_squares())), scene.markers))
            .unwrap_or_default()
    } else {
        (None, walk.things()?)
    };
    let terms = walk.terms();
    let texts = |list: &[Term]| -> Vec<String> { list.iter().map(|&term| terms.show(term)).collect() };
    let fluents = |atoms: &[Term]| -> Vec<Fluent> {
        let spot = |it: &Marker| Spot { sign: it.sign, cell: it.square, home: it.is_home };
        atoms
            .iter()
            .map(|atom| Fluent { text: terms.show(*atom), spot: things.get(atom).map(spot) })
            .collect()
    };
    let steps = walk.strides.iter().map(|stride| {
        json!({
            "action": terms.show(stride.action),
            "letter": stride.step.map(|step| step.letter()),
            "made": fluents(&stride.made),
            "unmade": texts(&stride.unmade),
        })
    });
    Ok(json!({
        "start": is_from_start.then(|| json!({ "board": board, "fluents": fluents(&walk.first) })),
        "steps": steps.collect::<Vec<Value>>(),
        "refusal": walk.refusal.as_ref().map(|refusal| &refusal.sentence),
        "refused": walk.refusal.as_ref().and_then(|refusal| refusal.action).map(|action| terms.show(action)),
        "precondition": precondition,
        "situation": walk.situation(),
        "possible": texts(&possible[..possible.len().min(MOST_POSSIBLE)]),
        "possible_count": possible.len(),
        "goal": goal,
        "trouble": trouble,
    }))
}

/// The empty diagram, as the page draws it. `dead` are the squares from which no crate reaches a target.
fn board(diagram: &Diagram, dead: Option<Vec<usize>>) -> Value {
    let squares = &diagram.squares;
    let names = Vec::from_iter(squares.iter().map(|square| Some(&square.floor()?.name)));
    let walls = Vec::from_iter((0..squares.len()).filter(|&it| matches!(squares[it], DiagramSquare::Wall)));
    let targets = Vec::from_iter(diagram.floor().filter_map(|(index, floor)| Some((index, floor.target?))));
    json!({ "width": diagram.width, "names": names, "walls": walls, "targets": targets, "dead": dead })
}

fn precondition(walk: &mut Walk) -> Result<Option<Value>, Stop> {
    let Some((action, axiom, place)) = walk.precondition()? else { return Ok(None) };
    let condition = |(index, (written, filled)): (usize, &(String, String))| {
        let holds = (index <= axiom.true_conditions).then_some(index < axiom.true_conditions);
        json!({ "written": written, "filled": filled, "holds": holds })
    };
    Ok(Some(json!({
        "action": walk.terms().show(action),
        "file": place.file(),
        "line": place.line(),
        "head": axiom.head,
        "conditions": axiom.conditions.iter().enumerate().map(condition).collect::<Vec<Value>>(),
        "bindings": axiom.bindings,
    })))
}
