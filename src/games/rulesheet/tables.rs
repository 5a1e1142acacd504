//! A table of answers for each distinct call, and the network's node for each answer.

use super::network::{NodeConjunction, NodeDefinition, NodeLiteral, PropositionalNetwork, StateChange};
use crate::hash::{Map, Set};
use crate::logic::{Functor, Node, Term, Terms};

/// A counter or a growing term would have no end here. Past so many of their facts, the rest are left out.
const MOST_COMPUTED_ATOMS: usize = 400;
const LARGE_ATOM: u32 = 40;

/// The answers that grounding has found for each distinct call, and the network that is built from them.
#[derive(Default)]
pub struct AnswerTables {
    pub network: PropositionalNetwork,
    /// By table: those that have been taken from `new_answers`.
    pub answers: Vec<Vec<(Term, NodeLiteral)>>,
    new_answers: Vec<(usize, Term)>,
    answered: Set<(usize, Term)>,
    calls: Map<Term, usize>,
    /// A view's node belongs to its table, since a negation inside it may depend on what the call has bound.
    nodes: Map<(Option<usize>, Term), NodeLiteral>,
    counts: Map<(usize, usize), NodeLiteral>,
    /// What holds in every state.
    certain: Set<NodeLiteral>,
    fluents: Map<Functor, Fluent>,
    /// How many of the network's atoms are in the tables.
    released: usize,
    /// Terms from this one on are not in the sheet.
    written: usize,
    computed_atoms: usize,
}

#[derive(Default)]
struct Fluent {
    atoms: Vec<Term>,
    /// Each way in which it is looked up: which arguments are given.
    indices: Vec<Vec<bool>>,
}

impl AnswerTables {
    pub fn new(fluents: &[Functor], terms: &Terms) -> Self {
        let fluents = fluents.iter().map(|&fluent| (fluent, Fluent::default())).collect();
        Self { fluents, written: terms.count(), ..Self::default() }
    }

    /// With whether it is a view's, and new. A fluent's table may have more than the call's instances.
    pub fn table(&mut self, call: Term, terms: &mut Terms) -> (usize, bool) {
        if let Some(&table) = self.calls.get(&call) {
            return (table, false);
        }
        let Some(fluent) = terms.functor(call).and_then(|relation| self.fluents.get_mut(&relation)) else {
            return (self.table_with_key(call), true);
        };
        let given: Vec<bool> =
            terms.arguments(call).iter().map(|&argument| terms.is_ground(argument)).collect();
        if !fluent.indices.contains(&given) {
            fluent.indices.push(given.clone());
            fluent.atoms.clone().into_iter().for_each(|atom| self.index_fact(atom, &given, terms));
        }
        (self.fact_table(call, &given, terms), false)
    }

    pub fn node(&mut self, table: usize, atom: Term, terms: &Terms) -> NodeLiteral {
        let is_fact = terms.functor(atom).is_some_and(|relation| self.fluents.contains_key(&relation));
        let owner = (!is_fact).then_some(table);
        let definition = if is_fact { NodeDefinition::Fact(atom) } else { NodeDefinition::Any(Vec::new()) };
        *self.nodes.entry((owner, atom)).or_insert_with(|| self.network.add(definition))
    }

    /// The node that holds when exactly `count` of a table's answers do.
    pub fn exactly(&mut self, tally: usize, count: usize) -> NodeLiteral {
        self.network.tallies.entry(tally).or_default();
        let definition = NodeDefinition::Exactly { tally, count };
        *self.counts.entry((tally, count)).or_insert_with(|| self.network.add(definition))
    }

    pub fn is_certain(&self, literal: NodeLiteral) -> bool {
        self.certain.contains(&literal)
    }

    pub fn add_proof(&mut self, table: usize, atom: Term, condition: NodeConjunction, terms: &Terms) {
        let holds = self.node(table, atom, terms);
        if condition.is_empty() {
            self.certain.insert(holds);
        }
        if let NodeDefinition::Any(proofs) = &mut self.network.nodes[holds.node()] {
            proofs.push(condition);
        }
        self.announce(table, atom);
    }

    /// Enters a new answer as the last of its table, and says which table that is.
    pub fn take_new_answer(&mut self, terms: &Terms) -> Option<usize> {
        let (table, atom) = self.new_answers.pop()?;
        let holds = self.node(table, atom, terms);
        self.answers[table].push((atom, holds));
        Some(table)
    }

    /// Makes a fact one of the network's atoms. None if nothing can read it.
    pub fn store(&mut self, atom: Term, terms: &Terms) -> Option<StateChange> {
        if let Some(&number) = self.network.atom_numbers.get(&atom) {
            return Some(StateChange::Add(number));
        }
        self.fluents.get(&terms.functor(atom)?)?;
        let mut is_computed = terms.size(atom) > LARGE_ATOM;
        terms.walk(atom, |part| {
            is_computed |=
                part != atom && part.to_bits() as usize >= self.written && terms.arguments(part).is_empty();
            !is_computed
        });
        self.computed_atoms += usize::from(is_computed);
        if is_computed && self.computed_atoms > MOST_COMPUTED_ATOMS {
            return Some(StateChange::Escape);
        }
        let number = self.network.atoms.len() as u32;
        self.network.atom_numbers.insert(atom, number);
        self.network.atoms.push(atom);
        Some(StateChange::Add(number))
    }

    /// Puts the next stored atom in the tables, if there is one. The oldest come first, so those that are left out
    /// are the furthest from the start.
    pub fn release(&mut self, terms: &mut Terms) -> Option<()> {
        let atom = *self.network.atoms.get(self.released)?;
        let fluent = self.fluents.get_mut(&terms.functor(atom)?)?;
        self.released += 1;
        fluent.atoms.push(atom);
        fluent.indices.clone().iter().for_each(|given| self.index_fact(atom, given, terms));
        Some(())
    }

    pub fn finish(mut self) -> PropositionalNetwork {
        for (&tally, instances) in &mut self.network.tallies {
            instances.extend(self.answers[tally].iter().map(|answer| answer.1));
        }
        self.network
    }

    fn announce(&mut self, table: usize, atom: Term) {
        if self.answered.insert((table, atom)) {
            self.new_answers.push((table, atom));
        }
    }

    fn index_fact(&mut self, atom: Term, given: &[bool], terms: &mut Terms) {
        let table = self.fact_table(atom, given, terms);
        self.announce(table, atom);
    }

    /// The table of the facts that agree with this atom in the given arguments.
    fn fact_table(&mut self, atom: Term, given: &[bool], terms: &mut Terms) -> usize {
        let mut key = terms.node(atom).clone();
        if let Node::Compound(_, arguments) = &mut key {
            let open = arguments.iter_mut().zip(given).filter(|pair| !pair.1).enumerate();
            open.for_each(|(number, (argument, _))| *argument = terms.variable(number));
        }
        self.table_with_key(terms.intern(key))
    }

    fn table_with_key(&mut self, key: Term) -> usize {
        *self.calls.entry(key).or_insert_with(|| {
            self.answers.push(Vec::new());
            self.answers.len() - 1
        })
    }
}
