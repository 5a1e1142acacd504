//! The diagram of a walk's map, with markers for the fluents that it meets.

use super::Walk;
use crate::check::MapGrid;
use crate::diagram::{DiagramTemplate, Marker, level_markers};
use crate::hash::Map;
use crate::limits::BOARD_SIDE;
use crate::logic::Term;
use crate::sokoban::dead_squares;
use crate::stop::Stop;

impl Walk<'_> {
    pub fn scene(&mut self) -> Result<Option<DiagramTemplate>, Stop> {
        self.scene_with(&self.made())
    }

    pub fn dead_squares(&self) -> Option<Vec<usize>> {
        self.level.as_ref().filter(|_| self.puzzle.has_built_in_rules()).map(dead_squares)
    }

    pub fn things(&mut self) -> Result<Map<Term, Marker>, Stop> {
        match self.things_on_level(&self.made().concat())? {
            Some(things) => Ok(things),
            None => Ok(self.scene()?.map(|scene| scene.markers).unwrap_or_default()),
        }
    }

    fn made(&self) -> Vec<Vec<Term>> {
        self.strides.iter().map(|stride| stride.made.clone()).collect()
    }

    pub(super) fn scene_with(&mut self, groups: &[Vec<Term>]) -> Result<Option<DiagramTemplate>, Stop> {
        let start = crate::check::fluents(&mut self.instance.reasoner, &self.instance.start)?;
        let (first, now) = (self.first.clone(), self.fluents.clone());
        let groups: Vec<&[Term]> =
            [&start, &first, &now].into_iter().chain(groups).map(Vec::as_slice).collect();
        if let Some((things, level)) = self.things_on_level(&groups.concat())?.zip(self.level.as_ref()) {
            return Ok(Some(DiagramTemplate::of_level(level, things)));
        }
        Ok(self.infer(&groups))
    }

    fn things_on_level(&mut self, atoms: &[Term]) -> Result<Option<Map<Term, Marker>>, Stop> {
        if self.level.is_none() || !self.puzzle.has_built_in_rules() && self.puzzle.entry().is_none() {
            return Ok(None);
        }
        let (chart, reasoner) = self.instance.chart()?;
        Ok(Some(level_markers(chart, atoms, reasoner.terms())))
    }

    fn infer(&mut self, groups: &[&[Term]]) -> Option<DiagramTemplate> {
        let grid = MapGrid::of(&self.instance.reasoner)?;
        let template = grid.template(&self.instance.reasoner, groups, BOARD_SIDE)?;
        if groups[0].iter().any(|&atom| template.agent_square(atom).is_some()) {
            return Some(template);
        }
        let arrivals = self.prospects(&self.instance.start.clone()).unwrap_or_default().1.concat();
        let groups = [groups, &[&arrivals]].concat();
        let mut template = grid.template(&self.instance.reasoner, &groups, BOARD_SIDE)?;
        template.guess_agent(groups[0], &arrivals);
        Some(template)
    }
}
