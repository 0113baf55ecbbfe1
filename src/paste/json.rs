//! Reading JSON in place: a [`Cursor`] streams over large or deep documents, a [`Json`] looks things up in small ones.
//!
//! serde_json checks the values. Derived deserializers are not used: they recurse, refuse a whole
//! document for one odd field.

use std::borrow::Cow;

use serde::de::IgnoredAny;

use super::{ReadError, escape};

/// One well-formed JSON value, as its text. A lookup in a value of another type finds nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Json<'a> {
    pub text: &'a str,
    /// Bytes from the start of the document.
    pub offset: usize,
}

impl<'a> Json<'a> {
    /// # Errors
    /// `text` is not exactly one JSON value.
    pub fn parse(text: &'a str) -> Result<Json<'a>, ReadError> {
        let mut cursor = Cursor::new(text);
        let value = cursor.value()?;
        cursor.finish().map(|()| value)
    }

    pub fn cursor(self) -> Cursor<'a> {
        Cursor { base: self.offset, ..Cursor::new(self.text) }
    }

    pub fn is_object(self) -> bool {
        self.text.starts_with('{')
    }

    pub fn is_array(self) -> bool {
        self.text.starts_with('[')
    }

    pub fn is_null(self) -> bool {
        self.text == "null"
    }

    pub fn entries(self) -> impl Iterator<Item = (Cow<'a, str>, Json<'a>)> {
        let mut cursor = self.cursor();
        let is_object = cursor.enter_object().is_ok();
        std::iter::from_fn(move || Some((is_object.then(|| cursor.next_key())?.ok()??, cursor.value().ok()?))).fuse()
    }

    pub fn items(self) -> impl Iterator<Item = Json<'a>> {
        let mut cursor = self.cursor();
        let is_array = cursor.enter_array().is_ok();
        std::iter::from_fn(move || (is_array && cursor.next_item().ok()?).then(|| cursor.value().ok())?).fuse()
    }

    /// The member `key`, unless it is absent or null. Each call scans; use [`Json::entries`] for many keys.
    pub fn get(self, key: &str) -> Option<Json<'a>> {
        self.entries().find(|(known, _)| known == key).map(|(_, value)| value).filter(|value| !value.is_null())
    }

    pub fn at(self, path: &[&str]) -> Option<Json<'a>> {
        path.iter().try_fold(self, |value, key| value.get(key))
    }

    pub fn as_str(self) -> Option<Cow<'a, str>> {
        // Checked first, because an error is costly to word.
        if self.text.starts_with('"') { self.cursor().string().ok() } else { None }
    }

    /// A string's contents, or any other value as it was written.
    pub fn to_text(self) -> Cow<'a, str> {
        self.as_str().unwrap_or(Cow::Borrowed(self.text))
    }

    /// Also takes a number written as a string, as consoles and ZooKeeper records do.
    pub fn as_i64(self) -> Option<i64> {
        let whole =
            || self.as_f64().filter(|value| value.fract() == 0.0 && value.abs() < 9e15).map(|value| value as i64);
        self.text.trim_matches('"').parse().ok().or_else(whole)
    }

    /// As [`Json::as_i64`], for a count or another narrower type.
    pub(crate) fn as_whole<Whole: TryFrom<i64>>(self) -> Option<Whole> {
        self.as_i64()?.try_into().ok()
    }

    pub fn as_f64(self) -> Option<f64> {
        crate::format::parse_number(self.text.trim_matches('"'))
    }

    pub fn as_bool(self) -> Option<bool> {
        let word = self.text.trim_matches('"');
        [true, false].into_iter().find(|value| word.eq_ignore_ascii_case(if *value { "true" } else { "false" }))
    }

    /// The error "`path` should be `expected`, but it is a string".
    pub fn mismatch(self, path: &str, expected: &str) -> ReadError {
        let found = match self.text.as_bytes().first() {
            Some(b'{') => "an object",
            Some(b'[') => "a list",
            Some(b'"') => "a string",
            Some(b't' | b'f' | b'n') => self.text,
            _ => "a number",
        };
        ReadError::new(self.offset, format!("`{path}` should be {expected}, but it is {found}"))
    }
}

