//! As much of a query's result as tells it from another. The rows are not kept, and nothing here is ever written out.

use crate::hashing::fingerprint;
use crate::paste::json::Json;

/// Sums are taken in another order by a star-tree, or as servers happen to answer, and their last digits differ.
const TOLERANCE: f64 = 1e-10;
const TOLERANCE_PER_NUMBER: f64 = 1e-11;

#[derive(Debug, Default)]
pub struct Answer {
    /// The columns' types. Empty if they were not pasted.
    pub types: Vec<String>,
    /// How many rows were pasted, which need not be all.
    pub rows: u64,
    /// Of the rows in any order, but for the size of their floating-point numbers.
    pub digest: u64,
    /// A weighted sum of the logarithms of those, in which a relative change of any one shows alike.
    sizes: f64,
    numbers: u64,
}

impl Answer {
    pub fn of(types: Option<Json>, rows: Json) -> Answer {
        let types = types.into_iter().flat_map(Json::items).map(|name| name.to_text().into_owned()).collect();
        let (mut answer, mut logarithms) = (Answer { types, ..Answer::default() }, Vec::new());
        for row in rows.items() {
            let mut digest = 0;
            for (column, cell) in row.items().enumerate() {
                let is_float = answer.types.get(column).is_some_and(|name| name == "DOUBLE" || name == "FLOAT");
                digest = match is_float.then(|| cell.as_f64()).flatten().filter(|number| number.is_finite()) {
                    Some(number) => {
                        logarithms.extend((number != 0.0).then(|| (column, number.abs().ln())));
                        fingerprint((digest, number.partial_cmp(&0.0)))
                    }
                    None if cell.is_array() || cell.is_object() => fingerprint((digest, packed(cell))),
                    None => fingerprint((digest, cell.is_null(), cell.to_text())),
                };
            }
            // This ties a row's numbers to each other, for where the key is one of them.
            answer.sizes += logarithms.iter().map(|(_, logarithm)| logarithm).sum::<f64>().sin() / 4.0;
            for (column, logarithm) in logarithms.drain(..) {
                let weight = 1.0 + fingerprint((digest, column)) as f64 / u64::MAX as f64;
                // Rows may share a weight, and the logarithms alone would then only compare their product.
                answer.sizes += weight * (logarithm + logarithm.sin() / 2.0);
                answer.numbers += 1;
            }
            answer.digest = answer.digest.wrapping_add(digest);
            answer.rows += 1;
        }
        answer
    }

    pub fn has_same_rows(&self, other: &Answer) -> bool {
        let tolerance = TOLERANCE + TOLERANCE_PER_NUMBER * self.numbers as f64;
        self.digest == other.digest && (self.sizes - other.sizes).abs() <= tolerance
    }
}

/// A list or a map, however it is indented.
fn packed(cell: Json<'_>) -> Vec<u8> {
    let (mut is_in_string, mut is_escaped) = (false, false);
    let is_kept = |byte: &u8| {
        is_in_string ^= *byte == b'"' && !is_escaped;
        is_escaped = *byte == b'\\' && !is_escaped;
        is_in_string || *byte > b' '
    };
    cell.text.bytes().filter(is_kept).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn order_spelling_and_last_digits_make_no_other_answer() {
        let answer = |rows| Answer::of(Json::parse(r#"["STRING","DOUBLE"]"#).ok(), Json::parse(rows).unwrap());
        let first = answer(r#"[["a",10602322.670000006],[["b c"],2.0]]"#);
        let others = [
            (r#"[[[ "b c" ], 2], ["\u0061", 1.0602322669999998E7]]"#, true),
            (r#"[["a",10602322.68],[["b c"],2.0]]"#, false),
            (r#"[["a",10602322.67],[["b c"],-2.0]]"#, false),
            (r#"[["a",10602322.67],[["bc"],2.0]]"#, false),
            (r#"[["a",2.0],[["b c"],10602322.67]]"#, false),
        ];
        for (rows, is_same) in others {
            assert_eq!(first.has_same_rows(&answer(rows)), is_same, "{rows}");
        }
        assert!(!answer(r#"[["a",10],["a",20]]"#).has_same_rows(&answer(r#"[["a",5],["a",40]]"#)));
        let pairs = |rows| Answer::of(Json::parse(r#"["DOUBLE","DOUBLE"]"#).ok(), Json::parse(rows).unwrap());
        assert!(!pairs("[[1,2],[3,4]]").has_same_rows(&pairs("[[1,4],[3,2]]")));
    }
}
