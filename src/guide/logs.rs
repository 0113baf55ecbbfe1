use super::Guide;

pub const GUIDE: Guide = Guide {
    question: "What went wrong, and what came first?",
    inputs: "The log of any Pinot or Druid process, a stack trace, or an error as a console or a client gave it. \
             Several files share one timeline, and a broker's query lines or request log get pictures of their own.",
    commands: &[
        ("Pinot, from its home directory", "tail -n 200000 logs/pinot-all.log > pinot.log"),
        ("A Druid task", "curl -s \"$ROUTER/druid/indexer/v1/task/$TASK/log\" > task.log"),
    ],
    samples: &[],
};
