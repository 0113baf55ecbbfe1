//! The crate's top-level modules import only those below them or beside them.

use std::path::Path;

/// Lowest first.
const LAYERS: &[&[&str]] = &[
    &["hashing", "note", "time", "error", "view", "sql", "secrets", "generated"],
    &["format", "names"],
    &["options", "paste"],
    &["catalogue", "diagnosis", "guide", "pinot", "release", "trace"],
    &["call", "repair", "verdict"],
    &["plan", "routing"],
    &["balance", "ingestion", "fix", "advice"],
    &["correlate", "formats", "logs", "report", "figure"],
    &["case", "share"],
    &["finding", "cli", "web", "compat", "bin", "main", "lib"],
];

/// What `lib.rs` exports at the root, by its module.
const AT_ROOT: [(&str, &str); 10] = [
    ("Case", "case"),
    ("Error", "error"),
    ("Finding", "diagnosis"),
    ("Severity", "diagnosis"),
    ("Options", "options"),
    ("Report", "report"),
    ("FullReport", "report"),
    ("Tone", "verdict"),
    ("Verdict", "verdict"),
    ("View", "view"),
];

fn layer(name: &str) -> usize {
    LAYERS.iter().position(|layer| layer.contains(&name)).unwrap_or_else(|| panic!("`{name}` is in no layer"))
}

/// The modules that a file names after `crate::`, leaving out tests, comments and the re-exports of released names.
fn imports(source: &str) -> Vec<&str> {
    let code = source.split("#[cfg(test)]\nmod test").next().unwrap();
    let lines =
        code.lines().filter(|line| !line.trim_start().starts_with("//") && !line.contains("pub use crate::compat"));
    let paths = lines.flat_map(|line| line.split("crate::").skip(1));
    let names = paths.flat_map(|path| match path.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(", ").collect(),
        None => vec![path],
    });
    let first_words =
        names.map(|name| name.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap());
    first_words.map(|name| AT_ROOT.iter().find(|(item, _)| *item == name).map_or(name, |(_, module)| module)).collect()
}

fn check(path: &Path, module: &str, upward: &mut Vec<String>) {
    if path.is_dir() {
        return path.read_dir().unwrap().for_each(|entry| check(&entry.unwrap().path(), module, upward));
    }
    if path.extension().is_some_and(|extension| extension == "rs") && !path.ends_with("testing.rs") {
        let source = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
        let above = imports(&source).into_iter().filter(|import| layer(import) > layer(module));
        upward.extend(above.map(|import| format!("{} imports {import}", path.display())));
    }
}

#[test]
fn no_module_imports_one_above_it() {
    let mut upward = Vec::new();
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("src").read_dir().unwrap() {
        let path = entry.unwrap().path();
        check(&path, path.file_stem().unwrap().to_str().unwrap(), &mut upward);
    }
    assert_eq!(upward, [""; 0]);
}
