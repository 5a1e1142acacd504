//! The numbers that were fitted to self-play. `docs/gomoku.md` says how.
//!
//! Each table has a part for the side to move, and then one for the side that waits.

/// A weight for two shapes that meet on a square: the row is the greater shape, the column the lesser.
/// A square has the sum over its six pairs of lines. Shapes beyond the last row never need a weight.
pub type Pairs = &'static [&'static [i16]];

/// What an empty square is worth. A lead of 600 multiplies the odds of winning by e.
#[rustfmt::skip]
pub const WORTH: [Pairs; 2] = [
    &[
        &[   0],                                                       // dead
        &[   0,    0],                                                 // one
        &[   0,    0,    0],                                           // open one
        &[   2,   -1,    2,    1],                                     // two
        &[   7,    6,    3,    8,   35],                               // open two
        &[   9,   15,    1,   24,   54,   59],                         // wide two
        &[   6,   13,   13,   20,   58,   86,   61],                   // three
        &[  38,   38,   50,   34,  147,  138,  119,    5],             // open three
        &[  26,   -3,   61,   68,  225,  276,  186,   -4,   16],       // wide three
        &[  24,   57,   84,   83,  213,  281,  118,   22,    4,    0], // four
    ],
    &[
        &[   0],                                                       // dead
        &[   0,    0],                                                 // one
        &[   0,    0,    0],                                           // open one
        &[   4,    1,    3,   -1],                                     // two
        &[   6,    8,    2,    8,   23],                               // open two
        &[   8,    6,    0,   16,   44,   41],                         // wide two
        &[  10,   17,   12,   13,   34,   63,   37],                   // three
        &[  36,   29,   42,   36,   64,   83,   28,   -5],             // open three
        &[  10,  -20,   61,   48,   80,  112,   92,   -8,   -4],       // wide three
        &[  27,   47,   76,   82,  156,  170,  180,  340,  309,    0], // four
    ],
];

/// What it is worth to have any square of a threat at all. The first is always there: it is the move's worth.
pub const PRESENCE: [[i32; 9]; 2] =
    [[123, 123, 38, 97, 80, 44, 26, 0, 0], [0, -123, 8, 108, 46, 18, 352, 0, 0]];

/// How likely a square is to be the best move. A lead of 64 makes it e times as likely.
#[rustfmt::skip]
pub const URGENCY: [Pairs; 2] = [
    &[
        &[ -70],                                                             // dead
        &[ -68,  -64],                                                       // one
        &[ -70,  -60,  -70],                                                 // open one
        &[ -58,  -59,  -60,  -58],                                           // two
        &[ -49,  -46,  -40,  -40,  -15],                                     // open two
        &[ -32,  -34,   -8,  -23,   -2,    8],                               // wide two
        &[ -48,  -43,  -22,  -30,    2,   14,    4],                         // three
        &[ -24,  -29,   11,    7,   59,   57,   37,   56],                   // open three
        &[   2,   -2,   55,   24,   70,   58,   44,   56,   20],             // wide three
        &[  -7,  -23,   26,    3,   37,   38,   44,  268,  155,    0],       // four
        &[   0,    0,    0,    0,    0,    0,    0,    0,    0,    0,    0], // open four
    ],
    &[
        &[ -59],                                                             // dead
        &[ -56,  -55],                                                       // one
        &[ -54,  -45,  -61],                                                 // open one
        &[ -53,  -55,  -56,  -63],                                           // two
        &[ -41,  -41,  -49,  -49,  -41],                                     // open two
        &[ -25,  -29,  -33,  -34,  -30,  -26],                               // wide two
        &[ -36,  -38,  -33,  -36,  -24,  -10,  -11],                         // three
        &[ -10,  -20,   -2,   -1,    7,   15,   15,   20],                   // open three
        &[   4,   -2,   44,   32,   33,   42,   37,   12,   -5],             // wide three
        &[  -4,  -12,   28,   30,   59,   58,   42,   89,   46,   31],       // four
        &[  47,   14,   89,   89,  111,   99,   76,   16,    4,    7,    0], // open four
    ],
];

/// What the delay rule adds to a square's urgency.
pub const DELAY_URGENCY: i16 = 52;
