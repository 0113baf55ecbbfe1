//! `GET /zk/ls?path=/CLUSTER/LIVEINSTANCES`: the live instances, on releases that have no `/liveinstances`.

use super::{Format, is_answer_of, written_by};
use crate::View;
use crate::formats::routing::zookeeper;
use crate::paste::json::{Json, quote};
use crate::paste::{Document, ReadError};

pub const FORMAT: Format = Format {
    id: "pinot-live-nodes",
    label: "live instances",
    views: &[View::Routing],
    detect: |glance| is_answer_of(glance, "/zk/ls?path=/*/LIVEINSTANCES") && glance.first_value().peek() == Some(b'"'),
    read: |document, intake| {
        let text = &as_records(document, &mut str::to_owned)?;
        // A list that is cut off would make live servers look dead.
        if document.is_partial {
            return Err(ReadError::new(0, "this list of live instances is not whole"));
        }
        let own = std::mem::replace(&mut intake.format, &zookeeper::FORMAT);
        let answer = (zookeeper::FORMAT.read)(&Document { text, ..*document }, intake);
        intake.format = own;
        answer
    },
    redact: written_by!(|aliases, document| Ok(as_records(document, &mut |name| aliases.server(name))
        .into_iter()
        .collect())),
};

/// The same nodes as `/zk/getChildren` gives them, which need no URL to tell what they are.
fn as_records(document: &Document, rename: &mut dyn FnMut(&str) -> String) -> Result<String, ReadError> {
    let names = Json::parse(document.text)?.items().filter_map(Json::as_str);
    let record = |name: String| format!(r#"{{"id":{},"simpleFields":{{"LIVE_INSTANCE":""}}}}"#, quote(&name));
    Ok(format!("[{}]", names.map(|name| record(rename(&name))).collect::<Vec<_>>().join(",")))
}
