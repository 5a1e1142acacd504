//! Proofs of a win by continuous fours (VCF) or by continuous threats (VCT).
//!
//! The attacker's moves are few, but every defence is tried: each block, and each four of the defender's own.

use super::board::GomokuBoard;
use super::clock::Clock;
use super::moves::{MoveQueue, candidates, is_threatened};
use super::rating::Threat;
use super::square::GomokuSquare;
use super::table::TranspositionTable;
use crate::hash::scrambled;

const MOST_THREATS: u8 = 60;

/// The forcing moves that the attacker may play in a proof of a win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ThreatKinds {
    Fours,
    /// Fours and open threes.
    Threats,
}

/// The result of a search for a forced win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ThreatVerdict {
    /// This move wins against every defence.
    Won(GomokuSquare),
    /// These means do not win, at any length.
    Refuted,
    /// The time or the depth ran out.
    Open,
}

/// The verdicts on positions, each with the depth that it was reached with.
pub type ProofTable = TranspositionTable<(ThreatVerdict, u8)>;

/// A search for a win in which every move of the attacker forces a reply.
pub struct ThreatProver<'a> {
    pub means: ThreatKinds,
    pub proofs: &'a mut ProofTable,
    pub clock: Clock,
}

impl ThreatProver<'_> {
    /// Whether the mover wins. Short wins are found first.
    pub fn prove(&mut self, board: &GomokuBoard) -> ThreatVerdict {
        for depth in 0..=MOST_THREATS {
            let verdict = self.attack(board, depth);
            if verdict != ThreatVerdict::Open || self.clock.has_expired() {
                return verdict;
            }
        }
        ThreatVerdict::Open
    }

    /// The attacker is to move, and may make `depth` more threats of his choice.
    pub fn attack(&mut self, board: &GomokuBoard, depth: u8) -> ThreatVerdict {
        let attacker = board.mover;
        if let Some(five) = board.find(attacker, Threat::Five) {
            return ThreatVerdict::Won(five);
        }
        let must_block = board.count(!attacker, Threat::Five) > 0;
        let threats = match (self.means, board.find(attacker, Threat::OpenFour)) {
            _ if must_block => board.at_least(!attacker, Threat::Five),
            (_, Some(open_four)) => return ThreatVerdict::Won(open_four),
            (ThreatKinds::Fours, _) => board.at_least(attacker, Threat::Four),
            // An open three is too slow against an open three, unless it also blocks.
            _ if is_threatened(board) => board.at_least(attacker, Threat::OpenThree) & candidates(board),
            _ => board.at_least(attacker, Threat::OpenThree),
        };
        if threats.is_empty() {
            return ThreatVerdict::Refuted;
        }
        // A block costs no depth, or the defender could hide a loss behind his fours.
        let Some(rest) = depth.checked_sub(u8::from(!must_block)) else { return ThreatVerdict::Open };
        if self.clock.tick() {
            return ThreatVerdict::Open;
        }
        let hash = board.hash() ^ scrambled(!(self.means as u64));
        match self.proofs.get(hash) {
            Some((verdict, known)) if verdict != ThreatVerdict::Open || known >= depth => return verdict,
            _ => {}
        }
        let mut verdict = ThreatVerdict::Refuted;
        for (_, threat) in MoveQueue::new(board, threats) {
            match self.try_move(board, threat, rest) {
                ThreatVerdict::Refuted => {}
                ThreatVerdict::Open => verdict = ThreatVerdict::Open,
                won => {
                    verdict = won;
                    break;
                }
            }
        }
        if !self.clock.has_expired() {
            self.proofs.set(hash, (verdict, depth));
        }
        verdict
    }

    fn try_move(&mut self, board: &GomokuBoard, square: GomokuSquare, depth: u8) -> ThreatVerdict {
        let attacker = board.mover;
        let next = board.after(square);
        if next.count(!attacker, Threat::Five) > 0 {
            return ThreatVerdict::Refuted;
        }
        let defences = match next.count(attacker, Threat::Five) {
            0 if self.means == ThreatKinds::Threats && is_threatened(&next) => candidates(&next),
            0 => return ThreatVerdict::Refuted,
            _ => next.at_least(attacker, Threat::Five),
        };
        for defence in defences.iter() {
            let verdict = self.attack(&next.after(defence), depth);
            if !matches!(verdict, ThreatVerdict::Won(_)) {
                return verdict;
            }
        }
        ThreatVerdict::Won(square)
    }
}
