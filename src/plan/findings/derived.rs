//! Stores the value of an expression in a column of its own.

use super::advice::code;
use super::remedies::{Rewritten, changing, leaves_consuming, then_rewriting};
use crate::Finding;
use crate::diagnosis::{Conclusion, Fidelity};
use crate::pinot::change::{Change, IndexKind};
use crate::plan::catalog::Catalog;
use crate::plan::{Query, rewrite};

/// The functions that ingestion can compute too, by the type of their result.
const RESULTS: [(&str, &str); 3] = [
    ("STRING", "lower upper trim ltrim rtrim reverse substr replace splitpart todatetime"),
    ("INT", "length year month monthofyear dayofmonth dayofweek dayofyear hour minute quarter week"),
    ("LONG", "datetrunc toepochseconds toepochminutes toepochhours toepochdays"),
];

/// `None` unless `expression`, as a plan prints it, is one such function of one column. `predicate` is the test of it
/// and `index` what that wants; a group key has neither.
pub fn advise(
    finding: &Finding,
    query: &Query,
    expression: &str,
    test: Option<(&str, IndexKind)>,
) -> Option<Conclusion> {
    // A plan spells `TRIM(a)` out in a form that Pinot's own parser refuses.
    let trimmed = expression.strip_prefix("trim('BOTH',' ',").map(|rest| format!("trim({rest}"));
    let expression = trimmed.as_deref().unwrap_or(expression);
    let (function, arguments) = rewrite::call(expression).filter(|(name, all)| name != "trim" || all.len() == 1)?;
    let (data_type, _) = RESULTS.into_iter().find(|(_, names)| names.split(' ').any(|name| name == function))?;
    let (literals, columns): (Vec<&str>, Vec<&str>) = arguments.iter().partition(|argument| argument.starts_with('\''));
    let ([column], catalog) = (&columns[..], query.catalog()) else { return None };
    // A plan does not escape the quotes inside a literal.
    let is_faithful = literals.iter().all(|literal| literal.matches('\'').count() == 2);
    if !is_faithful || column.starts_with('$') || catalog.and_then(|own| own.is_multi_valued(column)) == Some(true) {
        return None;
    }
    // Ingestion sees the object that a record has there, and not yet its text.
    if catalog.and_then(|own| own.field(column)).is_some_and(|field| matches!(&*field.data_type, "JSON" | "MAP")) {
        return None;
    }
    // Partial upsert merges each column by itself, so the two would drift apart.
    let mut modes = catalog.into_iter().flat_map(|own| own.settings(&["upsertConfig", "mode"]));
    if modes.any(|mode| mode.to_text().eq_ignore_ascii_case("PARTIAL")) {
        return None;
    }
    let words = literals.iter().map(|literal| literal.replace(|mark: char| !mark.is_ascii_alphanumeric(), ""));
    let parts = [(*column).to_owned(), function.clone()].into_iter().chain(words).filter(|part| !part.is_empty());
    let mut name = parts.collect::<Vec<_>>().join("_");
    // A name has neither the punctuation nor the case of a literal.
    let is_ambiguous = !literals.is_empty() && function != "datetrunc" || literals.len() > 1;
    if is_ambiguous || catalog.is_some_and(|own| is_taken(own, &name)) {
        let mut checksum = flate2::Crc::new();
        checksum.update(expression.as_bytes());
        name += &format!("_{:04x}", checksum.sum() as u16);
    }
    let condition = match leaves_consuming(query) {
        true => "the column has no nulls, and the segments that consume now have committed",
        false => "the column has no nulls",
    };
    let rewritten = Rewritten::of(query, test.map(|(predicate, _)| predicate), |statement| {
        // The stored column must replace every use that is grouped by, but a filter's only in the filter.
        let edits = match test {
            Some(_) => statement.replace_in_filter(expression, &name),
            None => statement.replace_everywhere(expression, &name),
        };
        Some((edits, Fidelity::ExactIf(condition)))
    });
    let step = if test.is_some() { "index it, reload, and filter on that" } else { "reload, and group by that" };
    let fix = format!("{}Store it in a new column {}, {step}.", finding.fix, code(&name));
    // A plan leaves out the quotes that a reserved word needs.
    let quoted = format!("\"{column}\"");
    let is_quoted = query.sql.as_deref().is_some_and(|sql| sql.contains(&quoted));
    let arguments = arguments.iter().map(|own| if is_quoted && own == column { quoted.as_str() } else { own });
    let expression = format!("{function}({})", arguments.collect::<Vec<_>>().join(","));
    let change = Change::Derived { name, expression, data_type, index: test.map(|(_, index)| index) };
    Some(then_rewriting(changing(finding.clone().fix(fix), query, vec![change]), rewritten))
}

/// Whether the table has a column of this name that ingestion does not compute.
fn is_taken(catalog: Catalog, name: &str) -> bool {
    let mut transforms = catalog.settings(&["ingestionConfig", "transformConfigs"]).flat_map(|list| list.items());
    catalog.field(name).is_some()
        && !transforms.any(|own| own.get("columnName").is_some_and(|own| own.to_text() == name))
}
