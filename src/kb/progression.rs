//! The first state, and the state after an action.

use smallvec::SmallVec;

use super::effects::Fluent;
use super::opaque::require_no_situation;
use super::predicate::Candidates;
use super::prover::{Flow, Next, Proof, Prover, Scope};
use super::reasoner::Reasoner;
use super::situation::start_symbol;
use super::state::{Detail, Relation, State};
use super::storage::{Coverage, View};
use super::theory::Theory;
use crate::hash::Set;
use crate::logic::{Arguments, Bound, Clause, Term};
use crate::stop::Stop;

/// Past this, a fluent whose listing is in doubt is left unlisted.
const MOST_EFFORT_IN_DOUBT: u64 = 1_000_000;

/// What an action does to the atoms of one fluent.
pub(super) enum Change {
    Edit { deleted: Arguments, added: Arguments },
    Replace(Option<Relation>),
}

/// The views of one fluent, each with its answers.
type Views = Vec<(View, Vec<Term>)>;

impl Reasoner {
    pub fn initial_state(&mut self) -> Result<State, Stop> {
        let situation = self.theory.terms.compound(start_symbol(self.work.successor), &[]);
        let relations = (0..self.fluents.len()).map(|fluent| self.derive(fluent, situation, &[]));
        Ok(State { situation, relations: relations.collect::<Result<_, _>>()?, demanded: None })
    }

    pub fn situation_after(&mut self, action: Term, state: &State) -> Term {
        self.theory.terms.compound(self.work.successor, &[action, state.situation])
    }

    /// Makes `state` that of `do(action, S)`, whether or not the action is possible.
    pub fn progress(&mut self, state: &mut State, action: Term) -> Result<(), Stop> {
        let after = self.situation_after(action, state);
        let changes = (0..self.fluents.len()).map(|fluent| self.change(fluent, after, state));
        let changes = changes.collect::<Result<SmallVec<[Change; 4]>, Stop>>()?;
        let views = if self.stores_views() { self.views(after, &[state])? } else { Vec::new() };
        if state.demanded.is_some() {
            state.demanded = Some(self.demanded_answers(after, &[state])?);
        }
        for (relation, change) in state.relations.iter_mut().zip(changes) {
            match (change, relation.as_mut()) {
                (Change::Replace(new), _) => *relation = new,
                (Change::Edit { deleted, added }, Some(relation)) => {
                    deleted.iter().for_each(|&atom| relation.remove(atom, self.terms()));
                    added.iter().for_each(|&atom| relation.insert(atom, self.terms()));
                }
                (Change::Edit { .. }, None) => {}
            }
        }
        state.set_views(views);
        state.situation = after;
        Ok(())
    }

    /// The state of a real situation, with all that a search that merges states has turned out to need.
    pub fn ready_for_merging(&mut self, state: &State) -> Result<State, Stop> {
        self.meet_demands();
        let mut state = state.clone();
        for (relation, storage) in state.relations.iter_mut().zip(&self.work.storage) {
            relation.take_if(|_| storage.coverage >= Coverage::Nothing);
        }
        state.set_views(self.views(state.situation, &[])?);
        state.demanded = Some(self.demanded_answers(state.situation, &[])?);
        self.require_current_states()?;
        Ok(state)
    }

    pub(super) fn change(&mut self, fluent: usize, after: Term, state: &State) -> Result<Change, Stop> {
        if state.relations[fluent].is_none() || self.work.storage[fluent].coverage >= Coverage::Nothing {
            return Ok(Change::Replace(None));
        }
        let Self { theory, work, fluents } = self;
        if let Some(effects) = &fluents[fluent].effects {
            let known = [state];
            let mut prover = Prover::new(&theory.rules, &mut theory.terms, work, &known);
            let edit = prover.atoms_of(&fluents[fluent], &effects.deletions, after).and_then(|deleted| {
                let added = prover.atoms_of(&fluents[fluent], &effects.additions, after)?;
                Ok(Change::Edit { deleted, added })
            });
            match edit {
                Ok(edit) => return Ok(edit),
                // A deletion runs the axiom's goals in another order, in which they may go wrong.
                Err(Stop::Input(_)) if !theory.rules.is_eager => {}
                Err(stop) => return self.unlisted(fluent, stop).map(Change::Replace),
            }
        }
        self.derive(fluent, after, &[state]).map(Change::Replace)
    }

    /// All that the clauses of a fluent say of a situation.
    fn derive(&mut self, index: usize, situation: Term, known: &[&State]) -> Result<Option<Relation>, Stop> {
        if self.work.storage[index].coverage >= Coverage::Nothing {
            return Ok(None);
        }
        let Self { theory: Theory { terms, rules, .. }, work, fluents } = self;
        let fluent = &fluents[index];
        match Prover::new(rules, terms, work, known).atoms_of(
            fluent,
            rules.clauses(fluent.functor),
            situation,
        ) {
            Ok(atoms) => {
                let mut relation = Relation::default();
                atoms.iter().for_each(|&atom| relation.insert(atom, terms));
                Ok(Some(relation))
            }
            Err(stop) => self.unlisted(index, stop),
        }
    }

    /// A fluent whose listing fails may still answer ground questions, and if not, the question that needs it
    /// reports the cause. A rulesheet's states are lists, so there it is an error at once.
    fn unlisted<T>(&mut self, fluent: usize, stop: Stop) -> Result<Option<T>, Stop> {
        if self.theory.rules.is_eager || !stop.is_of_a_rule() {
            let clauses = self.theory.rules.clauses(self.fluents[fluent].functor);
            return Err(self.fault(stop.at(clauses.last().and_then(|clause| clause.span))));
        }
        self.work.narrow(fluent, Coverage::Nothing);
        Ok(None)
    }

