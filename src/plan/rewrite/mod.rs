//! Rewrites the user's own statement. Only the parts that change are touched, so its layout and comments stay.

pub(super) mod json;
pub(super) mod pattern;
pub(super) mod time;

use std::ops::Range;
use std::rc::Rc;

use super::sql;
use crate::diagnosis::{Fidelity, Rewrite};
use crate::sql::{Kind, Lexer, Mode, Token};

/// Beyond this, looking for each expression at each token takes too long.
const MOST_TOKENS: usize = 20_000;
const CLAUSES_AFTER_WHERE: [&str; 6] = ["group", "having", "order", "limit", "option", ";"];

pub(super) type Edit = (Range<usize>, String);

/// A statement with one `SELECT`, or a predicate as a plan prints it.
pub(super) struct Statement<'a> {
    text: &'a str,
    mode: Mode,
    tokens: Vec<Token<'a>>,
    /// The tokens of the filter.
    filter: Range<usize>,
}

/// A comparison of an expression with literals.
pub(super) struct Test {
    /// In lower case: `=`, `<=`, `between`, `in`, `like` and so on.
    pub operator: String,
    /// Without their quotes.
    pub values: Vec<String>,
}

/// The statement without `EXPLAIN PLAN FOR` and the options that only it reads.
pub(super) fn runnable(sql: &str) -> String {
    let bare = sql::bare(sql);
    let before = &sql[..bare.as_ptr().addr() - sql.as_ptr().addr()];
    let ends = Lexer::new(before, Mode::Statement).filter(|token| token.text == ";").map(|token| token.end());
    let (mut kept, mut start) = (String::new(), 0);
    for end in ends {
        let setting = before[std::mem::replace(&mut start, end)..end].trim();
        if !sql::tokens(setting).nth(1).is_some_and(|name| name.to_ascii_lowercase().contains("explain")) {
            kept += &format!("{setting}\n");
        }
    }
    kept + bare
}

