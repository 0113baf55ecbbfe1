//! What a bundle of `segscope collect` holds beyond the outputs that have readers of their own.

pub mod live_nodes;
pub mod record;
pub mod reference;

use super::{Answer, Claim, Format, Glance, Intake, written_by};
use crate::paste::Kind;

/// Whether the document is JSON under a line with a URL that ends in `ending`, where `*` is any name.
fn is_answer_of(glance: &Glance, ending: &str) -> bool {
    let line = glance.document.line_above();
    let is_call = |url: &str| {
        let mut parts = url.rsplit('/');
        let mut wanted = ending.trim_start_matches('/').rsplit('/');
        wanted.all(|wanted| parts.next().is_some_and(|part| wanted == "*" || part == wanted)) && parts.next().is_some()
    };
    glance.is(Kind::Json) && line.split([' ', '"', '\'']).any(is_call)
}
