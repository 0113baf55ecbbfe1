//! Pictures along an axis, in the data's own units. They are laid out for whatever width they are given.

use serde::{Deserialize, Serialize};

use super::{Key, Paint};
use crate::Options;
use crate::format::Unit;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    pub label: String,
    pub unit: Unit,
    /// Without one, it fits the data; a vertical axis then includes zero.
    pub range: Option<(f64, f64)>,
}

impl Axis {
    pub fn new(label: impl Into<String>, unit: Unit) -> Axis {
        Axis { label: label.into(), unit, range: None }
    }

    pub fn range(self, start: f64, end: f64) -> Axis {
        Axis { range: Some((start, end)), ..self }
    }
}

/// Lines, steps, points or columns. Keep it to a few thousand points: bucket longer data first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
    pub markers: Vec<Marker>,
    /// The option that dragging along x sets; read it with [`Options::range`].
    pub brush: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Series {
    /// Shown in the legend, unless empty.
    pub name: String,
    pub paint: Paint,
    pub mark: Mark,
    /// Ascending in x. A y that is NaN breaks the line.
    pub points: Vec<(f64, f64)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mark {
    #[default]
    Line,
    Dashed,
    /// Holds each value until the next point.
    Step,
    Points,
    Columns,
}

/// A labelled vertical line.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Marker {
    pub at: f64,
    pub label: String,
    pub paint: Paint,
}

/// Spans in rows: a timeline, a Gantt chart, or (with unlabelled lanes, one for each depth) a flame graph.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lanes {
    pub title: String,
    pub x: Axis,
    pub lanes: Vec<Lane>,
    pub markers: Vec<Marker>,
    pub legend: Vec<Key>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lane {
    pub label: String,
    pub spans: Vec<Span>,
}

/// A span without length is drawn as a tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub start: f64,
    pub end: f64,
    /// Written inside when it fits.
    pub label: String,
    /// Shown on hover, and in the table behind the picture.
    pub detail: String,
    pub paint: Paint,
    pub action: Option<Options>,
}
