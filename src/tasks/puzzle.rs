//! Files into puzzles.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use crate::check::{no_situation, reachable, wrong_start};
use crate::diagnostic::{Diagnostic, Error};
#[cfg(feature = "games")]
use crate::games::GameRules;
use crate::kb::Theory;
use crate::logic::{Clause, Functor, Symbol};
use crate::sokoban::facts::{
    AXIOMS, AXIOMS_NAME, LevelBinding, Vocabulary, is_level, own_level, require_level_order, withdraw_level,
};
use crate::sokoban::formats::{self, LevelEntry, LevelFormat, SavedGame};
use crate::stop::within_limits;
use crate::store::{Origin, read_all};
use crate::syntax::kif;
use crate::syntax::prolog::{
    Loader, adopt_conventions, adopt_goal_of_level, numbered_goals, other_start, other_successor,
    own_successor, unwrap_goal, withdraw,
};
use crate::text::decode;
use crate::watch;

/// Reads the puzzles of a file: a collection of levels; with a name that ends in `.pl`, facts or a theory; or with
/// `.hrf` or `.zrf`, a game.
///
/// A malformed level is a puzzle like any other, and tells what is wrong with it when it is solved or verified.
pub fn load(path: impl AsRef<Path>) -> Result<Vec<Puzzle>, Error> {
    Ok(File::read(Origin::on_disk(path.as_ref()), &Axioms::built_in(), None)?.puzzles)
}

/// As [`load`], from memory. `name` is for messages, and its ending decides as a file's would.
/// The contents can consult no file.
pub fn parse(name: &str, contents: impl AsRef<[u8]>) -> Result<Vec<Puzzle>, Error> {
    let bytes = read_all(name, contents.as_ref())?;
    Ok(File::parse(name, &bytes, None, &Axioms::built_in(), None)?.puzzles)
}

/// One level, one theory or one game.
pub struct Puzzle {
    file: Arc<str>,
    number: usize,
    levels_in_file: usize,
    /// What has gone to reading it, where that counts against its time limit.
    pub(crate) reading_time: Duration,
    pub(super) axioms: Arc<Axioms>,
    pub(super) content: Content,
}

pub(super) enum Content {
    Board(LevelEntry),
    Prolog(Result<Box<Program>, Error>),
    #[cfg(feature = "games")]
    Game(Result<GameRules, Error>),
}

/// A `.pl` file, loaded beside the axioms unless it has its own.
pub(super) struct Program {
    pub theory: Theory,
    pub is_theory: bool,
    /// It has Poss, a goal or successor-state axioms of its own.
    has_own_rules: bool,
    pub warnings: Vec<Diagnostic>,
    /// Why it is neither a level nor an action theory. It can then only be queried.
    pub refusal: Option<Error>,
}

/// The rules that levels are played by.
pub(crate) struct Axioms {
    pub theory: Theory,
    /// A file's axioms before their conventions were adopted. A level of facts joins these, since it may
    /// add to the same predicates.
    as_written: Option<Theory>,
    pub is_built_in: bool,
    pub reading_time: Duration,
}

pub(crate) struct File {
    pub notes: String,
    /// None unless it is a collection of levels.
    pub format: Option<LevelFormat>,
    /// The line on which the first level's heading starts.
    pub first_line: usize,
    pub puzzles: Vec<Puzzle>,
    pub warnings: Vec<Diagnostic>,
}

impl Puzzle {
    /// The name of the file that it is from.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// Its place in the file, counted from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// What reading it has left of a time limit.
    pub(crate) fn time_left(&self, limit: Option<Duration>) -> Option<Duration> {
        Some(limit?.saturating_sub(self.reading_time))
    }

    pub(crate) fn levels_in_file(&self) -> usize {
        self.levels_in_file
    }

    /// Its title, if the file gives one.
    pub fn title(&self) -> Option<&str> {
        match &self.content {
            Content::Board(entry) => entry.title.as_deref(),
            Content::Prolog(_) => None,
            #[cfg(feature = "games")]
            Content::Game(rules) => rules.as_ref().ok()?.title(),
        }
    }

    pub(crate) fn is_game(&self) -> bool {
        !matches!(self.content, Content::Board(_) | Content::Prolog(_))
    }

    /// None unless it is a game.
    #[cfg(feature = "games")]
    pub(crate) fn rules(&self) -> Option<Result<&GameRules, Error>> {
        if let Content::Game(rules) = &self.content {
            Some(rules.as_ref().map_err(Error::clone))
        } else {
            None
        }
    }

