//! Finds every instance of the rules that play may come to, as if no fact were ever deleted.
//!
//! It works top down, as Epilog does, since a caller may have to bind a view's variables. A rule that has got as far
//! as a call waits on that call's table for more answers.

use std::rc::Rc;

use smallvec::SmallVec;

use super::network::{
    Firing, NetworkAction, NodeConjunction, NodeLiteral, PropositionalNetwork, StateChange,
};
use super::program::{FlatProgram, FlatRule, RuleIndex, RuleStep, StaticCondition};
use super::tables::AnswerTables;
use super::values::{Ungroundable, VariableValues};
use crate::hash::{Map, Set};
use crate::kb::Reasoner;
use crate::logic::{Clause, Formula, Term, Terms, with_stack};
use crate::syntax::rulesheet::{CONTROL, LEGAL, Sheet, TERMINAL};
use crate::watch;

/// In steps of rules. That takes about a second, and up to 200 MB.
const MOST_WORK: usize = 5_000_000;
const MOST_REASONING: u64 = 30_000_000;
const MOST_REASONING_AT_ONCE: u64 = 10_000_000;

pub fn ground(
    sheet: &Sheet,
    reasoner: &mut Reasoner,
    start: &[Term],
) -> Result<PropositionalNetwork, Ungroundable> {
    reasoner.limit_effort(MOST_REASONING_AT_ONCE);
    let terms = &mut reasoner.theory.terms;
    let program = FlatProgram::new(sheet, terms);
    let mut tables = AnswerTables::new(&sheet.fluents, terms);
    if start.iter().any(|&atom| !matches!(tables.store(atom, terms), Some(StateChange::Add(_)))) {
        return Err(Ungroundable);
    }
    let alone =
        |view: &Clause| if let [Formula::Atom(atom, _)] = view.conjuncts() { Some(*atom) } else { None };
    let final_atoms = sheet.views_of(TERMINAL).filter_map(alone).collect();
    Grounder {
        program: &program,
        reasoner,
        tables,
        final_atoms,
        agenda: Vec::new(),
        waiting: Map::default(),
        operations: Map::default(),
        replies: Map::default(),
        work: 0,
    }
    .run(&sheet.roles)
}

struct Grounder<'a> {
    program: &'a FlatProgram,
    reasoner: &'a mut Reasoner,
    tables: AnswerTables,
    /// Atoms that end the game on their own, so that no operation ever runs while one holds.
    final_atoms: Set<Term>,
    /// The latest comes first, so a call is worked through before a rule that has made way for it goes on.
    agenda: Vec<Proof<'a>>,
    /// By table.
    waiting: Map<usize, Vec<Proof<'a>>>,
    operations: Map<Term, u32>,
    replies: Map<(usize, Inputs), Rc<[Term]>>,
    work: usize,
}

type Inputs = SmallVec<[Option<Term>; 4]>;

/// A rule that has got as far as `step`, under these conditions.
#[derive(Clone)]
struct Proof<'a> {
    rule: &'a FlatRule,
    step: usize,
    values: VariableValues,
    condition: NodeConjunction,
    /// The table that it answers, or the number of the operation.
    owner: usize,
}

impl<'a> Grounder<'a> {
    fn run(mut self, roles: &[Term]) -> Result<PropositionalNetwork, Ungroundable> {
        let [legal, control, terminal] = [LEGAL, CONTROL, TERMINAL].map(|it| self.terms().most_general(it));
        let legal = self.table(legal)?;
        let control = self.table(control)?;
        let terminal_table = self.table(terminal)?;
        let any_score = self.terms().variable(0);
        let mut scorers = vec![Vec::new(); roles.len()];
        for (&role, tables) in roles.iter().zip(&mut scorers) {
            for &scorer in &self.program.scorers {
                let call = self.terms().compound(scorer, &[role, any_score]);
                tables.push(self.table(call)?);
            }
        }
        while self.take_a_step(legal)? {}
        let terms = &mut self.reasoner.theory.terms;
        let tables = &mut self.tables;
        let in_control: Vec<Term> = roles.iter().map(|&role| terms.compound(CONTROL.0, &[role])).collect();
        for scorers in scorers {
            let answers = scorers.iter().map(|&table| &tables.answers[table]).filter(|it| !it.is_empty());
            let score = |&(atom, holds): &(Term, NodeLiteral)| (holds, terms.arguments(atom)[1]);
            tables.network.scores.push(answers.map(|it| it.iter().map(score).collect()).collect());
        }
        tables.network.has_other_control =
            tables.answers[control].iter().any(|it| !in_control.contains(&it.0));
        tables.network.control =
            in_control.into_iter().map(|atom| tables.node(control, atom, terms)).collect();
        tables.network.terminal = Some(tables.node(terminal_table, terminal, terms));
        tables.network.actions.sort_by(|one, other| terms.compare(one.term, other.term));
        Ok(self.tables.finish())
    }

