//! As much of SQL as is needed to find a statement in a paste, recognise it again, and name its table and filters.

use crate::format::is_among;
use crate::paste::json::Cursor;
use crate::sql::{Kind, Lexer, Mode, Token};

/// Words that carry a statement on to the next line, and that cannot be a table's alias.
const CLAUSE_WORDS: &str = "select from where and or not group order by having limit offset join inner left right full \
    cross on using union intersect except all option for with as case when then else end in between \
    distinct filter";
/// These do so too, and may also be names.
const OPERATORS: &str = "is like ilike escape over nulls fetch = != <> < <= >= / % , ( /*+ */";
/// These go on from the line above, and may be a statement's last.
const ENDINGS: &str = "asc desc first last only outer end all ) ;";
/// A line above one that starts so is a part of the statement too.
const LATER_CLAUSES: &str = "from where and or group order having limit";
/// Before a word, these start an item of a list, a quote or a row of a table.
const BULLETS: &str = "- + * > |";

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
        if let Some(start) = open_comment_in(line).map(|column| at + column) {
            let comment = Lexer::new(&text[start..], Mode::Prose).next();
            next = next.max(comment.map_or(0, |comment| start + comment.end()));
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

/// Where a comment starts that `line` does not close.
fn open_comment_in(line: &str) -> Option<usize> {
    let last = line.contains("/*").then(|| Lexer::new(line, Mode::Prose).last())??;
    (last.kind == Kind::Comment && last.text.starts_with("/*") && !last.text.ends_with("*/")).then_some(last.start)
}

/// Where a statement starts. Inside a sentence it must be in capitals, or follow a colon, prompt or backtick.
fn start_in(line: &str) -> Option<usize> {
    // Before a statement, as in `--query SELECT …`, two dashes are a command's flag or a table's frame.
    let has_flags = line.contains("--") && !line.contains("-- ") && !line.trim_start().starts_with("--");
    let without_flags = has_flags.then(|| line.replace("--", "- "));
    let line = without_flags.as_deref().unwrap_or(line);
    let mut before = "";
    let mut words = Lexer::new(line, Mode::Prose).without_comments().peekable();
    while let Some(Token { text: word, start: at, .. }) = words.next() {
        let next = words.peek().map_or("", |next| next.text);
        let is_setting = is(word, "set") && (!next.is_empty() || (word == "SET" && before.is_empty()));
        let opens = is_among(word, "select with") || is_setting || {
            is(word, "explain") && is_among(next, "plan implementation")
        };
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
    for (line_break, Token { text: token, start: at, .. }) in with_line_breaks(text) {
        let starts_part = last.is_empty() || last == ";";
        if let Some(LineBreak { is_indented, is_after_blank }) = line_break {
            let is_output = matches!(token, "{" | "[") || token.starts_with("BROKER_");
            let is_held = !is_after_blank && (depth > 0 || is_indented || wants_more(last));
            let is_table = matches!(token, "|" | "+") && !goes_on("", &text[at..]);
            if is_output || is_table || !(starts_part || is_held || goes_on(last, &text[at..])) {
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

/// Whether the first line of `text` is more of the statement whose last token is `last`, and not a remark on it. Prose
/// taken for SQL only spoils the advice, but a statement cut short would be rewritten into another query.
pub(crate) fn goes_on(last: &str, text: &str) -> bool {
    let mut lines = text.lines().map(str::trim);
    let [line, next] = [lines.next(), lines.next()].map(Option::unwrap_or_default);
    let (words, next_words) = (code_of_line(line), code_of_line(next));
    let is_joined = match words[..] {
        [] => !line.starts_with("---") && !line.is_empty(),
        [first, second, ..] if is_among(first.text, BULLETS) => match first.text {
            _ if words.windows(2).any(|pair| pair.iter().all(is_value)) => false,
            "|" => second.text == "|" && !line.ends_with('|'),
            "+" | "*" => second.kind != Kind::Mark || second.text == "(",
            _ => matches!(second.kind, Kind::Number | Kind::String) || second.text == "(",
        },
        [first, ..] if is_among(first.text, CLAUSE_WORDS) || wants_more(last) => true,
        // `Is` and `Like` start sentences.
        [first, ..] => is_keyword(first.text) && !is_capitalised(first.text),
    };
    let is_before_clause = next_words.first().is_some_and(|first| is_among(first.text, LATER_CLAUSES));
    is_joined && !is_prose(&words) || is_before_clause && !line.is_empty() && !is_prose(&next_words)
}

/// Up to a string that goes on in the next line.
fn code_of_line(line: &str) -> Vec<Token<'_>> {
    let opens_string = |token: &Token| token.text == "'" && !line[..token.start].ends_with(char::is_alphanumeric);
    Lexer::new(line, Mode::Prose).without_comments().take_while(|token| !opens_string(token)).collect()
}

/// It ends as a sentence does, or has three words in a row that SQL does not know.
fn is_prose(words: &[Token]) -> bool {
    let is_sentence = matches!(words, [.., before, end] if is_among(end.text, ". : ? !")
        && before.end() == end.start && (before.kind == Kind::Word || is_among(before.text, "` )")));
    is_sentence || words.windows(3).any(|three| three.iter().all(|word| word.kind == Kind::Word && is_value(word)))
}

fn is_value(token: &Token) -> bool {
    matches!(token.kind, Kind::Word | Kind::Number) && !is_keyword(token.text)
}

fn is_keyword(word: &str) -> bool {
    [CLAUSE_WORDS, OPERATORS, ENDINGS].iter().any(|all| is_among(word, all))
}

fn is_capitalised(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase)
}

fn wants_more(last: &str) -> bool {
    [CLAUSE_WORDS, OPERATORS, BULLETS].iter().any(|all| is_among(last, all)) && !is_among(last, ENDINGS)
}

#[derive(Clone, Copy)]
struct LineBreak {
    is_indented: bool,
    is_after_blank: bool,
}

/// The tokens, each with the line break before it. A line that holds only a comment is as if it were not there.
fn with_line_breaks(text: &str) -> impl Iterator<Item = (Option<LineBreak>, Token<'_>)> {
    let (mut end, mut pending) = (0, None::<LineBreak>);
    Lexer::new(text, Mode::Prose).filter_map(move |token| {
        if let Some((earlier_lines, indent)) = text[end..token.start].rsplit_once('\n') {
            // A row of dashes may be the top of a result's table.
            let is_blank = earlier_lines.contains('\n') || token.text.starts_with("---");
            let is_after_blank = is_blank || pending.is_some_and(|earlier| earlier.is_after_blank);
            pending = Some(LineBreak { is_indented: !indent.is_empty(), is_after_blank });
        }
        end = token.end();
        (token.kind != Kind::Comment).then(|| (pending.take(), token))
    })
}

/// Tells `select a from t where …` from "select the file from the list".
fn is_query(statement: &str) -> bool {
    let mut words = tokens(statement).skip_while(|word| !is(word, "select"));
    let Some(select) = words.next() else { return false };
    let mut rest = words.skip_while(|word| !is(word, "from")).skip(2);
    let ends_table = |word: &str| is_among(word, CLAUSE_WORDS) || matches!(word, "." | "," | ";" | ")" | "/*+");
    select == "SELECT"
        || (tokens(statement).any(|word| is(word, "from"))
            && rest
                .next()
                .is_none_or(|next| ends_table(next) || rest.next().is_some_and(|w| is_among(w, CLAUSE_WORDS))))
}

/// The statement without its `SET` lines, `EXPLAIN PLAN FOR`, closing semicolon and the comments around it.
pub fn bare(sql: &str) -> &str {
    let (mut start, mut end, mut before) = (None, 0, ";");
    for token in Lexer::new(sql, Mode::Statement).without_comments() {
        if start.is_none() && is_among(token.text, "select with") && is_among(before, "; for") {
            start = Some(token.start);
        }
        if token.text != ";" {
            end = token.end();
        }
        before = token.text;
    }
    &sql[start.unwrap_or(0)..end]
}

/// Equal for the EXPLAIN and the run of one query, however each was spaced, quoted, commented or capitalised.
pub fn normalized(sql: &str) -> String {
    let words = code(bare(sql)).take_while(|word| !is(word, "option"));
    let plain = |word: &str| if word.starts_with('\'') { word.to_owned() } else { name(word).to_ascii_lowercase() };
    words.map(plain).collect::<Vec<_>>().join(" ")
}

/// The first table that it reads.
pub fn table(sql: &str) -> Option<&str> {
    first_table(sql).map(|(_, table)| table)
}

/// As [`table`], after its database if that is not the default one.
pub(crate) fn qualified_table(sql: &str) -> Option<String> {
    let (database, table) = first_table(sql)?;
    Some(
        database
            .filter(|database| !is(database, "default"))
            .map_or(table.to_owned(), |database| format!("{database}.{table}")),
    )
}

fn first_table(sql: &str) -> Option<(Option<&str>, &str)> {
    let words: Vec<&str> = code(sql).collect();
    let mut selects = vec![false];
    for (at, word) in words.iter().enumerate() {
        match *word {
            "(" => selects.push(false),
            ")" if selects.len() > 1 => _ = selects.pop(),
            _ if is(word, "select") => *selects.last_mut()? = true,
            // `EXTRACT(DAY FROM ts)` reads no table.
            _ if is(word, "from") && selects.last() == Some(&true) => match words[at + 1..] {
                [database, ".", table, ..] if is_name(table) => return Some((Some(name(database)), name(table))),
                [table, ..] if is_name(table) => return Some((None, name(table))),
                _ => {}
            },
            _ => {}
        }
    }
    None
}

/// The value given to a query option, by `SET` or in `OPTION(…)`.
pub fn option<'a>(sql: &'a str, option: &str) -> Option<&'a str> {
    let mut words = code(sql).skip_while(|word| !is(name(word), option)).skip(1);
    words.next().filter(|word| *word == "=").and(words.next()).map(|value| value.trim_matches('\''))
}

/// The columns after `WHERE` that are followed by the words of `test`, such as `is null`.
pub fn columns_tested<'a>(sql: &'a str, test: &str) -> Vec<&'a str> {
    let conditions = code(sql).skip_while(|word| !is(word, "where"));
    let words: Vec<&str> = conditions.take_while(|word| !is_among(word, "group having order option")).collect();
    let is_tested = |at: &usize| {
        let mut after = words[at + 1..].iter();
        is_name(words[*at]) && test.split(' ').all(|wanted| after.next().is_some_and(|word| is(word, wanted)))
    };
    (0..words.len()).filter(is_tested).map(|at| name(words[at])).collect()
}