impl<'a> Statement<'a> {
    /// `None` for one with subqueries, where a name may stand for something else.
    pub fn parse(text: &'a str) -> Option<Statement<'a>> {
        let tokens: Vec<_> = Lexer::new(text, Mode::Statement).without_comments().collect();
        let is = |at: &usize, word: &str| tokens[*at].text.eq_ignore_ascii_case(word);
        let from = (0..tokens.len()).rfind(|at| is(at, "from"))?;
        let start = (from..tokens.len()).find(|at| is(at, "where")).map_or(tokens.len(), |at| at + 1);
        let end = (start..tokens.len()).find(|at| CLAUSES_AFTER_WHERE.iter().any(|word| is(at, word)));
        let is_single = (0..tokens.len()).filter(|at| is(at, "select") || is(at, "join")).count() == 1;
        let filter = start..end.unwrap_or(tokens.len());
        (is_single && tokens.len() <= MOST_TOKENS).then_some(Statement { text, mode: Mode::Statement, tokens, filter })
    }

    pub fn predicate(text: &'a str) -> Statement<'a> {
        let tokens: Vec<_> = Lexer::new(text, Mode::Plan).take(MOST_TOKENS).collect();
        Statement { text, mode: Mode::Plan, filter: 0..tokens.len(), tokens }
    }

    /// `None` without edits.
    pub fn rewrite(&self, mut edits: Vec<Edit>, fidelity: Fidelity) -> Option<Rewrite> {
        edits.sort_by_key(|(part, _)| part.start);
        edits.dedup_by(|later, earlier| later.0.start < earlier.0.end);
        let masked = Fidelity::ExactIf("you put back the values that were masked as credentials");
        let fidelity = if self.text.contains(crate::secrets::MASK) { fidelity.max(masked) } else { fidelity };
        (!edits.is_empty()).then(|| Rewrite { statement: Rc::from(self.text), edits, fidelity })
    }

    pub fn end(&self) -> Range<usize> {
        self.text.len()..self.text.len()
    }

    /// A column's name as the statement spells it, else in quotes, since it may be a reserved word.
    pub fn column(&self, name: &str) -> String {
        let is_it = |token: &&Token| token.kind != Kind::String && self.value(token).eq_ignore_ascii_case(name);
        // A bare one may be the keyword of that name, if another has quotes.
        let written = self.tokens.iter().filter(is_it).min_by_key(|token| token.kind != Kind::QuotedName);
        let written = written.filter(|_| self.mode == Mode::Statement);
        written.map_or_else(|| format!("\"{}\"", name.replace('"', "\"\"")), |token| token.text.to_owned())
    }

    /// Replaces `expression`, given as a plan prints it, in the filter.
    pub fn replace_in_filter(&self, expression: &str, replacement: &str) -> Vec<Edit> {
        let found = self.find(expression, self.filter.clone());
        found.into_iter().map(|tokens| self.condition(tokens, replacement.to_owned())).collect()
    }

    pub fn replace_everywhere(&self, expression: &str, replacement: &str) -> Vec<Edit> {
        let found = self.find(expression, 0..self.tokens.len());
        found.into_iter().map(|tokens| (self.bytes(tokens), replacement.to_owned())).collect()
    }

    /// Replaces each test of `expression` for which `replacement` gives a condition.
    pub fn replace_tests(&self, expression: &str, replacement: impl Fn(&Test) -> Option<String>) -> Vec<Edit> {
        let edit = |tested: Range<usize>| {
            let (test, end) = self.test_at(tested.end)?;
            let starts = tested.start == self.filter.start || self.is_any(tested.start - 1, &["and", "or", "not", "("]);
            let ends = end == self.filter.end || self.is_any(end, &["and", "or", ")"]);
            Some(self.condition(tested.start..end, replacement(&test).filter(|_| starts && ends)?))
        };
        self.find(expression, self.filter.clone()).into_iter().filter_map(edit).collect()
    }

    /// Gives another name to the calls of a function, which is told by its name in lower case without underscores.
    pub fn rename_calls(&self, renamed: impl Fn(&str) -> Option<String>) -> Vec<Edit> {
        let calls = (0..self.tokens.len()).filter(|at| self.is_any(at + 1, &["("]));
        let edit = |at: usize| match function_name(self.tokens[at].text).as_str() {
            "count" if self.is_any(at + 2, &["distinct"]) && at + 3 < self.tokens.len() => {
                Some((self.tokens[at].start..self.tokens[at + 3].start, renamed("distinctcount")? + "("))
            }
            name => Some((self.bytes(at..at + 1), renamed(name)?)),
        };
        calls.filter_map(edit).collect()
    }

    /// Brackets keep the two ends of a range together beside `NOT` and `OR`.
    fn condition(&self, tokens: Range<usize>, text: String) -> Edit {
        let is_loose = self.is_any(tokens.start.wrapping_sub(1), &["not", "or"]) || self.is_any(tokens.end, &["or"]);
        (self.bytes(tokens), if is_loose && text.contains(" AND ") { format!("({text})") } else { text })
    }

    fn find(&self, expression: &str, among: Range<usize>) -> Vec<Range<usize>> {
        let wanted = Statement::predicate(expression);
        let end_of_match = |mut at: usize| {
            for (place, token) in wanted.tokens.iter().enumerate() {
                // A plan leaves out the table's name before a column.
                at += if self.is_any(at + 1, &["."]) { 2 } else { 0 };
                let own = self.tokens.get(at).filter(|_| at < among.end)?;
                let is_same = match (token.kind, own.kind) {
                    (Kind::String, Kind::String | Kind::Number) => wanted.value(token) == self.value(own),
                    (Kind::String, _) | (_, Kind::String) => false,
                    _ if wanted.is_any(place + 1, &["("]) => function_name(token.text) == function_name(own.text),
                    _ => token.text.eq_ignore_ascii_case(&self.value(own)),
                };
                at += is_same.then_some(1)?;
            }
            Some(at)
        };
        let starts = among.clone().filter(|at| !wanted.tokens.is_empty() && !self.is_any(at.wrapping_sub(1), &["."]));
        starts.filter_map(|start| Some(start..end_of_match(start)?)).collect()
    }

    /// The test whose operator is the token `at`, and the token after it.
    fn test_at(&self, at: usize) -> Option<(Test, usize)> {
        let literal = |at: usize| {
            self.tokens
                .get(at)
                .filter(|token| matches!(token.kind, Kind::String | Kind::Number))
                .map(|it| self.value(it))
        };
        let operator = self.tokens.get(at)?.text.to_ascii_lowercase();
        let (values, end) = match operator.as_str() {
            "=" | "<" | "<=" | ">" | ">=" | "like" => (vec![literal(at + 1)?], at + 2),
            "between" if self.is_any(at + 2, &["and"]) => (vec![literal(at + 1)?, literal(at + 3)?], at + 4),
            "is" if self.is_any(at + 1, &["null"]) => (Vec::new(), at + 2),
            "in" if self.is_any(at + 1, &["("]) => {
                let close = (at + 3..).step_by(2).find(|mark| !self.is_any(*mark, &[","]))?;
                let values: Option<_> = (at + 2..close).step_by(2).map(literal).collect();
                (values.filter(|_| self.is_any(close, &[")"]))?, close + 1)
            }
            _ => return None,
        };
        Some((Test { operator, values }, end))
    }

    fn value(&self, token: &Token) -> String {
        let quote = token.text.get(..1).filter(|_| matches!(token.kind, Kind::String | Kind::QuotedName));
        let inner = quote.and_then(|quote| token.text[1..].strip_suffix(quote));
        match quote.zip(inner) {
            Some((quote, inner)) if self.mode == Mode::Statement => inner.replace(&quote.repeat(2), quote),
            _ => inner.unwrap_or(token.text).to_owned(),
        }
    }

    fn is_any(&self, at: usize, words: &[&str]) -> bool {
        self.tokens.get(at).is_some_and(|token| words.iter().any(|word| token.text.eq_ignore_ascii_case(word)))
    }

    fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].start..self.tokens[tokens.end - 1].end()
    }
}

/// Pinot ignores case and underscores in it.
pub(super) fn function_name(written: &str) -> String {
    written.replace('_', "").to_ascii_lowercase()
}

/// A call as a plan prints it, if its arguments are columns and literals: its name, and them with their quotes.
pub(super) fn call(expression: &str) -> Option<(String, Vec<&str>)> {
    let tokens: Vec<&str> = Lexer::new(expression, Mode::Plan).map(|token| token.text).collect();
    let [name, "(", inner @ .., ")"] = &tokens[..] else { return None };
    let is_flat = inner.len() % 2 == 1 && inner.iter().skip(1).step_by(2).all(|mark| *mark == ",");
    is_flat.then(|| (function_name(name), inner.iter().step_by(2).copied().collect()))
}

pub(super) fn literal(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}
