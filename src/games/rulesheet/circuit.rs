//! A grounded rulesheet as a circuit.
//!
//! It is compiled once for each role, on the assumption that this one alone is in control. Otherwise every gate
//! behind a legal move would change at every turn.

use std::ops::Range;

use super::gates::{FALSE, Gate, Gates, TRUE, atom_node};
use super::network::{Change, Conjunction, Definition, Literal, Network};
use super::score;
use super::values::Unfit;
use crate::hash::Map;
use crate::logic::{Term, Terms, deeper};
use crate::watch;

/// Gates are evaluated by recursion. A view that depends on itself also ends here.
const DEEPEST: usize = 400;
const MOST_WIRES: usize = 20_000_000;

pub struct Circuit {
    pub gates: Vec<Gate>,
    /// How many words of bits a position has.
    pub position_words: usize,
    /// By node: it is kept up to date as the facts change. The others are worked out when they are needed.
    pub is_live: Vec<bool>,
    /// By node, the live gates that it feeds: negated where they take its negation.
    pub outputs: Lists<Literal>,
    pub phases: Vec<Phase>,
}

/// The rules as they stand while one role is in control, or for any state.
pub struct Phase {
    /// The fact that must hold, while no other phase's does.
    pub control: Literal,
    /// By role.
    pub is_mover: Vec<Literal>,
    pub terminal: Literal,
    /// Words of bits, with a bit for each of `actions` that says whether it is legal.
    pub legal: Range<usize>,
    pub actions: Vec<u32>,
    /// By role, and by rule for `goal`. None for a term that is no score.
    pub scores: Vec<Lists<(Literal, Option<u8>)>>,
    /// By action, and after those by operation.
    pub changes: Lists<(Literal, Change)>,
    /// By action, what holds after it, if it has the same effects in every state. Most have.
    pub outcomes: Lists<Literal>,
}

/// Lists that lie end to end.
pub struct Lists<T> {
    items: Vec<T>,
    starts: Vec<u32>,
}

impl<T> Lists<T> {
    fn new(lists: Vec<Vec<T>>) -> Self {
        let (mut items, mut starts) = (Vec::new(), vec![0]);
        for list in lists {
            items.extend(list);
            starts.push(items.len() as u32);
        }
        Self { items, starts }
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[T] {
        &self.items[self.starts[index] as usize..self.starts[index + 1] as usize]
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }
}

impl Circuit {
    pub fn new(network: &Network, start: &[Term], terms: &Terms) -> Result<Self, Unfit> {
        let fact = |control: &Literal| match network.nodes[control.node()] {
            Definition::Fact(atom) => Some((atom, *network.atom_numbers.get(&atom)?)),
            _ => None,
        };
        let controls: Vec<(Term, u32)> = network.control.iter().filter_map(fact).collect();
        let takes_turns =
            !network.has_other_control && controls.iter().filter(|it| start.contains(&it.0)).count() == 1;
        let controls: Vec<u32> =
            controls.into_iter().map(|control| control.1).filter(|_| takes_turns).collect();
        let (gates, (compiled, rows, wires)) = (Gates::new(network.atoms.len()), Default::default());
        let mut compiler =
            Compiler { network, gates, controls: &controls, in_control: None, compiled, rows, wires };
        let cases = controls.iter().copied().map(Some).chain((!takes_turns).then_some(None));
        let phases = cases.map(|case| compiler.phase(case, terms)).collect::<Result<Vec<Phase>, Unfit>>()?;
        Ok(Self::wired(compiler.gates, phases))
    }

    fn wired(gates: Gates, phases: Vec<Phase>) -> Self {
        let (first, gates) = (gates.first(), gates.all);
        let (mut is_live, mut outputs) = (vec![false; gates.len()], vec![Vec::new(); gates.len()]);
        is_live[..first].fill(true);
        for phase in &phases {
            is_live[32 * phase.legal.start..32 * phase.legal.end].fill(true);
            phase.is_mover.iter().chain([&phase.terminal]).for_each(|root| is_live[root.node()] = true);
        }
        for (node, gate) in gates.iter().enumerate().rev() {
            for input in if is_live[node] { &gate.inputs[..] } else { &[] } {
                is_live[input.node()] = true;
                outputs[input.node()].push(Literal::of(node).negated_if(input.is_negated()));
            }
        }
        Self { gates, position_words: first / 32, is_live, outputs: Lists::new(outputs), phases }
    }
}

struct Compiler<'a> {
    network: &'a Network,
    gates: Gates,
    controls: &'a [u32],
    in_control: Option<u32>,
    /// By node of the network, in the present phase: its literal, and how many gates deep that may be.
    compiled: Vec<Option<(Literal, usize)>>,
    rows: Map<Vec<Literal>, Range<usize>>,
    wires: usize,
}

