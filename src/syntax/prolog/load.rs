//! Files into a theory, with the files they consult.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::clause::{Translator, head_and_body, redefinable_constructs};
use super::conventions::hide;
use super::directive::{self, ChangeFinder, Directive};
use super::golog;
use super::library::supply_library;
use super::parser::Sentence;
use super::statement::{Statement, StatementReader, add_source};
use super::unfold::unfold_situation;
use super::{Mistake, is_fixed};
use crate::diagnostic::{Code, Diagnostic, Error, Severity, Span};
use crate::files::FileLocation;
use crate::hash::{Map, Set};
use crate::limits::{CLAUSES, NESTING, NESTING_TOO_DEEP, TOO_MANY_CLAUSES};
use crate::logic::operators::is_wordlike;
use crate::logic::{Clause, Functor, Node, Symbol, Term, Terms, with_stack};
use crate::text;
use crate::theory::{Predicate, Theory, changes_clauses, is_unsupported_builtin};

const MOST_MISTAKES: usize = 50;

/// Adds texts to a theory. Reading goes on after a mistake, so that one run reports them all.
///
/// All texts are read before any clause is added, since what `forall` or `not` means in a clause depends on
/// whether a later one defines it.
pub struct Loader<'a> {
    theory: &'a mut Theory,
    /// What has been read and is yet to be added, in order.
    entries: Vec<Entry>,
    /// The goals of the directives that would run a program.
    runs: Vec<(Term, Span)>,
    /// The mistakes, and among them the remarks that are errors.
    errors: Vec<Error>,
    has_failed: bool,
    /// A file is loaded once, however often it is consulted.
    loaded: Set<PathBuf>,
    definitions: Definitions,
    /// The sources that are Golog interpreters. They are not the author's, and `run` has its own.
    interpreters: Set<u32>,
    depth: usize,
}

/// Which file defines which predicate.
#[derive(Default)]
struct Definitions {
    /// The sources that declare a module.
    modules: Set<u32>,
    /// By predicate, the file that Prolog would take to define it.
    owners: Map<Functor, u32>,
    /// The files that have declared or defined a predicate. SWI-Prolog erases its clauses only when another joins them.
    sharers: Set<(Functor, u32)>,
    /// By owner, where its predicates are first defined again, and which.
    erased: BTreeMap<u32, (Span, Vec<Functor>)>,
}

/// A text being loaded.
#[derive(Clone, Copy)]
struct Unit<'p> {
    origin: Option<FileLocation<'p>>,
    /// The source that its clauses count as: its own, unless it is included in another.
    owner: u32,
}

enum Entry {
    Clause { term: Term, sentence: Sentence, source: u32, owner: u32 },
    Declaration { kind: &'static str, indicator: Term, span: Span, owner: u32 },
    Remark(Diagnostic),
    Mistake(Span, String),
}

impl<'a> Loader<'a> {
    pub fn new(theory: &'a mut Theory) -> Self {
        Self {
            theory,
            entries: Vec::new(),
            runs: Vec::new(),
            errors: Vec::new(),
            has_failed: false,
            loaded: Set::default(),
            definitions: Definitions::default(),
            interpreters: Set::default(),
            depth: 0,
        }
    }

    /// A text without an origin can consult nothing.
    pub fn load(mut self, name: &str, text: &str, origin: Option<FileLocation>) -> Result<(), Error> {
        self.theory.name = name.into();
        self.read_text(name, text, origin, None);
        self.add_entries();
        self.pass_over_runs();
        if self.has_failed {
            return Error::first_of(self.errors);
        }
        self.note_erasures();
        self.hide_interpreters();
        if self.theory.has_procedures() {
            golog::drop_statistics(self.theory);
        }
        supply_library(self.theory, self.theory.rules.goals());
        Ok(())
    }

