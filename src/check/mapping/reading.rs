//! What one kind of atom or action in a theory says about a Sokoban level.

use std::collections::BTreeSet;

use super::level::{CellForm, GridLevel, LARGEST_ATOM};
use crate::logic::{Node, Term, Terms, Writer};
use crate::sokoban::Direction;
use crate::sokoban::embedding::{GridPoint, beside};

/// The variables of a pattern, by number: a crate, a cell, and the two cells that lie ahead of that one.
pub const ROLES: [&str; 4] = ["Crate", "Cell", "Next", "Beyond"];
pub const CRATE: usize = 0;
pub const CELL: usize = 1;

/// The value of each of the [`ROLES`], where it has one.
pub type Roles = [Option<Term>; 4];

/// A pattern of the theory's, with what it means. Bare coordinates in it are packed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Reading {
    /// A fact, a fluent without its situation, or an action. Its variables are the [`ROLES`].
    pub pattern: Term,
    pub meaning: Meaning,
    /// For an action that pushes only one crate.
    pub only_crate: Option<Term>,
}

/// `meanings.pl` defines each in the words of the built-in axioms.
#[derive(Clone, Copy, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Meaning {
    Floor,
    Wall,
    Link(Direction),
    Line(Direction),
    IsCrate,
    OwnTarget,
    OpenTarget,
    /// An open target, stated once for each crate.
    TargetOfEach,
    Agent,
    Crate,
    Vacant,
    Empty,
    Occupied,
    Walk(Direction),
    Push(Direction),
}

impl Meaning {
    pub fn is_fluent(self) -> bool {
        matches!(self, Self::Agent | Self::Crate | Self::Vacant | Self::Empty | Self::Occupied)
    }

    pub fn is_action(self) -> bool {
        matches!(self, Self::Walk(_) | Self::Push(_))
    }

    pub fn is_target(self) -> bool {
        matches!(self, Self::OwnTarget | Self::OpenTarget | Self::TargetOfEach)
    }

    pub fn direction(self) -> Option<Direction> {
        match self {
            Self::Link(it) | Self::Line(it) | Self::Walk(it) | Self::Push(it) => Some(it),
            _ => None,
        }
    }

    /// The same kind of meaning, in another direction.
    pub fn towards(self, direction: Direction) -> Self {
        match self {
            Self::Link(_) => Self::Link(direction),
            Self::Line(_) => Self::Line(direction),
            Self::Walk(_) => Self::Walk(direction),
            Self::Push(_) => Self::Push(direction),
            other => other,
        }
    }

    /// All that a fact or a fluent with this meaning holds of, at the start of a level.
    pub fn instances(self, level: &GridLevel, form: CellForm, terms: &mut Terms) -> Vec<Roles> {
        let cell = |point: GridPoint| level.floor.get(&point).copied();
        let at = |point: GridPoint, item: Option<Term>| [item, cell(point), None, None];
        let under_crates: BTreeSet<GridPoint> = level.crates.iter().map(|item| item.1).collect();
        let floor_where = |test: &dyn Fn(GridPoint) -> bool| -> Vec<Roles> {
            level.floor.keys().filter(|&&point| test(point)).map(|&point| at(point, None)).collect()
        };
        let rows =
            |direction: Direction| level.floor.keys().map(move |&point| level.row_from(point, direction));
        match self {
            Self::Floor => floor_where(&|_| true),
            Self::Wall => {
                let around = level.floor.keys().flat_map(|&point| Direction::ALL.map(|it| beside(point, it)));
                let walls: BTreeSet<GridPoint> = around.filter(|&point| cell(point).is_none()).collect();
                walls.into_iter().map(|point| [None, Some(form.cell_at(point, terms)), None, None]).collect()
            }
            Self::Link(direction) => rows(direction).filter(|row| row[2].is_some()).collect(),
            Self::Line(direction) => {
                rows(direction).filter(|row| row[2].is_some() && row[3].is_some()).collect()
            }
            Self::IsCrate | Self::Crate => {
                level.crates.iter().map(|&(item, point)| at(point, Some(item))).collect()
            }
            Self::OwnTarget | Self::OpenTarget => {
                level.targets.iter().map(|it| at(it.point, it.owner)).collect()
            }
            Self::TargetOfEach => level
                .crates
                .iter()
                .flat_map(|item| level.targets.iter().map(|it| at(it.point, Some(item.0))))
                .collect(),
            Self::Agent => vec![at(level.agent, None)],
            Self::Vacant => floor_where(&|point| !under_crates.contains(&point)),
            Self::Empty => floor_where(&|point| !under_crates.contains(&point) && point != level.agent),
            Self::Occupied => floor_where(&|point| under_crates.contains(&point) || point == level.agent),
            Self::Walk(_) | Self::Push(_) => Vec::new(),
        }
    }

