//! Large neighbourhood search (LNS) on a plan with a gap in it. It finds and shortens plans, and proves nothing.
//!
//! One half of the plan pushes from the start, and the other pulls from the solved board. The *gap* is what differs
//! between the positions where they end, their *fronts*. Again and again, a few neighbouring crates are *freed*: their
//! moves in one half are planned afresh, at any times between those of the other crates. So a mistake is mended where
//! it was made, however long ago, and all that was right stays.
//!
//! `half_plan` is one half, and `gap` says what the gap costs. `neighbourhood` chooses the crates to free, `freed` has
//! their cells, and `schedule` has the moves that stay. `repair` is the search among those, along the edges of `edge`.
//! `gapped_plan` runs it on either half, and `search` and `shortening` are the two loops around that.

mod edge;
mod freed;
mod gap;
mod gapped_plan;
mod half_plan;
mod neighbourhood;
mod repair;
mod schedule;
mod search;
mod settings;
mod shortening;

pub use self::search::NeighbourhoodSearch;
pub use self::shortening::NeighbourhoodShortening;
