//! The pass over the whole text. It looks at every second offset, and only at a table.
//!
//! `aho-corasick` has no vector search in wasm, where its automaton would take longer than reading the paste does.

use std::sync::LazyLock;

use super::text::Text;
use super::{forms, setting};

/// Masks what the cue at an offset leads to, and gives the offset up to which it has read.
type Reader = fn(&mut Text, usize) -> usize;

/// Cues are at least three bytes long, and match in any case.
pub const READERS: [(&[&str], Reader); 8] = [
    (
        &["pass", "pwd", "cret", "token", "key", "jaas", "cred", "auth", "cookie", "sig=", "gnature", "onid="],
        setting::read,
    ),
    (&["://", ":\\/", ":\\\\"], forms::address),
    (&["ller=", "oker=", "uter="], forms::variable),
    (&["thin:"], forms::oracle),
    (&["curl"], forms::curl),
    (&["bearer ", "basic "], forms::scheme),
    (&["nmodule"], forms::jaas),
    (&["key--"], forms::pem),
];

const SLOTS: usize = 1 << 16;

/// By the hash of a cue's first or second three bytes, the bit of the first of those. It weeds out collisions.
static SIEVE: LazyLock<Box<[u8; SLOTS]>> = LazyLock::new(|| {
    let mut sieve = Box::new([0; SLOTS]);
    for cue in READERS.iter().flat_map(|(cues, _)| *cues).map(|cue| cue.as_bytes()) {
        sieve[slot([cue[0], cue[1], cue[2], 0])] |= bit(cue[0]);
        for last in cue.get(3).map_or(0..=u8::MAX, |byte| *byte..=*byte) {
            sieve[slot([cue[1], cue[2], last, 0])] |= bit(cue[1]);
        }
    }
    sieve
});

/// Each cue with its reader, behind its first three bytes as `folded` gives them.
static STARTS: LazyLock<Vec<(u32, &[u8], usize)>> = LazyLock::new(|| {
    let cues =
        READERS.iter().enumerate().flat_map(|(reader, (cues, _))| cues.iter().map(move |cue| (cue.as_bytes(), reader)));
    cues.map(|(cue, reader)| (folded([cue[0], cue[1], cue[2], 0]), cue, reader)).collect()
});

/// The first three bytes, whatever their case.
#[inline(always)]
fn folded(bytes: [u8; 4]) -> u32 {
    u32::from_le_bytes(bytes) & 0x00DF_DFDF
}

#[inline(always)]
fn slot(bytes: [u8; 4]) -> usize {
    (folded(bytes).wrapping_mul(0x9E37_79B1) >> 16) as usize
}

fn bit(byte: u8) -> u8 {
    1 << (byte % 8)
}

/// Calls `found` with each cue's offset and the index of its reader, in order.
pub fn each(bytes: &[u8], found: &mut dyn FnMut(usize, usize)) {
    const STEP: usize = 16;
    let (sieve, starts) = (&**SIEVE, &STARTS[..]);
    let mut check = |at: usize| {
        let Some(&[first, second, third]) = bytes[at..].first_chunk() else { return };
        let here = folded([first, second, third, 0]);
        for &(start, cue, reader) in starts {
            if start == here && bytes.get(at..at + cue.len()).is_some_and(|own| own.eq_ignore_ascii_case(cue)) {
                found(at, reader);
            }
        }
    };
    let mut start = 0;
    while let Some(block) = bytes[start..].first_chunk::<{ STEP + 2 }>() {
        let bits = |at: usize| sieve[slot([block[at], block[at + 1], block[at + 2], block[at + 3]])];
        if bits(0) | bits(2) | bits(4) | bits(6) | bits(8) | bits(10) | bits(12) | bits(14) != 0 {
            for at in (0..STEP).step_by(2).filter(|at| bits(*at) & bit(block[*at]) != 0) {
                ((start + at).saturating_sub(1)..=start + at).for_each(&mut check);
            }
        }
        start += STEP;
    }
    (start.saturating_sub(1)..bytes.len()).for_each(check);
}
