//! Where the answer goes, and in what form.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};

use super::{files, overwriting, terminal};
use crate::figure::export::text::is_active;
use crate::figure::{Block, Page, Screen, Table, export};
use crate::options::key;
use crate::share::{self};
use crate::{Case, Error, FullReport, Options, Severity, format};

/// Where `npm start` serves the page.
const LOCAL_PAGE: &str = "http://127.0.0.1:8080/";

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// Print the whole report as JSON
    #[arg(long, global = true)]
    json: bool,
    /// Print the findings as Markdown, for a ticket
    #[arg(long, global = true)]
    markdown: bool,
    /// Print a table as CSV: the first, or the one with this in its title
    #[arg(long, global = true, value_name = "TITLE", num_args = 0..=1, require_equals = true)]
    csv: Option<Option<String>>,
    /// Print a link that opens this case in the page at BASE_URL [default: where `npm start` serves it]
    #[arg(long, global = true, value_name = "BASE_URL", num_args = 0..=1, require_equals = true)]
    link: Option<Option<String>>,
    /// Write the first figure to a .svg file, or all of them into a directory; `-` prints it
    #[arg(long, global = true, value_name = "DIR_OR_FILE", value_hint = ValueHint::AnyPath)]
    svg: Option<PathBuf>,
    /// Draw SVG in the dark theme
    #[arg(long, global = true)]
    dark: bool,
    /// Write a static HTML report; `-` prints it
    #[arg(long, global = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    html: Option<PathBuf>,
    /// Whether the fixes take the place of the terminal's report.
    #[cfg(feature = "diagnostics")]
    #[arg(skip)]
    pub is_fix: bool,
}

impl Output {
    /// Refuses flags that would print at once, or would write over one of `inputs`.
    pub fn check(&self, inputs: &[&Path]) -> Result<(), Error> {
        let forms = [self.json, self.markdown, self.csv.is_some(), self.link.is_some()];
        if forms.into_iter().filter(|is_chosen| *is_chosen).count() + self.piped_files() > 1 {
            return Err(Error::new(
                "only one of --json, --markdown, --csv, --link, `--svg -` and `--html -` can print",
            ));
        }
        self.svg.iter().try_for_each(|path| overwriting::check("svg", path, inputs))?;
        self.html.iter().try_for_each(|path| overwriting::check("html", path, inputs))
    }

    fn piped_files(&self) -> usize {
        [&self.svg, &self.html].into_iter().flatten().filter(|path| *path == Path::new("-")).count()
    }

    /// Whether the pastes themselves are written, and so must be kept after reading.
    pub fn needs_pastes(&self) -> bool {
        self.link.is_some()
    }

    /// Writes the answer, and gives the severity of the worst finding.
    pub fn write(&self, case: &Case, options: &Options) -> Result<Option<Severity>, Error> {
        #[cfg(feature = "diagnostics")]
        if self.is_fix {
            super::fix::check_ids(case, options)?;
        }
        let is_drawn = !self.json || self.svg.is_some() || self.html.is_some();
        let screens = if is_drawn { screens(case, options)? } else { Vec::new() };
        if let Some(path) = &self.svg {
            files::figures(path, &screens, self.dark)?;
        }
        if let Some(path) = &self.html {
            files::save(path, &export::html(&self::screens(case, &options.clone().with(key::WORKBENCH, true))?))?;
        }
        if self.json {
            let report = case.full_report(options)?;
            return finish(json(&report)).map(|()| report.report.findings.first().map(|worst| worst.severity));
        }
        if self.piped_files() == 0 {
            self.print(&screens, case, options)?;
        }
        Ok(screens[0].findings.first().map(|worst| worst.severity))
    }

