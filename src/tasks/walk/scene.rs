//! The board of a walk, and where its fluents stand on that.

use super::Walk;
use crate::check::{Painter, Sketch};
use crate::hash::Map;
use crate::limits::BOARD_SIDE;
use crate::logic::Term;
use crate::sokoban::{Level, Terrain, dead_squares};
use crate::stop::Stop;

/// Cells are numbered row by row from the top left.
pub(crate) struct Scene {
    pub width: usize,
    /// By cell. None where the theory has no cell.
    pub names: Vec<Option<String>>,
    pub walls: Vec<usize>,
    /// Each with the lower-case sign of the thing that belongs there, or `.` for any.
    pub targets: Vec<(usize, char)>,
    /// None unless the engine knows the rules.
    pub dead: Option<Vec<usize>>,
    /// By atom.
    pub things: Map<Term, Thing>,
}

#[derive(Clone, Copy)]
pub(crate) struct Thing {
    /// `@` for the agent, `$` for a plain crate, and else a capital or a digit.
    pub sign: char,
    pub cell: usize,
    /// It is on a target of its own.
    pub is_home: bool,
}

impl Walk<'_> {
    /// With the things of all the strides. None if the map is no grid.
    pub fn scene(&mut self) -> Result<Option<Scene>, Stop> {
        self.scene_with(&self.made())
    }

    /// Where the strides put things, without the cost of a level's floor.
    pub fn things(&mut self) -> Result<Map<Term, Thing>, Stop> {
        match self.things_on_level(&self.made().concat())? {
            Some(things) => Ok(things),
            None => Ok(self.scene()?.map(|scene| scene.things).unwrap_or_default()),
        }
    }

    fn made(&self) -> Vec<Vec<Term>> {
        self.strides.iter().map(|stride| stride.made.clone()).collect()
    }

    /// With the things that stand there now, and those that these groups of atoms place.
    pub(super) fn scene_with(&mut self, groups: &[Vec<Term>]) -> Result<Option<Scene>, Stop> {
        let start = crate::check::fluents(&mut self.instance.reasoner, &self.instance.start)?;
        let (first, now) = (self.first.clone(), self.fluents.clone());
        let groups: Vec<&[Term]> =
            [&start, &first, &now].into_iter().chain(groups).map(Vec::as_slice).collect();
        let atoms = groups.concat();
        if let Some((things, level)) = self.things_on_level(&atoms)?.zip(self.level.as_ref()) {
            let dead = self.puzzle.has_built_in_rules().then(|| dead_squares(level));
            return Ok(Some(Scene { dead, things, ..Scene::of_level(level) }));
        }
        let Some(painter) = self.painter(&groups) else { return Ok(None) };
        let sketch = painter.sketch(&[]);
        let thing = |atom: Term| {
            let (sign, tile) = painter.place(atom)?;
            let target = sketch.tiles[tile].as_ref()?.target;
            let is_home = sign != '@' && target.is_some_and(|it| it == '.' || it.eq_ignore_ascii_case(&sign));
            Some((atom, Thing { sign, cell: framed(&sketch, tile), is_home }))
        };
        Ok(Some(Scene { things: atoms.into_iter().filter_map(thing).collect(), ..Scene::of_sketch(&sketch) }))
    }

    /// None where a painter is needed, which draws whatever a theory puts on a cell, such as keys, but knows
    /// nothing of a board's look.
    fn things_on_level(&mut self, atoms: &[Term]) -> Result<Option<Map<Term, Thing>>, Stop> {
        let is_drawn_as_level = self.puzzle.has_built_in_rules() || self.puzzle.entry().is_some();
        let Some(level) = self.level.as_ref().filter(|_| is_drawn_as_level) else { return Ok(None) };
        let (chart, reasoner) = self.instance.chart()?;
        let thing = |&atom: &Term| {
            let (cell, class) = chart.locate(atom, reasoner.terms())?;
            let sign = |class: usize| level.classes[class].letter.map_or('$', |it| it.to_ascii_uppercase());
            let is_home = class.is_some_and(|class| level.is_target_of(class, cell));
            Some((atom, Thing { sign: class.map_or('@', sign), cell, is_home }))
        };
        Ok(Some(atoms.iter().filter_map(thing).collect()))
    }

    /// The first group is the start. An agent that no name tells is guessed from there, so that all walks agree on it.
    fn painter(&mut self, groups: &[&[Term]]) -> Option<Painter> {
        let painter = Painter::of_theory(&self.instance.reasoner, groups, BOARD_SIDE as i64)?;
        if groups[0].iter().any(|&atom| painter.agent_tile(atom).is_some()) {
            return Some(painter);
        }
        let arrivals = self.prospects(&self.instance.start.clone()).unwrap_or_default().1.concat();
        let groups = [groups, &[&arrivals]].concat();
        let mut painter = Painter::of_theory(&self.instance.reasoner, &groups, BOARD_SIDE as i64)?;
        painter.guess_agent(groups[0], &arrivals);
        Some(painter)
    }
}

impl Scene {
    fn of_level(level: &Level) -> Self {
        let cells = || 0..level.terrain.len();
        let mut targets = Map::default();
        for class in &level.classes {
            for &cell in &class.targets {
                targets.entry(cell).and_modify(|sign| *sign = '.').or_insert(class.letter.unwrap_or('.'));
            }
        }
        Self {
            width: level.width,
            names: cells().map(|cell| level.is_inside(cell).then(|| level.cell_name(cell))).collect(),
            walls: cells().filter(|&cell| level.terrain[cell] == Terrain::Wall).collect(),
            targets: cells().filter_map(|cell| Some((cell, *targets.get(&cell)?))).collect(),
            dead: None,
            things: Map::default(),
        }
    }

    fn of_sketch(sketch: &Sketch) -> Self {
        let (width, mut targets) = (sketch.width + 2, Vec::new());
        let mut names = vec![None; width * (sketch.tiles.len() / sketch.width + 2)];
        for (index, tile) in sketch.tiles.iter().enumerate() {
            let (Some(tile), cell) = (tile, framed(sketch, index)) else { continue };
            names[cell] = Some(tile.name.clone());
            targets.extend(tile.target.map(|sign| (cell, sign)));
        }
        let walls = (0..names.len()).filter(|&cell| names[cell].is_none()).collect();
        Self { width, names, walls, targets, dead: None, things: Map::default() }
    }
}

/// A tile's cell, once there is a wall around the sketch.
fn framed(sketch: &Sketch, tile: usize) -> usize {
    (tile / sketch.width + 1) * (sketch.width + 2) + tile % sketch.width + 1
}
