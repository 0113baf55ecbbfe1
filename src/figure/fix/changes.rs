//! The combined changes of each table: tick boxes, the diff, the rewritten statements and the script.

use crate::Options;
use crate::diagnosis::Snippet;
use crate::figure::{Block, Control, Download, Paint, Section};
use crate::fix::{Fix, Item};
use crate::options::key;

/// `segscope fix` and the report have the rest.
const MOST_TABLES: usize = 5;

pub fn sections(fixes: &[Fix], options: &Options) -> Vec<Section> {
    let changing = || fixes.iter().filter(|fix| !fix.items.is_empty());
    let shown = changing().take(MOST_TABLES).enumerate();
    let mut sections: Vec<_> = shown.flat_map(|(place, fix)| of_table(fix, place, options)).collect();
    if changing().count() > MOST_TABLES {
        let more = crate::format::plural(changing().count() - MOST_TABLES, "more table");
        sections
            .push(Section::new("More fixes").with(Block::Text(format!("`segscope fix` also has those of {more}."))));
    }
    sections
}

fn of_table(fix: &Fix, place: usize, options: &Options) -> Vec<Section> {
    let table = fix.table.as_deref().unwrap_or("the table");
    let caption =
        "These only add to the table. A reload rebuilds indexes on all its servers, and commits consuming segments.";
    let mut changes = Section::new(format!("The fix for {table}")).caption(caption);
    changes.blocks.extend(fix.listed().flat_map(|item| choice(item, options)));
    changes.blocks.extend(fix.omission().map(Block::Text));
    changes.blocks.extend(fix.diffs().into_iter().chain(fix.rewrites()).map(Block::Code));
    if fix.chosen().next().is_none() {
        return vec![changes];
    }
    let (script, file_name) =
        (fix.script(), if place == 0 { "fix.sh".to_owned() } else { format!("fix-{}.sh", place + 1) });
    let text = if options.get(key::DOWNLOAD) == Some(&file_name) { script.clone() } else { String::new() };
    let label = format!("Read it, then run `CONTROLLER=… sh {file_name}`");
    changes.blocks.push(Block::Download(Download { label: "Save the script".to_owned(), file_name, text }));
    let script = Section::new(format!("The script for {table}")).with(Block::Code(Snippet { label, text: script }));
    vec![changes, script.collapsed()]
}

fn choice(item: &Item, options: &Options) -> Vec<Block> {
    if let Some(obstacle) = &item.obstacle {
        return vec![Block::Callout(Paint::Warning, format!("{} is left out. {obstacle}", item.title))];
    }
    let label = [format!("{}.", item.title)].into_iter().chain(item.remarks.clone()).collect::<Vec<_>>().join(" ");
    vec![Block::Controls(vec![Control::tick_box(&label, item.is_chosen, flipping(&item.id, item.is_chosen, options))])]
}

/// The action that ticks a change, or takes its tick away.
pub(crate) fn flipping(id: &str, is_chosen: bool, options: &Options) -> Options {
    let listing = |option, is_in: bool| {
        options.list(option).filter(|own| *own != id).chain(is_in.then_some(id)).collect::<Vec<_>>()
    };
    Options::new()
        .with_list(key::FIX_WITH, listing(key::FIX_WITH, !is_chosen))
        .with_list(key::FIX_WITHOUT, listing(key::FIX_WITHOUT, is_chosen))
}
