//! SQL, and the expressions that plans print. A word is a name unless its place shows that it is not.

use super::aliases::{Aliases, Class};
use super::names::{is_typed_table, is_unit};
use super::vocabulary::{is_among, is_digits, is_function, is_number, is_term};
use crate::sql::{Lexer, Mode};

/// Words that cannot name a column without quotes.
const RESERVED: &str = "select from where and or not group order by having limit offset fetch join inner left right full \
    outer cross natural lateral asof on using union intersect except all for with as case when then else end in between \
    like escape is null true false distinct asc desc over partition exists nulls unbounded preceding following";
const TYPES: &str = "varchar char bigint integer int long double float real decimal boolean timestamp date string \
    varbinary bytes json array smallint tinyint";
/// What the systems call columns of their own.
const BUILT_IN: &str = "__time $docId $segmentName $hostName $partitionId";
/// The settings in an operator's row whose values say how it works, not what it works on.
const METHODS: &str = "limit offset docs operator indexLookUp delegateTo fallbackReason topK backend";
/// The options and hints whose values are words of Pinot's.
const WORDED_OPTIONS: &str = "joinOverflowMode windowOverflowMode join_strategy join_overflow_mode window_overflow_mode \
    partition_function left_distribution_type right_distribution_type";

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Sql,
    /// An expression as a plan prints it.
    Plan,
}

/// Where in a statement a token stands.
#[derive(Default)]
struct Place {
    /// In `SET …;`, `OPTION(…)`, a hint or `EXPLAIN … FOR`: the token that ends it.
    setting_until: Option<&'static str>,
    /// In `GROUP BY` or `ORDER BY`, where a bare number is a column's position.
    is_in_keys: bool,
}

impl Aliases {
    /// On one line, without comments.
    pub fn expression(&mut self, text: &str, dialect: Dialect) -> String {
        let text = text.replace("_UTF-8'", "'").replace(" CHARACTER SET \"UTF-8\"", "");
        let tokens = tokens(&text, dialect);
        let (mut out, mut place) = (String::new(), Place::default());
        for (at, (is_spaced, token)) in tokens.iter().enumerate() {
            let near =
                |step: isize| at.checked_add_signed(step).and_then(|at| tokens.get(at)).map_or("", |near| near.1);
            if dialect == Dialect::Sql {
                place.advance(token, near(-1), near(1));
            }
            if *is_spaced && at > 0 {
                out.push(' ');
            }
            let is_call = near(1) == "(" && !tokens[at + 1].0;
            out += &match token.chars().next() {
                _ if stays(token, &near, &place, dialect) => (*token).to_owned(),
                Some('\'') => format!("'{}'", self.literal(&unquoted(token, dialect))),
                _ if is_number(token) => self.literal(token),
                _ if is_call && is_function(token) => (*token).to_owned(),
                _ if is_call => self.of(Class::Other, &token.to_lowercase().replace('_', "")),
                Some('"' | '`') => format!("\"{}\"", self.identifier(&unquoted(token, dialect), &near)),
                _ => self.identifier(token, &near),
            };
        }
        out
    }

    fn identifier<'a>(&mut self, name: &str, near: &dyn Fn(isize) -> &'a str) -> String {
        let follows_from = |step: isize| is_among(near(step), "from join") && !is_unit(near(step - 1));
        if follows_from(-1) || (near(-1) == "." && follows_from(-3)) || is_typed_table(name) {
            self.queried_table(name)
        } else {
            self.column_name(name)
        }
    }

    /// Also those that planners make up: `$3`, `EXPR$0`, `$ts$DAY` and a star-tree's `sum__amount`.
    pub fn column_name(&mut self, name: &str) -> String {
        let is_made_up = name
            .split_once('$')
            .is_some_and(|(lead, number)| matches!(lead, "" | "EXPR") && is_digits(number.trim_start_matches('f')));
        if is_made_up || is_among(name, BUILT_IN) {
            return name.to_owned();
        }
        match (name.strip_prefix('$').and_then(|rest| rest.rsplit_once('$')), name.split_once("__")) {
            (Some((column, unit)), _) if is_unit(unit) => format!("${}${unit}", self.column(column)),
            (_, Some((function, column))) if is_among(function, "sum count min max avg") => {
                format!("{function}__{}", self.column(column))
            }
            _ => self.column(name),
        }
    }
}

