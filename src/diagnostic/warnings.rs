//! A bounded list of warnings.

use super::{Code, Diagnostic};

const MOST_WARNINGS: usize = 10;

/// The first few warnings about a level file, and a count of the rest.
#[derive(Debug, Default)]
pub struct Warnings {
    shown: Vec<Diagnostic>,
    /// The first that is not shown, and how many are not.
    rest: Option<(Diagnostic, usize)>,
}

impl Warnings {
    pub fn add(&mut self, cause: Diagnostic) {
        let warning = cause.into_warning(Code::Level);
        if self.shown.len() < MOST_WARNINGS {
            self.shown.push(warning);
        } else {
            self.rest.get_or_insert((warning, 0)).1 += 1;
        }
    }

    pub fn into_list(mut self) -> Vec<Diagnostic> {
        match self.rest {
            Some((next, 1)) => self.shown.push(next),
            Some((next, count)) => {
                self.shown.push(next.followed_by(&format!(" (and {} more warnings)", count - 1)))
            }
            None => {}
        }
        self.shown
    }
}
