//! The engine's move, and in words the threat that it makes or meets. A win is claimed only on a proof.

use super::board::GomokuBoard;
use super::clock::share;
use super::engine::GomokuEngine;
use super::moves::is_threatened;
use super::proof::{ThreatKinds, ThreatVerdict};
use super::rating::Threat;
use super::shape::Shape;
use super::square::{DIRECTIONS, GomokuSquare, SquareSet};
use crate::clock::Instant;
use crate::text::listed;

/// One of so many parts of the time is kept for finding the reason.
const REASON_PARTS: u32 = 8;

impl GomokuEngine {
    /// The move and the reason for it. None if the game is over.
    pub fn advise(&mut self, board: &GomokuBoard, deadline: Instant) -> Option<(GomokuSquare, String)> {
        let kept = deadline.saturating_duration_since(Instant::now()) / REASON_PARTS;
        let decision = self.decide(board, deadline - kept)?;
        let square = decision.square;
        let mut reasons = Reasons { engine: self, board, square, next: board.after(square), deadline };
        let forcing = match decision.proof {
            Some(means) => Some(reasons.win(means)),
            None => reasons.block().or_else(|| reasons.defence()).or_else(|| reasons.attack()),
        };
        Some((square, format!("it {}", forcing.unwrap_or_else(|| reasons.plan()))))
    }
}

struct Reasons<'a> {
    engine: &'a mut GomokuEngine,
    board: &'a GomokuBoard,
    square: GomokuSquare,
    next: GomokuBoard,
    deadline: Instant,
}

