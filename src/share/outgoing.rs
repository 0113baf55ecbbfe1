//! A case as it leaves this machine. Every link and shared file is made from one of these.
#![cfg_attr(not(all(feature = "full", target_arch = "wasm32")), allow(dead_code, reason = "only the page previews"))]

use std::borrow::Cow;

use super::{Paste, without_result_rows};
use crate::{Error, Options, format, secrets};

pub(crate) struct Outgoing {
    /// Names and texts.
    pub pastes: Vec<(String, String)>,
    pub options: Options,
    /// How many were masked, or left out by anonymising.
    pub credentials: usize,
}

impl Outgoing {
    /// # Errors
    /// An archive cannot be read, or the option `anonymise` cannot be followed.
    pub fn of(pastes: &[Paste], options: &Options) -> Result<Outgoing, Error> {
        #[allow(unused_mut, reason = "only a build with every view changes them")]
        let (pastes, mut options) = without_archives(pastes, options)?;
        let (pastes, mut credentials) = match options.wants_aliases() {
            false => (pastes, 0),
            #[cfg(feature = "views")]
            true => {
                let mut anonymised = super::Anonymised::of(&pastes, &options)?;
                options = anonymised.options(&options);
                (Cow::Owned(anonymised.pastes), anonymised.credentials)
            }
            #[cfg(not(feature = "views"))]
            true => return Err(Error::new("the option `anonymise` needs a build with every view")),
        };
        let mut mask = |text: &str| {
            let masked = secrets::mask(text);
            credentials += masked.count();
            masked.text.into_owned()
        };
        let mut texts = Vec::new();
        for (name, bytes) in pastes.iter() {
            let text = mask(&String::from_utf8_lossy(&without_result_rows(&bytes[..])));
            #[cfg(feature = "views")]
            let text = super::tables::without_result_tables(text, &mut options);
            texts.push((mask(name), text));
        }
        let options = options.iter().fold(Options::new(), |masked, (key, value)| masked.with(key, mask(value)));
        Ok(Outgoing { pastes: texts, options, credentials })
    }

    /// All of it as text, or about `most` bytes shared among the pastes; and whether that is all.
    pub fn preview(&self, most: usize) -> (String, bool) {
        let is_whole = self.pastes.iter().map(|(_, text)| text.len()).sum::<usize>() <= most;
        let room = if is_whole { most } else { most / self.pastes.len() };
        let mut preview = String::new();
        for (name, text) in &self.pastes {
            let (shown, rest) = text.split_at(text.floor_char_boundary(room));
            preview += &format!("── {name} ──\n{}\n", shown.trim_end());
            if !rest.is_empty() {
                preview += &format!("… and {} more\n", format::bytes(rest.len() as f64));
            }
            preview.push('\n');
        }
        let view: String = self.options.iter().map(|(key, value)| format!("{key} = {value}\n")).collect();
        if !view.is_empty() && !self.pastes.is_empty() {
            preview += &format!("── The view ──\n{view}");
        }
        (preview, is_whole)
    }
}

/// Each archive's members in its place, as a case reads them. If it refuses one, the options carry the doubt.
pub(super) fn without_archives<'a>(
    pastes: &'a [Paste],
    options: &Options,
) -> Result<(Cow<'a, [Paste]>, Options), Error> {
    #[cfg(feature = "archives")]
    if pastes.iter().any(|(_, bytes)| crate::paste::folder::is_archive(bytes)) {
        let (mut case, mut members) = (crate::Case::keeping_copies(), Vec::new());
        for (name, bytes) in pastes {
            if crate::paste::folder::is_archive(bytes) {
                let known = case.pastes().len();
                case.add(name, &bytes[..])?;
                members.extend_from_slice(&case.copies()?[known..]);
            } else {
                members.push((name.clone(), bytes.clone()));
            }
        }
        let options = options.clone();
        let options = if case.refusals().len() > 0 { options.with(crate::options::key::UNREAD, true) } else { options };
        return Ok((members.into(), options));
    }
    Ok((pastes.into(), options.clone()))
}
