//! One question's pastes, added up.

mod aliased;
#[cfg(any(feature = "full", all(test, feature = "views")))]
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, reason = "only the page reads in pieces"))]
pub(crate) mod inflow;
mod inquiry;
#[cfg(feature = "archives")]
mod members;
mod next;
mod release;

use std::cell::Cell;

use crate::formats::{self, Bulk, Claim, Format, Models, Taken};
use crate::note::{self, Note, NoteKind};
use crate::paste::ending::Ending;
use crate::paste::{self, Document, Kind, Outcome, PasteSummary, Search};
use crate::{Error, View};

const LONGEST_BARE_MESSAGE: usize = 4096;

/// The pastes that belong to one question, read into each domain's model.
///
/// Pastes add up. Here the external view shows that a replica of the ideal state has failed:
///
/// ```
/// use segscope::{Case, Options};
///
/// let mut case = Case::new();
/// case.add("ideal.json", r#"{"OFFLINE": {"orders_0": {"Server_a_8098": "ONLINE"}}}"#)?;
/// assert_eq!(case.report(&Options::new())?.routing[0].unavailable_segments, 0);
///
/// case.add("external.json", r#"{"OFFLINE": {"orders_0": {"Server_a_8098": "ERROR"}}}"#)?;
/// assert_eq!(case.report(&Options::new())?.routing[0].unavailable_segments, 1);
/// # Ok::<(), segscope::Error>(())
/// ```
#[derive(Default)]
pub struct Case {
    pastes: Vec<PasteSummary>,
    notes: Vec<Note>,
    has_unread_parts: bool,
    /// Those that claimed anything.
    formats: Vec<&'static Format>,
    /// How many credentials were masked in the pastes.
    pub(crate) credentials: usize,
    #[cfg(feature = "archives")]
    refusals: Vec<members::Refusal>,
    copies: aliased::Copies,
    signs: crate::release::Signs,
    /// By view, how its worst paste ends.
    pub(crate) endings: [Ending; View::ALL.len()],
    #[cfg(feature = "plan")]
    pub plan: crate::plan::Model,
    #[cfg(feature = "routing")]
    pub routing: crate::routing::Model,
    #[cfg(feature = "balance")]
    pub balance: crate::balance::Model,
    #[cfg(feature = "ingestion")]
    pub ingestion: crate::ingestion::Model,
    #[cfg(feature = "views")]
    pub(crate) logs: crate::logs::Model,
    #[cfg(feature = "views")]
    workload: crate::advice::Cache,
}

impl Case {
    pub fn new() -> Case {
        Case::default()
    }

    /// A case that can be asked with the option `anonymise` however large it grows. Anonymising needs the pastes'
    /// text, and any other case keeps only 16 MiB of it.
    pub fn keeping_pastes() -> Case {
        Case { copies: aliased::Copies::of_documents(), ..Case::default() }
    }

    /// A case whose [`Case::copies`] are all there.
    #[cfg(feature = "archives")]
    pub(crate) fn keeping_copies() -> Case {
        Case { copies: aliased::Copies::unlimited(), ..Case::default() }
    }

    /// Reads one paste or file. Its kind is detected; `name` only tells an ideal state from an external view.
    /// Each member of a tar, tar.gz or zip becomes a paste; one that cannot be read leaves a note.
    ///
    /// # Errors
    /// Nothing in it could be read. The error gives the place and a command that produces good input.
    ///
    /// ```
    /// let error = segscope::Case::new().add("notes.txt", "the query is slow").unwrap_err();
    /// assert!(error.to_string().starts_with("notes.txt: line 1, column 1"));
    /// assert!(error.hint.unwrap().contains("curl"));
    /// ```
    pub fn add(&mut self, name: &str, bytes: impl Into<Vec<u8>>) -> Result<(), Error> {
        let (name, bytes) = (&*paste::shown_name(name), bytes.into());
        #[cfg(feature = "archives")]
        if let Some(members) =
            paste::folder::members(&bytes).map_err(|error| Error { source: Some(name.to_owned()), ..error })?
        {
            drop(bytes);
            return self.add_archive(name, members);
        }
        self.read_and_keep(name, bytes)
    }

