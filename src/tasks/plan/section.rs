//! The part of an output that is about one level, and the choice among such parts.

use std::path::Path;

use crate::diagnostic::Error;
use crate::tasks::Puzzle;

/// What one of `solve`'s outputs says about one level.
pub struct LevelSection {
    pub file: Option<String>,
    pub level: Option<usize>,
    /// The line on which the plan's text starts.
    pub line: usize,
    /// The text, or what the output says in its place.
    pub plan: Result<String, String>,
}

/// The text of the puzzle's plan, on the lines that it had. A single section is taken whatever it is about.
pub fn plan_for(puzzle: &Puzzle, name: &str, mut sections: Vec<LevelSection>) -> Result<String, Error> {
    let number = puzzle.number();
    if sections.len() > 1 {
        sections.retain(|section| section.level.is_none_or(|level| level == number));
    }
    let own = Path::new(puzzle.file());
    narrow(&mut sections, |file| file.file_name() == own.file_name());
    narrow(&mut sections, |file| file == own);
    sections.dedup_by(|later, earlier| later.plan == earlier.plan);
    let Some(LevelSection { plan, line, .. }) = sections.first() else {
        let message = format!("this is about other levels, and has no plan for level {number}");
        return Err(Error::new(name, message));
    };
    if let Some(second) = sections.get(1) {
        let message = format!("this and line {line} may both be meant for level {number}; give one of them");
        return Err(Error::new(name, message).on_line(second.line));
    }
    match plan {
        Ok(text) => Ok("\n".repeat(line - 1) + text),
        Err(reason) => Err(Error::new(name, format!("there is no plan here: {reason}")).on_line(*line)),
    }
}

/// Keeps the sections whose file passes a test, if there are any.
fn narrow(sections: &mut Vec<LevelSection>, test: impl Fn(&Path) -> bool) {
    let passes = |section: &LevelSection| section.file.as_ref().is_some_and(|file| test(Path::new(file)));
    if sections.iter().any(passes) {
        sections.retain(passes);
    }
}
