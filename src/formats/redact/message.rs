//! Error messages and stack traces. Frames and exception classes of public code stay; any other word must be known or gets an alias.

use super::aliases::{Aliases, Class};
use super::expression::Dialect;
use super::names::{is_instance, is_segment, is_typed_table};
use super::vocabulary::{is_among, is_digits, is_figure, is_term};
use crate::catalogue::{self, Match};
use crate::formats::ingestion::server_log::SIGNS;
use crate::ingestion::cause::KNOWN;
use crate::names::segment::guess_table;
use crate::paste::offset_in;
use crate::time;
use crate::trace;

/// Beside the ingestion view's signs, what readers look for. These stay even if a column has one of their words as name.
const PHRASES: [&str; 7] =
    ["exception while", "Caused by", " segments unavailable", "rows limit", "columnName", "Was expecting", "count="];
/// What Pinot's messages put in quotes that is not a name or a value.
const QUOTED_SETTINGS: &str = "maxRowsInJoin max_rows_in_join joinOptions joinOverflowMode join_overflow_mode \
    maxRowsInWindow max_rows_in_window windowOptions windowOverflowMode window_overflow_mode BREAK THROW";
/// The words after which a message gives a name, however ordinary a word that name is.
const INTRODUCTIONS: &str = "columnName column table topic group segment database datasource user host";
/// The words after which a message gives one name or a list of them, as in `topics: [a, b]` or `host=a`.
const LABELS: &str =
    "topic topics topicName host hosts hostname UnknownHostException servers brokers bootstrap.servers";
/// Before `:` and a number, any other word is a host.
const COUNTERS: &str = "code errorCode line column offset partition limit count size rows id status";
/// How the few hyphenated words start that are English and not a name.
const PREFIXES: &str = "multi single non re in star";

impl Aliases {
    pub fn message(&mut self, text: &str) -> String {
        self.message_under("", text)
    }

    /// The words that the catalogue knows it by stay. Some may stand in `head`, the prefix of its log line.
    pub fn message_under(&mut self, head: &str, text: &str) -> String {
        let whole = format!("{head}{text}");
        let found = catalogue::identify(&whole);
        let (mut lines, mut rest) = (Vec::new(), &whole[head.len()..]);
        lines.extend(
            found
                .iter()
                .filter(|found| found.places[0].start < head.len())
                .map(|found| self.known_words(found, &whole)),
        );
        while !rest.is_empty() {
            let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
            let start = offset_in(&whole, line);
            if let Some(found) =
                found.as_ref().filter(|found| (start..start + line.len()).contains(&found.places[0].start))
            {
                let end = found.places[found.places.len() - 1].end;
                let lead = self.words_and_statement(&whole[start..found.places[0].start]);
                let known = self.known_words(found, &whole);
                lines.push(lead + &known + &self.after_known_words(&known, whole[end..start + line.len()].trim_end()));
                rest = after;
                continue;
            }
            let Some(start) = statement_start(line) else {
                lines.push(if is_frame(line) { public_frame(line).to_owned() } else { self.words(line.trim_end()) });
                rest = after;
                continue;
            };
            let end = start + statement_length(&rest[start..]);
            let statement = self.expression(&rest[start..end], Dialect::Sql);
            lines.push(self.words(&line[..start]) + &statement);
            rest = rest[end..].trim_start_matches([':', ' ']);
        }
        let company = found.iter().flat_map(|found| &found.failure.with).find(|words| whole.contains(*words));
        lines.extend(
            company.filter(|words| lines.iter().all(|line| !line.contains(*words))).map(|words| format!("\t{words}")),
        );
        lines.join("\n")
    }

    /// A pattern's literals, with an alias for each word in its holes.
    fn known_words(&mut self, found: &Match, text: &str) -> String {
        let (mut out, mut at) = (String::new(), found.places[0].start);
        for place in &found.places {
            out += &self.words_or_names(&text[at.min(place.start)..place.start], true);
            out += &text[place.clone()];
            at = place.end;
        }
        out
    }

    fn words_and_statement(&mut self, text: &str) -> String {
        let (words, statement) = text.split_at(statement_start(text).unwrap_or(text.len()));
        self.words(words) + &self.expression(statement, Dialect::Sql) + &statement[statement.trim_end().len()..]
    }

    /// Where the known words end in an opening, a name follows.
    fn after_known_words(&mut self, known: &str, rest: &str) -> String {
        let closer = [("'", "'"), ("\"", "\""), ("[", "]"), ("=", " "), (" ", " "), (":", ",")]
            .into_iter()
            .find(|(opener, _)| known.ends_with(opener));
        let (name, rest) =
            rest.split_at(closer.map_or(0, |(_, closer)| rest.find(closer).map_or(rest.len(), |end| end + 1)));
        let (words, statement) = rest.split_at(statement_start(rest).unwrap_or(rest.len()));
        let name = name.strip_suffix(['\'', '"']).map_or((name, ""), |inside| name.split_at(inside.len()));
        // The last known word may introduce a name.
        let lead = known.rsplit(' ').next().filter(|lead| closer.is_none() && (is_term(lead) || is_exception(lead)));
        let led = lead.and_then(|lead| self.words(&format!("{lead}{words}")).strip_prefix(lead).map(str::to_owned));
        let words = led.unwrap_or_else(|| self.words(words));
        self.words_or_names(name.0, true) + name.1 + &words + &self.expression(statement, Dialect::Sql)
    }

