//! A change in words: its id, what it is, what it costs in disk, and what else it does.

use crate::format::{self, code};
use crate::pinot::change::{Change, IndexKind};
use crate::plan::catalog::Catalog;
use crate::plan::findings::scans::columns_in;

/// What `--with` and `--without` name. Changes with one id are one change.
pub fn id(change: &Change) -> String {
    match change {
        Change::Index(kind, column) => format!("{}:{column}", kind.key()),
        Change::StarTree { dimensions, .. } => format!("star-tree:{}", dimensions.join("+")),
        Change::BuildStarTrees => "build-star-trees".to_owned(),
        Change::Derived { name, .. } => format!("column:{name}"),
        Change::TimePruner => "pruner:time".to_owned(),
        Change::PartitionPruner => "pruner:partition".to_owned(),
        Change::StoreNulls => "nulls".to_owned(),
        Change::MergeSegments => "merge".to_owned(),
        Change::Reload => "reload".to_owned(),
        Change::KeepStarTrees => "keep-star-trees".to_owned(),
    }
}

pub fn title(change: &Change) -> String {
    match change {
        Change::Index(kind, column) => {
            let names = [
                "Inverted index",
                "Range index",
                "Bloom filter",
                "JSON index",
                "Text index",
                "FST index",
                "IFST index",
                "H3 index",
            ];
            format!("{} on {}", names[*kind as usize], code(column))
        }
        Change::StarTree { dimensions, pairs } => {
            format!("Star-tree on {}, with {}", format::names(dimensions, 12), format::names(pairs, 12))
        }
        Change::BuildStarTrees => "Let a reload build the config's star-trees".to_owned(),
        Change::Derived { name, expression, index, .. } => {
            let index = index.map(|kind| format!(", with its {} index", kind.key())).unwrap_or_default();
            format!("New column {} for {}{index}", code(name), code(expression))
        }
        Change::TimePruner => "Let the broker skip segments by time".to_owned(),
        Change::PartitionPruner => "Let the broker skip offline segments by partition".to_owned(),
        Change::StoreNulls => "Store nulls from now on".to_owned(),
        Change::MergeSegments => "Merge each day's offline segments".to_owned(),
        Change::Reload | Change::KeepStarTrees => "Reload, so that the segments match the config".to_owned(),
    }
}

/// Those that change answers or rewrite data are made only on request.
pub fn is_optional(change: &Change) -> bool {
    matches!(change, Change::StoreNulls | Change::MergeSegments)
}

pub fn needs_reload(change: &Change) -> bool {
    !matches!(change, Change::TimePruner | Change::PartitionPruner | Change::StoreNulls | Change::MergeSegments)
}

#[cfg(feature = "views")]
pub fn takes_disk(change: &Change) -> bool {
    needs_reload(change) && *change != Change::Reload
}

/// Whether a star-tree's pair holds a bitmap or a sketch, not a number.
pub fn is_sketch(pair: &str) -> bool {
    pair.starts_with("DISTINCT") || pair.starts_with("PERCENTILE")
}

pub fn side_effect(change: &Change) -> Option<&'static str> {
    Some(match change {
        Change::Index(IndexKind::Ifst, _) => {
            "Every server and broker must run 1.5 or later. Patterns of this column that ignore case are then read in \
             Lucene's syntax, so check those with `|` or `\\d`."
        }
        Change::Index(IndexKind::Fst, _) => {
            "Every `REGEXP_LIKE` of this column is then read in Lucene's syntax, so check those with `|`, `\\d` or flags. \
             Before 1.5, it and `LIKE` then also heed case."
        }
        Change::StarTree { pairs, .. } if pairs.iter().any(|pair| pair.starts_with("DISTINCTCOUNTHLL")) => {
            "On older releases, such as 0.11, a `DISTINCTCOUNTHLL` that names a precision is then answered with the \
             tree's default one."
        }
        Change::Index(IndexKind::Json, _) => {
            "It can be larger than the column, and slows ingestion. A segment no longer loads if one row has several long \
             lists or is not valid JSON, as when `maxLength` has cut it in a STRING column."
        }
        Change::Index(IndexKind::Text, _) => "It can be larger than the column, and slows ingestion.",
        Change::Derived { data_type: "STRING", expression, .. } if !expression.starts_with("todatetime") => {
            "`SELECT *` then returns it too, and it cannot be taken out of the schema again."
        }
        Change::Derived { .. } => {
            "`SELECT *` then returns it too, and it cannot be taken out of the schema again. It is computed from the \
             source's value as it arrives, so a time must arrive as a number: if it comes as text, ingestion fails."
        }
        Change::StoreNulls => "`IS NULL` then finds nulls in new segments, but still none in old ones.",
        Change::MergeSegments => {
            "It needs minions and scheduled tasks. It replaces segments, which the way back does not undo."
        }
        _ => return None,
    })
}

