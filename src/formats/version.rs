//! Pinot's `GET /version` and Druid's `GET /status`: the release.

use std::borrow::Cow;

use super::{Answer, Claim, Format, Glance, Intake, written_by};
use crate::paste::json::Json;
use crate::paste::{Document, ReadError};
use crate::release::{Release, System};

pub const FORMAT: Format = Format {
    id: "release",
    label: "release",
    views: &[],
    detect: |glance| is_pinots(glance) || glance.has_key("modules") && glance.has_key("version"),
    read,
    redact: written_by!(|_, document| Ok(Vec::from_iter(redacted(document)))),
};

/// Pinot lists its jars. Plugins are released apart, so only these count.
const PINOT_JARS: [&str; 5] = ["pinot-distribution", "pinot-controller", "pinot-core", "pinot-common", "pinot-spi"];

fn is_pinots(glance: &Glance) -> bool {
    !glance.keys().is_empty() && glance.keys().iter().all(|key| key.contains("pinot"))
}

fn stated<'a>(document: &Document<'a>) -> Result<Option<(System, Cow<'a, str>)>, ReadError> {
    let answer = Json::parse(document.text)?;
    let version = |key| answer.get(key)?.as_str().filter(|text| Release::parse(text).is_some());
    let of_pinot = PINOT_JARS.into_iter().find_map(version).map(|text| (System::Pinot, text));
    let is_druids = answer.get("modules").is_some_and(|list| list.text == "[]" || list.text.contains("druid"));
    Ok(of_pinot.or_else(|| Some((System::Druid, version("version").filter(|_| is_druids)?))))
}

fn read(document: &Document, intake: &mut Intake) -> Answer {
    let Some((system, version)) = stated(document)? else { return Ok(None) };
    intake.models.signs.see_version(system, &version);
    Ok(Some(Claim::As(if system == System::Pinot { "Pinot's release" } else { "Druid's release" })))
}

/// Only the number: the rest of a version may name a company's own build.
#[cfg(feature = "views")]
fn redacted(document: &Document) -> Option<String> {
    let (system, version) = stated(document).ok()??;
    let number =
        format!("{}{}", Release::parse(&version)?, if version.contains("SNAPSHOT") { "-SNAPSHOT" } else { "" });
    Some(match system {
        System::Pinot => format!(r#"{{"pinot-core":"{number}"}}"#),
        System::Druid => format!(r#"{{"version":"{number}","modules":[]}}"#),
    })
}
