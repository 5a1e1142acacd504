//! The sizes past which input is refused.

pub const FILE_BYTES: u64 = 64 << 20;
pub const BOARD_SIDE: usize = 250;
pub const PLAN_STEPS: usize = 2_000_000;
pub const NESTING: usize = 500;
pub const LEVELS_AND_GAMES: usize = 2_000_000;
pub const CLAUSES: usize = 2_000_000;
pub const PREDICATES: usize = 100_000;
pub const ACTION_COST: u32 = 100_000_000;

pub const ACTION_COST_TOO_HIGH: &str = "this cost is higher than the limit of 100,000,000";
pub const FILE_TOO_LARGE: &str = "the file is larger than the limit of 64 MB";
pub const BOARD_TOO_LARGE: &str = "the board is larger than the limit of 250 x 250 cells";
pub const PLAN_TOO_LONG: &str = "the plan is longer than the limit of 2,000,000 steps";
pub const NESTING_TOO_DEEP: &str = "the nesting is deeper than the limit of 500";
pub const TOO_MANY_CLAUSES: &str = "the file has more than the limit of 2,000,000 clauses";
pub const TOO_MANY_PREDICATES: &str = "the theory has more than the limit of 100,000 predicates";
pub const TOO_MANY_LEVELS: &str = "the file has more than the limit of 2,000,000 levels and saved games";
