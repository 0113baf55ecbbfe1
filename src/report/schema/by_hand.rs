//! The schemas of the types that write themselves without a derive.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, json};

use crate::plan::Value;
use crate::plan::exception::Exception;
use crate::plan::report::QueryReport;
use crate::plan::statistics::FIELDS;
use crate::plan::trace::Trace;

impl JsonSchema for QueryReport {
    fn schema_name() -> Cow<'static, str> {
        "QueryReport".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let field = |key: &str| {
            let types: &[&str] = match (Value::Text(String::new()).suits(key), Value::Flag(true).suits(key)) {
                (true, _) => &["string", "null"],
                (_, true) => &["boolean", "null"],
                _ => &["integer", "string", "null"],
            };
            (key.to_owned(), json!({ "type": types }))
        };
        let mut properties: Map<_, _> = FIELDS.into_iter().map(field).collect();
        properties.insert("exceptions".into(), generator.subschema_for::<Option<Vec<Exception>>>().into());
        properties.insert("trace".into(), generator.subschema_for::<Option<Trace>>().into());
        json_schema!({
            "description": "One response or log entry, under the field names of Pinot's response, with any others \
                that the paste has. A count is a decimal string only if a JavaScript number cannot hold it.",
            "type": "object",
            "properties": properties,
            "required": ([&FIELDS[..], &["exceptions", "trace"]].concat()),
            "additionalProperties": true,
        })
    }
}

impl JsonSchema for Exception {
    fn schema_name() -> Cow<'static, str> {
        "QueryException".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "type": "object",
            "properties": {
                "errorCode": { "type": ["integer", "null"] },
                "name": { "description": "Pinot's name for the code, or `UNKNOWN`.", "type": "string" },
                "message": { "type": "string" },
            },
            "required": ["errorCode", "name", "message"],
        })
    }
}
