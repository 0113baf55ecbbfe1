//! Any bytes are read or refused, and what is read can be reported, drawn, exported and shared.
#![no_main]

use segscope::Options;
use segscope_fuzz::{exercise, mutate, pastes};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| exercise(pastes(bytes), &Options::new()));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| { mutate(data, size, most, seed) });
