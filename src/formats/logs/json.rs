//! Errors as JSON: Druid's of every release, a task's status or report, and a Pinot controller's.

use crate::catalogue;
use crate::formats::routing::label;
use crate::formats::{Answer, Claim, Format, Intake, written_by};
use crate::logs::entry;
use crate::paste::json::{Json, quote};
use crate::paste::{Document, Kind};
use crate::trace;

const LONGEST: usize = 4 << 20;
/// A longer message tells more than that something was not found.
const LONGEST_STATUS: usize = 120;
const MOST_ERRORS: usize = 1000;
/// The fields that hold a message.
const MESSAGES: [&str; 4] = ["errorMessage", "errorMsg", "error_msg", "_error"];
/// The fields that may hold an object with one.
const WRAPPERS: [&str; 7] =
    ["status", "payload", "ingestionStatsAndErrors", "multiStageQuery", "errorReport", "errorDetails", "error"];

pub const FORMAT: Format = Format {
    id: "error-json",
    label: "error",
    views: &[],
    detect: |glance| {
        glance.is(Kind::Json)
            && glance.document.text.len() <= LONGEST
            && ["error", "FAILED"].iter().any(|word| glance.document.text.contains(word))
    },
    read,
    redact: written_by!(|aliases, document| {
        let errors = errors(document)
            .into_iter()
            .map(|error| format!(r#"{{"errorMessage":{}}}"#, quote(&aliases.message(&error))));
        Ok(errors.collect())
    }),
};

fn read(document: &Document, intake: &mut Intake) -> Answer {
    let errors = errors(document);
    let is_quoted = !document.text.contains('\n') && document.lead_in.lines().next_back().is_some_and(entry::has_level);
    errors.iter().for_each(|error| intake.models.logs.add_answer(error, document.name, is_quoted));
    Ok((!errors.is_empty()).then_some(Claim::Plain))
}

fn errors(document: &Document) -> Vec<String> {
    // In place of a table's state, it is that state's absence that matters.
    let Some(root) = Json::parse(document.text).ok().filter(|_| label::of_call(document).is_empty()) else {
        return Vec::new();
    };
    root.items()
        .chain(root.is_object().then_some(root))
        .filter_map(|item| error_in(item, 0))
        .take(MOST_ERRORS)
        .collect()
}

/// As a log would have it.
fn error_in(object: Json, depth: usize) -> Option<String> {
    let text = |key: &str| object.get(key)?.as_str().filter(|text| !text.trim().is_empty());
    let of_call = || text("error").filter(|error| is_more_than_a_status(object, error));
    let of_job = || text("description").filter(|_| text("status").as_deref() == Some("FAILED"));
    let of_task = || text("errorCode").filter(|_| depth > 0);
    let Some(message) = MESSAGES.into_iter().find_map(text).or_else(of_call).or_else(of_job).or_else(of_task) else {
        let wrapped = WRAPPERS.into_iter().filter(|_| depth < WRAPPERS.len()).filter_map(|key| object.get(key));
        let trace = text("exceptionStackTrace").map(|trace| format!("\n{trace}")).unwrap_or_default();
        return wrapped.into_iter().find_map(|inner| error_in(inner, depth + 1)).map(|error| error + &trace);
    };
    let mut lines = vec![text("errorClass").map(|class| format!("{class}: ")).unwrap_or_default() + &message];
    let sorts =
        ["error", "errorCode", "category"].into_iter().filter_map(|key| Some(format!(r#""{key}": "{}""#, text(key)?)));
    let names = [("host", "host"), ("task", "id"), ("task", "task_id"), ("dataSource", "dataSource")];
    let names = names.into_iter().filter_map(|(noun, key)| Some(format!("{noun}: {}", text(key)?)));
    lines.extend(sorts.chain(names));
    Some(lines.join("\n"))
}

/// A call that was not allowed, or whose address was wrong, is refused with that cause.
fn is_more_than_a_status(object: Json, error: &str) -> bool {
    match object.get("code").and_then(Json::as_i64) {
        Some(403) => catalogue::identify(error).is_some(),
        Some(code) => ![401, 404].contains(&code),
        None => {
            object.get("errorClass").is_some()
                || error.len() > LONGEST_STATUS
                || trace::exceptions(error).next().is_some()
                || catalogue::identify(object.text).is_some()
        }
    }
}
