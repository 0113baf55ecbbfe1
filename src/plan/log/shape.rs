//! A statement's shape: what is left when its literals are taken out.

use super::store::Texts;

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
        let mut key = shape.to_ascii_lowercase();
        key.retain(|character| character != ' ');
        let number = self.keys.add(&key);
        if number as usize == self.texts.len() {
            self.texts.push(shape);
        }
        number
    }
}

fn shape(statement: &str) -> String {
    let (mut shape, mut rest) = (String::with_capacity(statement.len().min(1024)), statement);
    while let Some(&first) = rest.as_bytes().first() {
        let through = |from: usize, end: &str| rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len());
        let run = |belongs: fn(u8) -> bool| 1 + rest.bytes().skip(1).take_while(|byte| belongs(*byte)).count();
        let is_sign = || first == b'-' && shape.trim_end().ends_with(['(', ',', '=', '<', '>']);
        let (length, replacement) = match first {
            b'\'' => (through(1, "'"), Some('?')),
            b'"' => (through(1, "\""), None),
            b'-' if rest.starts_with("--") => (through(2, "\n"), Some(' ')),
            b'/' if rest.starts_with("/*") && !rest.starts_with("/*+") => (through(2, "*/"), Some(' ')),
            _ if first.is_ascii_digit() || is_sign() => {
                (run(|byte| byte.is_ascii_digit() || b".eE".contains(&byte)), Some('?'))
            }
            _ if first.is_ascii_whitespace() => (1, Some(' ')),
            _ if is_in_name(first) => (run(is_in_name), None),
            _ => (1, None),
        };
        match replacement {
            None => shape.push_str(&rest[..length]),
            // A doubled quote reads as two strings in a row.
            Some(mark) if shape.is_empty() || shape.ends_with(mark) => {}
            Some('?') => match shape.trim_end().strip_suffix(',').map(str::trim_end).filter(|list| list.ends_with('?'))
            {
                Some(list) => shape.truncate(list.len()),
                None => shape.push('?'),
            },
            Some(mark) => shape.push(mark),
        }
        rest = &rest[length..];
    }
    shape.truncate(shape.trim_end_matches([' ', ';']).len());
    shape
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$') || !byte.is_ascii()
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
    fn case_and_spacing_make_no_new_shape() {
        let mut shapes = Shapes::default();
        let numbers = ["SELECT a FROM t WHERE b = 1", "select a from t where b=22", "SELECT a FROM t WHERE c = 1"];
        assert_eq!(numbers.map(|statement| shapes.add(statement)), [0, 0, 1]);
    }
}
