//! A position as a grid, for a terminal or a page to draw.

/// A game's position as a grid of squares with labels.
pub struct GamePicture {
    /// The labels from left to right. They are empty where the squares' names are not made of labels.
    pub columns: Vec<String>,
    /// The labels from top to bottom.
    pub rows: Vec<String>,
    /// Row by row. None where the board has no square.
    pub squares: Vec<Option<PictureSquare>>,
    /// What the position has beside the board, such as a reserve.
    pub notes: Vec<String>,
}

impl GamePicture {
    pub fn piece(&self, place: usize) -> Option<&Piece> {
        self.squares.get(place)?.as_ref()?.piece.as_ref()
    }
}

/// One square of a game's picture, with the piece on it.
pub struct PictureSquare {
    /// The name by which a move refers to the square.
    pub name: String,
    pub piece: Option<Piece>,
}

/// A piece as it is drawn in a game's picture.
#[derive(Clone)]
pub struct Piece {
    /// One or two characters that no other kind of piece in the game has, whoever owns it.
    pub sign: String,
    /// The piece's name in a legend, such as "White Knight".
    pub name: String,
    /// The index of the player who owns it.
    pub owner: Option<usize>,
}