    /// In words, about the [`ROLES`]. `directions` names its direction or several, and is None for all four.
    pub fn in_words(self, directions: Option<String>) -> String {
        let way = directions.as_ref().map(|names| format!(" {names}")).unwrap_or_default();
        match self {
            Self::Link(_) if directions.is_none() => "Next lies beside Cell".into(),
            Self::Floor => "Cell is floor".into(),
            Self::Wall => "Cell is a wall".into(),
            Self::Link(_) => format!("Next lies{way} of Cell"),
            Self::Line(_) => format!("Cell, Next and Beyond lie in a row{way}"),
            Self::IsCrate => "Crate is a crate".into(),
            Self::OwnTarget => "Cell is a target of Crate".into(),
            Self::OpenTarget | Self::TargetOfEach => "Cell is a target for any crate".into(),
            Self::Agent => "the agent is on Cell".into(),
            Self::Crate => "a crate is on Cell".into(),
            Self::Vacant => "no crate is on Cell".into(),
            Self::Empty => "nothing is on Cell".into(),
            Self::Occupied => "the agent or a crate is on Cell".into(),
            Self::Walk(_) => format!("the agent walks{way} from Cell to Next"),
            Self::Push(_) => format!("the agent on Cell pushes a crate{way} from Next to Beyond"),
        }
    }
}

impl GridLevel {
    /// The cell at a point and the two that lie ahead of it, in their roles.
    pub fn row_from(&self, point: GridPoint, direction: Direction) -> Roles {
        let next = beside(point, direction);
        let cell = |point: GridPoint| self.floor.get(&point).copied();
        [None, cell(point), cell(next), cell(beside(next, direction))]
    }
}

impl Reading {
    pub fn new(pattern: Term, meaning: Meaning) -> Self {
        Self { pattern, meaning, only_crate: None }
    }

    /// The pattern with these values, as the theory writes it. A role without a value stays a variable.
    pub fn filled(&self, roles: Roles, form: CellForm, terms: &mut Terms) -> Term {
        let filled = terms.substituted(self.pattern, &mut |role, terms| {
            roles[role].unwrap_or_else(|| terms.variable(role))
        });
        form.unpacked(filled, terms)
    }

    /// The pattern as the theory would write it, with the names of the roles.
    pub fn show(&self, form: CellForm, terms: &mut Terms) -> String {
        let mut pattern = self.pattern;
        if self.meaning.is_fluent() {
            let situation = terms.variable(ROLES.len());
            pattern = terms.extended(pattern, situation);
        }
        let name = |term: Term| {
            let Node::Variable(role) = *terms.node(term) else { return None };
            Some(match ROLES.get(role as usize) {
                None => "S".to_owned(),
                Some(_) if role as usize == CRATE && self.meaning == Meaning::OpenTarget => "_".to_owned(),
                Some(name) if role as usize != CRATE && matches!(form, CellForm::Pair(_)) => {
                    format!("{name}X, {name}Y")
                }
                Some(&name) => name.to_owned(),
            })
        };
        Writer::spaced(terms, &name).term(pattern)
    }
}

/// The atom with a role's variable in place of each argument that has that role, at any depth.
pub fn generalised(atom: Term, roles: Roles, terms: &mut Terms) -> Term {
    let Node::Compound(name, mut arguments) = terms.node(atom).clone() else { return atom };
    for argument in &mut arguments {
        // A crate may have a cell's name, and is then the less likely to be meant.
        *argument = match roles.iter().rposition(|&value| value == Some(*argument)) {
            Some(role) => terms.variable(role),
            None if terms.size(*argument) < LARGEST_ATOM => generalised(*argument, roles, terms),
            None => *argument,
        };
    }
    terms.compound(name, &arguments)
}
