//! The diagram of a simulator's map, with markers for the fluents of its trace.

use super::Simulator;
use super::trace::fluents;
use crate::check::MapGrid;
use crate::diagram::{DiagramTemplate, Marker, level_markers};
use crate::hash::Map;
use crate::limits::BOARD_SIDE;
use crate::logic::Term;
use crate::sokoban::binding::LevelBinding;
use crate::stop::Stop;

impl Simulator<'_> {
    /// A template that can show every state of the trace. Returns `None` if the map is no grid.
    pub fn template(&mut self) -> Result<Option<DiagramTemplate>, Stop> {
        self.template_with(&self.added())
    }

    /// The markers of the atoms that the trace has added, without the cost of naming a level's floor.
    pub fn markers(&mut self) -> Result<Map<Term, Marker>, Stop> {
        match self.level_to_draw() {
            Some(binding) => Ok(level_markers(binding, &self.added().concat(), self.terms())),
            None => Ok(self.template()?.map(|template| template.markers).unwrap_or_default()),
        }
    }

    fn added(&self) -> Vec<Vec<Term>> {
        self.trace.transitions.iter().map(|transition| transition.added.clone()).collect()
    }

    /// A template that can show the start, both ends of the trace, and these further groups of atoms.
    pub(super) fn template_with(&mut self, groups: &[Vec<Term>]) -> Result<Option<DiagramTemplate>, Stop> {
        let start = fluents(&mut self.instance.reasoner, &self.instance.start)?;
        let known = [start, self.trace.first.clone(), self.trace.last.clone()];
        let groups: Vec<&[Term]> = known.iter().chain(groups).map(Vec::as_slice).collect();
        let Some(binding) = self.level_to_draw() else { return Ok(self.infer_template(&groups)) };
        let markers = level_markers(binding, &groups.concat(), self.terms());
        Ok(Some(DiagramTemplate::of_level(&binding.level, markers)))
    }

    /// A theory with rules of its own is not drawn as a level, since it may put other things on cells, such as keys.
    fn level_to_draw(&self) -> Option<&LevelBinding> {
        self.instance.binding.as_ref().filter(|_| self.instance.has_built_in_rules || self.instance.is_board)
    }

    /// The first group is the start. An agent that no name tells is guessed from there, so that all traces agree on it.
    fn infer_template(&mut self, groups: &[&[Term]]) -> Option<DiagramTemplate> {
        let grid = MapGrid::of(&self.instance.reasoner)?;
        let template = grid.template(&self.instance.reasoner, groups, BOARD_SIDE)?;
        if groups[0].iter().any(|&atom| template.agent_square(atom).is_some()) {
            return Some(template);
        }
        let (_, added) = Simulator::new(self.instance).look_ahead().unwrap_or_default();
        let added = added.concat();
        let mut template =
            grid.template(&self.instance.reasoner, &[groups, &[&added]].concat(), BOARD_SIDE)?;
        template.guess_agent(groups[0], &added);
        Some(template)
    }
}
