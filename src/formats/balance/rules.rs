//! `GET /druid/coordinator/v1/rules`, and the rules of one datasource under their call.

use super::{Answer, Claim, Format, Intake, written_by};
use crate::View;
use crate::balance::coordination::rules::{Action, Rule, Span};
use crate::balance::cost::Interval;
use crate::paste::json::Json;
use crate::paste::{Document, Kind, ReadError};

const KINDS: [&str; 10] = [
    "loadForever",
    "loadByInterval",
    "loadByPeriod",
    "dropForever",
    "dropByInterval",
    "dropByPeriod",
    "dropBeforeByPeriod",
    "broadcastForever",
    "broadcastByInterval",
    "broadcastByPeriod",
];

pub const FORMAT: Format = Format {
    id: "druid-rules",
    label: "Druid load rules",
    views: &[View::Balance],
    detect: |glance| glance.is(Kind::Json) && glance.mentions(&KINDS),
    read,
    redact: written_by!(|aliases, document| Ok(Vec::from_iter(redacted(aliases, document)))),
};

type ByOwner = Vec<(String, Vec<Rule>)>;

fn read(document: &Document, intake: &mut Intake) -> Answer {
    let Some(rules) = rules(document)? else { return Ok(None) };
    // A list that is cut off would hand its datasource to the default rules.
    if document.is_partial {
        return Err(ReadError::new(0, "these load rules are not whole"));
    }
    intake.models.balance.coordination_mut().add_rules(rules, document.text.starts_with('{'));
    Ok(Some(Claim::Plain))
}

fn rules(document: &Document) -> Result<Option<ByOwner>, ReadError> {
    let answer = Json::parse(document.text)?;
    let list = |list: Json| list.items().map(rule).collect::<Option<Vec<Rule>>>().filter(|_| list.is_array());
    if answer.is_object() {
        return Ok(answer.entries().map(|(owner, rules)| Some((owner.into_owned(), list(rules)?))).collect());
    }
    let Some(rules) = list(answer) else { return Ok(None) };
    let owner =
        document.line_above().rsplit_once("/rules/").and_then(|(_, rest)| rest.split(['?', '"', '\'', ' ']).next());
    match owner.filter(|owner| !owner.is_empty() && !owner.contains(['$', '%'])) {
        Some(owner) => Ok(Some(vec![(owner.to_owned(), rules)])),
        None => Err(ReadError::new(0, "these load rules do not name their datasource").with_hint(format!(
            "Paste those of all datasources:\n{}",
            crate::call::router("GET", "/druid/coordinator/v1/rules")
        ))),
    }
}

fn rule(rule: Json) -> Option<Rule> {
    let kind = rule.get("type")?.as_str().filter(|kind| KINDS.contains(&&**kind))?;
    let text = |key| rule.get(key).and_then(Json::as_str);
    let span = match (text("interval"), text("period")) {
        _ if kind.ends_with("Forever") => Span::Forever,
        (Some(interval), _) => {
            Interval::parse(&interval).map_or_else(|| Span::Period(interval.into_owned()), Span::Interval)
        }
        (None, period) => Span::Period(period?.into_owned()),
    };
    let action = match &kind[..4] {
        "drop" => Action::Drop,
        "load" => {
            let tiers = rule.get("tieredReplicants").into_iter().flat_map(Json::entries);
            let tiers: Vec<_> =
                tiers.map(|(tier, count)| Some((tier.into_owned(), count.as_whole()?))).collect::<Option<_>>()?;
            let takes_default =
                tiers.is_empty() && rule.get("useDefaultTierForNull").and_then(Json::as_bool) != Some(false);
            Action::Load(if takes_default { vec![("_default_tier".to_owned(), 2)] } else { tiers })
        }
        _ => Action::Broadcast,
    };
    Some(Rule { kind: kind.into_owned(), action, span })
}

#[cfg(feature = "views")]
fn redacted(aliases: &mut crate::formats::redact::Aliases, document: &Document) -> Option<String> {
    use serde_json::{Value, json};

    let mut answer = json!({});
    for (owner, rules) in rules(document).ok()?? {
        let written = rules.iter().map(|rule| {
            let tiers = rule.tiers().iter().map(|(tier, count)| (aliases.label(tier), Value::from(*count)));
            let mut written =
                json!({"type": rule.kind, "tieredReplicants": Value::from_iter(tiers), "useDefaultTierForNull": false});
            match &rule.span {
                Span::Forever => {}
                Span::Interval(span) => {
                    written["interval"] = [span.start(), span.end()].map(crate::time::iso).join("/").into()
                }
                Span::Period(period) => {
                    written["period"] =
                        period.replace(|mark: char| !mark.is_ascii_digit() && !"PYMWDTHS".contains(mark), "").into()
                }
            }
            written
        });
        let written = Value::from_iter(written);
        let owner = if owner == crate::balance::coordination::rules::DEFAULT {
            owner
        } else {
            aliases.of(crate::formats::redact::Class::Table, &owner)
        };
        if !document.text.starts_with('{') {
            return Some(format!("GET /druid/coordinator/v1/rules/{owner}\n{written}"));
        }
        answer[owner] = written;
    }
    Some(answer.to_string())
}
