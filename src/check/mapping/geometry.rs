//! Finds the cells of a theory's own map, and where each lies in the plane.

use super::level::CellForm;
use super::survey::Survey;
use super::words::{direction_called, direction_in};
use crate::check::grid::MapGrid;
use crate::hash::{Map, Set};
use crate::limits::BOARD_SIDE;
use crate::logic::{Functor, Term, distinct};
use crate::sokoban::Direction;
use crate::sokoban::embedding::{Embedding, Exits, GridPoint, beside};
use crate::stop::Stop;

/// The facts of one predicate with one label, which all lead the same way if they are a map.
struct LinkGroup {
    /// The predicate and its label.
    key: (Functor, Option<Term>),
    hint: Option<Direction>,
    links: Vec<[Term; 2]>,
}

/// The point of each cell. It is empty if there is no grid.
pub fn floor(survey: &mut Survey) -> Result<Map<Term, GridPoint>, Stop> {
    if survey.form != CellForm::Name {
        return by_coordinates(survey);
    }
    let groups = link_groups(survey);
    let linked: Set<Term> = groups.iter().flat_map(|group| group.links.iter().flatten().copied()).collect();
    let has_things = |embedding: &Embedding| {
        let is_cell = |part: Term| embedding.points.contains_key(&part);
        survey.initial.iter().filter(|&&atom| !survey.parts_of(atom, is_cell).is_empty()).count() >= 2
    };
    let by_names = MapGrid::find(survey.theory).map(|grid| grid.embedding).filter(has_things);
    let is_whole = |embedding: &Embedding| linked.iter().all(|cell| embedding.points.contains_key(cell));
    let embedding = match by_names {
        Some(embedding) if is_whole(&embedding) => Some(embedding),
        partial => by_directions(&groups, &mut Vec::new(), linked.len()).or(partial),
    };
    let is_one_to_one = |it: &Embedding| Set::from_iter(it.points.values()).len() == it.points.len();
    Ok(embedding.filter(is_one_to_one).map(|embedding| embedding.points).unwrap_or_default())
}

/// The facts that join two values of one sort, of which some is in a fluent at the start.
fn link_groups(survey: &mut Survey) -> Vec<LinkGroup> {
    let theory = survey.theory;
    let terms = theory.terms;
    let things: Set<Term> = survey.initial.iter().flat_map(|&atom| all_parts(atom, survey)).collect();
    let mut groups: Vec<LinkGroup> = Vec::new();
    for functor in survey.statics().into_iter().filter(|functor| matches!(functor.1, 2 | 3)) {
        let rows: Vec<&[Term]> = theory.facts(functor).map(|fact| terms.arguments(fact.head)).collect();
        let columns: Vec<Set<Term>> =
            (0..functor.1).map(|place| rows.iter().map(|row| row[place]).collect()).collect();
        let meet =
            |&[one, other]: &[usize; 2]| other < functor.1 && !columns[one].is_disjoint(&columns[other]);
        let pairs: Vec<[usize; 2]> = [[0, 1], [0, 2], [1, 2]].into_iter().filter(meet).collect();
        let [[from, to]] = pairs[..] else { continue };
        if things.is_disjoint(&columns[from]) && things.is_disjoint(&columns[to]) {
            continue;
        }
        for row in rows {
            let label = (functor.1 == 3).then(|| row[3 - from - to]);
            let place = groups.iter().position(|group| group.key == (functor, label)).unwrap_or(groups.len());
            if place > Direction::ALL.len() {
                return Vec::new();
            }
            if place == groups.len() {
                let by_label = label.and_then(|label| direction_called(terms.atom_name(label)?));
                let hint = by_label.or_else(|| direction_in(terms.name(functor.0)));
                groups.push(LinkGroup { key: (functor, label), hint, links: Vec::new() });
            }
            groups[place].links.push([row[from], row[to]]);
        }
    }
    groups
}

