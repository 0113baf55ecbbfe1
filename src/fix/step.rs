//! One addition to a config or a schema. `add.jq` makes the same on a live table, and a test holds the two together.

use serde::Serialize;
use serde_json::{Value, json};

use crate::pinot::change::{Change, IndexKind};

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    #[serde(skip_serializing_if = "Value::is_null")]
    pub add: Value,
    /// An index that is added unless the config has it in any form.
    #[serde(flatten)]
    index: Option<Declaration>,
    /// The columns that must not be raw.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    dictionaries: Vec<String>,
    /// The only side of the table that it is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    only: Option<&'static str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    needs_star_tree: bool,
    /// A new dimension of the schema.
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<Value>,
}

#[derive(Serialize)]
struct Declaration {
    index: &'static str,
    column: String,
    /// The members of `tableIndexConfig` that can declare it.
    lists: Vec<&'static str>,
}

impl Step {
    pub fn all(change: &Change) -> Vec<Step> {
        let add = change.fragment().and_then(|fragment| serde_json::from_str(&fragment).ok());
        let Some(mut step) = add.map(|add| Step { add, ..Step::default() }) else { return Vec::new() };
        let declaring = |index, column: &String, lists| Some(Declaration { index, column: column.clone(), lists });
        match change {
            Change::Index(kind, column) => {
                let map = match kind {
                    IndexKind::Bloom => Some("bloomFilterConfigs"),
                    IndexKind::Json => Some("jsonIndexConfigs"),
                    _ => None,
                };
                step.index = declaring(kind.key(), column, kind.list().into_iter().chain(map).collect());
                if matches!(kind, IndexKind::Inverted | IndexKind::Fst | IndexKind::Ifst) {
                    step.dictionaries.push(column.clone());
                }
            }
            Change::StarTree { dimensions, .. } => step.dictionaries.clone_from(dimensions),
            Change::BuildStarTrees => step.needs_star_tree = true,
            Change::PartitionPruner | Change::MergeSegments => step.only = Some("OFFLINE"),
            Change::Derived { name, data_type, index, .. } => {
                step.add = json!({"ingestionConfig": step.add["ingestionConfig"]});
                let field = step.field.insert(json!({"name": name, "dataType": data_type}));
                // The default would cut values that the source column keeps.
                if *data_type == "STRING" {
                    field["maxLength"] = json!(i32::MAX);
                }
                let index = index.iter().flat_map(|kind| Step::all(&Change::Index(*kind, name.clone())));
                return [step].into_iter().chain(index).collect();
            }
            _ => {}
        }
        vec![step]
    }

    /// # Errors
    /// It would replace a setting, or the controller would refuse it. The reason completes "the config: …".
    pub fn add_to_config(&self, config: &mut Value, is_realtime: bool) -> Result<(), String> {
        let indexing = &config["tableIndexConfig"];
        if self.only.is_some() && is_realtime {
            return Ok(());
        }
        if self.needs_star_tree
            && items(&indexing["starTreeIndexConfigs"]).is_empty()
            && indexing["enableDefaultStarTree"] != true
        {
            return Err("it has no star-tree".to_owned());
        }
        if let Some(column) = self.dictionaries.iter().find(|column| is_raw(config, column)) {
            return Err(format!("it stores {column} raw"));
        }
        let upsert = config["upsertConfig"]["mode"].as_str().unwrap_or_default();
        if self.field.is_some() && upsert.eq_ignore_ascii_case("PARTIAL") {
            return Err("it has partial upsert".to_owned());
        }
        let Some(Declaration { index, column, lists }) = &self.index else { return merge(config, &self.add) };
        let field = field(config, column);
        let types = match (&field["indexTypes"], &field["indexType"]) {
            (Value::Null, Value::Null) => json!([]),
            (Value::Null, one) => json!([one]),
            (all, _) => all.clone(),
        };
        if field["indexes"][index]["disabled"] == true {
            return Err(format!("it turns the {index} index of {column} off"));
        }
        // Pinot reads `indexTypes` only for the indexes that have no list.
        let is_typed = lists.is_empty()
            && items(&types).iter().any(|own| own.as_str().is_some_and(|own| own.eq_ignore_ascii_case(index)));
        if is_typed || !field["indexes"][index].is_null() || is_listed(config, column, lists) {
            return Ok(());
        }
        // On some releases, a table that has both ways to declare JSON indexes loses those of its list.
        if *index == "json" && indexing["jsonIndexConfigs"].as_object().is_some_and(|own| !own.is_empty()) {
            return merge(config, &json!({"tableIndexConfig": {"jsonIndexConfigs": {column: {}}}}));
        }
        if lists.is_empty() {
            let encoding =
                field["encodingType"].as_str().unwrap_or(if is_raw(config, column) { "RAW" } else { "DICTIONARY" });
            let entry = json!({"fieldConfigList": [{"name": column, "encodingType": encoding, "indexTypes": types}]});
            merge(config, &entry)?;
        }
        merge(config, &self.add)
    }

    /// # Errors
    /// As for [`Step::add_to_config`].
    pub fn add_to_schema(&self, schema: &mut Value) -> Result<(), String> {
        let Some(field) = &self.field else { return Ok(()) };
        let mut others = ["metricFieldSpecs", "dateTimeFieldSpecs"].into_iter().flat_map(|list| items(&schema[list]));
        if others.any(|other| other["name"] == field["name"]) {
            return Err(format!("it has {} already", field["name"]));
        }
        merge(schema, &json!({"dimensionFieldSpecs": [field]}))
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn field<'a>(config: &'a Value, column: &str) -> &'a Value {
    items(&config["fieldConfigList"]).iter().find(|field| field["name"] == column).unwrap_or(&Value::Null)
}

fn is_listed(config: &Value, column: &str, lists: &[&str]) -> bool {
    let mut lists = lists.iter().map(|list| &config["tableIndexConfig"][list]);
    lists.any(|list| list.get(column).is_some() || items(list).iter().any(|own| own == column))
}

pub(super) fn is_raw(config: &Value, column: &str) -> bool {
    let field = field(config, column);
    is_listed(config, column, &["noDictionaryColumns", "noDictionaryConfig"])
        || field["encodingType"] == "RAW"
        || field["indexes"]["dictionary"]["disabled"] == true
}

/// It recurses only as deep as `new`, which is segscope's own.
pub fn merge(old: &mut Value, new: &Value) -> Result<(), String> {
    match (&mut *old, new) {
        (Value::Null | Value::Bool(false), _) => *old = new.clone(),
        (Value::Object(members), Value::Object(more)) => {
            for (key, value) in more {
                merge(members.entry(key).or_insert(Value::Null), value)?;
            }
        }
        (Value::Array(items), Value::Array(more)) => {
            for item in more {
                match items.iter_mut().find(|own| identity(own) == identity(item)) {
                    Some(own) => merge(own, item)?,
                    None => items.push(item.clone()),
                }
            }
        }
        (old, new) if old == new => {}
        (old, new) => return Err(format!("it has {old} where {new} would go")),
    }
    Ok(())
}

/// What makes two items of a list the same one.
fn identity(item: &Value) -> [&Value; 2] {
    match item.get("name").or(item.get("columnName")) {
        Some(name) => [name, &Value::Null],
        None if item.is_object() => [&item["dimensionsSplitOrder"], &item["functionColumnPairs"]],
        None => [item, &Value::Null],
    }
}
