//! Classical PDDL. A domain and its problem are read into an action theory, and a grounded theory is written as PDDL.

mod axioms;
mod clause_variables;
mod declarations;
mod definition;
mod expression;
mod goals;
mod names;
mod plan;
mod problem;
mod schema;
mod write;

use std::path::Path;
use std::sync::Arc;

use self::axioms::{AxiomWriter, changed_predicates};
use self::declarations::Declarations;
use self::definition::{Definition, Kind};
use self::expression::Expression;
pub use self::plan::{COST_COMMENT, is_plan, plan_in_prolog, read_plan, write_plan};
pub use self::write::{Pddl, write};
use crate::diagnostic::Error;
use crate::files::FileLocation;
use crate::logic::Dialect;
use crate::text::decode;
use crate::theory::{Source, Theory};
use crate::watch;

/// A `define` comes long before this.
const TELLING_BYTES: usize = 64 << 10;

fn has_extension(name: &str) -> bool {
    Path::new(name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pddl"))
}

/// Whether a file has PDDL's extension, or starts as PDDL does.
pub fn is_pddl(name: &str, bytes: &[u8]) -> bool {
    let start = decode(&bytes[..bytes.len().min(TELLING_BYTES)]);
    let code = start.lines().flat_map(|line| line.split(';').take(1)).flat_map(str::split_whitespace);
    let code = code.take(4).collect::<String>().to_ascii_lowercase();
    has_extension(name) || ["(define(domain", "(define(problem"].iter().any(|it| code.starts_with(it))
}

/// Whether a file has a domain and no problem.
#[cfg(feature = "cli")]
pub fn is_domain(bytes: &[u8]) -> bool {
    let has_only_a_domain = |expressions: Vec<Expression>| {
        Definition::all(&expressions).is_ok_and(|all| matches!(&all[..], [only] if only.kind == Kind::Domain))
    };
    is_pddl("", bytes)
        && expression::parse(&decode(bytes).to_ascii_lowercase(), 0).is_ok_and(has_only_a_domain)
}

/// Reads a problem, a domain without one, or a file that has both.
///
/// Without a `domain`, that of a problem is looked for beside it.
pub fn read(
    name: &str,
    text: &str,
    origin: Option<FileLocation>,
    domain: Option<&Source>,
) -> Result<Theory, Error> {
    let mut theory = Theory { name: name.into(), is_finite: true, ..Theory::default() };
    theory.terms.dialect = Dialect::Logic;
    theory.terms.has_hyphenated_names = true;
    match add_files(text, origin, domain, &mut theory) {
        Ok(()) => Ok(theory),
        Err(error) => Err(theory.locate(error)),
    }
}

fn add_files(
    text: &str,
    origin: Option<FileLocation>,
    given: Option<&Source>,
    theory: &mut Theory,
) -> Result<(), Error> {
    let name = theory.name.clone();
    let (lower_case, source) = add_source(&name, text, theory);
    let expressions = expression::parse(&lower_case, source)?;
    let own_domain = definition_in(&expressions, Kind::Domain)?;
    let problem = match (own_domain, definition_in(&expressions, Kind::Problem)?) {
        (Some(domain), problem) if given.is_none() => return add_task(domain, problem, theory),
        (_, Some(problem)) => problem,
        (Some(domain), None) => {
            return Err(domain.header.slip("this is a domain, and --axioms needs a problem"));
        }
        (None, None) => return Err(Error::new(&name, "there is no `(define …)` in this file")),
    };
    let (domain_name, domain_text) = match given {
        Some(source) => (source.name.clone(), source.text.clone()),
        None => domain_beside(problem, origin)?,
    };
    let (lower_case, source) = add_source(&domain_name, &domain_text, theory);
    let expressions = expression::parse(&lower_case, source)?;
    let domain = definition_in(&expressions, Kind::Domain)?;
    let domain =
        domain.ok_or_else(|| Error::new(&domain_name, "there is no `(define (domain …) …)` in this file"))?;
    add_task(domain, Some(problem), theory)
}

/// Letter case does not count in PDDL, so this gives the text in lower case, and the number of its source.
fn add_source(name: &str, text: &str, theory: &mut Theory) -> (String, u32) {
    watch::require_room(2 * text.len());
    theory.sources.push(Arc::new(Source { name: name.into(), text: text.into(), omitted: Vec::new() }));
    (text.to_ascii_lowercase(), theory.sources.len() as u32 - 1)
}

fn definition_in<'e, 't>(
    expressions: &'e [Expression<'t>],
    kind: Kind,
) -> Result<Option<Definition<'e, 't>>, Error> {
    Ok(Definition::all(expressions)?.into_iter().find(|definition| definition.kind == kind))
}

/// The name and the text of the first file that is called as the competitions call a problem's domain.
fn domain_beside(problem: Definition, origin: Option<FileLocation>) -> Result<(String, String), Error> {
    let wanted = problem.only_item(":domain", "NAME")?;
    let domain = wanted.name("the domain")?;
    let missing = || {
        let message = format!("cannot find the domain `{domain}` beside this file");
        wanted.slip(message).advise("call it domain.pddl, or give it with --axioms")
    };
    let origin = origin.ok_or_else(missing)?;
    let stem = origin.path.file_stem().unwrap_or_default().to_string_lossy();
    let number = stem.split('-').next().unwrap_or_default();
    let stems = [
        format!("{stem}-domain"),
        format!("{number}-domain"),
        format!("domain_{stem}"),
        format!("domain-{stem}"),
        stem.replace("problem", "domain"),
        "domain".into(),
        format!("{domain}-domain"),
        domain.into(),
    ];
    let others = stems.iter().filter(|other| **other != stem);
    let mut paths =
        others.filter_map(|other| origin.file_system.find(&origin.beside(&format!("{other}.pddl"))));
    let path = paths.next().ok_or_else(missing)?;
    let bytes = origin.file_system.read(&path)?;
    Ok((path.to_string_lossy().into(), decode(&bytes).into()))
}

fn add_task<'t>(
    domain: Definition<'_, 't>,
    problem: Option<Definition<'_, 't>>,
    theory: &mut Theory,
) -> Result<(), Error> {
    if let Some(wanted) = problem.map(|problem| problem.only_item(":domain", "NAME")).transpose()?
        && wanted.word() != Some(domain.name)
    {
        let file = &theory.sources[domain.header.span.source as usize].name;
        return Err(
            wanted.slip(format!("the problem is for this domain, but {file} defines `{}`", domain.name))
        );
    }
    let mut declarations = Declarations::new(domain, problem, &changed_predicates(domain), theory)?;
    theory.minimises_cost = match problem {
        Some(problem) => {
            problem::add_start(problem, &mut declarations, theory)?;
            problem::counts_costs(problem)?
        }
        None => !domain.items(":functions").is_empty(),
    };
    let mut writer = AxiomWriter { declarations: &mut declarations, theory };
    writer.add_domain(domain)?;
    if let Some(problem) = problem {
        writer.add_goal(problem.only_item(":goal", "CONDITION")?)?;
    }
    writer.add_types()
}
