//! A case with aliases for its names and literals, and nothing that segscope does not understand.
//!
//! Nothing is copied and then cleaned. Each document that a reader claims is written anew from what can be classified:
//! a name becomes its alias, a word of the systems' own vocabulary or a figure stays, and the rest is left out.
//! Everything is written twice: once to collect the names, since an alias is a name's rank, and once in earnest.

mod aliases;
mod druid;
mod expression;
mod json;
mod lag;
mod message;
mod names;
mod plans;
mod query_log;
mod roles;
mod surroundings;
mod vocabulary;

use super::Paste;
use crate::paste::{self, Document, Kind};
use crate::routing::keys;
use crate::{Case, Error, Options};
use aliases::Aliases;

/// Every count of replicas up to 8 divides this, so a hash's remainder chooses the same replica as the hash.
const REPLICA_CYCLE: u32 = 840;

/// The same case under aliases, with the same findings. `docs/sharing.md` tells what stays.
///
/// ```
/// let sql = ("slow.sql".to_owned(), b"SELECT name FROM patients WHERE ward = 'B7' LIMIT 5".to_vec());
/// let (pastes, _) = segscope::share::anonymise(&[sql], &segscope::Options::new())?;
/// assert_eq!(pastes, [("f1.sql".to_owned(), b"SELECT c1 FROM t1 WHERE c2 = 'v1' LIMIT 5".to_vec())]);
/// # Ok::<(), segscope::Error>(())
/// ```
///
/// # Errors
/// A paste cannot be read, or nothing that can be read is left of it.
pub fn anonymise(pastes: &[Paste], options: &Options) -> Result<(Vec<Paste>, Options), Error> {
    let mut case = Case::new();
    let mut claimed = Vec::new();
    for (index, (name, bytes)) in pastes.iter().enumerate() {
        let mut parts = Vec::new();
        paste::read(name, index, bytes.clone(), &mut |document, notes| {
            let claim = case.offer(document, notes)?;
            parts.extend(claim.clone().map(|label| Part::of(document, label)));
            Ok(claim)
        })?;
        claimed.push((name, parts));
    }
    let fixed_replicas = fixed_replicas(&case, options);
    drop(case);

    let write = |aliases: &mut Aliases| {
        let mut written = Vec::new();
        for (name, parts) in &claimed {
            let blame = |error| Error { source: Some((*name).clone()), ..error };
            let text = paste_text(aliases, parts).map_err(blame)?;
            let is_live = parts.iter().any(|part| part.label == "live instances");
            written.push((aliases.file_name(name, is_live), text.into_bytes()));
        }
        let fixed: Vec<String> =
            fixed_replicas.iter().map(|(table, hash)| format!("{} {hash}", aliases.table(table))).collect();
        let mut options = aliases.options(options);
        options.apply(&Options::new().with(keys::ANONYMISED, true).with_list(keys::FIXED_REPLICAS, fixed));
        Ok::<_, Error>((written, options))
    };
    let mut aliases = Aliases::default();
    write(&mut aliases)?;
    aliases.settle();
    let (written, options) = write(&mut aliases)?;

    for ((_, bytes), (name, _)) in written.iter().zip(pastes) {
        Case::new().add("", &bytes[..]).map_err(|_| Error {
            source: Some(name.clone()),
            ..Error::new("nothing readable is left of this paste once it is anonymised").with_hint("Leave it out.")
        })?;
    }
    Ok((written, options))
}

/// A claimed document, kept beyond its reading.
struct Part {
    /// What its reader called it.
    label: String,
    kind: Kind,
    text: String,
    lead_in: String,
    is_partial: bool,
}

impl Part {
    fn of(document: &Document, label: String) -> Part {
        let Document { kind, text, lead_in, is_partial, .. } = *document;
        Part { label, kind, text: text.to_owned(), lead_in: lead_in.to_owned(), is_partial }
    }

    fn document(&self) -> Document<'_> {
        Document { lead_in: &self.lead_in, is_partial: self.is_partial, ..Document::new(self.kind, &self.text) }
    }
}

/// A lone document as it is; otherwise each in a code fence, under what its surroundings told.
fn paste_text(aliases: &mut Aliases, parts: &[Part]) -> Result<String, Error> {
    let mut outputs: Vec<(String, String)> = Vec::new();
    let mut druid_lines = "";
    for part in parts {
        let document = part.document();
        let texts = match part.kind {
            Kind::Text => {
                druid_lines = if part.label == druid::PLAN_LABEL { &part.text } else { "" };
                text_outputs(aliases, &document)?
            }
            // The JSON inside those lines is offered again.
            _ if druid_lines.contains(&part.text) => continue,
            _ => json_outputs(aliases, &document, &part.label)?,
        };
        let mut lead_in = aliases.lead_in(&document);
        for mut text in texts.into_iter().filter(|text| !text.is_empty()) {
            // JSON that ends in a comma is read as a fragment.
            if part.is_partial && text.starts_with(['{', '[']) && text.ends_with(['}', ']']) {
                text.replace_range(text.len() - 1.., ",");
            }
            outputs.push((std::mem::take(&mut lead_in), text));
        }
    }
    Ok(match &mut outputs[..] {
        [(lead_in, text)] if lead_in.is_empty() => std::mem::take(text),
        _ => outputs.iter().map(|(lead_in, text)| format!("{lead_in}```\n{}\n```\n", text.trim_end())).collect(),
    })
}

/// Lines may hold several outputs, so each writer takes the ones that it knows.
fn text_outputs(aliases: &mut Aliases, document: &Document) -> Result<Vec<String>, Error> {
    let mut texts = aliases.responses(document)?;
    texts.extend([
        aliases.query_log(document.text),
        aliases.system_table(document),
        aliases.queue_log(document.text),
        aliases.metrics(document.text),
        aliases.group_tables(document),
        aliases.retry_log(document),
    ]);
    Ok(texts)
}

fn json_outputs(aliases: &mut Aliases, document: &Document, label: &str) -> Result<Vec<String>, Error> {
    if druid::is_system_table(document, label) {
        Ok(vec![aliases.system_table(document)])
    } else if plans::is_bare(document, label) {
        aliases.responses(document)
    } else {
        aliases.json(document.text).map(|text| vec![text])
    }
}

/// The tables whose replica is chosen by the hash of their name, each with as much of that hash as chooses it.
fn fixed_replicas(case: &Case, options: &Options) -> Vec<(String, u32)> {
    let Ok((analysis, _)) = case.routing.analyse(options) else { return Vec::new() };
    let fixed = analysis.routings.iter().filter(|routing| routing.policy.is_fixed).filter_map(|routing| {
        let side = &routing.side;
        let told = side.table.name.as_ref().filter(|_| !side.is_name_guessed);
        let name = told.or(analysis.broker.table.as_ref()).or(side.table.name.as_ref())?;
        Some((name.clone(), routing.policy.table_hash? % REPLICA_CYCLE))
    });
    fixed.collect()
}
