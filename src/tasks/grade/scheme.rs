//! Reads a marking scheme, with the references and the hidden instances that it names.

use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use super::hidden::HiddenInstance;
use super::model_solution::ModelSolution;
use crate::diagnostic::Error;
use crate::files::FileLocation;
use crate::search::{Budget, Pool};
use crate::tasks::check::{CheckOptions, Checker, Reference};
use crate::tasks::puzzle::{Axioms, File, Puzzle};
use crate::text::decode;
use crate::watch;

/// The tasks of an assignment.
pub struct Scheme {
    pub tasks: Vec<Task>,
}

/// One file of a submission, and what it is marked against.
pub struct Task {
    pub name: String,
    /// Relative to a submission's folder.
    pub(super) file: PathBuf,
    pub points: f64,
    pub(super) partial_credit: bool,
    pub(super) every_instance: bool,
    pub(super) show_reference: bool,
    pub(super) show_instances: bool,
    /// None for the built-in axioms.
    pub(super) reference: Option<ModelSolution>,
    pub(super) instances: Vec<HiddenInstance>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenScheme {
    #[serde(default)]
    task: Vec<WrittenTask>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenTask {
    name: Spanned<String>,
    file: Spanned<PathBuf>,
    reference: Spanned<PathBuf>,
    #[serde(default)]
    instances: Vec<Spanned<PathBuf>>,
    points: Spanned<f64>,
    partial_credit: Option<Spanned<bool>>,
    every_instance: Option<bool>,
    #[serde(default)]
    show_reference: bool,
    #[serde(default)]
    show_instances: bool,
}

/// A scheme's text, for messages about its values.
struct SchemeReader<'a> {
    origin: FileLocation<'a>,
    text: &'a str,
    pool: &'a Pool,
}

impl Scheme {
    pub fn read(path: &Path, pool: &Pool) -> Result<Self, Error> {
        let origin = FileLocation::on_disk(path);
        let bytes = origin.read()?;
        let reader = SchemeReader { origin, text: &decode(&bytes), pool };
        let written: WrittenScheme = toml::from_str(reader.text)
            .map_err(|it| reader.error(it.span().unwrap_or(0..0), it.message()))?;
        let mut tasks: Vec<Task> = Vec::new();
        for task in written.task {
            if tasks.iter().any(|other| other.name == *task.name.get_ref()) {
                return Err(reader.error(task.name.span(), "another task has this name"));
            }
            tasks.push(reader.task(task)?);
        }
        if tasks.is_empty() {
            return Err(Error::new(&path.to_string_lossy(), "this scheme has no [[task]]"));
        }
        Ok(Self { tasks })
    }

    pub fn points(&self) -> f64 {
        self.tasks.iter().map(|task| task.points).sum()
    }
}

impl SchemeReader<'_> {
    fn error(&self, bytes: Range<usize>, message: &str) -> Error {
        Error::new(&self.origin.path.to_string_lossy(), message).at_bytes(self.text, bytes)
    }

    fn task(&self, written: WrittenTask) -> Result<Task, Error> {
        let points = *written.points.get_ref();
        if !(0.0..=1e9).contains(&points) {
            return Err(self.error(written.points.span(), "points must be a number from 0 to a billion"));
        }
        let file = written.file.get_ref();
        if file.file_name().is_none()
            || !file.components().all(|it| matches!(it, Component::Normal(_) | Component::CurDir))
        {
            return Err(self.error(written.file.span(), "this must name a file inside a submission's folder"));
        }
        let every_instance = written.every_instance.unwrap_or(true);
        let partial_credit = written.partial_credit.filter(|it| *it.get_ref());
        if let Some(flag) = partial_credit.as_ref().filter(|_| !every_instance) {
            return Err(self.error(
                flag.span(),
                "credit goes to the axioms that are proved right, so it needs every_instance",
            ));
        }
        let reference = match written.reference.get_ref() {
            name if name == Path::new("sokoban") => None,
            _ => Some(self.puzzle(&written.reference)?),
        };
        let mut instances = Vec::new();
        for name in &written.instances {
            instances.extend(HiddenInstance::read(
                &self.existing(name)?,
                file,
                reference.as_ref(),
                &self.budget(),
            )?);
        }
        let references =
            instances.iter().filter_map(|instance| instance.reference.as_ref().map(|it| &it.puzzle));
        for puzzle in references.chain(reference.as_ref().filter(|_| instances.is_empty())) {
            self.try_out(puzzle)?;
        }
        Ok(Task {
            name: written.name.into_inner(),
            file: written.file.into_inner(),
            points,
            partial_credit: partial_credit.is_some(),
            every_instance,
            show_reference: written.show_reference,
            show_instances: written.show_instances,
            reference: reference.map(|puzzle| ModelSolution::new(puzzle, &self.budget())).transpose()?,
            instances,
        })
    }

    fn budget(&self) -> Budget<'_> {
        Budget::new(self.pool, watch::deadline_after(watch::time_limit()))
    }

    fn existing(&self, name: &Spanned<PathBuf>) -> Result<PathBuf, Error> {
        let path = self.origin.beside(&name.get_ref().to_string_lossy());
        path.is_file()
            .then_some(path)
            .ok_or_else(|| self.error(name.span(), "there is no such file beside the scheme"))
    }

    fn puzzle(&self, name: &Spanned<PathBuf>) -> Result<Puzzle, Error> {
        let puzzles =
            File::read(FileLocation::on_disk(&self.existing(name)?), &Axioms::built_in(), None)?.puzzles;
        let [puzzle] = <[Puzzle; 1]>::try_from(puzzles)
            .map_err(|_| self.error(name.span(), "a reference must be one theory or one level"))?;
        puzzle.theory()?;
        Ok(puzzle)
    }

    /// A reference that cannot be run would fail the whole class.
    fn try_out(&self, reference: &Puzzle) -> Result<(), Error> {
        let options =
            CheckOptions { against: Some(Reference::Puzzle(reference)), ..CheckOptions::for_marking(false) };
        Checker::new(&options, self.pool).check(reference).map(drop)
    }
}