    fn read_text(&mut self, name: &str, text: &str, origin: Option<FileLocation>, includer: Option<u32>) {
        self.loaded.extend(origin.and_then(|origin| origin.file_system.identity(origin.path)));
        let source = add_source(self.theory, name, text);
        if golog::defines_procedures(text) {
            golog::declare_operators(&mut self.theory.terms.operators);
        }
        if self.depth > 0 && golog::is_interpreter(text) {
            self.interpreters.insert(source);
        }
        let unit = Unit { origin, owner: includer.unwrap_or(source) };
        let mut reader = StatementReader::new(text, source);
        let mut omitted = Vec::new();
        let mut clauses = 0;
        let mut mistakes = 0;
        while mistakes < MOST_MISTAKES {
            let statement = reader.next(&mut self.theory.terms);
            self.entries.extend(reader.remarks.drain(..).map(Entry::Remark));
            match statement {
                Ok(None) => break,
                Ok(Some(Statement::EndOfFile(offset))) => {
                    omitted.push(offset..text.len());
                    break;
                }
                Ok(Some(
                    Statement::Clause(_, Sentence { offset, .. })
                    | Statement::Directive(_, Range { start: offset, .. }),
                )) if clauses >= CLAUSES => {
                    self.entries = vec![Entry::Mistake(reader.at(offset), TOO_MANY_CLAUSES.into())];
                    break;
                }
                Ok(Some(Statement::Clause(term, sentence))) => {
                    self.entries.push(Entry::Clause { term, sentence, source, owner: unit.owner });
                }
                Ok(Some(Statement::Directive(goal, range))) => {
                    let span = Span::new(source, range.clone());
                    match self.apply_directive(goal, span, unit, &mut reader) {
                        Ok(true) => omitted.push(range),
                        Ok(false) => {}
                        Err(message) => self.entries.push(Entry::Mistake(span, message)),
                    }
                }
                Err(Mistake { offset, message }) => {
                    mistakes += 1;
                    self.entries.push(Entry::Mistake(reader.at(offset), message));
                }
            }
            clauses += 1;
        }
        if let Some(source) = Arc::get_mut(&mut self.theory.sources[source as usize]) {
            source.omitted = omitted;
        }
    }

    /// Returns whether the directive ties files together, and so has no place in a listing of them all.
    fn apply_directive(
        &mut self,
        goal: Term,
        span: Span,
        unit: Unit,
        reader: &mut StatementReader,
    ) -> Result<bool, String> {
        let origin = || unit.origin.ok_or("only a file can consult other files");
        let mut ties_files = false;
        for step in directive::steps(goal, &self.theory.terms)? {
            ties_files |= matches!(step, Directive::Consult(_) | Directive::Include(_) | Directive::Module);
            match step {
                Directive::Consult(file) => self.consult(file, origin()?, span, None)?,
                Directive::Include(file) => self.consult(file, origin()?, span, Some(unit.owner))?,
                Directive::Declare(kind, indicator) => {
                    self.entries.push(Entry::Declaration { kind, indicator, span, owner: unit.owner })
                }
                Directive::Operator(priority, kind, name) => {
                    self.theory.terms.operators.declare(priority, &kind, &name)?
                }
                Directive::DoubleQuotes(reading) => reader.double_quotes = reading,
                Directive::Module => _ = self.definitions.modules.insert(unit.owner),
                Directive::Run(goal) => {
                    require_no_system_call(goal, &self.theory.terms)?;
                    self.runs.push((goal, span));
                }
            }
        }
        Ok(ties_files)
    }

    fn add_entries(&mut self) {
        let entries = std::mem::take(&mut self.entries);
        for entry in &entries {
            if let Entry::Clause { term, .. } = *entry {
                let functor = self.theory.terms.functor(head_and_body(term, &self.theory.terms).0);
                if let Some(construct) = redefinable_constructs().find(|&it| Some(it) == functor) {
                    _ = self.claim(construct);
                }
            }
        }
        for entry in entries {
            match entry {
                Entry::Clause { term, sentence, source, owner } => {
                    self.translate(term, sentence, source, owner)
                }
                Entry::Declaration { kind, indicator, span, owner } => {
                    if let Err(message) = self.declare(kind, indicator, span, owner) {
                        self.fail(Some(span), message);
                    }
                }
                Entry::Remark(remark) => self.note(remark),
                Entry::Mistake(span, message) => self.fail(Some(span), message),
            }
        }
    }

    fn translate(&mut self, term: Term, sentence: Sentence, source: u32, owner: u32) {
        let mut remarks = Vec::new();
        let clauses = match Translator::new(self.theory, sentence, source).clauses(term, &mut remarks) {
            Ok(clauses) => clauses,
            Err(Mistake { offset, message }) => {
                return self.fail(Some(Span::new(source, offset..offset)), message);
            }
        };
        remarks.into_iter().for_each(|remark| self.note(remark));
        for clause in clauses {
            for clause in unfold_situation(clause, &mut self.theory.terms) {
                let span = clause.span;
                if let Err(message) = self.add(clause, owner) {
                    self.fail(span, message);
                }
            }
        }
    }

