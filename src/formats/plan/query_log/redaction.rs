//! The query lines of a broker's or a server's log. Of other lines, only that one told of a failure is left.

use foldhash::HashMap;

use super::pairs::split_value;
use super::{ANNOUNCEMENT, DROPPED, REDACTED, REQUEST, is_failure, opens_pairs, split_line, split_statement};
use crate::formats::redact::vocabulary::{is_digits, is_number, is_term};
use crate::formats::redact::{Aliases, Class, Dialect, line_start};

/// What the lines of a log repeat, and so is worked out once.
#[derive(Default)]
struct Seen<'a> {
    is_known_key: HashMap<&'a str, bool>,
    statements: HashMap<&'a str, String>,
}

impl Aliases {
    pub(in crate::formats) fn query_log(&mut self, mut text: &str) -> String {
        let (mut out, mut seen) = (String::with_capacity(text.len()), Seen::default());
        while !text.is_empty() {
            let (line, after) = split_line(text);
            let (message, rest) = self.log_message(text, line, &mut seen).unwrap_or((String::new(), after));
            if !message.is_empty() {
                let prefix = line.split(REQUEST).next().unwrap_or_default();
                out.extend([&line_start(prefix), "INFO ", &message, "\n"]);
            } else if is_failure(line) {
                out += &format!("{}ERROR left out\n", line_start(line));
            }
            text = rest;
        }
        out
    }

    /// The message that starts in `line`, the first of `text`, and the text after it.
    fn log_message<'a>(&mut self, text: &'a str, line: &str, seen: &mut Seen<'a>) -> Option<(String, &'a str)> {
        let starts = || line.match_indices(REQUEST).map(|(at, _)| at + REQUEST.len());
        if let Some(start) = starts().find(|at| opens_pairs(&line[*at..])).or(starts().next())
            && let Some((pairs, rest)) = self.pairs(&text[start..], seen)
        {
            let lead = if line[..start - REQUEST.len()].ends_with("Processed ") { "Processed " } else { "" };
            return Some((format!("{lead}{REQUEST}{pairs}"), rest));
        }
        if let Some(start) = line.find(ANNOUNCEMENT).map(|at| at + ANNOUNCEMENT.len()) {
            let id = line[start..].split_once(": ").map(|(id, _)| id).filter(|id| is_number(id))?;
            let (statement, rest) = split_statement(&text[start + id.len() + 2..]);
            return Some((format!("{ANNOUNCEMENT}{id}: {}", self.logged_statement(statement, seen)), rest));
        }
        let count = line.split_once(DROPPED)?.0.rsplit(' ').next().filter(|count| is_digits(count))?;
        Some((format!("{count}{DROPPED}"), split_line(text).1))
    }

    /// A request's id and the pairs after it.
    fn pairs<'a>(&mut self, text: &'a str, seen: &mut Seen<'a>) -> Option<(String, &'a str)> {
        let (id, mut rest) = split_value(text);
        let mut out = (is_number(id) && rest.starts_with(',')).then(|| id.to_owned())?;
        while let Some(next) = rest.strip_prefix(',').map(str::trim_ascii_start) {
            let Some(end) = next.find(|letter: char| !letter.is_ascii_alphabetic() && !"(/)".contains(letter)) else {
                break;
            };
            let Some(after) = next[end..].strip_prefix(['=', ':']) else { break };
            let (key, written) = (&next[..end], &next[..=end]);
            if key == "query" {
                let (statement, rest) = split_statement(after);
                return Some((format!("{out},query={}", self.logged_statement(statement, seen)), rest));
            }
            let (value, after) = if key == "serverStats" { split_replies(after) } else { split_value(after) };
            let is_known = || key.split(['(', '/', ')']).all(|part| part.is_empty() || is_term(part));
            let is_known = *seen.is_known_key.entry(key).or_insert_with(is_known);
            if let Some(value) = is_known.then(|| self.log_value(key, value)).flatten() {
                out.extend([",", written, &value]);
            }
            rest = after;
        }
        Some((out, split_line(rest).1))
    }

    fn logged_statement<'a, 'b>(&mut self, statement: &'a str, seen: &'b mut Seen<'a>) -> &'b str {
        let aliased =
            || if statement == REDACTED { statement.to_owned() } else { self.expression(statement, Dialect::Sql) };
        seen.statements.entry(statement).or_insert_with(aliased)
    }

    pub(in crate::formats) fn log_value(&mut self, key: &str, value: &str) -> Option<String> {
        match key {
            "table" => {
                let names: Vec<_> =
                    value.trim_matches(['[', ']']).split(',').map(|name| self.table(name.trim())).collect();
                Some(if value.starts_with('[') { format!("[{}]", names.join(", ")) } else { names.concat() })
            }
            "broker" => Some(self.server(value)),
            "serverStats" => {
                let mut parts = value.split(';');
                let legend = parts.next()?.strip_prefix("(Server=")?.strip_suffix(')')?;
                let titles: Vec<_> =
                    legend.split(',').map(|title| if is_term(title) { title } else { "Other" }).collect();
                let mut out = format!("(Server={})", titles.join(","));
                for (server, figures) in parts.filter_map(|part| part.split_once('=')) {
                    let figures: Vec<_> = figures.split(',').take_while(|figure| is_number(figure)).collect();
                    out += &format!(";{}={}", self.server(server), figures.join(","));
                }
                Some(out)
            }
            // The hash itself would confirm a guess at the query.
            "queryHash" => (!value.is_empty()).then(|| self.of(Class::Other, value)),
            "queryEngine" => is_term(value).then(|| value.to_owned()),
            _ if is_digits(value) => Some(value.to_owned()),
            _ => {
                let is_figure = |part: &str| is_number(part) || part.parse::<bool>().is_ok();
                let figures: Vec<_> = value.split(' ').next()?.split('/').take_while(|part| is_figure(part)).collect();
                (!figures.is_empty()).then(|| figures.join("/"))
            }
        }
    }
}

/// Splits after `(Server=…);host_O=0,9,412;…`, whose commas stand before numbers.
fn split_replies(text: &str) -> (&str, &str) {
    let line = split_line(text).0.trim_end();
    let from = line.find(')').filter(|_| line.starts_with('(')).unwrap_or(0);
    let mut commas = line[from..].match_indices(',').map(|(at, _)| from + at);
    let end = commas.find(|at| !line[at + 1..].starts_with(|next: char| next == '-' || next.is_ascii_digit()));
    text.split_at(end.unwrap_or(line.len()))
}
