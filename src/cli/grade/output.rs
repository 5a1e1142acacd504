//! The folder that `grade --output` writes. The marks go to it as they come, so a large class takes no more memory.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::formats::{Format, Marked};
use super::overview::{Overview, html_header, html_row};
use crate::diagnostic::Error;
use crate::files::file_error;
use crate::hash::Set;
use crate::tasks::Scheme;

const GRADEBOOKS: [(&str, Format); 3] =
    [("gradebook.csv", Format::Csv), ("gradebook.jsonl", Format::Json), ("junit.xml", Format::Junit)];
const PAGE: &str = "class.html";
const RESULTS: &str = "results.json";
const FEEDBACK: &str = "feedback.txt";
/// It has the checksum of each file that was written, so that a later run can tell whether anybody has edited one.
const CHECKSUMS: &str = ".checksums.json";

pub struct OutputFolder {
    root: PathBuf,
    /// The gradebooks, and then the page.
    drafts: Vec<Draft>,
    /// Where each submission's own files go.
    folders: BTreeMap<PathBuf, String>,
    checksums: BTreeMap<String, u32>,
}

/// A file's new contents so far. It keeps its old ones until these are whole.
struct Draft {
    name: String,
    file: BufWriter<AtomicWriteFile>,
    checksum: crc32fast::Hasher,
}

impl OutputFolder {
    /// It is an error if some file there may be someone's work, unless `force` is set.
    pub fn create(root: &Path, scheme: &Scheme, submissions: &[PathBuf], force: bool) -> Result<Self, Error> {
        let known = fs::read(root.join(CHECKSUMS)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let mut this = Self {
            root: root.into(),
            drafts: Vec::new(),
            folders: folders_for(submissions),
            checksums: known.unwrap_or_default(),
        };
        let shared = GRADEBOOKS.iter().map(|it| it.0).chain([PAGE]).map(String::from);
        let own = this.folders.values().flat_map(|folder| this.own_files(folder)).map(|file| file.0);
        for name in shared.clone().chain(own).filter(|_| !force) {
            let path = root.join(&name);
            if path.exists()
                && fs::read(&path).ok().map(|old| crc32fast::hash(&old)) != this.checksums.get(&name).copied()
            {
                let message = "this file has been edited, or sitcalc did not write it, so nothing was marked; \
                    choose another --output, or overwrite it with --force";
                return Err(file_error(&path, message));
            }
        }
        let headers = GRADEBOOKS.iter().map(|it| it.1.header(scheme)).chain([html_header(scheme)]);
        for (name, header) in shared.zip(headers) {
            let draft = this.start(name, &header)?;
            this.drafts.push(draft);
        }
        Ok(this)
    }

    /// Each name, with whether the file is for Gradescope. That looks for a single submission's results at the top.
    fn own_files(&self, folder: &str) -> Vec<(String, bool)> {
        let mut files = vec![(format!("{folder}/{FEEDBACK}"), false), (format!("{folder}/{RESULTS}"), true)];
        files.extend((self.folders.len() == 1).then(|| (RESULTS.to_owned(), true)));
        files
    }

    pub fn add(&mut self, submission: &Path, marked: &Marked) -> Result<(), Error> {
        let entries = GRADEBOOKS.iter().map(|it| it.1.entry(marked)).chain([html_row(marked)]);
        for (draft, entry) in self.drafts.iter_mut().zip(entries) {
            draft.write(&entry).map_err(|cause| failure(&self.root.join(&draft.name), &cause))?;
        }
        for (name, is_for_gradescope) in self.own_files(&self.folders[submission]) {
            let draft = self.start(
                name,
                &if is_for_gradescope { Format::Gradescope.entry(marked) } else { marked.feedback() },
            )?;
            self.commit(draft, "")?;
        }
        Ok(())
    }

    pub fn finish(mut self, scheme: &Scheme, overview: &Overview) -> Result<(), Error> {
        let footers =
            GRADEBOOKS.iter().map(|it| it.1.footer().to_owned()).chain([overview.html_footer(scheme)]);
        for (draft, footer) in std::mem::take(&mut self.drafts).into_iter().zip(footers) {
            self.commit(draft, &footer)?;
        }
        let draft = self.start(CHECKSUMS.into(), &crate::print::json_line(&self.checksums))?;
        self.commit(draft, "")
    }

    fn start(&self, name: String, text: &str) -> Result<Draft, Error> {
        let path = self.root.join(&name);
        let start = || -> io::Result<Draft> {
            fs::create_dir_all(path.parent().unwrap_or(&self.root))?;
            let mut draft = Draft {
                name,
                file: BufWriter::new(AtomicWriteFile::open(&path)?),
                checksum: crc32fast::Hasher::new(),
            };
            draft.write(text)?;
            Ok(draft)
        };
        start().map_err(|cause| failure(&path, &cause))
    }

    fn commit(&mut self, mut draft: Draft, end: &str) -> Result<(), Error> {
        let path = self.root.join(&draft.name);
        draft
            .write(end)
            .and_then(|()| draft.file.into_inner()?.commit())
            .map_err(|cause| failure(&path, &cause))?;
        self.checksums.insert(draft.name, draft.checksum.finalize());
        Ok(())
    }
}

impl Draft {
    fn write(&mut self, text: &str) -> io::Result<()> {
        self.checksum.update(text.as_bytes());
        self.file.write_all(text.as_bytes())
    }
}

/// A folder with the name of each submission's own. Names that some file system would take for one get a number.
fn folders_for(submissions: &[PathBuf]) -> BTreeMap<PathBuf, String> {
    let mut taken = Set::default();
    let mut folders = BTreeMap::new();
    for submission in submissions {
        let own = submission.file_name().unwrap_or("submission".as_ref()).to_string_lossy();
        let mut names = [own.to_string()].into_iter().chain((2..).map(|number| format!("{own}-{number}")));
        let free = || {
            format!("students/{}", names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default())
        };
        folders.entry(submission.clone()).or_insert_with(free);
    }
    folders
}

fn failure(path: &Path, cause: &io::Error) -> Error {
    file_error(path, format!("cannot write it: {cause}"))
}
