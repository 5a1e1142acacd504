//! A regression, as a document of its own or as a section of a report.

use super::axioms::LATEX;
use super::latex::{PREAMBLE, escaped, paragraph, section as heading};
use crate::diagnostic::Span;
use crate::logic::{FirstOrder, OpenFormula, Symbol};
use crate::tasks::{Derivation, Report, derive};
use crate::theory::start_symbol;

/// In bytes of LaTeX: about a page.
const LONGEST_IN_A_REPORT: usize = 20_000;

/// The derivation's formulas must be LaTeX already.
pub fn derivation_page(derivation: &Derivation) -> String {
    format!("{PREAMBLE}\\begin{{document}}\n\\raggedright\n{}\\end{{document}}\n", steps(derivation))
}

/// Why the plan's second action is possible. It is empty if that cannot be regressed, or takes more than a page.
pub fn section(Report { theory, illustration, .. }: &Report) -> String {
    let [first, second, ..] = &illustration.trace.transitions[..] else { return String::new() };
    let mut theory = theory.clone();
    let successor = theory.successor_symbol();
    let terms = &mut theory.terms;
    let start = terms.compound(start_symbol(successor), &[]);
    let situation = terms.compound(successor, &[first.action, start]);
    let poss = terms.compound(Symbol::POSS, &[second.action, situation]);
    let question = OpenFormula { formula: FirstOrder::Atom(poss, Span::LIBRARY), variables: Vec::new() };
    let derivation = derive(&theory, question, &LATEX).ok().filter(|it| it.holds == Some(true));
    let Some(steps) = derivation.map(|it| steps(&it)).filter(|it| it.len() <= LONGEST_IN_A_REPORT) else {
        return String::new();
    };
    let introduction = "Regression rewrites a formula about a later situation into one about the initial situation. \
        Here it shows that the second action of the plan is possible after the first.";
    heading("Regression") + &paragraph(introduction) + &steps
}

fn steps(derivation: &Derivation) -> String {
    let mut text = format!("\\axiom{{{}}}\n", derivation.start);
    for step in &derivation.steps {
        text += &paragraph(&format!("By {}, this is equivalent to", escaped(&step.axiom)));
        text += &format!("\\axiom{{{}}}\n", step.formula);
    }
    if let Some(holds) = derivation.holds {
        text += &paragraph(&format!("In the initial situation, that is {holds}."));
    }
    text
}