    /// One line of words, names and figures.
    pub fn words(&mut self, line: &str) -> String {
        self.words_or_names(line, false)
    }

    fn words_or_names(&mut self, line: &str, are_names: bool) -> String {
        let signs = KNOWN.iter().flat_map(|(signs, _)| *signs).chain(SIGNS.iter().map(|(sign, _)| sign));
        let phrases: Vec<&&str> = signs.chain(&PHRASES).filter(|phrase| line.contains(**phrase)).collect();
        let (mut out, mut rest, mut before) = (String::new(), line, "");
        let mut is_in_list = false;
        while let Some(first) = rest.chars().next() {
            let is_whole = |phrase: &&&&str| {
                rest.strip_prefix(***phrase).is_some_and(|after| !after.starts_with(char::is_alphabetic))
            };
            let timestamp = time::parse_prefix(rest).map(|(_, length)| length);
            let timestamp = timestamp.filter(|length| !rest[*length..].starts_with(char::is_alphanumeric));
            let length;
            if let Some(kept) = phrases.iter().find(is_whole).map(|phrase| phrase.len()).or(timestamp) {
                length = kept;
                before = &rest[..length];
                out += before;
            } else if matches!(first, '\'' | '"' | '`') && !out.ends_with(char::is_alphanumeric) {
                let inside = rest[1..].split(first).next().unwrap_or_default();
                length = rest.len().min(inside.len() + 2);
                let quote = if first == '"' { '"' } else { '\'' };
                out += &format!("{quote}{}{quote}", self.quoted(inside, before));
            } else if let Some(address) = ipv6_at(rest) {
                length = address.len();
                out += &self.of(Class::Host, address);
            } else if is_in_name(first) && !".-".contains(first) {
                let word = name_at(rest);
                let is_introduced =
                    is_among(before, INTRODUCTIONS) && (out.ends_with(": ") || is_among(before, "column topic"));
                length = word.len();
                let is_host = out.ends_with('@') || out.ends_with("://");
                let is_labelled = is_label(before) && [": ", "=", "= "].iter().any(|sign| out.ends_with(sign));
                let is_name = are_names || is_introduced || is_labelled || is_in_list || is_hyphenated(word);
                out += &match is_host || is_term(word) && is_before_address(word, &rest[length..]) {
                    true => self.of(Class::Host, word),
                    false => self.word(word, is_name),
                };
                before = word;
            } else {
                length = first.len_utf8();
                is_in_list = first == '[' && is_label(before) || is_in_list && first != ']';
                out.push(if first.is_ascii_graphic() && first != '`' || first == '\t' { first } else { ' ' });
            }
            rest = &rest[length..];
        }
        out
    }

    fn word(&mut self, word: &str, is_name: bool) -> String {
        let is_address = word.split('.').count() == 4 && word.split('.').all(is_digits);
        match word {
            _ if is_exception(word) && (trace::is_public(word) || is_term(word)) => word.to_owned(),
            _ if is_exception(word) => "java.other.OtherException".to_owned(),
            // It may be a card's or a phone's.
            _ if is_digits(word) && word.len() >= 10 && !is_name => self.of(Class::Other, word),
            _ if is_figure(word) => word.to_owned(),
            _ if is_instance(word) || is_address || word.ends_with("_O") || word.ends_with("_R") => self.server(word),
            _ if is_segment(word) => self.segment(word),
            _ if is_typed_table(word) => self.table(word),
            _ if let Some(alias) = self.known(word) => alias,
            _ if is_term(word) && !is_name && self.find(Class::Segment, word).is_none() => word.to_owned(),
            _ if guess_table(word).is_some() || self.find(Class::Segment, word).is_some() => self.segment(word),
            _ => self.find(Class::Literal, word).unwrap_or_else(|| self.of(Class::Other, word)),
        }
    }

    fn quoted(&mut self, inside: &str, before: &str) -> String {
        match inside {
            _ if is_among(before, "columnName column") => self.column_name(inside),
            _ if is_among(inside, QUOTED_SETTINGS) || is_java_call(inside) => inside.to_owned(),
            _ if is_instance(inside) || is_segment(inside) || is_typed_table(inside) => self.word(inside, true),
            _ => self.known(inside).unwrap_or_else(|| self.literal(inside)),
        }
    }
}

fn is_label(word: &str) -> bool {
    is_among(word, LABELS) || is_exception(word) && word.ends_with(".UnknownHostException")
}

fn is_hyphenated(word: &str) -> bool {
    word.split_once('-').is_some_and(|(first, rest)| rest.contains('-') || !is_among(first, PREFIXES))
}

