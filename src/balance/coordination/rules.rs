//! The load rules. The first that applies to a segment decides where it belongs.

use std::collections::BTreeMap;

use crate::balance::cost::Interval;

/// The rules of every datasource end with those under this name.
pub const DEFAULT: &str = "_default";

/// By datasource.
#[derive(Debug, Default)]
pub struct Rules(pub BTreeMap<String, Vec<Rule>>);

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// Druid's own word: `loadByPeriod`.
    pub kind: String,
    pub action: Action,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Replicas by tier.
    Load(Vec<(String, u32)>),
    Broadcast,
    Drop,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Span {
    Forever,
    Interval(Interval),
    /// Counted back from the coordinator's clock, which no paste gives.
    Period(String),
}

impl Rules {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The rules that a datasource's segments can reach, each with the name that it is filed under.
    pub fn of(&self, datasource: &str) -> Vec<(&str, &Rule)> {
        let lists = [datasource, DEFAULT].into_iter().filter_map(|name| self.0.get_key_value(name));
        let mut chain: Vec<_> = lists.flat_map(|(owner, rules)| rules.iter().map(|rule| (&**owner, rule))).collect();
        chain.truncate(chain.iter().position(|(_, rule)| rule.span == Span::Forever).map_or(usize::MAX, |at| at + 1));
        chain
    }

    pub fn is_broadcast(&self, datasource: &str) -> bool {
        let chain = self.of(datasource);
        chain.iter().any(|(_, rule)| rule.action == Action::Broadcast)
            && !chain.iter().any(|(_, rule)| matches!(rule.action, Action::Load(_)))
    }
}

/// The fewest and the most replicas that `chain` may want of a segment that is still in use.
pub fn wanted(chain: &[(&str, &Rule)], segment: Interval) -> Option<(u32, u32)> {
    let mut range: Option<(u32, u32)> = None;
    for (_, rule) in chain {
        let (may_apply, must_apply) = match (&rule.span, &rule.action) {
            (Span::Forever, _) => (true, true),
            (Span::Period(_), _) => (true, false),
            (Span::Interval(span), Action::Drop) => (false, span.overlap(segment) == Some(segment)),
            (Span::Interval(span), _) => [span.overlap(segment).is_some(); 2].into(),
        };
        if let Some(count) = rule.replicas().filter(|_| may_apply) {
            range = Some(range.map_or((count, count), |(least, most)| (least.min(count), most.max(count))));
        }
        if must_apply {
            return range;
        }
    }
    None
}

/// The rule for a segment, unless one for a period might come first.
pub fn certain<'a>(chain: &[(&str, &'a Rule)], segment: Interval) -> Option<&'a Rule> {
    let may_apply = |rule: &&Rule| !matches!(&rule.span, Span::Interval(span) if span.overlap(segment).is_none());
    chain.iter().map(|(_, rule)| *rule).find(may_apply).filter(|rule| !matches!(rule.span, Span::Period(_)))
}

/// Whether the segment belongs on no historical, whatever the clock says. A drop takes only the segments that lie wholly
/// in its interval.
pub fn surely_drops(chain: &[(&str, &Rule)], segment: Interval) -> bool {
    let wants_none = |rule: &Rule| rule.replicas().unwrap_or(0) == 0;
    let may_apply = |rule: &&Rule| match (&rule.span, &rule.action) {
        (Span::Interval(span), Action::Drop) => span.overlap(segment) == Some(segment),
        (Span::Interval(span), _) => span.overlap(segment).is_some(),
        (Span::Period(_), _) => !wants_none(rule),
        (Span::Forever, _) => true,
    };
    chain.iter().map(|(_, rule)| *rule).find(may_apply).is_some_and(wants_none)
}

impl Rule {
    pub fn tiers(&self) -> &[(String, u32)] {
        if let Action::Load(tiers) = &self.action { tiers } else { &[] }
    }

    /// A dropped segment leaves the lists, so a drop says nothing of those that are listed.
    fn replicas(&self) -> Option<u32> {
        match &self.action {
            Action::Load(tiers) => Some(tiers.iter().fold(0, |sum: u32, (_, count)| sum.saturating_add(*count))),
            Action::Broadcast => Some(1),
            Action::Drop => None,
        }
    }
}
