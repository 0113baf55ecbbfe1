//! The coordinator's line for each run and tier:
//! `Need to move [1,200] segments in tier[hot] to attain balance. Allowed values are [min=100, max=1900].`

use memchr::memmem;

use super::{Answer, Claim, Format, Intake, View, amount, written_by};
use crate::balance::coordination::LoggedRun;
use crate::paste::{Document, Kind, log};

const OPENING: &str = "Need to move [";

pub const FORMAT: Format = Format {
    id: "druid-run-log",
    label: "Druid balancer log",
    views: &[View::Balance],
    detect: |glance| {
        glance.is(Kind::Text) && memmem::find(glance.document.text.as_bytes(), OPENING.as_bytes()).is_some()
    },
    read,
    redact: written_by!(|aliases, document| {
        let line = |line| Some(crate::formats::redact::line_start(line) + &aliases.logged_run(line)?);
        Ok(vec![document.text.lines().filter_map(line).collect()])
    }),
};

fn read(document: &Document, intake: &mut Intake) -> Answer {
    let runs: Vec<LoggedRun> = document.text.lines().filter_map(run).collect();
    if runs.is_empty() {
        return Ok(None);
    }
    intake.notes.extend(document.up_to_cut(&log::last_line).1);
    intake.models.balance.coordination_mut().add_runs(runs);
    Ok(Some(Claim::Plain))
}

fn run(line: &str) -> Option<LoggedRun> {
    let (prefix, rest) = line.split_once(OPENING)?;
    let (skew, rest) = rest.split_once("] segments in tier[")?;
    let (tier, rest) = rest.split_once("] to attain balance. Allowed values are [min=")?;
    let (floor, rest) = rest.split_once(", max=")?;
    let count = |text| amount(text).map(|count| count as u32);
    let (skew, floor, cap) = (count(skew)?, count(floor)?, count(rest.split_once(']')?.0)?);
    Some(LoggedRun { tier: tier.to_owned(), at: log::parse(prefix).time, skew, floor, cap })
}

#[cfg(feature = "views")]
impl crate::formats::redact::Aliases {
    pub(in crate::formats) fn logged_run(&mut self, line: &str) -> Option<String> {
        let LoggedRun { tier, skew, floor, cap, .. } = run(line)?;
        let tier = self.label(&tier);
        Some(format!(
            "{OPENING}{skew}] segments in tier[{tier}] to attain balance. Allowed values are [min={floor}, max={cap}].\n"
        ))
    }
}
