//! Writing figures and reports to disk.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use super::output::print;
use crate::Error;
use crate::figure::Screen;
use crate::figure::export::{self, text::file_stem};

/// Writes the first figure to a `.svg` file, or every figure into a directory, named for its view and section.
pub fn figures(path: &Path, screens: &[Screen], is_dark: bool) -> Result<(), Error> {
    let sections = screens.iter().flat_map(|screen| screen.page.sections.iter().map(|section| (screen.view, section)));
    let figures = sections.flat_map(|(view, section)| {
        let files = section.blocks.iter().filter_map(|block| export::svg_in_section(block, &section.title, is_dark));
        files.map(move |svg| (format!("{}-{}", view.key(), file_stem(&section.title)), svg))
    });
    let mut figures = figures.peekable();
    let Some((_, first)) = figures.peek() else { return Err(Error::new("this case has no figure to write as SVG")) };
    if path == Path::new("-") || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg")) {
        return save(path, first);
    }
    fs::create_dir_all(path).map_err(|error| unwritable(path, &error))?;
    let mut taken = BTreeSet::new();
    for (stem, svg) in figures {
        let mut names =
            (1..).map(|number| if number == 1 { format!("{stem}.svg") } else { format!("{stem}-{number}.svg") });
        save(&path.join(names.find(|name| taken.insert(name.clone())).unwrap_or_default()), &svg)?;
    }
    Ok(())
}

/// `-` is standard output.
pub fn save(path: &Path, text: &str) -> Result<(), Error> {
    if path == Path::new("-") {
        return print(text.as_bytes());
    }
    fs::write(path, text).map_err(|error| unwritable(path, &error))
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    Error { source: Some(path.display().to_string()), ..Error::new(format!("cannot be written: {error}")) }
}
