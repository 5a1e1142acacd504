//! The files that commands write.

use std::path::Path;
use std::{fs, io};

use super::console::Console;
use crate::error::Error;
use crate::text::printable;

/// Writes each text under its name, and prints the paths.
pub fn save(folder: &Path, files: &[(&str, &str)], console: &Console) -> Result<(), Error> {
    write_whole(folder, files)
        .map_err(|cause| Error::new(&folder.to_string_lossy(), format!("cannot write here: {cause}")))?;
    for (name, _) in files {
        console.print(&format!("{}\n", printable(&folder.join(name).to_string_lossy())));
    }
    Ok(())
}

/// Replaces no file until all are written.
fn write_whole(folder: &Path, files: &[(&str, &str)]) -> io::Result<()> {
    let draft = |name: &str| folder.join(format!(".{name}.{}", std::process::id()));
    fs::create_dir_all(folder)?;
    let written = files.iter().try_for_each(|(name, text)| fs::write(draft(name), text));
    let replaced = written
        .and_then(|()| files.iter().try_for_each(|(name, _)| fs::rename(draft(name), folder.join(name))));
    replaced.inspect_err(|_| files.iter().for_each(|(name, _)| _ = fs::remove_file(draft(name))))
}