    /// False once nothing is left to do.
    fn take_a_step(&mut self, legal: usize) -> Result<bool, Ungroundable> {
        self.spend(1)?;
        let actions = self.tables.network.actions.len();
        if let Some(table) = self.tables.take_new_answer(self.reasoner.terms()) {
            let answer = self.tables.answers[table].len() - 1;
            for index in 0..self.waiting.get(&table).map_or(0, Vec::len) {
                self.resume(self.waiting[&table][index].clone(), table, answer)?;
            }
        } else if let Some(proof) = self.agenda.pop() {
            self.advance(proof)?;
        } else if let Some(&(atom, is_legal)) = self.tables.answers[legal].get(actions) {
            let term = self.terms().arguments(atom)[0];
            let change = self.carry_out(term)?;
            self.tables.network.actions.push(NetworkAction { term, is_legal, change });
        } else {
            return Ok(self.tables.release(&mut self.reasoner.theory.terms).is_some());
        }
        Ok(true)
    }

    fn advance(&mut self, proof: Proof<'a>) -> Result<(), Ungroundable> {
        self.spend(1 + proof.condition.len() / 16)?;
        let Some(step) = proof.rule.steps.get(proof.step) else { return self.conclude(proof) };
        with_stack(|| match *step {
            RuleStep::Unfit => Err(Ungroundable),
            RuleStep::Ask(ref question) => {
                let head = question.clause.head;
                let replies = self.ask(question, &proof.values)?;
                replies.iter().try_for_each(|&reply| self.go_on(proof.clone(), head, reply, None))
            }
            RuleStep::Fails(pattern) => self.negation(proof, pattern),
            RuleStep::Holds(atom) | RuleStep::Count { atom, .. } => {
                let call = proof.values.call(atom, self.terms())?;
                let table = self.table(call)?;
                if let RuleStep::Count { given, .. } = *step {
                    let terms = self.reasoner.terms();
                    let inputs = &terms.arguments(call)[..given];
                    Ungroundable::unless(inputs.iter().all(|&input| terms.is_ground(input)))?;
                    self.count(proof.clone(), table, 0)?;
                }
                self.waiting.entry(table).or_default().push(proof.clone());
                (0..self.tables.answers[table].len())
                    .try_for_each(|answer| self.resume(proof.clone(), table, answer))
            }
        })
    }

    fn negation(&mut self, mut proof: Proof<'a>, pattern: Term) -> Result<(), Ungroundable> {
        let call = proof.values.call(pattern, self.terms())?;
        let jobs = self.agenda.len();
        let table = self.table(call)?;
        let terms = self.reasoner.terms();
        // The call may turn out to hold in every state, and then this rule need not go on.
        if self.agenda.len() > jobs {
            self.agenda.insert(jobs, proof);
            return Ok(());
        }
        let open: Vec<Term> =
            terms.arguments(call).iter().copied().filter(|&it| !terms.is_ground(it)).collect();
        Ungroundable::unless(terms.are_distinct_variables(&open))?;
        let holds = if open.is_empty() {
            self.tables.node(table, call, terms)
        } else {
            self.tables.exactly(table, 0).negated()
        };
        if self.tables.is_certain(holds) {
            return Ok(());
        }
        proof.condition.push(holds.negated());
        self.advance(Proof { step: proof.step + 1, ..proof })
    }

    fn resume(&mut self, proof: Proof<'a>, table: usize, answer: usize) -> Result<(), Ungroundable> {
        let (atom, holds) = self.tables.answers[table][answer];
        match proof.rule.steps[proof.step] {
            RuleStep::Count { .. } => self.count(proof, table, answer + 1),
            _ if proof.rule.effects.is_some() && self.final_atoms.contains(&atom) => Ok(()),
            RuleStep::Holds(pattern) => self.go_on(proof, pattern, atom, Some(holds)),
            _ => Err(Ungroundable),
        }
    }

    /// Goes on from a counting step, for the case that `count` of the table's answers hold.
    fn count(&mut self, proof: Proof<'a>, tally: usize, count: usize) -> Result<(), Ungroundable> {
        let RuleStep::Count { result, .. } = proof.rule.steps[proof.step] else { return Err(Ungroundable) };
        let holds = self.tables.exactly(tally, count);
        let value = self.terms().integer(count as i64);
        self.go_on(proof, result, value, Some(holds))
    }

