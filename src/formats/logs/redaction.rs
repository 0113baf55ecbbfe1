//! A log under aliases: its warnings and errors, and the lines that other formats read. Of the rest, time and level.

use crate::catalogue;
use crate::formats::redact::{Aliases, Class};
use crate::formats::{Format, balance, ingestion, plan};
use crate::logs::named::{Named, Sort};
use crate::logs::{Entry, entry, is_logged, system_in, template};
use crate::paste::log::Level;
use crate::paste::{Document, offset_in};
use crate::time;
use crate::trace;

impl Format {
    /// Whether the redaction of a whole log writes what this reads of it.
    pub(crate) fn is_part_of_a_log(&self) -> bool {
        [
            plan::query_log::FORMAT,
            plan::request_log::FORMAT,
            ingestion::server_log::FORMAT,
            balance::queue_log::FORMAT,
            balance::run_log::FORMAT,
        ]
        .contains(self)
    }
}

/// Whether a Pinot broker or server wrote it for a query.
fn is_of_a_query(entry: &Entry) -> bool {
    !entry.is_request_line() && (entry.is_query_line() || entry.level.is_none() && entry.text.contains("requestId="))
}

impl Aliases {
    pub(super) fn log(&mut self, document: &Document) -> String {
        let (mut out, text) = (String::new(), document.text);
        let mut entries = entry::entries(text).peekable();
        while let Some(entry) = entries.next() {
            if entry.is_request_line() {
                out += &self.request_log(entry.text);
            } else if is_of_a_query(&entry) {
                // Such lines are written together, and a statement's further lines belong to it.
                while entries
                    .next_if(|next| {
                        is_of_a_query(next)
                            || !next.is_request_line() && !next.text.contains("requestId=") && !is_logged(next)
                    })
                    .is_some()
                {}
                let end = entries.peek().map_or(text.len(), |next| offset_in(text, next.text));
                out = self.query_log(&text[offset_in(text, entry.text)..end], out);
            } else {
                let unwrapped = entry.unwrapped();
                out += &self
                    .log_entry(&unwrapped.as_deref().and_then(|text| entry::entries(text).next()).unwrap_or(entry));
            }
        }
        out
    }

    fn log_entry(&mut self, entry: &Entry) -> String {
        let start = entry.time.map(|millis| time::iso(millis) + " ").unwrap_or_default();
        let level = format!("{:?}", entry.level.unwrap_or(Level::Error)).to_uppercase();
        let is_trouble = entry.level >= Some(Level::Warn)
            || entry.has_trace
            || catalogue::identify(template::telling(entry)).is_some();
        let queues = self.queue_log(entry.text) + &self.logged_run(entry.text).unwrap_or_default();
        if !is_trouble && entry.level.is_none() {
            return queues + &self.retry_log(&Document::new(crate::paste::Kind::Text, entry.text));
        }
        if !is_trouble || !queues.is_empty() {
            // A broker turns a query away at level INFO.
            let rejection = plan::query_log::REJECTIONS.into_iter().find(|words| entry.text.contains(words));
            let own =
                rejection.map_or_else(|| self.query_log(entry.body(), queues), |words| format!("Request {words}…"));
            return format!("{start}{level} {}\n", if own.is_empty() { "left out" } else { own.trim_end() });
        }
        if !is_logged(entry) {
            return String::new();
        }
        // The Ingestion view tells consumers apart by their thread, and finds their segment in the logger's name.
        let head = &entry.text[..offset_in(entry.text, entry.message)];
        let mut named = Named::default();
        named.see(head);
        let logger = named.of(Sort::Segment).first().map_or("logger".to_owned(), |segment| self.segment(segment));
        let thread = crate::paste::log::thread(head);
        let system = format!("{:?}", system_in(entry.text));
        let pool = if thread.starts_with("Helix") { "Helix" } else { &system };
        let thread = self.of(Class::Other, thread);
        let message = self.message_under(head, &trace::unfolded(entry.body()));
        format!("{start}{level} [{logger}] [{pool}-{thread}] {message}\n")
    }
}
