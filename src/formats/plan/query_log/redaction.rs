//! The query lines of a broker's or a server's log. Of other lines, only that one told of a failure is left.

use foldhash::HashMap;
use memchr::memmem::Finder;

use super::pairs::{Keys, Meaning, split_value};
use super::{
    ANNOUNCEMENT, DROPPED, PROCESSED, REDACTED, REQUEST, before_request, is_failure, split_line, split_statement,
};
use crate::formats::redact::vocabulary::{is_digits, is_number, is_term};
use crate::formats::redact::{Aliases, Class, Dialect, line_start};
use crate::plan::log::Source;

impl Aliases {
    /// Adds to `out`.
    pub(in crate::formats) fn query_log(&mut self, mut text: &str, out: String) -> String {
        let mut writer = Writer::new(self, out);
        while !text.is_empty() {
            let (line, after) = split_line(text);
            text = writer.line(text, line).unwrap_or(after);
        }
        writer.out
    }

    /// `(Server=…);host_O=0,9,412;…`
    pub(in crate::formats) fn server_stats(&mut self, value: &str) -> String {
        let mut writer = Writer::new(self, String::new());
        writer.replies(value);
        writer.out
    }
}

/// What a key's value is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Value {
    Table,
    Server,
    Hash,
    Word,
    /// As a text, only their legend.
    Replies,
    Statement,
    Figures,
    /// The key is of unknown words.
    Unknown,
}

impl Value {
    fn of(name: &str, legend: Option<&str>) -> Value {
        let mut words = legend.unwrap_or_default().split('/').chain([name]);
        match Meaning::of(name, legend, Source::Broker) {
            _ if !words.all(|word| word.is_empty() || is_term(word)) => Value::Unknown,
            Meaning::Table => Value::Table,
            Meaning::Broker => Value::Server,
            Meaning::Hash => Value::Hash,
            Meaning::Engine => Value::Word,
            Meaning::ServerStats => Value::Replies,
            Meaning::Query => Value::Statement,
            Meaning::Numbers(_) => Value::Figures,
        }
    }
}

struct Writer<'a, 't> {
    aliases: &'a mut Aliases,
    out: String,
    request: Finder<'static>,
    /// By source.
    keys: [Keys<Value>; 2],
    /// The lines of a log repeat their texts, so each is worked out once.
    texts: HashMap<(Value, &'t str), String>,
}

impl<'a, 't> Writer<'a, 't> {
    fn new(aliases: &'a mut Aliases, out: String) -> Self {
        Writer { aliases, out, request: Finder::new(REQUEST), keys: Default::default(), texts: HashMap::default() }
    }

