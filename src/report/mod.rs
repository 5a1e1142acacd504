//! LaTeX documents, made from the live theory. They need one run of pdflatex, and only its base packages.

mod axioms;
mod diagram;
mod findings;
mod latex;
mod map;
mod plan;

pub use self::axioms::axioms_page;
use self::latex::{PREAMBLE, escaped};
use crate::check::{Diagnosis, Replay};
use crate::kb::Theory;
use crate::stamp::stamped;

/// All that the exercise asks to be handed in.
pub struct Report {
    pub theory: Theory,
    /// None if a limit came before anything was checked.
    pub diagnosis: Option<Diagnosis>,
    pub planning: Planning,
    /// Of the plan, or of no actions.
    pub replay: Replay,
}

/// What came of looking for a plan.
pub enum Planning {
    Found {
        actions: Vec<String>,
        lurd: Option<String>,
        is_shortest: bool,
    },
    Impossible,
    /// Why the search ended without an answer.
    Unknown(String),
    /// The theory lacks a goal or a start.
    NothingToPlan,
}

impl Planning {
    pub fn actions(&self) -> &[String] {
        if let Self::Found { actions, .. } = self { actions } else { &[] }
    }
}

impl Report {
    pub fn latex(&self, title: &str) -> String {
        let opening = format!(
            "{PREAMBLE}{}\\begin{{document}}\n\\raggedright\n\
             {{\\centering\\LARGE Planning in the situation calculus\\par\\medskip\\large {}\\par}}\n",
            diagram::MACROS,
            escaped(title)
        );
        let sections = [
            map::start(&self.replay, &self.theory.terms),
            axioms::knowledge_and_actions(&self.theory),
            plan::section(self),
            map::visits(&self.replay, &self.planning),
            findings::section(self.diagnosis.as_ref()),
        ];
        stamped(&(opening + &sections.concat() + "\n\\end{document}\n"), '%')
    }
}
