//! Writes the report's JSON Schema and TypeScript types from the Rust types, and fails when the committed ones are
//! stale. `UPDATE_DOCS=1 cargo test --lib schema` rewrites them.

mod by_hand;
mod typescript;

use std::path::Path;

use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Value, json};

use super::{Report, SCHEMA};

const UPDATE: &str = "UPDATE_DOCS=1 cargo test --lib schema";

#[test]
fn the_committed_schema_and_types_are_current() {
    let schema = report_schema();
    let types = format!("// Generated from the Rust types. To rewrite it: {UPDATE}\n{}", typescript::module(&schema));
    let schema = serde_json::to_string_pretty(&schema).unwrap() + "\n";
    for (name, wanted) in [("report.schema.json", schema), ("report.d.ts", types)] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("www/package").join(name);
        if std::env::var_os("UPDATE_DOCS").is_some_and(|value| value == "1") {
            std::fs::write(&path, &wanted).unwrap();
        }
        let written = std::fs::read_to_string(path).unwrap_or_default().replace("\r\n", "\n");
        assert!(written == wanted, "www/package/{name} is stale: run {UPDATE}");
    }
}

/// schemars numbers a second type of the same name, and the name would then depend on the order of fields.
#[test]
fn every_type_has_its_own_name() {
    for name in report_schema().get("$defs").and_then(Value::as_object).unwrap().keys() {
        assert!(!name.ends_with(char::is_numeric), "{name} needs `schemars(rename)`");
    }
}

fn report_schema() -> Schema {
    let settings = SchemaSettings::draft2020_12().for_serialize().with_transform(RecursiveTransform(without_rust));
    let mut schema = settings.into_generator().into_root_schema_for::<Report>();
    *schema.pointer_mut("/properties/schema").unwrap() = json!({ "const": SCHEMA });
    schema
}

/// Takes out what only Rust knows: number formats, which strict validators refuse, and rustdoc's notation.
fn without_rust(schema: &mut Schema) {
    schema.remove("format");
    if let Some(Value::String(text)) = schema.get_mut("description") {
        *text = text.replace("`None`", "`null`").replace("[`", "`").replace("`]", "`").replace('\n', " ");
    }
}