    /// Writes the message that starts in `line`, the first of `text`. If that goes on, gives the text after it.
    fn line(&mut self, text: &'t str, line: &str) -> Option<&'t str> {
        if let Some((prefix, source)) = before_request(&self.request, line)
            && let (id, rest) = split_value(&text[prefix.len() + REQUEST.len()..])
            && is_number(id)
            && rest.starts_with(',')
        {
            let lead = if source == Source::Server { PROCESSED } else { "" };
            self.out.extend([&line_start(prefix), "INFO ", lead, REQUEST, id]);
            let rest = self.pairs(rest, source);
            self.out.push('\n');
            return Some(rest);
        }
        let announced = line.split_once(ANNOUNCEMENT).and_then(|(_, rest)| rest.split_once(": "));
        let dropped = line.split_once(DROPPED).and_then(|(before, _)| before.rsplit(' ').next());
        if let Some((id, statement)) = announced.filter(|(id, _)| is_number(id)) {
            let (statement, rest) = split_statement(&text[line.len() - statement.len()..]);
            self.out.extend([&line_start(line), "INFO ", ANNOUNCEMENT, id, ": "]);
            self.text(Value::Statement, statement);
            self.out.push('\n');
            return Some(rest);
        } else if let Some(count) = dropped.filter(|count| is_digits(count)) {
            self.out.extend([&line_start(line), "INFO ", count, DROPPED, "\n"]);
        } else if is_failure(line) {
            self.out.extend([&line_start(line), "ERROR left out\n"]);
        }
        None
    }

    /// Gives the text after the message.
    fn pairs(&mut self, mut rest: &'t str, source: Source) -> &'t str {
        for position in 0.. {
            let Some(next) = rest.strip_prefix(',').map(str::trim_ascii_start) else { break };
            let Some((&kind, after)) = self.keys[source as usize].read(position, next, Value::of) else { break };
            let start = self.out.len();
            self.out.extend([",", &next[..next.len() - after.len()]]);
            let value_start = self.out.len();
            let value;
            (value, rest) = match kind {
                Value::Statement => split_statement(after),
                Value::Replies => split_replies(after),
                _ => split_value(after),
            };
            match kind {
                Value::Unknown => {}
                Value::Figures => self.out += figures(value, b'/'),
                Value::Replies => self.replies(value),
                _ => self.text(kind, value),
            }
            match kind {
                Value::Statement => return rest,
                Value::Table | Value::Server => {}
                _ if self.out.len() == value_start => self.out.truncate(start),
                _ => {}
            }
        }
        split_line(rest).1
    }

    fn replies(&mut self, value: &'t str) {
        let mut parts = value.split(';');
        let Some(legend) = parts.next().and_then(|first| first.strip_prefix("(Server=")?.strip_suffix(')')) else {
            return;
        };
        self.text(Value::Replies, legend);
        for (server, reply) in parts.filter_map(|part| part.split_once('=')) {
            self.out.push(';');
            self.text(Value::Server, server);
            self.out.extend(["=", figures(reply, b',')]);
        }
    }

    fn text(&mut self, kind: Value, text: &'t str) {
        let aliases = &mut *self.aliases;
        self.out += self.texts.entry((kind, text)).or_insert_with(|| match kind {
            Value::Table => {
                let names: Vec<_> =
                    text.trim_matches(['[', ']']).split(',').map(|name| aliases.table(name.trim())).collect();
                if text.starts_with('[') { format!("[{}]", names.join(", ")) } else { names.concat() }
            }
            Value::Server => aliases.server(text),
            // The hash itself would confirm a guess at the query.
            Value::Hash => aliases.of(Class::Other, text),
            Value::Replies => {
                let titles: Vec<_> =
                    text.split(',').map(|title| if is_term(title) { title } else { "Other" }).collect();
                format!("(Server={})", titles.join(","))
            }
            Value::Statement if text == REDACTED => text.to_owned(),
            Value::Statement => aliases.expression(text, Dialect::Sql),
            Value::Word if is_term(text) => text.to_owned(),
            _ => String::new(),
        });
    }
}

/// The numbers and flags that `text` starts with.
fn figures(text: &str, separator: u8) -> &str {
    let (text, mut end) = (&text[..text.bytes().position(|byte| byte == b' ').unwrap_or(text.len())], 0);
    for part in text.as_bytes().split(|byte| *byte == separator) {
        let start = end + usize::from(end > 0);
        let part = &text[start..start + part.len()];
        if !(is_digits(part.strip_prefix('-').unwrap_or(part)) || matches!(part, "true" | "false") || is_number(part)) {
            break;
        }
        end = start + part.len();
    }
    &text[..end]
}

/// Splits after `(Server=…);host_O=0,9,412;…`, whose commas stand before numbers.
fn split_replies(text: &str) -> (&str, &str) {
    let line = split_line(text).0.trim_end().as_bytes();
    let from = memchr::memchr(b')', line).filter(|_| line.starts_with(b"(")).unwrap_or(0);
    let ends = |at: &usize| line[*at] == b',' && !matches!(line.get(at + 1), Some(b'-' | b'0'..=b'9'));
    text.split_at((from..line.len()).find(ends).unwrap_or(line.len()))
}