/// Whether a port follows `word`, or an address as Java prints it: `kafka/10.0.0.1:9092`, `kafka/<unresolved>:9092`.
fn is_before_address(word: &str, after: &str) -> bool {
    let port = after.strip_prefix(':').map(name_at).filter(|port| port.len() > 1 && port.parse::<u16>().is_ok());
    let address = after.strip_prefix('/').filter(|address| {
        address.starts_with("<unresolved>") || name_at(address).parse::<std::net::Ipv4Addr>().is_ok()
    });
    port.is_some() && !is_among(word, COUNTERS) && !is_exception(word) || address.is_some()
}

/// Where the SQL starts that a message repeats.
fn statement_start(line: &str) -> Option<usize> {
    let labelled = ["query: ", "Query: ", "query="].iter().find_map(|label| Some(line.find(label)? + label.len()));
    let opens = |at: &usize| is_among(line[*at..].split(' ').next().unwrap_or_default(), "select set explain with");
    labelled.filter(opens).or_else(|| line.find("SELECT "))
}

/// A statement may span lines. It ends where the trace or the parser's complaint starts.
fn statement_length(text: &str) -> usize {
    let mut length = 0;
    for line in text.split_inclusive('\n') {
        if length > 0 && (is_frame(line) || line.starts_with("Caused by")) {
            break;
        } else if let Some(at) = line.find(": Encountered ") {
            return length + at;
        }
        length += line.len();
    }
    length
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || "_$.-".contains(letter)
}

/// The name that `text` starts with. Only a Druid id holds colons.
fn name_at(text: &str) -> &str {
    const LONGEST_ID: usize = 512;
    let head = &text[..text.floor_char_boundary(LONGEST_ID)];
    let id = head.split(|letter| !is_in_name(letter) && letter != ':').next().unwrap_or_default();
    let plain = text.split(|letter| !is_in_name(letter)).next().unwrap_or_default();
    let is_id = plain.contains('_') && id.len() > plain.len() + 1 && crate::balance::segment_id::parse(id).is_some();
    if is_id { id } else { plain }.trim_end_matches(['.', '-', ':'])
}

fn ipv6_at(text: &str) -> Option<&str> {
    const LONGEST: usize = 45;
    let length = text.bytes().take(LONGEST).take_while(|byte| byte.is_ascii_hexdigit() || b":.".contains(byte)).count();
    Some(text[..length].trim_end_matches('.')).filter(|run| run.len() > 2 && run.parse::<std::net::Ipv6Addr>().is_ok())
}

fn is_java_name(text: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|first: char| !first.is_ascii_digit())
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_$<>".contains(&byte))
    };
    text.split('.').all(is_part)
}

/// `java.io.IOException`. Without its package, the class must be a known one.
pub fn is_exception(word: &str) -> bool {
    let class = word.rsplit('.').next().unwrap_or_default();
    trace::is_druids_class(word)
        || class.starts_with(|first: char| first.is_ascii_uppercase())
            && (class.ends_with("Exception") || class.ends_with("Error"))
            && is_java_name(word)
            && (word.contains('.') || class.ends_with("Exception") || is_term(word))
}

/// `java.util.Map.get(Object)`, as a `NullPointerException` names it.
fn is_java_call(text: &str) -> bool {
    let call = text.strip_suffix(')').and_then(|call| call.split_once('('));
    call.is_some_and(|(method, types)| {
        ["java.", "org.apache."].iter().any(|package| method.starts_with(package))
            && is_java_name(method)
            && (types.is_empty() || types.split(", ").all(is_term))
    })
}

/// `at package.Class.method(File.java:12)`, perhaps with a module before it, or `... 12 more`.
pub fn is_frame(line: &str) -> bool {
    let line = without_jar(line).trim_start();
    let is_call = || {
        let (method, place) = line.strip_prefix("at ").unwrap_or(line).strip_suffix(')')?.split_once('(')?;
        let method = method.rsplit_once('/').filter(|(module, _)| is_term(module)).map_or(method, |(_, method)| method);
        let (file, number) = place.split_once(':').unwrap_or((place, "0"));
        let is_file = is_java_name(file) && is_among(file.rsplit('.').next()?, "java scala kt");
        let is_place = is_file && is_digits(number) || ["Native Method", "Unknown Source"].contains(&place);
        Some(method.contains('.') && is_java_name(method) && is_place)
    };
    is_call() == Some(true)
        || line.strip_prefix("... ").and_then(|rest| rest.strip_suffix(" more")).is_some_and(is_digits)
}

/// A frame of the user's own code is left out.
fn public_frame(line: &str) -> &str {
    let call = line.trim_start().trim_start_matches("at ");
    let is_kept = call.starts_with("... ")
        || trace::is_public(call.split('(').next().unwrap_or_default().rsplit('/').next().unwrap_or_default());
    if is_kept { without_jar(line) } else { "\tat java.other.Code.run(Unknown Source)" }
}

/// Log4j ends a frame with `~[pinot-all.jar:1.5.1]`.
fn without_jar(frame: &str) -> &str {
    frame.find(") ").map_or(frame, |end| &frame[..=end]).trim_end()
}
