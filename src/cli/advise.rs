//! `segscope advise`: the ranked changes for a log, above the fix that makes them.

use clap::Args;

use super::fix::indented;
use super::{Request, fix};
use crate::advice::Ranking;
use crate::diagnosis::shell_word;
use crate::format;
use crate::options::key;

#[derive(Args)]
#[group(id = "advise")]
pub struct Arguments {
    #[command(flatten)]
    fix: fix::Arguments,
    /// The most disk that each table may gain in one replica, such as 500MB or 10%
    #[arg(long, value_name = "SIZE")]
    disk_budget: Option<String>,
}

impl Arguments {
    pub(super) fn request(self) -> Request {
        let Request { inputs, options } = self.fix.request();
        let options = options.with(key::ADVICE, true).with(key::PLAN_QUERY, crate::plan::log::PAGE);
        Request {
            inputs,
            options: self.disk_budget.into_iter().fold(options, |all, size| all.with(key::ADVICE_DISK, size)),
        }
    }
}

/// As in the fix's summary, no pasted line starts in the first column.
pub fn summary(ranking: &Ranking) -> String {
    let workload = &ranking.workload;
    let (queries, time) = (format::plural(workload.queries, "query"), format::duration(workload.total.millis));
    let mut text = format!("{queries} took {time}. {}.\n", ranking.headline());
    text.extend(ranking.caveat().map(|caveat| indented(&caveat, "  ")));
    for (item, rank) in ranking.items.iter().zip(1..) {
        let own = &item.proposal;
        let (mark, flag) = if item.reason.is_none() { ("[x] ", "--without") } else { ("[ ] ", "--with") };
        let table = if item.id == own.id { String::new() } else { format!("{}: ", format::code(&own.table)) };
        text += &format!(
            "\n{}",
            indented(&format!("{rank:2}. {}{table}{}", if own.is_estimated() { mark } else { "" }, own.title), " ")
        );
        let shapes =
            ranking.shapes(item).into_iter().take(3).map(|(shape, _)| format!("  {}", format::clip(shape, 200)));
        let rewrites = ranking.rewrites(item).into_iter().take(3).filter(|_| item.reason.is_some());
        let lines = (ranking.estimate(item).into_iter())
            .chain([ranking.evidence(item)])
            .chain(shapes)
            .chain(own.remarks.clone())
            .chain(own.snippets.iter().map(|snippet| format!("{}: {}", snippet.label, snippet.text)))
            .chain(rewrites.map(|rewrite| format!("Rewritten: {}", rewrite.text())))
            .chain(item.reason.clone())
            .chain(own.is_estimated().then(|| format!("{flag} {}", shell_word(&item.id))));
        text.extend(lines.map(|line| indented(&line, "         ")));
    }
    for (shape, millis, remark) in ranking.left() {
        text += &format!(
            "\nNo change helps a shape with {} of the time:\n",
            format::percent(millis / workload.total.millis)
        );
        text += &indented(&format!("  {}\n{remark}", format::clip(&workload.log.shapes[shape as usize], 200)), "  ");
    }
    for unused in &workload.unused {
        text += &format!("\n{}", indented(&format!("{}. {} {}", unused.title, unused.evidence, unused.fix), "  "));
    }
    text + "\n"
}
