//! Draws the states of a theory on a level, by what its fluents were taken to mean.

use super::Mapping;
use super::level::GridLevel;
use super::reading::{Meaning, Reading};
use super::restatement::Restatement;
use crate::diagram::{DiagramTemplate, level_markers};
use crate::hash::Map;
use crate::kb::Reasoner;
use crate::logic::{Term, Terms};
use crate::sokoban::layout::{LevelLayout, lay_out};

impl Mapping {
    /// A level under the built-in axioms, as a board. None if it is too large for one.
    pub fn lay_out(&mut self, level: &GridLevel) -> Option<(LevelLayout, Reasoner)> {
        let mut reasoner = Reasoner::new(Restatement::built_in().on(level, self));
        let start = reasoner.initial_state().ok()?;
        Some((lay_out(&mut reasoner, &start).ok()?, reasoner))
    }

    /// A template for states whose atoms are in these terms.
    pub fn template(&mut self, level: &GridLevel, terms: &mut Terms) -> Option<DiagramTemplate> {
        let (LevelLayout { binding, .. }, mut reasoner) = self.lay_out(level)?;
        let built_in = &mut reasoner.theory.terms;
        let mut template = DiagramTemplate::of_level(&binding.level, Map::default());
        let things = level.crates.iter().map(|item| (Meaning::Crate, Some(item.0)));
        for (meaning, item) in [(Meaning::Agent, None)].into_iter().chain(things) {
            let reading: Reading = *self.readings.iter().find(|reading| reading.meaning == meaning)?;
            let own = &mut self.domain.rules.terms;
            for &cell in level.floor.values() {
                let arguments: Vec<Term> = item
                    .into_iter()
                    .chain([cell])
                    .map(|it| built_in.import(own, it, &mut Map::default()))
                    .collect();
                let atom = built_in.named(if item.is_some() { "crate" } else { "agent" }, &arguments);
                let Some(marker) = level_markers(&binding, &[atom], built_in).remove(&atom) else { continue };
                let atom = reading.filled([item, Some(cell), None, None], self.form, own);
                template.markers.insert(terms.import(own, atom, &mut Map::default()), marker);
                if template.blank.legend.iter().all(|entry| entry.0 != marker.sign) {
                    let anywhere = reading.filled(
                        [item.filter(|_| marker.sign != '$'), None, None, None],
                        self.form,
                        own,
                    );
                    template.blank.legend.push((marker.sign, own.show_pattern(anywhere)));
                }
            }
        }
        Some(template)
    }
}
