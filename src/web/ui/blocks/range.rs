//! Choosing a range along a picture's axis, by pointer or by button.

use leptos::prelude::*;

use crate::Options;
use crate::web::ui::parts::*;
use crate::web::ui::state::App;

/// The option that holds a picture's range, and the range on show.
#[derive(Clone)]
pub struct Brush {
    pub key: String,
    pub range: (f64, f64),
}

impl Brush {
    pub fn choose(&self, app: App, (start, end): (f64, f64)) {
        app.act(&Options::new().with(&self.key, format!("{start}..{end}")));
    }

    /// Scales the range by `factor`, keeping the value `around` in its place.
    pub fn zoom(&self, app: App, around: f64, factor: f64) {
        self.choose(app, (around + (self.range.0 - around) * factor, around + (self.range.1 - around) * factor));
    }

    pub fn buttons(&self, app: App) -> AnyView {
        let (start, end) = self.range;
        let (middle, length) = ((start + end) / 2.0, end - start);
        let steps = [
            (icon::LEFT, "Earlier", (start - length / 2.0, middle)),
            (icon::RIGHT, "Later", (middle, end + length / 2.0)),
            (icon::MINUS, "Zoom out", (start - length, end + length)),
            (icon::PLUS, "Zoom in", (start + length / 3.0, end - length / 3.0)),
        ];
        let step = |(strokes, name, range)| {
            let brush = self.clone();
            Button::icon(strokes, name).on_click(move || brush.choose(app, range))
        };
        let whole = Options::new().with(&self.key, "");
        let fit = Button::icon(icon::FIT, "Show the whole range").on_click(move || app.act(&whole));
        span("zoom", steps.into_iter().map(step).chain([fit]).collect())
    }
}
