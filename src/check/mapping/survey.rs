//! The facts of a theory's own instance, as the search for a mapping reads them.

use super::level::{CellForm, LARGEST_ATOM, PAIR};
use super::reading::CRATE;
use crate::hash::{Map, Set};
use crate::kb::{Reasoner, State};
use crate::logic::{Clause, Functor, Node, Term, Terms, distinct};
use crate::search::Budget;
use crate::sokoban::embedding::GridPoint;
use crate::stop::Stop;
use crate::theory::builtins::Builtin;
use crate::theory::{ActionTheory, Meaning, PLANNER_ROOTS, ROOTS, Role, objects};

/// A question that takes more than this lists no map.
const MOST_EFFORT: u64 = 5_000_000;

pub struct Survey<'t> {
    pub theory: &'t ActionTheory<'t>,
    /// Its terms go on from the theory's.
    pub reasoner: Reasoner,
    start: State,
    pub form: CellForm,
    /// The point of each cell. It is empty until the map has been found.
    pub points: Map<Term, GridPoint>,
    /// The predicates that Poss depends on, with the axioms of the fluents among them.
    pub dynamics: Set<Functor>,
    /// Those, and the ones that the goal depends on.
    pub used: Set<Functor>,
    /// The fluents that hold at the start, without their situation. Bare coordinates in them are packed.
    pub initial: Vec<Term>,
}

impl<'t> Survey<'t> {
    pub fn new(theory: &'t ActionTheory<'t>, budget: &Budget) -> Result<Self, Stop> {
        let mut reasoner = Reasoner::new(theory.program.clone());
        reasoner.limit_effort(MOST_EFFORT);
        reasoner.stop_when(Some(Box::new(budget.alarm())));
        let start = reasoner.initial_state()?;
        let behind = |roots: &[Functor]| {
            theory.program.rules.reachable(theory.terms, roots, |it| !theory.is_about_the_start(it))
        };
        let dynamics = behind(&[Functor::POSS, Functor::DECLARATION]);
        let used = behind(&PLANNER_ROOTS);
        let mut survey = Self {
            theory,
            reasoner,
            start,
            form: CellForm::Name,
            points: Map::default(),
            dynamics,
            used,
            initial: Vec::new(),
        };
        let atoms = survey.initial_atoms()?;
        survey.form = survey.cell_form(&atoms);
        survey.initial = atoms.into_iter().map(|atom| survey.packed(atom)).collect();
        Ok(survey)
    }

    pub fn terms(&mut self) -> &mut Terms {
        &mut self.reasoner.theory.terms
    }

    pub fn packed(&mut self, term: Term) -> Term {
        self.form.packed(term, &mut self.reasoner.theory.terms)
    }

    /// The static predicates that Poss or the goal depends on.
    pub fn statics(&self) -> Vec<Functor> {
        let own = self.theory.predicates().map(|predicate| predicate.functor);
        own.filter(|functor| self.used.contains(functor) && self.is_static(*functor)).collect()
    }

    /// A predicate with facts about no situation is static, even if some rule gives it a situation by mistake.
    pub fn is_static(&self, functor: Functor) -> bool {
        let theory = self.theory;
        let has_plain_facts = theory.facts(functor).any(|fact| theory.role(fact) == Role::Fact);
        theory.is_static(functor)
            || has_plain_facts
                && !ROOTS.contains(&functor)
                && theory.successor_branches(functor).next().is_none()
    }

    /// The heads of a predicate's clauses without a body, packed.
    pub fn facts(&mut self, functor: Functor) -> Vec<Term> {
        let facts = self.theory.clauses(functor).iter().filter(|clause| clause.body.is_none());
        distinct(facts.map(|fact| self.packed(fact.head)).collect::<Vec<_>>())
    }

    /// All that a static predicate holds of, packed. None if that cannot be listed.
    pub fn extension(&mut self, Functor(name, arity): Functor) -> Result<Option<Vec<Term>>, Stop> {
        let Some((rows, true)) = answered(self.reasoner.listing(name, &vec![None; arity], &self.start))?
        else {
            return Ok(None);
        };
        let atoms: Vec<Term> =
            rows.iter().map(|row| self.reasoner.theory.terms.compound(name, row)).collect();
        let is_ground = atoms.iter().all(|&atom| self.reasoner.terms().is_ground(atom));
        Ok(is_ground.then(|| distinct(atoms.into_iter().map(|atom| self.packed(atom)).collect::<Vec<_>>())))
    }

    /// Whether a predicate takes one cell with coordinates, and no more.
    pub fn takes_one_point(&self, functor: Functor) -> bool {
        match self.form {
            CellForm::Name => false,
            CellForm::Point(_) => functor.1 == 1,
            CellForm::Pair(_) => functor.1 == 2,
        }
    }

    /// The packed atom of such a predicate about a point, if it holds.
    pub fn atom_at(&mut self, Functor(name, _): Functor, point: GridPoint) -> Result<Option<Term>, Stop> {
        let terms = &mut self.reasoner.theory.terms;
        let cell = self.form.cell_at(point, terms);
        let atom = terms.compound(name, &[cell]);
        let goal = self.form.unpacked(atom, terms);
        let instances = answered(self.reasoner.instances(goal, &[&self.start]))?;
        Ok(instances.filter(|instances| !instances.is_empty()).map(|_| atom))
    }

