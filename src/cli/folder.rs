//! The files under a folder, and names that tell folders apart.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::Error;
use crate::paste::folder::unreadable;
use crate::paste::folder::{self, Member, Visit};

pub fn members(root: &Path) -> Result<Vec<Member>, Error> {
    let files = list(root)?;
    folder::gather(&|visit: &mut Visit| {
        files.iter().try_for_each(|(name, path)| {
            let open = |path| File::open(path).and_then(|file| Ok((file.metadata()?.len(), file))).map_err(unreadable);
            match path.clone().and_then(open) {
                Ok((size, mut file)) => visit(name, Ok((size, &mut file))),
                Err(error) => visit(name, Err(error)),
            }
        })
    })
}

/// A name inside the folder, and the file or why it is none.
type Listed = (String, Result<PathBuf, Error>);

/// Links are followed, as a shell's `*` does, but each folder is entered once.
pub fn list(root: &Path) -> Result<Vec<Listed>, Error> {
    let root = root.canonicalize().map_err(unreadable)?;
    let (mut files, mut entered, mut count) = (Vec::new(), HashSet::new(), 0);
    let mut folders = vec![(String::new(), root)];
    while let Some((prefix, folder)) = folders.pop() {
        if !entered.insert(folder.clone()) {
            continue;
        }
        let entries = fs::read_dir(&folder).and_then(|entries| entries.take(folder::MOST_ENTRIES + 1).collect());
        let mut entries: Vec<fs::DirEntry> = match entries.map_err(unreadable) {
            Ok(entries) => entries,
            Err(error) if prefix.is_empty() => return Err(error),
            Err(error) => {
                files.push((prefix, Err(error)));
                continue;
            }
        };
        count += entries.len();
        if count > folder::MOST_ENTRIES {
            return Err(folder::too_many());
        }
        // The last is entered first, so a folder goes by its own name rather than by a link's.
        entries.sort_by_cached_key(|entry| (entry.file_type().is_ok_and(|kind| kind.is_dir()), entry.file_name()));
        for entry in entries.iter().filter(|entry| !folder::is_junk(&entry.file_name().to_string_lossy())) {
            let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
            let refused = |cause: &str| Err(Error::new(cause));
            match entry.path().canonicalize() {
                Ok(path) if folder.starts_with(&path) => {
                    files.push((name, refused("it is a link back to a folder that holds it")));
                }
                Ok(path) if path.is_dir() => folders.push((name + "/", path)),
                Ok(path) if !path.is_file() => files.push((name, refused("it is a pipe or a device, not a file"))),
                path => files.push((name, path.map_err(unreadable))),
            }
        }
    }
    Ok(files)
}

/// For each path, as few of its last parts as tell it from the others, each with a slash. The rest may be private.
pub fn telling_parts(paths: &[PathBuf]) -> Vec<String> {
    let paths: Vec<Vec<_>> = paths.iter().map(|path| path.components().collect()).collect();
    let shared = |path: &Vec<_>| path.iter().zip(&paths[0]).take_while(|(own, first)| own == first).count();
    let shared = paths.iter().map(shared).min().unwrap_or(0);
    let ends = |length: usize| paths.iter().map(move |path| &path[path.len().saturating_sub(length).max(shared)..]);
    let kinds = |length| ends(length).collect::<HashSet<_>>().len();
    let length = (1..).find(|length| kinds(*length) == kinds(usize::MAX)).unwrap_or(0);
    ends(length)
        .map(|end| end.iter().map(|part| format!("{}/", part.as_os_str().to_string_lossy())).collect())
        .collect()
}
