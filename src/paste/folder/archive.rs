//! The members of a tar, a tar.gz or a zip.

use std::cell::Cell;
use std::io::{self, Cursor, Read};

use flate2::bufread::MultiGzDecoder;
use memchr::memmem;

use super::{GZIP, MAX_BYTES, MOST_ENTRIES, Member, Source, Visit, gather, is_junk, too_large, too_many};
use crate::Error;

const ENDINGS: [&str; 4] = [".tar.gz", ".tgz", ".tar", ".zip"];

/// The most that the headers of one member take, long names and attributes included. `tar` keeps them in memory.
const HEADER_BYTES: u64 = 1 << 20;

const LINK: &str = "it is a link or a device, not a file";

/// The files in `bytes`, if that is an archive.
///
/// # Errors
/// It is damaged, empty or too large.
pub fn members(bytes: &[u8]) -> Result<Option<Vec<Member>>, Error> {
    if !is_archive(bytes) {
        return Ok(None);
    }
    let walk = if is_zip(bytes) { walk_zip } else { walk_tar };
    gather(&|visit| walk(bytes, visit)).map(Some)
}

/// The name without its ending, if that is an archive's.
pub fn stem(name: &str) -> Option<&str> {
    ENDINGS.iter().find_map(|ending| name.strip_suffix(ending))
}

pub fn is_archive(bytes: &[u8]) -> bool {
    if is_zip(bytes) {
        // Office's and OpenDocument's files are zips too, and are refused as workbooks.
        let is_document = memmem::find(bytes, b"[Content_Types].xmlPK").is_some()
            || memmem::find(bytes, b"xl/workbook.").is_some()
            || bytes
                .get(30..)
                .is_some_and(|name| name.starts_with(b"mimetype") || name.starts_with(b"[Content_Types]"));
        return !is_document;
    }
    let mut header = [0; 265];
    inflated(bytes).read_exact(&mut header).is_ok() && matches!(&header[257..], b"ustar\x0000" | b"ustar  \0")
}

fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
}

fn inflated(bytes: &[u8]) -> Box<dyn Read + '_> {
    if bytes.starts_with(GZIP) { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(bytes) }
}

/// A member's path with plain slashes and nothing before its first name. `None` for junk.
fn name_of(path: &str) -> Option<String> {
    let parts: Vec<&str> = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | "..")).collect();
    (!parts.iter().any(|part| is_junk(part))).then(|| crate::format::clip(&parts.join("/"), 1024))
}

fn walk_zip(bytes: &[u8], visit: &mut Visit) -> Result<(), Error> {
    // The directory takes several times its size in memory.
    if memmem::find_iter(bytes, b"PK\x01\x02").nth(MOST_ENTRIES).is_some() {
        return Err(too_many());
    }
    let damaged = |error| Error::new(format!("this zip is cut off or damaged ({error})")).with_hint("Fetch it again.");
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index).map_err(damaged)?;
        let path = entry.name().unwrap_or_else(|_| String::from_utf8_lossy(entry.name_raw()));
        let Some(name) = name_of(&path).filter(|_| !entry.is_dir()) else { continue };
        let (size, is_link, is_encrypted) = (entry.size(), entry.is_symlink(), entry.encrypted());
        let mut file = zip.by_index(index);
        let source: Source = match &mut file {
            _ if is_encrypted => {
                Err(Error::new("it is encrypted").with_hint("Unpack the zip with its password first."))
            }
            _ if is_link => Err(Error::new(LINK)),
            Ok(file) => Ok((size, file)),
            Err(error) => Err(Error::new(format!("cannot be unpacked: {error}")).with_hint("Unpack the zip first.")),
        };
        visit(&name, source)?;
    }
    // Of members with one name, `zip` shows only the last.
    let directory = bytes.get(zip.central_directory_start() as usize..).unwrap_or_default();
    if memmem::find_iter(directory, b"PK\x01\x02").count() > zip.len() {
        let error = Error::new("several members have one name, and only the last of them can be read");
        visit("the rest", Err(error.with_hint("Unpack the zip first, and rename them.")))?;
    }
    Ok(())
}

fn walk_tar(bytes: &[u8], visit: &mut Visit) -> Result<(), Error> {
    let meter = Meter::default();
    let mut archive = tar::Archive::new(Metered { source: inflated(bytes), meter: &meter });
    let mut is_whole = true;
    meter.allow(HEADER_BYTES);
    for (index, entry) in archive.entries().into_iter().flatten().enumerate() {
        let Ok(mut entry) = entry else {
            is_whole = false;
            break;
        };
        let (size, kind) = (entry.size(), entry.header().entry_type());
        if index == MOST_ENTRIES {
            return Err(too_many());
        }
        if meter.used.get().saturating_add(size) > MAX_BYTES as u64 {
            return Err(too_large());
        }
        meter.allow(size + HEADER_BYTES);
        let name = name_of(&String::from_utf8_lossy(&entry.path_bytes()));
        if let Some(name) = name.filter(|_| !kind.is_dir() && !kind.is_pax_global_extensions()) {
            let is_file = kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse();
            visit(&name, if is_file { Ok((size, &mut entry)) } else { Err(Error::new(LINK)) })?;
        }
        if !kind.is_gnu_sparse() {
            let _ = io::copy(&mut entry, &mut io::sink());
        }
        meter.allow(HEADER_BYTES);
    }
    // A whole tar ends in zeros, and gzip's checksum is only compared by reading past them.
    let mut rest = Vec::new();
    is_whole &= archive.into_inner().read_to_end(&mut rest).is_ok_and(|length| length > 0);
    if is_whole && rest.iter().all(|byte| *byte == 0) {
        return Ok(());
    }
    let error = Error::new("the archive is cut off or damaged, so files may be missing").with_hint("Fetch it again.");
    visit("the rest", Err(error))
}

#[derive(Default)]
struct Meter {
    used: Cell<u64>,
    limit: Cell<u64>,
}

impl Meter {
    fn allow(&self, bytes: u64) {
        self.limit.set(self.used.get() + bytes);
    }
}

/// Fails once more was read than its meter allows.
struct Metered<'a> {
    source: Box<dyn Read + 'a>,
    meter: &'a Meter,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Meter { used, limit } = self.meter;
        if used.get() > limit.get() {
            return Err(io::ErrorKind::InvalidData.into());
        }
        self.source.read(buffer).inspect(|length| used.set(used.get() + *length as u64))
    }
}
