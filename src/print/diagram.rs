//! Diagrams as text.

use crate::diagram::{Diagram, DiagramSquare, FloorSquare};
use crate::text::printable;

const MOST_ON_A_SQUARE: usize = 4;

/// The diagrams under their captions, with one legend to their right.
pub fn side_by_side(diagrams: &[(&str, Diagram)]) -> String {
    let floor = diagrams.iter().flat_map(|(_, diagram)| diagram.floor());
    let depth = floor.map(|(_, floor)| floor.things.len()).max().unwrap_or(0).clamp(1, MOST_ON_A_SQUARE);
    let entries = diagrams.iter().flat_map(|(_, diagram)| &diagram.legend);
    let mut legend: Vec<String> = entries.map(|(sign, name)| format!("{sign} {}", printable(name))).collect();
    legend.sort();
    legend.dedup();
    let mut columns: Vec<Vec<String>> = diagrams.iter().map(|(_, diagram)| rows(diagram, depth)).collect();
    columns.push(legend);
    if diagrams.iter().any(|(caption, _)| !caption.is_empty()) {
        let captions = diagrams.iter().map(|&(caption, _)| caption).chain([""]);
        columns.iter_mut().zip(captions).for_each(|(column, caption)| column.insert(0, caption.into()));
    }
    let mut lines = vec![String::new(); columns.iter().map(Vec::len).max().unwrap_or(0)];
    for column in &columns {
        let width = column.iter().map(String::len).max().unwrap_or(0);
        for (index, line) in lines.iter_mut().enumerate() {
            *line += &format!("    {:width$}", column.get(index).map_or("", String::as_str));
        }
    }
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

/// Each square is `depth` characters wide, but for those on the left and right edges.
fn rows(diagram: &Diagram, depth: usize) -> Vec<String> {
    let square = |square: &DiagramSquare| match square.floor() {
        None => "#".repeat(depth),
        Some(FloorSquare { things, target, .. }) if things.is_empty() => {
            format!("{:depth$}", target.unwrap_or(' '))
        }
        Some(FloorSquare { things, .. }) => format!("{things:depth$.depth$}"),
    };
    let inner_rows = diagram.squares.chunks(diagram.width).map(|row| &row[1..row.len() - 1]);
    inner_rows.map(|row| format!("#{}#", String::from_iter(row.iter().map(square)))).collect()
}
