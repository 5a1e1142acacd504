//! Decides whether guarded formulas have a model, by giving a SAT solver their ground instances as they are needed.
//!
//! The solver proposes an assignment. If the structure that it describes breaks a quantified formula, the instance that
//! it breaks is added, with new Skolem constants for a witness that it lacks, and the solver is asked again.
//! Every clause follows from the formulas, so by Herbrand's theorem a contradiction rules out models of every size.

use std::cell::Cell;
use std::rc::Rc;

use batsat::{BasicSolver, Lit, SolverInterface, lbool};

use super::formula::{Atom, Existential, Guarded, LookUp, Object};
use super::model::{Environment, Model, TrueAtom, value_of};
use crate::hash::{Map, Set};
use crate::logic::{Term, with_stack};
use crate::search::{Budget, Limit};

/// These limits count work and not time, so that the answer is the same on every machine.
const MOST_ROUNDS: usize = 1500;
const FEW_ROUNDS: usize = 8;
const MOST_VARIABLES: u32 = 60_000;
const MOST_SKOLEM_CONSTANTS: u32 = 1000;
const MOST_SOLVER_STEPS: u64 = 2_000_000;
/// Skolem constants are variables, numbered beyond those of any formula.
const FIRST_SKOLEM_CONSTANT: u32 = 1 << 31;
const WORK_PER_VARIABLE: usize = 50;

pub enum Satisfiability {
    /// With the atoms that are true in a model.
    Satisfiable(Vec<Atom>),
    Unsatisfiable,
    /// The work that is allowed was spent. The formulas may have only infinite models.
    Unknown,
}

/// With a `universe`, only models that have no other objects count. It must have every constant of the formulas.
/// `functions` are the look-ups that have at most one answer in every model of the formulas.
pub fn decide(
    formulas: &[&Guarded],
    functions: &Set<LookUp>,
    universe: Option<&[Term]>,
    budget: &Budget,
) -> Result<Satisfiability, Limit> {
    let mut grounding = Grounding::new(formulas, functions, universe);
    for _ in 0..MOST_ROUNDS {
        budget.spend(WORK_PER_VARIABLE * grounding.solver.num_vars() as usize)?;
        let outcome = grounding.solver.solve_limited(&[]);
        if outcome == lbool::FALSE {
            return Ok(Satisfiability::Unsatisfiable);
        }
        if outcome != lbool::TRUE || grounding.is_too_large() {
            break;
        }
        if let Some(model) = grounding.refine() {
            return Ok(Satisfiability::Satisfiable(model.true_atoms()));
        }
    }
    Ok(Satisfiability::Unknown)
}

/// Whether a few rounds show that the formulas have no model.
pub fn is_refuted_at_once(formulas: &[&Guarded]) -> bool {
    let functions = Set::default();
    let mut grounding = Grounding::new(formulas, &functions, None);
    for _ in 0..FEW_ROUNDS {
        if grounding.solver.solve_limited(&[]) != lbool::TRUE || grounding.refine().is_some() {
            break;
        }
    }
    !grounding.solver.is_ok()
}

/// The ground instances so far, as clauses.
struct Grounding<'d> {
    solver: BasicSolver,
    truth: Lit,
    functions: &'d Set<LookUp>,
    universe: Option<&'d [Term]>,
    atoms: Literals<Atom>,
    equations: Literals<[Object; 2]>,
    quantifiers: Literals<Quantifier>,
    /// The literal of each quantifier and of each atom that it has been instantiated with.
    instances: Set<(Lit, Option<Lit>)>,
    skolem_constants: u32,
    /// The Skolem constants for the answer of a function, by its given arguments.
    function_values: Map<(LookUp, Vec<Object>), Vec<Object>>,
}

/// A literal for each of some things, in the order in which they came.
struct Literals<T> {
    entries: Vec<(T, Lit)>,
    by_key: Map<T, Lit>,
}

/// A quantified formula with values for its free variables. Its literal implies that it has this truth value.
#[derive(Clone)]
struct Quantifier {
    formula: Rc<Existential>,
    environment: Environment,
    truth: bool,
}

impl<'d> Grounding<'d> {
    fn new(formulas: &[&Guarded], functions: &'d Set<LookUp>, universe: Option<&'d [Term]>) -> Self {
        let mut solver = BasicSolver::default();
        let steps = Cell::new(0);
        solver.cb_mut().set_stop(move || steps.replace(steps.get() + 1) > MOST_SOLVER_STEPS);
        let truth = new_literal(&mut solver);
        solver.add_clause_reuse(&mut vec![truth]);
        let mut grounding = Self {
            solver,
            truth,
            functions,
            universe,
            function_values: Map::default(),
            atoms: Literals::new(),
            equations: Literals::new(),
            quantifiers: Literals::new(),
            instances: Set::default(),
            skolem_constants: 0,
        };
        for formula in formulas {
            let literal = grounding.require(formula, true, &Environment::new());
            grounding.add([literal]);
            for variable in universe.iter().flat_map(|_| formula.free_variables()) {
                grounding.confine(Object::Variable(variable));
            }
        }
        grounding
    }

