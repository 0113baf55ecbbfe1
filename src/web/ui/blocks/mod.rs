//! One component for each kind of [`Block`].

pub mod controls;
#[cfg(feature = "full")]
mod heatmap;
#[cfg(feature = "full")]
mod picture;
#[cfg(feature = "full")]
mod range;
pub mod simple;
mod table;

use std::rc::Rc;

use leptos::prelude::*;

use super::dom::{derived, live};
use super::parts::*;
use super::state::App;
use crate::figure::{Block, Screen, Table, TableQuery};
use crate::web::wire::{self, Address};

/// Where a block stands on the screen.
#[derive(Clone, Copy)]
pub struct Place {
    pub app: App,
    pub section: usize,
    pub block: usize,
}

impl Place {
    pub fn of(self, screen: &Screen) -> Option<&Block> {
        screen.page.sections.get(self.section)?.blocks.get(self.block)
    }

    /// The table that stands here, or behind the picture that does.
    pub fn table(self) -> Option<Table> {
        match self.of(&self.app.screen.get())? {
            Block::Table(table) => Some(table.clone()),
            picture if cfg!(feature = "full") => picture.table(),
            _ => None,
        }
    }

    pub fn address(self, query: TableQuery) -> Vec<u8> {
        wire::encode(&Address { section: self.section, block: self.block, query })
    }

    /// Notifies only when this block differs from the one before, so that costly ones are not drawn for nothing.
    pub fn changes(self) -> RwSignal<String> {
        let last = StoredValue::new_local((Rc::<Screen>::default(), 0_usize));
        derived(Box::new(move || {
            let screen = self.app.screen.get();
            let (before, count) = last.get_value();
            let count = count + usize::from(self.of(&before) != self.of(&screen));
            last.set_value((screen, count));
            count.to_string()
        }))
    }
}

pub fn block(place: Place) -> AnyView {
    // A component with state lives as long as its block keeps its kind, and a table its title.
    let identity = derived(Box::new(move || match place.of(&place.app.screen.get()) {
        Some(Block::Table(table)) => format!("table {}", table.title),
        Some(Block::Tree(_)) => "tree".to_owned(),
        Some(Block::Chart(_) | Block::Lanes(_) | Block::Heatmap(_)) => "picture".to_owned(),
        _ => String::new(),
    }));
    live(move || {
        let identity = identity.get();
        let component = match identity.as_str() {
            "" => return place.of(&place.app.screen.get()).map_or_else(nothing, |block| simple::simple(place, block)),
            "tree" => super::tree::tree,
            #[cfg(feature = "full")]
            "picture" => picture::picture,
            _ => table::table,
        };
        fresh(untrack(|| component(place)))
    })
}

/// Draws `view` anew in place of the last one. Leptos would patch a view of the same shape, leaving typed text and
/// scroll positions that belong to another block.
pub fn fresh(view: AnyView) -> AnyView {
    // Leptos never patches one live part into another. This one reads no signal, so it is drawn once.
    let view = std::sync::Mutex::new(Some(view));
    live(move || view.lock().ok().and_then(|mut view| view.take()).unwrap_or_else(nothing))
}

/// Buttons that save a block as files.
pub fn export_buttons(
    place: Place,
    formats: &[&'static str],
    query: impl Fn() -> TableQuery + Copy + 'static,
) -> AnyView {
    let button = |format: &&'static str| {
        let format = *format;
        let name = format.to_ascii_uppercase();
        Button::text("quiet", &name).named(format!("Save as {name}")).on_click(move || {
            let screen = place.app.screen.get_untracked();
            let title = screen.page.sections.get(place.section).map_or("", |section| &section.title);
            place.app.host().export_block(place.address(query()), format, title);
        })
    };
    span("exports", formats.iter().map(button).collect())
}
