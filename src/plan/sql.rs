//! As much of SQL as is needed to find a statement in a paste, recognise it again, and name its table and filters.

use crate::paste::json::Cursor;
use crate::paste::offset_in;

/// Words that carry a statement on to the next line, and that cannot be a table's alias.
const CLAUSE_WORDS: &str = "select from where and or not group order by having limit offset join inner left right full \
    cross on using union intersect except all option for with as case when then else end in between \
    distinct filter";

/// The statements in `text` with their offsets, each with the `SET` lines before it.
pub fn statements(text: &str) -> Vec<(usize, String)> {
    let mut found = Vec::new();
    let mut at = 0;
    while at < text.len() {
        let line = text[at..].split_inclusive('\n').next().unwrap_or_default();
        let (start, mut next) = (at, at + line.len());
        if let Some(sql) = in_request_body(line) {
            found.push((start, sql));
        } else if let Some(start) = start_in(line).map(|column| at + column) {
            let statement = &text[start..start + length(&text[start..])];
            next = next.max(start + statement.len());
            found.extend(is_query(statement).then(|| (start, statement.trim_end().replace("\r\n", "\n"))));
        }
        at = next;
    }
    found
}

/// The SQL of a `curl … -d '{"sql": "…"}'` line.
fn in_request_body(line: &str) -> Option<String> {
    let body = line.split_once("\"sql\"")?.1.trim_start().strip_prefix(':')?;
    let unquoted = body.replace(r"'\''", "'").replace(r#"'"'"'"#, "'");
    Cursor::new(&unquoted).string().ok().map(Into::into)
}

/// Where a statement starts. Inside a sentence it must be in capitals, or follow a colon, prompt or backtick.
fn start_in(line: &str) -> Option<usize> {
    let mut before = "";
    let mut words = tokens(line).peekable();
    while let Some(word) = words.next() {
        let next = words.peek().copied().unwrap_or_default();
        let opens = is_any(word, "select with") || (is(word, "set") && !next.is_empty()) || {
            is(word, "explain") && is_any(next, "plan implementation")
        };
        let at = offset_in(line, word);
        let is_operator = line[at + word.len()..].starts_with("(selectList");
        let is_set_off = matches!(before, "" | ":" | ">" | "`" | "$") || word.bytes().all(|b| b.is_ascii_uppercase());
        // In a cell of CSV that holds JSON, the word is a value.
        if opens && is_set_off && !is_operator && !line[..at].ends_with("\"\"") {
            return Some(at);
        }
        before = word;
    }
    None
}

/// The length of the statement that starts `text`.
fn length(text: &str) -> usize {
    let (mut end, mut depth) = (0, 0_usize);
    let (mut last, mut is_setting) = ("", false);
    for token in tokens(text) {
        let at = offset_in(text, token);
        let gap = &text[end..at];
        let starts_part = last.is_empty() || last == ";";
        if let Some((earlier_lines, indent)) = gap.rsplit_once('\n') {
            let is_open = depth > 0 || last == "," || is_any(last, CLAUSE_WORDS);
            let goes_on = is_any(token, CLAUSE_WORDS) || matches!(token, "(" | ")" | ",") || starts_part;
            let is_output = matches!(token, "{" | "[" | "|" | "+") || token.starts_with("BROKER_");
            let after_blank = earlier_lines.contains('\n') && !starts_part;
            if is_output || !(goes_on || (!after_blank && (is_open || !indent.is_empty()))) {
                break;
            }
        }
        if token == "`" || (last == ";" && !is_setting) {
            break;
        }
        is_setting = if starts_part { is(token, "set") } else { is_setting };
        depth = if token == "(" { depth + 1 } else { depth.saturating_sub(usize::from(token == ")")) };
        (last, end) = (token, at + token.len());
    }
    end
}

/// Tells `select a from t where …` from "select the file from the list".
fn is_query(statement: &str) -> bool {
    let mut words = tokens(statement).skip_while(|word| !is(word, "select"));
    let Some(select) = words.next() else { return false };
    let mut rest = words.skip_while(|word| !is(word, "from")).skip(2);
    let ends_table = |word: &str| is_any(word, CLAUSE_WORDS) || matches!(word, "." | "," | ";" | ")");
    select == "SELECT"
        || (tokens(statement).any(|word| is(word, "from"))
            && rest.next().is_none_or(|next| ends_table(next) || rest.next().is_some_and(|w| is_any(w, CLAUSE_WORDS))))
}

/// The statement without its `SET` lines, `EXPLAIN PLAN FOR` and closing semicolon.
pub fn bare(sql: &str) -> &str {
    let mut pairs = std::iter::once(";").chain(tokens(sql)).zip(tokens(sql));
    let opening = pairs.find(|(before, word)| is_any(word, "select with") && is_any(before, "; for"));
    let start = opening.map_or(0, |(_, word)| offset_in(sql, word));
    sql[start..].trim_end().trim_end_matches(';')
}

/// Equal for the EXPLAIN and the run of one query, however each was spaced, quoted or capitalised.
pub fn normalized(sql: &str) -> String {
    let words = tokens(bare(sql)).take_while(|word| !is(word, "option"));
    let plain = |word: &str| if word.starts_with('\'') { word.to_owned() } else { name(word).to_ascii_lowercase() };
    words.map(plain).collect::<Vec<_>>().join(" ")
}

/// The first table that it reads.
pub fn table(sql: &str) -> Option<&str> {
    let words: Vec<&str> = tokens(sql).collect();
    let mut selects = vec![false];
    for (at, word) in words.iter().enumerate() {
        match *word {
            "(" => selects.push(false),
            ")" if selects.len() > 1 => _ = selects.pop(),
            _ if is(word, "select") => *selects.last_mut()? = true,
            // `EXTRACT(DAY FROM ts)` reads no table.
            _ if is(word, "from") && selects.last() == Some(&true) => match words[at + 1..] {
                [_, ".", table, ..] | [table, ..] if is_name(table) => return Some(name(table)),
                _ => {}
            },
            _ => {}
        }
    }
    None
}

/// The value given to a query option, by `SET` or in `OPTION(…)`.
pub fn option<'a>(sql: &'a str, option: &str) -> Option<&'a str> {
    let mut words = tokens(sql).skip_while(|word| !is(name(word), option)).skip(1);
    words.next().filter(|word| *word == "=").and(words.next()).map(|value| value.trim_matches('\''))
}

