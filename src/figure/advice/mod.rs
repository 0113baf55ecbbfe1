//! The advice in the Logs tab: where the time goes, the ranked changes, and the evidence of one.

pub(crate) mod comparison;
mod picture;

use super::fix::changes::flipping;
use super::{Block, Cell, Column, Download, Paint, Row, Section, Table};
use crate::Options;
use crate::advice::{Ranked, Ranking};
use crate::diagnosis::Snippet;
use crate::format::{self, Unit};
use crate::options::key;
use crate::plan::Model;

const REWRITES: &str = "rewrites.json";
const MOST_SHAPES: usize = 3;

pub(crate) fn sections(ranking: &Ranking, model: &Model, options: &Options) -> Vec<Section> {
    let Some(best) = ranking.items.first() else {
        return Vec::from_iter(
            left(ranking).filter(|_| options.flag(key::ADVICE) || ranking.workload.queries > 1).map(Section::collapsed),
        );
    };
    let selected = ranking.items.iter().find(|item| options.get(key::ADVICE_CHANGE) == Some(&item.id)).unwrap_or(best);
    let is_drawn = best.proposal.is_estimated() && ranking.workload.shapes > 1 && options.flag(key::WORKBENCH);
    let mut sections = Vec::from_iter(is_drawn.then(|| picture::section(ranking, options)));
    sections.extend([list(ranking, selected, model, options), evidence(ranking, selected)]);
    sections.extend(left(ranking));
    sections
}

fn list(ranking: &Ranking, selected: &Ranked, model: &Model, options: &Options) -> Section {
    let (total, is_estimated) = (ranking.workload.total, ranking.items.iter().any(|item| item.proposal.is_estimated()));
    let are_several = ranking.items.iter().any(|item| item.proposal.table != selected.proposal.table);
    let most = ranking.items.iter().map(|item| item.gain.millis).fold(0.0, f64::max);
    let row = |item: &Ranked| {
        let (own, is_chosen) = (&item.proposal, item.reason.is_none());
        let share = |part: f64, whole: f64| Cell::number(own.is_estimated().then_some(part / whole), Unit::Share);
        let tick = Cell::text(if is_chosen { "☑ yes" } else { "☐ no" })
            .link(flipping(&item.id, is_chosen, options).with(key::ADVICE_CHANGE, &item.id));
        let paint = if is_chosen { Paint::Good } else { Paint::Muted };
        let cells = [
            is_estimated.then(|| if own.is_estimated() { tick } else { Cell::text("") }),
            Some(Cell::text(own.title.replace('`', ""))),
            is_estimated.then(|| share(item.gain.millis, total.millis).bar(item.gain.millis / most).paint(paint)),
            is_estimated.then(|| Cell::number(own.bytes, Unit::Bytes)),
            Some(Cell::number(item.reach.millis / total.millis, Unit::Share)),
            is_estimated.then(|| share(item.reach.entries, total.entries)),
            are_several.then(|| Cell::code(&own.table)),
        ];
        Row::new(cells.into_iter().flatten().collect())
            .selected(item.id == selected.id)
            .action(Options::new().with(key::ADVICE_CHANGE, &item.id))
    };
    let columns = [
        is_estimated.then(|| Column::text("Make")),
        Some(Column::text("Change")),
        is_estimated.then(|| Column::number("Est. gain")),
        is_estimated.then(|| Column::number("Est. disk")),
        Some(Column::number("Its time")),
        is_estimated.then(|| Column::number("Its entries")),
        are_several.then(|| Column::text("Table")),
    ];
    let table = Table::new("Advice", columns.into_iter().flatten().collect(), ranking.items.iter().map(row).collect());
    let meaning = if is_estimated {
        "A gain is the share of the log's time that a change removes beyond the others ticked."
    } else {
        "Druid's log counts no work, so gains cannot be estimated."
    };
    let mut section = Section::new("What to change first")
        .caption(format!("{}. {meaning} Click a change for its evidence.", ranking.headline()));
    section.blocks.extend(ranking.caveat().map(|text| Block::Callout(Paint::Neutral, text)));
    section.blocks.push(Block::Table(table));
    if is_estimated {
        let budget = options.get(key::ADVICE_DISK).unwrap_or_default();
        section.blocks.push(Block::Controls(vec![super::Control::text(
            key::ADVICE_DISK,
            "Disk budget",
            budget,
            "500MB or 10%",
        )]));
    }
    if ranking.chosen().any(|item| item.proposal.rewrites().next().is_some()) {
        let rewrites = (options.get(key::DOWNLOAD) == Some(REWRITES)).then(|| ranking.all_rewrites(model, options));
        let text = rewrites.and_then(|all| serde_json::to_string_pretty(&all).ok()).unwrap_or_default();
        section.blocks.push(Block::Download(Download {
            label: "Save each logged statement with its rewrite".to_owned(),
            file_name: REWRITES.to_owned(),
            text,
        }));
    }
    section
}

fn evidence(ranking: &Ranking, item: &Ranked) -> Section {
    let mut section = Section::new(item.proposal.title.replace('`', ""));
    let sentences =
        [ranking.evidence(item)].into_iter().chain(ranking.estimate(item)).chain(item.proposal.remarks.clone());
    section.blocks.push(Block::Text(sentences.collect::<Vec<_>>().join(" ")));
    section
        .blocks
        .extend(item.reason.as_ref().map(|reason| Block::Callout(Paint::Neutral, format!("Not ticked. {reason}"))));
    let code = |label: String, text: &str| Block::Code(Snippet { label, text: text.to_owned() });
    let (shapes, rewrites) = (ranking.shapes(item), ranking.rewrites(item));
    for rewrite in rewrites.iter().take(MOST_SHAPES) {
        section.blocks.push(code("As logged".to_owned(), &rewrite.statement));
        section.blocks.push(code(format!("Rewritten ({})", rewrite.fidelity.label()), &rewrite.text()));
    }
    if shapes.len() > rewrites.len().min(MOST_SHAPES) {
        let listed: Vec<String> = shapes.iter().take(10).map(|(shape, _)| format::clip(shape, 400)).collect();
        let label =
            if shapes.len() > listed.len() { "The costliest shapes that it helps" } else { "The shapes that it helps" };
        section.blocks.push(code(label.to_owned(), &listed.join("\n")));
    }
    section.blocks.extend(item.proposal.snippets.iter().cloned().map(Block::Code));
    section
}

fn left(ranking: &Ranking) -> Option<Section> {
    let workload = &ranking.workload;
    let fact = |(shape, millis, remark): (u32, f64, &str)| {
        let shape = format::code(&format::clip(&workload.log.shapes[shape as usize], 200));
        Block::Text(format!("{} of the time: {shape}. {remark}", format::percent(millis / workload.total.millis)))
    };
    let mut section = Section::new("What no change helps");
    section.blocks.extend(ranking.left().into_iter().map(fact));
    (!section.blocks.is_empty()).then_some(section)
}

/// What tells a shape from others in little room: its filter, else its items.
fn gist(shape: &str) -> String {
    let lower = shape.to_ascii_lowercase();
    let start = [" where ", "select "].iter().find_map(|word| Some(lower.find(word)? + word.len())).unwrap_or(0);
    let ends = [" from ", " group by ", " order by ", " limit "].iter().filter_map(|word| lower[start..].find(word));
    format::clip(&shape[start..ends.min().map_or(shape.len(), |length| start + length)], 42)
}