    /// The predicate of a packed atom or pattern.
    pub fn functor_of(&self, atom: Term) -> Functor {
        let terms = self.reasoner.terms();
        let is_pair = |&&argument: &&Term| match *terms.node(argument) {
            Node::Variable(role) => role as usize != CRATE,
            _ => terms.functor(argument) == self.form.functor(),
        };
        let pairs = if let CellForm::Pair(_) = self.form {
            terms.arguments(atom).iter().filter(is_pair).count()
        } else {
            0
        };
        terms.functor(atom).map_or(Functor::GOAL, |Functor(name, arity)| Functor(name, arity + pairs))
    }

    /// The same for a fluent that lacks its situation.
    pub fn fluent_of(&self, atom: Term) -> Functor {
        let Functor(name, arity) = self.functor_of(atom);
        Functor(name, arity + 1)
    }

    pub fn point_of(&self, term: Term) -> Option<GridPoint> {
        self.points.get(&term).copied().or_else(|| self.form.point_of(term, self.reasoner.terms()))
    }

    /// The different cells in the arguments of a packed atom, from left to right.
    pub fn cells_in(&self, atom: Term) -> Vec<Term> {
        self.parts_of(atom, |part| self.point_of(part).is_some())
    }

    /// The outermost parts of an atom's arguments that pass a test, each once.
    pub fn parts_of(&self, atom: Term, test: impl Fn(Term) -> bool) -> Vec<Term> {
        let terms = self.reasoner.terms();
        let mut parts = Vec::new();
        for &argument in terms.arguments(atom).iter().filter(|&&it| terms.size(it) < 100 * LARGEST_ATOM) {
            terms.walk(argument, |part| {
                let passes = test(part);
                if passes {
                    parts.push(part);
                }
                !passes
            });
        }
        distinct(parts)
    }

    /// The head and the goals of a clause, packed.
    pub fn atoms_of(&mut self, clause: &Clause) -> Vec<Term> {
        [clause.head].into_iter().chain(clause.goals()).map(|atom| self.packed(atom)).collect()
    }

    /// Facts say what is meant even where a faulty rule makes more hold at the start.
    fn initial_atoms(&mut self) -> Result<Vec<Term>, Stop> {
        let theory = self.theory;
        let mut atoms = Vec::new();
        let fluents: Vec<Functor> =
            theory.fluents.iter().copied().filter(|&it| !self.is_static(it)).collect();
        for fluent @ Functor(name, arity) in fluents {
            let clauses: Vec<&Clause> =
                theory.clauses(fluent).iter().filter(|it| theory.is_about_the_start(it)).collect();
            let mut rows: Vec<Vec<Term>> =
                clauses.iter().map(|it| objects(it.head, theory.terms).to_vec()).collect();
            if clauses.iter().any(|clause| clause.body.is_some()) {
                let arguments = [vec![None; arity - 1], vec![Some(self.start.situation())]].concat();
                let answers = answered(self.reasoner.solutions(name, &arguments, &self.start))?;
                rows = answers.iter().flatten().map(|answer| answer[..arity - 1].to_vec()).collect();
            }
            atoms.extend(rows.iter().map(|row| self.reasoner.theory.terms.compound(name, row)));
        }
        atoms.retain(|&atom| {
            self.reasoner.terms().is_ground(atom) && self.reasoner.terms().size(atom) < LARGEST_ATOM
        });
        Ok(distinct(atoms))
    }

    /// Cells have coordinates if the fluents have two numbers side by side, or a term of two that the rules calculate with.
    fn cell_form(&mut self, atoms: &[Term]) -> CellForm {
        let theory = self.theory;
        let terms = self.reasoner.terms();
        let are_numbers =
            |pair: &[Term]| pair.len() == 2 && pair.iter().all(|&it| terms.integer_value(it).is_some());
        let used = || atoms.iter().copied().filter(|&atom| self.dynamics.contains(&self.fluent_of(atom)));
        let calculates = self.dynamics.iter().any(|&functor| {
            matches!(
                theory.program.rules.meaning(functor),
                Some(Meaning::Builtin(Builtin::Is | Builtin::Succ | Builtin::Between))
            )
        });
        let has_pair = |term: Term| terms.arguments(term).windows(2).any(are_numbers);
        let points: Vec<Term> = used().flat_map(|atom| self.parts_of(atom, has_pair)).collect();
        let functors = distinct(points.iter().filter_map(|&point| terms.functor(point)));
        match functors[..] {
            _ if used().any(has_pair) => CellForm::Pair(self.terms().symbol(PAIR)),
            [Functor(name, 2)] if calculates => CellForm::Point(name),
            [_, _, ..] if calculates => CellForm::Pair(self.terms().symbol(PAIR)),
            _ => CellForm::Name,
        }
    }
}

/// None if the theory's rules cannot answer a question. Only a limit is an error.
pub fn answered<T>(answer: Result<T, Stop>) -> Result<Option<T>, Stop> {
    match answer {
        Err(Stop::Limit(limit)) => Err(limit.into()),
        other => Ok(other.ok()),
    }
}
