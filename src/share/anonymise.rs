//! A case with aliases for its names and literals, and nothing that segscope does not understand.
//!
//! Each document that a format claims is written anew by that format's redaction. Everything is written twice: once to
//! collect the names, since an alias is a name's rank, and once in earnest.

use super::Paste;
use super::outgoing::without_archives;
use crate::formats::redact::Aliases;
use crate::formats::routing::instances;
use crate::formats::{Claim, Format, Taken, logs};
use crate::options::key;
use crate::paste::ending::Ending;
use crate::paste::{Document, Kind, PasteSummary, Search};
use crate::routing::keys;
use crate::{Case, Error, Options};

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
    let (pastes, options) = without_archives(pastes, options)?;
    let mut anonymised = Anonymised::of(&pastes, &options)?;
    let options = anonymised.options(&options);
    Ok((anonymised.pastes, options))
}

/// Pastes under aliases, and what it takes to put options under the same.
pub(crate) struct Anonymised {
    pub pastes: Vec<Paste>,
    /// How many the real pastes held.
    pub credentials: usize,
    aliases: Aliases,
    /// For each table, as much of its real name's hash as chooses a fixed replica.
    fixed_replicas: Vec<String>,
    /// Only what was read is written, so these doubts have to travel by themselves.
    has_unread: bool,
    has_open_end: bool,
}

impl Anonymised {
    /// # Errors
    /// A paste cannot be read, before or after.
    pub fn of(pastes: &[Paste], options: &Options) -> Result<Anonymised, Error> {
        let case = Case::keeping(pastes)?;
        let mut anonymised = Anonymised::of_case(&case, options)?;
        anonymised.twin(&case, anonymised.pastes.clone()).map(|_| anonymised)
    }

    /// Of a case that keeps its pastes.
    pub fn of_case(case: &Case, options: &Options) -> Result<Anonymised, Error> {
        let fixed_replicas = fixed_replicas(case, &Anonymised::basis(options));
        let write = |aliases: &mut Aliases| {
            let mut written = Vec::new();
            for (PasteSummary { name, .. }, parts) in case.pastes().iter().zip(case.claimed()) {
                let blame = |error| Error { source: Some(name.clone()), ..error };
                let text = paste_text(aliases, parts).map_err(blame)?;
                let is_live = parts.iter().any(|part| part.formats.contains(&&instances::LIVE));
                written.push((aliases.file_name(name, is_live), text.into_bytes()));
            }
            let fixed = fixed_replicas.iter().map(|(table, hash)| format!("{} {hash}", aliases.table(table)));
            Ok::<_, Error>((written, fixed.collect()))
        };
        let mut aliases = Aliases::default();
        write(&mut aliases)?;
        aliases.settle();
        let (pastes, fixed_replicas) = write(&mut aliases)?;
        Ok(Anonymised {
            pastes,
            credentials: case.credentials,
            aliases,
            fixed_replicas,
            has_unread: case.has_unread_note(),
            has_open_end: false,
        })
    }

    /// The case that the anonymised `pastes` of `real` make. It shows that they can be read, and what they lost.
    pub fn twin(&mut self, real: &Case, pastes: Vec<Paste>) -> Result<Case, Error> {
        let mut twin = Case::new();
        for ((alias, bytes), real) in pastes.into_iter().zip(real.pastes()) {
            twin.read(&alias, bytes, Search::Done, &mut |_, _| {}).map_err(|_| Error {
                source: Some(real.name.clone()),
                ..Error::new("nothing readable is left of this paste once it is anonymised").with_hint("Leave it out.")
            })?;
        }
        for (real, own) in real.endings.into_iter().zip(twin.endings) {
            let is_cut = |ending| matches!(ending, Ending::Cut(_));
            self.has_unread |= is_cut(real) && !is_cut(own);
            self.has_open_end |= real == Ending::Open && own == Ending::Whole;
        }
        Ok(twin)
    }

    /// The options that the aliased pastes depend on.
    pub fn basis(options: &Options) -> Options {
        let keys = [key::USE_FIXED_REPLICA, key::TABLE].into_iter();
        keys.fold(Options::new(), |basis, key| basis.with(key, options.get(key).unwrap_or_default()))
    }

    pub fn options(&mut self, options: &Options) -> Options {
        let mut options = self.aliases.options(options);
        options
            .apply(&Options::new().with(keys::ANONYMISED, true).with_list(keys::FIXED_REPLICAS, &self.fixed_replicas));
        let doubts = [(key::UNREAD, self.has_unread), (key::OPEN_END, self.has_open_end)].into_iter();
        doubts.filter(|(_, is_so)| *is_so).fold(options, |options, (key, _)| options.with(key, true))
    }
}

/// A claimed document, kept beyond its reading.
pub(crate) struct Part {
    formats: Vec<&'static Format>,
    kind: Kind,
    text: String,
    lead_in: String,
    is_partial: bool,
}

impl Part {
    pub fn of(document: &Document, taken: &[Taken]) -> Option<Part> {
        let Document { kind, text, lead_in, is_partial, .. } = *document;
        let mut formats: Vec<_> =
            taken.iter().filter(|taken| taken.claim != Claim::Repeat).map(|taken| taken.format).collect();
        // JSON is written whole, so once is enough.
        if kind != Kind::Text {
            formats = Vec::from_iter(formats.pop());
        } else if formats.contains(&&logs::TEXT) {
            formats.retain(|format| !format.is_part_of_a_log());
        }
        (!formats.is_empty()).then(|| Part {
            formats,
            kind,
            text: text.to_owned(),
            lead_in: lead_in.to_owned(),
            is_partial,
        })
    }

    fn document(&self) -> Document<'_> {
        Document { lead_in: &self.lead_in, is_partial: self.is_partial, ..Document::new(self.kind, &self.text) }
    }
}

/// A lone document as it is; otherwise each in a code fence, under what its surroundings told.
fn paste_text(aliases: &mut Aliases, parts: &[Part]) -> Result<String, Error> {
    let mut outputs: Vec<(String, String)> = Vec::new();
    for part in parts {
        let document = part.document();
        let mut texts = Vec::new();
        for format in &part.formats {
            texts.extend((format.redact.write)(aliases, &document)?);
        }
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