    fn add(&mut self, clause: Clause, owner: u32) -> Result<(), String> {
        let span = clause.span;
        let functor = self.theory.terms.functor(clause.head).ok_or("a clause must start with a name")?;
        let predicate = self.claim(functor)?;
        predicate.add(clause);
        let is_multifile = predicate.is_multifile;
        let Definitions { modules, owners, sharers, erased } = &mut self.definitions;
        let earlier = owners.insert(functor, owner).filter(|&earlier| earlier != owner && !is_multifile);
        let is_newcomer = sharers.insert((functor, owner));
        let (Some(earlier), Some(span)) = (earlier, span) else { return Ok(()) };
        if modules.contains(&owner) || modules.contains(&earlier) {
            let name = self.theory.terms.show_functor(functor);
            let file = &self.theory.sources[earlier as usize].name;
            return Err(format!(
                "{file} defines {name} too, and keeping modules apart is not supported; rename one"
            ));
        }
        if is_newcomer {
            erased.entry(earlier).or_insert((span, Vec::new())).1.push(functor);
        }
        Ok(())
    }

    /// Makes a predicate the theory's own, in place of any that is built in or in the library.
    fn claim(&mut self, functor: Functor) -> Result<&mut Predicate, String> {
        if self.theory.rules.predicate(functor).is_none()
            && !is_fixed(self.theory.terms.name(functor.0), functor.1)
        {
            self.theory.declare_over_builtin(functor)?;
        }
        let predicate = self.theory.declare(functor)?;
        if std::mem::take(&mut predicate.is_library) {
            predicate.retain(|_| false);
        }
        Ok(predicate)
    }

    /// A directive that runs a program may be left out only if the clauses are the same without it.
    fn pass_over_runs(&mut self) {
        let mut finder = None;
        let mut outcomes = BTreeMap::new();
        for &(goal, span) in &self.runs {
            let change = finder.get_or_insert_with(|| ChangeFinder::new(self.theory)).change_by(goal);
            let outcome: &mut Option<Functor> = outcomes.entry(span).or_default();
            *outcome = outcome.or(change);
        }
        for (span, change) in outcomes {
            if let Some(functor) = change {
                let name = self.theory.terms.show_functor(functor);
                let message =
                    format!("this directive would change the clauses with {name}, which is not supported");
                self.fail(Some(span), message);
            } else {
                let message = "this directive is passed over, since a theory runs no program";
                let advice = "ask its goal with `sitcalc query`";
                self.note(Diagnostic::warning(Code::SkippedDirective, span, message).advise(advice));
            }
        }
    }

    fn note_erasures(&mut self) {
        for (owner, (span, functors)) in std::mem::take(&mut self.definitions.erased) {
            if self.interpreters.contains(&owner) {
                continue;
            }
            let names: Vec<String> =
                functors.into_iter().map(|it| self.theory.terms.show_functor(it)).collect();
            let file = &self.theory.sources[owner as usize].name;
            let listed = text::listed(&names);
            let message = format!(
                "in SWI-Prolog this file erases the clauses that {file} has for {listed}; here they add up"
            );
            let advice = format!("write `:- multifile {}.` at the top of {file}", names.join(", "));
            self.note(Diagnostic::warning(Code::ErasedClauses, span, message).advise(advice));
        }
    }

    fn hide_interpreters(&mut self) {
        let is_theirs =
            |clause: &Clause| clause.span.is_some_and(|span| self.interpreters.contains(&span.source));
        let predicates = self.theory.rules.own_predicates();
        let theirs = predicates.filter(|it| !it.clauses().is_empty() && it.clauses().iter().all(is_theirs));
        for functor in Vec::from_iter(theirs.map(|predicate| predicate.functor)) {
            hide(self.theory, functor);
        }
    }

    fn fail(&mut self, span: Option<Span>, message: String) {
        self.has_failed = true;
        if self.errors.len() < MOST_MISTAKES {
            self.errors.push(self.theory.error(span, message));
        }
    }

    fn note(&mut self, remark: Diagnostic) {
        if remark.span().is_some_and(|span| self.interpreters.contains(&span.source)) {
            return;
        }
        let alike = self.theory.remarks.iter().filter(|other| other.code() == remark.code());
        if alike.count() < MOST_MISTAKES {
            if remark.severity() == Severity::Error {
                self.errors.push(self.theory.locate_with_advice(&remark));
            }
            self.theory.remarks.push(remark);
        }
    }

