//! Offers the documents of one paste in order, and keeps account of what was read, repaired and skipped.

use super::edited::Edited;
use super::find::{self, Finder, Form, Found, Placement};
use super::json::Json;
use super::rejoin::rejoin;
use super::repair::{Damage, Damages, pinpoint};
use super::shell;
use super::shortened::is_shortened;
use super::skipped::{self, Skip, Skipped};
use super::{Document, Kind, Outcome, ReadError, Taker, clean, collected, ending, offset_in, unwrap};
use crate::Error;
use crate::note::Note;

/// How many times text may be wrapped in other text. It bounds the recursion between the methods below.
const MOST_WRAPPINGS: usize = 4;

/// After this many unclaimed bits of JSON inside the lines of one text, they are taken to be its cells.
const MOST_MENTIONS: usize = 256;

const LEAD_IN_LINES: usize = 8;
const LEAD_IN_BYTES: usize = 4096;

pub struct Offering<'a, 'o> {
    /// The whole paste.
    paste: Document<'a>,
    take: &'a mut Taker<'o>,
    outcome: Outcome,
    claims: usize,
    damages: Damages,
    skipped: Skipped,
    /// The answer to offering the whole paste as JSON.
    first_answer: Option<(usize, Option<ReadError>)>,
}

/// A text that is searched: the paste, or something made from a part of it.
#[derive(Clone, Copy)]
struct Scope<'a> {
    text: &'a str,
    /// Turns an offset in `text` into one in the paste.
    locate: &'a dyn Fn(usize) -> usize,
    damages: Damages,
    is_partial: bool,
    lead_in: &'a str,
    wrappings: usize,
    /// Nothing here is worth a note if it is unknown.
    is_quiet: bool,
}

impl<'a, 'o> Offering<'a, 'o> {
    pub fn new(paste: Document<'a>, take: &'a mut Taker<'o>) -> Offering<'a, 'o> {
        Offering {
            paste,
            take,
            outcome: Outcome::default(),
            claims: 0,
            damages: Damages::default(),
            skipped: Skipped::default(),
            first_answer: None,
        }
    }

    /// For a part of a paste that has outputs elsewhere, so this one need hold none.
    #[cfg(feature = "routing")]
    pub fn amid_outputs(self) -> Self {
        Offering { claims: 1, ..self }
    }

    pub fn run(mut self, outcome: Outcome) -> Result<Outcome, Error> {
        self.outcome = outcome;
        let Document { text, is_partial, lead_in, .. } = self.paste;
        let whole = text.trim_ascii();
        // Clean JSON goes to its reader unseen.
        if super::is_bracketed(whole) {
            match self.ask(Document { kind: Kind::Json, text: whole, ..self.paste }) {
                Ok(true) => return Ok(self.outcome),
                answer => self.first_answer = Some((whole.len(), answer.err())),
            }
        }
        if super::IS_CORE {
            return self.plain_text();
        }
        if memchr::memmem::find(text.as_bytes(), b"\0\n\0").is_some() {
            self.outcome.notes.push(Note::unread("Lines in UTF-16 were added to this text, and were not read."));
        }
        let damages = Damages::default();
        let scope =
            Scope { text, locate: &|offset| offset, damages, is_partial, lead_in, wrappings: 0, is_quiet: false };
        self.clean(scope, &clean::STEPS);
        self.finish()
    }

    /// Offers the paste as it stands, if the steps below would leave it so.
    fn plain_text(mut self) -> Result<Outcome, Error> {
        let whole = self.paste.text;
        let is_plain = !find::may_find(whole) && !clean::may_change(whole) && !is_shortened(whole);
        let text = from_first_content(whole).filter(|text| is_plain && rejoin(text).is_none());
        match text.map(|text| self.ask(Document { text, ..self.paste })) {
            Some(Ok(true)) => Ok(self.outcome),
            _ => Err(Error::new("expected one clean output")),
        }
    }

    fn clean(&mut self, scope: Scope, steps: &[fn(&str) -> Option<Edited>]) {
        let Some((step, later)) = steps.split_first() else { return self.search(scope) };
        match step(scope.text) {
            Some(cleaned) => {
                let locate = &|offset| (scope.locate)(cleaned.source_of(offset));
                self.clean(Scope { text: &cleaned.text, locate, ..scope }, later);
            }
            None => self.clean(scope, later),
        }
    }

