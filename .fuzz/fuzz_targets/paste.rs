//! Any bytes are read or refused, and what is read can be reported and drawn in every view.
#![no_main]

use segscope::{Case, Options, View};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut case = Case::new();
    if case.add("paste", bytes).is_ok() {
        case.report(&Options::new()).expect("without options there is no wrong option");
        for view in View::ALL.into_iter().filter(|view| case.has_input_for(*view)) {
            case.screen(&Options::open(view)).expect("a view with input can be drawn");
        }
    }
});