    fn is_too_large(&self) -> bool {
        self.solver.num_vars() > MOST_VARIABLES || self.skolem_constants > MOST_SKOLEM_CONSTANTS
    }

    fn add(&mut self, clause: impl IntoIterator<Item = Lit>) {
        self.solver.add_clause_reuse(&mut clause.into_iter().collect());
    }

    /// A literal which implies that the formula has this truth value.
    fn require(&mut self, formula: &Guarded, truth: bool, environment: &Environment) -> Lit {
        match formula {
            Guarded::Equal(one, other) => {
                let equation = self.equation(value_of(*one, environment), value_of(*other, environment));
                if truth { equation } else { !equation }
            }
            Guarded::Not(inner) => self.require(inner, !truth, environment),
            Guarded::And(parts) | Guarded::Or(parts) => {
                let each = |part: &Guarded| with_stack(|| self.require(part, truth, environment));
                let parts: Vec<Lit> = parts.iter().map(each).collect();
                if matches!(formula, Guarded::And(_)) == truth { self.all(&parts) } else { self.any(&parts) }
            }
            Guarded::Exists(existential) if truth && existential.variables.is_empty() => {
                self.witness(existential, environment)
            }
            Guarded::Exists(existential) => {
                let value = |&variable: &u32| (variable, value_of(Object::Variable(variable), environment));
                let environment = existential.free.iter().map(value).collect();
                let quantifier = Quantifier { formula: existential.clone(), environment, truth };
                self.quantifiers.literal(quantifier, &mut self.solver)
            }
        }
    }

    fn all(&mut self, parts: &[Lit]) -> Lit {
        let whole = new_literal(&mut self.solver);
        parts.iter().for_each(|&part| self.add([!whole, part]));
        whole
    }

    fn any(&mut self, parts: &[Lit]) -> Lit {
        let whole = new_literal(&mut self.solver);
        self.add(parts.iter().copied().chain([!whole]));
        whole
    }

    fn equation(&mut self, one: Object, other: Object) -> Lit {
        match (one, other) {
            _ if one == other => self.truth,
            (Object::Constant(_), Object::Constant(_)) => !self.truth,
            _ => self.equations.literal([one.min(other), one.max(other)], &mut self.solver),
        }
    }

    /// Makes an object one of the universe's.
    fn confine(&mut self, object: Object) {
        let universe = self.universe.unwrap_or_default();
        let choices: Vec<Lit> =
            universe.iter().map(|&it| self.equation(object, Object::Constant(it))).collect();
        self.add(choices);
    }

    /// A literal which implies the guard and the body, for the values that the environment gives the variables.
    fn witness(&mut self, existential: &Existential, environment: &Environment) -> Lit {
        let Existential { guard, body, .. } = existential;
        let arguments = guard.arguments.iter().map(|&argument| value_of(argument, environment)).collect();
        let atom = self.atoms.literal(Atom { relation: guard.relation, arguments }, &mut self.solver);
        let body = with_stack(|| self.require(body, true, environment));
        self.all(&[atom, body])
    }

    /// Adds clauses that rule out the solver's assignment. If it needs none, it is a model.
    fn refine(&mut self) -> Option<Model> {
        let is_true = |literal: Lit| self.solver.value_lit(literal) == lbool::TRUE;
        let model = Model::new(
            self.atoms.entries.iter().filter(|entry| is_true(entry.1)),
            self.equations.entries.iter().filter(|entry| is_true(entry.1)),
        );
        let false_equations = self.equations.entries.iter().filter(|entry| !is_true(entry.1));
        let mut unequal: Vec<[Object; 2]> = false_equations.map(|entry| entry.0).collect();
        unequal.extend(model.merged_constant().map(|constant| [constant, model.root(constant)]));
        unequal.retain(|&[one, other]| model.root(one) == model.root(other));
        let required = self.quantifiers.entries.iter().filter(|entry| is_true(entry.1));
        let mut required: Vec<(Quantifier, Lit)> = required.cloned().collect();
        if !unequal.is_empty() {
            unequal.into_iter().for_each(|[one, other]| _ = self.derived_equation(one, other, &model));
            return None;
        }
        let instances = self.instances.len();
        let mut known = self.quantifiers.entries.len();
        required.iter_mut().for_each(|(quantifier, literal)| self.instantiate(quantifier, *literal, &model));
        // An instance may bring further quantifiers, which the same model breaks.
        while let Some((mut quantifier, literal)) = self.quantifiers.entries.get(known).cloned() {
            self.instantiate(&mut quantifier, literal, &model);
            known += 1;
        }
        // New objects come last, since the old ones may be enough for a contradiction.
        if self.instances.len() == instances {
            let existentials = required.into_iter().filter(|entry| entry.0.truth);
            existentials.for_each(|(quantifier, literal)| self.satisfy(quantifier, literal, &model));
        }
        (self.instances.len() == instances).then_some(model)
    }

