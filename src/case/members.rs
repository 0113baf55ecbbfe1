//! Archives as ordinary pastes, and the files that were refused beside others.

use super::Case;
use crate::note::Note;
use crate::paste::folder::{self, Member};
use crate::{Error, format};

const MOST_NAMED: usize = 20;

/// A file that was not read.
pub(crate) struct Refusal {
    /// What the case would have called it. The error's source may be a private path.
    name: String,
    pub error: Error,
}

impl Case {
    /// Adds the members of the archive `name`. It is refused only if all of them are.
    pub(super) fn add_archive(&mut self, name: &str, mut members: Vec<Member>) -> Result<(), Error> {
        let (pastes, refusals) = (self.pastes.len(), self.refusals.len());
        // Two clusters' archives hold the same names.
        let taken: foldhash::HashSet<&str> = self.pastes.iter().map(|paste| &*paste.name).collect();
        if members.iter().any(|member| taken.contains(&*member.name)) {
            let folder = folder::stem(name).unwrap_or(name);
            members.iter_mut().for_each(|member| member.name = format!("{folder}/{}", member.name));
        }
        for Member { name: inner, contents } in members {
            self.add_or_refuse(&inner, &format!("{name}/{inner}"), contents);
        }
        if self.pastes.len() > pastes {
            return Ok(());
        }
        self.refusals.drain(refusals..).next().map_or(Ok(()), |first| Err(first.error))
    }

    /// Reads one file, or remembers why not, so that no verdict on the rest is good. `source` is its place.
    pub(crate) fn add_or_refuse(&mut self, name: &str, source: &str, contents: Result<Vec<u8>, Error>) {
        if let Err(error) = contents.and_then(|bytes| self.add(name, bytes)) {
            let error = Error { source: Some(source.to_owned()), ..error };
            self.refusals.push(Refusal { name: crate::paste::shown_name(name).into_owned(), error });
        }
    }

    pub(crate) fn refusals(&self) -> impl ExactSizeIterator<Item = &Error> {
        self.refusals.iter().map(|refusal| &refusal.error)
    }

    /// Under aliases the files are only counted, since a cause quotes its file.
    pub(super) fn refusal_notes(&self, is_aliased: bool, was_unread: bool) -> Vec<Note> {
        let named = if is_aliased { 0 } else { MOST_NAMED };
        let describe = |Refusal { name, error }: &Refusal| {
            let cause = Error { source: None, hint: None, ..error.clone() }.to_string();
            format!("{} was not read: {}.", format::code(name), cause.trim_end_matches('.'))
        };
        let count = self.refusals.len();
        let total = (count > named).then(|| format!("In all, {} could not be read.", format::plural(count, "file")));
        let shared = "Part of this case was not read, and was left out when the case was shared or anonymised.";
        let total = total.or_else(|| (count == 0 && was_unread).then(|| shared.to_owned()));
        let texts = self.refusals.iter().take(named).map(describe).chain(total);
        texts.map(Note::unread).collect()
    }
}
