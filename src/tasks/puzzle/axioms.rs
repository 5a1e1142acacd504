//! The axioms that levels are played by: the built-in ones, or those of a file.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use super::File;
use crate::clock::Instant;
use crate::diagnostic::Error;
use crate::files::FileLocation;
use crate::logic::Functor;
use crate::sokoban::facts::{AXIOMS, AXIOMS_NAME, withdraw_level};
use crate::syntax::document::{self, Markup};
use crate::syntax::pddl;
use crate::syntax::prolog::{Loader, adopt_conventions, own_successor};
use crate::text::decode;
use crate::theory::{Source, Theory};
use crate::watch;

/// The rules that levels are played by.
pub(crate) struct Axioms {
    pub theory: Theory,
    /// A file's axioms before their conventions were adopted. A level of facts joins these, since it may
    /// add to the same predicates.
    as_written: Option<Theory>,
    /// A PDDL domain, which is read again with each problem, since that declares its objects.
    pub pddl_domain: Option<Arc<Source>>,
    pub is_built_in: bool,
    pub reading_time: Duration,
}

impl Axioms {
    pub fn built_in() -> Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Axioms>> = LazyLock::new(|| {
            let mut theory = Theory::default();
            Loader::new(&mut theory)
                .load(AXIOMS_NAME, AXIOMS, None)
                .expect("the built-in axioms are well formed");
            Arc::new(Axioms {
                theory,
                as_written: None,
                pddl_domain: None,
                is_built_in: true,
                reading_time: Duration::ZERO,
            })
        });
        watch::unwatched(|| BUILT_IN.clone())
    }

    pub fn read(origin: FileLocation) -> Result<Arc<Self>, Error> {
        let began = Instant::now();
        let name = origin.path.to_string_lossy();
        let bytes = origin.read()?;
        let text = decode(&bytes);
        if pddl::is_pddl(&name, &bytes) {
            let theory = pddl::read(&name, &text, None, None)?;
            let pddl_domain = theory.sources.first().cloned();
            let reading_time = began.elapsed();
            return Ok(Arc::new(Self {
                theory,
                as_written: None,
                pddl_domain,
                is_built_in: false,
                reading_time,
            }));
        }
        let in_prolog = || {
            let mut theory = Theory::default();
            Loader::new(&mut theory).load(&name, &text, Some(origin)).map(|()| theory)
        };
        let mut theory = match Markup::of_file(&name) {
            // A `.txt` file may be in either notation.
            Some(Markup::Plain) if File::holds_levels(&name) => {
                in_prolog().or_else(|_| document::read(&name, &text, Markup::Plain))?
            }
            Some(markup) => document::read(&name, &text, markup)?,
            None => in_prolog()?,
        };
        theory.reject_guesses()?;
        withdraw_level(&mut theory);
        if theory.rules.clauses(Functor::POSS).is_empty() && own_successor(&theory).is_none() {
            let message = "these axioms have no poss/2 clause, so no action would be possible";
            return Err(Error::new(&name, message));
        }
        let as_written = Some(theory.clone());
        adopt_conventions(&mut theory)?;
        Ok(Arc::new(Self {
            theory,
            as_written,
            pddl_domain: None,
            is_built_in: false,
            reading_time: began.elapsed(),
        }))
    }

    pub(super) fn as_written(&self) -> &Theory {
        self.as_written.as_ref().unwrap_or(&self.theory)
    }
}