    /// The equation between two objects that the model has in one class, with a clause that says why.
    fn derived_equation(&mut self, one: Object, other: Object, model: &Model) -> Lit {
        let equation = self.equation(one, other);
        if one != other {
            self.add(model.path(one, other).into_iter().map(|step| !step).chain([equation]));
        }
        equation
    }

    /// Adds an instance for each true atom that matches the guard and gives the body the wrong truth value.
    /// If the formula must be true, another atom could be its witness, so this is done only where the guard is a function.
    fn instantiate(&mut self, quantifier: &mut Quantifier, literal: Lit, model: &Model) {
        let Quantifier { formula, environment, truth } = quantifier;
        if *truth && !self.functions.contains(&formula.look_up()) {
            return;
        }
        let witnesses: Vec<&TrueAtom> = model.witnesses(formula, !*truth, environment).collect();
        for TrueAtom { atom, literal: is_true, .. } in witnesses {
            if !self.instances.insert((literal, Some(*is_true))) {
                continue;
            }
            let mut environment = environment.clone();
            formula.bind_to(atom, &mut environment);
            let mut clause = vec![!literal, !*is_true, self.require(&formula.body, *truth, &environment)];
            for (&wanted, &given) in formula.guard.arguments.iter().zip(&atom.arguments) {
                clause.push(!self.derived_equation(value_of(wanted, &environment), given, model));
            }
            self.add(clause);
        }
    }

    /// For a formula that must be true, requires a witness if the model has none.
    fn satisfy(&mut self, quantifier: Quantifier, literal: Lit, model: &Model) {
        let Quantifier { formula, mut environment, .. } = quantifier;
        if model.witnesses(&formula, true, &mut environment).next().is_some()
            || !self.instances.insert((literal, None))
        {
            return;
        }
        let choices = match self.universe {
            Some(universe) => all_choices(&formula.variables, universe, environment),
            None => {
                let values = self.skolem_constants_for(&formula, &environment);
                environment.extend(formula.variables.iter().copied().zip(values));
                vec![environment]
            }
        };
        let mut clause = vec![!literal];
        for choice in &choices {
            // The clause would be incomplete, and the search is about to give up.
            if self.is_too_large() {
                return;
            }
            clause.push(self.witness(&formula, choice));
        }
        self.add(clause);
    }

    /// A function has the same ones wherever it has the same arguments.
    fn skolem_constants_for(&mut self, existential: &Existential, environment: &Environment) -> Vec<Object> {
        let first = FIRST_SKOLEM_CONSTANT + self.skolem_constants;
        let fresh: Vec<Object> = (first..).map(Object::Variable).take(existential.variables.len()).collect();
        let look_up = existential.look_up();
        let mut values = fresh.clone();
        if self.functions.contains(&look_up) {
            let given = existential
                .guard
                .arguments
                .iter()
                .enumerate()
                .filter(|(place, _)| !look_up.1.contains(place));
            let given = given.map(|(_, &argument)| value_of(argument, environment)).collect();
            values.clone_from(self.function_values.entry((look_up, given)).or_insert(fresh.clone()));
        }
        if values == fresh {
            self.skolem_constants += fresh.len() as u32;
        }
        values
    }
}

/// The environment with each choice of values for the variables. Past the size at which the search gives up, the rest are left out.
fn all_choices(variables: &[u32], universe: &[Term], environment: Environment) -> Vec<Environment> {
    let mut choices = vec![environment];
    for &variable in variables {
        let extended = |choice: &Environment| -> Vec<Environment> {
            universe
                .iter()
                .map(|&value| [&choice[..], &[(variable, Object::Constant(value))]].concat())
                .collect()
        };
        choices = choices.iter().flat_map(extended).take(MOST_VARIABLES as usize + 1).collect();
    }
    choices
}

/// The solver tries false first, so that a model has few true atoms.
fn new_literal(solver: &mut BasicSolver) -> Lit {
    Lit::new(solver.new_var(lbool::FALSE, true), true)
}

impl<T: Clone + Eq + std::hash::Hash> Literals<T> {
    fn new() -> Self {
        Self { entries: Vec::new(), by_key: Map::default() }
    }

    fn literal(&mut self, key: T, solver: &mut BasicSolver) -> Lit {
        *self.by_key.entry(key).or_insert_with_key(|key| {
            let literal = new_literal(solver);
            self.entries.push((key.clone(), literal));
            literal
        })
    }
}

impl Quantifier {
    fn key(&self) -> (*const Existential, &Environment, bool) {
        (Rc::as_ptr(&self.formula), &self.environment, self.truth)
    }
}

impl PartialEq for Quantifier {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Quantifier {}

impl std::hash::Hash for Quantifier {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}
