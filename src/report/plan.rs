//! The plan, step by step.

use super::diagram::{self, Size};
use super::latex::{escaped, paragraph, section as heading, some_terms};
use super::map;
use crate::logic::Terms;
use crate::tasks::{PlanIllustration, Planning, Report, Transition};
use crate::text::counted;

const MOST_ROWS: usize = 200;
/// A row of a table cannot run over a page.
const MOST_IN_A_ROW: usize = 6;

const TABLE_HEAD: &str = r"\begin{longtable}{@{}>{\raggedleft}p{8mm}L{44mm}L{47mm}L{47mm}@{}}
\hline
\rule{0pt}{2.6ex}Step & Action & Becomes true & Becomes false \\[2pt]
\hline\noalign{\smallskip}\endhead
\noalign{\smallskip}\hline\endfoot
";

pub fn section(Report { theory, planning, illustration, .. }: &Report) -> String {
    let title = heading("The plan");
    let sentence = match planning {
        Planning::Found { actions, lurd, is_shortest } if !actions.is_empty() => {
            let summary = summary(actions.len(), lurd.as_deref(), *is_shortest);
            let table = table(&illustration.trace.transitions, &theory.terms);
            return title + &summary + &table + &states(illustration, &theory.terms);
        }
        Planning::Found { .. } => "The goal holds in the initial situation, so the empty plan reaches it.",
        Planning::Impossible => "There is no plan: no sequence of possible actions reaches the goal.",
        Planning::Unknown(reason) => &format!("No plan was found: {}.", escaped(reason)),
        Planning::NothingToPlan => "A plan needs an initial situation and a goal, so none was looked for.",
    };
    title + &paragraph(sentence)
}

fn summary(length: usize, lurd: Option<&str>, is_shortest: bool) -> String {
    let proof = if is_shortest { "no plan is shorter" } else { "it is not proven shortest" };
    let mut text = paragraph(&format!("The plan has {}, and {proof}.", counted(length, "action")));
    if let Some(lurd) = lurd.map(escaped) {
        let letters = format!("As left, up, right and down, with a capital for a push: \\texttt{{{lurd}}}");
        text += &paragraph(&letters);
    }
    text
}

fn table(transitions: &[Transition], terms: &Terms) -> String {
    let mut text = TABLE_HEAD.to_owned();
    for (Transition { action, added, deleted, .. }, step) in transitions.iter().zip(1..=MOST_ROWS) {
        let cells = [&[*action][..], added, deleted].map(|cell| some_terms(cell, MOST_IN_A_ROW, terms));
        text += &format!("{step} & {} \\\\[1pt]\n", cells.join(" & "));
    }
    text += "\\end{longtable}\n";
    if transitions.len() > MOST_ROWS {
        let more = counted(transitions.len() - MOST_ROWS, "more step");
        let note = format!("\\emph{{Left out here: {more}. \\texttt{{sitcalc solve}} prints a whole plan.}}");
        text += &paragraph(&note);
    }
    text
}

fn states(illustration: &PlanIllustration, terms: &Terms) -> String {
    if illustration.diagrams.is_empty() {
        return paragraph("At the end the goal holds, with these fluents:")
            + &map::fluents(&illustration.trace.last, terms);
    }
    diagram::gallery(illustration.diagrams.iter().map(|(step, diagram)| {
        let caption = if *step == 0 { "start".into() } else { format!("after step {step}") };
        (caption, diagram::state(diagram, Size::Thumbnail))
    }))
}
