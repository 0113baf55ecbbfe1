//! What only the full module answers: pastes in pieces, archives, the report, exported files and share links.

use js_sys::{Array, Uint8Array};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::engine::{Engine, gone};
use super::search::Directory;
use super::wire;
use crate::case::inflow::Inflow;
use crate::figure::{Block, Screen, export};
use crate::options::key;
use crate::paste::folder::{self, Member};
use crate::{Error, View, format, share};

/// Laying out more would hold up the page. The whole of it can be saved.
const PREVIEW_BYTES: usize = 100_000;

/// So much of a piece stays in a processor's cache from being copied to being read.
const CACHED_BYTES: u32 = 96 << 10;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Shared {
    fragment: String,
    /// Why it cannot go in a link.
    obstacle: Option<&'static str>,
    summary: String,
    preview: String,
    is_preview_whole: bool,
}

#[wasm_bindgen]
impl Engine {
    /// Starts a case that can be anonymised however large it grows.
    #[wasm_bindgen(js_name = keepPastes)]
    pub fn keep_pastes(&mut self) {
        self.case = crate::Case::keeping_pastes();
    }

    /// Tells whether a paste is worth trying to read while it arrives.
    #[wasm_bindgen(js_name = beginInPieces)]
    pub fn begin_in_pieces(&mut self, name: &str, size: f64) -> bool {
        self.inflow = Inflow::new(&self.case, name, size as usize);
        self.inflow.is_some()
    }

    /// Tells whether the paste has now been added. Nothing if it cannot be read so, and must be pushed whole.
    #[wasm_bindgen(js_name = readPiece)]
    pub fn read_piece(&mut self, piece: &Uint8Array) -> Option<bool> {
        let (mut inflow, mut is_added) = (self.inflow.take()?, false);
        for start in (0..piece.length()).step_by(CACHED_BYTES as usize) {
            is_added = inflow.push(&mut self.case, &piece.subarray(start, start + CACHED_BYTES).to_vec()).ok()?;
        }
        self.inflow = (!is_added).then_some(inflow);
        Some(is_added)
    }

    /// The members of the archive that was pushed, each as its name and its bytes or its problem. Nothing if it is none.
    pub fn unpack(&mut self) -> Result<Option<Array>, Error> {
        let members = folder::members(&std::mem::take(&mut self.incoming))?;
        let pair = |Member { name, contents }| {
            let contents = contents.map_or_else(JsValue::from, |bytes| Uint8Array::from(&bytes[..]).into());
            Array::of2(&name.into(), &contents)
        };
        Ok(members.map(|members| members.into_iter().map(pair).collect()))
    }

    pub fn report(&self, options: Vec<String>) -> Result<JsValue, Error> {
        plain(&self.case.full_report(&wire::options_from(&options))?)
    }

    pub fn find(&self, words: &str) -> Result<Vec<u8>, Error> {
        let is_elsewhere = self.screen.view != View::Plan && self.case.has_input_for(View::Plan);
        let plan = is_elsewhere
            .then(|| self.case.screen(&self.options.clone().with(key::VIEW, View::Plan.key())))
            .transpose()?;
        let plan = plan.as_ref().unwrap_or(&self.screen);
        self.case.as_shown(&self.options, |case, options| {
            wire::encode(&Directory::of(case, options, self.screen.view).search(words, plan))
        })
    }

    #[wasm_bindgen(js_name = exportBlock)]
    pub fn export_block(&mut self, address: &[u8], format: &str, is_dark: bool) -> Result<String, Error> {
        if format == "csv" {
            let (table, selected) = self.select(address)?;
            return Ok(export::csv(table, selected));
        }
        let (address, block) = self.block(address)?;
        let mut block = block.clone();
        if let Block::Tree(tree) = &mut block {
            let has_folds = address.folds.contains(&true);
            for (node, is_folded) in tree.nodes.iter_mut().zip(&address.folds) {
                (node.starts_folded, node.is_highlighted) = (*is_folded, node.is_highlighted && !has_folds);
            }
        }
        export::svg_in_section(&block, &self.screen.page.sections[address.section].title, is_dark).ok_or_else(gone)
    }

    #[wasm_bindgen(js_name = exportScreen)]
    pub fn export_screen(&self, format: &str) -> String {
        written(&self.screen, format)
    }

    /// The file that the option `download` asks for.
    pub fn download(&self, options: Vec<String>) -> Result<String, Error> {
        let screen = self.case.screen(&wire::options_from(&options))?;
        let text = screen.page.blocks().find_map(|block| match block {
            Block::Download(download) if !download.text.is_empty() => Some(download.text.clone()),
            _ => None,
        });
        text.ok_or_else(gone)
    }

    pub fn share(&self, names: Vec<String>, contents: &Array, options: Vec<String>) -> Result<JsValue, Error> {
        let outgoing = outgoing(names, contents, &options)?;
        let fragment = share::fragment(&outgoing)?;
        let obstacle = (fragment.len() > share::MAX_LINK_LENGTH).then_some(
            "This case is too large for a link. Send it as a file, which opens in any browser without a network.",
        );
        let summary = match outgoing.credentials {
            0 => "No credentials were found.".to_owned(),
            count => format!("Masked {}.", format::plural(count, "credential")),
        } + " A query's result rows are left out.";
        let (preview, is_preview_whole) = outgoing.preview(PREVIEW_BYTES);
        plain(&Shared { fragment, obstacle, summary, preview, is_preview_whole })
    }

    /// What `share` sends as `text`, or the screen that its recipient sees as `markdown` or `html`.
    #[wasm_bindgen(js_name = exportShared)]
    pub fn export_shared(
        &self,
        names: Vec<String>,
        contents: &Array,
        options: Vec<String>,
        format: &str,
    ) -> Result<String, Error> {
        let (outgoing, mut case) = (outgoing(names, contents, &options)?, crate::Case::new());
        if format == "text" {
            return Ok(outgoing.preview(usize::MAX).0);
        }
        outgoing.pastes.into_iter().try_for_each(|(name, text)| case.add(&name, text))?;
        Ok(written(&case.screen(&outgoing.options.with(key::WORKBENCH, true))?, format))
    }

    #[wasm_bindgen(js_name = decodeLink)]
    pub fn decode_link(&self, fragment: &str) -> Result<Array, Error> {
        let (pastes, options) = share::decode(fragment)?;
        let (names, contents) = (Array::new(), Array::new());
        for (name, bytes) in &pastes {
            names.push(&name.into());
            contents.push(&Uint8Array::from(&bytes[..]));
        }
        Ok(Array::of3(&names, &contents, &wire::flatten(&options).into()))
    }
}

fn outgoing(names: Vec<String>, contents: &Array, options: &[String]) -> Result<share::Outgoing, Error> {
    let contents = contents.iter().map(|bytes| Uint8Array::new(&bytes).to_vec());
    share::Outgoing::of(&Vec::from_iter(names.into_iter().zip(contents)), &wire::options_from(options))
}

fn written(screen: &Screen, format: &str) -> String {
    if format == "html" { export::html(std::slice::from_ref(screen)) } else { export::markdown(screen) }
}

fn plain(value: &impl Serialize) -> Result<JsValue, Error> {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).map_err(|error| Error::new(error.to_string()))
}
