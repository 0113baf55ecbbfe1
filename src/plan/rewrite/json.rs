//! A test of `JSON_EXTRACT_SCALAR` as `JSON_MATCH`.

use std::cell::Cell;

use super::{Edit, Statement, call, literal};
use crate::diagnosis::Fidelity;
use crate::format::parse_number;

/// `expression` is as a plan prints it.
pub fn edits(statement: &Statement, expression: &str) -> Option<(Vec<Edit>, Fidelity)> {
    let (name, arguments) = call(expression)?;
    let [column, path, data_type, default @ ..] = &arguments[..] else { return None };
    let path = path.strip_prefix("'$")?.strip_suffix('\'')?;
    // The index knows keys and positions, but no wildcards, filters, deep scans or positions from the end.
    let is_plain = path.chars().all(|mark| mark.is_alphanumeric() || "._-[]".contains(mark))
        && !path.contains("..")
        && !path.contains("[-");
    if name != "jsonextractscalar" || !is_plain || path.is_empty() {
        return None;
    }
    let has_fraction = Cell::new(false);
    let edits = statement.replace_tests(expression, |test| {
        let values: Vec<_> = test.values.iter().map(|value| literal(value)).collect();
        // Rows without the path have the default, and are not in the index.
        let asks_for_default =
            default.iter().any(|default| test.values.iter().any(|it| it == default.trim_matches('\'')));
        // The index holds no list or object, and Pinot's parser takes two quotes for one a second time.
        let is_beyond = |value: &String| value.is_empty() || value.starts_with(['[', '{']) || value.contains('\'');
        let is_fraction = |value: &String| parse_number(value).is_some() && value.contains(['.', 'e', 'E']);
        has_fraction.set(has_fraction.get() || test.values.iter().any(is_fraction));
        let filter = match test.operator.as_str() {
            _ if asks_for_default || test.values.iter().any(is_beyond) => return None,
            "=" => format!("\"${path}\"={}", values[0]),
            "in" => format!("\"${path}\" IN ({})", values.join(", ")),
            _ => return None,
        };
        Some(format!("JSON_MATCH({}, {})", statement.column(column), literal(&filter)))
    });
    let fidelity = match data_type.eq_ignore_ascii_case("'STRING'") && !has_fraction.get() {
        true => Fidelity::Exact,
        false => Fidelity::Approximate("it compares text, so 1 is not 1.0"),
    };
    Some((edits, fidelity))
}
