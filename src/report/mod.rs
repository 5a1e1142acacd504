//! LaTeX documents, made from the live theory.

use crate::kb::Theory;
use crate::syntax::notation::{Axiom, Style, sections};

const LATEX: Style = Style {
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
    variable: |name| format!("\\textit{{{}}}", escaped(name)),
    constant: |text| format!("\\textrm{{{}}}", escaped(text)),
};

const PREAMBLE: &str = r"\documentclass[a4paper]{article}
\usepackage[margin=25mm]{geometry}
\setlength{\parindent}{0pt}
\newcommand{\axiom}[1]{\par\smallskip\hangindent=2em $#1$\par}
\newcommand{\branch}[1]{\nopagebreak\hangindent=4em\hspace*{2em}${}#1$\par}
\begin{document}
\raggedright
";

/// A whole document that states the theory in first-order notation.
pub fn axioms_page(theory: &Theory, title: &str) -> String {
    let mut page = format!("{PREAMBLE}\\section*{{{}}}\n", escaped(title));
    page += "Variables are in italics. Those without a quantifier are universally quantified.\n";
    for section in sections(theory, &LATEX) {
        page += &format!("\n\\subsection*{{{}}}\n", section.heading);
        for Axiom { head, body } in section.axioms {
            page += &format!("\\axiom{{{head}}}\n");
            page.extend(body.iter().map(|line| format!("\\branch{{{line}}}\n")));
        }
    }
    page + "\n\\end{document}\n"
}

/// Text that LaTeX prints as it is. A character that its standard fonts lack shows as its code point.
fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        '"' | '`' => format!("\\texttt{{\\char{}}}", u32::from(c)),
        'Ð' | 'ð' | 'Þ' | 'þ' | '\0'..' ' | '\x7f'..'À' | '\u{100}'.. => {
            format!("[U+{:04X}]", u32::from(c))
        }
        _ => c.into(),
    };
    text.chars().map(escape).collect::<String>().replace("--", "-{}-{}")
}
