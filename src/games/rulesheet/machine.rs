//! A circuit with one position in it. A move costs only the gates that its changes reach.

use std::sync::Arc;

use super::circuit::{Circuit, FlatLists, Phase};
use super::gates::{atom_literal, atom_node};
use super::network::{NodeLiteral, StateChange};
use crate::games::game::{LOSS, Scores, Turn};

/// A circuit with one position loaded into it, which is updated move by move.
pub struct CircuitState {
    circuit: Arc<Circuit>,
    actions: usize,
    signals: Signals,
    /// A position that play keeps coming back to from far away, as it does in playouts.
    anchor: Signals,
    phase: usize,
    /// The actions that are legal, as of the last turn.
    pub moves: Vec<u32>,
    memo: Memo,
    /// By action and operation, when it was last carried out.
    performed: Vec<u64>,
    buffers: Buffers,
}

/// The lists that one move fills. They are kept so that a move allocates nothing.
#[derive(Default)]
struct Buffers {
    pending: Vec<usize>,
    added: Vec<NodeLiteral>,
    deleted: Vec<NodeLiteral>,
}

#[derive(Clone)]
struct Signals {
    bits: Vec<u32>,
    /// By live gate: how many more of its inputs hold than it needs.
    slack: Vec<i32>,
}

/// By node, twice the time at which it was worked out, plus one if it held.
struct Memo {
    stamps: Vec<u64>,
    now: u64,
}

/// Changing an atom costs about as much as copying this many gates.
const GATES_PER_CHANGE: usize = 100;

impl CircuitState {
    /// No atom holds in it yet.
    pub fn new(circuit: Arc<Circuit>, actions: usize) -> Self {
        let nodes = circuit.gates.len();
        let mut signals = Signals { bits: vec![0; nodes.div_ceil(32)], slack: Vec::new() };
        for (node, gate) in circuit.gates.iter().enumerate() {
            let holding = gate.inputs.iter().filter(|&&input| signals.holds(input)).count();
            let slack = holding as i32 - gate.threshold as i32;
            signals.slack.push(slack);
            signals.bits[node / 32] |= u32::from(slack >= 0) << (node % 32);
        }
        let memo = Memo { stamps: vec![0; nodes], now: 0 };
        let performed = vec![0; circuit.phases[0].changes.count()];
        let anchor = signals.clone();
        let buffers = Buffers::default();
        Self { circuit, actions, signals, anchor, phase: 0, moves: Vec::new(), memo, performed, buffers }
    }

    pub fn position(&self) -> &[u32] {
        &self.signals.bits[..self.circuit.position_words]
    }

    pub fn position_of(&self, atoms: &[u32]) -> Vec<u32> {
        let mut position = vec![0; self.circuit.position_words];
        for node in atoms.iter().map(|&atom| atom_node(atom)).chain([0]) {
            position[node / 32] |= 1 << (node % 32);
        }
        position
    }

    pub fn atoms(&self) -> impl Iterator<Item = usize> {
        ones(self.position()).skip(1).map(|node| node - atom_node(0))
    }

    pub fn restore(&mut self, position: &[u32]) {
        let Self { signals, anchor, circuit, .. } = self;
        let distance: u32 =
            position.iter().zip(&signals.bits).map(|(new, old)| (new ^ old).count_ones()).sum();
        let is_far = distance as usize * GATES_PER_CHANGE > signals.slack.len();
        if is_far && anchor.bits.starts_with(position) {
            return signals.copy(anchor);
        }
        for (word, &new) in position.iter().enumerate() {
            let literal = |bit: usize| NodeLiteral::of(32 * word + bit).negated_if(new >> bit & 1 == 0);
            signals.bring_about(ones(&[new ^ signals.bits[word]]).map(literal), circuit);
        }
        if is_far {
            anchor.copy(signals);
        }
    }

    /// None where the answer depends on the order of Epilog's proofs, or is a mistake.
    #[inline]
    pub fn turn(&mut self) -> Option<Turn> {
        let Self { circuit, signals, moves, .. } = self;
        self.phase = only(circuit.phases.iter().map(|phase| signals.holds(phase.control)))?;
        let phase = &circuit.phases[self.phase];
        if signals.holds(phase.terminal) {
            self.memo.now += 2;
            return self.memo.scores(phase, signals, circuit).map(Turn::Over);
        }
        moves.clear();
        for (&word, actions) in signals.bits[phase.legal.clone()].iter().zip(phase.actions.chunks(32)) {
            let mut word = word;
            moves.extend((0..word.count_ones()).map(|_| actions[take_lowest(&mut word)]));
        }
        let player = match &phase.is_mover[..] {
            [_] => 0,
            roles => only(roles.iter().map(|&is_mover| signals.holds(is_mover)))?,
        };
        (!moves.is_empty()).then_some(Turn::To { player, moves: moves.len() })
    }

    /// False, with nothing changed, if the move adds a fact that the circuit does not have.
    #[inline]
    pub fn play(&mut self, action: u32) -> bool {
        let outcome = self.circuit.phases[self.phase].outcomes.get(action as usize);
        if outcome.is_empty() {
            return self.carry_out(action);
        }
        self.signals.bring_about(outcome.iter().copied(), &self.circuit);
        true
    }

