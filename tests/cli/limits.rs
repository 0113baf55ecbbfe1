//! Input past the limit, under capped memory.
#![cfg(target_os = "linux")]

use std::process::Command;

#[test]
fn endless_standard_input_is_refused_in_under_2_gib() {
    let script = format!("ulimit -v {}; exec \"$0\" < /dev/zero", 2 << 20);
    let output = Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_segscope")]).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("standard input: this is larger than 1 GiB"));
}
