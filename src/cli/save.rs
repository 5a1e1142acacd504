//! `--save`: writes solutions into level files while the work goes on.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Instant;

use super::Exit;
use super::bytes::STANDARD_INPUT;
use super::console::Console;
use super::input::InputFile;
use crate::diagnostic::Error;
use crate::files::file_error;
use crate::files::replace::{replace, require_replaceable};
use crate::sokoban::formats::sok::{Insertion, with_insertions};
use crate::text::{counted, printable};

/// After each write the saver waits this many times as long as the write took, and collects what is solved
/// meanwhile. So writing is a fixed part of the run, however large the file and however quick its levels.
const PAUSE_PER_WRITE: u32 = 9;

/// A level file that solutions are being added to.
#[derive(Default)]
pub struct SaveFile<'a> {
    path: PathBuf,
    /// The bytes that were read. The line numbers of the insertions refer to these.
    original: &'a [u8],
    insertions: Vec<Insertion>,
    /// How many of the insertions are on disk.
    saved: usize,
    /// What the latest write put there.
    written: Option<Vec<u8>>,
    /// The new file that takes the solutions, once the original could not be replaced.
    copy: Option<PathBuf>,
    has_failed: bool,
}

/// A function that adds lines to one of the files being saved, which it names by its index.
pub type AddLines<'a> = &'a (dyn Fn(usize, Vec<Insertion>) + Sync);

enum Message<T> {
    Add(usize, Vec<Insertion>),
    Report(T),
}

/// Fails, ahead of any search, if solutions cannot be put into the file.
pub fn require_place(InputFile { path, file, .. }: &InputFile) -> Result<(), Error> {
    if path == Path::new(STANDARD_INPUT) {
        let message =
            "standard input is no file to save in; `solve --format sok` prints the levels with solutions";
        return Err(Error::new("--save", message));
    }
    file.require_place_for_solutions(&path.to_string_lossy())?;
    require_replaceable(path)
}

impl<'a> SaveFile<'a> {
    pub fn new(path: &Path, original: &'a [u8]) -> Self {
        Self { path: path.into(), original, ..Self::default() }
    }

    /// The memory that writing takes: the latest contents, the next, and what the disk has.
    pub fn working_bytes(&self) -> usize {
        3 * self.original.len()
    }

    fn write(&mut self, console: &Console) {
        if self.saved == self.insertions.len() {
            return;
        }
        self.insertions.sort_by_key(|insertion| insertion.after);
        let contents = with_insertions(self.original, &self.insertions);
        let path = self.copy.as_deref().unwrap_or(&self.path);
        let expected = self.written.as_deref().unwrap_or(self.original);
        if let Err(error) = replace(path, Some(expected), &contents) {
            let copy = self.unused_name();
            if replace(&copy, None, &contents).is_err() {
                if !std::mem::replace(&mut self.has_failed, true) {
                    console.reject(&error);
                }
                return;
            }
            let remedy = format!("; it is left as it is, and the solutions go to {}", copy.display());
            console.reject(&error.followed_by(&remedy));
            self.copy = Some(copy);
        }
        self.saved = self.insertions.len();
        self.written = Some(contents);
    }

    /// `levels.solved.sok`, or else `levels.solved-2.sok` and so on.
    fn unused_name(&self) -> PathBuf {
        let mut name = self.path.with_extension("solved.sok");
        let mut number = 1;
        while name.symlink_metadata().is_ok() {
            number += 1;
            name = self.path.with_extension(format!("solved-{number}.sok"));
        }
        name
    }

    fn report_outcome(&self, console: &Console) -> Exit {
        if self.saved < self.insertions.len() {
            let message = "not all solutions could be saved; the file is whole, and has those that were";
            return console.reject(&file_error(&self.path, message));
        }
        let solutions = self.insertions.iter().filter(|insertion| insertion.is_solution).count();
        let place = printable(&self.copy.as_deref().unwrap_or(&self.path).to_string_lossy());
        console.remark(&format!("Saved {} in {place}.", counted(solutions, "new solution")));
        if self.copy.is_some() { Exit::BadInput } else { Exit::Yes }
    }
}

/// Runs `work`, which gets a way to add to the files and a way to report. A report waits until all that was added
/// before it is on disk, so what the user has seen survives a kill. Saving in turn never waits for a slow reader.
pub fn saving<T: Send>(
    mut files: Vec<SaveFile>,
    console: &Console,
    mut report: impl FnMut(T) + Send,
    work: impl FnOnce(AddLines, &mut (dyn FnMut(T) + Send)),
) -> Exit {
    if files.is_empty() {
        work(&|_, _| {}, &mut report);
        return Exit::Yes;
    }
    let (to_saver, messages) = channel();
    let (to_reporter, reports) = channel();
    std::thread::scope(|scope| {
        let files = &mut files;
        scope.spawn(move || save_in_batches(files, &messages, &to_reporter, console));
        scope.spawn(move || reports.into_iter().for_each(report));
        // Moving the sender in here drops it when the work ends, which lets both threads end.
        let to_saver = to_saver;
        let send = |message: Message<T>| _ = to_saver.send(message);
        work(&|file, lines| send(Message::Add(file, lines)), &mut |result| send(Message::Report(result)));
    });
    files.iter().map(|file| file.report_outcome(console)).fold(Exit::Yes, Exit::max)
}

fn save_in_batches<T>(
    files: &mut [SaveFile],
    messages: &Receiver<Message<T>>,
    reports: &Sender<T>,
    console: &Console,
) {
    let mut next_write = Instant::now();
    while let Ok(first) = messages.recv() {
        let during_pause = || messages.recv_timeout(next_write.checked_duration_since(Instant::now())?).ok();
        let mut batch = vec![first];
        batch.extend(std::iter::from_fn(during_pause));
        batch.extend(messages.try_iter());
        let mut results = Vec::new();
        for message in batch {
            match message {
                Message::Add(file, lines) => files[file].insertions.extend(lines),
                Message::Report(result) => results.push(result),
            }
        }
        let began = Instant::now();
        files.iter_mut().for_each(|file| file.write(console));
        next_write = Instant::now() + began.elapsed() * PAUSE_PER_WRITE;
        results.into_iter().for_each(|result| _ = reports.send(result));
    }
}
