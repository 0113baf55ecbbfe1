//! A table for a spreadsheet: exact values, and no cell that would run as a formula.

use super::text::inert;
use crate::figure::{Cell, Table};
use crate::format::{self, Unit};

/// From here on a float cannot hold every whole number.
const EXACT_FLOATS: f64 = (1_u64 << 53) as f64;

/// The `rows` of `table` in that order, under a header, as RFC 4180 has it.
///
/// Numbers are not rounded or scaled, so a header names their unit; an unknown number is an empty field.
pub fn csv(table: &Table, rows: &[usize]) -> String {
    let titles = table
        .columns
        .iter()
        .enumerate()
        .map(|(index, column)| field(&format!("{}{}", column.title, unit(table, index))));
    let mut out = titles.collect::<Vec<_>>().join(",") + "\r\n";
    for row in rows {
        let row = table.row(*row);
        let fields = row.cells.iter().zip(&table.columns).map(|(cell, column)| value(cell, column.is_numeric));
        out += &fields.collect::<Vec<_>>().join(",");
        out += "\r\n";
    }
    out
}

fn unit(table: &Table, column: usize) -> &'static str {
    let mut cells = table.first_rows.iter().filter_map(|row| row.cells.get(column));
    let units = [(Unit::Millis, " (ms)"), (Unit::Bytes, " (bytes)"), (Unit::Share, " (fraction)")];
    let unit = cells.find_map(|cell| units.iter().find(|(unit, _)| is_in(cell, *unit)));
    unit.map_or("", |(_, name)| name)
}

fn is_in(cell: &Cell, unit: Unit) -> bool {
    cell.value.is_some_and(|value| unit.format(value) == cell.text)
}

fn value(cell: &Cell, is_numeric: bool) -> String {
    let is_whole = || cell.text.replace(',', "").parse::<i128>().is_ok();
    match cell.value {
        Some(value) if cell.text.contains('-') && is_in(cell, Unit::Instant) => crate::time::iso(value as i64),
        Some(value) if is_numeric && value.abs() >= EXACT_FLOATS && is_whole() => cell.text.replace(',', ""),
        // In a column of words, a value only gives their order.
        Some(value) if is_numeric && value.is_finite() => value.to_string(),
        None if is_numeric && cell.text == format::UNKNOWN => String::new(),
        _ => field(&cell.text),
    }
}

fn field(text: &str) -> String {
    let text = inert(text);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let guard = if is_formula && !text.parse::<f64>().is_ok_and(f64::is_finite) { "'" } else { "" };
    // Spreadsheets in many locales split at semicolons.
    if text.contains([',', ';', '"']) {
        format!("\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        format!("{guard}{text}")
    }
}
