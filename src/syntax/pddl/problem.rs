//! A problem's initial state and its metric.

use super::declarations::{Declarations, Role};
use super::definition::Definition;
use super::expression::Expression;
use super::schema::{Atom, SchemaReader, cost, is_total_cost};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::hash::Map;
use crate::limits::{CLAUSES, TOO_MANY_CLAUSES};
use crate::logic::{Clause, Symbol, Term};
use crate::theory::Theory;

const MOST_WARNINGS: usize = 10;

/// What `:init` says of an atom.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Value {
    Truth(bool),
    Number(u32),
}

/// Whether the problem asks for the least total cost.
pub fn counts_costs(problem: Definition) -> Result<bool, Error> {
    match problem.sections(":metric").next() {
        None => Ok(false),
        Some((_, [aim, total])) if aim.word() == Some("minimize") && is_total_cost(total) => Ok(true),
        Some((section, _)) => {
            Err(section.slip("the only metric that is supported is `minimize (total-cost)`"))
        }
    }
}

/// Adds a fact for each atom that holds at the start. All others are false.
pub fn add_start<'t>(
    problem: Definition<'_, 't>,
    declarations: &mut Declarations<'t>,
    theory: &mut Theory,
) -> Result<(), Error> {
    let items = problem.items(":init");
    if let Some(item) = items.get(CLAUSES) {
        return Err(item.slip(TOO_MANY_CLAUSES));
    }
    let mut values = Map::<(usize, Term), Value>::default();
    for item in items {
        let Some((atom, value)) = statement(item, SchemaReader::new(declarations, theory))? else { continue };
        let relation = &declarations.relations[atom.relation];
        let term = theory.terms.compound(relation.symbol, &atom.arguments);
        match values.insert((atom.relation, term), value) {
            Some(earlier) if earlier != value => {
                return Err(item.slip("this contradicts what stands above it"));
            }
            Some(_) => continue,
            None => warn_of_types(&atom, declarations, theory),
        }
        let last = match value {
            Value::Truth(false) => continue,
            Value::Truth(true) if relation.role == Role::Static => None,
            Value::Truth(true) => Some(theory.terms.compound(Symbol::S0, &[])),
            Value::Number(number) => Some(theory.terms.integer(number.into())),
        };
        let head = last.map_or(term, |last| theory.terms.extended(term, last));
        theory
            .add(Clause { span: Some(item.span), ..Clause::fact(head) })
            .map_err(|message| item.slip(message))?;
        declarations.relations[atom.relation].facts += 1;
    }
    Ok(())
}

/// None for the total cost, which starts at 0 anyway.
fn statement<'t>(
    item: &Expression<'t>,
    mut reader: SchemaReader<'_, 't>,
) -> Result<Option<(Atom, Value)>, Error> {
    Ok(Some(match item.parts() {
        Some(("=", [total, number])) if is_total_cost(total) => {
            return if cost(number)? == 0 {
                Ok(None)
            } else {
                Err(number.slip("the total cost must start at 0"))
            };
        }
        Some(("=", [function, number])) => (reader.atom(function, true)?, Value::Number(cost(number)?)),
        Some(("not", [atom])) => (reader.basic_atom(atom)?, Value::Truth(false)),
        Some(("at", [_, literal])) if literal.list().is_some() => {
            return Err(item.unsupported("a fact with a time", ":timed-initial-literals"));
        }
        _ => (reader.basic_atom(item)?, Value::Truth(true)),
    }))
}

fn warn_of_types(atom: &Atom, declarations: &Declarations, theory: &mut Theory) {
    let relation = &declarations.relations[atom.relation];
    let mut pairs = atom.arguments.iter().zip(&relation.parameters);
    if theory.remarks.len() < MOST_WARNINGS
        && let Some((&object, parameter)) = pairs.find(|&(&object, it)| !declarations.admits(it, object))
    {
        let types: Vec<&str> =
            parameter.types.iter().map(|&number| declarations.types[number].name).collect();
        let object = theory.terms.show(object);
        let message = format!("`{}` takes a {} where this has {object}", relation.name, types.join(" or "));
        theory.remarks.push(Diagnostic::warning(Code::WrongSort, atom.span, message));
    }
}
