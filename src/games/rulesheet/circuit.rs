//! A grounded rulesheet as a circuit.
//!
//! It is compiled once for each role, on the assumption that this one alone is in control. Otherwise every gate
//! behind a legal move would change at every turn.

use std::ops::Range;

use super::gates::{FALSE, Gate, Gates, TRUE, atom_literal};
use super::network::{NodeConjunction, NodeDefinition, NodeLiteral, PropositionalNetwork, StateChange};
use super::score;
use super::values::Ungroundable;
use crate::hash::Map;
use crate::logic::{Term, Terms, with_stack};
use crate::watch;

/// Gates are evaluated by recursion. A view that depends on itself also ends here.
const DEEPEST: usize = 400;
const MOST_WIRES: usize = 20_000_000;

/// The threshold gates that compute a grounded rulesheet's legal moves, effects and scores from a position.
pub struct Circuit {
    pub gates: Vec<Gate>,
    /// How many words of bits a position has.
    pub position_words: usize,
    /// By node: it is kept up to date as the facts change. The others are worked out when they are needed.
    pub is_live: Vec<bool>,
    /// By node, the live gates that it feeds: negated where they take its negation.
    pub outputs: FlatLists<NodeLiteral>,
    pub phases: Vec<Phase>,
}

/// The rules as they stand while one role is in control, or for any state.
pub struct Phase {
    /// The fact that must hold, while no other phase's does.
    pub control: NodeLiteral,
    /// By role.
    pub is_mover: Vec<NodeLiteral>,
    pub terminal: NodeLiteral,
    /// Words of bits, with a bit for each of `actions` that says whether it is legal.
    pub legal: Range<usize>,
    pub actions: Vec<u32>,
    /// By role, and by rule for `goal`. None for a term that is no score.
    pub scores: Vec<FlatLists<(NodeLiteral, Option<u8>)>>,
    /// By action, and after those by operation.
    pub changes: FlatLists<(NodeLiteral, StateChange)>,
    /// By action, what holds after it, if it has the same effects in every state. Most have.
    pub outcomes: FlatLists<NodeLiteral>,
}

/// A list of lists, whose items lie end to end in one vector.
pub struct FlatLists<T> {
    items: Vec<T>,
    starts: Vec<u32>,
}

impl<T> FlatLists<T> {
    fn new(lists: impl IntoIterator<Item = Vec<T>>) -> Self {
        let mut items = Vec::new();
        let mut starts = vec![0];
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
    pub fn new(network: &PropositionalNetwork, start: &[Term], terms: &Terms) -> Result<Self, Ungroundable> {
        let fact = |control: &NodeLiteral| match network.nodes[control.node()] {
            NodeDefinition::Fact(atom) => Some((atom, *network.atom_numbers.get(&atom)?)),
            _ => None,
        };
        let controls: Vec<(Term, u32)> = network.control.iter().filter_map(fact).collect();
        let in_control = controls.iter().filter(|it| start.contains(&it.0)).count();
        let takes_turns = !network.has_other_control && in_control == 1;
        let controls = if takes_turns { controls.iter().map(|it| it.1).collect() } else { Vec::new() };
        let cases = if takes_turns { controls.iter().copied().map(Some).collect() } else { vec![None] };
        let mut compiler = Compiler {
            network,
            gates: Gates::new(network.atoms.len()),
            controls: &controls,
            in_control: None,
            compiled: Vec::new(),
            rows: Map::default(),
            wires: 0,
        };
        let phases = cases.into_iter().map(|case| compiler.phase(case, terms)).collect::<Result<_, _>>()?;
        Ok(Self::wired(compiler.gates, phases))
    }

    fn wired(gates: Gates, phases: Vec<Phase>) -> Self {
        let Gates { first, all: gates, .. } = gates;
        let (mut is_live, mut outputs) = (vec![false; gates.len()], vec![Vec::new(); gates.len()]);
        is_live[..first].fill(true);
        for phase in &phases {
            is_live[32 * phase.legal.start..32 * phase.legal.end].fill(true);
            phase.is_mover.iter().chain([&phase.terminal]).for_each(|root| is_live[root.node()] = true);
        }
        for (node, gate) in gates.iter().enumerate().rev() {
            for input in if is_live[node] { &gate.inputs[..] } else { &[] } {
                is_live[input.node()] = true;
                outputs[input.node()].push(NodeLiteral::of(node).negated_if(input.is_negated()));
            }
        }
        Self { gates, position_words: first / 32, is_live, outputs: FlatLists::new(outputs), phases }
    }
}

struct Compiler<'a> {
    network: &'a PropositionalNetwork,
    gates: Gates,
    controls: &'a [u32],
    in_control: Option<u32>,
    /// By node of the network, in the present phase: its literal, and how many gates deep that may be.
    compiled: Vec<Option<(NodeLiteral, usize)>>,
    rows: Map<Vec<NodeLiteral>, Range<usize>>,
    wires: usize,
}

