//! Reads a theory from a document with axioms in first-order logic: LaTeX, Markdown or plain text.
//!
//! | Step | Modules |
//! |---|---|
//! | The markup is taken off | `latex`, `markdown`, `excerpt` |
//! | The formulas are found among the prose | `lexer`, `parser`, `finder`, `surroundings` |
//! | Each is read as assertions about a predicate, or left out | `assertion`, `selection`, `literal_lists`, `vocabulary` |
//! | The assertions become clauses | `names`, `spelling`, `translate`, `clauses`, `assembly` |
//!
//! `slips` finds the mistakes that no longer show in those clauses.

mod assembly;
mod assertion;
mod clauses;
mod excerpt;
mod expression;
mod finder;
mod latex;
mod lexer;
mod literal_lists;
mod markdown;
mod names;
mod parser;
mod selection;
mod slips;
mod spelling;
mod surroundings;
mod translate;
mod vocabulary;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use self::assembly::Assembly;
use self::assertion::{Assertion, Force};
use self::excerpt::{DOCUMENT, Excerpt};
use self::expression::{Expression, Shape};
use self::names::Names;
use self::selection::Selection;
use self::spelling::is_short;
use self::translate::Translator;
use self::vocabulary::Vocabulary;
use super::Mistake;
use super::prolog::{Loader, supply_library};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::logic::{Dialect, Functor, OpenFormula, Symbol};
use crate::theory::{Predicate, Source, Theory};

const MOST_BYTES: usize = 4 << 20;

/// How a document is marked up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Markup {
    Latex,
    Markdown,
    Plain,
}

impl Markup {
    /// By the end of a file's name. A `.txt` file may hold levels instead.
    pub fn of_file(name: &str) -> Option<Self> {
        match Path::new(name).extension()?.to_ascii_lowercase().to_str()? {
            "tex" => Some(Self::Latex),
            "md" | "markdown" => Some(Self::Markdown),
            "txt" | "fol" => Some(Self::Plain),
            _ => None,
        }
    }
}

/// Whether a text seems to have axioms: it applies `Poss`, `do` or `Result` to something.
pub fn mentions_actions(text: &str) -> bool {
    let mut words = text.split_inclusive(|c: char| !c.is_alphanumeric());
    words.any(|word| ["poss(", "do(", "result("].iter().any(|keyword| word.eq_ignore_ascii_case(keyword)))
}

/// The theory that a document states. What was mended, assumed or left out is among its remarks.
pub fn read(name: &str, text: &str, markup: Markup) -> Result<Theory, Error> {
    if text.len() > MOST_BYTES {
        return Err(Error::new(name, "a document with axioms in logic may be up to 4 MB"));
    }
    let located = |Mistake { offset, message }: Mistake| Error::new(name, message).at_offset(text, offset);
    let excerpt = match markup {
        Markup::Latex => latex::excerpt(text).map_err(located)?,
        Markup::Markdown => markdown::excerpt(text).map_err(located)?,
        Markup::Plain => Excerpt::of_plain_text(text),
    };
    let mut contents = finder::find(&lexer::lexemes(&excerpt)).map_err(located)?;
    let passages = std::mem::take(&mut contents.passages);
    let vocabulary = Vocabulary::of(passages.iter().map(|passage| &passage.formula));
    let mut selection = Selection::new(&vocabulary, &excerpt.prolog_listings);
    selection.choose_from(passages, contents.constants.is_some());
    let mut theory = with_prolog_rules(name, text, &selection.needed_rules(&contents.prolog))?;
    let names = Names::of(&selection.assertions, &contents);
    let first_successor = selection.assertions.iter().find_map(|assertion| assertion.head.successor());
    let is_result = first_successor.and_then(Expression::symbol).is_some_and(|name| name == "result");
    let mut translator = Translator::new(
        &mut theory.terms,
        &names,
        DOCUMENT,
        if is_result { Symbol::RESULT } else { Symbol::DO },
    );
    let Assembly { clauses, effect_axioms, constructed_fluents } =
        Assembly::of(&selection.assertions, &mut translator);
    let slips = slips::in_assertions(&selection.assertions);
    theory.capitalised_constants = translator.capitalised_constants;
    theory.remarks.extend([contents.unreadable, selection.remarks, slips, translator.remarks].concat());
    theory.remarks.sort_by_key(|remark| remark.span());
    theory.remarks.dedup();
    theory.effect_axioms = effect_axioms;
    theory.constructed_fluents = constructed_fluents;
    let called = clauses.iter().flat_map(|clause| clause.goals()).collect();
    for clause in clauses {
        let span = clause.span;
        let claimed =
            theory.terms.functor(clause.head).map_or(Ok(()), |functor| theory.declare_over_builtin(functor));
        claimed.and_then(|()| theory.add(clause)).map_err(|message| theory.error(span, message))?;
    }
    supply_library(&mut theory, called);
    if theory.rules.clauses(Functor::POSS).is_empty() {
        let message = "no precondition was found, so every action is taken to be possible always";
        theory.remarks.push(
            Diagnostic::warning(Code::NoPrecondition, None, message)
                .advise("write one such as Poss(move(x, y), s) <=> at(x, s)"),
        );
    }
    Ok(theory)
}

