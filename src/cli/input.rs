//! Files and standard input, read within the size limit.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use crate::{Case, Error, format};

const MAX_BYTES: usize = 1 << 30;

/// One argument to read. `-` is standard input.
pub struct Input {
    /// What the case calls it; `ideal` or `external` in it chooses that slot.
    name: String,
    path: PathBuf,
}

impl Input {
    /// The files under their own names, or standard input if there are none.
    pub fn files(mut paths: Vec<PathBuf>) -> Vec<Input> {
        if paths.is_empty() {
            paths.push("-".into());
        }
        // A folder's name must not choose a slot, nor travel in a share link.
        let name = |path: &Path| label(path.file_name().map_or(path, Path::new));
        paths.into_iter().map(|path| Input::named(&name(&path), path)).collect()
    }

    /// A file whose role a flag gave, such as `ideal state`, whatever it is called.
    pub fn named(name: &str, path: PathBuf) -> Input {
        Input { name: name.to_owned(), path }
    }

    pub fn add_to(self, case: &mut Case) -> Result<(), Error> {
        let added = self.read().and_then(|bytes| case.add(&self.name, bytes));
        added.map_err(|error| Error { source: Some(label(&self.path)), ..error })
    }

    fn read(&self) -> Result<Vec<u8>, Error> {
        if self.path == Path::new("-") {
            if io::stdin().is_terminal() {
                let _ = writeln!(io::stderr(), "Paste, then press Ctrl-D. `segscope --help` lists the other ways.");
            }
            return read_bounded(&mut io::stdin(), 0);
        }
        let mut file = File::open(&self.path).map_err(unreadable)?;
        let size = file.metadata().map_err(unreadable)?.len();
        read_bounded(&mut file, size)
    }
}

fn read_bounded(source: &mut dyn Read, known_size: u64) -> Result<Vec<u8>, Error> {
    let limit = MAX_BYTES as u64;
    if known_size <= limit {
        let mut bytes = Vec::with_capacity(known_size as usize);
        (&mut *source).take(limit).read_to_end(&mut bytes).map_err(unreadable)?;
        // One more byte in the same buffer would double it.
        if bytes.len() < MAX_BYTES || source.read(&mut [0]).map_err(unreadable)? == 0 {
            return Ok(bytes);
        }
    }
    let message = format!("it is larger than {}, the most that segscope reads", format::bytes(limit as f64));
    Err(Error::new(message).with_hint("Give one table, or a shorter stretch of the log, at a time."))
}

fn unreadable(error: io::Error) -> Error {
    Error::new(format!("cannot be read: {error}"))
}

fn label(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}
