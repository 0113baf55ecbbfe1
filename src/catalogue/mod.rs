//! Known failures, as data: the rows of the TOML files here. `docs/logs.md` tells how to add one.
#![cfg_attr(not(feature = "views"), allow(dead_code, reason = "only logs need more than a title and a remedy"))]

#[cfg(all(test, feature = "views"))]
mod manual;
mod matching;
mod pattern;

use std::sync::{LazyLock, OnceLock};

use serde::Deserialize;

pub(crate) use matching::*;
use pattern::Pattern;

const FILES: [&str; 6] = [
    include_str!("pinot-cluster.toml"),
    include_str!("pinot-data.toml"),
    include_str!("druid-cluster.toml"),
    include_str!("druid-data.toml"),
    include_str!("platform.toml"),
    include_str!("reported.toml"),
];

static ROWS: LazyLock<Vec<Failure>> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct File {
        failure: Vec<Failure>,
    }
    FILES.iter().flat_map(|text| toml::from_str::<File>(text).expect("the catalogue is tested").failure).collect()
});

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Failure {
    pub id: String,
    pub system: Origin,
    pub severity: Harm,
    /// Any one of them, within a line.
    #[serde(rename = "match")]
    pub patterns: Vec<Pattern>,
    /// One of these must be in the entry too.
    #[serde(default)]
    pub with: Vec<String>,
    #[serde(default)]
    unless: Vec<String>,
    /// A hole, and the number that it must exceed.
    above: Option<(String, f64)>,
    /// How often it must be logged to count.
    #[serde(default)]
    pub repeats: usize,
    /// The id of a row that, logged after it, tells that it is over.
    pub until: Option<String>,
    /// A wrapper or a symptom, which gives way to any other row.
    #[serde(default)]
    pub vague: bool,
    pub title: String,
    #[serde(skip)]
    clause: OnceLock<String>,
    figures: Option<Pattern>,
    /// The likeliest first.
    causes: Vec<String>,
    pub remedy: String,
    /// The release that fixed it.
    pub fixed: Option<String>,
    #[cfg_attr(not(test), allow(dead_code, reason = "for the manual"))]
    source: String,
    #[cfg_attr(not(test), allow(dead_code, reason = "for the manual"))]
    pub sample: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Origin {
    Pinot,
    Druid,
    /// The JVM, the operating system and the clients that both use.
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Harm {
    Error,
    Warning,
    /// No failure, but easily misread.
    Info,
    Harmless,
}

pub(crate) fn rows() -> &'static [Failure] {
    &ROWS
}

impl PartialEq for Failure {
    fn eq(&self, other: &Failure) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Failure {
    /// The title, to follow a colon.
    pub fn clause(&self) -> &str {
        self.clause.get_or_init(|| self.lowered_title())
    }

    fn lowered_title(&self) -> String {
        const NAMES: &str = "Pinot Druid Kafka Kinesis Helix Java Netty Trino Jetty Hadoop Kubernetes Calcite Derby";
        let first = self.title.split([' ', '\'', '-']).next().unwrap_or_default();
        let is_name =
            NAMES.split(' ').any(|name| name == first) || first.chars().skip(1).any(|next| !next.is_lowercase());
        if is_name { self.title.clone() } else { self.title.replacen(first, &first.to_ascii_lowercase(), 1) }
    }

    /// Without those that only the other system has.
    pub fn causes_in(&self, system: Origin) -> Vec<&str> {
        let others =
            [(Origin::Pinot, "In Druid,"), (Origin::Druid, "In Pinot,")].into_iter().find(|(own, _)| *own == system);
        let own = self.causes.iter().filter(|cause| others.is_none_or(|(_, start)| !cause.starts_with(start)));
        own.map(String::as_str).collect()
    }

    pub fn explanation(&self, system: Origin) -> String {
        let causes = self.causes_in(system);
        let numbered = causes.iter().zip(1..).map(|(cause, number)| format!(" ({number}) {cause}"));
        match causes[..] {
            [] => String::new(),
            [only] => only.to_owned(),
            _ => format!("Its causes, the likeliest first:{}", numbered.collect::<String>()),
        }
    }

    pub fn advice(&self) -> String {
        let fixed = self.fixed.as_ref().filter(|release| !self.remedy.contains(release.trim_end_matches(".0")));
        format!("{}{}", self.remedy, fixed.map(|release| format!(" Release {release} fixed it.")).unwrap_or_default())
    }
}
