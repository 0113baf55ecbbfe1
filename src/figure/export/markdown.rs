//! Findings for a ticket, in CommonMark.

use super::text::{inert, runs};
use crate::diagnosis::{Snippet, alike, more_alike};
use crate::figure::{Block, Row, Screen, Section};
use crate::{Finding, Severity};

/// The verdict, the findings with their fixes, the notes and the names of the pastes.
pub fn markdown(screen: &Screen) -> String {
    let mut parts = vec![format!("## {}", sentence(&screen.page.verdict))];
    for group in alike(&screen.findings) {
        finding(group[0], &mut parts);
        parts.extend((group.len() > 1).then(|| sentence(&more_alike(&group))));
    }
    if screen.findings.is_empty() {
        parts.push("No findings.".to_owned());
    }
    for section in &screen.page.sections {
        parts.extend(steps(section));
    }
    if !screen.notes.is_empty() {
        let notes: Vec<_> = screen.notes.iter().map(|note| format!("- {}", sentence(note))).collect();
        parts.extend(["### Notes".to_owned(), notes.join("\n")]);
    }
    let names: Vec<_> = screen.pastes.iter().map(|paste| code(&paste.name)).collect();
    if !names.is_empty() {
        parts.push(format!("Read by segscope from {}.", crate::format::list(&names, 8)));
    }
    parts.join("\n\n") + "\n"
}

/// A section that offers a table as a file is a plan to follow, which a ticket needs whole.
fn steps(section: &Section) -> Option<String> {
    section.blocks.iter().find(|block| matches!(block, Block::Download(_)))?;
    let table = section.blocks.iter().find_map(Block::table).filter(|table| table.is_ordered)?;
    let step = |(row, number): (Row, usize)| Some(format!("{number}. {}", inert(&row.cells.last()?.text)));
    let steps = table.rows(0..table.len).zip(1..).filter_map(step).collect::<Vec<_>>().join("\n");
    let fence = fence(&steps, 3);
    let remarks =
        section.blocks.iter().filter_map(|block| if let Block::Callout(_, text) = block { Some(text) } else { None });
    let lead = remarks.fold(section.still_caption().to_owned(), |lead, remark| lead + " " + remark);
    Some(format!("### {}\n\n{}\n\n{fence}\n{steps}\n{fence}", sentence(&section.title), sentence(&lead)))
}

fn finding(finding: &Finding, parts: &mut Vec<String>) {
    let severity = match finding.severity {
        Severity::Error => "Error",
        Severity::Warning => "Warning",
        Severity::Info => "Info",
    };
    parts.push(format!("### {severity}: {} ({})", sentence(&finding.title), code(&finding.id)));
    for (lead, text) in [("", &finding.evidence), ("**Fix:** ", &finding.fix)] {
        parts.extend((!text.is_empty()).then(|| format!("{lead}{}", sentence(text))));
    }
    for Snippet { label, text } in &finding.snippets {
        let fence = fence(text, 3);
        let lines: Vec<_> = text.lines().map(inert).collect();
        parts.extend((!label.is_empty()).then(|| sentence(label)));
        parts.push(format!("{fence}\n{}\n{fence}", lines.join("\n")));
    }
}

/// One line in which only the sentence's own backticks are markup.
fn sentence(text: &str) -> String {
    let mut out = String::new();
    for (run, is_code) in runs(inert(text).trim()) {
        for word in run.split_inclusive(|character| character == ' ' && !is_code) {
            let bare = word.trim_end_matches(' ');
            // No backslash stops a tracker from making a link or a mention of these.
            if is_code || bare.contains('@') || bare.contains("://") || bare.to_ascii_lowercase().contains("www.") {
                let gap = if out.ends_with('`') { " " } else { "" };
                out += &format!("{gap}{}{}", code(bare), &word[bare.len()..]);
            } else {
                escape(word, &mut out);
            }
        }
    }
    out
}

fn escape(word: &str, out: &mut String) {
    let mut characters = word.chars().peekable();
    while let Some(character) = characters.next() {
        let next = characters.peek().copied().unwrap_or(' ');
        let is_markup = match character {
            '_' => !(out.ends_with(char::is_alphanumeric) && next.is_alphanumeric()),
            '-' | '+' | '=' => out.is_empty(),
            '.' | ')' => next == ' ' && out.bytes().all(|byte| byte.is_ascii_digit()),
            _ => "\\`*[]{}<>&|~#$".contains(character),
        };
        out.extend(is_markup.then_some('\\'));
        out.push(character);
    }
}

fn code(text: &str) -> String {
    let (fence, pad) = (fence(text, 1), if text.contains('`') || text.is_empty() { " " } else { "" });
    format!("{fence}{pad}{}{pad}{fence}", inert(text))
}

/// More backticks than `text` has in a row.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}
