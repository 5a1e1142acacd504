//! A level as people see it in the terminal.

use anstyle::AnsiColor;

use super::Palette;
use crate::sokoban::{Class, Level, Terrain};
use crate::text::{listed, printable};

/// Colours a row of XSB signs.
pub fn paint(row: &str, palette: Palette) -> String {
    let painted = |sign: char| match sign {
        '#' | ' ' => sign.to_string(),
        '@' | '+' => palette.paint(&sign.to_string(), AnsiColor::BrightCyan),
        '*' => palette.paint("*", AnsiColor::BrightGreen),
        '.' | 'a'..='z' => palette.paint(&sign.to_string(), AnsiColor::BrightMagenta),
        _ => palette.paint(&sign.to_string(), AnsiColor::BrightYellow),
    };
    row.chars().map(painted).collect()
}

/// The board, with the numbers that its cells are named by to the right and below.
pub fn framed(level: &Level, palette: Palette) -> String {
    let width = level.width;
    let mut text = String::new();
    let named = |cell: usize| level.is_inside(cell).then(|| level.coordinates(cell)).flatten();
    for (row, signs) in level.draw(&[level.agent]).iter().enumerate() {
        text += &match (row * width..(row + 1) * width).find_map(named) {
            Some((_, number)) => {
                let number = palette.paint(&number.to_string(), AnsiColor::BrightBlack);
                format!("  {} {number}\n", paint(&format!("{signs:width$}"), palette))
            }
            None => format!("  {}\n", paint(signs, palette)),
        };
    }
    let digit = |column: usize| {
        let (number, _) = (column..level.terrain.len()).step_by(width).find_map(named)?;
        char::from_digit(number as u32 % 10, 10)
    };
    let digits: String = (0..width).map(|column| digit(column).unwrap_or(' ')).collect();
    if !digits.trim().is_empty() {
        text += &format!("  {}\n", palette.paint(digits.trim_end(), AnsiColor::BrightBlack));
    }
    text
}

/// Which crate each letter stands for, and where it must go. Nothing for plain crates.
pub fn legend(level: &Level) -> Vec<String> {
    let line = |(index, class): (usize, &Class)| {
        let letter = class.letter?.to_ascii_uppercase();
        let names: Vec<&str> =
            level.crates.iter().filter(|item| item.class == index).map(|item| &*item.name).collect();
        let reachable = class.targets.iter().filter(|&&cell| level.terrain[cell] == Terrain::Floor);
        let targets: Vec<String> = reachable.map(|&cell| level.cell_name(cell)).collect();
        let targets = if targets.is_empty() { "no target".into() } else { listed(&targets) };
        (!names.is_empty()).then(|| printable(&format!("{letter} is {}, for {targets}", listed(&names))))
    };
    let mut lines: Vec<String> = level.classes.iter().enumerate().filter_map(line).collect();
    lines.sort();
    lines
}
