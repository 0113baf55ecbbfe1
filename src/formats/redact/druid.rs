//! Druid's plans as Calcite's text, wherever they stand.

use super::aliases::{Aliases, Class};
use super::expression::Dialect;
use super::vocabulary::is_term;
use crate::Error;
use crate::paste::json::Cursor;
use crate::plan::druid::text::{is_logical, operator, scanned_table};

impl Aliases {
    /// The rows of `text` that are operators, such as `DruidQueryRel(query=[{…}], signature=[…])`.
    pub fn druid_text(&mut self, text: &str) -> Result<String, Error> {
        let mut out = String::new();
        for line in text.lines() {
            let Some((name, arguments)) = operator(line) else { continue };
            let (before, after) = arguments.split_once("query=[").unwrap_or((arguments, ""));
            let indent = " ".repeat(line.len() - line.trim_start().len());
            if let Some(table) = scanned_table(name, arguments) {
                out += &format!("{indent}{name}(table=[[druid, {}]])\n", self.of(Class::Table, table));
                continue;
            }
            let mut parts: Vec<String> = Vec::new();
            for (key, value) in
                before.trim_end_matches([',', ' ']).split("], ").filter_map(|pair| pair.split_once("=["))
            {
                let value = value
                    .strip_suffix(']')
                    .filter(|_| before.trim_end_matches([',', ' ']).ends_with(value))
                    .unwrap_or(value);
                let is_known = !name.contains("Project") && is_term(key);
                let key = if is_known { key.to_owned() } else { self.column_name(key) };
                let is_word = key == "joinType" && is_term(value) || key == "druid" && value == "logical";
                parts.push(format!(
                    "{key}=[{}]",
                    if is_word { value.to_owned() } else { self.expression(value, Dialect::Plan) }
                ));
            }
            if let Ok(query) = Cursor::new(after).value() {
                parts.push(format!("query=[{}]", self.json(query.text)?));
            }
            out += &format!(
                "{indent}{}({})\n",
                if is_term(name) || is_logical(name) { name } else { "DruidOtherRel" },
                parts.join(", ")
            );
        }
        Ok(out)
    }
}