    /// As [`Case::add`], and shows `claimed` each document with the formats that claimed it.
    pub(crate) fn read(
        &mut self,
        name: &str,
        bytes: Vec<u8>,
        search: Search,
        claimed: &mut dyn FnMut(&Document, &[Taken]),
    ) -> Result<(), Error> {
        let mut contents: Vec<String> = Vec::new();
        let sample = format!("{name}\n{}", String::from_utf8_lossy(&bytes[..bytes.len().min(4096)]));
        let (paste, is_all_prose) = (self.pastes.len(), Cell::new(cfg!(feature = "views")));
        let short = (bytes.len() <= LONGEST_BARE_MESSAGE && cfg!(feature = "views")).then(|| bytes.clone());
        let mut offer = |bytes, is_last_resort| {
            paste::offer_documents(name, paste, bytes, search, &mut |document, notes| {
                let answer = match is_last_resort {
                    true => self.models().offer_among(Format::is_last_resort, document, notes),
                    false => self.models().offer(document, notes),
                };
                is_all_prose.set(is_all_prose.get() && document.kind == Kind::Text && answer.is_ok());
                self.has_unread_parts |= formats::is_beyond_this_build(document, answer.as_deref().unwrap_or_default());
                let taken = answer?;
                self.record(&taken, &mut contents);
                if cfg!(feature = "views") && taken.iter().any(|taken| !Bulk::includes(taken.format)) {
                    self.signs.see_stack_traces(document.text);
                }
                claimed(document, &taken);
                Ok(!taken.is_empty())
            })
        };
        let outcome = offer(bytes, false).or_else(|error| match short.filter(|_| is_all_prose.get()) {
            Some(bytes) => offer(bytes, true).map_err(|_| error),
            None => Err(error),
        });
        let outcome = outcome.map_err(|error| Error {
            hint: error.hint.clone().or_else(|| Some(crate::guide::hint_for(&sample))),
            ..error
        })?;
        self.close(name, outcome, contents);
        Ok(())
    }

    /// Notes the formats that claimed one document, and adds their labels to its paste's `contents`.
    fn record(&mut self, taken: &[Taken], contents: &mut Vec<String>) {
        for Taken { format, claim, label, ending } in taken {
            if !self.formats.contains(format) {
                self.formats.push(format);
            }
            for view in format.views {
                self.endings[*view as usize] = self.endings[*view as usize].max(*ending);
            }
            let is_named = taken.len() == 1 || !matches!(claim, Claim::Aside(_));
            if is_named && contents.iter().all(|known| known != label) {
                contents.push((*label).to_owned());
            }
        }
    }

    /// Lists a paste that has been read.
    fn close(&mut self, name: &str, outcome: Outcome, contents: Vec<String>) {
        self.has_unread_parts |= outcome.has_unread_parts;
        self.credentials += outcome.credentials;
        if note::has(&outcome.notes, NoteKind::LostTail) {
            self.endings = self.endings.map(|ending| ending.max(Ending::Open));
        }
        self.notes.extend(outcome.notes);
        self.pastes.push(PasteSummary { name: name.to_owned(), bytes: outcome.bytes, contents });
        #[cfg(feature = "views")]
        self.plan.log.paste_ends.resize(self.pastes.len(), self.plan.log.store().entries.len());
    }

    pub(crate) fn models(&mut self) -> Models<'_> {
        Models {
            #[cfg(feature = "plan")]
            plan: &mut self.plan,
            #[cfg(feature = "routing")]
            routing: &mut self.routing,
            #[cfg(feature = "balance")]
            balance: &mut self.balance,
            #[cfg(feature = "ingestion")]
            ingestion: &mut self.ingestion,
            #[cfg(feature = "views")]
            logs: &mut self.logs,
            signs: &mut self.signs,
        }
    }

    #[cfg(feature = "archives")]
    pub(crate) fn copies(&self) -> Result<&[crate::share::Paste], Error> {
        self.copies.all()
    }

    #[cfg(feature = "views")]
    pub(crate) fn has_unread_note(&self) -> bool {
        note::has(&self.notes, NoteKind::Unread)
    }

    pub fn pastes(&self) -> &[PasteSummary] {
        &self.pastes
    }

    /// Whether a paste held something that no reader of this build took. A build with more views may.
    pub fn has_unread_parts(&self) -> bool {
        #[cfg(feature = "plan")]
        if self.plan.needs_full_build() {
            return true;
        }
        self.has_unread_parts
    }

    pub fn has_input_for(&self, view: View) -> bool {
        match view {
            // The Logs tab is a part of this view. Quiet lines beside another view's input do not open it.
            #[cfg(feature = "views")]
            View::Plan if self.plan.is_empty() && !self.logs.is_empty() => {
                self.logs.has_alarm() || View::ALL[1..].iter().all(|other| !self.has_input_for(*other))
            }
            #[cfg(feature = "plan")]
            View::Plan => !self.plan.is_empty(),
            #[cfg(feature = "routing")]
            View::Routing => !self.routing.is_empty(),
            #[cfg(feature = "balance")]
            View::Balance => !self.balance.is_empty(&self.routing),
            #[cfg(feature = "ingestion")]
            View::Ingestion => !self.ingestion.is_empty(&self.routing),
            #[allow(unreachable_patterns, reason = "views are features")]
            _ => false,
        }
    }
}
