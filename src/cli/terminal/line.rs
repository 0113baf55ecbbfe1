//! A line of styled text. All terminal output passes through it, and it takes nothing that a terminal would act on.

use std::fmt;

use anstyle::{AnsiColor, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::figure::Paint;
use crate::figure::export::text::{inert, runs};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = PLAIN.bold();
pub const DIM: Style = PLAIN.dimmed();
pub const CODE: Style = AnsiColor::Cyan.on_default();

/// The terminal's own sixteen colours, so that its theme decides how they look.
pub fn style(paint: Paint) -> Style {
    use AnsiColor::{Blue, BrightBlue, BrightMagenta, Cyan, Green, Magenta, Red, Yellow};
    match paint {
        Paint::Neutral | Paint::Clear => PLAIN,
        Paint::Muted | Paint::Unknown => DIM,
        Paint::Accent => Blue.on_default(),
        Paint::Good => Green.on_default(),
        Paint::Warning => Yellow.on_default(),
        Paint::Error => Red.on_default(),
        Paint::Series(index) => {
            [BrightBlue, Magenta, Cyan, Green, Yellow, BrightMagenta][usize::from(index % 6)].on_default()
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Line(Vec<(Style, String)>);

impl Line {
    pub fn of(style: Style, text: &str) -> Line {
        Line::default().add(style, text)
    }

    pub fn blank(width: usize) -> Line {
        Line::default().pad(width)
    }

    /// Backticks stay, since without colour nothing else would mark a name.
    pub fn sentence(style: Style, text: &str) -> Line {
        runs(text).fold(Line::default(), |line, (run, is_code)| match is_code {
            true => line.add(style.fg_color(style.get_fg_color().or(CODE.get_fg_color())), &format!("`{run}`")),
            false => line.add(style, run),
        })
    }

    pub fn add(mut self, style: Style, text: &str) -> Line {
        match self.0.last_mut() {
            Some((last, joined)) if *last == style => joined.push_str(&inert(text)),
            _ if text.is_empty() => {}
            _ => self.0.push((style, inert(text).into_owned())),
        }
        self
    }

    pub fn then(mut self, other: Line) -> Line {
        self.0.extend(other.0);
        self
    }

    pub fn width(&self) -> usize {
        self.0.iter().map(|(_, text)| text.width()).sum()
    }

    pub fn pad(self, width: usize) -> Line {
        let missing = width.saturating_sub(self.width());
        self.add(PLAIN, &" ".repeat(missing))
    }

    pub fn align_right(self, width: usize) -> Line {
        Line::blank(width.saturating_sub(self.width())).then(self)
    }

    /// Ends in `…` if it was wider.
    pub fn clip(self, width: usize) -> Line {
        if self.width() <= width {
            return self;
        }
        let mut used = 0;
        let kept = self.cells().take_while(|(_, character)| {
            used += character.width().unwrap_or(0);
            used < width
        });
        kept.collect::<Line>().add(DIM, "…")
    }

    /// Exactly `width` wide.
    pub fn fit(self, width: usize) -> Line {
        self.clip(width).pad(width)
    }

    /// Breaks at spaces, and inside a word only if that is wider than a line.
    pub fn wrap(&self, width: usize) -> Vec<Line> {
        let cells: Vec<_> = self.cells().collect();
        let (mut lines, mut rest) = (Vec::new(), &cells[..]);
        loop {
            let mut used = 0;
            let overflow = rest.iter().position(|(_, character)| {
                used += character.width().unwrap_or(0);
                used > width
            });
            let Some(overflow) = overflow else { break };
            let space = rest[..=overflow].iter().rposition(|(_, character)| *character == ' ').filter(|at| *at > 0);
            let end = space.unwrap_or(overflow.max(1));
            lines.push(rest[..end].iter().copied().collect());
            rest = &rest[end + usize::from(space.is_some())..];
        }
        lines.push(rest.iter().copied().collect());
        lines
    }

    fn cells(&self) -> impl Iterator<Item = (Style, char)> {
        self.0.iter().flat_map(|(style, text)| text.chars().map(|character| (*style, character)))
    }
}

impl FromIterator<(Style, char)> for Line {
    fn from_iter<I: IntoIterator<Item = (Style, char)>>(cells: I) -> Line {
        let add = |line: Line, (style, character): (Style, char)| line.add(style, character.encode_utf8(&mut [0; 4]));
        cells.into_iter().fold(Line::default(), add)
    }
}

/// With colour codes, and without trailing spaces.
impl fmt::Display for Line {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Some(last) = self.0.iter().rposition(|(_, text)| !text.trim_end().is_empty()) else { return Ok(()) };
        self.0[..=last].iter().enumerate().try_for_each(|(index, (style, text))| {
            write!(out, "{style}{}{style:#}", if index == last { text.trim_end() } else { text })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wraps_and_clips_by_columns() {
        let wrapped: Vec<_> = Line::of(PLAIN, "one two 日本語日本語").wrap(7).iter().map(Line::to_string).collect();
        assert_eq!(wrapped, ["one two", "日本語", "日本語"]);
        assert_eq!(Line::of(PLAIN, "日本語日本語").fit(6).width(), 6);
    }
}
