//! Files into a theory, with the files they consult, and back out as one text.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Mistake;
use super::clause::Translator;
use super::lexer::Kind;
use super::parser::Parser;
use crate::error::Error;
use crate::hash::Set;
use crate::kb::{Source, Theory};
use crate::limits::{CLAUSES, NESTING, NESTING_TOO_DEEP, TOO_MANY_CLAUSES};
use crate::logic::operators::CLAUSE;
use crate::logic::{Clause, Functor, Node, Span, Symbol, Term, Terms, Writer, deeper};
use crate::text;

const LIBRARY: &str = include_str!("library.pl");
const MOST_MISTAKES: usize = 50;

/// Adds texts to a theory. Reading goes on after a mistake, so that one run reports them all.
pub struct Loader<'a> {
    theory: &'a mut Theory,
    errors: Vec<Error>,
    /// A file is loaded once, however often it is consulted.
    loaded: Set<PathBuf>,
    depth: usize,
}

enum Statement {
    Clause(Clause),
    Directive(Term, Range<usize>),
}

impl<'a> Loader<'a> {
    pub fn new(theory: &'a mut Theory) -> Self {
        Self { theory, errors: Vec::new(), loaded: Set::default(), depth: 0 }
    }

    /// `path` is the file that the text is from. A text without one can consult nothing.
    pub fn load(mut self, name: &str, text: &str, path: Option<&Path>) -> Result<(), Error> {
        self.theory.name = name.into();
        self.add_text(name, text, path);
        Error::first_of(self.errors)?;
        let mut called = Vec::new();
        for body in self.theory.rules.bodies() {
            body.each_atom(&mut |term, _| called.push(term));
        }
        supply_library(self.theory, called);
        Ok(())
    }

    fn add_text(&mut self, name: &str, text: &str, path: Option<&Path>) {
        self.loaded.extend(path.and_then(|path| path.canonicalize().ok()));
        let source = add_source(self.theory, name, text, false);
        let mut consults = Vec::new();
        for statement in statements(text, source, &mut self.theory.terms) {
            let done = statement.and_then(|statement| match statement {
                Statement::Clause(clause) => {
                    let offset = clause.span.map_or(0, |span| span.offset as usize);
                    self.theory.add(clause).map_err(|message| Mistake::new(offset, message))
                }
                Statement::Directive(goal, range) => {
                    let offset = range.start;
                    let did_consult =
                        self.obey(goal, path).map_err(|message| Mistake::new(offset, message))?;
                    consults.extend(did_consult.then_some(range));
                    Ok(())
                }
            });
            if let Err(Mistake { offset, message }) = done
                && self.errors.len() < MOST_MISTAKES
            {
                self.errors.push(self.theory.error(Some(Span { source, offset: offset as u32 }), message));
            }
        }
        if let Some(source) = Arc::get_mut(&mut self.theory.sources[source as usize]) {
            source.omitted = consults;
        }
    }

    /// Returns whether the directive was a consult.
    fn obey(&mut self, goal: Term, path: Option<&Path>) -> Result<bool, String> {
        let terms = &self.theory.terms;
        let (name, arguments) = terms.parts(goal).ok_or("a directive must start with a name")?;
        match (terms.name(name), arguments) {
            ("[|]", [_, _]) => self.consult_all(goal, path).map(|()| true),
            ("consult" | "ensure_loaded" | "include", &[files]) => {
                self.consult_all(files, path).map(|()| true)
            }
            (kind @ ("multifile" | "dynamic" | "discontiguous" | "table"), &[indicators]) => {
                let opens = matches!(kind, "multifile" | "dynamic");
                for indicator in several(terms, indicators) {
                    let functor = indicated(&self.theory.terms, indicator)?;
                    self.theory.declare(functor)?.is_open |= opens;
                }
                Ok(false)
            }
            ("use_module", &[module]) if terms.show(module) == "library(lists)" => Ok(false),
            _ => {
                let name = terms.show_functor(Functor(name, arguments.len()));
                Err(format!(
                    "the directive {name} is not supported: a theory declares and consults, and runs nothing"
                ))
            }
        }
    }

    fn consult_all(&mut self, files: Term, from: Option<&Path>) -> Result<(), String> {
        let folder = from.and_then(Path::parent).ok_or("only a file can consult other files")?;
        several(&self.theory.terms, files).into_iter().try_for_each(|file| self.consult(file, folder))
    }

