//! A bundle's record of itself: whether it is whole, and the calls that gave nothing to read.

use super::{Answer, Claim, Format, Intake, written_by};
use crate::format::{clip, code, plural};
use crate::note::{Note, NoteKind};
use crate::paste::Document;
use crate::paste::json::Json;
use crate::paste::transcript::RECORD_KEY;

/// One failure often repeats for every table.
const MOST_NOTES: usize = 8;

pub const FORMAT: Format = Format {
    id: "bundle-record",
    label: "bundle",
    views: &crate::View::ALL,
    detect: |glance| glance.has_key(RECORD_KEY),
    read,
    redact: written_by!(|aliases, document| Ok(vec![redacted(aliases, document)])),
};

struct Failure {
    method: String,
    path: String,
    role: String,
    status: String,
    reason: String,
}

fn read(document: &Document, intake: &mut Intake) -> Answer {
    let record = Json::parse(document.text)?;
    if !is_whole(record) {
        let text = "The bundle is cut off; some of its calls are missing. Collect it again, and keep all of its lines.";
        intake.notes.push(Note::unread(text));
    }
    let notes = failures(record).map(|failure| failure.note());
    let (unread, remarks): (Vec<_>, Vec<_>) = notes.partition(|note| note.kind == NoteKind::Unread);
    for (mut notes, what) in [(unread, "that a view needs failed"), (remarks, "that no view needs gave nothing")] {
        if notes.len() > MOST_NOTES {
            let total = Note::new(notes[0].kind, format!("In all, {} {what}.", plural(notes.len(), "call")));
            notes.splice(MOST_NOTES - 1.., [total]);
        }
        intake.notes.append(&mut notes);
    }
    Ok(Some(Claim::Plain))
}

fn is_whole(record: Json) -> bool {
    record.get("isWhole").and_then(Json::as_bool) == Some(true)
}

fn failures(record: Json) -> impl Iterator<Item = Failure> {
    record.get("failures").into_iter().flat_map(Json::items).map(|failure| {
        let text = |key| failure.get(key).map(|value| value.to_text().into_owned()).unwrap_or_default();
        let [method, path, role, status, reason] = ["method", "path", "role", "status", "reason"].map(text);
        Failure { method, path, role, status, reason }
    })
}

impl Failure {
    fn note(&self) -> Note {
        let told = format!("{} {}", code(&format!("{} {}", self.method, self.path)), self.outcome());
        let is_absent = matches!(&*self.status, "404" | "405");
        match &*self.role {
            // An answer that came was the script's reason to ask no further.
            "first-try" if !self.status.ends_with("-unread") && !self.status.ends_with("-cut") => {
                Note::remark(format!("{told}, so another call took its place."))
            }
            "if-present" if is_absent => Note::remark(format!("{told}: this release lacks it, or it does not apply.")),
            "spare" => Note::remark(format!("{told}. No verdict rests on it.")),
            _ => {
                let reason = match self.reason.trim_end_matches('.') {
                    "" => String::new(),
                    reason => format!(": {}", clip(reason, 200)),
                };
                Note::unread(format!("{told}{reason}.{}", self.next_step()))
            }
        }
    }

    fn outcome(&self) -> String {
        match self.status.split_once('-') {
            Some(("curl", number)) => format!("failed with curl's error {number}"),
            Some((status, "empty")) => format!("gave status {status} and an empty answer"),
            Some((status, "cut")) => format!("gave status {status} and an answer that is cut off"),
            Some((status, "not-json")) => format!("gave status {status} and an answer that is not JSON"),
            Some((status, _)) => format!("gave status {status} and an answer that could not be read"),
            None => format!("gave status {}", self.status),
        }
    }

    fn next_step(&self) -> &'static str {
        match &*self.status {
            "401" | "403" => " Set `AUTHORIZATION` or `CREDENTIALS` for a user who may read it, and collect again.",
            "curl-6" | "curl-7" => " Check the address in `CONTROLLER` or `ROUTER`.",
            "curl-28" => " Check the address, or raise `TIMEOUT`.",
            _ => "",
        }
    }
}

#[cfg(feature = "views")]
fn redacted(aliases: &mut crate::formats::redact::Aliases, document: &Document) -> String {
    use crate::formats::redact::vocabulary::{is_among, is_digits};

    /// The words of the script's own URLs, statuses and roles.
    const WORDS: &str = "GET POST version cluster info liveinstances zk ls getChildren CONFIGS PARTICIPANT instances \
        databases tables idealstate externalview schema size metadata debug pauseStatus consumingSegmentsInfo status \
        druid v1 v2 sql coordinator datasources loadstatus config duties rules indexer supervisor stats curl empty cut not \
        json unread needed lookup spare first try if present";
    let known = |text: &str| {
        let is_known = text.split('-').all(|word| is_among(word, WORDS) || word.len() <= 3 && is_digits(word));
        if is_known { text.to_owned() } else { String::new() }
    };
    let Ok(record) = Json::parse(document.text) else { return String::new() };
    let failures = failures(record).map(|Failure { method, path, role, status, .. }| {
        let (mut parts, mut before) = (Vec::new(), "");
        for part in path.split('?').next().unwrap_or_default().split('/').skip(1) {
            parts.push(match before {
                "tables" | "datasources" | "rules" | "supervisor" => aliases.table(part),
                "instances" => aliases.server(part),
                _ if is_among(part, WORDS) => part.to_owned(),
                _ => "-".to_owned(),
            });
            before = if is_among(before, "tables datasources rules supervisor instances") { "" } else { part };
        }
        let path = format!("/{}", parts.join("/"));
        serde_json::json!({"method": known(&method), "path": path, "role": known(&role), "status": known(&status)})
    });
    format!(
        r#"{{"{RECORD_KEY}":1,"isWhole":{},"failures":{}}}"#,
        is_whole(record),
        serde_json::Value::from_iter(failures)
    )
}