    fn print(&self, screens: &[Screen], case: &Case, options: &Options) -> Result<(), Error> {
        if self.markdown {
            print(export::markdown(&screens[0]).as_bytes())
        } else if let Some(title) = &self.csv {
            let table = table(screens, title.as_deref())?;
            print(export::csv(&table, &Vec::from_iter(0..table.len)).as_bytes())
        } else if let Some(base) = &self.link {
            let base = base.as_deref().and_then(|base| base.split('#').next()).unwrap_or(LOCAL_PAGE);
            let fragment =
                share::encode(case.copies()?, options).ok().filter(|text| text.len() <= share::MAX_LINK_LENGTH);
            let fragment = fragment
                .ok_or_else(|| Error::new("this case is too large for a link").with_hint("Use --html FILE instead."))?;
            print_lines(&format!("{base}#{fragment}\n"))
        } else if let Some(file_name) = options.get(key::DOWNLOAD) {
            print_lines(download(screens, file_name)?)
        } else {
            #[cfg(feature = "diagnostics")]
            if self.is_fix {
                return print_lines(&super::fix::text(case, options)?);
            }
            let text = terminal::draw(screens, terminal::width(), options.flag(key::VERBOSE));
            finish(anstream::stdout().write_all(text.as_bytes()))
        }
    }
}

/// The chosen view, or else every view that has input, starting with that of the worst finding.
fn screens(case: &Case, options: &Options) -> Result<Vec<Screen>, Error> {
    let first = case.screen(options)?;
    let others: Vec<_> =
        first.views.iter().copied().filter(|view| *view != first.view && options.get(key::VIEW).is_none()).collect();
    let others = others.into_iter().map(|view| case.screen(&options.clone().with(key::VIEW, view.key())));
    [Ok(first)].into_iter().chain(others).collect()
}

/// The table with `title`, else one with it in its title. Without a title, a table comes before a picture's.
fn table(screens: &[Screen], title: Option<&str>) -> Result<Table, Error> {
    let mut blocks: Vec<_> = screens.iter().map(|screen| &screen.page).flat_map(Page::blocks).collect();
    blocks.sort_by_key(|block| !matches!(block, Block::Table(_)));
    let mut tables: Vec<_> = blocks.into_iter().filter_map(Block::table).collect();
    let wanted = title.unwrap_or_default().to_lowercase();
    let titles: Vec<_> = tables.iter().map(|table| table.title.to_lowercase()).collect();
    let exact = titles.iter().position(|title| !title.is_empty() && *title == wanted);
    match exact.or_else(|| titles.iter().position(|title| title.contains(&wanted))) {
        Some(index) => Ok(tables.swap_remove(index)),
        None if tables.is_empty() => Err(Error::new("this case has no table")),
        None => {
            let titles: Vec<_> = tables.iter().map(|table| format!("`{}`", table.title)).collect();
            let hint = format!("The tables are {}.", format::list(&titles, 20));
            Err(Error::new(format!("no table has `{wanted}` in its title")).with_hint(hint))
        }
    }
}

fn download<'a>(screens: &'a [Screen], file_name: &str) -> Result<&'a str, Error> {
    let found = screens.iter().flat_map(|screen| screen.page.blocks()).find_map(|block| match block {
        Block::Download(download) if download.file_name == file_name => Some(download.text.as_str()),
        _ => None,
    });
    found.ok_or_else(|| Error::new(format!("these options offer no file called `{file_name}`")))
}

fn json(report: &FullReport) -> io::Result<()> {
    let mut out = Escaping(BufWriter::with_capacity(1 << 16, io::stdout().lock()));
    serde_json::to_writer_pretty(&mut out, report)?;
    out.write_all(b"\n")?;
    out.flush()
}

fn print_lines(text: &str) -> Result<(), Error> {
    print(text.replace(|character| is_active(character) && !"\t\n".contains(character), "").as_bytes())
}

pub fn print(bytes: &[u8]) -> Result<(), Error> {
    let mut out = io::stdout().lock();
    finish(out.write_all(bytes).and_then(|()| out.flush()))
}

/// A reader that has seen enough, such as `head`, is no failure.
fn finish(written: io::Result<()>) -> Result<(), Error> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("the output cannot be written: {error}")))
        }
        _ => Ok(()),
    }
}

/// Escapes the active characters that JSON allows in a string. serde_json writes whole characters at a time.
struct Escaping<W>(W);

impl<W: Write> Write for Escaping<W> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if bytes.iter().all(|byte| *byte < 0x7f) {
            return self.0.write_all(bytes);
        }
        String::from_utf8_lossy(bytes).chars().try_for_each(|character| match is_active(character) {
            true => write!(self.0, "\\u{:04x}", u32::from(character)),
            false => write!(self.0, "{character}"),
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
