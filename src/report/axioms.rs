//! A theory's clauses in first-order notation.

use super::latex::{PREAMBLE, escaped, in_formula, paragraph, section};
use crate::syntax::notation::{Section, Style, WrittenAxiom, constant_list, sections};
use crate::text::counted;
use crate::theory::{Role, Theory};

pub const LATEX: Style = Style {
    and: " \\land ",
    or: " \\lor ",
    not: "\\lnot ",
    implies: " \\rightarrow ",
    differs: " \\neq ",
    exists: "\\exists ",
    for_all: "\\forall ",
    such_that: "\\;",
    if_and_only_if: " \\equiv {}",
    only_if: " \\leftarrow {}",
    variable: |name| in_formula("textit", name),
    constant: |text| in_formula("textrm", text),
};

const CONVENTION: &str = "Variables are in italics. Those without a quantifier are universally quantified.";

const MOST_OF_A_PREDICATE: usize = 60;
const MOST_PREDICATES: usize = 100;
/// In bytes of LaTeX: about what fits on a line, and on a page.
const SHORT_AXIOM: usize = 330;
const LONGEST_AXIOM: usize = 20_000;

/// A whole document that states every clause of the theory.
pub fn axioms_page(theory: &Theory, title: &str) -> String {
    let mut page = format!("{PREAMBLE}\\begin{{document}}\n\\raggedright\n");
    page += &format!("\\section*{{{}}}\n{CONVENTION}\n", escaped(title));
    page += &paragraph(&format!("Constants: {}.", escaped(&constant_list(theory))));
    for section in sections(theory, &LATEX) {
        page += &format!("\n\\subsection*{{{}}}\n", section.heading);
        page.extend(section.axioms.iter().map(displayed));
    }
    page + "\n\\end{document}\n"
}

/// The two sections of a report that state the theory.
pub fn knowledge_and_actions(theory: &Theory) -> String {
    let is_about_actions =
        |it: &Section| matches!(it.role, Role::Declaration | Role::Precondition | Role::SuccessorState);
    let (actions, knowledge): (Vec<_>, Vec<_>) =
        sections(theory, &LATEX).into_iter().partition(is_about_actions);
    let mut text = section("The knowledge base");
    text += &paragraph(&format!("{CONVENTION} What does not follow from the axioms is false."));
    text.extend(knowledge.iter().map(subsection));
    text += &section("The actions");
    text += &paragraph(
        "Poss says when an action can be taken. A successor-state axiom says when a fluent holds after an \
         action: the action made it true, or it held before and the action did not make it false.",
    );
    text.extend(actions.iter().map(subsection));
    text
}

fn subsection(section: &Section) -> String {
    let mut predicates = section.axioms.chunk_by(|one, other| one.predicate == other.predicate);
    let shown: String = predicates.by_ref().take(MOST_PREDICATES).map(predicate).collect();
    let title = if section.role == Role::Declaration { "Declarations" } else { section.heading };
    format!("\n\\subsection{{{title}}}\n{shown}{}", left_out(predicates.map(<[WrittenAxiom]>::len).sum()))
}

/// Facts run on, and each rule has lines of its own.
fn predicate(axioms: &[WrittenAxiom]) -> String {
    let shown = axioms.iter().filter(|axiom| length(axiom) <= LONGEST_AXIOM).take(MOST_OF_A_PREDICATE);
    let shown: Vec<&WrittenAxiom> = shown.collect();
    let mut text = String::new();
    for run in shown.chunk_by(|one, other| one.body.is_empty() && other.body.is_empty()) {
        let facts: Vec<String> = run.iter().map(|fact| format!("${}$", fact.head)).collect();
        text += &if run[0].body.is_empty() { facts.join("\\apart\n") + "\\par\n" } else { displayed(run[0]) };
    }
    text + &left_out(axioms.len() - shown.len())
}

fn left_out(clauses: usize) -> String {
    match clauses {
        0 => String::new(),
        _ => format!(
            "\\emph{{Left out here: {}. \\texttt{{sitcalc axioms}} prints all.}}\\par\n",
            counted(clauses, "more clause")
        ),
    }
}

fn displayed(axiom: &WrittenAxiom) -> String {
    match &axiom.body[..] {
        [body] if length(axiom) <= SHORT_AXIOM => format!("\\axiom{{{}{body}}}\n", axiom.head),
        lines => {
            let head = format!("\\axiom{{{}}}\n", axiom.head);
            lines.iter().fold(head, |text, line| text + &format!("\\branch{{{line}}}\n"))
        }
    }
}

fn length(axiom: &WrittenAxiom) -> usize {
    axiom.head.len() + axiom.body.iter().map(String::len).sum::<usize>()
}