impl Compiler<'_> {
    fn phase(&mut self, in_control: Option<u32>, terms: &Terms) -> Result<Phase, Ungroundable> {
        let network = self.network;
        (self.in_control, self.compiled) = (in_control, vec![None; network.nodes.len()]);
        let mut actions = Vec::new();
        let mut legal = Vec::new();
        for (action, number) in network.actions.iter().zip(0..) {
            let is_legal = self.root(action.is_legal)?;
            if is_legal != FALSE {
                actions.push(number);
                legal.push(is_legal);
            }
        }
        let row = self.rows.entry(legal).or_insert_with_key(|legal| self.gates.row(legal)).clone();
        let mut scores = Vec::new();
        for rules in &network.scores {
            let mut answer =
                |&(holds, value): &(NodeLiteral, Term)| Ok((self.root(holds)?, score(value, terms)));
            let rules = rules.iter().map(|answers| answers.iter().map(&mut answer).collect());
            scores.push(FlatLists::new(rules.collect::<Result<Vec<_>, Ungroundable>>()?));
        }
        let changes = self.changes()?;
        let outcomes = (0..network.actions.len()).map(|it| outcome(changes.get(it)).unwrap_or_default());
        Ok(Phase {
            control: in_control.map_or(TRUE, atom_literal),
            is_mover: network.control.iter().map(|&control| self.root(control)).collect::<Result<_, _>>()?,
            terminal: network.terminal.map_or(Ok(FALSE), |terminal| self.root(terminal))?,
            legal: row.start / 32..row.end / 32,
            actions,
            scores,
            outcomes: FlatLists::new(outcomes),
            changes,
        })
    }

    fn changes(&mut self) -> Result<FlatLists<(NodeLiteral, StateChange)>, Ungroundable> {
        let network = self.network;
        let mut operations = Vec::new();
        for firings in &network.operations {
            let mut changes = Vec::new();
            for firing in firings {
                let (inputs, _) = self.all(&firing.condition, 0)?;
                let condition = self.gates.and(inputs);
                if condition == FALSE {
                    continue;
                }
                for &atom in firing.deleted.iter().filter_map(|atom| network.atom_numbers.get(atom)) {
                    // To delete a fact if it holds is to delete it.
                    let condition = if condition == atom_literal(atom) { TRUE } else { condition };
                    changes.push((condition, StateChange::Delete(atom)));
                }
                changes.extend(firing.changes.iter().map(|&change| (condition, change)));
            }
            operations.push(changes);
        }
        let own = network.actions.iter().map(|action| match action.change {
            Some(StateChange::Perform(operation)) => operations[operation as usize].clone(),
            other => other.map(|change| (TRUE, change)).into_iter().collect(),
        });
        Ok(FlatLists::new([own.collect(), operations].into_iter().flatten()))
    }

    fn root(&mut self, literal: NodeLiteral) -> Result<NodeLiteral, Ungroundable> {
        Ok(self.all(&[literal], 0)?.0[0])
    }

    fn all(
        &mut self,
        literals: &[NodeLiteral],
        depth: usize,
    ) -> Result<(NodeConjunction, usize), Ungroundable> {
        let mut inputs = NodeConjunction::new();
        let mut height = 0;
        self.wires += literals.len();
        watch::tick();
        for literal in literals {
            let compiled = match self.compiled[literal.node()] {
                Some(known) => known,
                None if depth > DEEPEST || self.wires > MOST_WIRES => return Err(Ungroundable),
                None => with_stack(|| self.node(literal.node(), depth + 1))?,
            };
            self.compiled[literal.node()] = Some(compiled);
            inputs.push(compiled.0.negated_if(literal.is_negated()));
            height = height.max(compiled.1);
        }
        if height > DEEPEST { Err(Ungroundable) } else { Ok((inputs, height)) }
    }

    fn node(&mut self, node: usize, depth: usize) -> Result<(NodeLiteral, usize), Ungroundable> {
        let network = self.network;
        match &network.nodes[node] {
            NodeDefinition::Fact(atom) => Ok((self.fact(atom), 0)),
            NodeDefinition::Any(proofs) => {
                let mut alternatives = Vec::new();
                let mut tallest = 0;
                for proof in proofs {
                    let (inputs, height) = self.all(proof, depth)?;
                    alternatives.push(self.gates.and(inputs));
                    tallest = tallest.max(height);
                }
                Ok((self.gates.or(alternatives.into_iter()), tallest + 1))
            }
            &NodeDefinition::Exactly { tally, count } => {
                let (instances, height) = self.all(&network.tallies[&tally], depth)?;
                let [enough, too_many] =
                    [count, count + 1].map(|count| self.gates.at_least(count, instances.clone()));
                Ok((self.gates.and([enough, too_many.negated()].into_iter().collect()), height + 1))
            }
        }
    }

    fn fact(&self, atom: &Term) -> NodeLiteral {
        match self.network.atom_numbers.get(atom) {
            None => FALSE,
            Some(&atom) if self.controls.contains(&atom) => FALSE.negated_if(self.in_control == Some(atom)),
            Some(&atom) => atom_literal(atom),
        }
    }
}

fn outcome(changes: &[(NodeLiteral, StateChange)]) -> Option<Vec<NodeLiteral>> {
    let literal = |&(condition, change): &(NodeLiteral, StateChange)| match change {
        StateChange::Add(atom) if condition == TRUE => Some(atom_literal(atom)),
        StateChange::Delete(atom) if condition == TRUE => Some(atom_literal(atom).negated()),
        _ => None,
    };
    let mut literals: Vec<NodeLiteral> = changes.iter().map(literal).collect::<Option<_>>()?;
    // An addition sorts before the deletion of the same atom, and wins.
    literals.sort_unstable();
    literals.dedup_by_key(|literal| literal.node());
    Some(literals)
}
