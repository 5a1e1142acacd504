//! The player: it takes a five, blocks one, plays a proven win, or else searches.

use super::board::GomokuBoard;
use super::clock::{Clock, share};
use super::proof::{ProofTable, ThreatKinds, ThreatProver, ThreatVerdict};
use super::rating::Threat;
use super::search::{GomokuSearch, SearchEntry};
use super::square::GomokuSquare;
use super::table::TranspositionTable;
use super::tactics::WIN;
use crate::clock::Instant;
use crate::watch;

/// The most that the tables take.
pub const TABLE_BYTES: usize = 160 << 20;
/// About what a search fills. Larger tables would only cost the time to clear them.
const BYTES_PER_MILLISECOND: usize = 24 << 10;
/// Each kind of proof gets one of so many parts of the time.
const PROOF_PARTS: u32 = 16;

/// The gomoku player, with the tables that it keeps from move to move.
pub struct GomokuEngine {
    pub uses_delay_rule: bool,
    pub table_bytes: usize,
    scores: TranspositionTable<SearchEntry>,
    proofs: ProofTable,
}

/// The move that the gomoku player has chosen, and how good it thinks the move is.
pub struct Decision {
    pub square: GomokuSquare,
    /// The mover's score. It is 0 if the move needed no search.
    pub score: i32,
    /// How the move wins, if that is proven.
    pub proof: Option<ThreatKinds>,
}

impl GomokuEngine {
    pub fn new() -> Self {
        let table_bytes = TABLE_BYTES.min(watch::room() / 2);
        let scores = TranspositionTable::new();
        Self { uses_delay_rule: true, table_bytes, scores, proofs: ProofTable::new() }
    }

    /// None if the game is over.
    pub fn decide(&mut self, board: &GomokuBoard, deadline: Instant) -> Option<Decision> {
        if board.winner().is_some() {
            return None;
        }
        self.fit_tables(deadline);
        for means in [ThreatKinds::Fours, ThreatKinds::Threats] {
            let verdict = self.prover(means, share(deadline, PROOF_PARTS)).prove(board);
            if let ThreatVerdict::Won(square) = verdict {
                return Some(Decision { square, score: WIN, proof: Some(means) });
            }
        }
        let centre = (board.stones() == 0).then(|| GomokuSquare::new(board.width / 2, board.height / 2));
        let (square, score) = match board.find(!board.mover, Threat::Five).or(centre) {
            Some(square) => (square, 0),
            None => GomokuSearch::new(&mut self.scores, Clock::until(deadline), self.uses_delay_rule)
                .run(board)?,
        };
        Some(Decision { square, score, proof: None })
    }

    /// Three stones for an empty board, the mover's first and last, that leave neither side much better off.
    pub fn even_opening(&mut self, board: &GomokuBoard, deadline: Instant) -> Option<[GomokuSquare; 3]> {
        let first = GomokuSquare::new(1, 1);
        let second = GomokuSquare::new(board.width / 2, board.height / 2);
        let board = board.after(first).after(second);
        let thirds: Vec<GomokuSquare> = board.along(second, 0).chain(board.along(second, 1)).collect();
        let mut parts = thirds.len() as u32;
        let third = thirds.into_iter().min_by_key(|&third| {
            let decision = self.decide(&board.after(third), share(deadline, parts));
            parts -= 1;
            decision.map(|decision| decision.score.abs())
        })?;
        Some([first, second, third])
    }

    pub fn prover(&mut self, means: ThreatKinds, deadline: Instant) -> ThreatProver<'_> {
        ThreatProver { means, proofs: &mut self.proofs, clock: Clock::until(deadline) }
    }

    fn fit_tables(&mut self, deadline: Instant) {
        let milliseconds = deadline.saturating_duration_since(Instant::now()).as_millis();
        let wanted =
            usize::try_from(milliseconds).unwrap_or(usize::MAX).saturating_mul(BYTES_PER_MILLISECOND);
        self.scores.fit(wanted, self.table_bytes / 5 * 4);
        self.proofs.fit(wanted / 4, self.table_bytes / 5);
    }
}
