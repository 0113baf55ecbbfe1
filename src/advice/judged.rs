//! What the options ask of a case's logs: advice, or a comparison.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use super::comparison::Comparison;
use super::{Ranking, Workload};
use crate::diagnosis::Diagnosis;
use crate::options::key;
use crate::plan::Model;
use crate::{Error, Options};

pub enum Judged {
    Nothing,
    Advice(Ranking),
    Compared(Comparison),
}

/// The pastes that a workload is of, and the release.
type Basis = (Range<usize>, String);

/// The last workload that was examined, so that a tick only chooses again.
#[derive(Default)]
pub struct Cache(RefCell<Option<(Basis, Rc<Workload>)>>);

impl Cache {
    /// That of the logs, configs and plans in `pastes`.
    pub(super) fn get(&self, model: &Model, pastes: Range<usize>, options: &Options) -> Rc<Workload> {
        let (basis, mut known) =
            ((pastes.clone(), options.get(key::RELEASE).unwrap_or_default().to_owned()), self.0.borrow_mut());
        known.take_if(|(own, _)| *own != basis);
        known.get_or_insert_with(|| (basis, Rc::new(Workload::of(model, pastes, options)))).1.clone()
    }

    /// `diagnosis` has the findings of the plans and query logs so far.
    ///
    /// # Errors
    /// The disk budget is not a size.
    pub fn judge(
        &self,
        model: &Model,
        pastes: usize,
        options: &Options,
        diagnosis: &mut Diagnosis,
    ) -> Result<Judged, Error> {
        if model.log.is_empty() {
            return Ok(Judged::Nothing);
        }
        if let Some(comparison) = Comparison::of(model, self, options)? {
            comparison.diagnose(model, diagnosis);
            return Ok(Judged::Compared(comparison));
        }
        if options.switch(key::ADVICE) == Some(false) {
            return Ok(Judged::Nothing);
        }
        let ranking = Ranking::of(self.get(model, 0..pastes, options), options)?;
        ranking.diagnose(diagnosis);
        Ok(Judged::Advice(ranking))
    }
}

impl Judged {
    pub fn ranking(&self) -> Option<&Ranking> {
        if let Judged::Advice(ranking) = self { Some(ranking) } else { None }
    }

    pub fn comparison(&self) -> Option<&Comparison> {
        if let Judged::Compared(comparison) = self { Some(comparison) } else { None }
    }
}
