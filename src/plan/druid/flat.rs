//! JSON indexed in one pass, so that looking into a deeply nested query neither recurses nor rescans.

use std::borrow::Cow;

use crate::paste::ReadError;
use crate::paste::json::{Cursor, Json};

/// One JSON value; in a list of them, its descendants follow it in pre-order.
pub struct Slot<'a> {
    key: Cow<'a, str>,
    json: Json<'a>,
    /// Itself and its descendants.
    len: usize,
}

/// Reads the value at `cursor`.
pub fn index<'a>(cursor: &mut Cursor<'a>) -> Result<Vec<Slot<'a>>, ReadError> {
    let (mut slots, mut open) = (Vec::new(), Vec::new());
    let mut key = Cow::Borrowed("");
    loop {
        let first = cursor.peek();
        // A container's text runs to the end of the document until it is closed.
        let mut json = Json { text: cursor.rest(), offset: cursor.offset() };
        match first {
            Some(b'{') => cursor.enter_object().map(|()| open.push(slots.len()))?,
            Some(b'[') => cursor.enter_array().map(|()| open.push(slots.len()))?,
            _ => json = cursor.value()?,
        }
        slots.push(Slot { key, json, len: 1 });
        key = loop {
            let Some(&at) = open.last() else { return Ok(slots) };
            let (len, slot) = (slots.len() - at, &mut slots[at]);
            let next = if slot.json.is_object() { cursor.next_key()? } else { cursor.next_item()?.then(Cow::default) };
            if let Some(key) = next {
                break key;
            }
            slot.len = len;
            slot.json.text = &slot.json.text[..cursor.offset() - slot.json.offset];
            open.pop();
        };
    }
}

/// A value with its descendants. Never empty.
#[derive(Clone, Copy)]
pub struct Value<'a>(pub &'a [Slot<'a>]);

impl<'a> Value<'a> {
    pub fn json(self) -> Json<'a> {
        self.0[0].json
    }

    pub fn key(self) -> &'a str {
        &self.0[0].key
    }

    /// The members or items that are not null.
    pub fn children(self) -> impl Iterator<Item = Value<'a>> {
        let mut rest = &self.0[1..];
        let next = move || {
            let len = rest.first()?.len;
            rest.split_off(..len).map(Value)
        };
        std::iter::from_fn(next).filter(|child| !child.json().is_null())
    }

    /// All that it holds at any depth, in pre-order.
    pub fn descendants(self) -> impl Iterator<Item = Value<'a>> {
        (1..self.0.len()).map(move |at| Value(&self.0[at..][..self.0[at].len]))
    }

    pub fn get(self, key: &str) -> Option<Value<'a>> {
        self.json().is_object().then(|| self.children().find(|child| child.key() == key))?
    }

    /// The items of the list `key`. A lone value counts as a list of one.
    pub fn list(self, key: &str) -> Vec<Value<'a>> {
        match self.get(key) {
            Some(list) if list.json().is_array() => list.children().collect(),
            lone => lone.into_iter().collect(),
        }
    }

    /// The first of `keys` that is there, as text. Empty if none is.
    pub fn text(self, keys: &[&str]) -> Cow<'a, str> {
        keys.iter().find_map(|key| self.get(key)).map(|value| value.json().to_text()).unwrap_or_default()
    }

    /// A string itself, or the first of `keys` in an object: Druid abbreviates many objects to their name.
    pub fn name(self, keys: &[&str]) -> Cow<'a, str> {
        if self.json().is_object() { self.text(keys) } else { self.json().to_text() }
    }

    pub fn is(self, key: &str) -> bool {
        self.text(&[key]) == "true"
    }

    /// Its members as names and clipped values, except `children`.
    pub fn facts(self, children: &[&str]) -> Vec<(String, String)> {
        let shown = self.children().filter(|member| !children.contains(&member.key()) && member.json().text != "[]");
        let fact = |member: Value| {
            let text = crate::format::clip(&member.json().to_text(), 2000);
            (member.key().to_owned(), text.split_whitespace().collect::<Vec<_>>().join(" "))
        };
        shown.map(fact).collect()
    }
}
