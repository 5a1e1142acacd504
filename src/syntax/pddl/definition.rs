//! A `define` with its sections, and the requirements and sections that are supported.

use super::expression::Expression;
use crate::diagnostic::Error;

const REQUIREMENTS: [&str; 12] = [
    ":strips",
    ":typing",
    ":negative-preconditions",
    ":disjunctive-preconditions",
    ":equality",
    ":existential-preconditions",
    ":universal-preconditions",
    ":quantified-preconditions",
    ":conditional-effects",
    ":adl",
    ":derived-predicates",
    ":action-costs",
];
const DOMAIN_SECTIONS: [&str; 7] =
    [":requirements", ":types", ":constants", ":predicates", ":functions", ":derived", ":action"];
const PROBLEM_SECTIONS: [&str; 6] = [":domain", ":requirements", ":objects", ":init", ":goal", ":metric"];
const REPEATABLE_SECTIONS: [&str; 2] = [":derived", ":action"];

/// The sections of other kinds of planning, each with its requirement.
const OTHER_SECTIONS: [(&str, &str); 8] = [
    (":durative-action", ":durative-actions"),
    (":constraints", ":constraints"),
    (":process", ":time"),
    (":event", ":time"),
    (":axiom", ":domain-axioms"),
    (":task", ":hierarchy"),
    (":method", ":hierarchy"),
    (":htn", ":hierarchy"),
];

/// Whether a `define` is of a domain or a problem.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Domain,
    Problem,
}

/// One `(define (domain …) …)` or `(define (problem …) …)`.
#[derive(Clone, Copy)]
pub struct Definition<'e, 't> {
    pub kind: Kind,
    pub name: &'t str,
    /// The `(domain …)` or `(problem …)`.
    pub header: &'e Expression<'t>,
    sections: &'e [Expression<'t>],
}

impl<'e, 't> Definition<'e, 't> {
    /// The definitions of a file. It may have one of each kind.
    pub fn all(expressions: &'e [Expression<'t>]) -> Result<Vec<Self>, Error> {
        let mut definitions: Vec<Self> = Vec::new();
        for expression in expressions {
            let definition = match expression.parts() {
                Some(("define", [header, sections @ ..])) => Self::new(header, sections)?,
                // The first competitions' files were Lisp.
                Some(("in-package", _)) => continue,
                Some((keyword, _)) if keyword.starts_with(':') => {
                    return Err(
                        expression.slip("this stands outside the `define`: a `)` before it is one too many")
                    );
                }
                _ => return Err(expression.expected("`(define …)`, or a comment that starts with `;`")),
            };
            if definitions.iter().any(|other| other.kind == definition.kind) {
                return Err(definition.header.slip("a file may define only one domain and one problem"));
            }
            definitions.push(definition);
        }
        Ok(definitions)
    }

    fn new(header: &'e Expression<'t>, sections: &'e [Expression<'t>]) -> Result<Self, Error> {
        let (kind, name) = match header.parts() {
            Some(("domain", [name])) => (Kind::Domain, name.name("the domain")?),
            Some(("problem", [name])) => (Kind::Problem, name.word().unwrap_or_default()),
            _ => return Err(header.expected("`(domain NAME)` or `(problem NAME)`")),
        };
        let definition = Self { kind, name, header, sections };
        for requirement in definition.items(":requirements") {
            let word = requirement.word().ok_or_else(|| requirement.expected("a requirement"))?;
            if !REQUIREMENTS.contains(&word) {
                let message =
                    format!("the requirement {word:.40} is not supported; only classical PDDL is read");
                return Err(requirement.slip(message));
            }
        }
        definition.require_known_sections().map(|()| definition)
    }

    fn require_known_sections(&self) -> Result<(), Error> {
        let known: &[&str] = if self.kind == Kind::Domain { &DOMAIN_SECTIONS } else { &PROBLEM_SECTIONS };
        let mut seen = Vec::new();
        for section in self.sections {
            let keyword = section.parts().map_or("", |parts| parts.0);
            if let Some((_, requirement)) = OTHER_SECTIONS.iter().find(|other| other.0 == keyword) {
                return Err(section.unsupported(&format!("`({keyword} …)`"), requirement));
            }
            if !known.contains(&keyword) {
                return Err(
                    section.expected(&format!("a section that starts with one of {}", known.join(" ")))
                );
            }
            if seen.contains(&keyword) {
                return Err(section.slip(format!("there is a {keyword} section already")));
            }
            if !REPEATABLE_SECTIONS.contains(&keyword) {
                seen.push(keyword);
            }
        }
        Ok(())
    }

    /// Each section with this keyword, and its items after that.
    pub fn sections(self, keyword: &str) -> impl Iterator<Item = (&'e Expression<'t>, &'e [Expression<'t>])> {
        self.sections.iter().filter_map(move |section| {
            let (first, items) = section.parts()?;
            (first == keyword).then_some((section, items))
        })
    }

    /// The items of the section with this keyword. There are none if it is left out.
    pub fn items(self, keyword: &str) -> &'e [Expression<'t>] {
        self.sections(keyword).next().map_or(&[], |section| section.1)
    }

    /// The one item of a section that a problem must have. `form` shows how that is written.
    pub fn only_item(self, keyword: &str, form: &str) -> Result<&'e Expression<'t>, Error> {
        match self.sections(keyword).next() {
            Some((_, [item])) => Ok(item),
            Some((section, _)) => Err(section.slip(format!("write this section as `({keyword} {form})`"))),
            None => Err(self.header.slip(format!("the problem has no `({keyword} {form})`"))),
        }
    }
}
