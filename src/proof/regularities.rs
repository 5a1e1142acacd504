//! What is regular about the reference's own instance, as formulas that another instance should meet too.
//!
//! They are guesses, such as that a thing has one place or that a map leads both ways. No proof assumes them.
//! They only keep the search for a counter-instance from offering one that the reference's author would reject.

use super::background::determined;
use super::formula::{Atom, Guarded, Object, Relation};
use super::unfold::Unfolder;
use crate::hash::Set;
use crate::logic::{Arguments, Term};
use crate::watch;

/// With more columns than this, pairs of them are not compared.
const MOST_COLUMNS_TO_PAIR: usize = 40;

/// The rows of one relation in each state that was seen. A static relation has one state.
pub struct Table {
    pub relation: Relation,
    pub arity: usize,
    pub states: Vec<Vec<Arguments>>,
}

/// One or two columns of a table, with their values in each state.
struct Projection<'t> {
    table: &'t Table,
    places: Vec<usize>,
    states: Vec<Set<Arguments>>,
    ever: Set<Arguments>,
}

/// `named` are the constants that the rules mention.
pub fn regularities(tables: &[Table], named: &[Term], unfolder: &mut Unfolder) -> Vec<Guarded> {
    let columns: Vec<Projection> = tables
        .iter()
        .flat_map(|table| (0..table.arity).map(move |place| Projection::of(table, vec![place])))
        .collect();
    let mut pairs = Vec::new();
    for table in tables.iter().filter(|_| columns.len() <= MOST_COLUMNS_TO_PAIR) {
        for first in 0..table.arity {
            let others = (0..table.arity).filter(|&second| second != first);
            pairs.extend(others.map(|second| Projection::of(table, vec![first, second])));
        }
    }
    let mut writer = FormulaWriter { unfolder, formulas: Vec::new() };
    for table in tables {
        writer.shape_of(table, &columns);
    }
    for column in &columns {
        writer.constants_in(column, named);
        writer.cover_of(column, &columns);
    }
    for projections in [&columns, &pairs] {
        for (index, one) in
            projections.iter().enumerate().filter(|(_, it)| !it.ever.is_empty() && it.places.is_sorted())
        {
            projections
                .iter()
                .enumerate()
                .filter(|other| other.0 != index)
                .for_each(|other| writer.overlap(one, other.1));
        }
    }
    writer.formulas
}

impl<'t> Projection<'t> {
    fn of(table: &'t Table, places: Vec<usize>) -> Self {
        let project = |row: &Arguments| places.iter().map(|&place| row[place]).collect();
        let states: Vec<Set<Arguments>> =
            table.states.iter().map(|rows| rows.iter().map(project).collect()).collect();
        let ever = states.iter().flatten().cloned().collect();
        Self { table, places, states, ever }
    }

    fn in_state(&self, state: usize) -> &Set<Arguments> {
        watch::tick();
        &self.states[state.min(self.states.len() - 1)]
    }

    fn is_fluent(&self) -> bool {
        matches!(self.table.relation, Relation::Fluent(..))
    }

    fn is_covered_by(&self, others: &[&Self]) -> bool {
        let states = others.iter().map(|other| other.states.len()).fold(self.states.len(), usize::max);
        (0..states).all(|state| {
            self.in_state(state)
                .iter()
                .all(|it| others.iter().any(|other| other.in_state(state).contains(it)))
        })
    }

    fn never_meets(&self, other: &Self) -> bool {
        (0..self.states.len().max(other.states.len()))
            .all(|state| self.in_state(state).is_disjoint(other.in_state(state)))
    }
}

struct FormulaWriter<'u, 'd> {
    unfolder: &'u mut Unfolder<'d>,
    formulas: Vec<Guarded>,
}

impl FormulaWriter<'_, '_> {
    fn variables(&mut self, table: &Table) -> Vec<u32> {
        (0..table.arity).map(|_| self.unfolder.new_variable()).collect()
    }

    /// Adds that every row of the table meets a condition.
    fn every_row(&mut self, table: &Table, condition: impl FnOnce(&mut Self, &[Object]) -> Guarded) {
        let variables = self.variables(table);
        let row = Atom::of(table.relation, &variables);
        let body = condition(self, &row.arguments);
        self.formulas.push(Guarded::for_all(variables, row, body));
    }

    /// Some row has these values at these places.
    fn some_row(&mut self, table: &Table, places: &[usize], values: &[Object]) -> Guarded {
        let mut variables = self.variables(table);
        let mut row = Atom::of(table.relation, &variables);
        places.iter().zip(values).for_each(|(&place, &value)| row.arguments[place] = value);
        variables.retain(|&variable| row.arguments.contains(&Object::Variable(variable)));
        Guarded::exists(variables, row, Guarded::TRUE)
    }