fn all_parts(atom: Term, survey: &Survey) -> Vec<Term> {
    let mut parts = Vec::new();
    survey.reasoner.terms().walk(atom, |part| {
        parts.push(part);
        true
    });
    parts
}

/// Tries each way to give the remaining groups different directions, until one lays out all the cells.
fn by_directions(groups: &[LinkGroup], chosen: &mut Vec<Direction>, cells: usize) -> Option<Embedding> {
    let Some(group) = groups.get(chosen.len()) else {
        let mut exits = Exits::default();
        for (group, &direction) in groups.iter().zip(&*chosen) {
            let mut stated = Set::default();
            for &[from, to] in &group.links {
                // A relation without a direction may state each link both ways.
                if stated.insert([from, to]) && !stated.contains(&[to, from]) {
                    exits.entry(from).or_default().push((to, direction));
                    exits.entry(to).or_default().push((from, direction.opposite()));
                }
            }
        }
        let embedding = Embedding::by_directions(groups.first()?.links[0][0], &exits, Some).ok()?;
        return (embedding.cells.len() == cells).then_some(embedding);
    };
    let usual = [Direction::East, Direction::North, Direction::West, Direction::South];
    let mut choices = distinct(group.hint.into_iter().chain(usual));
    choices.retain(|direction| !chosen.contains(direction));
    choices.into_iter().find_map(|direction| {
        chosen.push(direction);
        let embedding = by_directions(groups, chosen, cells);
        chosen.pop();
        embedding
    })
}

/// The cells that facts join. Without such facts: the points that can be walked to from the first thing, as far as
/// the predicates about one point tell floor from wall.
fn by_coordinates(survey: &mut Survey) -> Result<Map<Term, GridPoint>, Stop> {
    let things: Vec<Term> = survey.initial.iter().flat_map(|&atom| survey.cells_in(atom)).collect();
    let things: Vec<GridPoint> = things.into_iter().filter_map(|cell| survey.point_of(cell)).collect();
    let mut points = Vec::new();
    // Each predicate that is alike for all things, with whether it holds of them.
    let mut tests = Vec::new();
    for functor in survey.statics() {
        if !survey.dynamics.contains(&functor) {
            continue;
        }
        if survey.takes_one_point(functor) {
            let answers = things.iter().map(|&point| Ok(survey.atom_at(functor, point)?.is_some()));
            if let [holds] = distinct(answers.collect::<Result<Vec<bool>, Stop>>()?)[..] {
                tests.push((functor, holds));
            }
        }
        let rows = survey.extension(functor)?.unwrap_or_default().into_iter().map(|row| survey.cells_in(row));
        points
            .extend(rows.filter(|cells| cells.len() >= 2).flatten().filter_map(|cell| survey.point_of(cell)));
    }
    if points.is_empty() {
        points = walkable(survey, things.first().copied(), &tests)?;
    }
    let form = survey.form;
    Ok(points.into_iter().map(|point| (form.cell_at(point, survey.terms()), point)).collect())
}

/// It is empty if nothing bounds it.
fn walkable(
    survey: &mut Survey,
    start: Option<GridPoint>,
    tests: &[(Functor, bool)],
) -> Result<Vec<GridPoint>, Stop> {
    let mut pending = Vec::from_iter(start);
    let mut seen = Set::from_iter(start);
    let mut floor = Vec::new();
    while let Some(point) = pending.pop() {
        let mut is_floor = true;
        for &(functor, holds) in tests {
            is_floor = is_floor && survey.atom_at(functor, point)?.is_some() == holds;
        }
        if !is_floor {
            continue;
        }
        if start.is_some_and(|(x, y)| (point.0 - x).abs().max((point.1 - y).abs()) > BOARD_SIDE as i64) {
            return Ok(Vec::new());
        }
        floor.push(point);
        pending
            .extend(Direction::ALL.map(|it| beside(point, it)).into_iter().filter(|&next| seen.insert(next)));
    }
    Ok(floor)
}
