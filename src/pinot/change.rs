//! What a finding asks of a table. A change only ever adds.

use crate::paste::json::quote;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Change {
    Index(IndexKind, String),
    StarTree {
        dimensions: Vec<String>,
        pairs: Vec<String>,
    },
    /// Lets a reload build the star-trees that the config has.
    BuildStarTrees,
    /// A column that holds the value of an expression, and the index on it.
    Derived {
        name: String,
        expression: String,
        data_type: &'static str,
        index: Option<IndexKind>,
    },
    TimePruner,
    PartitionPruner,
    StoreNulls,
    MergeSegments,
    /// The config is right, and the segments lag behind it.
    Reload,
    /// The segments have star-trees that the config lacks, so nothing that needs a reload may be done.
    KeepStarTrees,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum IndexKind {
    Inverted,
    Range,
    Bloom,
    Json,
    Text,
    Fst,
    /// The FST index that ignores case, as `LIKE` does. It came with 1.5.
    Ifst,
    H3,
}

impl IndexKind {
    /// Its key under `fieldConfigList[].indexes`.
    pub fn key(self) -> &'static str {
        ["inverted", "range", "bloom", "json", "text", "fst", "ifst", "h3"][self as usize]
    }

    /// Its list in `tableIndexConfig`, if it has one.
    pub fn list(self) -> Option<&'static str> {
        ["invertedIndexColumns", "rangeIndexColumns", "bloomFilterColumns", "jsonIndexColumns"]
            .get(self as usize)
            .copied()
    }
}

impl Change {
    /// The JSON to add to a table config, in the form that every release from 0.10 reads. An entry of
    /// `fieldConfigList` lacks its `encodingType`, which must be the column's own.
    pub fn fragment(&self) -> Option<String> {
        let indexing = |member: &str| format!(r#""tableIndexConfig": {{{member}}}"#);
        let listed = |list: &str, column: &str| indexing(&format!(r#""{list}": [{}]"#, quote(column)));
        let field = |column: &str, index: &str, more: &str| {
            let index = index.to_ascii_uppercase();
            format!(r#""fieldConfigList": [{{"name": {}, "indexTypes": ["{index}"]{more}}}]"#, quote(column))
        };
        let pruner = |name: &str| format!(r#""routing": {{"segmentPrunerTypes": ["{name}"]}}"#);
        let members = match self {
            Change::Index(IndexKind::H3, column) => field(column, "h3", r#", "properties": {"resolutions": "5"}"#),
            Change::Index(kind, column) => {
                kind.list().map_or_else(|| field(column, kind.key(), ""), |list| listed(list, column))
            }
            Change::StarTree { dimensions, pairs } => indexing(&format!(
                r#""enableDynamicStarTreeCreation": true, "starTreeIndexConfigs": [{{"dimensionsSplitOrder": {}, "functionColumnPairs": {}}}]"#,
                list(dimensions),
                list(pairs)
            )),
            Change::BuildStarTrees => indexing(r#""enableDynamicStarTreeCreation": true"#),
            Change::Derived { name, expression, index, .. } => format!(
                r#""ingestionConfig": {{"transformConfigs": [{{"columnName": {}, "transformFunction": {}}}]}}{}"#,
                quote(name),
                quote(expression),
                index.and_then(IndexKind::list).map(|list| format!(", {}", listed(list, name))).unwrap_or_default()
            ),
            Change::TimePruner => pruner("time"),
            Change::PartitionPruner => pruner("partition"),
            Change::StoreNulls => indexing(r#""nullHandlingEnabled": true"#),
            Change::MergeSegments => r#""task": {"taskTypeConfigsMap": {"MergeRollupTask": {"1day.mergeType": "concat", "1day.bucketTimePeriod": "1d", "1day.bufferTimePeriod": "1d"}}}"#.to_owned(),
            Change::Reload | Change::KeepStarTrees => return None,
        };
        Some(format!("{{{members}}}"))
    }
}

fn list(items: &[String]) -> String {
    format!("[{}]", items.iter().map(|item| quote(item)).collect::<Vec<_>>().join(", "))
}
