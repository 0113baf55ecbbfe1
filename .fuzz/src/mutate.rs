//! Changes to whole numbers, words and lines. Changed bytes mostly break the syntax, and so stop at the paste layer.

use std::ops::Range;

use fastrand::Rng;

const NUMBERS: &str = "0 1 2 -1 7 64 65 256 1000 65536 9999 2147483647 -2147483648 4294967295 4294967296 \
    9007199254740993 9223372036854775807 -9223372036854775808 18446744073709551615 99999999999999999999999 \
    0.5 1e308 -1e308 1e-320 null";

/// As `libfuzzer_sys::fuzz_mutator!` wants it: changes `data[..size]`, and gives the new size.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut random = Rng::with_seed(seed.into());
    let mut bytes = data[..size].to_vec();
    if random.u8(..3) == 0 || change(&mut bytes, &mut random).is_none() || bytes.len() > max_size {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    }
    data[..bytes.len()].copy_from_slice(&bytes);
    bytes.len()
}

fn change(bytes: &mut Vec<u8>, random: &mut Rng) -> Option<()> {
    let kind = random.u8(..8);
    let parts = match kind {
        0..=2 => runs(bytes, |byte| byte.is_ascii_digit()),
        3 | 4 => runs(bytes, |byte| byte.is_ascii_alphanumeric() || byte == b'_'),
        5 => runs(bytes, |byte| byte != b'"'),
        6 => runs(bytes, |byte| byte != b','),
        _ => runs(bytes, |byte| byte != b'\n'),
    };
    let at = random.choice(0..parts.len())?;
    let new = match (kind, random.u8(..6)) {
        (0..=2, 1..) => random.choice(Vec::from_iter(NUMBERS.split_whitespace()))?.as_bytes().to_vec(),
        (3.., 0) => Vec::new(),
        (3.., 1) => [&bytes[parts[at].clone()], "é".as_bytes()].concat(),
        _ => bytes[random.choice(&parts)?.clone()].to_vec(),
    };
    // A sum overflows only when several of its terms are large.
    let context = |part: &Range<usize>| &bytes[part.start.saturating_sub(6)..part.start];
    let is_everywhere = kind <= 2 && random.bool();
    let is_chosen = |part: &&Range<usize>| **part == parts[at] || is_everywhere && context(part) == context(&parts[at]);
    for part in Vec::from_iter(parts.iter().filter(is_chosen)).into_iter().rev() {
        bytes.splice(part.clone(), new.iter().copied());
    }
    Some(())
}

fn runs(bytes: &[u8], is_inside: fn(u8) -> bool) -> Vec<Range<usize>> {
    let start = |run: &[u8]| run.as_ptr().addr() - bytes.as_ptr().addr();
    let runs = bytes.split(|byte| !is_inside(*byte)).filter(|run| !run.is_empty());
    runs.map(|run| start(run)..start(run) + run.len()).collect()
}