    fn search(&mut self, scope: Scope) {
        let mut finder = Finder::new(scope.text);
        let (mut text_start, mut last_output, mut mentions) = (0, 0, Vec::new());
        let mut is_in_fence = false;
        let lead_in = |from: usize, to: usize| match last_lines(&scope.text[from..to]) {
            "" if from == 0 => scope.lead_in,
            lines => lines,
        };
        loop {
            let mut found = finder.next();
            if let Some(mention) = found.take_if(|found| found.placement == Placement::InLine) {
                mentions.push(mention);
                continue;
            }
            let text_end = found.as_ref().map_or(scope.text.len(), |found| found.range.start);
            self.text(Scope { lead_in: lead_in(last_output, text_start), ..scope }, &scope.text[text_start..text_end]);
            let mut misses = 0;
            for mention in mentions.drain(..) {
                if misses < MOST_MENTIONS {
                    let (claims, lead_in) = (self.claims, lead_in(last_output, mention.range.start));
                    self.found(Scope { lead_in, ..scope }, mention);
                    misses += usize::from(self.claims == claims);
                }
            }
            let Some(found) = found else { break };
            text_start = found.range.end;
            if matches!(found.form, Form::Fence) {
                is_in_fence = !is_in_fence;
            } else {
                self.found(Scope { lead_in: lead_in(last_output, text_end), ..scope }, found);
                last_output = text_start;
            }
        }
        // Too little of a further output to be found.
        if text_start > 0
            && matches!(scope.text[text_start..].trim_ascii().as_bytes(), [b'{' | b'['] | [b'{' | b'[', b'"', ..])
        {
            self.damages.add(Damage::EndCut);
        }
        if is_in_fence && !scope.text[text_start..].trim().is_empty() && !self.damages.has(Damage::EndCut) {
            self.damages.add(Damage::OpenFence);
        }
        if let Some(error) = finder.first_error {
            self.skip(Scope { is_quiet: true, ..scope }, Skip::Damaged, error);
        }
    }

    fn found(&mut self, scope: Scope, found: Found) {
        // A log line may end in JSON of many lines, such as a task's spec.
        let before = last_lines(&scope.text[..found.range.start]).lines().next_back().unwrap_or_default();
        let is_logged =
            || !scope.text[..found.range.start].ends_with('\n') && super::log::parse(before).level.is_some();
        let is_quiet = scope.is_quiet || found.placement != Placement::Apart || is_logged();
        let scope = Scope { damages: scope.damages.union(found.damages), is_quiet, ..scope };
        let part = &scope.text[found.range];
        match found.form {
            Form::Fence | Form::Cell => {}
            Form::Json => self.json(scope, part, None),
            Form::JsonLines => self.json_lines(scope, part),
            Form::Wrapped(inner) => self.wrapped(scope, &inner),
            Form::Repaired(repaired) => {
                let (mut repaired, error) = *repaired;
                let is_end_whole = !(scope.is_partial || repaired.is_open_ended || scope.damages.has(Damage::EndCut));
                let length = repaired.json.text.trim_ascii_end().len();
                repaired.json.truncate(length);
                // See `Document::is_cut_before`.
                repaired.json.text.extend((is_end_whole && scope.damages.loses_data()).then_some('\n'));
                let error = error.map(|error| ReadError { offset: (scope.locate)(error.offset), ..error });
                let locate = &|offset| (scope.locate)(repaired.json.source_of(offset));
                let is_partial = scope.is_partial || repaired.is_open_ended;
                let text = &repaired.json.text;
                self.json(Scope { text, locate, is_partial, ..scope }, text.trim_ascii_start(), error);
            }
        }
    }

    fn wrapped(&mut self, scope: Scope, inner: &Edited) {
        if scope.wrappings < MOST_WRAPPINGS {
            let locate = &|offset| (scope.locate)(inner.source_of(offset));
            self.search(Scope { text: &inner.text, locate, wrappings: scope.wrappings + 1, ..scope });
        }
    }