/// Reads one formula in logic. The theory's objects are its constants, spelt as in its document.
pub fn read_formula(theory: &mut Theory, name: &str, text: &str) -> Result<OpenFormula, Error> {
    let source = theory.sources.len() as u32;
    theory.sources.push(Arc::new(Source { name: name.into(), text: text.into(), omitted: Vec::new() }));
    let lexemes = lexer::lexemes(&Excerpt::of_plain_text(text));
    let condition = finder::only_formula(&lexemes, source)
        .map_err(|it| Error::new(name, it.message).at_offset(text, it.offset))?;
    // The `a` and the `s` of `do(a, s)` are variables, even if objects have those names.
    let situations = condition.descendants().into_iter().filter(|part| part.is_successor() || part.is_poss());
    let universals = situations
        .flat_map(|it| &it.parts)
        .filter_map(Expression::name)
        .filter(|name| is_short(name))
        .map(str::to_owned)
        .collect();
    let head = Expression::leaf(Shape::Application("formula".into()), 0..text.len());
    let assertion = Assertion {
        force: Force::Definition,
        head,
        condition,
        universals,
        bytes: 0..text.len(),
        is_prolog: false,
    };
    let names = Names::with_constants(constants_of(theory));
    let successor = theory.successor_symbol();
    let mut translator = Translator::new(&mut theory.terms, &names, source, successor);
    translator.enter(&assertion);
    let formula = translator.formula(&assertion.condition);
    let variables = translator.variables;
    supply_library(theory, formula.atoms());
    Ok(OpenFormula { formula, variables })
}

/// A small letter is left to be a variable where the document has a capital for the object.
fn constants_of(theory: &Theory) -> Vec<String> {
    let clauses = theory.rules.own_predicates().flat_map(Predicate::clauses);
    let mut constants: Vec<String> =
        clauses.flat_map(|it| it.constants(&theory.terms)).map(str::to_owned).collect();
    constants.retain(|name| !is_short(name) || !theory.capitalised_constants.contains(&name.to_uppercase()));
    constants.extend(theory.capitalised_constants.iter().cloned());
    constants
}

/// A theory whose one source is the document, with the clauses of these Prolog rules in it.
fn with_prolog_rules(name: &str, text: &str, rules: &[Range<usize>]) -> Result<Theory, Error> {
    // All else is blanked out, so that each rule keeps its place.
    let mut prolog = String::new();
    for rule in rules {
        let Some(between) = text.get(prolog.len()..rule.start) else { continue };
        prolog.extend(between.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        prolog += &text[rule.clone()];
    }
    let mut theory = Theory::default();
    Loader::new(&mut theory).load(name, &prolog, None)?;
    theory.sources = vec![Arc::new(Source { name: name.into(), text: text.into(), omitted: Vec::new() })];
    theory.terms.dialect = Dialect::Logic;
    Ok(theory)
}