    fn carry_out(&mut self, action: u32) -> bool {
        let Self { circuit, signals, memo, performed, buffers, .. } = self;
        let Buffers { pending, added, deleted } = buffers;
        let changes = &circuit.phases[self.phase].changes;
        let mut next = Some(action as usize);
        memo.now += 2;
        added.clear();
        deleted.clear();
        while let Some(list) = next {
            for &(condition, change) in changes.get(list) {
                match change {
                    _ if !memo.holds(condition, signals, circuit) => {}
                    StateChange::Add(atom) => added.push(atom_literal(atom)),
                    StateChange::Delete(atom) => deleted.push(atom_literal(atom).negated()),
                    StateChange::Perform(operation) => {
                        let list = self.actions + operation as usize;
                        if std::mem::replace(&mut performed[list], memo.now) != memo.now {
                            pending.push(list);
                        }
                    }
                    StateChange::Escape => {
                        pending.clear();
                        return false;
                    }
                }
            }
            next = pending.pop();
        }
        // An atom on both sides goes and comes back, so adding wins.
        signals.bring_about(deleted.iter().chain(added.iter()).copied(), circuit);
        true
    }
}

impl Signals {
    #[inline]
    fn holds(&self, literal: NodeLiteral) -> bool {
        (self.bits[literal.node() / 32] >> (literal.node() % 32) & 1 == 1) != literal.is_negated()
    }

    /// Makes each of these atoms hold or fail, and has the gates follow.
    #[inline]
    fn bring_about(&mut self, literals: impl Iterator<Item = NodeLiteral>, circuit: &Circuit) {
        for literal in literals {
            if !self.holds(literal) {
                spread(literal, &mut self.bits, &mut self.slack, &circuit.outputs);
            }
        }
    }

    fn copy(&mut self, other: &Self) {
        self.bits.copy_from_slice(&other.bits);
        self.slack.copy_from_slice(&other.slack);
    }
}

/// Sets a node that has just come to hold, or if it is negated, to fail.
fn spread(change: NodeLiteral, bits: &mut [u32], slack: &mut [i32], outputs: &FlatLists<NodeLiteral>) {
    bits[change.node() / 32] ^= 1 << (change.node() % 32);
    for &output in outputs.get(change.node()) {
        let gate = output.node();
        let is_loss = output.is_negated() != change.is_negated();
        slack[gate] += 1 - 2 * i32::from(is_loss);
        if slack[gate] == -i32::from(is_loss) {
            match outputs.get(gate) {
                [] => bits[gate / 32] ^= 1 << (gate % 32),
                _ => spread(NodeLiteral::of(gate).negated_if(is_loss), bits, slack, outputs),
            }
        }
    }
}

impl Memo {
    #[inline]
    fn holds(&mut self, literal: NodeLiteral, signals: &Signals, circuit: &Circuit) -> bool {
        match circuit.is_live[literal.node()] {
            true => signals.holds(literal),
            false => self.work_out(literal.node(), signals, circuit) != literal.is_negated(),
        }
    }

    fn work_out(&mut self, node: usize, signals: &Signals, circuit: &Circuit) -> bool {
        if self.stamps[node] < self.now {
            let gate = &circuit.gates[node];
            let mut failing = gate.inputs.iter().filter(|&&input| !self.holds(input, signals, circuit));
            let holds = failing.nth(gate.inputs.len() - gate.threshold).is_none();
            self.stamps[node] = self.now + u64::from(holds);
        }
        self.stamps[node] > self.now
    }

    fn scores(&mut self, phase: &Phase, signals: &Signals, circuit: &Circuit) -> Option<Scores> {
        let score = |rules: &FlatLists<(NodeLiteral, Option<u8>)>| {
            for rule in 0..rules.count() {
                let mut holding =
                    rules.get(rule).iter().filter(|answer| self.holds(answer.0, signals, circuit));
                if let Some(&(_, score)) = holding.next() {
                    return score.filter(|_| holding.next().is_none());
                }
            }
            Some(LOSS)
        };
        phase.scores.iter().map(score).collect()
    }
}

/// The place of the one that is true, if just one is.
#[inline]
fn only(truths: impl Iterator<Item = bool>) -> Option<usize> {
    let add = |(count, sum), (place, holds): (usize, usize)| (count + holds, sum + place * holds);
    let (count, place) = truths.map(usize::from).enumerate().fold((0, 0), add);
    (count == 1).then_some(place)
}

fn ones(words: &[u32]) -> impl Iterator<Item = usize> {
    words.iter().copied().enumerate().flat_map(|(index, mut word)| {
        std::iter::from_fn(move || (word != 0).then(|| 32 * index + take_lowest(&mut word)))
    })
}

#[inline]
fn take_lowest(word: &mut u32) -> usize {
    let bit = word.trailing_zeros();
    *word &= *word - 1;
    bit as usize
}
