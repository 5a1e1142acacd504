//! `sitcalc serve`.

use std::path::PathBuf;

use clap::ValueHint;

use super::Exit;
use super::console::Console;
use crate::diagnostic::Error;
use crate::files::{file_error, read_file};
use crate::watch;
use crate::web::{ServedFiles, Server, WORKER, work};

/// Serve the workbench: levels, axioms and games in a browser
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sitcalc serve
  sitcalc serve levels.xsb mine.pl chess.zrf

Only this machine can reach it. The address that it prints has a secret, with which the page can read
and save the files given here and those that they consult, and no others. Your other work is kept
by the browser, and in the folder sitcalc under $XDG_DATA_HOME (by default ~/.local/share).")]
pub struct ServeArguments {
    /// Level files, theories or games to open, beside the examples
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    /// The port on 127.0.0.1; 0 takes a free one
    #[arg(short, long, value_name = "N", default_value_t = 7654)]
    port: u16,
    /// For a worker: the other files that its server has settled on.
    #[arg(long, hide = true)]
    consulted: Vec<PathBuf>,
}

pub fn run(arguments: &ServeArguments, console: &Console) -> Result<Exit, Error> {
    let ServeArguments { files, port, consulted } = arguments;
    watch::return_large_blocks_at_once();
    if let Ok(route) = std::env::var(WORKER) {
        let served = ServedFiles { named: files.clone(), consulted: consulted.clone() };
        return work(&route, &served).map(|()| Exit::Yes);
    }
    for path in files {
        if path.exists() && !path.is_file() {
            return Err(file_error(path, "only a plain file can be served, not a folder or a pipe"));
        }
        read_file(path)?;
    }
    let server = Server::listen(*port, ServedFiles::with_what_they_consult(files))?;
    console.print(&format!("{}\n", server.address()));
    console.remark("Open that address in a browser, and keep it to yourself. Ctrl-C stops the server.");
    server.run().map(|()| Exit::Yes)
}