/// An estimate of its size in one replica, in bytes. `None` without the columns' cardinalities.
pub fn price(change: &Change, catalog: Catalog) -> Option<f64> {
    let rows = catalog.rows_per_segment()?;
    // For each value an offset and a bitmap's header; for each row two bytes, or a bit in each value's bitmap.
    let inverted = |values: f64| values * 20.0 + (rows * 2.0).min(values * rows / 8.0);
    let of_segment = match change {
        Change::Index(IndexKind::Inverted, column) => inverted(catalog.cardinality(column)?),
        // These depend on texts that no paste shows: a few keys or words in each row are assumed.
        Change::Index(IndexKind::Json | IndexKind::Text, column) => rows * 12.0 + catalog.cardinality(column)? * 20.0,
        Change::Index(IndexKind::Fst | IndexKind::Ifst, column) => catalog.cardinality(column)? * 10.0,
        // A dictionary and the rows' ids. It has as many values as its source, unless it makes buckets of time.
        Change::Derived { expression, data_type, index, .. } => {
            let is_text = *data_type == "STRING" && !expression.starts_with("todatetime");
            let values = catalog.cardinality(&columns_in(expression).next()?.replace('"', ""))?;
            let values = if is_text { values } else { values.min(1_000.0) };
            values * 24.0 + values.log2().ceil() * rows / 8.0 + index.map_or(0.0, |_| inverted(values))
        }
        // A bitmap for each bit of a dictionary id, or of a raw number.
        Change::Index(IndexKind::Range, column) => {
            let mut configs = catalog.configs().filter_map(|(_, config)| serde_json::from_str(config.text).ok());
            let is_raw = configs.any(|config| super::step::is_raw(&config, column));
            let is_narrow = catalog.field(column).is_some_and(|field| matches!(&*field.data_type, "INT" | "FLOAT"));
            let bits = match (is_raw, is_narrow) {
                (true, true) => 32.0,
                (true, false) => 64.0,
                (false, _) => catalog.cardinality(column)?.log2().ceil(),
            };
            bits * rows / 8.0
        }
        // 6.24 bits a value give the default of 5% false positives, up to the default of 1 MiB.
        Change::Index(IndexKind::Bloom, column) => (catalog.cardinality(column)? * 6.24 / 8.0).min(1_048_576.0),
        // A bitmap or a sketch takes up to two bytes for each row, in the row's record and again in the totals.
        Change::StarTree { dimensions, pairs } => {
            let records: Option<f64> =
                dimensions.iter().map(|column| Some(catalog.cardinality(column)? + 1.0)).product();
            let records = records?.min(rows);
            let sketch =
                |pair: &String| if pair.contains("BITMAP") { rows * 4.0 } else { (rows * 4.0).min(records * 2_000.0) };
            records * (4 * dimensions.len() + 16 * pairs.len()) as f64
                + pairs.iter().filter(|pair| is_sketch(pair)).map(sketch).sum::<f64>()
        }
        _ => return None,
    };
    Some(of_segment * catalog.figure(|own| own.segments)?)
}

pub fn priced(bytes: f64, catalog: Catalog) -> String {
    let share = catalog.figure(|own| own.bytes).map(|all| format!(", {} of the table", format::percent(bytes / all)));
    format!("About {} of disk for each replica{}.", format::bytes(bytes), share.unwrap_or_default())
}