impl Reasons<'_> {
    fn win(&mut self, means: ThreatKinds) -> String {
        let board = self.board;
        let own = self.board.mover;
        let made = board.rating(own, self.square).threat;
        if made == Threat::Five {
            let five = run(board, self.square) | SquareSet::from_iter([self.square]);
            return format!("wins with the line {}", self.names(five));
        }
        if made == Threat::OpenFour {
            let fives = self.names(self.next.at_least(own, Threat::Five));
            return format!("wins: there is five to be made at each of {fives}");
        }
        let win = match means {
            ThreatKinds::Fours => match self.line_of_fours() {
                Some(line) => format!("wins by continuous fours: {}", line.join(", ")),
                None => "wins by continuous fours".to_owned(),
            },
            ThreatKinds::Threats => "wins by continuous threats against every defence".to_owned(),
        };
        let first = self.block().or_else(|| self.attack().filter(|_| means == ThreatKinds::Threats));
        first.map_or(win.clone(), |first| format!("{first}, and {win}"))
    }

    /// The winner's moves up to the five. None if time ran out.
    fn line_of_fours(&mut self) -> Option<Vec<String>> {
        let mut line = vec![self.board.name(self.square)];
        let mut board = self.next.clone();
        while board.winner().is_none() {
            board = board.after(board.find(!board.mover, Threat::Five)?);
            let verdict = self.engine.prover(ThreatKinds::Fours, self.deadline).prove(&board);
            let ThreatVerdict::Won(four) = verdict else { return None };
            line.push(board.name(four));
            board = board.after(four);
        }
        Some(line)
    }

    /// Against a four or an open three.
    fn block(&self) -> Option<String> {
        let passed = self.board.passed();
        let opponent = !self.board.mover;
        let name = opponent.name();
        if passed.rating(opponent, self.square).threat == Threat::Five {
            let block = format!("blocks {name}'s four at {}", self.names(run(&passed, self.square)));
            let Some(five) = self.next.find(opponent, Threat::Five) else { return Some(block) };
            return Some(format!("{block}, but {name} still has five at {}", self.board.name(five)));
        }
        let threat =
            passed.find(opponent, Threat::OpenFour).filter(|_| !is_threatened(&self.next.passed()))?;
        let made = passed.after(threat).passed();
        let fives = made.at_least(opponent, Threat::Five);
        let mut stones = fives.iter().map(|five| run(&made, five)).reduce(|all, stones| all & stones)?;
        stones.toggle(threat);
        Some(match stones.iter().count() {
            3 => format!("blocks {name}'s open three at {}", self.names(stones)),
            _ => format!("stops {name} from making two fours at {}", self.board.name(threat)),
        })
    }

    /// Against a win that the opponent would have if it were his move.
    fn defence(&mut self) -> Option<String> {
        if self.next.count(self.board.mover, Threat::Five) > 0 {
            return None;
        }
        let passed = self.board.passed();
        let name = self.next.mover.name();
        for (means, noun) in [(ThreatKinds::Fours, "fours"), (ThreatKinds::Threats, "threats")] {
            let mut prove = |board| self.engine.prover(means, share(self.deadline, 2)).prove(board);
            let ThreatVerdict::Won(start) = prove(&passed) else { continue };
            let win = |start| format!("win by continuous {noun} from {}", passed.name(start));
            return Some(match prove(&self.next) {
                ThreatVerdict::Refuted => format!("stops {name}'s {}", win(start)),
                ThreatVerdict::Open => format!("defends against {name}'s {}", win(start)),
                ThreatVerdict::Won(start) => format!("plays on, though {name} has a {}", win(start)),
            });
        }
        None
    }

    fn attack(&self) -> Option<String> {
        let own = self.board.mover;
        let sequels = |threat: Threat| self.names(self.next.at_least(own, threat));
        let (fives, fours) = (sequels(Threat::Five), sequels(Threat::OpenFour));
        Some(match self.board.rating(own, self.square).threat {
            Threat::None | Threat::Latent => return None,
            Threat::OpenThree => format!("makes an open three, which threatens {fours}"),
            Threat::DoubleThree => format!("forks with two open threes, which threaten {fours}"),
            Threat::FourThree => {
                format!("forks with a four and an open three, which threaten {fives} and then {fours}")
            }
            _ => format!("makes a four, which threatens five at {fives}"),
        })
    }

    /// The reason for a move that forces nothing.
    fn plan(&self) -> String {
        let board = self.board;
        let square = self.square;
        let own = self.board.mover;
        let at = board.name(square);
        let name = (!own).name();
        let is_fork = |board: &GomokuBoard, at| {
            matches!(board.rating(own, at).threat, Threat::DoubleThree | Threat::FourThree)
        };
        let forks = self.next.empty().iter().filter(|&at| is_fork(&self.next, at));
        let new_forks: SquareSet = forks.filter(|&at| !is_fork(board, at)).collect();
        let ours = board.rating(own, square);
        let theirs = board.rating(!own, square);
        if theirs.crossing > ours.crossing {
            format!("takes {at}, where {name}'s latent threats cross")
        } else if !new_forks.is_empty() {
            format!("prepares a fork at {}", self.names(new_forks))
        } else if ours.crossing > 0 {
            format!("makes latent threats on lines that cross at {at}")
        } else if theirs.threat > ours.threat {
            format!("takes {at}, where {name} would build a threat")
        } else if ours.threat == Threat::Latent {
            format!("makes a latent threat through {at}")
        } else {
            format!("takes {at} for its position, and neither makes a threat nor meets one")
        }
    }

    fn names(&self, squares: SquareSet) -> String {
        let mut squares: Vec<GomokuSquare> = squares.iter().collect();
        squares.sort_by_key(|square| (square.column(), std::cmp::Reverse(square.row())));
        listed(&squares.into_iter().map(|square| self.board.name(square)).collect::<Vec<_>>())
    }
}

/// The mover's stones that make five with this empty square.
fn run(board: &GomokuBoard, five: GomokuSquare) -> SquareSet {
    let is_five = |direction: &usize| board.shape(board.mover, five, *direction) == Shape::Five;
    let Some(direction) = DIRECTIONS.into_iter().find(is_five) else { return SquareSet::default() };
    let line_of = |square: GomokuSquare| square.places()[direction].0;
    let line: Vec<GomokuSquare> =
        board.squares().filter(|&square| line_of(square) == line_of(five)).collect();
    let runs = line.split(|&square| square != five && board.owner(square) != Some(board.mover));
    runs.filter(|run| run.contains(&five)).flatten().copied().filter(|&square| square != five).collect()
}
