//! The ground and the things on it, one unit to a square, with the workbench's shapes.
//! Each kind of thing has a shape of its own, so that no one needs the colours.

use quick_xml::escape::escape;

use super::colours::{
    AGENT_BODY, CRATE, CRATE_EDGE, Colour, DARK_FLOOR, DEAD, FLOOR, HOME, HOME_EDGE, INK, TARGET, WALL,
    WALL_EDGE, WHITE,
};
use super::lettering::centred_text;
use crate::diagram::{AGENT, ANY_TARGET, DiagramSquare};
use crate::tasks::{Storyboard, Thing};
use crate::text::printable;

/// Outlines, each from the top left corner of its square.
const SQUARE: &str = "h1v1h-1z";
const DIAMOND: &str = "m.5 .2l.3 .3-.3 .3-.3-.3z";
const SMALL_CROSS: &str = "m.38 .38l.24 .24m0-.24l-.24 .24";
const FACE: &str = "M.4 .41v.03M.6 .41v.03M.38 .57q.12 .1 .24 0";
const PLANKS: &str = "M.28 .26l.44 .44m0-.44l-.44 .44";
const TICK: &str = "M.32 .5l.13 .14 .24-.3";

/// The floor, the walls and the targets of these squares, which must ascend.
pub fn ground(board: &Storyboard, squares: &[usize]) -> String {
    let width = board.blank.width;
    let tiles = |outline: &str, paint: &str, is_wanted: &dyn Fn(usize) -> bool| {
        let wanted = squares.iter().filter(|&&square| is_wanted(square));
        let path: String =
            wanted.map(|square| format!("M{} {}{outline}", square % width, square / width)).collect();
        if path.is_empty() { path } else { format!("<path d='{path}' {paint}/>\n") }
    };
    let floor = |square: usize| board.blank.squares[square].floor();
    let target = |square: usize| floor(square)?.target;
    let is_dark = |square: usize| (square % width + square / width) % 2 == 1;
    let is_wall = |square: usize| matches!(board.blank.squares[square], DiagramSquare::Wall);
    let solid = |colour: Colour| format!("fill='{colour}' shape-rendering='crispEdges'");
    let mut svg = tiles(SQUARE, &solid(FLOOR), &|square| floor(square).is_some());
    svg += &tiles(SQUARE, &solid(DARK_FLOOR), &|square| floor(square).is_some() && is_dark(square));
    svg += &tiles(SQUARE, &solid(WALL_EDGE), &is_wall);
    svg += &tiles("m.02 .02h.96v.96h-.96z", &format!("fill='{WALL}'"), &is_wall);
    svg += &tiles(SMALL_CROSS, &stroke(DEAD, 0.05), &|square| board.dead.binary_search(&square).is_ok());
    svg += &tiles(DIAMOND, &stroke(TARGET, 0.06), &|square| target(square).is_some());
    for &square in squares {
        if let Some(sign) = target(square).filter(|&sign| sign != ANY_TARGET) {
            let centre = [square % width, square / width].map(|it| it as f32 + 0.5);
            svg += &centred_text(&sign.to_string(), centre, 0.28, TARGET);
        }
    }
    svg
}

/// Where several things share a square, each is smaller, so that all are seen.
pub fn things(square: usize, width: usize, things: &[Thing]) -> String {
    let scale = if things.len() > 1 { 0.6 } else { 1.0 };
    let drawn = |(rank, thing): (usize, &Thing)| {
        let shift = 0.4 * rank as f32 / (things.len() - 1).max(1) as f32;
        let [x, y] = [square % width, square / width].map(|it| it as f32 + shift);
        let title = escape(printable(&thing.fluent));
        format!(
            "<g transform='translate({x} {y}) scale({scale})'><title>{title}</title>{}</g>\n",
            shape(thing)
        )
    };
    things.iter().enumerate().map(drawn).collect()
}

fn shape(&Thing { sign, is_home, .. }: &Thing) -> String {
    let line =
        |path: &str, colour: Colour, width: f32| format!("<path d='{path}' {}/>", stroke(colour, width));
    if sign == AGENT {
        return format!("<circle cx='.5' cy='.48' r='.33' fill='{AGENT_BODY}'/>{}", line(FACE, WHITE, 0.06));
    }
    let (fill, edge) = if is_home { (HOME, HOME_EDGE) } else { (CRATE, CRATE_EDGE) };
    let name = || centred_text(&sign.to_string(), [0.5, 0.48], 0.42, INK);
    let mark = match (sign, is_home) {
        ('$', false) => line(PLANKS, edge, 0.045),
        ('$', true) => line(TICK, edge, 0.08),
        (_, false) => name(),
        (_, true) => {
            format!("{}<g transform='translate(.52 -.04) scale(.5)'>{}</g>", name(), line(TICK, edge, 0.14))
        }
    };
    let outline = "x='.17' y='.15' width='.66' height='.66' rx='.08' stroke-width='.045'";
    format!("<rect {outline} fill='{fill}' stroke='{edge}'/>{mark}")
}

fn stroke(colour: Colour, width: f32) -> String {
    format!("fill='none' stroke='{colour}' stroke-width='{width}'")
}

#[test]
fn the_workbench_has_the_same_outlines() {
    for outline in [SQUARE, DIAMOND, SMALL_CROSS, FACE, PLANKS, TICK] {
        assert!(include_str!("../web/page/stage/board.js").contains(outline), "{outline}");
    }
}
