//! What the script of `segscope collect` prints: answers, each under a line that tells its call.
//!
//! Each answer is offered as if it were a file of its own. What went wrong is offered last, as a JSON document, so that
//! it is anonymised and shared like any other.

mod label;

use serde_json::{Value, json};

use super::offering::Offering;
use super::{Document, Kind, Outcome, Taker, clean, head};
use crate::note::{Note, NoteKind};
use label::{Call, Label, Line};

/// The first key of the document that lists the failed calls.
pub const RECORD_KEY: &str = "segscopeBundle";

/// The role of a call whose answer only told the script what to ask next.
const LOOKUP: &str = "lookup";
/// The role of a call that no verdict rests on.
const SPARE: &str = "spare";

/// Gives whether `paste` holds a bundle. If not, nothing was offered.
pub fn offer(paste: Document, take: &mut Taker, outcome: &mut Outcome) -> bool {
    // Clean JSON pays for no search.
    let is_json = super::is_bracketed(paste.text.trim_ascii());
    if is_json && label::lines(head(paste.text, clean::SAMPLE_BYTES)).is_empty() {
        return false;
    }
    let mut lines = label::lines(paste.text);
    if lines.is_empty() {
        return false;
    }
    let mut cleaned: Option<String> = None;
    if lines.iter().any(|line| line.is_prefixed) {
        for step in clean::STEPS {
            cleaned = step(cleaned.as_deref().unwrap_or(paste.text)).map(|edited| edited.text).or(cleaned);
        }
    }
    let text = cleaned.as_deref().unwrap_or(paste.text);
    if cleaned.is_some() {
        lines = label::lines(text);
    }
    Bundle { paste: Document { text, is_partial: false, ..paste }, take, outcome, failures: Vec::new() }.read(&lines);
    true
}

struct Bundle<'a, 'o> {
    paste: Document<'a>,
    take: &'a mut Taker<'o>,
    outcome: &'a mut Outcome,
    failures: Vec<Value>,
}

impl Bundle<'_, '_> {
    fn read(mut self, lines: &[Line]) {
        let text = self.paste.text;
        let start_of = |at: usize| lines.get(at).map_or(text.len(), |line| line.range.start);
        // `calls` counts those since a first line that no last line has closed.
        let (mut calls, mut is_whole) = (None, true);
        self.offer_other(&text[..start_of(0)]);
        for (at, line) in lines.iter().enumerate() {
            let below = &text[line.range.end..start_of(at + 1)];
            match line.label {
                Label::Start => is_whole &= calls.replace(0).is_none(),
                Label::End(count) => is_whole &= calls.take() == Some(count),
                Label::Call(_) => {
                    is_whole &= calls.is_some();
                    calls = calls.map(|calls| calls + 1);
                }
            }
            match line.label {
                // It may be cut off, and a part of it is worth less than none.
                Label::Call(call) if call.role == SPARE && at + 1 == lines.len() => {}
                Label::Call(call) => self.offer_answer(call, below.trim_ascii()),
                _ => self.offer_other(below),
            }
        }
        let is_whole = is_whole && calls.is_none();
        let record = format!(r#"{{"{RECORD_KEY}":1,"isWhole":{is_whole},"failures":{}}}"#, Value::from(self.failures));
        let record = Document { kind: Kind::Json, text: &record, ..self.paste };
        self.outcome.has_unread_parts |= (self.take)(&record, &mut self.outcome.notes) != Ok(true);
    }

    fn offer_answer(&mut self, call: Call, body: &str) {
        let (status, reason) = if !call.has_succeeded() {
            (call.status.to_owned(), body.strip_prefix("error:").unwrap_or(body).trim().to_owned())
        } else if body.is_empty() {
            (format!("{}-empty", call.status), String::new())
        } else if call.role == LOOKUP {
            return;
        } else {
            let lead_in = call.lead_in();
            let answer = Document { text: body, lead_in: &lead_in, ..self.paste };
            match Offering::new(answer, self.take).run(Outcome::default()) {
                Err(error) => (format!("{}-unread", call.status), error.message),
                Ok(read) => {
                    let is_cut = read.notes.iter().any(|note| matches!(note.kind, NoteKind::Cut | NoteKind::LostTail));
                    self.keep(read, &format!("`{} {}`", call.method, call.path()));
                    if !is_cut {
                        return;
                    }
                    (format!("{}-cut", call.status), String::new())
                }
            }
        };
        let (method, path, role) = (call.method, call.path(), call.role);
        let reason = head(&reason, 400);
        self.failures.push(json!({"method": method, "path": path, "role": role, "status": status, "reason": reason}));
    }

    /// Prose or further outputs, before or after a bundle.
    fn offer_other(&mut self, text: &str) {
        let text = without_lone_fence(text);
        if !text.trim_ascii().is_empty()
            && let Ok(read) =
                Offering::new(Document { text, ..self.paste }, self.take).amid_outputs().run(Outcome::default())
        {
            self.keep(read, "the text beside the bundle");
        }
    }

    /// A note's line numbers count from the start of its `part`.
    fn keep(&mut self, read: Outcome, part: &str) {
        self.outcome.has_unread_parts |= read.has_unread_parts;
        self.outcome.notes.extend(read.notes.into_iter().map(|note| match note.kind {
            NoteKind::Unread => Note { text: format!("In {part}: {}", note.text), ..note },
            _ => note,
        }));
    }
}

/// A fence around the bundle opens in the text before it, and closes in the text after it.
fn without_lone_fence(text: &str) -> &str {
    const FENCE: &str = "```";
    if text.matches(FENCE).count().is_multiple_of(2) {
        return text;
    }
    let closed = text.trim_ascii_start().strip_prefix(FENCE);
    closed
        .or_else(|| Some(text.rsplit_once(FENCE).filter(|(_, after)| !after.trim().contains('\n'))?.0))
        .unwrap_or(text)
}
