//! The parts of a paste that were not read: notes if something else was, and otherwise the error.

use super::clean::SAMPLE_BYTES;
use super::json::Cursor;
use super::{ReadError, first_line, head, log};
use crate::error::Position;
use crate::note::Note;
use crate::{Error, format};

const MOST_NOTES: usize = 5;

/// The most lines that unclaimed prose can have and still be only a remark.
const REMARK_LINES: usize = 3;

/// Why a part was not read, from the least telling reason to the most.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Skip {
    Remark,
    Unanswered,
    UnknownText,
    UnknownJson,
    Damaged,
    Refused,
}

/// Offsets here count from the start of the paste.
#[derive(Default)]
pub struct Skipped {
    noted: Vec<(Skip, ReadError)>,
    count: usize,
    most_telling: Option<(Skip, ReadError)>,
}

impl Skipped {
    /// For an unknown part, the error's message is its description. A quiet part gets no note.
    pub fn add(&mut self, skip: Skip, error: ReadError, is_quiet: bool) {
        if skip > Skip::Remark && !is_quiet {
            self.count += 1;
            if self.count <= MOST_NOTES {
                self.noted.push((skip, error.clone()));
            }
        }
        if self.most_telling.as_ref().is_none_or(|(known, _)| skip > *known) {
            self.most_telling = Some((skip, error));
        }
    }

    pub fn into_error(self, paste: &str) -> Error {
        let nothing = if paste.trim().is_empty() { "nothing" } else { "no data" };
        let (skip, error) = self.most_telling.unwrap_or((Skip::Remark, ReadError::new(0, nothing)));
        let message = match skip {
            Skip::Refused => error.message,
            Skip::Damaged => {
                format!("the JSON {}, and the rest of it is no known output", describe_damage(paste, &error))
            }
            _ => format!("expected a known output as JSON, a table, a plan or a log, found {}", error.message),
        };
        Error { source: None, position: Some(Position::of(paste, error.offset)), message, hint: error.hint }
    }

    pub fn add_notes(self, paste: &str, notes: &mut Vec<Note>) {
        for (skip, error) in self.noted {
            let Position { line, column } = Position::of(paste, error.offset);
            let what = match skip {
                Skip::Refused => format!("a part that could not be read: {}", error.message.trim_end_matches('.')),
                Skip::Damaged => format!("JSON that {} and is no known output", describe_damage(paste, &error)),
                Skip::Unanswered => error.message,
                _ => format!("{}, which is no known output", error.message),
            };
            let hint = error.hint.map(|hint| format!(" {hint}")).unwrap_or_default();
            notes.push(Note::unread(format!("Line {line}, column {column}: skipped {what}.{hint}")));
        }
        if self.count > MOST_NOTES {
            notes.push(Note::unread(format!("Skipped {} in all.", format::plural(self.count, "part"))));
        }
    }
}

/// What to make of unclaimed text, and whether it could be data for a view that this build lacks.
pub fn judge_text(text: &str) -> (Skip, bool) {
    let lines = || head(text, SAMPLE_BYTES).lines().filter(|line| !line.trim().is_empty());
    let data_lines = lines().filter(|line| looks_like_data(line)).count();
    let skip =
        if data_lines > REMARK_LINES || lines().any(is_from_a_program) { Skip::UnknownText } else { Skip::Remark };
    (skip, data_lines > 0 || lines().count() > REMARK_LINES)
}

/// Whether `line` is of a log, a stack trace or a failed call, however few of them there are.
fn is_from_a_program(line: &str) -> bool {
    const STARTS: [&str; 9] = [
        "curl: (",
        "wget: ",
        "Caused by: ",
        "Error from server",
        "error: ",
        "<html",
        "<!doctype",
        "<!DOCTYPE",
        "upstream connect error",
    ];
    let (line, logged) = (line.trim(), log::parse(line));
    let first_word = line.split(' ').next().unwrap_or_default();
    STARTS.iter().any(|start| line.starts_with(start))
        || logged.time.is_some() && logged.level.is_some()
        || first_word == "at" && line.contains(".java:")
        || first_word.contains('.') && ["Exception:", "Error:"].iter().any(|end| first_word.ends_with(end))
        || first_word.starts_with("HTTP/") && line.split(' ').nth(1).is_some_and(|code| code.starts_with(['4', '5']))
        || ["Unauthorized", "Forbidden", "Bad Gateway", "Service Unavailable"]
            .iter()
            .any(|status| line.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == ' ') == *status)
}

/// Whether `line` could be from a table, a log or a list of metrics.
fn looks_like_data(line: &str) -> bool {
    let line = line.trim();

    line.contains(['\t', '|', '│', '{'])
        || line.contains("   ")
        || line.contains("<td")
        || (!line.contains(' ') && !line.ends_with([',', ';']) && line.contains([',', ';', '_']))
        || log::parse(line).time.is_some()
}

pub fn describe_json(json: &str) -> String {
    let mut cursor = Cursor::new(json);
    if cursor.enter_array().is_ok() && cursor.peek() != Some(b'{') {
        return "a JSON list".to_owned();
    }
    match cursor.enter_object().and_then(|()| cursor.next_key()) {
        Ok(Some(key)) => format!("JSON that starts with the key `{}`", format::clip(&key, 40)),
        _ => "an empty JSON object".to_owned(),
    }
}

pub fn describe_text(text: &str) -> String {
    format!("text that starts with `{}`", excerpt(text))
}

fn describe_damage(paste: &str, error: &ReadError) -> String {
    match excerpt(&paste[paste.floor_char_boundary(error.offset)..]) {
        found if found.is_empty() || error.message.starts_with("EOF") => "is cut off here".to_owned(),
        found => format!("is damaged here ({}, found `{found}`)", error.message),
    }
}

fn excerpt(text: &str) -> String {
    format::clip(first_line(head(text, 256)).trim_end(), 40)
}
