//! A level as a picture: a rectangle of cells, numbered row by row from the top left.

use super::Step;
use crate::hash::Map;
use crate::watch;

/// A Sokoban level: a rectangle of cells, with the agent, the crates and their targets.
#[derive(Clone, Debug)]
pub struct Level {
    pub width: usize,
    /// Floor never lies on the rectangle's edge, so a floor cell has all four neighbours.
    pub terrain: Vec<Terrain>,
    pub agent: usize,
    pub crates: Vec<Crate>,
    pub classes: Vec<Class>,
    /// Crates and targets outside the walls. They are drawn, and nothing more.
    pub decoration: Vec<(usize, char)>,
    pub cell_names: CellNames,
}

/// What a cell of a level is, apart from anything that stands on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Terrain {
    Outside,
    Wall,
    /// Where the agent could walk if there were no crates.
    Floor,
    /// Floor with a crate on it or near it that is walled off from the agent.
    Sealed,
}

/// A crate of a level, with the cell that it starts on and the index of its class.
#[derive(Clone, Debug)]
pub struct Crate {
    pub name: String,
    pub cell: usize,
    pub class: usize,
}

/// Crates that have the same targets, and so can stand in for each other.
#[derive(Clone, Debug)]
pub struct Class {
    /// The class's letter, in lower case. Its crates are drawn as the capital.
    pub letter: Option<char>,
    /// The cells of its targets, in ascending order.
    pub targets: Vec<usize>,
}

/// How the cells of a level are named in facts and plans.
#[derive(Clone, Debug)]
pub enum CellNames {
    /// `locCOLUMN-ROW`, where this cell is `loc0-0`.
    Counted {
        origin: usize,
    },
    Given(Map<usize, String>),
}

impl Level {
    pub fn height(&self) -> usize {
        self.terrain.len() / self.width
    }

    pub fn is_inside(&self, cell: usize) -> bool {
        matches!(self.terrain[cell], Terrain::Floor | Terrain::Sealed)
    }

    pub fn is_target_of(&self, class: usize, cell: usize) -> bool {
        self.classes[class].targets.binary_search(&cell).is_ok()
    }

    /// The column and row in a counted cell's name. Only for cells inside the walls or next to one that is.
    pub fn coordinates(&self, cell: usize) -> Option<(usize, usize)> {
        let CellNames::Counted { origin } = self.cell_names else { return None };
        Some((cell % self.width - origin % self.width, origin / self.width - cell / self.width))
    }

    pub fn cell_name(&self, cell: usize) -> String {
        match (&self.cell_names, self.coordinates(cell)) {
            (CellNames::Given(names), _) => names.get(&cell).cloned(),
            (_, coordinates) => coordinates.map(|(column, row)| format!("loc{column}-{row}")),
        }
        .unwrap_or_default()
    }

    /// Whether a crate lies outside the walls while a target inside has none, which is more likely a mistake than decoration.
    pub fn has_stray_crate(&self) -> bool {
        let targets: usize = self.classes.iter().map(|class| class.targets.len()).sum();
        targets > self.crates.len() && self.decoration.iter().any(|&(_, sign)| sign == '$')
    }

    /// Takes a step that is known to be possible. Returns the crate that it pushed, if any.
    pub fn advance(&mut self, step: Step) -> Option<&Crate> {
        self.agent = step.direction.from(self.agent, self.width);
        let pushed = step.is_push.then(|| self.crates.iter_mut().find(|item| item.cell == self.agent))??;
        pushed.cell = step.direction.from(pushed.cell, self.width);
        Some(pushed)
    }

    /// The steps with their pushes told right, if each is possible and they bring every crate to a target.
    /// It sorts a file's saved games quickly. A plan that is printed goes through the axioms.
    pub fn as_solution(&self, steps: &[Step]) -> Option<Vec<Step>> {
        let mut classes: Map<usize, usize> = self.crates.iter().map(|item| (item.cell, item.class)).collect();
        let mut agent = self.agent;
        let mut taken = Vec::new();
        for &Step { direction, .. } in steps {
            watch::tick();
            agent = Some(direction.from(agent, self.width)).filter(|&cell| self.is_inside(cell))?;
            let pushed = classes.remove(&agent);
            if let Some(class) = pushed {
                let cell = direction.from(agent, self.width);
                if !self.is_inside(cell) || classes.insert(cell, class).is_some() {
                    return None;
                }
            }
            taken.push(Step { direction, is_push: pushed.is_some() });
        }
        classes.into_iter().all(|(cell, class)| self.is_target_of(class, cell)).then_some(taken)
    }

    /// The rows in XSB's signs, with the agent on these cells. Lettered crates and targets keep their letters.
    pub fn draw(&self, agents: &[usize]) -> Vec<String> {
        let is_wall = |terrain: &Terrain| if *terrain == Terrain::Wall { '#' } else { ' ' };
        let mut signs: Vec<char> = self.terrain.iter().map(is_wall).collect();
        for &(cell, sign) in &self.decoration {
            signs[cell] = sign;
        }
        for class in &self.classes {
            for &cell in &class.targets {
                signs[cell] = class.letter.filter(|_| signs[cell] == ' ').unwrap_or('.');
            }
        }
        for &Crate { cell, class, .. } in &self.crates {
            let plain = if self.is_target_of(class, cell) { '*' } else { '$' };
            signs[cell] = self.classes[class].letter.map_or(plain, |letter| letter.to_ascii_uppercase());
        }
        for &cell in agents {
            signs[cell] = if signs[cell] == ' ' { '@' } else { '+' };
        }
        signs.chunks(self.width).map(|row| row.iter().collect::<String>().trim_end().to_owned()).collect()
    }

    /// The level as plain XSB can hold it: any crate on any target.
    pub fn without_names(&self) -> Self {
        let mut targets: Vec<usize> =
            self.classes.iter().flat_map(|class| class.targets.iter().copied()).collect();
        targets.sort_unstable();
        targets.dedup();
        let crates = self.crates.iter().map(|item| Crate { class: 0, ..item.clone() }).collect();
        Self { crates, classes: vec![Class { letter: None, targets }], ..self.clone() }
    }
}
