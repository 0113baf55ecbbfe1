//! A heatmap's cells, on a canvas with one pixel for each that CSS enlarges.

use wasm_bindgen::{Clamped, JsCast};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData};

use crate::figure::Heatmap;
use crate::figure::draw::{self, HeatmapLayout};
use crate::web::ui::dom::pixels;

/// Where a heatmap's cells are in its picture.
#[derive(Clone, Copy)]
pub struct Grid {
    x: f32,
    y: f32,
    cell_width: f32,
    cell_height: f32,
    pub rows: usize,
    pub columns: usize,
}

impl Grid {
    pub fn new(heatmap: &Heatmap, layout: &HeatmapLayout) -> Grid {
        let HeatmapLayout { x, y, cell_width, cell_height, .. } = *layout;
        Grid { x, y, cell_width, cell_height, rows: heatmap.rows.len(), columns: heatmap.columns.len() }
    }

    pub fn cell_at(self, (x, y): (f32, f32)) -> Option<(usize, usize)> {
        let (row, column) = ((y - self.y) / self.cell_height, (x - self.x) / self.cell_width);
        let is_inside = (0.0..self.rows as f32).contains(&row) && (0.0..self.columns as f32).contains(&column);
        is_inside.then_some((row as usize, column as usize))
    }

    /// Left, top, width and height.
    pub fn bounds(self, (row, column): (usize, usize)) -> [f32; 4] {
        [
            self.x + column as f32 * self.cell_width,
            self.y + row as f32 * self.cell_height,
            self.cell_width,
            self.cell_height,
        ]
    }

    pub fn paint(self, canvas: &HtmlCanvasElement, heatmap: &Heatmap, is_dark: bool) -> Option<()> {
        if (canvas.width(), canvas.height()) != (self.columns as u32, self.rows as u32) {
            canvas.set_width(self.columns as u32);
            canvas.set_height(self.rows as u32);
        }
        let (width, height) = (self.columns as f32 * self.cell_width, self.rows as f32 * self.cell_height);
        for (name, length) in [("left", self.x), ("top", self.y), ("width", width), ("height", height)] {
            web_sys::HtmlElement::style(canvas).set_property(name, &pixels(length)).ok()?;
        }
        let colours = draw::heatmap_pixels(heatmap, is_dark);
        let image = ImageData::new_with_u8_clamped_array(Clamped(&colours), self.columns as u32).ok()?;
        let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
        context.put_image_data(&image, 0.0, 0.0).ok()
    }
}
