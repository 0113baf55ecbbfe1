//! Reading a large state or placement while it arrives, without ever holding all of it.

use super::Case;
use crate::formats::{Bulk, Format, Intake, PieceReader, Taken};
use crate::note::Note;
use crate::paste::ending::Ending;
use crate::paste::json::Cursor;
use crate::paste::{self, Document, Kind, Outcome};

/// The format is told from this much.
const OPENING_BYTES: usize = 64 << 10;
/// No member is this long, so text that is still unread by then is damaged.
const MOST_UNREAD: usize = 4 << 20;

/// The paste is not one clean document of a bulk format. It must be given to [`Case::add`], which says what is wrong.
#[derive(Debug, PartialEq)]
pub(crate) struct NotInPieces;

pub(crate) struct Inflow {
    name: String,
    size: usize,
    arrived: usize,
    unread: Vec<u8>,
    open: Option<Open>,
}

struct Open {
    format: &'static Format,
    read: PieceReader,
    /// As it stood where `unread` starts.
    cursor: Cursor<'static>,
}

impl Inflow {
    /// `None` if the case has to keep a paste of this size, or must refuse it.
    pub fn new(case: &Case, name: &str, size: usize) -> Option<Inflow> {
        let name = paste::shown_name(name).into_owned();
        let inflow = Inflow { name, size, arrived: 0, unread: Vec::new(), open: None };
        (case.copies.would_drop(size) && size <= paste::MAX_BYTES).then_some(inflow)
    }

    /// Tells whether this was the last piece, with which the paste has been added to `case`.
    pub fn push(&mut self, case: &mut Case, piece: &[u8]) -> Result<bool, NotInPieces> {
        self.unread.extend_from_slice(piece);
        self.arrived += piece.len();
        let is_last = self.arrived >= self.size;
        if !is_last && self.unread.len() < OPENING_BYTES {
            return Ok(false);
        }
        // After a comma no character or number is cut in two, and no document can seem to have ended.
        let end = if is_last { Some(self.unread.len()) } else { memchr::memrchr(b',', &self.unread).map(|at| at + 1) };
        let text = simdutf8::basic::from_utf8(&self.unread[..end.ok_or(NotInPieces)?]).map_err(|_| NotInPieces)?;
        let document = Document { name: &self.name, paste: case.pastes.len(), ..Document::new(Kind::Json, text) };
        let (mut open, mut cursor) = match self.open.take() {
            Some(open) => {
                let cursor = open.cursor.moved_to(text);
                (open, cursor)
            }
            None => Open::at_start(&document).ok_or(NotInPieces)?,
        };
        let mut intake = Intake { models: case.models(), format: open.format, notes: Vec::new() };
        match (open.read)(&document, &mut cursor, &mut intake) {
            Ok(Some(claim)) => {
                let notes: Vec<Note> = intake.notes;
                let taken = Taken::new(open.format, claim, Ending::of(&document, &notes));
                let mut contents = Vec::new();
                case.record(&[taken], &mut contents);
                case.copies.drop_all();
                case.close(&self.name, Outcome { bytes: self.size, notes, ..Outcome::default() }, contents);
                Ok(true)
            }
            Err(error) if error.is_syntax && !is_last && cursor.rest().len() <= MOST_UNREAD => {
                let read = cursor.offset();
                open.cursor = cursor.moved_to("");
                self.open = Some(open);
                self.unread.drain(..read);
                Ok(false)
            }
            _ => Err(NotInPieces),
        }
    }
}

