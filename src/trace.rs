//! The parts of a Java stack trace, however it was cut, wrapped or escaped.
#![cfg_attr(not(feature = "views"), allow(dead_code, reason = "only logs need more than the chain"))]

use crate::format;
use crate::paste::offset_in;

const OWN_PACKAGES: [&str; 4] = ["org.apache.pinot.", "com.linkedin.pinot.", "org.apache.druid.", "io.druid."];
/// Any other code may be the user's own.
const PUBLIC_PACKAGES: &str = "java javax jakarta jdk sun scala kafka shaded pinotdb pydruid org.apache org.eclipse \
    org.glassfish org.skife org.postgresql org.mariadb org.roaringbitmap org.xerial io.druid io.netty io.grpc io.confluent \
    io.trino com.sun com.google com.fasterxml com.amazonaws com.azure com.metamx com.mysql com.linkedin.pinot software.amazon";
const MOST_LINKS: usize = 24;

/// One exception of a `Caused by` chain.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub class: String,
    pub message: String,
    /// Its first frame in Pinot's or Druid's own code.
    pub own_frame: Option<String>,
}

impl Link {
    pub fn simple_class(&self) -> &str {
        self.class.rsplit('.').next().unwrap_or_default()
    }

    pub fn under(&self, class: &str) -> String {
        if self.message.is_empty() { class.to_owned() } else { format!("{class}: {}", self.message) }
    }
}

pub fn is_cause(line: &str) -> bool {
    let head = &line[..line.floor_char_boundary(100)];
    let starts_line = |at: usize| head[..at].trim_end().chars().next_back().is_none_or(|last| "|>]`:".contains(last));
    ["Caused by:", "Suppressed:"].iter().any(|word| head.find(word).is_some_and(starts_line))
}

pub fn is_frame(line: &str) -> bool {
    let line = line.rsplit_once("| ").map_or(line, |(_, own)| own).trim_ascii();
    let first = line.strip_prefix("at ").unwrap_or(line).split(' ').next().unwrap_or_default();
    line == "at"
        || line.starts_with("... ") && (line.ends_with(" more") || line.ends_with(" omitted"))
        || line.starts_with("~[")
        || line.starts_with("at ") && first.matches('.').count() >= 2 && first.starts_with(char::is_lowercase)
        || [".java:", ".scala:", "(Native", "(Unknown"].iter().any(|place| first.contains(place))
}

pub fn is_bare_frame(line: &str) -> bool {
    line.trim_end().ends_with(')') && !line.trim().contains(' ') && line.matches('.').count() > 3
}

/// The JVM writes these past the logger.
pub fn is_uncaught(line: &str) -> bool {
    ["Exception in thread \"", "Terminating due to "].iter().any(|start| line.starts_with(start))
}

/// The classes that `line` throws: with their package, or with a colon and so not in passing.
pub fn exceptions(line: &str) -> impl Iterator<Item = &str> {
    let may_have = ["Exception", "Error", "ISE", "IAE", "UOE", ".RE", ".IOE"].iter().any(|end| line.contains(end));
    let words = line[..if may_have { line.len() } else { 0 }]
        .split(|letter: char| !letter.is_ascii_alphanumeric() && !"._$".contains(letter));
    words.filter(move |word| {
        let (package, class) = word.rsplit_once('.').unwrap_or(("", word));
        let (before, after) = (&line[..offset_in(line, word)], &line[offset_in(line, word) + word.len()..]);
        let is_druids = is_druids_class(word);
        let is_class = class.starts_with(|first: char| first.is_ascii_uppercase())
            && (is_druids
                || ["Exception", "Error"]
                    .iter()
                    .any(|end| class.ends_with(end) && (class != *end || !package.is_empty())));
        let is_thrown = after.starts_with(':')
            || package.contains('.')
                && (after.trim().is_empty()
                    || after.starts_with(['{', '`', '\\'])
                    || after.trim_start().starts_with("at "));
        is_class && is_thrown && !opens_literal(before)
    })
}

pub fn is_public(class: &str) -> bool {
    PUBLIC_PACKAGES.split(' ').any(|package| class.strip_prefix(package).is_some_and(|rest| rest.starts_with('.')))
}

/// Druid abbreviates its commonest exceptions.
pub fn is_druids_class(word: &str) -> bool {
    word.rsplit_once(".common.").is_some_and(|(package, class)| {
        ["org.apache.druid.java.util", "io.druid.java.util", "com.metamx"].contains(&package)
            && ["ISE", "IAE", "UOE", "RE", "IOE"].contains(&class)
    })
}