    /// None unless it is a board.
    pub(crate) fn entry(&self) -> Option<&LevelEntry> {
        if let Content::Board(entry) = &self.content { Some(entry) } else { None }
    }

    pub(crate) fn saved_games(&self) -> &[SavedGame] {
        self.entry().map_or(&[], |entry| &entry.saved)
    }

    /// As [`Self::theory`], but any Prolog will do, whether or not it has actions.
    pub(super) fn knowledge_base(&self) -> Result<(Theory, Option<LevelBinding>), Error> {
        match &self.content {
            Content::Prolog(Ok(program)) => {
                program.theory.reject_guesses().map(|()| (program.theory.clone(), None))
            }
            _ => self.theory(),
        }
    }

    /// Whether the tuned engine can stand in for its axioms.
    pub(crate) fn has_built_in_rules(&self) -> bool {
        self.axioms.is_built_in
            && !self.is_game()
            && !matches!(&self.content, Content::Prolog(Ok(program)) if program.has_own_rules)
    }

    /// Whether it may have other actions than the built-in `move` and `push`.
    pub(super) fn has_own_actions(&self) -> bool {
        let is_theory = matches!(&self.content, Content::Prolog(Ok(program)) if program.is_theory);
        is_theory || !self.axioms.is_built_in || self.is_game()
    }

    /// Its own map, start and targets under the built-in axioms: what [`Reference::Sokoban`](super::Reference) means.
    pub(crate) fn as_sokoban(&self) -> Result<Self, Error> {
        let axioms = Axioms::built_in();
        let level = own_level(&self.theory_as_meant()?.0, &axioms.theory).map_err(|stop| self.error(stop))?;
        let theory = level.ok_or_else(|| Error::new(self.file(), "no agent is on the map at the start"))?;
        let program = Program::standalone(theory, None);
        Ok(Self {
            file: self.file.clone(),
            number: self.number,
            levels_in_file: self.levels_in_file,
            reading_time: Duration::ZERO,
            axioms,
            content: Content::Prolog(Ok(Box::new(program))),
        })
    }

    /// About how much memory it takes.
    pub(crate) fn bytes(&self) -> usize {
        match &self.content {
            Content::Board(entry) => entry.bytes(),
            Content::Prolog(program) => program.as_ref().map_or(0, |program| program.theory.bytes()),
            #[cfg(feature = "games")]
            Content::Game(rules) => rules.as_ref().map_or(0, GameRules::bytes),
        }
    }
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Puzzle")
            .field("file", &self.file)
            .field("number", &self.number)
            .finish_non_exhaustive()
    }
}

impl Axioms {
    pub fn built_in() -> Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Axioms>> = LazyLock::new(|| {
            let mut theory = Theory::default();
            Loader::new(&mut theory)
                .load(AXIOMS_NAME, AXIOMS, None)
                .expect("the built-in axioms are well formed");
            Arc::new(Axioms { theory, as_written: None, is_built_in: true, reading_time: Duration::ZERO })
        });
        watch::unwatched(|| BUILT_IN.clone())
    }

    pub fn read(origin: Origin) -> Result<Arc<Self>, Error> {
        let began = Instant::now();
        let (name, mut theory) = (origin.path.to_string_lossy(), Theory::default());
        Loader::new(&mut theory).load(&name, &decode(&origin.read()?), Some(origin))?;
        theory.reject_guesses()?;
        withdraw_level(&mut theory);
        if theory.rules.clauses(Functor::POSS).is_empty() && own_successor(&theory).is_none() {
            let message = "these axioms have no poss/2 clause, so no action would be possible";
            return Err(Error::new(&name, message));
        }
        let as_written = Some(theory.clone());
        adopt_conventions(&mut theory)?;
        Ok(Arc::new(Self { theory, as_written, is_built_in: false, reading_time: began.elapsed() }))
    }

    fn as_written(&self) -> &Theory {
        self.as_written.as_ref().unwrap_or(&self.theory)
    }
}

const MOST_WARNINGS: usize = 10;

impl File {
    /// Whether a file of this name is a collection, and no theory or game.
    pub fn holds_levels(name: &str) -> bool {
        let extension = Path::new(name).extension().unwrap_or_default();
        !["pl", "hrf", "zrf"].iter().any(|other| extension.eq_ignore_ascii_case(other))
    }