    /// `damage` is the syntax error that was repaired, at its offset in the paste.
    fn json(&mut self, scope: Scope, json: &str, damage: Option<ReadError>) {
        if self.offer_part(scope, Kind::Json, json)
            || self.collected(scope, Kind::Json, json)
            || self.look_inside(scope, json)
        {
            return;
        }
        self.outcome.has_unread_parts = true;
        // What is left of a row or an output may be too little to tell what it was.
        if scope.damages.has(Damage::EndCut) && !scope.is_quiet {
            self.damages.add(Damage::EndCut);
        }
        match damage.filter(|_| self.claims == 0 && !scope.is_quiet) {
            Some(error) => self.skip(Scope { locate: &|offset| offset, ..scope }, Skip::Damaged, error),
            None => self.skip(
                scope,
                Skip::UnknownJson,
                ReadError::new(offset_in(scope.text, json), skipped::describe_json(json)),
            ),
        }
    }

    /// Searches an unknown envelope, such as a log record or a list of responses, for the outputs that it carries.
    fn look_inside(&mut self, scope: Scope, json: &str) -> bool {
        if scope.wrappings >= MOST_WRAPPINGS {
            return false;
        }
        let (claims, mut misses) = (self.claims, 0);
        let envelope = Json { text: json, offset: offset_in(scope.text, json) };
        let inner = Scope { is_quiet: true, wrappings: scope.wrappings + 1, ..scope };
        let mut unknown = Vec::new();
        for value in envelope.entries().map(|(_, value)| value).chain(envelope.items()) {
            let before = self.claims;
            if value.text.starts_with('"') && value.text.contains("\\\"") {
                let text = unwrap::unescape(scope.text, value.offset + 1).0;
                self.wrapped(Scope { damages: scope.damages.with(Damage::Escaped), ..inner }, &text);
            } else if value.is_object() && envelope.is_array() {
                self.json(Scope { wrappings: MOST_WRAPPINGS, ..inner }, value.text, None);
                unknown.extend((self.claims == before).then_some(value));
            }
            misses += usize::from(self.claims == before);
            if misses > MOST_MENTIONS {
                break;
            }
        }
        // Beside outputs, an item that is none may be the answer of a call that failed.
        let has_output = self.claims > claims;
        for item in unknown.into_iter().filter(|_| has_output) {
            self.skip(scope, Skip::UnknownJson, ReadError::new(item.offset, skipped::describe_json(item.text)));
        }
        has_output
    }

    /// Searches the log that a collector's export holds, and gives whether anything in it was claimed.
    fn collected(&mut self, scope: Scope, kind: Kind, export: &str) -> bool {
        let Some((log, losses)) = collected::log(kind, export) else { return false };
        let (claims, start) = (self.claims, offset_in(scope.text, export));
        let locate = &|offset: usize| (scope.locate)(start + offset.min(export.len()));
        self.wrapped(Scope { text: export, locate, is_partial: scope.is_partial || !losses.is_empty(), ..scope }, &log);
        self.outcome.notes.extend(losses.into_iter().filter(|_| self.claims > claims));
        self.claims > claims
    }

    fn json_lines(&mut self, scope: Scope, lines: &str) {
        if self.offer_part(scope, Kind::JsonLines, lines) || self.collected(scope, Kind::JsonLines, lines) {
            return;
        }
        let claims = self.claims;
        // They may be small outputs after all.
        for (index, line) in lines.lines().map(str::trim_ascii).filter(|line| line.starts_with(['{', '['])).enumerate()
        {
            if index >= MOST_MENTIONS && self.claims == claims {
                break;
            }
            self.json(Scope { is_quiet: scope.is_quiet || (index > 0 && self.claims == claims), ..scope }, line, None);
        }
    }

