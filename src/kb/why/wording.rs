//! Conditions as text, with a short name for each situation.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use super::Place;
use super::goal::GoalInstance;
use super::questioner::Questioner;
use crate::diagnostic::Span;
use crate::logic::{Node, Symbol, Term, Writer};

/// Where a text is cut off, in subterms and in characters.
const MOST_SUBTERMS: usize = 200;
const MOST_CHARACTERS: usize = 300;
/// Up to this step, the legend gives the whole way to a situation.
const WHOLE_LEGEND: usize = 20;

/// Writes conditions, and remembers the short names that it has given to situations.
#[derive(Default)]
pub struct Wording {
    /// The situations that have been named, by branch and step.
    named: RefCell<BTreeMap<(usize, usize), Term>>,
}

impl Wording {
    pub fn goal(&self, questioner: &Questioner, goal: &GoalInstance) -> String {
        self.write(questioner, &goal.variables, |writer| writer.formula(&goal.formula))
    }

    pub fn term(&self, questioner: &Questioner, term: Term) -> String {
        self.write(questioner, &[], |writer| writer.term(term))
    }

    /// What the names so far stand for, and on a short way all the situations before them.
    pub fn legend(&self, questioner: &Questioner) -> Vec<(String, String)> {
        let terms = questioner.terms();
        let mut legend = Vec::new();
        let mut pending = self.named.take();
        while let Some(((_, step), situation)) = pending.pop_last() {
            let Some((link, &[action, before])) = terms.parts(situation) else { continue };
            let name = self.term(questioner, situation);
            let action = self.term(questioner, action);
            self.named.take();
            let before = self.term(questioner, before);
            if step <= WHOLE_LEGEND {
                pending.extend(self.named.take());
            }
            legend.push(match link {
                Symbol::CONS => (name, format!("[{action}|{before}]")),
                _ => (name, format!("{}({action}, {before})", terms.name(link))),
            });
        }
        legend.reverse();
        legend
    }

    fn write(
        &self,
        questioner: &Questioner,
        variables: &[Box<str>],
        write: impl FnOnce(Writer) -> String,
    ) -> String {
        let written = Cell::new(0);
        let stand_in = |term: Term| match *questioner.terms().node(term) {
            _ if written.replace(written.get() + 1) > MOST_SUBTERMS => Some("…".to_owned()),
            Node::Variable(number) => variables.get(number as usize).map(ToString::to_string),
            _ => self.name(questioner, term),
        };
        let mut text = write(Writer::spaced(questioner.terms(), &stand_in));
        if let Some((end, _)) = text.char_indices().nth(MOST_CHARACTERS) {
            text.replace_range(end.., "…");
        }
        text
    }

    /// `S3` is after three steps of the plan, and `S3_1` after three steps that leave it.
    fn name(&self, questioner: &Questioner, situation: Term) -> Option<String> {
        let moment = questioner.timeline.moment(situation).filter(|moment| moment.step > 0)?;
        self.named.borrow_mut().insert((moment.branch, moment.step), situation);
        Some(match moment.branch {
            0 => format!("S{}", moment.step),
            branch => format!("S{}_{branch}", moment.step),
        })
    }
}

pub fn place(questioner: &Questioner, span: Span) -> Option<Place> {
    let located = questioner.reasoner.theory.error(Some(span), "");
    Some(Place { file: located.file().to_owned(), line: located.line()? })
}
