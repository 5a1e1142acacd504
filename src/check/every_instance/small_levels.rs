//! All small Sokoban levels, the smallest first.

use std::collections::BTreeSet;

use crate::check::mapping::{GridLevel, Mapping, Target};
use crate::logic::Term;
use crate::sokoban::Direction;
use crate::sokoban::embedding::{GridPoint, beside};

/// Points with the bottom left corner at column 1 and row 1.
type Shape = Vec<GridPoint>;

/// How a theory's levels can vary.
pub struct SmallLevels {
    directions: Vec<Direction>,
    names: Vec<Term>,
    /// The rules tell some crate from the others, so it matters which one stands where.
    permutes_names: bool,
    has_open_targets: bool,
}

/// Where the agent and the crates of a level are, as places in its shape.
pub struct Layout {
    shape: Shape,
    agent: usize,
    crates: Vec<(Term, usize)>,
}

impl SmallLevels {
    /// Without `tries_names`, each crate has the first name that is free.
    pub fn new(mapping: &mut Mapping, most_cells: usize, tries_names: bool) -> Self {
        let permutes_names = tries_names && mapping.names_a_crate;
        let mut names: Vec<Term> = mapping.level.crates.iter().map(|item| item.0).collect();
        if !mapping.has_fixed_crates {
            let reserved = mapping.reserved_names();
            names.truncate(if permutes_names { most_cells } else { 0 });
            let others = ('a'..='z').map(|letter| mapping.terms().named(&letter.to_string(), &[]));
            let others: Vec<Term> =
                others.filter(|name| !reserved.contains(name) && !names.contains(name)).collect();
            // A rule that is about one of the level's own crates must meet it, and must meet others.
            names.extend(others.into_iter().take(if permutes_names { 2 } else { most_cells }));
        }
        let has_open_targets = mapping.has_open_targets();
        Self { directions: mapping.directions(), names, permutes_names, has_open_targets }
    }

    /// Each way to put the agent and at least one crate on each connected floor of so many cells, the fewest crates first.
    pub fn layouts(&self, cells: usize) -> impl Iterator<Item = Layout> {
        let shapes = self.shapes(cells);
        (1..cells).flat_map(move |count| {
            let names = if self.permutes_names {
                &self.names[..]
            } else {
                &self.names[..count.min(self.names.len())]
            };
            let namings = selections(names.len(), count, self.permutes_names);
            let mut layouts = Vec::new();
            for shape in &shapes {
                for agent in 0..cells {
                    for places in
                        selections(cells, count, false).iter().filter(|places| !places.contains(&agent))
                    {
                        let crates = |naming: &Vec<usize>| {
                            naming.iter().map(|&it| names[it]).zip(places.iter().copied()).collect()
                        };
                        layouts.extend(namings.iter().map(|it| Layout {
                            shape: shape.clone(),
                            agent,
                            crates: crates(it),
                        }));
                    }
                }
            }
            layouts
        })
    }

    /// Each way to give the crates one target each. In the first, they are as far from their targets as can be.
    pub fn target_places(&self, layout: &Layout) -> Vec<Vec<usize>> {
        let mut choices = selections(layout.shape.len(), layout.crates.len(), !self.has_open_targets);
        let is_taken =
            |place: &&usize| **place == layout.agent || layout.crates.iter().any(|item| item.1 == **place);
        choices.sort_by_key(|places| places.iter().filter(is_taken).count());
        choices
    }

    pub fn level(&self, layout: &Layout, target_places: &[usize], mapping: &mut Mapping) -> GridLevel {
        let Layout { shape, agent, crates } = layout;
        let form = mapping.form;
        let target = |(item, &place): (&(Term, usize), &usize)| Target {
            owner: (!self.has_open_targets).then_some(item.0),
            point: shape[place],
        };
        GridLevel {
            floor: shape.iter().map(|&point| (point, form.cell_at(point, mapping.terms()))).collect(),
            agent: shape[*agent],
            crates: crates.iter().map(|&(name, place)| (name, shape[place])).collect(),
            targets: crates.iter().zip(target_places).map(target).collect(),
        }
    }

    /// The polyominoes, the flattest first.
    fn shapes(&self, cells: usize) -> Vec<Shape> {
        let mut shapes = BTreeSet::from([vec![(1, -1)]]);
        for _ in 1..cells {
            let mut grown = BTreeSet::new();
            for shape in &shapes {
                let around =
                    shape.iter().flat_map(|&point| self.directions.iter().map(move |&it| beside(point, it)));
                grown.extend(
                    around
                        .filter(|point| !shape.contains(point))
                        .map(|point| in_the_corner([&shape[..], &[point]].concat())),
                );
            }
            shapes = grown;
        }
        let mut shapes = Vec::from_iter(shapes);
        shapes.sort_by_key(|shape| shape.iter().map(|point| -point.1).max());
        shapes
    }
}

fn in_the_corner(mut shape: Shape) -> Shape {
    let left = shape.iter().map(|point| point.0).min().unwrap_or(1);
    let bottom = shape.iter().map(|point| point.1).max().unwrap_or(-1);
    shape.iter_mut().for_each(|point| *point = (point.0 - left + 1, point.1 - bottom - 1));
    shape.sort_unstable();
    shape
}

/// Each way to choose `count` of the numbers below `from`. Unless the order matters, they ascend.
fn selections(from: usize, count: usize, order_matters: bool) -> Vec<Vec<usize>> {
    let mut selections = vec![Vec::new()];
    for _ in 0..count {
        let longer = |chosen: &Vec<usize>| -> Vec<Vec<usize>> {
            let may_follow = |number: &usize| {
                if order_matters { !chosen.contains(number) } else { chosen.last() < Some(number) }
            };
            (0..from).filter(may_follow).map(|number| [&chosen[..], &[number]].concat()).collect()
        };
        selections = selections.iter().flat_map(longer).collect();
    }
    selections
}
