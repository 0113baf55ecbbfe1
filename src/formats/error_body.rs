//! What a call that failed gave in place of its output, where no reader took it.

use crate::format;
use crate::paste::json::Json;
use crate::paste::{Document, Kind, ReadError};

/// Anything longer is more than an error's body.
const LONGEST_JSON: usize = 16 * 1024;
const LONGEST_PAGE: usize = 1024;

const CREDENTIALS: &str = "Fetch it again with credentials that may read it.";
const UNREACHED: &str = "The service behind the address did not answer. Fetch it again, or ask another instance.";

const FULL_QUEUE: &str =
    "Druid 33 itself fails on `loadqueue?full`. Ask for `loadqueue` or `loadqueue?simple` instead.";

/// The status, its reason phrase, and what to do.
const STATUSES: [(&str, &str, &str); 7] = [
    ("401", "Unauthorized", CREDENTIALS),
    ("403", "Forbidden", CREDENTIALS),
    ("404", "Not Found", "Check the address and the names in it."),
    ("500", "Server Error", "The service's log tells why."),
    ("502", "Bad Gateway", UNREACHED),
    ("503", "Service ", UNREACHED),
    ("504", "Gateway Time", UNREACHED),
];

pub(super) fn refusal(document: &Document) -> Option<ReadError> {
    match document.kind {
        Kind::Json if document.text.len() <= LONGEST_JSON => of_json(Json::parse(document.text).ok()?),
        Kind::Text if document.text.len() <= LONGEST_PAGE => of_page(document.text),
        _ => None,
    }
}

/// Druid's endpoints other than the query's give `error` alone.
fn of_json(body: Json) -> Option<ReadError> {
    let error = body.get("error")?.as_str().filter(|error| body.entries().count() == 1 && !error.contains('{'))?;
    let message = format!("this is a call's error, not data: {}", format::code(&format::clip(&error, 300)));
    Some(ReadError::new(0, message).with_hint("Correct the call and fetch it again."))
}

/// A proxy's or Jetty's page, which starts with its status. A sentence that mentions one is a remark.
fn of_page(text: &str) -> Option<ReadError> {
    let line = text.trim_start().lines().next()?;
    let line = ["HTTP/1.1 ", "HTTP ERROR ", "Error "].iter().find_map(|lead| line.strip_prefix(lead)).unwrap_or(line);
    let (status, _, hint) =
        STATUSES.iter().find(|(status, reason, _)| line.starts_with(status) && line.contains(reason))?;
    let hint = if text.contains("/v1/loadqueue") { FULL_QUEUE } else { hint };
    Some(ReadError::new(0, format!("this is the page of HTTP error {status}, not data")).with_hint(hint))
}