pub fn has_word(sql: &str, wanted: &str) -> bool {
    code(sql).any(|word| is(word, wanted))
}

/// Words, numbers, quoted texts, comparison signs and single marks, without comments. `text` may hold prose: a quote
/// that is not closed is an apostrophe.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    Lexer::new(text, Mode::Prose).without_comments().map(|token| token.text)
}

/// The tokens of what is known to be a statement, without comments.
fn code(sql: &str) -> impl Iterator<Item = &str> {
    Lexer::new(sql, Mode::Statement).without_comments().map(|token| token.text)
}

/// Whether a token can name a table or column.
pub fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || matches!(first, '_' | '$' | '"' | '`'))
        && token != "`"
        && !is_among(token, CLAUSE_WORDS)
}

fn name(token: &str) -> &str {
    token.trim_matches(['"', '`'])
}

fn is(token: &str, word: &str) -> bool {
    token.eq_ignore_ascii_case(word)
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

    const REMARKS: [&str; 8] = [
        "",
        "\n\nIs this normal?",
        "\nAnd the plan:",
        "\n\n- it is slow",
        "\n| 1 | 2 |",
        "\nis this slow because of b",
        "\n- 3 servers",
        "\nLike I said, it is slow",
    ];

    #[test]
    fn a_line_between_clauses_is_sql() {
        for middle in ["- discount", "AND b = 'Good day to you.\nBye!'", "AT TIME ZONE zone"] {
            let statement = format!("SELECT a FROM t WHERE a > c\n{middle}\nLIMIT 5");
            assert_eq!(found(&statement), [&*statement]);
        }
    }

    #[test]
    fn a_statement_goes_on_over_any_break_of_lines() {
        let whole = "SELECT a ||b FROM t WHERE b LIKE 'x%' AND c IS NULL AND d != 2 * f + g AND e > 4 - 1. ORDER BY a DESC NULLS LAST";
        for (at, _) in whole.match_indices(' ') {
            for gap in ["\n", "\n\n", " -- see the ticket.\n\n"] {
                let broken = [&whole[..at], gap, &whole[at + 1..]].concat();
                for remark in REMARKS {
                    assert_eq!(found(&format!("{broken}{remark}")), [&*broken]);
                }
            }
        }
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