    fn go_on(
        &mut self,
        mut proof: Proof<'a>,
        pattern: Term,
        value: Term,
        given: Option<NodeLiteral>,
    ) -> Result<(), Ungroundable> {
        self.spend(1 + proof.rule.variables / 16)?;
        if !proof.values.fit(pattern, value, self.reasoner.terms())? {
            return Ok(());
        }
        proof.condition.extend(given.filter(|&given| !self.tables.is_certain(given)));
        self.advance(Proof { step: proof.step + 1, ..proof })
    }

    fn conclude(&mut self, proof: Proof<'a>) -> Result<(), Ungroundable> {
        let Proof { rule, values, condition, owner, .. } = proof;
        let Some(effects) = &rule.effects else {
            let atom = values.ground(rule.head, self.terms())?;
            self.tables.add_proof(owner, atom, condition, self.reasoner.terms());
            return Ok(());
        };
        let mut firing = Firing { condition, deleted: SmallVec::new(), changes: SmallVec::new() };
        for effect in effects {
            let atom = values.ground(effect.atom, self.terms())?;
            if effect.is_added {
                firing.changes.extend(self.carry_out(atom)?)
            } else {
                firing.deleted.push(atom)
            }
        }
        self.tables.network.operations[owner].push(firing);
        self.spend(effects.len())
    }

    fn ask(&mut self, goal: &StaticCondition, values: &VariableValues) -> Result<Rc<[Term]>, Ungroundable> {
        let StaticCondition { clause, inputs, number } = goal;
        let key = (*number, inputs.iter().map(|&input| values.get(input)).collect());
        if let Some(replies) = self.replies.get(&key) {
            return Ok(replies.clone());
        }
        let given: Vec<(usize, Term)> =
            inputs.iter().filter_map(|&it| Some((it as usize, values.get(it)?))).collect();
        let replies: Rc<[Term]> =
            self.reasoner.answers(clause, &given, &[]).map_err(|_| Ungroundable)?.into();
        let are_ground = replies.iter().all(|&reply| self.reasoner.terms().is_ground(reply));
        Ungroundable::unless(are_ground && self.reasoner.effort() < MOST_REASONING)?;
        self.replies.insert(key, replies.clone());
        self.spend(4).map(|()| replies)
    }

    fn table(&mut self, call: Term) -> Result<usize, Ungroundable> {
        let (table, is_new) = self.tables.table(call, &mut self.reasoner.theory.terms);
        if is_new {
            let terms = self.reasoner.terms();
            let mut occurrences = 0;
            terms.each_variable(call, &mut |_| occurrences += 1);
            // Matching cannot hand down that two arguments are the same unknown.
            Ungroundable::unless(occurrences == terms.variable_count(call))?;
            self.begin(&self.program.views, call, table)?;
        }
        Ok(table)
    }

    /// Whether the head of any of the rules fits.
    fn begin(&mut self, rules: &'a RuleIndex, call: Term, owner: usize) -> Result<bool, Ungroundable> {
        let before = self.agenda.len();
        for rule in rules.for_call(call, self.reasoner.terms()) {
            let mut values = VariableValues::new(rule.variables);
            self.spend(1 + rule.variables / 16)?;
            if values.fit(rule.head, call, self.reasoner.terms())? {
                self.agenda.push(Proof { rule, step: 0, values, condition: SmallVec::new(), owner });
            }
        }
        Ok(self.agenda.len() > before)
    }

    /// What a move or an added effect does: it is an operation if one fits, and else a fact.
    fn carry_out(&mut self, term: Term) -> Result<Option<StateChange>, Ungroundable> {
        let fresh = self.tables.network.operations.len();
        if !self.operations.contains_key(&term) {
            if !self.begin(&self.program.operations, term, fresh)? {
                return Ok(self.tables.store(term, self.reasoner.terms()));
            }
            self.tables.network.operations.push(Vec::new());
        }
        Ok(Some(StateChange::Perform(*self.operations.entry(term).or_insert(fresh as u32))))
    }

    fn spend(&mut self, work: usize) -> Result<(), Ungroundable> {
        watch::tick();
        self.work += work;
        Ungroundable::unless(self.work <= MOST_WORK)
    }

    fn terms(&mut self) -> &mut Terms {
        &mut self.reasoner.theory.terms
    }
}