    /// By fluent.
    fn views(&mut self, situation: Term, known: &[&State]) -> Result<Vec<Views>, Stop> {
        let mut all = Vec::new();
        for fluent in 0..self.fluents.len() {
            let mut views = Views::new();
            for view in self.work.storage[fluent].views.clone() {
                let Self { theory: Theory { terms, rules, .. }, work, fluents } = self;
                match Prover::new(rules, terms, work, known).answers_to(&fluents[fluent], view, situation) {
                    Ok(answers) => views.push((view, answers)),
                    Err(stop) => _ = self.unlisted::<()>(fluent, stop)?,
                }
            }
            all.push(views);
        }
        Ok(all)
    }
}

impl State {
    fn set_views(&mut self, views: Vec<Views>) {
        let mut views = views.into_iter();
        for relation in &mut self.relations {
            let views = views.next().unwrap_or_default();
            if let Some(relation) = relation {
                relation.views = views;
            }
        }
    }
}

impl<'a> Prover<'a> {
    fn atoms_of(
        &mut self,
        fluent: &Fluent,
        clauses: &'a [Clause],
        situation: Term,
    ) -> Result<Arguments, Stop> {
        let mut atoms = Arguments::new();
        self.most_effort_in_doubt = MOST_EFFORT_IN_DOUBT;
        self.each_atom_of(fluent, clauses, situation, &mut |_, atom| atoms.push(atom))?;
        Ok(atoms)
    }

    /// Calls `each` for every proof, from these clauses, that an atom of the fluent holds in the situation.
    pub(super) fn each_atom_of(
        &mut self,
        fluent: &Fluent,
        clauses: &'a [Clause],
        situation: Term,
        each: &mut dyn FnMut(&mut Self, Term),
    ) -> Proof {
        let arity = fluent.functor.1;
        self.is_in_doubt = false;
        let flow = self.with_variables(arity, &[(arity - 1, situation)], |prover, scope| {
            let goal = scope.of(fluent.pattern);
            prover.list(
                scope.of(fluent.atom),
                &|prover, next| prover.resolve_whole(goal, Candidates::all(clauses), Detail::Set, next),
                &mut |prover, next| {
                    let arguments = Arguments::from_slice(prover.terms.arguments(fluent.atom));
                    prover.each_instance_on_objects(fluent, &arguments, scope, next)
                },
                &mut |prover, atom| {
                    require_no_situation(atom, prover.terms)?;
                    each(prover, atom);
                    Ok(Flow::More)
                },
            )
        })?;
        if self.is_in_doubt {
            self.work.narrow(fluent.number, Coverage::GroundCalls);
        }
        Ok(flow)
    }

    fn each_instance_on_objects(
        &mut self,
        fluent: &Fluent,
        terms: &[Term],
        scope: Scope,
        next: Next<'_, 'a>,
    ) -> Proof {
        if self.rules.is_eager {
            let atom = self.value(scope.of(fluent.atom))?;
            return Err(Stop::input(format!("nothing binds the variable in {}", self.terms.show(atom))));
        }
        self.work.narrow(fluent.number, Coverage::GroundCallsOnObjects);
        self.each_instance(&terms.iter().map(|&term| scope.of(term)).collect::<Vec<Bound>>(), next)
    }

    /// Prolog's answers to every call of a view's kind, one call after another.
    fn answers_to(&mut self, fluent: &Fluent, view: View, situation: Term) -> Result<Vec<Term>, Stop> {
        let arguments = [self.terms.arguments(view.atom), &[situation]].concat();
        let goal = self.terms.compound(fluent.functor.0, &arguments);
        let variables = self.terms.items(view.inputs).unwrap_or_default();
        let mut all = Vec::new();
        self.most_effort_in_doubt = MOST_EFFORT_IN_DOUBT;
        self.with_variables(self.terms.variable_count(view.atom), &[], |prover, scope| {
            let mut inputs = Vec::new();
            prover.list(
                scope.of(view.inputs),
                &|prover, next| prover.call_whole(scope.of(goal), next),
                &mut |prover, next| prover.each_instance_on_objects(fluent, &variables, scope, next),
                &mut |_, values| {
                    inputs.push(values);
                    Ok(Flow::More)
                },
            )?;
            inputs.sort_unstable();
            inputs.dedup();
            prover.try_each(inputs, |prover, values| {
                prover.unify(scope.of(view.inputs), Bound::ground(values), &mut |prover| {
                    all.extend(prover.answers_to_call(
                        scope.of(goal),
                        scope.of(view.atom),
                        scope.observing(view.detail),
                    )?);
                    Ok(Flow::More)
                })
            })
        })?;
        Ok(all)
    }

    /// In a form that is the same for all that the scope's detail cannot tell apart.
    pub(super) fn answers_to_call(
        &mut self,
        goal: Bound,
        atom: Bound,
        scope: Scope,
    ) -> Result<Vec<Term>, Stop> {
        let mut answers = Vec::new();
        let mut seen = Set::default();
        self.call(goal, scope, &mut |prover| {
            let answer = prover.value(atom)?;
            prover.require_unconstrained(answer)?;
            require_no_situation(answer, prover.terms)?;
            if scope.detail == Detail::Repeats || seen.insert(answer) {
                answers.push(answer);
            }
            Ok(Flow::More)
        })?;
        if scope.detail == Detail::Set {
            answers.sort_unstable();
        }
        Ok(answers)
    }
}
