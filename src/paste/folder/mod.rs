//! Several files that come as one: a folder or an archive. Nothing is written to disk.

mod archive;

pub use archive::{is_archive, members, stem};

use std::io::{self, Read};

use flate2::read::MultiGzDecoder;

use super::decode::GZIP;
use super::{MAX_BYTES, too_large};
use crate::Error;
use crate::names::natural_key;

const MOST_MEMBERS: usize = 10_000;

/// Folders and junk count here too.
pub const MOST_ENTRIES: usize = 200_000;

/// What file managers leave behind, beside hidden files.
const JUNK: [&str; 3] = ["__MACOSX", "Thumbs.db", "desktop.ini"];

/// One file of a folder or an archive, under its path inside it.
pub struct Member {
    pub name: String,
    pub contents: Result<Vec<u8>, Error>,
}

/// The size that a file claims and its bytes, or why they cannot be had.
pub type Source<'a> = Result<(u64, &'a mut dyn Read), Error>;
pub type Visit<'a> = dyn FnMut(&str, Source) -> Result<(), Error> + 'a;

/// The files that `walk` visits, in natural order. It is called twice: they are measured before any is kept, so a bomb
/// costs no memory.
///
/// # Errors
/// There are none or too many, or together they unpack to more than [`MAX_BYTES`].
pub fn gather(walk: &dyn Fn(&mut Visit) -> Result<(), Error>) -> Result<Vec<Member>, Error> {
    let (mut room, mut count) = (MAX_BYTES as u64, 0);
    walk(&mut |_, source| {
        count += 1;
        if count > MOST_MEMBERS {
            return Err(too_many());
        }
        let size = source.map_or(0, |(size, file)| if size > room { size } else { unpacked_size(file, room + 1) });
        room = room.checked_sub(size).ok_or_else(too_large)?;
        Ok(())
    })?;
    let (mut room, mut members) = (MAX_BYTES as u64, Vec::new());
    walk(&mut |name, source| {
        let contents = source.and_then(|(size, file)| read(file, size.min(room)));
        room -= contents.as_ref().map_or(0, |bytes| bytes.len() as u64);
        members.push(Member { name: name.to_owned(), contents });
        Ok(())
    })?;
    if members.is_empty() {
        return Err(Error::new("there is no file in it, hidden ones aside"));
    }
    members.sort_by_cached_key(|member| natural_key(&member.name));
    Ok(members)
}

/// Whether a file or folder of this name is passed over.
pub fn is_junk(name: &str) -> bool {
    (name.starts_with('.') && name != "..") || JUNK.contains(&name)
}

pub fn too_many() -> Error {
    Error::new("it holds more than 10,000 files, which is the most that can be read")
        .with_hint("Give only the folders that bear on the question.")
}

/// Counts no further than `most`. A file that fails here is refused when it is read.
fn unpacked_size(file: &mut dyn Read, most: u64) -> u64 {
    let (mut file, mut start) = (file.take(most), Vec::new());
    let _ = file.by_ref().take(GZIP.len() as u64).read_to_end(&mut start);
    let mut inflated = 0;
    if start == GZIP {
        let mut decoder = MultiGzDecoder::new(GZIP.chain(&mut file)).take(most);
        let _ = io::copy(&mut decoder, &mut io::sink());
        inflated = most - decoder.limit();
    }
    let _ = io::copy(&mut file, &mut io::sink());
    inflated.max(most - file.limit())
}

pub(crate) fn unreadable(error: io::Error) -> Error {
    Error::new(format!("cannot be read: {error}"))
}

fn read(file: &mut dyn Read, size: u64) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(size as usize + 1).map_err(|error| unreadable(error.into()))?;
    // A checksum is only compared by reading past the end.
    if file.take(size + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 != size {
        return Err(Error::new("it is cut off, damaged or still being written").with_hint("Fetch it again."));
    }
    if archive::is_archive(&bytes) {
        return Err(
            Error::new("an archive inside a folder or another archive is not opened").with_hint("Add it by itself.")
        );
    }
    Ok(bytes)
}
