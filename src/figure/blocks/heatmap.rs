//! A grid of values or states, drawn on a canvas. Keep it to about 100,000 cells.

use serde::{Deserialize, Serialize};

use super::{Key, Paint};
use crate::Options;
use crate::format::Unit;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Heatmap {
    pub title: String,
    pub rows: Vec<Heading>,
    pub columns: Vec<Heading>,
    /// Row by row. NaN is an empty cell.
    #[serde(with = "runs")]
    pub values: Vec<f64>,
    /// What a value is, for the legend and the tooltip: `cost`, `replicas`.
    pub measure: String,
    pub unit: Unit,
    pub scale: Scale,
    /// The ramp reaches at least this far from its zero or middle, so that two heatmaps can share one.
    pub reach: f64,
    /// When the columns are stretches of time: their edges in epoch milliseconds, one more than there are columns.
    /// The columns then get a time axis in place of their labels.
    pub edges: Vec<f64>,
    /// The option that dragging or wheeling over `edges` sets; read it with [`Options::range`].
    pub brush: Option<String>,
    /// The option that a click on a cell sets; read it with [`Heatmap::picked`].
    pub pick: Option<String>,
    /// The row and column to outline.
    pub selected: Option<(usize, usize)>,
}

/// The label of a row or column.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    /// Names it in the `pick` option, whatever the sorting. Without a line break.
    pub id: String,
    pub label: String,
    pub paint: Paint,
    /// Taken on a click on the label.
    pub action: Option<Options>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Scale {
    /// From zero to the largest value.
    #[default]
    Sequential,
    /// Blue below the given middle and orange above, to the same distance on both sides.
    Diverging(f64),
    /// A value is an index into these.
    States(Vec<Key>),
}

impl Heatmap {
    /// The ids of the row and column in the option `key`.
    pub fn picked<'a>(options: &'a Options, key: &str) -> Option<(&'a str, &'a str)> {
        options.get(key)?.split_once('\n')
    }

    /// The action of clicking a cell.
    pub fn pick_action(&self, row: usize, column: usize) -> Option<Options> {
        Some(Options::new().with_list(self.pick.as_ref()?, [&self.rows.get(row)?.id, &self.columns.get(column)?.id]))
    }

    pub fn value(&self, row: usize, column: usize) -> f64 {
        self.values.get(row * self.columns.len() + column).copied().unwrap_or(f64::NAN)
    }
}

/// Values travel to the page as runs of equal ones: a matrix of who holds what is nearly all empty.
mod runs {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(values: &[f64], out: S) -> Result<S::Ok, S::Error> {
        let runs = values.chunk_by(|left, right| left.to_bits() == right.to_bits());
        runs.map(|run| (run.len(), run[0])).collect::<Vec<_>>().serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<f64>, D::Error> {
        let mut values = Vec::new();
        for (length, value) in Vec::<(usize, f64)>::deserialize(input)? {
            values.resize(values.len() + length, value);
        }
        Ok(values)
    }
}
