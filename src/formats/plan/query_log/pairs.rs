//! The `key=value,key(legend):1/2/3,…` pairs of a line.

use crate::plan::log::{Field, Source};

/// What stands after a key.
pub enum Meaning {
    Table,
    Broker,
    Engine,
    Hash,
    ServerStats,
    /// The statement, which runs to the end of the message.
    Query,
    Numbers(Vec<Option<Field>>),
}

impl Meaning {
    pub fn of(name: &str, legend: Option<&str>, source: Source) -> Meaning {
        match name {
            "table" => Meaning::Table,
            "broker" => Meaning::Broker,
            "queryEngine" => Meaning::Engine,
            "queryHash" => Meaning::Hash,
            "serverStats" => Meaning::ServerStats,
            "query" => Meaning::Query,
            _ => Meaning::Numbers(Field::of_key(name, legend, source)),
        }
    }
}

/// The keys of the last line, each with what was made of it. Lines of one log repeat them, so a comparison replaces
/// reading the key and its legend.
pub struct Keys<T = Meaning>(Vec<(String, T)>);

impl<T> Default for Keys<T> {
    fn default() -> Keys<T> {
        Keys(Vec::new())
    }
}

impl<T> Keys<T> {
    /// Reads the key at the start of `text`, which is a line's `position`th. Gives what `make` makes of its name and
    /// legend, with the text after it.
    pub fn read<'a>(
        &mut self,
        position: usize,
        text: &'a str,
        make: impl FnOnce(&str, Option<&str>) -> T,
    ) -> Option<(&T, &'a str)> {
        if !self.0.get(position).is_some_and(|(key, _)| text.starts_with(key.as_str())) {
            let (name, legend, rest) = split_key(text)?;
            let key = (text[..text.len() - rest.len()].to_owned(), make(name, legend));
            match self.0.get_mut(position) {
                Some(known) => *known = key,
                None => self.0.push(key),
            }
        }
        let (key, made) = self.0.get(position)?;
        Some((made, &text[key.len()..]))
    }
}

/// The name, the legend and the text after the key.
fn split_key(text: &str) -> Option<(&str, Option<&str>, &str)> {
    let (name, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
    let (legend, rest) = match rest.strip_prefix('(') {
        Some(inside) => {
            let length = inside.bytes().take_while(|byte| byte.is_ascii_alphabetic() || *byte == b'/').count();
            (Some(&inside[..length]), inside[length..].strip_prefix(')')?.strip_prefix([':', '='])?)
        }
        None => (None, rest.strip_prefix('=')?),
    };
    (!matches!(name, "" | "requestId")).then_some((name, legend, rest))
}

/// Splits `text` after the value it starts with. A list in brackets keeps its commas.
pub fn split_value(text: &str) -> (&str, &str) {
    let closing = if text.starts_with('[') { b']' } else { b',' };
    let length = text.bytes().position(|byte| byte == closing || byte == b'\n' || byte == b'\r').unwrap_or(text.len());
    text.split_at(length + usize::from(text[length..].starts_with(']')))
}

/// Reads the figure at the start of `text` and steps over it. A flag is 0 or 1; -1 means unknown.
pub fn take_number(text: &mut &str) -> Option<u64> {
    let is_negative = text.starts_with('-');
    let (mut length, mut number) = (usize::from(is_negative), Some(0_u64));
    while let Some(digit) = text.as_bytes().get(length).filter(|byte| byte.is_ascii_digit()) {
        number = number.and_then(|number| number.checked_mul(10)?.checked_add((digit - b'0').into()));
        length += 1;
    }
    if length == 0 {
        return [("false", 0), ("true", 1)].into_iter().find(|(word, _)| text.starts_with(word)).map(|(_, flag)| flag);
    }
    *text = &text[length..];
    number.filter(|_| !is_negative)
}
