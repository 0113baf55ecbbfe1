//! Any link is opened or refused, and the case in it can be drawn with the options that it carries.
#![no_main]

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use segscope::share;
use segscope_fuzz::{SEPARATOR, exercise, mutate, pastes};

// A changed link almost never passes its checksum, and changed contents seldom keep their lengths right. So the bytes
// are tried as a link, as its contents, and as its fields.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    open(&String::from_utf8_lossy(bytes));
    open(&pack(bytes));
    open(&pack(&contents(bytes)));
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    // The options are a small part of the input, and get half of the changes.
    let options = data[..size].iter().position(|byte| *byte == SEPARATOR).filter(|_| seed % 2 == 0 && size <= most);
    let rest = data[options.unwrap_or(size)..size].to_vec();
    let end = mutate(data, size - rest.len(), (most - rest.len()).max(1), seed / 2).min(most - rest.len());
    data[end..end + rest.len()].copy_from_slice(&rest);
    end + rest.len()
});

fn open(link: &str) {
    let Ok((pastes, options)) = share::decode(link) else { return };
    assert!(share::is_link(link));
    exercise(pastes, &options);
}

fn pack(contents: &[u8]) -> String {
    format!("#v1.{}", URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(contents, 0)))
}

/// From lines of `key=value`, with tabs between the items of a list, and then pastes.
fn contents(bytes: &[u8]) -> Vec<u8> {
    let mut halves = bytes.splitn(2, |byte| *byte == SEPARATOR);
    let options = String::from_utf8_lossy(halves.next().unwrap_or_default());
    let options = options.lines().filter_map(|line| line.split_once('=')).filter(|(key, _)| !key.is_empty());
    let mut fields = Vec::from_iter(options.flat_map(|(key, value)| [key.to_owned(), value.replace('\t', "\n")]));
    fields.push(String::new());
    for (name, bytes) in halves.flat_map(pastes) {
        fields.extend([name, String::from_utf8_lossy(&bytes).into_owned()]);
    }
    fields.iter().flat_map(|field| (field.len() as u32).to_le_bytes().into_iter().chain(field.bytes())).collect()
}
