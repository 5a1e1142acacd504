//! A position as a grid, for a terminal or a page to draw.

pub struct Picture {
    /// The labels from left to right. They are empty where the squares' names are not made of labels.
    pub columns: Vec<String>,
    /// And from top to bottom.
    pub rows: Vec<String>,
    /// Row by row. None where the board has no square.
    pub squares: Vec<Option<Square>>,
    /// What the position has beside the board, such as a reserve.
    pub notes: Vec<String>,
}

impl Picture {
    pub fn piece(&self, place: usize) -> Option<&Piece> {
        self.squares.get(place)?.as_ref()?.piece.as_ref()
    }
}

pub struct Square {
    /// As a move names it.
    pub name: String,
    pub piece: Option<Piece>,
}

#[derive(Clone)]
pub struct Piece {
    /// One or two characters that no other kind of piece in the game has, whoever owns it.
    pub sign: String,
    /// For a legend, such as "White Knight".
    pub name: String,
    /// Its place among the players.
    pub owner: Option<usize>,
}
