//! From a file's bytes to text: gzip, encodings, and the refusal of what is too large or not text.

use std::borrow::Cow;
use std::io::Read;

use flate2::bufread::MultiGzDecoder;

use super::MAX_BYTES;
use super::ending::CUT;
use crate::Error;

/// How much is looked at to tell an encoding, or text from other data.
const SAMPLE_BYTES: usize = 4096;

/// A gzip trailer that promises more than this many times the file's size is not trusted with an allocation.
const PLAUSIBLE_RATIO: usize = 200;

/// The page's first, small module refuses gzip, which hands the paste to the full engine.
const READS_GZIP: bool = cfg!(any(feature = "views", not(target_arch = "wasm32")));

const AS_TEXT: &str = "Paste the output itself, as text.";
const UNPACK: &str = "Unpack it first. Of the compressed formats, only gzip is read directly.";
const SAVE_AS_CSV: &str = "Save a sheet as CSV, or unpack an archive and add the files in it.";

/// Offset, signature, name and advice.
const BINARY_FORMATS: [(usize, &[u8], &str, &str); 11] = [
    (0, b"PK\x03\x04", "a zip archive or an Excel workbook", SAVE_AS_CSV),
    (0, b"\xD0\xCF\x11\xE0", "a binary Excel or Word file", SAVE_AS_CSV),
    (0, b"\x89PNG", "a PNG image", AS_TEXT),
    (0, b"\xFF\xD8\xFF", "a JPEG image", AS_TEXT),
    (0, b"GIF8", "a GIF image", AS_TEXT),
    (0, b"%PDF-", "a PDF document", AS_TEXT),
    (0, b"\x28\xB5\x2F\xFD", "a zstd file", UNPACK),
    (0, b"\xFD7zXZ", "an xz file", UNPACK),
    (4, b"1AY&SY", "a bzip2 file", UNPACK),
    (0, b"\x1F\x8B", "gzip inside gzip", UNPACK),
    (257, b"ustar", "a tar archive", UNPACK),
];

/// What Windows-1252 has at 0x80 to 0x9F. Its other bytes are their own code points.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8D}Ž\u{8F}\u{90}‘’“”•–—˜™š›œ\u{9D}žŸ";

pub struct Unpacked {
    pub bytes: Vec<u8>,
    /// The gzip stream broke off.
    pub is_cut: bool,
}

/// Decompresses gzip, and passes anything else through.
pub fn unpack(bytes: Vec<u8>) -> Result<Unpacked, Error> {
    within_limit(bytes.len())?;
    if !(READS_GZIP && bytes.starts_with(b"\x1F\x8B")) {
        return Ok(Unpacked { bytes, is_cut: false });
    }
    // What the trailer does not account for is counted before it is kept, so a bomb costs no memory.
    let promised = bytes.last_chunk().map_or(0, |size| u32::from_le_bytes(*size) as usize);
    let is_plausible = promised <= bytes.len().saturating_mul(PLAUSIBLE_RATIO).min(MAX_BYTES / 2);
    let (mut unpacked, size) = inflate(&bytes, if is_plausible { promised } else { 0 });
    within_limit(size)?;
    if size > unpacked.bytes.len() {
        drop(unpacked);
        unpacked = inflate(&bytes, size).0;
    }
    if unpacked.is_cut {
        if size == 0 {
            return Err(Error::new("this gzip file is damaged: nothing could be unpacked").with_hint("Fetch it again."));
        }
        // Half a row would pass for a whole one.
        let tail = size.saturating_sub(SAMPLE_BYTES);
        if let Some(line_end) = memchr::memrchr(b'\n', &unpacked.bytes[tail..]) {
            unpacked.bytes.truncate(tail + line_end + 1);
        }
    }
    Ok(unpacked)
}

/// Keeps the first `keep` bytes, and counts all of them until they pass the limit.
fn inflate(packed: &[u8], keep: usize) -> (Unpacked, usize) {
    let mut decoder = MultiGzDecoder::new(packed);
    let (mut bytes, mut size, mut chunk) = (Vec::with_capacity(keep), 0, vec![0; 1 << 16]);
    loop {
        match decoder.read(&mut chunk) {
            Ok(length) if length > 0 && size <= MAX_BYTES => {
                bytes.extend_from_slice(&chunk[..length.min(keep - bytes.len())]);
                size += length;
            }
            end => return (Unpacked { bytes, is_cut: end.is_err() }, size),
        }
    }
}