impl Place {
    fn advance(&mut self, token: &str, before: &str, after: &str) {
        let starts_part = matches!(before, "" | ";");
        self.setting_until = match self.setting_until {
            Some(end) if token.eq_ignore_ascii_case(end) || is_among(token, "select") => None,
            None if starts_part && is_among(token, "set") => Some(";"),
            None if starts_part && is_among(token, "explain") => Some("for"),
            None if is_among(token, "option") && after == "(" => Some(")"),
            None if token == "/*+" => Some("*/"),
            until => until,
        };
        self.is_in_keys = is_among(token, "by")
            || self.is_in_keys && !is_among(token, "( ) having limit select where case in between");
    }
}

/// Whether `token` is grammar, a setting or a figure that is no value from the data.
fn stays<'a>(token: &str, near: &dyn Fn(isize) -> &'a str, place: &Place, dialect: Dialect) -> bool {
    let (before, after) = (near(-1), near(1));
    if !token.starts_with(|first: char| is_in_word(first) || "'\"`".contains(first)) {
        return token.is_ascii();
    }
    if place.setting_until.is_some() {
        let value = token.trim_matches(['\'', '"']);
        let is_word = is_among(value, "true false") || is_among(near(-2), WORDED_OPTIONS) && is_term(value);
        let is_figure = is_number(value) && is_term(near(-2).trim_matches(['\'', '"']));
        return if before.ends_with('=') { is_word || is_figure } else { is_number(value) || is_term(value) };
    }
    if dialect == Dialect::Plan {
        let is_key = after == ":" || (token == "vector" && near(2) == ":");
        let is_method = before == ":" && (is_among(near(-2), METHODS) || is_among(token, TYPES));
        if (is_key || is_method) && is_term(token) || (is_method && is_number(token)) || token == "Sarg" {
            return true;
        }
    }
    if token == "'i'" && is_among(&near(-6).replace('_', ""), "regexplike") {
        return true;
    }
    if is_number(token) {
        return is_among(before, "limit offset fetch")
            || (before == "," && is_among(near(-3), "limit"))
            || (place.is_in_keys && is_among(before, "by ,"))
            || (before == "(" && is_among(near(-2), "count varchar decimal"));
    }
    let follows_value = before.starts_with('\'') || is_number(before);
    // A plan prints its keywords in capitals, and a column without the quotes that it needed in the query.
    let may_be_keyword =
        dialect == Dialect::Sql || !token.contains(char::is_lowercase) || is_among(token, "true false null");
    (may_be_keyword && is_among(token, RESERVED))
        || (is_among(token, "filter cast values") && after == "(")
        || (is_among(token, TYPES) && is_among(before, "as") && is_among(after, ") ( array"))
        || (is_among(token, "timestamp date interval") && after.starts_with('\''))
        || (is_among(token, "first last") && is_among(before, "nulls"))
        || (is_among(token, "rows range") && is_among(after, "between unbounded"))
        || is_among(&format!("{token}_{after}"), "current_row")
        || is_among(&format!("{before}_{token}"), "current_row")
        || (is_unit(token)
            && (follows_value || (before == "(" && is_among(near(-2), "extract timestampadd timestampdiff"))))
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '$') || !(letter.is_ascii() || letter.is_whitespace())
}

fn unquoted(token: &str, dialect: Dialect) -> String {
    let (quote, rest) = token.split_at(1);
    let inside = rest.strip_suffix(quote).unwrap_or(rest);
    if dialect == Dialect::Sql { inside.replace(&quote.repeat(2), quote) } else { inside.to_owned() }
}

/// Each token, and whether space or a comment stands before it. A quote that is never closed takes the rest.
fn tokens(text: &str, dialect: Dialect) -> Vec<(bool, &str)> {
    let mode = if dialect == Dialect::Sql { Mode::Statement } else { Mode::Plan };
    let (mut tokens, mut end): (Vec<(bool, &str)>, _) = (Vec::new(), 0);
    for token in Lexer::new(text, mode).without_comments() {
        let is_spaced = token.start > end;
        match tokens.last_mut() {
            // A name with a symbol or an accent of its own in it gets one alias.
            Some((_, word)) if !is_spaced && word.ends_with(is_in_word) && token.text.starts_with(is_in_word) => {
                *word = &text[end - word.len()..token.end()];
            }
            _ => tokens.push((is_spaced, token.text)),
        }
        end = token.end();
    }
    tokens
}
