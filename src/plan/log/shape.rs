//! A statement's shape: what is left when its literals are taken out.

use super::store::Texts;
use crate::sql::{Kind, Lexer, Mode};

/// Shapes, numbered. Statements that differ only in literals, list lengths, comments, spacing or case share one.
#[derive(Default)]
pub struct Shapes {
    keys: Texts,
    /// As first written.
    pub texts: Vec<String>,
}

impl Shapes {
    pub fn add(&mut self, statement: &str) -> u32 {
        let shape = shape(statement);
        self.number(&key(&shape), shape)
    }

    /// Pinot's own `queryHash`, which stands for the shape of a statement that is not logged.
    pub fn add_hash(&mut self, hash: &str) -> u32 {
        // No statement's key has a space.
        self.number(&format!(" {hash}"), format!("queryHash={hash}"))
    }

    fn number(&mut self, key: &str, shape: String) -> u32 {
        let number = self.keys.add(key);
        if number as usize == self.texts.len() {
            self.texts.push(shape);
        }
        number
    }
}

/// Equal for statements of one shape.
pub(crate) fn shape_key(statement: &str) -> String {
    key(&shape(statement))
}

fn key(shape: &str) -> String {
    let mut key = shape.to_ascii_lowercase();
    key.retain(|character| character != ' ');
    key
}

fn shape(statement: &str) -> String {
    let (mut shape, mut end) = (String::with_capacity(statement.len().min(1024)), 0);
    for token in Lexer::new(statement, Mode::Statement).without_comments() {
        if token.start > end && !shape.is_empty() {
            shape.push(' ');
        }
        end = token.end();
        match token.kind {
            Kind::String | Kind::Number => push_literal(&mut shape),
            _ => shape.push_str(token.text),
        }
    }
    shape.truncate(shape.trim_end_matches([' ', ';']).len());
    shape
}

/// One `?` stands for a literal with its sign, and for a whole list of them.
fn push_literal(shape: &mut String) {
    if shape.strip_suffix('-').is_some_and(|before| before.trim_end().ends_with(['(', ',', '=', '<', '>'])) {
        shape.pop();
    }
    match shape.trim_end().strip_suffix(',').map(str::trim_end).filter(|list| list.ends_with('?')) {
        Some(list) => shape.truncate(list.len()),
        None => shape.push('?'),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_go_and_names_stay() {
        assert_eq!(
            shape(
                "SELECT c1, \"a 2\" -- why\n FROM tö WHERE n = 'it''s' AND x IN (1, -2.5e3,'c') /* id 7 */ LIMIT 10;"
            ),
            "SELECT c1, \"a 2\" FROM tö WHERE n = ? AND x IN (?) LIMIT ?"
        );
        assert_eq!(shape("SELECT a FROM t WHERE b = 'cut of"), "SELECT a FROM t WHERE b = ?");
    }

    #[test]
    fn hints_quoted_names_and_subtraction_stay() {
        assert_eq!(
            shape("/* it's */SELECT /*+ h(k='v') */ `p 99`, (-a), b-1 FROM t--x\nWHERE c>-1e-5"),
            "SELECT /*+ h(k=?) */ `p 99`, (-a), b-? FROM t WHERE c>?"
        );
    }

    #[test]
    fn case_and_spacing_make_no_new_shape() {
        let mut shapes = Shapes::default();
        let numbers = ["SELECT a FROM t WHERE b = 1", "select a from t where b=22", "SELECT a FROM t WHERE c = 1"];
        assert_eq!(numbers.map(|statement| shapes.add(statement)), [0, 0, 1]);
    }
}
