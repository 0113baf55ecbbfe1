//! Answers that a bundle keeps for reference. No view reads them, so anonymising leaves them out.

use super::{Claim, Format, Glance, is_answer_of, written_by};
use crate::paste::json::Json;

/// The end of the URL, a sign that the call succeeded, and what the answer is.
const ANSWERS: [(&str, &str, &str); 2] =
    [("/cluster/info", "\"clusterName\"", "cluster name"), ("/databases", "[", "list of databases")];

pub const FORMAT: Format = Format {
    id: "bundle-reference",
    label: "reference output",
    views: &[],
    detect: |glance| label(glance).is_some(),
    read: |document, _| {
        Json::parse(document.text)?;
        Ok(label(&Glance::of(*document)).map(Claim::As))
    },
    redact: written_by!(|_, _| Ok(Vec::new())),
};

fn label(glance: &Glance) -> Option<&'static str> {
    let known = ANSWERS.iter().find(|(url, sign, _)| is_answer_of(glance, url) && glance.mentions(&[sign]));
    known.map(|(.., label)| *label)
}
