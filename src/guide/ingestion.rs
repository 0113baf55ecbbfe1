use super::{Guide, Sample};

pub const GUIDE: Guide = Guide {
    question: "Which partition is stuck or starved, and will an outage take it offline?",
    inputs: "Pinot's consuming segments, ideal state and table debug; `kafka-consumer-groups` or `rpk`; a Druid \
             supervisor's status; or lag metrics. Paste one twice, a minute apart, to get rates. `$CONTROLLER` and \
             `$ROUTER` are addresses such as `localhost:9000` and `localhost:8888`.",
    commands: &[
        (
            "Everything in one bundle; for Druid, collect druid",
            "segscope collect pinot --table \"$TABLE\" | sh > bundle.txt",
        ),
        ("Pinot: the lag of each replica", "curl -s \"$CONTROLLER/tables/$TABLE/consumingSegmentsInfo\""),
        ("Pinot: replicas that have stopped", "curl -s \"$CONTROLLER/tables/$TABLE/idealstate\""),
        ("Pinot: why they stopped", "curl -s \"$CONTROLLER/debug/tables/$TABLE?type=REALTIME&verbosity=0\""),
        (
            "Kafka, with the time for rates",
            "date -u +%FT%TZ; kafka-consumer-groups.sh --bootstrap-server \"$KAFKA\" --describe --group \"$GROUP\"",
        ),
        ("Druid", "curl -s \"$ROUTER/druid/indexer/v1/supervisor/$SUPERVISOR/status\""),
        ("Rows that Druid dropped", "curl -s \"$ROUTER/druid/indexer/v1/supervisor/$SUPERVISOR/stats\""),
    ],
    samples: &[
        Sample {
            title: "A stopped partition that Pinot calls HEALTHY",
            files: &["ingestion/outage-consuming.json", "ingestion/outage-ideal.json", "ingestion/outage-debug.json"],
        },
        Sample {
            title: "A backlog held back by a rate limit",
            files: &["ingestion/backlog-1.json", "ingestion/backlog-2.json", "ingestion/backlog-table-config.json"],
        },
        Sample { title: "A starved partition in a Kafka group", files: &["ingestion/group-twice.txt"] },
    ],
};