    fn text(&mut self, scope: Scope, text: &str) {
        let Some(text) = from_first_content(text) else { return };
        if self.collected(scope, Kind::Text, text) {
            return;
        }
        let damages = if is_shortened(text) { scope.damages.with(Damage::Shortened) } else { scope.damages };
        let (scope, mut edited) = (Scope { damages, ..scope }, rejoin(text));
        let damages = if edited.is_some() { scope.damages.with(Damage::WrappedText) } else { scope.damages };
        // Only the end of the paste can be a cut, so a line that a fence or JSON ends gets its line break.
        if offset_in(scope.text, text) + text.len() < scope.text.len() && ending::open_line(text).is_some() {
            let ended = edited.get_or_insert_default();
            ended.text.push_str(if ended.text.is_empty() { text } else { "" });
            ended.text.push('\n');
        }
        let is_known = match edited {
            Some(joined) => {
                let locate = &|offset| (scope.locate)(offset_in(scope.text, text) + joined.source_of(offset));
                self.offer_part(Scope { text: &joined.text, locate, damages, ..scope }, Kind::Text, &joined.text)
            }
            None => self.offer_part(scope, Kind::Text, text),
        };
        if is_known {
            return;
        }
        let (skip, could_be_data) = skipped::judge_text(text);
        self.outcome.has_unread_parts |= could_be_data;
        let content = text.trim_start();
        let is_followed = offset_in(scope.text, text) + text.len() < scope.text.len();
        if let Some(call) = shell::unanswered_call(text, is_followed).filter(|_| skip == Skip::Remark) {
            // The command is not quoted, since it may hold a password.
            let error = ReadError::new(offset_in(scope.text, call), "a `curl` call that has no readable answer");
            return self.skip(scope, Skip::Unanswered, error);
        }
        self.skip(scope, skip, ReadError::new(offset_in(scope.text, content), skipped::describe_text(content)));
    }

    /// Gives whether a reader knew the format, whether or not it could use the document.
    fn offer_part(&mut self, scope: Scope, kind: Kind, text: &str) -> bool {
        let is_partial = scope.is_partial || scope.damages.loses_data();
        let is_whole_paste = |(length, _): &mut (usize, _)| {
            kind == Kind::Json && *length == text.len() && text == self.paste.text.trim_ascii()
        };
        let answer = match self.first_answer.take_if(is_whole_paste) {
            Some((_, error)) => error.map_or(Ok(false), Err),
            None => self.ask(Document { kind, text, is_partial, lead_in: scope.lead_in, ..self.paste }),
        };
        match answer {
            Ok(false) => return false,
            Ok(true) => self.damages = self.damages.union(scope.damages),
            Err(error) => {
                let offset = offset_in(scope.text, text) + error.offset.min(text.len());
                let cause = if is_partial { " (part of the paste is cut off or left out)" } else { "" };
                self.outcome.has_unread_parts = true;
                self.skip(scope, Skip::Refused, ReadError { offset, message: error.message + cause, ..error });
            }
        }
        true
    }

    /// Gives whether the document was claimed.
    fn ask(&mut self, document: Document) -> Result<bool, ReadError> {
        let mut notes = Vec::new();
        if !(self.take)(&document, &mut notes)? {
            return Ok(false);
        }
        self.outcome.notes.append(&mut notes);
        self.claims += 1;
        Ok(true)
    }

    fn skip(&mut self, scope: Scope, skip: Skip, error: ReadError) {
        self.skipped.add(skip, ReadError { offset: (scope.locate)(error.offset), ..error }, scope.is_quiet);
    }

    fn finish(mut self) -> Result<Outcome, Error> {
        if self.claims == 0 {
            return Err(pinpoint(self.paste.text).unwrap_or_else(|| self.skipped.into_error(self.paste.text)));
        }
        if let Some(damage) = self.damages.loses_data().then(|| pinpoint(self.paste.text)).flatten() {
            self.outcome.notes.push(Note::skipped(format!("At {}.", Error { hint: None, ..damage })));
        }
        self.outcome.notes.extend(self.damages.notes());
        self.skipped.add_notes(self.paste.text, &mut self.outcome.notes);
        Ok(self.outcome)
    }
}

/// The first line keeps its indent, which may be a tree's.
fn from_first_content(text: &str) -> Option<&str> {
    let first = text.find(|char: char| !char.is_whitespace() && !",]}`".contains(char))?;
    Some(&text[text[..first].rfind('\n').map_or(0, |feed| feed + 1)..])
}

/// The end of `text`, where the command that made the next output would be.
fn last_lines(text: &str) -> &str {
    let text = text[text.ceil_char_boundary(text.len().saturating_sub(LEAD_IN_BYTES))..].trim_end();
    text[memchr::memrchr_iter(b'\n', text.as_bytes()).nth(LEAD_IN_LINES - 1).unwrap_or(0)..].trim_start()
}