    fn consult(&mut self, file: Term, folder: &Path) -> Result<(), String> {
        let terms = &self.theory.terms;
        let name = match terms.node(file) {
            Node::Compound(name, arguments) if arguments.is_empty() => terms.name(*name).to_owned(),
            Node::Text(name) => terms.name(*name).to_owned(),
            _ => terms.show(file),
        };
        // A course's planner is a program that prints and halts. We do its job.
        if Path::new(&name).file_stem().is_some_and(|stem| stem == "planner") {
            return Ok(());
        }
        let path = [format!("{name}.pl"), name.clone()]
            .map(|name| folder.join(name))
            .into_iter()
            .find(|path| path.is_file());
        let path = path.ok_or_else(|| format!("cannot find {name} or {name}.pl beside this file"))?;
        if path.canonicalize().is_ok_and(|path| self.loaded.contains(&path)) {
            return Ok(());
        }
        if self.depth >= NESTING {
            return Err(NESTING_TOO_DEEP.into());
        }
        let bytes = text::read_file(&path).map_err(|error| error.to_string())?;
        self.depth += 1;
        deeper(|| self.add_text(&path.to_string_lossy(), &text::decode(&bytes), Some(&path)));
        self.depth -= 1;
        Ok(())
    }
}

/// Reads a goal as a clause whose head lists the variables worth showing, by name in `Clause::variables`.
pub fn read_question(theory: &mut Theory, name: &str, text: &str) -> Result<Clause, Error> {
    let source = add_source(theory, name, text, false);
    let question = question(text, source, &mut theory.terms);
    let question =
        question.map_err(|mistake| Error::new(name, mistake.message).at_offset(text, mistake.offset))?;
    let mut called = Vec::new();
    question.conjuncts().iter().for_each(|goal| goal.each_atom(&mut |term, _| called.push(term)));
    supply_library(theory, called);
    Ok(question)
}

fn question(text: &str, source: u32, terms: &mut Terms) -> Result<Clause, Mistake> {
    let mut parser = Parser::new(text, terms);
    parser.eat(&Kind::Name("?-".into()))?;
    let (goal, sentence) = parser.sentence(CLAUSE)?.ok_or_else(|| Mistake::new(0, "there is no goal"))?;
    parser.eat(&Kind::FullStop)?;
    parser.expect(&Kind::End, "an operator or the end of the goal")?;
    let nothing = terms.list(&[]);
    let question = Translator { terms, sentence, source }.rule(nothing, Some(goal))?;
    let bindable = question.body.iter().flat_map(|body| body.bindable(terms));
    let shown: Vec<u32> =
        bindable.filter(|&number| !question.variables[number as usize].starts_with('_')).collect();
    let shown: Vec<Term> = shown.into_iter().map(|number| terms.variable(number as usize)).collect();
    Ok(Clause { head: terms.named("answer", &shown), ..question })
}

/// Makes `goal(S)` mean this text, and nothing else.
pub fn replace_goal(theory: &mut Theory, name: &str, text: &str) -> Result<(), Error> {
    withdraw(theory, Functor::GOAL, theory.sources.len());
    let question = read_question(theory, name, text)?;
    let Some(situation) = question.variables.iter().position(|variable| &**variable == "S") else {
        return Err(Error::new(
            name,
            "the goal must have the variable S, for the situation at the end of the plan",
        ));
    };
    let situation = theory.terms.variable(situation);
    let head = theory.terms.compound(Symbol::GOAL, &[situation]);
    theory.add(Clause { head, ..question }).map_err(|message| Error::new(name, message))
}

/// Takes out the clauses that the first `sources` have for a predicate, from the listing too.
pub fn withdraw(theory: &mut Theory, functor: Functor, sources: usize) {
    let is_early = |span: &Span| (span.source as usize) < sources;
    let spans: Vec<Span> =
        theory.rules.clauses(functor).iter().filter_map(|clause| clause.span).filter(is_early).collect();
    for Span { source, offset } in spans {
        let (text, start) = (Arc::make_mut(&mut theory.sources[source as usize]), offset as usize);
        let mut parser = Parser::new(&text.text[start..], &mut theory.terms);
        parser.recover();
        text.omitted.push(start..start + parser.read_up_to);
        text.omitted.sort_by_key(|range| range.start);
    }
    if let Ok(predicate) = theory.declare(functor) {
        predicate.retain(|clause| !clause.span.as_ref().is_some_and(is_early));
    }
}

