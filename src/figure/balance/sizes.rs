//! The Sizes tab: tiny segments, and the intervals that compaction would merge.

use crate::balance::Model;
use crate::balance::sizes::{Crowded, Sizes};
use crate::figure::{Block, Cell, Column, Paint, Row, Section, Table};
use crate::format::Unit;

pub fn sections(model: &Model) -> Vec<Section> {
    let (sizes, catalog) = (model.sizes().clone(), model.inventory.catalog.clone());
    let number = |count: usize| Cell::number(count as f64, Unit::Number);
    let columns = |texts: &[&str], numbers: &[&str]| {
        texts.iter().copied().map(Column::text).chain(numbers.iter().copied().map(Column::number)).collect()
    };
    let mut crowded: Vec<Crowded> = sizes.iter().flat_map(|sizes| &sizes.crowded).copied().collect();
    crowded.sort_by_key(|one| std::cmp::Reverse(one.segments - one.compacted));

    let names = catalog.clone();
    let figures = ["Segments", "Tiny", "Median size", "In all", "After compaction", "With coarser intervals"];
    let by_datasource = Table::lazy("Segment sizes", columns(&["Datasource"], &figures), sizes.len(), move |at| {
        let Sizes { datasource, segments, bytes, median_bytes, tiny, compacted, coarser, .. } = sizes[at];
        let share = tiny as f64 / segments as f64;
        Row::new(vec![
            Cell::code(names.datasources.name(datasource)),
            number(segments),
            number(tiny).bar(share).paint(if share > 0.5 { Paint::Warning } else { Paint::Neutral }),
            Cell::number(median_bytes, Unit::Bytes),
            Cell::number(bytes, Unit::Bytes),
            number(compacted),
            coarser.map_or(Cell::text(""), |(granularity, left)| Cell {
                text: format!("{} by {granularity}", number(left).text),
                ..number(left)
            }),
        ])
    });
    let caption = "Druid aims at 500 MB or five million rows a segment; tiny is under a tenth of both. What compaction leaves is an estimate from today's bytes.";
    let mut sections = vec![Section::new("Segment sizes").caption(caption).with(Block::Table(by_datasource))];
    if !crowded.is_empty() {
        let (most, titles) = (
            crowded.iter().map(|one| one.segments).max().unwrap_or(1),
            columns(&["Datasource", "Interval"], &["Segments", "In all", "After compaction"]),
        );
        let table = Table::lazy("Intervals to compact", titles, crowded.len(), move |at| {
            let Crowded { chunk, segments, bytes, compacted } = crowded[at];
            Row::new(vec![
                Cell::code(catalog.datasources.name(chunk.datasource)),
                Cell::text(chunk.interval.readable()),
                number(segments).bar(segments as f64 / most as f64),
                Cell::number(bytes, Unit::Bytes),
                number(compacted),
            ])
        });
        sections.push(Section::new("Intervals to compact").with(Block::Table(table)));
    }
    sections
}
