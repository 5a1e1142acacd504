//! What a move block is compiled to: a graph of small operations.

use super::board::{DirectionId, NOWHERE, SquareId, ZrfBoard};
use super::node::{SourceLine, ZrfError};

/// An index into [`MoveCode::ops`].
pub type Label = u32;
pub const END: Label = Label::MAX;

/// The compiled operations of all the move blocks of a Zillions game.
#[derive(Default)]
pub struct MoveCode {
    pub ops: Vec<Op>,
    pub sites: Vec<OpSource>,
}

/// One operation of compiled move code: an instruction, the square that it is about, and where to go on.
#[derive(Clone, Copy)]
pub struct Op {
    pub action: Instruction,
    pub place: SquareRef,
    pub next: Label,
    /// Where to go on if a test fails, or the place is off the board.
    pub otherwise: Label,
    /// An index into [`MoveCode::sites`].
    pub site: u32,
}

/// Where an operation was written.
#[derive(Clone, Copy, Default)]
pub struct OpSource {
    pub at: SourceLine,
    /// How many loops are around it, and the innermost of them, or else the block.
    pub within: (u32, SourceLine),
}

/// What an operation of compiled move code does.
#[derive(Clone, Copy)]
pub enum Instruction {
    Geometry(Geometry),
    Test(SquareTest),
    SetFlag(u16, bool),
    From,
    To,
    Cascade,
    Queue(MoveEffect),
    Add(AddMove),
    /// A `verify` has failed.
    Fail,
}

/// What depends on the board's shape alone, and so can be done before any position is known.
#[derive(Clone, Copy)]
pub enum Geometry {
    Go,
    Mark,
    OnBoard,
    InZone(u16),
    Is(SquareId),
    IsMarked,
}

/// A condition of a move block that depends on the position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SquareTest {
    Empty,
    Friend,
    Enemy,
    Neutral,
    Piece(u16),
    Attribute(u16),
    /// A plain flag is kept as a position flag of square 0.
    Flag(u16),
    LastFrom,
    LastTo,
    AdjacentToEnemy,
    Threat(ThreatTest),
}

/// `attacked?` or `defended?`, by any move or by those of one type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ThreatTest {
    pub is_defence: bool,
    pub move_type: Option<u16>,
}

/// A change to the board that a move block queues, and that happens when the move is made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MoveEffect {
    Capture,
    Flip,
    ChangeOwner,
    ChangeType(u16),
    Create {
        owner: Option<u16>,
        piece: Option<u16>,
    },
    SetAttribute(u16, bool),
    /// A part of the move that `cascade` has closed.
    Carry {
        from: SquareId,
    },
}

/// The `add` instruction in all its forms, which completes a move or one leg of it.
#[derive(Clone, Copy, Default)]
pub struct AddMove {
    pub promotion: Option<u16>,
    pub is_copy: bool,
    pub sequel: Continuation,
    /// Another promotion follows, which needs the same effects.
    pub keeps_queue: bool,
}

/// How the piece goes on after an `add`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Continuation {
    #[default]
    None,
    AnyType,
    OfType(u16),
}

/// How an operation names the square that it is about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SquareRef {
    Square(SquareId),
    Here,
    Step(DirectionId),
    Mark,
    From,
    To,
    LastFrom,
    LastTo,
}

/// The current square and the marked square while a move block runs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cursor {
    pub here: SquareId,
    pub mark: SquareId,
}

impl Cursor {
    /// None for a place that only a run of the block can know.
    #[inline]
    pub fn locate(self, place: SquareRef, board: &ZrfBoard, side: u16) -> Option<SquareId> {
        match place {
            SquareRef::Square(square) => Some(square),
            SquareRef::Here => Some(self.here),
            SquareRef::Step(direction) => Some(board.step(self.here, direction, side)),
            SquareRef::Mark => Some(self.mark),
            SquareRef::From | SquareRef::To | SquareRef::LastFrom | SquareRef::LastTo => None,
        }
    }

    /// Carries out a step or a test on the board's shape, and returns whether it succeeds.
    #[inline]
    pub fn perform(&mut self, geometry: Geometry, square: SquareId, board: &ZrfBoard, side: u16) -> bool {
        debug_assert_ne!(square, NOWHERE);
        match geometry {
            Geometry::Go => self.here = square,
            Geometry::Mark => self.mark = square,
            Geometry::OnBoard => {}
            Geometry::InZone(zone) => return board.zone(zone, side).binary_search(&square).is_ok(),
            Geometry::Is(other) => return square == other,
            Geometry::IsMarked => return square == self.mark,
        }
        true
    }
}

impl MoveCode {
    /// An error on the line where an operation was written.
    pub fn fault(&self, site: u32, message: impl Into<String>) -> ZrfError {
        self.sites[site as usize].at.fault(message)
    }

    pub fn any(&self, is_wanted: impl Fn(&Op) -> bool) -> bool {
        self.ops.iter().any(is_wanted)
    }
}
