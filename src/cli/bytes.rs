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

/// Standard input, in parts that each end where its writer has paused.
pub struct PausingInput {
    reader: BackgroundReader,
    pub has_ended: bool,
}

impl PausingInput {
    pub fn new() -> Self {
        Self { reader: BackgroundReader::new(|| Ok(io::stdin())), has_ended: false }
    }

    /// Reads to the end, or to the first pause at which what has been read `is_whole`.
    pub fn read_part(
        &mut self,
        deadline: Option<Instant>,
        is_whole: impl Fn(&[u8]) -> bool,
    ) -> Result<Vec<u8>, Error> {
        within_limits(STANDARD_INPUT, deadline, || {
            let mut bytes = Vec::new();
            let mut has_grown = false;
            loop {
                watch::check();
                match self.reader.chunks.recv_timeout(LONGEST_WAIT) {
                    Ok(chunk) => {
                        let chunk = chunk.map_err(|cause| {
                            Error::new(STANDARD_INPUT, format!("cannot read it: {cause}"))
                        })?;
                        if (bytes.len() + chunk.len()) as u64 > FILE_BYTES {
                            return Err(Error::new(STANDARD_INPUT, FILE_TOO_LARGE));
                        }
                        bytes.extend(chunk);
                        has_grown = true;
                    }
                    Err(RecvTimeoutError::Timeout) if std::mem::take(&mut has_grown) && is_whole(&bytes) => {
                        return Ok(bytes);
                    }
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => {
                        self.has_ended = true;
                        return Ok(bytes);
                    }
                }
            }
        })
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
