//! What stands around the documents: the files' names, the commands above them, and the options.

use super::aliases::{Aliases, Class, is_alias};
use super::expression::Dialect;
use super::names::is_typed_table;
use super::vocabulary::{is_among, is_digits, is_figure, is_term};
use crate::formats::balance::coordinator::server_in_url;
use crate::formats::routing::{label, rebalance};
use crate::options::key;
use crate::paste::{Document, Kind};
use crate::plan::findings::HIGHLIGHT;
use crate::routing::rebalance_job::Settings;
use crate::routing::{Slot, keys, paste_name};
use crate::{Options, time};

/// The words of a file's name that tell nothing of its owner.
const FILE_WORDS: &str = "json sql txt log csv tsv paste standard input verbose explain run before after config is ev";

impl Aliases {
    /// Keeps what readers take from a name: the slot, the table, and which files share a stem.
    pub fn file_name(&mut self, name: &str, is_live: bool) -> String {
        let (mut out, mut rest) = (String::new(), name);
        while !rest.is_empty() {
            let end = rest.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(rest.len());
            let word = &rest[..end];
            let follows_slot =
                out.trim_end_matches(['-', '.', ' ']).rsplit(|letter: char| !letter.is_alphabetic()).next();
            out += &match word {
                _ if is_among(word, "state view")
                    && follows_slot.is_some_and(|slot| is_among(slot, "ideal external")) =>
                {
                    word.to_owned()
                }
                _ if is_among(word, FILE_WORDS) || (word.len() <= 2 && is_digits(word)) => word.to_owned(),
                _ => self.file_word(word),
            };
            let mut marks = rest[end..].chars();
            out.extend(marks.next().map(|mark| if ".-/\\ ()".contains(mark) { mark } else { '-' }));
            rest = marks.as_str();
        }
        if is_live && name.to_ascii_lowercase().contains("live") { out + ".live" } else { out }
    }

    fn file_word(&mut self, word: &str) -> String {
        let lower = word.to_ascii_lowercase();
        let named = paste_name::named_slot(word);
        let kept = |(slot, [endpoint, _, hint]): (Slot, [&'static str; 3])| {
            if named == Some(slot) { Some(endpoint) } else { lower.contains(hint).then_some(hint) }
        };
        let slots: Vec<&str> = paste_name::WORDS.into_iter().filter_map(kept).collect();
        match &slots[..] {
            [] if is_typed_table(word) => self.table(word),
            [] => self.of(Class::File, word),
            _ => self.of(Class::File, &paste_name::stem(word)) + &slots.concat(),
        }
    }

    /// Lines that tell readers what the lines above `document` told them.
    pub fn lead_in(&mut self, document: &Document) -> String {
        let above = document.lead_in;
        let clock = crate::formats::ingestion::clock_above(document);
        let clock = clock.map(|millis| time::iso(millis) + "\n").unwrap_or_default();
        if document.kind == Kind::Text {
            return clock;
        }
        let table = label::table(document);
        let mut path = table.name.map(|name| format!("/tables/{}", self.table(&name))).unwrap_or_default();
        if let Some(server) = server_in_url(above) {
            path = format!("/druid/coordinator/v1/servers/{}/segments", self.server(server));
        }
        path += match label::slot(document) {
            _ if above.contains("/pauseStatus") && !path.is_empty() => "/pauseStatus",
            _ if above.contains("liveinstances") => "/liveinstances",
            Some(Slot::Ideal) => "/idealstate",
            Some(Slot::External) => "/externalview",
            _ => "",
        };
        let kind = table.kind.map(|kind| format!("tableType={}", kind.key()));
        let Settings { downtime, min_available, is_best_effort } = rebalance::settings_in_command(above);
        let query = [
            kind,
            above.contains("segmentNames=").then(|| "segmentNames=some".to_owned()),
            downtime.map(|downtime| format!("downtime={downtime}")),
            is_best_effort.then(|| "bestEfforts=true".to_owned()),
            min_available.map(|least| format!("minAvailableReplicas={least}")),
        ];
        let query: Vec<String> = query.into_iter().flatten().collect();
        match (path.is_empty(), query.is_empty()) {
            (true, true) => clock,
            (_, true) => format!("{clock}GET {path}\n"),
            _ => format!("{clock}GET {path}?{}\n", query.join("&")),
        }
    }

    /// An option is left out unless its key is known, and its value is a name that the key calls for or a plain setting.
    pub fn options(&mut self, options: &Options) -> Options {
        let mut kept = Options::new();
        let is_kept = |key: &str| Options::is_declared(key) && ![keys::FIXED_REPLICAS, key::ANONYMISE].contains(&key);
        for (key, value) in options.iter().filter(|(key, _)| is_kept(key)) {
            let lines: Option<Vec<String>> = value.lines().map(|line| self.option_or_alias(key, line)).collect();
            kept.apply(&Options::new().with_list(key, lines.unwrap_or_default()));
        }
        // What was not understood may hold a name, so only the fact travels.
        if options.problems().next().is_some() {
            kept.set("unknownOption", true.to_string());
        }
        kept
    }

    /// A click on an anonymised screen gives an option that is under aliases already.
    fn option_or_alias(&mut self, key: &str, line: &str) -> Option<String> {
        let misses = self.misses;
        let aliased = self.option_line(key, line).filter(|aliased| !aliased.is_empty());
        let words = || line.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        let is_harmless = |word: &str| {
            is_alias(word) || is_term(word) || word.replace(['T', 'Z'], "").bytes().all(|byte| byte.is_ascii_digit())
        };
        let is_unknown = self.misses > misses || aliased.is_none();
        if is_unknown && words().any(is_alias) && words().all(is_harmless) { Some(line.to_owned()) } else { aliased }
    }

    fn option_line(&mut self, key: &str, line: &str) -> Option<String> {
        let is_plain = line
            .split([',', ':', ' '])
            .flat_map(|part| part.split(".."))
            .all(|part| part.is_empty() || is_figure(part) || is_term(part));
        Some(match key.rsplit('.').next()? {
            "server" | "down" | "crashed" | "remove" | "decommission" | "worker" => self.server(line),
            "release" => {
                let spans = line.split([' ', ',']).filter_map(crate::release::Releases::parse);
                spans.map(|span| span.to_string()).collect::<Vec<_>>().join(", ")
            }
            "segment" | "place" => self.segment(line),
            "tier" | "run" => {
                self.known(line).or(is_typed_table(line).then(|| self.table(line))).unwrap_or_else(|| self.label(line))
            }
            "datasource" => self.of(Class::Table, line),
            "table" if key == "table" => self.table(line),
            "source" | "only" => {
                let parts = line.split('/').map(|part| {
                    self.find(Class::Group, part).map(|_| self.group(part)).unwrap_or_else(|| self.words(part))
                });
                let mut parts: Vec<String> = parts.collect();
                if let Some(topic) = line.split_once('/').and_then(|(_, topic)| self.find(Class::Topic, topic)) {
                    parts.splice(1.., [topic]);
                }
                parts.join("/")
            }
            "table" | "swap" | "bothIdeal" | "confirm" | "cell" => self.words(line),
            "operator" => line
                .split(' ')
                .all(|word| is_digits(word) || is_among(word, "plan stages druid trace"))
                .then(|| line.to_owned())?,
            _ if key == HIGHLIGHT => {
                let is_mark = is_among(line, "plan run") || is_digits(line) || crate::plan::glossary::is_known(line);
                if is_mark { line.to_owned() } else { self.expression(line, Dialect::Plan) }
            }
            _ => (is_plain || is_figure(line)).then(|| line.to_owned())?,
        })
    }
}