    pub fn read(origin: Origin, axioms: &Arc<Axioms>, variant: Option<&str>) -> Result<Self, Error> {
        Self::parse(&origin.path.to_string_lossy(), &origin.read()?, Some(origin), axioms, variant)
    }

    pub fn parse(
        name: &str,
        bytes: &[u8],
        origin: Option<Origin>,
        axioms: &Arc<Axioms>,
        variant: Option<&str>,
    ) -> Result<Self, Error> {
        if let Some(refusal) = kif::refusal(name, bytes) {
            return Err(refusal);
        }
        let extension = Path::new(name).extension().map(|extension| extension.to_ascii_lowercase());
        let (mut warnings, mut format, mut first_line) = (Vec::new(), None, 1);
        let (notes, contents) = match extension.as_ref().and_then(|extension| extension.to_str()) {
            other if other != Some("zrf") && variant.is_some() => {
                return Err(Error::new(name, "only a Zillions file (.zrf) has variants"));
            }
            Some("pl") => (
                String::new(),
                vec![Content::Prolog(within_limits(name, None, || {
                    Program::load(name, &decode(bytes), origin, axioms).map(Box::new)
                }))],
            ),
            Some("hrf" | "zrf") if !axioms.is_built_in => {
                return Err(Error::new(name, "a game has rules of its own, and --axioms is for levels"));
            }
            #[cfg(not(feature = "games"))]
            Some("hrf" | "zrf") => {
                return Err(Error::new(name, "reading a game needs the crate's `games` feature"));
            }
            #[cfg(feature = "games")]
            Some("hrf" | "zrf") => (
                String::new(),
                vec![Content::Game(within_limits(name, None, || {
                    GameRules::read(name, &decode(bytes), origin, variant)
                }))],
            ),
            _ => {
                require_level_order(&axioms.theory)?;
                let collection = formats::read(name, bytes)?;
                warnings = collection.warnings.into_list();
                format = Some(collection.format);
                first_line = collection.entries[0].lines.start;
                (collection.notes, collection.entries.into_iter().map(Content::Board).collect())
            }
        };
        let file: Arc<str> = name.into();
        let levels_in_file = contents.len();
        let puzzle = |(content, number)| Puzzle {
            file: file.clone(),
            number,
            levels_in_file,
            reading_time: Duration::ZERO,
            axioms: axioms.clone(),
            content,
        };
        Ok(Self {
            notes,
            format,
            first_line,
            warnings,
            puzzles: contents.into_iter().zip(1..).map(puzzle).collect(),
        })
    }
}

impl Program {
    fn load(name: &str, text: &str, origin: Option<Origin>, axioms: &Axioms) -> Result<Self, Error> {
        let mut theory = axioms.as_written().clone();
        Loader::new(&mut theory).load(name, text, origin)?;
        let shared = axioms.theory.sources.len();
        let is_own = |clause: &&Clause| clause.span.is_some_and(|span| span.source as usize >= shared);
        let poss = theory.rules.clauses(Functor::POSS).iter().find(is_own).map(|clause| clause.span);
        if let Some(span) = poss
            && !axioms.is_built_in
        {
            return Err(
                theory.error(span, "this file has Poss axioms of its own, and --axioms is for levels")
            );
        }
        if axioms.is_built_in && (poss.is_some() || !is_plain_level(&mut theory, shared)) {
            let mut alone = Theory::default();
            Loader::new(&mut alone).load(name, text, origin)?;
            let successor = own_successor(&alone);
            if poss.is_some() || !is_level(&mut alone, successor) {
                return Ok(Self::of_theory(alone, poss.is_some() || successor.is_some()));
            }
        }
        Self::of_level(theory, axioms)
    }

    fn standalone(theory: Theory, refusal: Option<Error>) -> Self {
        Self { theory, is_theory: true, has_own_rules: true, warnings: Vec::new(), refusal }
    }

    /// For a file that is loaded without the axioms.
    fn of_theory(mut theory: Theory, has_actions: bool) -> Self {
        if let Some(remark) = other_successor(&theory) {
            let has_poss = !theory.rules.clauses(Functor::POSS).is_empty();
            let refusal = if has_poss { None } else { Some(theory.one_line(&remark)) };
            theory.remarks.push(remark);
            return Self::standalone(theory, refusal);
        }
        if !has_actions {
            let has_goal = !numbered_goals(&theory).is_empty();
            let refusal = theory.error(None, if has_goal { ONLY_GOALS } else { NO_THEORY });
            return Self::standalone(theory, Some(refusal));
        }
        let refusal = adopt_conventions(&mut theory).err();
        if let Some((fact, start)) = other_start(&theory) {
            theory.remarks.push(wrong_start(fact, start, &theory.terms));
        }
        Self::standalone(theory, refusal)
    }