/// The theory as one text that needs no other file: its sources as written, then the clauses without one.
pub fn listing(theory: &Theory) -> String {
    let mut listing = String::new();
    for source in theory.sources.iter().filter(|source| !source.is_library) {
        let mut from = 0;
        for omitted in &source.omitted {
            listing += &source.text[from..omitted.start];
            from = omitted.end;
        }
        listing += source.text[from..].trim_end();
        listing += "\n\n";
    }
    for predicate in theory.rules.predicates() {
        let mut unwritten = predicate.clauses().iter().filter(|clause| clause.span.is_none()).peekable();
        if unwritten.peek().is_some() {
            listing.extend(unwritten.map(|clause| show_clause(clause, &theory.terms) + "\n"));
            listing.push('\n');
        }
    }
    listing.pop();
    listing
}

fn show_clause(clause: &Clause, terms: &Terms) -> String {
    let name = |term: Term| match terms.node(term) {
        Node::Variable(number) => Some(clause.variables[*number as usize].to_string()),
        _ => None,
    };
    let head = Writer::spaced(terms, &name).term(clause.head);
    match &clause.body {
        Some(body) => format!("{head} :- {}.", Writer::spaced(terms, &name).formula(body)),
        None => format!("{head}."),
    }
}

fn add_source(theory: &mut Theory, name: &str, text: &str, is_library: bool) -> u32 {
    theory.sources.push(Arc::new(Source {
        name: name.into(),
        text: text.into(),
        omitted: Vec::new(),
        is_library,
    }));
    theory.sources.len() as u32 - 1
}

fn statements(text: &str, source: u32, terms: &mut Terms) -> Vec<Result<Statement, Mistake>> {
    let (mut parser, mut statements, mut mistakes) = (Parser::new(text, terms), Vec::new(), 0);
    while mistakes < MOST_MISTAKES
        && let Some(statement) = statement(&mut parser, source).transpose()
    {
        if statements.len() == CLAUSES {
            return vec![Err(Mistake::new(parser.read_up_to, TOO_MANY_CLAUSES))];
        }
        if statement.is_err() {
            mistakes += 1;
            parser.recover();
        }
        statements.push(statement);
    }
    statements
}

fn statement(parser: &mut Parser, source: u32) -> Result<Option<Statement>, Mistake> {
    let Some((term, sentence)) = parser.sentence(CLAUSE)? else { return Ok(None) };
    parser.expect(&Kind::FullStop, "a full stop, a comma or an operator")?;
    Ok(Some(match parser.terms.parts(term) {
        Some((Symbol::NECK | Symbol::QUESTION, &[goal])) => {
            Statement::Directive(goal, sentence.offset..parser.read_up_to)
        }
        _ => Statement::Clause(Translator { terms: parser.terms, sentence, source }.clause(term)?),
    }))
}

/// Adds the library's clauses for those of these goals that the theory does not define.
fn supply_library(theory: &mut Theory, mut called: Vec<Term>) {
    let mut library = None;
    while let Some(goal) = called.pop() {
        let Some(functor) = theory.terms.functor(goal).filter(|&functor| !theory.rules.knows(functor)) else {
            continue;
        };
        let library = library.get_or_insert_with(|| {
            let source = add_source(theory, "library", LIBRARY, true);
            statements(LIBRARY, source, &mut theory.terms)
        });
        for statement in library {
            if let Ok(Statement::Clause(clause)) = statement
                && theory.terms.functor(clause.head) == Some(functor)
                && let Ok(predicate) = theory.declare(functor)
            {
                predicate.is_library = true;
                predicate.add(clause.clone());
                clause.conjuncts().iter().for_each(|goal| goal.each_atom(&mut |term, _| called.push(term)));
            }
        }
    }
}

/// The items of a list or of `a, b, c`.
fn several(terms: &Terms, term: Term) -> Vec<Term> {
    terms.items(term).unwrap_or_else(|| {
        let (mut items, last) = terms.unchain(Symbol::AND, term);
        items.push(last);
        items
    })
}

fn indicated(terms: &Terms, indicator: Term) -> Result<Functor, String> {
    if let Some((Symbol::SLASH, &[name, arity])) = terms.parts(indicator)
        && let (Some((name, [])), &Node::Integer(arity @ 0..=1024)) = (terms.parts(name), terms.node(arity))
    {
        return Ok(Functor(name, arity as usize));
    }
    let example = terms.functor(indicator).filter(|functor| functor.0 != Symbol::SLASH);
    Err(format!("expected name/arity, as in {}", example.map_or("agent/2".into(), |f| terms.show_functor(f))))
}
