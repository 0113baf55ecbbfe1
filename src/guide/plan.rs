use super::Guide;

pub const GUIDE: Guide = Guide {
    question: "Why is this query slow, and is its result complete?",
    inputs: "A broker response with a plan or statistics, or query log lines.",
    commands: &[(
        "Every plan of a query",
        r#"curl -s localhost:8099/query/sql -H "Content-Type: application/json" -d '{"sql": "SET explainPlanVerbose=true; EXPLAIN PLAN FOR SELECT …"}'"#,
    )],
    samples: &[],
};