    /// For a file that is loaded after the axioms.
    fn of_level(mut theory: Theory, axioms: &Axioms) -> Result<Self, Error> {
        let shared = axioms.theory.sources.len();
        let is_own = |clause: &&Clause| clause.span.is_some_and(|span| span.source as usize >= shared);
        let mut has_own_rules = theory.rules.clauses(Functor::GOAL).iter().any(|clause| is_own(&clause));
        if has_own_rules {
            withdraw(&mut theory, Functor::GOAL, shared);
        } else {
            has_own_rules = adopt_goal_of_level(&mut theory, shared);
        }
        if !axioms.is_built_in {
            adopt_conventions(&mut theory)?;
        } else if has_own_rules {
            unwrap_goal(&mut theory);
        }
        let vocabulary = Vocabulary::new(&mut theory.terms).functors();
        let mut misplaced = None;
        for clause in vocabulary[2..].iter().flat_map(|&fluent| theory.rules.clauses(fluent)).filter(is_own) {
            let situation = theory.terms.arguments(clause.head).last().copied().unwrap_or(clause.head);
            match theory.terms.parts(situation) {
                Some((Symbol::S0, [])) => require_level_order(&axioms.theory)?,
                Some((Symbol::NIL, [])) if theory.successor_symbol() == Symbol::CONS => {}
                Some((_, [])) => {
                    _ = misplaced.get_or_insert_with(|| wrong_start(clause, situation, &theory.terms))
                }
                _ => has_own_rules = true,
            }
        }
        for &fluent @ Functor(name, arity) in &vocabulary[2..] {
            if let Some(fact) = theory.rules.clauses(Functor(name, arity - 1)).iter().find(is_own)
                && !theory.rules.clauses(fluent).iter().any(|clause| is_own(&clause))
            {
                misplaced.get_or_insert_with(|| no_situation(fact));
            }
        }
        theory.remarks.extend(misplaced);
        let warnings = unused(&theory, axioms.as_written());
        Ok(Self { theory, is_theory: false, has_own_rules, warnings, refusal: None })
    }
}

const NO_THEORY: &str = "this is no action theory and no Sokoban level: a theory needs fluents with clauses about s0 \
    and do(A, S), a goal(S), and usually poss(Action, S); a level needs connected/3, agent/2, crate/3 and target/2 facts";

const ONLY_GOALS: &str = "this is no action theory yet: it has goals, but no poss/2 clause and no \
    successor-state axiom; write a poss(Action, S) for each action, and an axiom for each fluent";

/// Whether the sources after the first `shared` have a map and nothing but ground facts. Such a file, which may be
/// huge, need not be loaded a second time to tell what it is.
fn is_plain_level(theory: &mut Theory, shared: usize) -> bool {
    let [connected, ..] = Vocabulary::new(&mut theory.terms).functors();
    let is_own = |clause: &&Clause| clause.span.is_some_and(|span| span.source as usize >= shared);
    let mut own = theory.rules.predicates().iter().flat_map(|predicate| predicate.clauses()).filter(is_own);
    theory.rules.clauses(connected).iter().any(|clause| is_own(&clause))
        && own.all(|clause| clause.body.is_none() && theory.terms.is_ground(clause.head))
}

/// Warnings of the predicates that a level adds and no rule calls. Most are misspellings.
fn unused(theory: &Theory, axioms: &Theory) -> Vec<Error> {
    let mut called = reachable(theory, &[Functor::POSS, Functor::GOAL], |_| true);
    theory
        .rules
        .bodies()
        .for_each(|body| body.each_atom(&mut |term, _| called.extend(theory.terms.functor(term))));
    let added = theory.rules.predicates().iter().skip(axioms.rules.predicates().len());
    let idle = added
        .filter(|predicate| !predicate.is_library && !called.contains(&predicate.functor))
        .filter_map(|predicate| {
            let message =
                format!("the axioms make no use of {}", theory.terms.show_functor(predicate.functor));
            let span = predicate.clauses().first()?.span?;
            // A predicate of the axioms is added anew when its situation is moved.
            (span.source as usize >= axioms.sources.len()).then(|| theory.error(Some(span), message))
        });
    idle.take(MOST_WARNINGS).collect()
}
