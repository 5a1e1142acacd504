//! What each atom says about the Sokoban position, proved by induction over the actions.
//!
//! A position is a value for each *variable*: what stands on each square, and where each crate with a name is. An atom
//! must be a function of one variable. That holds at the start by construction, and each action must keep it so.

use smallvec::{SmallVec, smallvec};

use super::grid::AgentGrid;
use super::steps::{StepOfAction, Steps};
use crate::hash::{Map, Set};
use crate::kb::{Condition, GroundTheory};
use crate::logic::{Term, Terms};
use crate::search::{Budget, Limit};
use crate::sokoban::Direction;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Variable {
    ContentOf(usize),
    /// For a kind that has only one crate.
    PlaceOf(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Value {
    Empty,
    Agent,
    Crate(usize),
    Square(usize),
}

/// What a step does to one variable.
struct Change {
    variable: Variable,
    before: Value,
    after: Value,
}

/// An atom's truth for each value that its variable can come to have.
type Table = Map<Value, bool>;

/// The variable and the table of every atom.
pub struct Meanings<'a> {
    grid: &'a AgentGrid,
    steps: &'a Steps,
    starts: Map<Variable, Value>,
    /// By a variable and its value: the actions that change that, each with the new value.
    exits: Map<(Variable, Value), Vec<(usize, Value)>>,
    /// The values that each variable can come to have.
    ranges: Map<Variable, Vec<Value>>,
    atoms: Map<Term, (Variable, Table)>,
}

impl<'a> Meanings<'a> {
    /// None if some atom is no function of one variable.
    pub fn derive(
        ground: &GroundTheory,
        grid: &'a AgentGrid,
        steps: &'a Steps,
        terms: &Terms,
        budget: &Budget,
    ) -> Result<Option<Self>, Limit> {
        let mut meanings = Self::without_atoms(grid, steps);
        let mut effects = Map::<Term, Map<usize, bool>>::default();
        for (index, action) in ground.actions.iter().enumerate() {
            for (changed, value) in [(&action.deletions, false), (&action.additions, true)] {
                changed
                    .iter()
                    .for_each(|effect| _ = effects.entry(effect.atom).or_default().insert(index, value));
            }
        }
        let initially: Set<Term> = ground.initially.iter().copied().collect();
        for &atom in &ground.atoms {
            let Some(effects) = effects.get(&atom) else { return Ok(None) };
            budget.spend(200 * (effects.len() + steps.kinds.len()))?;
            let with_table =
                |variable| Some((variable, meanings.table(variable, initially.contains(&atom), effects)?));
            let Some(meaning) =
                meanings.candidates(terms.arguments(atom), effects).into_iter().find_map(with_table)
            else {
                return Ok(None);
            };
            meanings.atoms.insert(atom, meaning);
        }
        Ok(Some(meanings))
    }

    fn without_atoms(grid: &'a AgentGrid, steps: &'a Steps) -> Self {
        let squares = grid.raster.squares.values();
        let mut starts: Map<Variable, Value> =
            squares.map(|&it| (Variable::ContentOf(it), Value::Empty)).collect();
        starts.insert(Variable::ContentOf(grid.start), Value::Agent);
        for (number, kind) in steps.kinds.iter().enumerate() {
            starts.extend(
                kind.squares.iter().map(|&square| (Variable::ContentOf(square), Value::Crate(number))),
            );
            if let [square] = kind.squares[..] {
                starts.insert(Variable::PlaceOf(number), Value::Square(square));
            }
        }
        let mut meanings = Self {
            grid,
            steps,
            starts,
            exits: Map::default(),
            ranges: Map::default(),
            atoms: Map::default(),
        };
        for (action, &step) in steps.by_action.iter().enumerate() {
            for Change { variable, before, after } in meanings.changes(step) {
                meanings.exits.entry((variable, before)).or_default().push((action, after));
            }
        }
        for &variable in meanings.starts.keys() {
            let constant = meanings.table(variable, true, &Map::default()).unwrap_or_default();
            meanings.ranges.insert(variable, constant.into_keys().collect());
        }
        meanings
    }

    fn changes(&self, StepOfAction { from, direction, pushed }: StepOfAction) -> SmallVec<[Change; 4]> {
        let content = |square, before, after| Change { variable: Variable::ContentOf(square), before, after };
        let next = direction.from(from, self.grid.raster.width);
        let mut changes = smallvec![
            content(from, Value::Agent, Value::Empty),
            content(next, pushed.map_or(Value::Empty, Value::Crate), Value::Agent),
        ];
        let Some(kind) = pushed else { return changes };
        let beyond = direction.from(next, self.grid.raster.width);
        changes.push(content(beyond, Value::Empty, Value::Crate(kind)));
        if self.steps.kinds[kind].squares.len() == 1 {
            let variable = Variable::PlaceOf(kind);
            changes.push(Change { variable, before: Value::Square(next), after: Value::Square(beyond) });
        }
        changes
    }

    /// The variables that every action with an effect on an atom changes, the likeliest first.
    fn candidates(&self, arguments: &[Term], effects: &Map<usize, bool>) -> Vec<Variable> {
        let mut changes = effects.keys().map(|&action| self.changes(self.steps.by_action[action]));
        let mut variables: Vec<Variable> =
            changes.next().into_iter().flatten().map(|it| it.variable).collect();
        changes.for_each(|changes| {
            variables.retain(|&variable| changes.iter().any(|it| it.variable == variable))
        });
        variables.sort_by_key(|&variable| match variable {
            Variable::ContentOf(square) if self.grid.squares_in(arguments).any(|it| it.1 == square) => 0,
            Variable::PlaceOf(_) => 1,
            Variable::ContentOf(_) => 2,
        });
        variables
    }

    /// None if two ways to one value leave the atom with different truths. `effects` are by action.
    fn table(&self, variable: Variable, at_start: bool, effects: &Map<usize, bool>) -> Option<Table> {
        let mut table = Table::from_iter([(self.starts[&variable], at_start)]);
        let mut pending = vec![self.starts[&variable]];
        while let Some(before) = pending.pop() {
            for &(action, after) in self.exits.get(&(variable, before)).into_iter().flatten() {
                let truth = effects.get(&action).copied().unwrap_or(table[&before]);
                match table.insert(after, truth) {
                    None => pending.push(after),
                    Some(earlier) if earlier != truth => return None,
                    Some(_) => {}
                }
            }
        }
        Some(table)
    }

    /// For each variable that a condition is about, the values that meet it. None if a conjunct is about several.
    fn allowed(&self, condition: &Condition) -> Option<Map<Variable, Vec<Value>>> {
        let mut allowed = Map::default();
        for conjunct in condition.conjuncts() {
            let mut variables = Vec::new();
            conjunct.each_literal(&mut |atom, _| variables.push(self.atoms[&atom].0));
            variables.dedup();
            let [variable] = variables[..] else { return None };
            let meets =
                |value: &Value| conjunct.given(&|atom| Some(self.atoms[&atom].1[value])) == Condition::TRUE;
            allowed.entry(variable).or_insert_with(|| self.ranges[&variable].clone()).retain(meets);
        }
        Some(allowed)
    }

    /// Whether a precondition holds in exactly the positions in which the step is legal.
    pub fn says_legal(&self, precondition: &Condition, step: StepOfAction) -> bool {
        let Some(mut allowed) = self.allowed(precondition) else { return false };
        let is_exact = |Change { variable, before, .. }: Change| {
            let mut values = allowed.remove(&variable).unwrap_or_else(|| self.ranges[&variable].clone());
            // The agent is on the first square and so on no other. The second square tells where the crate is.
            values.retain(|&value| value == before || !matches!(value, Value::Agent | Value::Square(_)));
            values == [before]
        };
        self.changes(step).into_iter().all(is_exact) && allowed.is_empty()
    }

    /// Every move, and every push of a crate from a square that it can get to.
    pub fn legal_steps(&self) -> Vec<StepOfAction> {
        let contents = |square: usize| self.ranges.get(&Variable::ContentOf(square));
        let mut steps = Vec::new();
        for &from in self.grid.raster.squares.values() {
            for direction in Direction::ALL {
                let next = direction.from(from, self.grid.raster.width);
                let Some(values) = contents(next) else { continue };
                steps.push(StepOfAction { from, direction, pushed: None });
                for &value in values {
                    if let Value::Crate(kind) = value
                        && contents(direction.from(next, self.grid.raster.width)).is_some()
                    {
                        steps.push(StepOfAction { from, direction, pushed: Some(kind) });
                    }
                }
            }
        }
        steps
    }

    pub fn may_hold(&self, square: usize, kind: usize) -> bool {
        self.ranges[&Variable::ContentOf(square)].contains(&Value::Crate(kind))
    }

    /// By kind, the squares on which the goal wants its crates. None if the goal asks for anything else.
    pub fn targets(&self, goal: &Condition) -> Option<Vec<Vec<usize>>> {
        let allowed = self.allowed(goal)?;
        let mut to_fill = Set::default();
        let mut filling_kinds = Set::<Value>::default();
        for (&variable, values) in &allowed {
            let Variable::ContentOf(square) = variable else { continue };
            match (values.contains(&Value::Empty), values.contains(&Value::Agent)) {
                (true, true) => {}
                (false, false) => {
                    to_fill.insert(square);
                    filling_kinds.extend(values);
                }
                _ => return None,
            }
        }
        let kinds = || self.steps.kinds.iter().enumerate();
        let fills = |kind: usize| filling_kinds.contains(&Value::Crate(kind));
        // Only with no crate to spare does filling those squares mean that each crate is on one.
        if kinds().filter(|it| fills(it.0)).map(|it| it.1.squares.len()).sum::<usize>() != to_fill.len() {
            return None;
        }
        let permits = |variable, value| allowed.get(&variable).is_none_or(|values| values.contains(&value));
        let is_target = |square: usize, kind: usize| {
            self.may_hold(square, kind)
                && permits(Variable::ContentOf(square), Value::Crate(kind))
                && permits(Variable::PlaceOf(kind), Value::Square(square))
                && (!fills(kind) || to_fill.contains(&square))
        };
        let mut squares: Vec<usize> = self.grid.raster.squares.values().copied().collect();
        squares.sort_unstable();
        Some(
            kinds()
                .map(|(kind, _)| squares.iter().copied().filter(|&it| is_target(it, kind)).collect())
                .collect(),
        )
    }
}
