//! A piece on a square, as one number.

/// What a square holds: from the lowest bits up, the piece's number plus one, its owner and its attributes.
pub type PackedCell = u32;
pub const EMPTY: PackedCell = 0;

/// How one Zillions game packs a piece, its owner and its attributes into a number.
#[derive(Clone, Copy)]
pub struct CellCodec {
    piece_bits: u32,
    pub kind_bits: u32,
}

impl CellCodec {
    pub fn new(players: usize, pieces: usize) -> Self {
        let piece_bits = bits_for(pieces as u64);
        Self { piece_bits, kind_bits: piece_bits + bits_for(players as u64 - 1) }
    }

    /// A cell without attributes, which also serves as an index.
    pub fn kind(self, owner: u16, piece: u16) -> PackedCell {
        u32::from(owner) << self.piece_bits | (u32::from(piece) + 1)
    }

    pub fn kind_of(self, cell: PackedCell) -> PackedCell {
        cell & mask_of(self.kind_bits)
    }

    /// An empty cell gives a number that no piece has.
    pub fn piece(self, cell: PackedCell) -> u16 {
        ((cell & mask_of(self.piece_bits)) as u16).wrapping_sub(1)
    }

    pub fn owner(self, cell: PackedCell) -> Option<u16> {
        (cell != EMPTY).then_some((self.kind_of(cell) >> self.piece_bits) as u16)
    }

    pub fn with_owner(self, cell: PackedCell, owner: u16) -> PackedCell {
        cell ^ self.kind_of(cell) | self.kind(owner, self.piece(cell))
    }
}

pub fn bits_for(largest: u64) -> u32 {
    (u64::BITS - largest.leading_zeros()).min(u32::BITS)
}

pub fn mask_of(bits: u32) -> u32 {
    ((1_u64 << bits) - 1) as u32
}
