//! What a reader is offered, and what it answers.

use serde::{Deserialize, Serialize};

/// How much of a document detection may look at.
const PREFIX_BYTES: usize = 16 * 1024;

/// One output found in a paste.
#[derive(Clone, Copy, Debug)]
pub struct Document<'a> {
    pub kind: Kind,
    /// The document's range of the paste, or its repaired copy.
    pub text: &'a str,
    /// Its end was cut off, or parts were left out with `...`: what is absent from it may still exist.
    pub is_partial: bool,
    /// The lines just before it, which often hold the command that produced it.
    pub lead_in: &'a str,
    /// The file's name, or the label of a paste.
    pub name: &'a str,
    /// Which paste of the case it is from.
    pub paste: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// One object or array. Not yet checked when it is the whole paste: checking would cost clean input a pass.
    Json,
    /// Many flat objects or arrays, one on each line.
    JsonLines,
    /// Lines: a table, an indented tree, a log, SQL or prose, often mixed. Readers take the lines they know.
    Text,
}

impl<'a> Document<'a> {
    pub fn new(kind: Kind, text: &'a str) -> Document<'a> {
        Document { kind, text, is_partial: false, lead_in: "", name: "", paste: 0 }
    }

    /// The start of the document, for telling its format without reading all of it.
    pub fn prefix(&self) -> &'a str {
        &self.text[..self.text.floor_char_boundary(PREFIX_BYTES)]
    }

    /// The last line above it that is neither blank nor a fence, where the call that it answers would stand.
    #[cfg(any(feature = "diagnostics", feature = "routing"))]
    pub(crate) fn line_above(&self) -> &'a str {
        self.lead_in.lines().rfind(|line| !line.trim().is_empty() && !line.starts_with("```")).unwrap_or_default()
    }
}

/// Why a recognised document could not be read.
#[derive(Clone, Debug, PartialEq)]
pub struct ReadError {
    /// Bytes from the start of the document.
    pub offset: usize,
    pub message: String,
    /// The command that produces good input.
    pub hint: Option<String>,
    /// The JSON itself is damaged, so repair may help.
    pub is_syntax: bool,
}

impl ReadError {
    pub fn new(offset: usize, message: impl Into<String>) -> ReadError {
        ReadError { offset, message: message.into(), hint: None, is_syntax: false }
    }

    pub fn syntax(offset: usize, message: impl Into<String>) -> ReadError {
        ReadError { is_syntax: true, ..ReadError::new(offset, message) }
    }

    pub fn with_hint(self, hint: impl Into<String>) -> ReadError {
        ReadError { hint: Some(hint.into()), ..self }
    }
}

/// One paste and what was recognised in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct PasteSummary {
    pub name: String,
    /// The size after decompression.
    pub bytes: usize,
    pub contents: Vec<String>,
}
