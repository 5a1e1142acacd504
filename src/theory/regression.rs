//! Regression: rewrites a formula about `do(a, s)` into an equivalent one about `s`.

use super::action_theory::ActionTheory;
use super::axiom::Axiom;
use crate::diagnostic::{Code, Error, Span};
use crate::hash::Map;
use crate::logic::{
    Clause, FirstOrder, Formula, Functor, OpenFormula, Symbol, Term, Terms, Variables, with_stack,
};

/// A formula may double with each action.
const MOST_ATOMS: usize = 100_000;

/// A formula on its way back through the actions of its situations.
pub struct Regression<'a> {
    pub formula: FirstOrder,
    /// The theory's terms, and those of the formula.
    pub terms: Terms,
    /// The name of each variable of the formula, by number. Several may have the same.
    pub variables: Vec<Box<str>>,

    theory: &'a ActionTheory<'a>,
    /// How often each predicate has been replaced after each number of actions.
    replacements: Map<(Functor, usize), usize>,
}

impl<'a> Regression<'a> {
    pub fn new(theory: &'a ActionTheory, OpenFormula { formula, variables }: OpenFormula) -> Self {
        Self { formula, terms: theory.terms.clone(), variables, theory, replacements: Map::default() }
    }

    /// The situations that the formula is about.
    pub fn situations(&self) -> Vec<Term> {
        self.theory.situations_of(self.formula.atoms())
    }

    /// Replaces the atoms of one predicate that are about the latest situation by what its axioms say, and simplifies.
    /// Returns that predicate and where those axioms are written, or None if nothing is left to regress.
    pub fn step(&mut self) -> Result<Option<(Functor, Vec<Span>)>, Error> {
        let atoms = self.formula.atoms();
        // What is defined by fluents comes before the fluents themselves.
        let latest = atoms
            .iter()
            .rev()
            .filter_map(|&atom| self.kind_of(atom))
            .max_by_key(|&(functor, depth)| (depth, !self.theory.is_fluent(functor)));
        let Some(kind @ (functor, _)) = latest else { return Ok(None) };
        let first_span = self.theory.clauses(functor).first().and_then(|clause| clause.span);
        let times = self.replacements.entry(kind).or_default();
        *times += 1;
        if *times > self.theory.predicates().count() {
            let message = format!(
                "{} is defined in terms of itself in one situation, so it cannot be regressed",
                self.theory.name(functor)
            );
            return Err(Error::error(Code::CannotRun, first_span, message));
        }
        let mut definitions: Vec<Option<FirstOrder>> = Vec::new();
        let mut spans = Vec::new();
        let mut size = atoms.len();
        for atom in atoms {
            let definition = if self.kind_of(atom) == Some(kind) {
                Some(self.definition(atom, functor, &mut spans)?)
            } else {
                None
            };
            size += definition.as_ref().map_or(0, |it| it.atoms().len());
            if size > MOST_ATOMS {
                return Err(Error::error(
                    Code::Limit,
                    None,
                    "the regressed formula grows past the limit of 100,000 atoms",
                ));
            }
            definitions.push(definition);
        }
        // Both `atoms` and `replace_atoms` go from left to right.
        let mut definitions = definitions.into_iter();
        self.formula.replace_atoms(&mut |_| definitions.next().flatten());
        self.formula = std::mem::replace(&mut self.formula, FirstOrder::TRUE).simplified(&mut self.terms);
        spans.sort();
        spans.dedup();
        Ok(Some((functor, spans)))
    }

    /// For an atom that is to be replaced: its predicate, and the number of actions in its situation.
    fn kind_of(&self, atom: Term) -> Option<(Functor, usize)> {
        let functor = self.terms.functor(atom).filter(|&functor| self.theory.takes_a_situation(functor))?;
        let depth = self.terms.unchain(self.theory.successor, *self.terms.arguments(atom).last()?).0.len();
        (depth > 0 || [Functor::POSS, Functor::GOAL].contains(&functor)).then_some((functor, depth))
    }