fn within_limit(size: usize) -> Result<(), Error> {
    if size <= MAX_BYTES { Ok(()) } else { Err(too_large()) }
}

/// The refusal of input past [`MAX_BYTES`], for callers that know a file's size before reading it.
pub fn too_large() -> Error {
    Error::new("this is larger than 1 GiB once unpacked, which is the most that can be read")
        .with_hint("Fetch one table, datasource or tier at a time, or a shorter stretch of the log.")
}

impl Unpacked {
    /// The text, borrowed if it is UTF-8.
    pub fn text(&self, notes: &mut Vec<String>) -> Result<Cow<'_, str>, Error> {
        if self.is_cut {
            notes.push("The gzip file is cut off or damaged; what could be unpacked was read.".to_owned());
        }
        let bytes = self.bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&self.bytes);
        let sample = &bytes[..bytes.len().min(SAMPLE_BYTES)];
        let format = BINARY_FORMATS.iter().find(|(at, magic, ..)| sample.get(*at..at + magic.len()) == Some(magic));
        if let Some((.., name, hint)) = format {
            return Err(Error::new(format!("expected text, found {name}")).with_hint(*hint));
        }
        if let Some(to_unit) = utf16_order(sample) {
            let units = || bytes.as_chunks().0.iter().map(|pair| to_unit(*pair));
            let chars = || char::decode_utf16(units()).map(|char| char.unwrap_or(char::REPLACEMENT_CHARACTER));
            return collect(&mut |sink| chars().filter(|char| *char != '\u{FEFF}').all(sink));
        }
        let controls = sample.iter().filter(|byte| matches!(byte, 0..=6 | 14..=26 | 28..=31)).count();
        if controls > 2 && controls * 20 > sample.len() {
            return Err(Error::new("expected text, found binary data").with_hint(AS_TEXT));
        }
        match simdutf8::compat::from_utf8(bytes) {
            Ok(text) => Ok(Cow::Borrowed(text)),
            // Cut off in the middle of a character.
            Err(error) if error.error_len().is_none() => {
                notes.push(CUT.to_owned());
                Ok(String::from_utf8_lossy(&bytes[..error.valid_up_to()]))
            }
            Err(_) => {
                notes.push("Some bytes are not UTF-8; they were read as Windows-1252.".to_owned());
                collect(&mut |sink| mixed_chars(bytes, sink))
            }
        }
    }
}

/// How two bytes make a unit of UTF-16.
type ByteOrder = fn([u8; 2]) -> u16;

/// The order, if `sample` has a byte order mark or is mostly ASCII between zero bytes.
fn utf16_order(sample: &[u8]) -> Option<ByteOrder> {
    let pairs = sample.as_chunks::<2>().0;
    let orders: [ByteOrder; 2] = [u16::from_le_bytes, u16::from_be_bytes];
    orders.into_iter().find(|to_unit| {
        let ascii = pairs.iter().filter(|pair| (9..127).contains(&to_unit(**pair))).count();
        pairs.first().is_some_and(|first| to_unit(*first) == 0xFEFF) || ascii * 2 > pairs.len()
    })
}

/// Takes what is UTF-8 as such, and every other byte as Windows-1252.
fn mixed_chars(bytes: &[u8], sink: &mut dyn FnMut(char) -> bool) -> bool {
    let decode =
        |byte: &u8| WINDOWS_1252.chars().nth(usize::from(byte.wrapping_sub(0x80))).unwrap_or(char::from(*byte));
    bytes
        .utf8_chunks()
        .all(|chunk| chunk.valid().chars().all(&mut *sink) && chunk.invalid().iter().map(decode).all(&mut *sink))
}

/// Gives each character of a text to a callback, for as long as that wants more.
type Characters<'a> = dyn FnMut(&mut dyn FnMut(char) -> bool) -> bool + 'a;

/// Runs `chars` twice, because text can grow past the limit by being decoded.
fn collect(chars: &mut Characters) -> Result<Cow<'static, str>, Error> {
    let mut size = 0;
    chars(&mut |char| {
        size += char.len_utf8();
        size <= MAX_BYTES
    });
    within_limit(size)?;
    let mut text = String::with_capacity(size);
    chars(&mut |char| {
        text.push(char);
        true
    });
    Ok(Cow::Owned(text))
}
