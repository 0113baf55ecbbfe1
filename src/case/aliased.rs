//! The option `anonymise`: the answer comes from a twin of the case, read from its pastes under aliases.
#![cfg_attr(not(feature = "views"), allow(dead_code, reason = "only a build with every view anonymises"))]

use std::rc::Rc;

use super::Case;
use crate::share::Paste;
use crate::{Error, Options};

/// Keeping more would double the memory of the cases where memory matters.
const USUAL_ROOM: usize = if cfg!(feature = "views") { 16 << 20 } else { 0 };

pub(super) struct Copies {
    /// `None` once one did not fit.
    pastes: Option<Vec<Paste>>,
    room: usize,
    #[cfg(feature = "views")]
    twin: std::cell::RefCell<Option<Twin>>,
}

#[cfg(feature = "views")]
struct Twin {
    case: Rc<Case>,
    /// The options that it was made under.
    basis: Options,
    anonymised: crate::share::Anonymised,
}

impl Default for Copies {
    fn default() -> Copies {
        Copies {
            pastes: Some(Vec::new()),
            room: USUAL_ROOM,
            #[cfg(feature = "views")]
            twin: Default::default(),
        }
    }
}

impl Copies {
    pub fn unlimited() -> Copies {
        Copies { room: usize::MAX, ..Copies::default() }
    }

    pub fn make(&self, name: &str, bytes: &[u8]) -> Option<Paste> {
        (self.pastes.is_some() && bytes.len() <= self.room).then(|| (name.to_owned(), bytes.to_vec()))
    }

    pub fn keep(&mut self, copy: Option<Paste>) {
        #[cfg(feature = "views")]
        self.twin.take();
        match (&mut self.pastes, copy) {
            (Some(pastes), Some(copy)) => {
                self.room -= copy.1.len();
                pastes.push(copy);
            }
            _ => self.pastes = None,
        }
    }

    /// All pastes, unless one was too large to keep.
    pub fn all(&self) -> Result<&[Paste], Error> {
        self.pastes.as_deref().ok_or_else(|| {
            Error::new("the option `anonymise` needs the pastes, and this case was too large to keep them")
                .with_hint("Start it with `Case::keeping_pastes()`.")
        })
    }

    /// The twin, and `options` under its aliases.
    #[cfg(feature = "views")]
    pub fn twin(&self, options: &Options) -> Result<(Rc<Case>, Options), Error> {
        use crate::share::Anonymised;

        let (basis, mut known) = (Anonymised::basis(options), self.twin.borrow_mut());
        let mut twin = match known.take().filter(|twin| twin.basis == basis) {
            Some(twin) => twin,
            None => {
                let (mut anonymised, case) = Anonymised::of(self.all()?, options)?;
                anonymised.pastes = Vec::new();
                Twin { case: Rc::new(case), basis, anonymised }
            }
        };
        let answer = (twin.case.clone(), twin.anonymised.options(options));
        *known = Some(twin);
        Ok(answer)
    }

    #[cfg(not(feature = "views"))]
    pub fn twin(&self, _: &Options) -> Result<(Rc<Case>, Options), Error> {
        Err(Error::new("the option `anonymise` needs a build with every view"))
    }
}