    /// Clark's completion: the atom holds exactly when it is the head of one of its clauses, and that clause's body holds.
    fn definition(
        &mut self,
        atom: Term,
        functor: Functor,
        spans: &mut Vec<Span>,
    ) -> Result<FirstOrder, Error> {
        let mut branches = Vec::new();
        for clause in self.theory.clauses(functor) {
            if !self.terms.may_unify(clause.head, atom) {
                continue;
            }
            let axiom: Axiom = self.theory.axiom(clause);
            let condition = axiom
                .condition()
                .filter(|_| has_first_order_meaning(clause, self.theory))
                .ok_or_else(|| not_logic(clause))?;
            let mut values = Map::default();
            let variables = self.fresh_variables(&self.terms.variables(clause.head), clause, &mut values);
            let head = self.terms.substituted(clause.head, &mut |number, _| values[&(number as u32)]);
            let is_head = FirstOrder::Atom(self.terms.compound(Symbol::EQUALS, &[atom, head]), Span::LIBRARY);
            let condition = self.renamed(condition, clause, &mut values);
            branches
                .push(FirstOrder::And(vec![is_head, condition]).quantified(FirstOrder::Exists, variables));
            spans.extend(clause.span);
        }
        Ok(FirstOrder::Or(branches))
    }

    /// A formula of this clause, with `values` for its free variables and a new variable for each quantified one.
    fn renamed(
        &mut self,
        mut formula: FirstOrder,
        clause: &Clause,
        values: &mut Map<u32, Term>,
    ) -> FirstOrder {
        match &mut formula {
            FirstOrder::Atom(atom, _) => {
                *atom = self.terms.substituted(*atom, &mut |number, _| values[&(number as u32)])
            }
            FirstOrder::Exists(variables, _) | FirstOrder::ForAll(variables, _) => {
                *variables = self.fresh_variables(variables, clause, values)
            }
            _ => {}
        }
        for part in formula.parts_mut() {
            *part = with_stack(|| self.renamed(std::mem::replace(part, FirstOrder::TRUE), clause, values));
        }
        formula
    }

    fn fresh_variables(
        &mut self,
        old: &Variables,
        clause: &Clause,
        values: &mut Map<u32, Term>,
    ) -> Variables {
        let mut fresh = Variables::new();
        for &number in old {
            values.insert(number, self.terms.variable(self.variables.len()));
            fresh.insert(self.variables.len() as u32);
            self.variables.push(clause.variables[number as usize].clone());
        }
        fresh
    }
}

impl ActionTheory<'_> {
    /// A Prolog question in logic. Its free variables are those that it can bind, and those in its situations.
    pub fn open_formula(&self, question: &Clause) -> Result<OpenFormula, Error> {
        let mut free = question.body_or_true().bindable(self.terms);
        free.retain(|&number| !question.variables[number as usize].starts_with('_'));
        free.extend(
            self.situations_of(question.goals())
                .into_iter()
                .flat_map(|situation| self.terms.variables(situation)),
        );
        let formula = FirstOrder::of(question.body_or_true(), &free, self.terms)
            .filter(|_| has_first_order_meaning(question, self));
        Ok(OpenFormula {
            formula: formula.ok_or_else(|| not_logic(question))?,
            variables: question.variables.to_vec(),
        })
    }

    fn situations_of(&self, atoms: Vec<Term>) -> Vec<Term> {
        let situated = atoms.into_iter().filter(|&atom| self.takes_a_situation(self.functor(atom)));
        situated.filter_map(|atom| self.terms.arguments(atom).last().copied()).collect()
    }

    fn takes_a_situation(&self, functor: Functor) -> bool {
        let calls_a_fluent = || {
            self.program
                .rules
                .reachable(self.terms, &[functor], |_| true)
                .iter()
                .any(|&it| self.is_fluent(it))
        };
        let is_own = self.program.rules.predicate(functor).is_some_and(|predicate| !predicate.is_library);
        [Functor::POSS, Functor::GOAL].contains(&functor)
            || is_own
                && (self.is_fluent(functor)
                    || self.situated().contains(&functor)
                    || !self.axioms_of(functor).is_empty() && calls_a_fluent())
    }
}

/// Whether a clause means what its first-order condition says. A conditional does only if its test has at most one proof.
fn has_first_order_meaning(clause: &Clause, theory: &ActionTheory) -> bool {
    let has_one_proof = |test: &Formula| match test {
        Formula::Atom(goal, _) => ["=", "is", "<", ">", "=<", ">=", "=:=", "=\\=", "==", "\\=="]
            .contains(&theory.terms.name(theory.functor(*goal).0)),
        other => matches!(other, Formula::Not(..)),
    };
    !clause.body_or_true().contains(&mut |part| match part {
        Formula::If(parts, _) => !parts[0].conjuncts().iter().all(has_one_proof),
        Formula::Atom(goal, _) => theory.program.rules.is_call(theory.functor(*goal)),
        _ => matches!(part, Formula::FindAll(..) | Formula::Cut),
    })
}

fn not_logic(clause: &Clause) -> Error {
    let message = "this uses a cut, `->`, `findall` or `call` in a way that first-order logic cannot say, so it cannot be regressed";
    Error::error(Code::CannotRun, clause.span, message)
}