/// The columns after `WHERE` that are followed by the words of `test`, such as `is null`.
pub fn columns_tested<'a>(sql: &'a str, test: &str) -> Vec<&'a str> {
    let conditions = tokens(sql).skip_while(|word| !is(word, "where"));
    let words: Vec<&str> = conditions.take_while(|word| !is_any(word, "group having order option")).collect();
    let is_tested = |at: &usize| {
        let mut after = words[at + 1..].iter();
        is_name(words[*at]) && test.split(' ').all(|wanted| after.next().is_some_and(|word| is(word, wanted)))
    };
    (0..words.len()).filter(is_tested).map(|at| name(words[at])).collect()
}

pub fn has_word(sql: &str, wanted: &str) -> bool {
    tokens(sql).any(|word| is(word, wanted))
}

/// Words, quoted texts, comparison signs and single marks, without comments. A quote that its line does not close is
/// an apostrophe.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start();
            if !rest.starts_with("-- ") {
                break;
            }
            rest = rest.trim_start_matches(|letter| letter != '\n');
        }
        let first = rest.chars().next()?;
        let run_of = |belongs: fn(char) -> bool| rest.find(|letter| !belongs(letter)).unwrap_or(rest.len());
        let length = match first {
            '\'' | '"' => {
                rest[1..].find([first, '\n']).filter(|at| rest[at + 1..].starts_with(first)).map_or(1, |at| at + 2)
            }
            '<' | '>' | '=' | '!' => run_of(|letter| matches!(letter, '<' | '>' | '=' | '!')),
            _ => run_of(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '$')).max(first.len_utf8()),
        };
        let token;
        (token, rest) = rest.split_at(length);
        Some(token)
    })
}

/// Whether a token can name a table or column.
pub fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || matches!(first, '_' | '$' | '"'))
        && !is_any(token, CLAUSE_WORDS)
}

fn name(token: &str) -> &str {
    token.trim_matches('"')
}

fn is(token: &str, word: &str) -> bool {
    token.eq_ignore_ascii_case(word)
}

fn is_any(token: &str, words: &str) -> bool {
    words.split(' ').any(|word| is(token, word))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<String> {
        statements(text).into_iter().map(|(_, sql)| sql).collect()
    }

    #[test]
    fn a_statement_ends_where_prose_or_output_starts() {
        assert_eq!(
            found("Slow: ```\nSELECT a\n  FROM t\nWHERE b = 'x;`'```\nplan"),
            ["SELECT a\n  FROM t\nWHERE b = 'x;`'"]
        );
        assert_eq!(found("select a from t\nexplain output:"), ["select a from t"]);
        assert_eq!(
            found("SET x=true;\nEXPLAIN PLAN FOR SELECT 1;\nThanks"),
            ["SET x=true;\nEXPLAIN PLAN FOR SELECT 1;"]
        );
        assert_eq!(found("pinot> select a from t limit 3\n\n  BROKER_REDUCE(limit:3)"), ["select a from t limit 3"]);
        assert_eq!(
            found(r#"curl -d '{"sql":"select a from t where b = '\''x'\''"}'"#),
            ["select a from t where b = 'x'"]
        );
    }

    #[test]
    fn prose_and_plan_rows_are_not_sql() {
        assert!(found("select the file from the list\nset it up\n└── SELECT(selectList:a, b)\nwith thanks").is_empty());
    }

    #[test]
    fn an_explain_and_its_run_are_the_same_query() {
        let explained = "SET explainPlanVerbose=true; EXPLAIN PLAN FOR SELECT \"a\"\nFROM t WHERE b='X';";
        assert_eq!(normalized(explained), normalized("select a from t where b = 'X' option(timeoutMs=5)"));
        assert_ne!(normalized(explained), normalized("select a from t where b = 'x'"));
    }

    #[test]
    fn names_its_table_options_and_tests() {
        let sql =
            r#"SET timeoutMs = 60; SELECT EXTRACT(DAY FROM ts) FROM db."t" WHERE a IS NULL AND "b" = 1 AND c >= 2"#;
        assert_eq!((table(sql), option(sql, "timeoutms")), (Some("t"), Some("60")));
        assert_eq!([columns_tested(sql, "is null"), columns_tested(sql, "=")], [["a"], ["b"]]);
    }
}
