//! The headline and its tone, derived from a view's own summary, the final findings and what is known to be missing.
#![cfg_attr(not(feature = "views"), allow(dead_code, reason = "each view has its own kind of summary"))]

use serde::Serialize;

use crate::diagnosis::{Conclusion, Diagnosis, Subject};
use crate::paste::ending::Ending;
use crate::{Severity, View};

/// The answer of the view that opens, in one line.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Verdict {
    pub tone: Tone,
    /// Plain text; `backticks` mark names.
    pub text: String,
}

/// `good` needs evidence for the question that the view asks. Without it, and without a fault, the tone is `neutral`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Tone {
    Good,
    #[default]
    Neutral,
    Warning,
    Error,
}

/// What a view makes of its own figures, before any finding is looked at.
#[derive(Clone, Debug, Default)]
pub(crate) struct Summary {
    pub text: String,
    pub tone: Tone,
    /// The text already tells of the trouble, so an error need not take its place.
    pub tells_trouble: bool,
    pub scope: Scope,
}

/// The findings that bear on a summary.
#[derive(Clone, Debug, Default)]
pub(crate) enum Scope {
    /// It is a model, a comparison or a question.
    #[default]
    None,
    View(View),
    About(Subject),
}

impl Summary {
    pub fn new(text: impl Into<String>, tone: Tone, scope: Scope) -> Summary {
        Summary { text: text.into(), tone, tells_trouble: false, scope }
    }
}

impl Scope {
    fn has(&self, conclusion: &Conclusion) -> bool {
        match self {
            Scope::None => false,
            Scope::View(view) => conclusion.is_in(*view),
            Scope::About(subject) => conclusion.is_about(subject),
        }
    }
}

impl From<Severity> for Tone {
    fn from(severity: Severity) -> Tone {
        match severity {
            Severity::Error => Tone::Error,
            Severity::Warning => Tone::Warning,
            Severity::Info => Tone::Neutral,
        }
    }
}

impl Verdict {
    /// `ending` is that of the view's worst paste.
    pub(crate) fn derive(view: View, summary: Summary, diagnosis: &Diagnosis, ending: Ending) -> Verdict {
        let Summary { text, tone, tells_trouble, scope } = summary;
        let mut verdict = Verdict { tone, text };
        let mut alarms = diagnosis.conclusions.iter().filter(|conclusion| conclusion.severity < Severity::Info);
        if let Some(worst) = alarms.clone().find(|conclusion| scope.has(conclusion)) {
            if worst.severity == Severity::Error && !tells_trouble {
                verdict.text.clone_from(&worst.title);
            }
            verdict.tone = verdict.tone.max(worst.severity.into());
        }
        let error = alarms.find(|conclusion| conclusion.severity == Severity::Error);
        if let Some(error) = error.filter(|_| verdict.tone < Tone::Error) {
            verdict.doubt(&format!("Elsewhere in this case: {}.", error.title));
        }
        if let Some(gap) = diagnosis.case_gap() {
            verdict.tone = verdict.tone.max(Tone::Neutral);
            if !verdict.text.to_ascii_lowercase().contains(&gap.title.to_ascii_lowercase()) {
                verdict.add(&format!("{}.", gap.title));
            }
        }
        if verdict.tone == Tone::Good {
            let gap = diagnosis.gaps.iter().find(|gap| scope.has(gap));
            match (gap, ending) {
                (_, Ending::Cut(_)) => verdict.doubt("That is only the part that was pasted."),
                (Some(gap), _) => verdict.doubt(&format!("{}.", gap.title)),
                (None, Ending::Open) => verdict.tone = Tone::Neutral,
                (None, Ending::Whole) => {}
            }
        }
        for guess in diagnosis.guesses_in(view) {
            verdict.add(&guess.text);
        }
        verdict
    }

    fn doubt(&mut self, sentence: &str) {
        self.tone = self.tone.max(Tone::Neutral);
        self.add(sentence);
    }

    fn add(&mut self, sentence: &str) {
        let stop = if self.text.ends_with(['.', '?']) { "" } else { "." };
        self.text += &format!("{stop} {sentence}");
    }
}
