//! LaTeX documents, made from the live theory. They need one run of pdflatex, and only its base packages.

mod axioms;
mod derivation;
mod diagram;
mod findings;
mod latex;
mod map;
mod plan;

pub use self::axioms::{LATEX, axioms_page};
pub use self::derivation::derivation_page;
use self::latex::{PREAMBLE, escaped};
use crate::files::checksum::with_checksum;
use crate::tasks::Report;

impl Report {
    pub fn latex(&self, title: &str) -> String {
        let opening = format!(
            "{PREAMBLE}{}\\begin{{document}}\n\\raggedright\n\
             {{\\centering\\LARGE Planning in the situation calculus\\par\\medskip\\large {}\\par}}\n",
            diagram::MACROS,
            escaped(title)
        );
        let sections = [
            map::start(&self.illustration, &self.theory.terms),
            axioms::knowledge_and_actions(&self.theory),
            plan::section(self),
            map::visits(&self.illustration, &self.planning),
            derivation::section(self),
            findings::section(self.diagnosis.as_ref()),
        ];
        with_checksum(&(opening + &sections.concat() + "\n\\end{document}\n"), '%')
    }
}
