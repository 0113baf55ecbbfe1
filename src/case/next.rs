//! What to paste next, when a case has no finding.

use super::Case;
use crate::View;
use crate::diagnosis::Snippet;
use crate::figure::{Block, Section};
use crate::guide::command;

/// Whether it is still missing, what it would tell, and the command that fetches it.
type Step = (bool, &'static str, &'static str);

impl Case {
    pub(super) fn next_steps(&self, view: View) -> Section {
        let lacks = |view| !self.has_input_for(view);
        let mut steps = self.steps_within(view);
        steps.extend([
            (
                lacks(View::Routing) && self.is_of_pinot(view),
                "Whether every segment is served",
                command(View::Routing, "One table"),
            ),
            (
                view != View::Plan && lacks(View::Plan) && self.is_of_pinot(view),
                "Why one query is slow",
                command(View::Plan, "What it costs"),
            ),
            (
                view == View::Balance && lacks(View::Ingestion) && !self.is_of_pinot(view),
                "Whether ingestion keeps up",
                command(View::Ingestion, "Druid"),
            ),
        ]);
        let mut section = Section::new("What to paste next")
            .caption("Nothing was found in these pastes. Pastes add up, and each of these answers another question.");
        let missing = steps.into_iter().filter(|(is_missing, ..)| *is_missing).take(3);
        section
            .blocks
            .extend(missing.map(|(_, label, text)| Block::Code(Snippet { label: label.into(), text: text.into() })));
        section
    }

    fn is_of_pinot(&self, view: View) -> bool {
        !["druid-", "kafka-", "rpk-", "prometheus-"].iter().any(|family| self.has_format(view, family))
    }

    /// Whether `view` has input in a format whose id starts so.
    fn has_format(&self, view: View, family: &str) -> bool {
        self.formats.iter().any(|format| format.views.contains(&view) && format.id.starts_with(family))
    }

    fn steps_within(&self, view: View) -> Vec<Step> {
        match view {
            #[cfg(feature = "plan")]
            View::Plan if self.is_of_pinot(view) => {
                let queries = self.plan.queries(&crate::Options::new());
                vec![
                    (
                        queries.iter().all(|query| query.run.is_none()),
                        "What a query costs, and whether its result is whole",
                        command(view, "What it costs"),
                    ),
                    (
                        queries.iter().all(|query| query.explained.is_none()),
                        "Which indexes it uses",
                        command(view, "Every plan"),
                    ),
                    (self.plan.configs.is_empty(), "Which indexes it should use", command(view, "The table's config")),
                ]
            }
            View::Plan => {
                vec![(true, "Whether Druid's servers share the work", command(View::Balance, "The same from"))]
            }
            #[cfg(feature = "routing")]
            View::Routing => {
                let (inputs, cluster) = (self.routing.inputs(), self.routing.cluster(&crate::Options::new()));
                let lacks_state = cluster.sides.iter().any(|side| side.ideal.is_none() || side.external.is_none());
                vec![
                    (
                        lacks_state || cluster.sides.is_empty(),
                        "What is missing: both states",
                        command(view, "One table"),
                    ),
                    (
                        inputs.live_instances.is_none(),
                        "Servers that have just died (Pinot 1.2 and later)",
                        "curl -s \"$CONTROLLER/liveinstances\" > live.json",
                    ),
                    (
                        inputs.instances.is_empty(),
                        "Disabled servers, and the servers' other tables",
                        command(view, "Every table"),
                    ),
                ]
            }
            View::Ingestion if self.is_of_pinot(view) => {
                vec![(true, "Rates, from the same again a minute later", command(view, "Pinot: the lag"))]
            }
            View::Ingestion if self.has_format(view, "druid-") => {
                vec![
                    (
                        true,
                        "Records that were dropped, which the status does not count",
                        command(view, "Rows that Druid"),
                    ),
                    (true, "Rates, from the same again a minute later", command(view, "Druid")),
                ]
            }
            View::Ingestion => vec![(true, "Rates, from the same again a minute later", command(view, "Kafka"))],
            _ => Vec::new(),
        }
    }
}