impl Compiler<'_> {
    fn phase(&mut self, in_control: Option<u32>, terms: &Terms) -> Result<Phase, Unfit> {
        let network = self.network;
        (self.in_control, self.compiled) = (in_control, vec![None; network.nodes.len()]);
        let (mut actions, mut legal) = (Vec::new(), Vec::new());
        for (action, number) in network.actions.iter().zip(0..) {
            let is_legal = self.root(action.is_legal)?;
            actions.extend((is_legal != FALSE).then_some(number));
            legal.extend((is_legal != FALSE).then_some(is_legal));
        }
        let row = self.rows.entry(legal).or_insert_with_key(|legal| self.gates.row(legal)).clone();
        let mut scores = Vec::new();
        for rules in &network.scores {
            let mut answer = |&(holds, value): &(Literal, Term)| Ok((self.root(holds)?, score(value, terms)));
            let rules = rules.iter().map(|answers| answers.iter().map(&mut answer).collect());
            scores.push(Lists::new(rules.collect::<Result<_, Unfit>>()?));
        }
        let changes = self.changes()?;
        Ok(Phase {
            control: in_control.map_or(TRUE, |atom| Literal::of(atom_node(atom))),
            is_mover: network.control.iter().map(|&control| self.root(control)).collect::<Result<_, _>>()?,
            terminal: network.terminal.map_or(Ok(FALSE), |terminal| self.root(terminal))?,
            legal: row.start / 32..row.end / 32,
            actions,
            scores,
            outcomes: Lists::new(
                (0..network.actions.len())
                    .map(|action| outcome(changes.get(action)).unwrap_or_default())
                    .collect(),
            ),
            changes,
        })
    }

    fn changes(&mut self) -> Result<Lists<(Literal, Change)>, Unfit> {
        let (network, mut operations) = (self.network, Vec::new());
        for firings in &network.operations {
            let mut changes = Vec::new();
            for firing in firings {
                let (inputs, _) = self.all(&firing.condition, 0)?;
                let condition = self.gates.and(inputs);
                let deleted = firing.deleted.iter().filter_map(|atom| network.atom_numbers.get(atom));
                // To delete a fact if it holds is to delete it.
                let deletion = |&atom: &u32| {
                    (
                        if condition == Literal::of(atom_node(atom)) { TRUE } else { condition },
                        Change::Delete(atom),
                    )
                };
                let all =
                    deleted.map(deletion).chain(firing.changes.iter().map(|&change| (condition, change)));
                changes.extend(all.filter(|_| condition != FALSE));
            }
            operations.push(changes);
        }
        let own = network.actions.iter().map(|action| match action.change {
            Some(Change::Perform(operation)) => operations[operation as usize].clone(),
            other => other.map(|change| (TRUE, change)).into_iter().collect(),
        });
        Ok(Lists::new([own.collect(), operations].into_iter().flatten().collect()))
    }

    fn root(&mut self, literal: Literal) -> Result<Literal, Unfit> {
        Ok(self.all(&[literal], 0)?.0[0])
    }

    fn all(&mut self, literals: &[Literal], depth: usize) -> Result<(Conjunction, usize), Unfit> {
        let (mut inputs, mut height) = (Conjunction::new(), 0);
        self.wires += literals.len();
        watch::tick();
        for literal in literals {
            let compiled = match self.compiled[literal.node()] {
                Some(known) => known,
                None if depth > DEEPEST || self.wires > MOST_WIRES => return Err(Unfit),
                None => deeper(|| self.node(literal.node(), depth + 1))?,
            };
            self.compiled[literal.node()] = Some(compiled);
            inputs.push(compiled.0.negated_if(literal.is_negated()));
            height = height.max(compiled.1);
        }
        if height > DEEPEST { Err(Unfit) } else { Ok((inputs, height)) }
    }

    fn node(&mut self, node: usize, depth: usize) -> Result<(Literal, usize), Unfit> {
        let network = self.network;
        match &network.nodes[node] {
            Definition::Fact(atom) => {
                Ok((network.atom_numbers.get(atom).map_or(FALSE, |&atom| self.fact(atom)), 0))
            }
            Definition::Any(proofs) => {
                let (mut alternatives, mut tallest) = (Vec::new(), 0);
                for proof in proofs {
                    let (inputs, height) = self.all(proof, depth)?;
                    alternatives.push(self.gates.and(inputs));
                    tallest = tallest.max(height);
                }
                Ok((self.gates.or(alternatives.into_iter()), tallest + 1))
            }
            &Definition::Exactly { tally, count } => {
                let (instances, height) = self.all(&network.tallies[&tally], depth)?;
                let [enough, too_many] =
                    [count, count + 1].map(|count| self.gates.at_least(count, instances.clone()));
                Ok((self.gates.and([enough, too_many.negated()].into_iter().collect()), height + 1))
            }
        }
    }

    fn fact(&self, atom: u32) -> Literal {
        match self.controls.contains(&atom) {
            true => FALSE.negated_if(self.in_control == Some(atom)),
            false => Literal::of(atom_node(atom)),
        }
    }
}

fn outcome(changes: &[(Literal, Change)]) -> Option<Vec<Literal>> {
    let literal = |&(condition, change): &(Literal, Change)| match change {
        Change::Add(atom) if condition == TRUE => Some(Literal::of(atom_node(atom))),
        Change::Delete(atom) if condition == TRUE => Some(Literal::of(atom_node(atom)).negated()),
        _ => None,
    };
    let mut literals: Vec<Literal> = changes.iter().map(literal).collect::<Option<_>>()?;
    // An addition sorts before the deletion of the same atom, and wins.
    literals.sort_unstable();
    literals.dedup_by_key(|literal| literal.node());
    Some(literals)
}
