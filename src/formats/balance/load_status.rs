//! `GET /druid/coordinator/v1/loadstatus`, plain or with `?simple` or `?full`.

use super::{Answer, Claim, Format, Intake, written_by};
use crate::View;
use crate::balance::coordination::load_status::LoadStatus;
use crate::formats::Glance;
use crate::paste::json::Json;
use crate::paste::{Document, Kind, ReadError};

pub const FORMAT: Format = Format {
    id: "druid-load-status",
    label: "Druid load status",
    views: &[View::Balance],
    detect,
    read,
    redact: written_by!(|aliases, document| Ok(Vec::from_iter(redacted(aliases, document)))),
};

/// Names and numbers could be anything, so it takes the call, the file's name or the name of a tier.
fn detect(glance: &Glance) -> bool {
    let is_named = [glance.document.line_above(), glance.document.name]
        .iter()
        .any(|text| text.to_ascii_lowercase().contains("loadstatus"));
    let is_tier = |key: &str| key.ends_with("tier") || ["hot", "warm", "cold"].iter().any(|word| key.starts_with(word));
    let has_tier = || !glance.inner_keys().is_empty() && glance.keys().iter().any(|key| is_tier(key));
    glance.is(Kind::Json) && glance.document.text.starts_with('{') && (is_named || has_tier())
}

fn read(document: &Document, intake: &mut Intake) -> Answer {
    let Some(status) = status(document)? else { return Ok(None) };
    intake.models.balance.coordination_mut().add_load_status(status);
    Ok(Some(Claim::Plain))
}

/// `None` if the answer is not one of counts.
fn status(document: &Document) -> Result<Option<LoadStatus>, ReadError> {
    let (answer, mut status) = (Json::parse(document.text)?, LoadStatus::new());
    // `jq` prints 100.0 as 100, which would be as many segments on no server.
    let is_simple = [document.line_above(), document.name].iter().any(|text| text.contains("simple"));
    for (name, value) in answer.entries() {
        if name.is_empty() {
            return Ok(None);
        }
        if !value.is_object() {
            let Some(figure) = value.as_f64().filter(|figure| *figure >= 0.0) else { return Ok(None) };
            let row = status.entry(name.into_owned()).or_default();
            match is_simple {
                true => row.segments = Some(figure as u32),
                false
                    if figure <= 100.0
                        && (value.text.contains('.') || document.line_above().contains("loadstatus")) =>
                {
                    row.percent_loaded = Some(figure)
                }
                false => {
                    let error =
                        ReadError::new(0, "this load status does not say whether it holds counts or percentages");
                    return Err(error.with_hint("Paste it under its call, or ask for `loadstatus?full`."));
                }
            }
            continue;
        }
        for (datasource, count) in value.entries() {
            let Some(count) = count.as_whole() else { return Ok(None) };
            let row = status.entry(datasource.into_owned()).or_default();
            row.replicas.get_or_insert_default().push((name.to_string(), count));
        }
    }
    Ok(Some(status))
}

#[cfg(feature = "views")]
fn redacted(aliases: &mut crate::formats::redact::Aliases, document: &Document) -> Option<String> {
    let (mut answer, mut query) = (serde_json::json!({}), "?simple");
    for (datasource, row) in status(document).ok()?? {
        let datasource = aliases.of(crate::formats::redact::Class::Table, &datasource);
        for (tier, count) in row.replicas.iter().flatten() {
            (answer[aliases.label(tier)][&datasource], query) = ((*count).into(), "?full");
        }
        if let Some(percent) = row.percent_loaded {
            (answer[&datasource], query) = (percent.into(), "");
        }
        row.segments.into_iter().for_each(|count| answer[&datasource] = count.into());
    }
    Some(format!("GET /druid/coordinator/v1/loadstatus{query}\n{answer}"))
}