/// A pull reader. It never recurses, so nesting costs the caller's own stack of open containers and nothing more.
///
/// Every method fails with a syntax error if the text is not what it asks for; [`Cursor::peek`] tells what comes next.
#[derive(Clone, Debug)]
pub struct Cursor<'a> {
    text: &'a str,
    at: usize,
    base: usize,
    /// A container was just entered, so no comma comes before the next member.
    is_at_start: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Cursor<'a> {
        Cursor { text, at: 0, base: 0, is_at_start: false }
    }

    /// Bytes from the start of the document.
    pub fn offset(&self) -> usize {
        self.base + self.at
    }

    /// The text not yet read.
    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// At the start of `text`, which goes on from where this one stands.
    #[cfg(any(feature = "full", all(test, feature = "views")))]
    pub(crate) fn moved_to<'b>(&self, text: &'b str) -> Cursor<'b> {
        Cursor { is_at_start: self.is_at_start, ..Cursor::new(text) }
    }

    /// As [`Cursor::finish`], for a document that has closed: no further piece of text can mend the error.
    #[cfg(feature = "routing")]
    pub(crate) fn finish_for_good(&mut self) -> Result<(), ReadError> {
        self.finish().map_err(|error| ReadError { is_syntax: false, ..error })
    }

    /// Steps over a value that the caller has recognised at the start of [`Cursor::rest`].
    pub fn advance(&mut self, bytes: usize) {
        self.at += bytes;
    }

    /// Skips white space and gives the first byte of what follows.
    #[inline]
    pub fn peek(&mut self) -> Option<u8> {
        let bytes = self.text.as_bytes();
        while let Some(b' ' | b'\n' | b'\r' | b'\t') = bytes.get(self.at) {
            self.at += 1;
        }
        bytes.get(self.at).copied()
    }

    pub fn enter_object(&mut self) -> Result<(), ReadError> {
        self.expect(b'{', "an object").map(|()| self.is_at_start = true)
    }

    pub fn enter_array(&mut self) -> Result<(), ReadError> {
        self.expect(b'[', "a list").map(|()| self.is_at_start = true)
    }

    /// The next key of the open object, or `None` after closing it.
    #[inline]
    pub fn next_key(&mut self) -> Result<Option<Cow<'a, str>>, ReadError> {
        if !self.next_member(b'}', "`,` or `}`")? {
            return Ok(None);
        }
        let key = self.string()?;
        self.expect(b':', "`:`").map(|()| Some(key))
    }

    /// Whether the open list has another item. Closes it if not.
    #[inline]
    pub fn next_item(&mut self) -> Result<bool, ReadError> {
        self.next_member(b']', "`,` or `]`")
    }

    #[inline]
    pub fn string(&mut self) -> Result<Cow<'a, str>, ReadError> {
        if self.peek() != Some(b'"') {
            return Err(self.unexpected("a string"));
        }
        let inside = &self.text[self.at + 1..];
        // A line feed in a string is a terminal's: it must be an error, so that the string gets repaired.
        match memchr::memchr3(b'"', b'\\', b'\n', inside.as_bytes()) {
            Some(end) if inside.as_bytes()[end] == b'"' => {
                self.at += end + 2;
                Ok(Cow::Borrowed(&inside[..end]))
            }
            _ => self.escaped_string().map(Cow::Owned),
        }
    }

    fn escaped_string(&mut self) -> Result<String, ReadError> {
        let raw = self.value()?.text;
        Ok(escape::unescape(&raw[1..raw.len() - 1]))
    }

    /// Checks and steps over the next value, whatever its size or depth.
    pub fn value(&mut self) -> Result<Json<'a>, ReadError> {
        self.peek();
        let (rest, offset) = (self.rest(), self.offset());
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        values.next().ok_or_else(|| self.unexpected("a value"))?.map_err(|error| syntax_error(rest, offset, &error))?;
        self.at += values.byte_offset();
        Ok(Json { text: &rest[..values.byte_offset()], offset })
    }

    /// Checks that nothing but white space is left.
    pub fn finish(&mut self) -> Result<(), ReadError> {
        self.peek().map_or(Ok(()), |_| Err(self.unexpected("the end of the JSON")))
    }

    #[inline]
    fn next_member(&mut self, close: u8, expected: &str) -> Result<bool, ReadError> {
        let is_first = std::mem::take(&mut self.is_at_start);
        if self.peek() == Some(close) {
            self.at += 1;
            return Ok(false);
        }
        if is_first { Ok(true) } else { self.expect(b',', expected).map(|()| true) }
    }

    #[inline]
    fn expect(&mut self, byte: u8, expected: &str) -> Result<(), ReadError> {
        if self.peek() != Some(byte) {
            return Err(self.unexpected(expected));
        }
        self.at += 1;
        Ok(())
    }

    #[cold]
    fn unexpected(&self, expected: &str) -> ReadError {
        let found = self.rest().chars().next().map_or("the end".to_owned(), |found| format!("`{found}`"));
        ReadError::syntax(self.offset(), format!("expected {expected}, found {found}"))
    }
}

#[cold]
fn syntax_error(text: &str, offset: usize, error: &serde_json::Error) -> ReadError {
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let message = error.to_string();
    let message = message.split(" at line ").next().unwrap_or_default();
    ReadError::syntax(offset + line_start + error.column().saturating_sub(1), message)
}

/// `text` as a JSON string, for configuration that the user will copy.
pub fn quote(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}