    fn declare(&mut self, kind: &str, indicator: Term, span: Span, owner: u32) -> Result<(), String> {
        let terms = &self.theory.terms;
        if let Some(functor) = directive::indicated(kind, indicator, terms)? {
            let predicate = self.claim(functor)?;
            predicate.is_open |= matches!(kind, "multifile" | "dynamic" | "thread_local");
            predicate.is_multifile |= kind == "multifile";
            predicate.is_declared_tabled |= kind == "table";
            predicate.declared_at.get_or_insert(span);
            if !self.definitions.owners.contains_key(&functor) {
                self.definitions.sharers.insert((functor, owner));
            }
            return Ok(());
        }
        let meant = terms.functor(indicator).filter(|functor| functor.0 != Symbol::SLASH && functor.1 > 0);
        let shown = terms.show_pattern(indicator);
        let message = format!("{kind} takes name/arity, so Prolog rejects this directive at {shown}");
        let meant = meant.map(|functor| terms.show_functor(functor));
        let last = self.theory.remarks.last_mut().filter(|last| last.code() == Code::BrokenDeclaration);
        let same_directive =
            last.filter(|it| it.span() == Some(span)).and_then(|it| it.advice_mut().as_mut());
        match (same_directive, meant) {
            (Some(advice), Some(meant)) if !advice.split([' ', ',']).any(|word| word == meant) => {
                *advice += &format!(", {meant}");
            }
            (Some(_), _) => {}
            (None, meant) => {
                let advice = format!("write {}", meant.as_deref().unwrap_or("it as in agent/2"));
                self.note(Diagnostic::warning(Code::BrokenDeclaration, span, message).advise(advice));
            }
        }
        Ok(())
    }

    fn consult(
        &mut self,
        file: Term,
        origin @ FileLocation { file_system, .. }: FileLocation,
        span: Span,
        includer: Option<u32>,
    ) -> Result<(), String> {
        let terms = &self.theory.terms;
        let (name, is_name) = match terms.node(file) {
            Node::Compound(name, arguments) if arguments.is_empty() => (terms.name(*name).to_owned(), true),
            Node::Text(name) => (terms.name(*name).to_owned(), true),
            _ => (terms.show(file), false),
        };
        // A course's planner is a program that prints and halts. We do its job.
        if Path::new(&name).file_stem().is_some_and(|stem| stem == "planner") {
            return Ok(());
        }
        let find = |name: &str| file_system.find(&origin.beside(name));
        let path = find(&format!("{name}.pl")).or_else(|| find(&name));
        if path.is_none() && golog::is_name_of_an_interpreter(&name) {
            golog::declare_operators(&mut self.theory.terms.operators);
            return Ok(());
        }
        let path = path.ok_or_else(|| match name.ends_with(".pl") {
            true => format!("cannot find {name} beside this file"),
            false => format!("cannot find {name} or {name}.pl beside this file"),
        })?;
        // Prolog does take `folder/name` as a path.
        if !is_name && !name.chars().all(|c| c == '/' || is_wordlike(c)) {
            let message =
                format!("{} is loaded here, but SWI-Prolog cannot find it without quotes", path.display());
            let remark =
                Diagnostic::warning(Code::UnquotedConsult, span, message).advise(format!("write '{name}'"));
            self.entries.push(Entry::Remark(remark));
        }
        if file_system.identity(&path).is_some_and(|path| self.loaded.contains(&path)) {
            return Ok(());
        }
        if self.depth >= NESTING {
            return Err(NESTING_TOO_DEEP.into());
        }
        let bytes = file_system.read(&path).map_err(|error| error.to_string())?;
        let origin = Some(FileLocation { file_system, path: &path });
        self.depth += 1;
        with_stack(|| self.read_text(&path.to_string_lossy(), &text::decode(&bytes), origin, includer));
        self.depth -= 1;
        Ok(())
    }
}

/// The file's own program may be passed over, but a call such as `open/3` or `shell/1` is there for its effect.
fn require_no_system_call(goal: Term, terms: &Terms) -> Result<(), String> {
    let Some(functor @ Functor(name, arity @ 1..)) = terms.functor(goal) else { return Ok(()) };
    let name = terms.name(name);
    if is_unsupported_builtin(name, arity) && !changes_clauses(name, arity) {
        return Err(directive::refusal(functor, terms));
    }
    Ok(())
}
