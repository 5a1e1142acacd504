//! Reads a file or a pipe within the limits, however large or slow it is.

use std::io::{self, Read};
use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use super::limits::{deadline, includes_waiting};
use crate::diagnostic::Error;
use crate::limits::{FILE_BYTES, FILE_TOO_LARGE};
use crate::stop::within_limits;
use crate::{files, watch};

pub const STANDARD_INPUT: &str = "-";
const CHUNK_BYTES: usize = 64 << 10;
const LONGEST_WAIT: Duration = Duration::from_millis(5);
/// A writer that never pauses is answered after so long, or after so many bytes. A piped file is mostly one part.
const LONGEST_PART: Duration = Duration::from_millis(500);
const LARGEST_PART: usize = 4 << 20;

/// Reads a file or a pipe to its end. The path `-` means standard input.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let name = path.to_string_lossy();
    within_limits(&name, deadline().filter(|_| includes_waiting()), || {
        if name == STANDARD_INPUT {
            return files::read_all(&name, BackgroundReader::new(|| Ok(io::stdin())));
        }
        if path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir()) {
            let path = path.to_owned();
            return files::read_all(&name, BackgroundReader::new(|| std::fs::File::open(path)));
        }
        files::read_file(path)
    })
}

/// Standard input, in parts that end where its writer has paused, or where it has written for long without a pause.
pub struct PausingInput {
    reader: BackgroundReader,
    /// What has arrived and is in no part yet.
    bytes: Vec<u8>,
    pub has_ended: bool,
}

impl PausingInput {
    pub fn new() -> Self {
        Self { reader: BackgroundReader::new(|| Ok(io::stdin())), bytes: Vec::new(), has_ended: false }
    }

    /// Reads to the end, or until `whole_length` finds a start of the bytes that is whole. It is told whether the writer
    /// has paused.
    pub fn read_part(
        &mut self,
        deadline: Option<Instant>,
        whole_length: impl Fn(&[u8], bool) -> Option<usize>,
    ) -> Result<Vec<u8>, Error> {
        let length = within_limits(STANDARD_INPUT, deadline, || {
            let mut last_try = (Instant::now(), 0);
            loop {
                watch::check();
                let has_paused = match self.reader.chunks.recv_timeout(LONGEST_WAIT) {
                    Ok(chunk) => {
                        self.bytes.extend(chunk.map_err(|cause| files::unreadable(STANDARD_INPUT, &cause))?);
                        false
                    }
                    Err(RecvTimeoutError::Timeout) => true,
                    Err(RecvTimeoutError::Disconnected) => {
                        self.has_ended = true;
                        return Ok(self.bytes.len());
                    }
                };
                if self.bytes.len() as u64 > FILE_BYTES {
                    return Err(Error::new(STANDARD_INPUT, FILE_TOO_LARGE));
                }
                let (tried_at, tried_length) = last_try;
                let added = self.bytes.len() - tried_length;
                if added > 0 && (has_paused || added > LARGEST_PART || tried_at.elapsed() > LONGEST_PART) {
                    if let Some(length) = whole_length(&self.bytes, has_paused) {
                        return Ok(length);
                    }
                    // What failed without a pause may succeed with one.
                    last_try = (Instant::now(), self.bytes.len() - usize::from(!has_paused));
                }
            }
        })?;
        let rest = self.bytes.split_off(length);
        Ok(std::mem::replace(&mut self.bytes, rest))
    }
}

/// Reads on another thread, since opening or reading a pipe may block for ever and this thread must heed the limits.
struct BackgroundReader {
    chunks: Receiver<io::Result<Vec<u8>>>,
    chunk: io::Cursor<Vec<u8>>,
}

impl BackgroundReader {
    fn new<R: Read>(open: impl FnOnce() -> io::Result<R> + Send + 'static) -> Self {
        let (sender, chunks) = sync_channel(1);
        std::thread::spawn(move || {
            let sent = open().and_then(|mut input| {
                let mut buffer = vec![0; CHUNK_BYTES];
                loop {
                    let length = input.read(&mut buffer)?;
                    if length == 0 || sender.send(Ok(buffer[..length].to_vec())).is_err() {
                        return Ok(());
                    }
                }
            });
            _ = sent.map_err(|cause| sender.send(Err(cause)));
        });
        Self { chunks, chunk: io::Cursor::default() }
    }
}

impl Read for BackgroundReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            watch::check();
            let length = self.chunk.read(buffer)?;
            if length > 0 {
                return Ok(length);
            }
            match self.chunks.recv_timeout(LONGEST_WAIT) {
                Ok(chunk) => self.chunk = io::Cursor::new(chunk?),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
            }
        }
    }
}
