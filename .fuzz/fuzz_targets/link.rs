//! Any link is opened or refused, and the case in it can be drawn with the options that it carries.
#![no_main]

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use segscope::{Case, share};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    open(&String::from_utf8_lossy(bytes));
    // Changed links almost never pass the checksum, so the bytes are also packed as a link's contents.
    open(&format!("#v1.{}", URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(bytes, 0))));
});

fn open(link: &str) {
    let Ok((pastes, options)) = share::decode(link) else { return };
    assert!(share::is_link(link));
    // Refusals are fine from here on; panics are not.
    let _ = share::encode(&pastes, &options);
    let mut case = Case::new();
    for (name, bytes) in pastes {
        let _ = case.add(&name, bytes);
    }
    let _ = case.screen(&options);
}
