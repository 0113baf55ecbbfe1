//! `LIKE` and `REGEXP_LIKE` as a range or as `TEXT_MATCH`.

use super::{Edit, Statement, call, literal};

/// What a pattern asks of a value.
#[derive(Clone, Debug, PartialEq)]
pub enum Pattern {
    StartsWith(String),
    Contains(String),
    Other,
}

/// `regexp_like(…)` as a plan prints it, which is also how it prints `LIKE`.
pub struct Match<'a> {
    predicate: &'a str,
    column: &'a str,
    expression: &'a str,
    pub ignores_case: bool,
}

impl<'a> Match<'a> {
    pub fn of(predicate: &'a str) -> Option<Match<'a>> {
        let (column, expression, ignores_case) = match call(predicate).filter(|(name, _)| name == "regexplike")?.1[..] {
            [column, expression] => (column, expression, false),
            [column, expression, flags] => (column, expression, flags.contains(['i', 'I'])),
            _ => return None,
        };
        let expression = expression.strip_prefix('\'')?.strip_suffix('\'')?;
        Some(Match { predicate, column, expression, ignores_case })
    }

    pub fn pattern(&self) -> Pattern {
        let rest =
            self.expression.strip_suffix(".*$").or(self.expression.strip_suffix(".*")).unwrap_or(self.expression);
        let prefix = rest.strip_prefix('^').filter(|rest| !rest.starts_with(".*"));
        let mut characters = prefix.unwrap_or(rest.trim_start_matches('^').trim_start_matches(".*")).chars();
        let mut text = String::new();
        while let Some(character) = characters.next() {
            match character {
                '\\' => match characters.next().filter(char::is_ascii_punctuation) {
                    Some(escaped) => text.push(escaped),
                    None => return Pattern::Other,
                },
                _ if r".^$|?*+()[]{}".contains(character) => return Pattern::Other,
                _ => text.push(character),
            }
        }
        if prefix.is_some() { Pattern::StartsWith(text) } else { Pattern::Contains(text) }
    }

    /// An FST index reads the expression in Lucene's syntax, not in Java's, and these differ.
    pub fn means_the_same_to_lucene(&self) -> bool {
        let mut escapes = self.expression.split('\\').skip(1);
        !self.expression.contains(['|', '"', '#', '@', '&', '<', '~'])
            && !["(?", "-]", "[-", "[^-"].iter().any(|marks| self.expression.contains(marks))
            && !self.expression.ends_with("\\$")
            && self.expression.chars().all(|letter| letter.len_utf16() == 1)
            && !escapes.any(|rest| rest.starts_with(|letter: char| letter.is_alphanumeric()))
    }

    /// Replaces each match of the column for which `condition` gives one.
    pub fn edits(&self, statement: &Statement, condition: impl Fn(&Pattern, &str) -> Option<String>) -> Vec<Edit> {
        let column = statement.column(self.column);
        let mut edits = statement.replace_tests(self.column, |test| {
            condition(&Pattern::of_like(test.values.first().filter(|_| test.operator == "like")?), &column)
        });
        let own = condition(&self.pattern(), &column);
        edits.extend(own.into_iter().flat_map(|own| statement.replace_in_filter(self.predicate, &own)));
        edits
    }
}

impl Pattern {
    fn of_like(pattern: &str) -> Pattern {
        let is_plain = |text: &&str| !text.contains(['%', '_', '\\']);
        let Some(start) = pattern.strip_suffix('%') else { return Pattern::Other };
        match start.strip_prefix('%') {
            Some(inner) if is_plain(&inner) => Pattern::Contains(inner.to_owned()),
            None if is_plain(&start) => Pattern::StartsWith(start.to_owned()),
            _ => Pattern::Other,
        }
    }

    pub fn has_letters(&self) -> bool {
        !matches!(self, Pattern::StartsWith(text) | Pattern::Contains(text) if !text.contains(char::is_alphabetic))
    }

    pub fn range(&self, column: &str) -> Option<String> {
        let Pattern::StartsWith(prefix) = self else { return None };
        let last = prefix.bytes().next_back().filter(|last| (b' '..b'~').contains(last))?;
        let end = format!("{}{}", &prefix[..prefix.len() - 1], char::from(last + 1));
        Some(format!("{column} >= {} AND {column} < {}", literal(prefix), literal(&end)))
    }

    /// A text index holds words in lower case, so a part of one is found by a regular expression.
    pub fn text_match(&self, column: &str) -> Option<String> {
        let Pattern::Contains(word) = self else { return None };
        let is_word = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric());
        is_word.then(|| format!("TEXT_MATCH({column}, '/.*{}.*/')", word.to_ascii_lowercase()))
    }
}
