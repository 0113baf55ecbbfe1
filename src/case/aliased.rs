//! The option `anonymise`: the answer comes from a twin of the case, read from its pastes under aliases.
#![cfg_attr(not(feature = "views"), allow(dead_code, reason = "only a build with every view anonymises"))]

use std::rc::Rc;

use super::Case;
use crate::formats::Bulk;
use crate::paste::Search;
use crate::share::Paste;
#[cfg(feature = "views")]
use crate::share::{Anonymised, Part};
use crate::{Error, Options};

/// Keeping more would double the memory of the cases where memory matters.
const USUAL_ROOM: usize = if cfg!(feature = "views") { 16 << 20 } else { 0 };

pub(super) struct Copies {
    /// `None` once one did not fit.
    pastes: Option<Vec<Paste>>,
    room: usize,
    /// In their place, each paste's documents, which spare reading a large case again.
    #[cfg(feature = "views")]
    claimed: Option<Vec<Vec<Part>>>,
    #[cfg(feature = "views")]
    twin: std::cell::RefCell<Option<Twin>>,
}

#[cfg(feature = "views")]
struct Twin {
    case: Rc<Case>,
    /// The options that it was made under.
    basis: Options,
    anonymised: Anonymised,
}

impl Default for Copies {
    fn default() -> Copies {
        Copies {
            pastes: Some(Vec::new()),
            room: USUAL_ROOM,
            #[cfg(feature = "views")]
            claimed: None,
            #[cfg(feature = "views")]
            twin: Default::default(),
        }
    }
}

impl Copies {
    #[cfg(feature = "archives")]
    pub fn unlimited() -> Copies {
        Copies { room: usize::MAX, ..Copies::default() }
    }

    pub fn of_documents() -> Copies {
        Copies {
            pastes: None,
            #[cfg(feature = "views")]
            claimed: Some(Vec::new()),
            ..Copies::default()
        }
    }

    /// Whether nothing would be kept of a paste of `size` bytes.
    #[cfg(any(feature = "full", all(test, feature = "views")))]
    pub fn would_drop(&self, size: usize) -> bool {
        self.claimed.is_none() && size > self.room.max(USUAL_ROOM)
    }

    /// For when a paste was not kept: the others are of no use without it.
    pub fn drop_all(&mut self) {
        self.pastes = None;
        #[cfg(feature = "views")]
        self.twin.take();
    }

    /// All pastes, unless one was too large to keep.
    pub fn all(&self) -> Result<&[Paste], Error> {
        self.pastes.as_deref().ok_or_else(|| {
            Error::new("the option `anonymise` needs the pastes, and this case was too large to keep them")
                .with_hint("Start it with `Case::keeping_pastes()`.")
        })
    }
}

impl Case {
    /// Reads a paste, and keeps what anonymising needs of it.
    pub(super) fn read_and_keep(&mut self, name: &str, bytes: Vec<u8>) -> Result<(), Error> {
        let Copies { pastes, room, .. } = &self.copies;
        let copy = (pastes.is_some() && bytes.len() <= *room).then(|| bytes.clone());
        let search = Search::Unless(|json| Bulk::of(json).is_some());
        cfg_select! {
            feature = "views" => {
                let mut parts = self.copies.claimed.as_ref().map(|_| Vec::new());
                self.read(name, bytes, search, &mut |document, taken| {
                    if let Some(parts) = &mut parts {
                        parts.extend(Part::of(document, taken));
                    }
                })?;
                self.copies.claimed.iter_mut().for_each(|claimed| claimed.extend(parts.take()));
                self.copies.twin.take();
            }
            _ => { self.read(name, bytes, search, &mut |_, _| {})?; }
        }
        match (&mut self.copies.pastes, copy) {
            (Some(pastes), Some(copy)) => {
                self.copies.room -= copy.len();
                pastes.push((name.to_owned(), copy));
            }
            _ => self.copies.drop_all(),
        }
        Ok(())
    }

    /// For each paste of a case that keeps them, its documents.
    #[cfg(feature = "views")]
    pub(crate) fn claimed(&self) -> &[Vec<Part>] {
        self.copies.claimed.as_deref().unwrap_or_default()
    }

    /// The twin, and `options` under its aliases.
    #[cfg(feature = "views")]
    pub(super) fn twin(&self, options: &Options) -> Result<(Rc<Case>, Options), Error> {
        let (basis, mut known) = (Anonymised::basis(options), self.copies.twin.borrow_mut());
        let mut twin = match known.take().filter(|twin| twin.basis == basis) {
            Some(twin) => twin,
            None => {
                let again = self.copies.claimed.is_none().then(|| Case::keeping(self.copies.all()?)).transpose()?;
                let mut anonymised = Anonymised::of_case(again.as_ref().unwrap_or(self), options)?;
                let pastes = std::mem::take(&mut anonymised.pastes);
                let case = anonymised.twin(self, pastes)?;
                Twin { case: Rc::new(case), basis, anonymised }
            }
        };
        let answer = (twin.case.clone(), twin.anonymised.options(options));
        *known = Some(twin);
        Ok(answer)
    }

    #[cfg(not(feature = "views"))]
    pub(super) fn twin(&self, _: &Options) -> Result<(Rc<Case>, Options), Error> {
        Err(Error::new("the option `anonymise` needs a build with every view"))
    }

    pub(crate) fn keeping(pastes: &[Paste]) -> Result<Case, Error> {
        let mut case = Case::keeping_pastes();
        pastes.iter().try_for_each(|(name, bytes)| case.add(name, &bytes[..])).map(|()| case)
    }
}
