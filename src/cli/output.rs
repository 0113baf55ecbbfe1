//! Where the answer goes, and in what form.

use std::io::{self, BufWriter, Write};

use clap::Args;

use super::terminal;
use crate::figure::export::text::is_active;
use crate::figure::{Block, Screen};
use crate::{Case, Error, Options, Report, Severity};

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// Print the whole report as JSON
    #[arg(long, global = true)]
    json: bool,
}

impl Output {
    /// Writes the answer, and gives the severity of the worst finding.
    pub fn write(&self, case: &Case, options: &Options) -> Result<Option<Severity>, Error> {
        if self.json {
            let report = case.report(options)?;
            return finish(json(&report)).map(|()| report.findings.first().map(|worst| worst.severity));
        }
        let screens = screens(case, options)?;
        match options.get("download") {
            Some(file_name) => print_lines(download(&screens, file_name)?)?,
            None => finish(anstream::stdout().write_all(terminal::draw(&screens, options).as_bytes()))?,
        }
        Ok(screens[0].findings.first().map(|worst| worst.severity))
    }
}

/// The chosen view, or else every view that has input, starting with that of the worst finding.
fn screens(case: &Case, options: &Options) -> Result<Vec<Screen>, Error> {
    let first = case.screen(options)?;
    let others: Vec<_> =
        first.views.iter().copied().filter(|view| *view != first.view && options.get("view").is_none()).collect();
    let others = others.into_iter().map(|view| case.screen(&options.clone().with("view", view.key())));
    [Ok(first)].into_iter().chain(others).collect()
}

fn download<'a>(screens: &'a [Screen], file_name: &str) -> Result<&'a str, Error> {
    let found = screens.iter().flat_map(|screen| screen.page.blocks()).find_map(|block| match block {
        Block::Download(download) if download.file_name == file_name => Some(download.text.as_str()),
        _ => None,
    });
    found.ok_or_else(|| Error::new(format!("these options offer no file called `{file_name}`")))
}

fn json(report: &Report) -> io::Result<()> {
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
