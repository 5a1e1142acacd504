//! What a directive asks for.

use super::parser::DoubleQuotes;
use crate::hash::{Map, Set};
use crate::logic::operators::CLAUSE;
use crate::logic::{Functor, Node, Symbol, Term, Terms};
use crate::theory::{Predicate, Theory, changes_clauses, is_listed};

/// One step of a directive. A conjunction, a list of files or a module's header has several.
pub enum Directive {
    Consult(Term),
    Include(Term),
    /// `dynamic` or one of its kin, with one of its predicate indicators.
    Declare(&'static str, Term),
    /// The three arguments of `op/3`, for one name.
    Operator(u32, String, String),
    DoubleQuotes(DoubleQuotes),
    Module,
    /// Any other goal.
    Run(Term),
}

const DECLARATIONS: [&str; 5] = ["dynamic", "discontiguous", "multifile", "table", "thread_local"];

/// They have no bearing on any answer.
const WITHOUT_EFFECT: &str = "encoding/1 export/1 meta_predicate/1 mode/1 module_transparent/1 \
    noprofile/1 public/1 set_prolog_stack/2 style_check/1 true/0 volatile/1";

/// They decide which clauses are loaded, or how.
const REFUSED: &str = "char_conversion/2 elif/1 else/0 endif/0 expects_dialect/1 if/1 shell/1-2";

/// The flags that change what a text means, with the values under which it means what it does here.
const FLAGS: [(&str, &[&str]); 16] = [
    ("allow_dot_in_atom", &["false"]),
    ("allow_variable_name_as_functor", &["false"]),
    ("autoload", &["true"]),
    ("back_quotes", &["codes"]),
    ("char_conversion", &["false"]),
    ("character_escapes", &["true"]),
    ("float_overflow", &["error"]),
    ("float_rounding", &["to_nearest"]),
    ("float_undefined", &["error"]),
    ("float_zero_div", &["error"]),
    ("iso", &["false"]),
    ("occurs_check", &["true", "false"]),
    ("prefer_rationals", &["false"]),
    ("rational_syntax", &["compatibility"]),
    ("unknown", &["error"]),
    ("var_prefix", &["false"]),
];

/// Those of `library(clpfd)`. With them a file that uses it can be read, and a constraint is refused when it is called.
const CONSTRAINT_OPERATORS: [(u32, &str, &[&str]); 9] = [
    (760, "yfx", &["#<==>"]),
    (750, "xfy", &["#==>"]),
    (750, "yfx", &["#<=="]),
    (740, "yfx", &["#\\/"]),
    (730, "yfx", &["#\\"]),
    (720, "yfx", &["#/\\"]),
    (710, "fy", &["#\\"]),
    (700, "xfx", &["#=", "#\\=", "#<", "#>", "#=<", "#>=", "in", "ins"]),
    (450, "xfx", &[".."]),
];

pub fn steps(goal: Term, terms: &Terms) -> Result<Vec<Directive>, String> {
    let mut steps = Vec::new();
    let mut pending = vec![goal];
    while let Some(goal) = pending.pop() {
        let (name, arguments) = terms.parts(goal).ok_or("a directive must start with a name")?;
        let declaration = DECLARATIONS.into_iter().find(|&kind| kind == terms.name(name));
        match (terms.name(name), arguments, declaration) {
            (",", &[first, second], _) => pending.extend([second, first]),
            (":", &[_, goal], _) | ("initialization", &[goal] | &[goal, _], _) => pending.push(goal),
            (_, &[indicators] | &[indicators, _], Some(kind)) => {
                steps.extend(several(terms, indicators).into_iter().map(|it| Directive::Declare(kind, it)));
            }
            ("[|]", [_, _], _) => add_consults(goal, terms, &mut steps),
            ("consult" | "ensure_loaded" | "reconsult" | "use_module" | "autoload", &[files], _) => {
                add_consults(files, terms, &mut steps);
            }
            ("use_module" | "autoload", &[files, imports], _) => {
                refuse_renaming(imports, terms)?;
                add_consults(files, terms, &mut steps);
            }
            ("include", &[files], _) => {
                steps.extend(several(terms, files).into_iter().map(Directive::Include))
            }
            ("module", &[_, exports], _) => {
                steps.push(Directive::Module);
                let exports = several(terms, exports).into_iter().rev();
                pending.extend(exports.filter(|&export| terms.arguments(export).len() == 3));
            }
            ("op", &[priority, kind, names], _) => {
                for name in several(terms, names) {
                    steps.push(operator(priority, kind, name, terms)?);
                }
            }
            ("set_prolog_flag", &[flag, value], _) => steps.extend(flag_setting(flag, value, terms)?),
            (spelling, ..) if is_listed(WITHOUT_EFFECT, spelling, arguments.len()) => {}
            (spelling, ..) if is_listed(REFUSED, spelling, arguments.len()) => {
                return Err(refusal(Functor(name, arguments.len()), terms));
            }
            _ => steps.push(Directive::Run(goal)),
        }
    }
    Ok(steps)
}

/// The message for a directive that cannot be passed over.
pub fn refusal(functor: Functor, terms: &Terms) -> String {
    let name = terms.show_functor(functor);
    format!("the directive {name} is not supported: a theory declares and consults, and runs nothing")
}

/// A library needs no loading: a predicate of it is supplied, or refused, where it is called.
fn add_consults(files: Term, terms: &Terms, steps: &mut Vec<Directive>) {
    for file in several(terms, files) {
        match terms.parts(file) {
            Some((name, &[library])) if terms.name(name) == "library" => {
                if terms.show(library).ends_with("clpfd") {
                    for (priority, kind, names) in CONSTRAINT_OPERATORS {
                        let declare = |&name: &&str| Directive::Operator(priority, kind.into(), name.into());
                        steps.extend(names.iter().map(declare));
                    }
                }
            }
            _ => steps.push(Directive::Consult(file)),
        }
    }
}

fn refuse_renaming(imports: Term, terms: &Terms) -> Result<(), String> {
    let mut renames = false;
    terms.walk(imports, |part| {
        renames |= matches!(terms.parts(part), Some((name, [_, _])) if terms.name(name) == "as");
        true
    });
    if renames {
        Err("importing a predicate under another name, with `as`, is not supported".into())
    } else {
        Ok(())
    }
}

fn operator(priority: Term, kind: Term, name: Term, terms: &Terms) -> Result<Directive, String> {
    let priority = terms.integer_value(priority).and_then(|value| u32::try_from(value).ok());
    let priority = priority.filter(|&priority| priority <= CLAUSE);
    let priority = priority.ok_or("the priority of an operator is a number from 0 to 1200")?;
    let name = terms.atom_name(name).ok_or("the name of an operator must be an atom")?;
    Ok(Directive::Operator(priority, terms.atom_name(kind).unwrap_or_default().into(), name.into()))
}

fn flag_setting(flag: Term, value: Term, terms: &Terms) -> Result<Option<Directive>, String> {
    let flag = terms.atom_name(flag).ok_or("the name of a flag must be an atom")?;
    let refusal = || format!("setting the flag {flag} to {} is not supported", terms.show(value));
    let setting = terms.atom_name(value).unwrap_or_default();
    if flag == "double_quotes" {
        return Ok(Some(Directive::DoubleQuotes(match setting {
            "string" => Terms::string,
            "codes" => Terms::codes,
            "chars" => Terms::chars,
            "atom" => |terms, text| terms.named(text, &[]),
            _ => return Err(refusal()),
        })));
    }
    match FLAGS.iter().find(|entry| entry.0 == flag) {
        Some((_, values)) if !values.contains(&setting) => Err(refusal()),
        _ => Ok(None),
    }
}

/// The items of a list or of `a, b, c`, however these are nested, without any `module:` or `as options`.
fn several(terms: &Terms, term: Term) -> Vec<Term> {
    let mut items = Vec::new();
    let mut pending = vec![term];
    while let Some(term) = pending.pop() {
        match terms.parts(term) {
            Some((Symbol::NIL, [])) => {}
            Some((Symbol::CONS | Symbol::AND, &[first, rest])) => pending.extend([rest, first]),
            Some((Symbol::COLON, &[_, item])) => pending.push(item),
            Some((name, &[item, _])) if terms.name(name) == "as" => pending.push(item),
            _ => items.push(term),
        }
    }
    items
}

/// The predicate that a declaration of this kind is about. None if Prolog rejects the indicator.
pub fn indicated(kind: &str, indicator: Term, terms: &Terms) -> Result<Option<Functor>, String> {
    let Some((sign, arguments)) = terms.parts(indicator) else { return Ok(None) };
    let is_plain_mode =
        |&it: &Term| terms.is_variable(it) || matches!(terms.atom_name(it), Some("+" | "index"));
    match (terms.name(sign), arguments) {
        (sign @ ("/" | "//"), &[name, arity]) => Ok(match (terms.parts(name), terms.node(arity)) {
            // A grammar rule has two more arguments than it shows.
            (Some((name, [])), &Node::Integer(arity @ 0..=1024)) => {
                Some(Functor(name, arity as usize + if sign == "//" { 2 } else { 0 }))
            }
            _ => None,
        }),
        _ if kind != "table" => Ok(None),
        _ if arguments.iter().all(is_plain_mode) => Ok(terms.functor(indicator)),
        _ => Err("a table with modes, such as min or max, is not supported".into()),
    }
}

/// Finds out whether running a goal could change a theory's clauses.
pub struct ChangeFinder<'a> {
    theory: &'a Theory,
    /// The predicates that no goal has reached yet, by name.
    unreached: Map<Symbol, Vec<&'a Predicate>>,
}

impl<'a> ChangeFinder<'a> {
    pub fn new(theory: &'a Theory) -> Self {
        let mut unreached: Map<Symbol, Vec<&Predicate>> = Map::default();
        for predicate in theory.rules.predicates() {
            unreached.entry(predicate.functor.0).or_default().push(predicate);
        }
        Self { theory, unreached }
    }

    /// A predicate such as `assert/1` that the goal may reach, and no earlier one did.
    /// Any term may end up being called, with more arguments too, so every name is followed.
    pub fn change_by(&mut self, goal: Term) -> Option<Functor> {
        let Theory { terms, rules, .. } = self.theory;
        let mut seen = Set::default();
        let mut pending = vec![goal];
        while let Some(term) = pending.pop() {
            let Some(Functor(name, arity)) = terms.functor(term).filter(|_| seen.insert(term)) else {
                continue;
            };
            let functor = Functor(name, arity.max(1));
            if !rules.knows(functor) && changes_clauses(terms.name(name), functor.1) {
                return Some(functor);
            }
            pending.extend(terms.arguments(term));
            for clause in self.unreached.remove(&name).into_iter().flatten().flat_map(Predicate::clauses) {
                pending.push(clause.head);
                pending.extend(clause.goals());
            }
        }
        None
    }
}
