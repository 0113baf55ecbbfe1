//! Files, folders, archives and standard input, read within the size limit.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use super::folder;
use crate::paste::folder::unreadable;
use crate::paste::folder::{Member, members, stem};
use crate::paste::{MAX_BYTES, too_large};
use crate::share::{self};
use crate::{Case, Error, Options};

const SHORTEST_FRAGMENT: usize = 40;
const LONGEST_ADDRESS: usize = 2048;
const FIRST_READ: usize = 1 << 16;

/// One argument to read: a file, a folder, an archive, `-` for standard input, or a share link.
pub struct Input {
    /// What the case calls it; `ideal` or `external` in it chooses that slot.
    name: String,
    path: PathBuf,
    /// What stands before and after the names of a folder's or an archive's members.
    around_members: (String, String),
}

enum Contents {
    Bytes(Vec<u8>),
    Members(Vec<Member>),
}

impl Input {
    /// The files under their own names, or standard input if there are none.
    pub fn files(mut paths: Vec<PathBuf>) -> Vec<Input> {
        if paths.is_empty() {
            paths.push("-".into());
        }
        let name = |path: &Path| label(path.file_name().map_or(path, Path::new));
        let mut inputs: Vec<Input> = paths.into_iter().map(|path| Input::named(&name(&path), path)).collect();
        // Folders tell tables and clusters apart. No more of them than that may choose a slot or travel in a link.
        let (bundles, files): (Vec<_>, Vec<_>) = inputs
            .iter_mut()
            .filter(|input| input.path.is_dir() || input.path.is_file())
            .partition(|input| input.path.is_dir() || stem(&input.name).is_some());
        let folders: Vec<_> = files.iter().map(|file| file.folder()).collect();
        for (file, parts) in files.into_iter().zip(folder::telling_parts(&folders)) {
            file.name.insert_str(0, &parts);
        }
        let places: Vec<_> = bundles.iter().map(|bundle| bundle.as_folder()).collect();
        for (bundle, parts) in bundles.into_iter().zip(folder::telling_parts(&places)) {
            bundle.around_members.0 = parts;
        }
        inputs
    }

    /// A file whose role a flag gave, such as `ideal state`, whatever it is called.
    pub fn named(name: &str, path: PathBuf) -> Input {
        let role = name.strip_prefix(&*path.to_string_lossy()).unwrap_or_default().to_owned();
        Input { name: name.to_owned(), path, around_members: (String::new(), role) }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn folder(&self) -> PathBuf {
        let path = std::path::absolute(&self.path).unwrap_or_default();
        path.parent().and_then(|folder| folder.canonicalize().ok()).unwrap_or_default()
    }

    fn as_folder(&self) -> PathBuf {
        match stem(&self.name) {
            Some(stem) => self.folder().join(stem),
            None => self.path.canonicalize().unwrap_or_default(),
        }
    }

    /// Adds what it holds to `case`, which remembers the files that it refuses. A share link also sets `options`.
    ///
    /// # Errors
    /// It is a link that cannot be opened.
    pub fn add_to(self, case: &mut Case, options: &mut Options) -> Result<(), Error> {
        let source = label(&self.path);
        let link = self.path.to_str().filter(|text| share::is_link(text) && !self.is_file(text));
        let members = match link.map_or_else(|| self.open(), |link| Ok(Contents::Bytes(link.into()))) {
            Ok(Contents::Members(members)) => members,
            Ok(Contents::Bytes(bytes)) if link.is_some() || holds_link(&bytes) => {
                let (pastes, shared) = share::decode(&String::from_utf8_lossy(&bytes))?;
                options.apply(&shared);
                pastes.into_iter().for_each(|(name, bytes)| case.add_or_refuse(&name, &name, Ok(bytes)));
                return Ok(());
            }
            Ok(Contents::Bytes(bytes)) => {
                case.add_or_refuse(&self.name, &source, Ok(bytes));
                return Ok(());
            }
            Err(error) => {
                case.add_or_refuse(&self.name, &source, Err(error));
                return Ok(());
            }
        };
        let (before, after) = &self.around_members;
        for Member { name, contents } in members {
            let source = format!("{}/{name}", source.trim_end_matches('/'));
            case.add_or_refuse(&format!("{before}{name}{after}"), &source, contents);
        }
        Ok(())
    }

    fn open(&self) -> Result<Contents, Error> {
        if self.path.is_dir() {
            return folder::members(&self.path).map(Contents::Members);
        }
        let bytes = self.read()?;
        Ok(members(&bytes)?.map_or(Contents::Bytes(bytes), Contents::Members))
    }

    /// A missing `v1.json` is a missing file, not a damaged link.
    fn is_file(&self, argument: &str) -> bool {
        self.path.exists() || !argument.contains('#') && argument.len() < SHORTEST_FRAGMENT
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

/// A paste may well start with a version, as in `v1.2 says:`, but not with one in a word this long.
fn holds_link(bytes: &[u8]) -> bool {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_ADDRESS)]);
    start.split_whitespace().next().is_some_and(|word| word.len() >= SHORTEST_FRAGMENT && share::is_link(word))
}

fn read_bounded(source: &mut dyn Read, known_size: u64) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let mut room = usize::try_from(known_size).unwrap_or(usize::MAX).saturating_add(1).max(FIRST_READ);
    // Left to itself, the buffer would double on reaching the limit.
    while room > 0 && known_size <= MAX_BYTES as u64 {
        bytes.try_reserve_exact(room).map_err(|error| unreadable(error.into()))?;
        if (&mut *source).take(room as u64).read_to_end(&mut bytes).map_err(unreadable)? < room {
            return Ok(bytes);
        }
        room = bytes.len().min((MAX_BYTES + 1).saturating_sub(bytes.len()));
    }
    Err(too_large())
}

fn label(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}