    /// Whether it has rows, which columns the others determine, and which two are never alike.
    fn shape_of(&mut self, table: &Table, columns: &[Projection]) {
        let own: Vec<&Projection> = columns.iter().filter(|it| it.table.relation == table.relation).collect();
        let rows = || table.states.iter().flatten();
        let is_about_things = |column: &&Projection| {
            columns.iter().any(|it| it.is_fluent() && !it.ever.is_disjoint(&column.ever))
        };
        if table.arity > 0 && !own.iter().any(is_about_things) {
            return self.fixed(table);
        }
        if table.arity > 0 && table.states.iter().all(|rows| !rows.is_empty()) {
            let has_a_row = self.some_row(table, &[], &[]);
            self.formulas.push(has_a_row);
        }
        for (place, column) in own.iter().enumerate() {
            let others = Projection::of(table, (0..table.arity).filter(|&other| other != place).collect());
            let is_determined =
                others.states.iter().zip(&table.states).all(|(keys, rows)| keys.len() == rows.len());
            // That one thing is always there does not say that there can be only one.
            let varies = column.ever.len() > 1 || table.states.iter().any(Vec::is_empty);
            if is_determined && (table.arity > 1 || varies) {
                let [one, other] = [(); 2].map(|()| self.variables(table));
                self.formulas.push(determined(table.relation, &one, &other, &[place]));
            }
            for earlier in (0..place).filter(|&earlier| rows().all(|row| row[earlier] != row[place])) {
                self.every_row(table, |_, row| Guarded::Equal(row[earlier], row[place]).negated());
            }
        }
    }

    /// A table that is about nothing that a fluent is about, such as one of opposite directions, keeps its rows.
    fn fixed(&mut self, table: &Table) {
        let rows: Vec<Atom> = table.states[0]
            .iter()
            .map(|row| Atom {
                relation: table.relation,
                arguments: row.iter().copied().map(Object::Constant).collect(),
            })
            .collect();
        self.every_row(table, |_, row| {
            let is_row = |known: &Atom| {
                Guarded::all(
                    row.iter().zip(&known.arguments).map(|(&one, &other)| Guarded::Equal(one, other)),
                )
            };
            Guarded::any(rows.iter().map(is_row))
        });
        self.formulas.extend(rows.into_iter().map(Guarded::atom));
    }

    fn constants_in(&mut self, column: &Projection, named: &[Term]) {
        for &constant in named {
            let value = Arguments::from_slice(&[constant]);
            let has_it = self.some_row(column.table, &column.places, &[Object::Constant(constant)]);
            if column.states.iter().all(|values| values.contains(&value)) {
                self.formulas.push(has_it);
            } else if !column.ever.contains(&value) {
                self.formulas.push(has_it.negated());
            }
        }
        if column.ever.iter().all(|value| named.contains(&value[0])) {
            let is_named = |object: Object| {
                Guarded::any(named.iter().map(|&it| Guarded::Equal(object, Object::Constant(it))))
            };
            self.every_row(column.table, |_, row| is_named(row[column.places[0]]));
        }
    }

    /// That each value is in one of several fluents, as a cell is either empty or has something on it.
    fn cover_of(&mut self, column: &Projection, columns: &[Projection]) {
        let is_a_part = |other: &&Projection| other.is_fluent() && !column.is_covered_by(&[other]);
        let mut parts: Vec<&Projection> = columns.iter().filter(is_a_part).collect();
        if column.ever.is_empty() || !column.is_covered_by(&parts) {
            return;
        }
        for index in (0..parts.len()).rev() {
            let part = parts.remove(index);
            if !column.is_covered_by(&parts) {
                parts.insert(index, part);
            }
        }
        self.every_row(column.table, |it, row| {
            Guarded::any(
                parts.iter().map(|part| it.some_row(part.table, &part.places, &[row[column.places[0]]])),
            )
        });
    }

    /// That the values of one projection are always among those of another, or never.
    fn overlap(&mut self, one: &Projection, other: &Projection) {
        let is_included = one.is_covered_by(&[other]);
        let is_of_one_sort =
            |place: usize| one.ever.iter().any(|value| other.ever.iter().any(|it| it[place] == value[place]));
        // Two pairs of different sorts never meet, and the single columns say so.
        if is_included || one.never_meets(other) && (one.places.len() == 1 || (0..2).all(is_of_one_sort)) {
            self.every_row(one.table, |it, row| {
                let values: Vec<Object> = one.places.iter().map(|&place| row[place]).collect();
                let is_there = it.some_row(other.table, &other.places, &values);
                if is_included { is_there } else { is_there.negated() }
            });
        }
    }
}
