use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use segscope::Options;
use segscope::share::{self, MAX_LINK_LENGTH, Paste};

use crate::support;

fn shared() -> (Vec<Paste>, Options) {
    let plan = support::text("captures/pinot-plans/sse/all-four-classes.verbose.json");
    (vec![("plän.json".to_owned(), plan.into())], Options::new().with("verbose", true).with("view", "plan"))
}

fn link_of(payload: &[u8]) -> String {
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    packer.write_all(payload).unwrap();
    format!("v1.{}", URL_SAFE_NO_PAD.encode(packer.finish().unwrap()))
}

/// A stream of so many MiB of zeros, made by repeating one flushed block rather than by packing them all.
fn zeros(mebibytes: usize) -> String {
    let (mut packer, mut block) =
        (flate2::Compress::new(flate2::Compression::default(), false), Vec::with_capacity(1 << 20));
    packer.compress_vec(&vec![0; 1 << 20], &mut block, flate2::FlushCompress::Full).unwrap();
    format!("v1.{}", URL_SAFE_NO_PAD.encode([&b"\x78\x9c"[..], &block.repeat(mebibytes)].concat()))
}

/// The fixture was written with Python's `zlib` from the documented layout. It is never regenerated.
#[test]
fn a_link_of_the_first_version_opens() {
    assert_eq!(share::decode(&support::text("links/v1.txt")).unwrap(), shared());
}

#[test]
fn a_link_survives_wrapping_and_punctuation() {
    let (mut pastes, options) = shared();
    pastes.push((String::new(), Vec::new()));
    let options = options.with_list("down", ["a", "b=#&"]);
    let fragment = share::encode(&pastes, &options).unwrap();
    let wrapped: Vec<_> = fragment.as_bytes().chunks(72).map(String::from_utf8_lossy).collect();
    for link in [format!("#{fragment}"), format!("file:///segscope.html#{fragment})."), wrapped.join("\r\n")] {
        assert_eq!(share::decode(&link).unwrap(), (pastes.clone(), options.clone()));
    }
}

#[test]
fn a_link_cut_or_altered_anywhere_says_so() {
    let (pastes, options) = shared();
    let fragment = share::encode(&pastes, &options).unwrap();
    for at in 3..fragment.len() {
        assert_eq!(share::decode(&fragment[..at]).unwrap_err().message, "this link is cut off or was altered", "{at}");
        let other = if fragment[at..].starts_with('A') { 'B' } else { 'A' };
        let altered = share::decode(&format!("{}{other}{}", &fragment[..at], &fragment[at + 1..]));
        // Deflate has a few bits of padding.
        assert!(altered.is_err() || altered == Ok(shared()), "{at}");
    }
}

#[test]
fn other_versions_and_other_fragments_are_told_apart() {
    assert!(share::decode("#v2.AAAA").unwrap_err().message.contains("newer"));
    assert!(["#usage", "v.1", "values.json", "see #v1.2 of the docs", ""].iter().all(|text| !share::is_link(text)));
}

#[test]
fn bombs_are_refused() {
    let refusal = |link: &str| share::decode(link).unwrap_err().message;
    assert!(refusal(&zeros(257)).contains("holds more"));
    assert!(refusal(&link_of(&vec![0; 1 << 20])).contains("holds more"), "a hundred thousand empty pastes");
    assert!(refusal(&link_of(b"\xff\xff\xff\xffa")).contains("altered"), "a length past the end");
    assert!(refusal(&link_of(b"\0\0\0\0\0\0\0\0\x02\0\0\0\x1f\x8b")).contains("altered"), "gzip inside");
}

#[test]
fn a_fragment_too_long_for_a_link_still_opens() {
    let noise: String =
        (0..40_000_u64).map(|n| format!("{:x}", n.pow(3).wrapping_mul(0x9e37_79b9_7f4a_7c15))).collect();
    let pastes = vec![("noise".to_owned(), noise.into())];
    let fragment = share::encode(&pastes, &Options::new()).unwrap();
    assert!(fragment.len() > MAX_LINK_LENGTH && share::decode(&fragment).unwrap().0 == pastes);
}
