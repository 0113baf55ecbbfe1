//! Plans and statistics of any size.

/// A union of `branches` stages, of three operators each. The table of every hundredth branch is `odd`.
pub fn wide_run(branches: usize, odd: &str) -> String {
    let branch = |at: usize| {
        let (stage, time, table) = (at + 1, at % 97, if at.is_multiple_of(100) { odd } else { "events" });
        format!(
            r#"{{"type":"MAILBOX_RECEIVE","executionTimeMs":1,"emittedRows":{at},"children":[{{"type":"MAILBOX_SEND",
            "stage":{stage},"parallelism":2,"executionTimeMs":{time},"emittedRows":{at},"children":[
            {{"type":"LEAF","table":"{table}","executionTimeMs":{time},"emittedRows":{at}}}]}}]}}"#
        )
    };
    let branches: Vec<String> = (0..branches).map(branch).collect();
    format!(
        r#"{{"timeUsedMs":99,"stageStats":{{"type":"UNION","parallelism":1,"children":[{}]}}}}"#,
        branches.join(",")
    )
}

/// `levels` operators in a chain, each of which takes one millisecond of its own.
pub fn deep_run(levels: usize) -> String {
    let open = |level| format!(r#"{{"type":"TRANSFORM","parallelism":1,"executionTimeMs":{level},"children":["#);
    let opened: String = (2..=levels).rev().map(open).collect();
    let closed = "]}".repeat(levels - 1);
    format!(r#"{{"timeUsedMs":99,"stageStats":{opened}{{"type":"LEAF","executionTimeMs":1}}{closed}}}"#)
}

/// A union of `branches` filtered scans, of three operators each, testing values from `first` on.
pub fn wide_plan(branches: usize, first: usize) -> String {
    let branch = |value| {
        format!(
            "  PinotLogicalExchange(distribution=[hash[0]])\n    LogicalFilter(condition=[=($0, {value})])\n      \
             PinotLogicalTableScan(table=[[default, t]])\n"
        )
    };
    format!("Execution Plan\nLogicalUnion(all=[true])\n{}", (first..first + branches).map(branch).collect::<String>())
}
