//! The command line.

use std::process::ExitCode;

use crate::{Case, Options};

pub fn run() -> ExitCode {
    let mut case = Case::new();
    for path in std::env::args().skip(1).filter(|argument| !argument.starts_with("--")) {
        if let Err(error) = case.add(&path, std::fs::read(&path).unwrap_or_default()) {
            eprintln!("{error}");
            return ExitCode::from(2);
        }
    }
    println!("{}", serde_json::to_string_pretty(&case.report(&Options::new()).ok()).unwrap_or_default());
    ExitCode::SUCCESS
}