/// Whether `before` ends inside a string that SQL compares with.
pub fn opens_literal(before: &str) -> bool {
    const LONGEST_LOOK: usize = 2000;
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(LONGEST_LOOK))..];
    let Some((code, _)) = before.rsplit_once('\'').filter(|_| before.matches('\'').count() % 2 == 1) else {
        return false;
    };
    let code = code.trim_end();
    let is_argument = code.ends_with(',') && code.contains('(') || code.ends_with('(');
    is_argument
        || code.ends_with(['=', '>'])
        || code.rsplit(' ').next().is_some_and(|word| word.eq_ignore_ascii_case("like"))
}

/// With a line for each frame and cause, where a collector or a JSON string had put them on one.
pub fn unfolded(text: &str) -> String {
    let mut text =
        text.replace("\\n", "\n").replace("\\t", "\t").replace("#012", "\n").replace("#011", "\t").replace('\r', "");
    for mark in [" Caused by: ", " at org.", " at java.", " at io.", " at com.", " at sun.", " at jdk."] {
        let mut parts = text.split(mark);
        let mut joined = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let is_indent = joined.trim_end_matches([' ', '\t']).ends_with(['\n', '|']);
            joined += if is_indent {
                " "
            } else if mark.contains("Caused") {
                "\n"
            } else {
                "\n\t"
            };
            joined.extend([&mark[1..], part]);
        }
        text = joined;
    }
    text
}

/// The outermost first, without what was suppressed.
pub fn chain(text: &str) -> Vec<Link> {
    let (mut links, mut is_suppressed, mut wants_message) = (Vec::<Link>::new(), false, false);
    for line in text.lines() {
        let is_cause = is_cause(line);
        if is_cause {
            is_suppressed = line.contains("Suppressed:") || is_suppressed && line.starts_with('\t');
        }
        if is_suppressed {
            continue;
        }
        if !is_cause && is_frame(line) {
            wants_message = false;
            if let Some(link) = links.last_mut().filter(|link| link.own_frame.is_none()) {
                link.own_frame = own_frame(line);
            }
        } else if let Some(class) = exceptions(line).last() {
            let message =
                line[offset_in(line, class) + class.len()..].trim_start_matches(':').trim().trim_end_matches('`');
            wants_message = message.is_empty();
            let message = if message == "null" { "" } else { message };
            if links.len() == MOST_LINKS {
                links.remove(MOST_LINKS / 2);
            }
            links.push(Link { class: class.to_owned(), message: format::clip(message, 400), own_frame: None });
        } else if let Some(link) = links.last_mut().filter(|_| std::mem::take(&mut wants_message)) {
            link.message = format::clip(line.trim(), 400);
        }
    }
    links
}

pub fn own_frame(line: &str) -> Option<String> {
    let frame = &line[OWN_PACKAGES.iter().filter_map(|package| line.find(package)).min()?..];
    let frame = frame.find(')').map_or(frame, |end| &frame[..=end]);
    (!frame.contains(".shaded.")).then(|| format::clip(frame.trim_end(), 240))
}

/// With the first few frames of each exception.
pub fn shortened(text: &str) -> String {
    const MOST_FRAMES: usize = 6;
    const MOST_LINES: usize = 120;
    let mut frames = 0;
    let lines = text.lines().filter_map(|line| {
        frames = if is_frame(line) { frames + 1 } else { 0 };
        (frames <= MOST_FRAMES + 1)
            .then(|| if frames > MOST_FRAMES { "\t…".to_owned() } else { format::clip(line, 1000) })
    });
    lines.take(MOST_LINES).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    const TRACE: &str = "java.lang.RuntimeException: a.b.WrappedException: x\n\tat org.apache.pinot.A.a(A.java:1)\n\
        Caused by: java.io.IOException: disk\n\tat org.apache.pinot.shaded.B.b(B.java:2)\n\
        \tat org.apache.pinot.C.c(C.java:3) ~[pinot.jar:1]\n\t... 3 more";

    #[test]
    fn the_root_is_the_same_however_the_trace_travelled() {
        let suppressed = format!("{TRACE}\n\tSuppressed: a.b.LateException: y\n\tCaused by: a.b.LaterException: z");
        let prefixed = TRACE.lines().map(|line| format!("server-1  | {line}\n")).collect();
        let escaped = TRACE.replace('\n', "\\n").replace('\t', "\\t");
        for text in [TRACE.to_owned(), TRACE.replace(['\n', '\t'], " "), escaped, suppressed, prefixed] {
            let root = chain(&unfolded(&text)).pop().unwrap();
            assert_eq!(root.under(&root.class), "java.io.IOException: disk", "{text}");
            assert_eq!(root.own_frame.unwrap(), "org.apache.pinot.C.c(C.java:3)");
        }
    }

    #[test]
    fn a_mention_or_a_literal_is_not_thrown() {
        for line in ["we saw a NullPointerException once", "WHERE kind = 'java.io.IOException: x'", "Error: none"] {
            assert_eq!(exceptions(line).next(), None, "{line}");
        }
    }
}