impl Open {
    fn at_start<'a>(document: &Document<'a>) -> Option<(Open, Cursor<'a>)> {
        let bulk = Bulk::of(&Document { text: document.text.trim_ascii_start(), ..*document })?;
        let mut cursor = Cursor::new(document.text);
        cursor.enter_object().or_else(|_| cursor.enter_array()).ok()?;
        Some((Open { format: bulk.format, read: (bulk.open)(), cursor: Cursor::new("") }, cursor))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::Options;
    use crate::time::{DAY, iso};

    fn state() -> Value {
        let map = |at: usize| {
            let failed = if at % 701 == 3 { "ERROR" } else { "ONLINE" };
            (format!("größe,}}_{at}"), json!({format!("Server_a{}_1", at % 7): failed, "Server_b_1": "ONLINE"}))
        };
        let side = |segments| Value::Object((0..segments).map(map).collect());
        json!({"OFFLINE": side(3000), "REALTIME": side(2000)})
    }

    fn placement() -> String {
        let row = |kind: &str, server: &str, item: &str, n: i64| {
            format!(r#"{{"kind":"{kind}","server":"{server}","item":"{item}","n":{n},"max_size":90000000}}"#)
        };
        let mut rows: Vec<String> = (0..5).map(|at| row("H", &format!("h{at}:1"), "hot", 0)).collect();
        for day in 0..1500 {
            let id = format!("é}},{{_{}_{}_v_{}", iso(day * DAY), iso((day + 1) * DAY), day % 3 + 1);
            rows.push(row("S", "é},{", &id, 1000 + day));
            rows.extend((day != 40).then(|| row("R", &format!("h{}:1", day % 4), &id, 1)));
        }
        rows.insert(2000, r#"{"item":"no id","kind":"R","server":"h1:1"}"#.to_owned());
        format!("[{}]", rows.join(","))
    }

    fn in_pieces(case: &mut Case, bytes: &[u8], step: usize) -> Result<bool, NotInPieces> {
        let mut inflow = Inflow { size: bytes.len(), ..Inflow::new(case, "external.json", 1 << 25).unwrap() };
        bytes.chunks(step).try_fold(false, |_, piece| inflow.push(case, piece))
    }

    fn report(case: &Case) -> Value {
        serde_json::to_value(case.full_report(&Options::new()).unwrap()).unwrap()
    }

    fn whole(mut case: Case, bytes: &[u8]) -> Value {
        case.add("external.json", bytes).unwrap();
        report(&case)
    }

    #[test]
    fn pieces_of_any_size_give_the_report_of_the_whole() {
        for text in [
            state().to_string(),
            format!("\n{:#}\r\n", state()),
            placement(),
            placement().replace("},{\"k", "},\n {\"k"),
        ] {
            let expected = whole(Case::new(), text.as_bytes());
            assert_eq!(expected["verdict"]["tone"], if text.starts_with('[') { "error" } else { "warning" });
            for step in [1, 4099, 65_536, 70_001, text.len() - 1, text.len()] {
                let mut case = Case::new();
                assert_eq!(in_pieces(&mut case, text.as_bytes(), step), Ok(true));
                assert_eq!(report(&case), expected, "{step}");
            }
        }
    }

    #[test]
    fn what_is_not_one_clean_document_leaves_no_trace() {
        for text in [state().to_string(), placement()] {
            let (bytes, middle) = (text.as_bytes(), text.len() / 2);
            let damaged = [
                bytes[..bytes.len() - 1].to_vec(),
                bytes[..middle].to_vec(),
                [bytes, b"\n", bytes].concat(),
                [bytes, b",", &bytes[1..]].concat(),
                [bytes, b"\nthat is all"].concat(),
                [&bytes[..middle], b"\"\n", &bytes[middle..]].concat(),
                [&bytes[..middle], b"\xFF", &bytes[middle..]].concat(),
            ];
            for (bytes, step) in damaged.iter().flat_map(|bytes| [(bytes, 9973), (bytes, text.len())]) {
                let mut case = Case::new();
                assert_eq!(in_pieces(&mut case, bytes, step), Err(NotInPieces));
                assert!(case.pastes().is_empty());
                assert_eq!(whole(case, bytes), whole(Case::new(), bytes));
            }
        }
    }

    #[test]
    fn a_paste_that_may_be_anonymised_is_kept_whole() {
        assert!(Inflow::new(&Case::new(), "a", 1 << 20).is_none());
        assert!(Inflow::new(&Case::keeping_pastes(), "a", 1 << 25).is_none());
    }
}
