//! `segscope fix`: the changes, their diff and the rewritten statements, in a text that is also their script.

use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::Request;
use super::input::Input;
use crate::fix::Fix;
use crate::options::key;
use crate::{Case, Error, Options, View, format};

#[derive(Args)]
pub struct Arguments {
    /// Plans, runs and SQL, or a broker's log, with the table's config, schema and column metadata if you have them
    #[arg(value_name = "FILE", value_hint = ValueHint::AnyPath)]
    files: Vec<PathBuf>,
    /// Leave out the change with this id
    #[arg(long, value_name = "ID")]
    without: Vec<String>,
    /// Also make the optional change with this id
    #[arg(long, value_name = "ID")]
    with: Vec<String>,
}

impl Arguments {
    pub(super) fn request(self) -> Request {
        let lists = [(key::FIX_WITH, self.with), (key::FIX_WITHOUT, self.without)];
        let given = lists.into_iter().filter(|(_, ids)| !ids.is_empty());
        let options =
            given.fold(Options::open(View::Plan).with(key::FIX, true), |all, (key, ids)| all.with_list(key, ids));
        Request { inputs: Input::files(self.files), options }
    }
}

/// The advice on a log: its text, and its ids.
#[allow(unused_variables, reason = "only a build with every view has advice")]
fn advice(case: &Case, options: &Options) -> Result<(String, Vec<String>), Error> {
    #[cfg(feature = "views")]
    if let Some(ranking) = case.advice(options)?.ranking() {
        return Ok((super::advise::summary(ranking), ranking.items.iter().map(|item| item.id.clone()).collect()));
    }
    Ok(Default::default())
}

/// A misspelt id would make the change that it was to leave out.
pub fn check_ids(case: &Case, options: &Options) -> Result<(), Error> {
    let (fixes, (_, mut ids)) = (case.fixes(options)?, advice(case, options)?);
    ids.extend(fixes.iter().flat_map(Fix::listed).map(|item| item.id.clone()));
    match options.list(key::FIX_WITH).chain(options.list(key::FIX_WITHOUT)).find(|id| ids.iter().all(|own| own != id)) {
        Some(id) if ids.is_empty() => {
            Err(Error::new(format!("there is no change at all, so none is {}", format::code(id))))
        }
        Some(id) => Err(Error::new(format!("no change is {}", format::code(id)))
            .with_hint(format!("The changes are {}.", format::names(&ids, 20)))),
        None => Ok(()),
    }
}

/// What is only to be read stands in a here-document, where the shell takes it for text. No pasted line of it starts in
/// the first column, so none can end it.
pub fn text(case: &Case, options: &Options) -> Result<String, Error> {
    let fixes = case.fixes(options)?;
    let (advice, ids) = advice(case, options)?;
    let mut summary = advice + &fixes.iter().map(summary).collect::<String>();
    let scripts: Vec<_> = fixes.iter().filter(|fix| fix.chosen().next().is_some()).map(Fix::script).collect();
    summary += match (scripts.is_empty(), fixes.is_empty() && ids.is_empty()) {
        (false, _) => "All of this text is a script. Save it, read it, then run `CONTROLLER=… sh FILE`.\n",
        (true, false) => "No table is changed.\n",
        (true, true) => {
            "No finding has a change to a table or a rewrite. That is no verdict: `segscope FILE...` gives one.\n"
        }
    };
    let scripts: Vec<_> = scripts.iter().map(|script| script.trim_start_matches("#!/bin/sh\n")).collect();
    Ok(format!("#!/bin/sh\n: <<'SUMMARY'\n{summary}SUMMARY\n{}", scripts.join("[ $? = 0 ] || exit 1\n\n")))
}

pub fn indented(text: &str, indent: &str) -> String {
    text.split('\n').map(|line| format!("{indent}{line}\n")).collect()
}

fn summary(fix: &Fix) -> String {
    let mut text = format!("For {}:\n", fix.name().replace('\n', " "));
    for item in fix.listed() {
        let (mark, flag) = if item.is_chosen { ("[x]", "--without") } else { ("[ ]", "--with") };
        text += &indented(&format!("{mark} {}", item.title), "  ");
        let flag = format!("{flag} {}", crate::diagnosis::shell_word(&item.id));
        for remark in item.remarks.iter().chain([item.obstacle.as_ref().unwrap_or(&flag)]) {
            text += &indented(remark, "      ");
        }
    }
    text.extend(fix.omission().map(|sentence| indented(&sentence, "  ")));
    // Each line of a diff starts with a sign or a space.
    fix.diffs().iter().for_each(|diff| text += &format!("\n{}:\n{}\n", diff.label, diff.text));
    fix.rewrites().for_each(|rewrite| text += &format!("\n{}:\n{}", rewrite.label, indented(&rewrite.text, "  ")));
    text + "\n"
}
