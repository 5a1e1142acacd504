//! The colours of the workbench's light theme.

/// Red, green and blue, as in `0xff8800`.
#[derive(Clone, Copy)]
pub struct Colour(pub u32);

pub const WHITE: Colour = Colour(0xffffff);
pub const INK: Colour = Colour(0x3d2506);
pub const FLOOR: Colour = Colour(0xf6f1e5);
pub const DARK_FLOOR: Colour = Colour(0xede6d5);
pub const WALL: Colour = Colour(0x667080);
pub const WALL_EDGE: Colour = Colour(0x737d8d);
pub const TARGET: Colour = Colour(0x1b7a45);
pub const DEAD: Colour = Colour(0xb3261e);
pub const AGENT_BODY: Colour = Colour(0x1d5cc0);
pub const CRATE: Colour = Colour(0xeab564);
pub const CRATE_EDGE: Colour = Colour(0x7a4a12);
pub const HOME: Colour = Colour(0x8fd9a8);
pub const HOME_EDGE: Colour = Colour(0x14552f);
pub const COLOURS: [Colour; 13] = [
    WHITE, INK, FLOOR, DARK_FLOOR, WALL, WALL_EDGE, TARGET, DEAD, AGENT_BODY, CRATE, CRATE_EDGE, HOME,
    HOME_EDGE,
];

impl std::fmt::Display for Colour {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "#{:06x}", self.0)
    }
}

#[test]
fn the_workbench_has_the_same_colours() {
    let styles =
        [include_str!("../web/page/style/boards.css"), include_str!("../web/page/style/page.css")].concat();
    for colour in &COLOURS[1..] {
        assert!(styles.contains(&colour.to_string()), "{colour}");
    }
}
