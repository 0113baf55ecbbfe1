//! The calls that change a Druid cluster. Each keeps what is there. `tests/live/druid/` runs them.

use crate::call::router;
use crate::diagnosis::{shell_word, url_part};

const CONFIG: &str = "/druid/coordinator/v1/config";

pub fn load_status() -> String {
    router("GET", "/druid/coordinator/v1/loadstatus?full")
}

pub fn all_rules() -> String {
    router("GET", "/druid/coordinator/v1/rules")
}

/// The dynamic config keeps the keys that a call leaves out.
pub fn resume() -> String {
    crate::call::router_post(CONFIG, r#"'{"pauseCoordination": false}'"#)
}

pub fn decommission(servers: &[&str]) -> String {
    let names: Vec<String> = servers.iter().map(|server| shell_word(server)).collect();
    let change = "'{decommissioningNodes: (.decommissioningNodes + $ARGS.positional | unique)}' --args";
    edit(CONFIG, &format!("{change} -- {}", names.join(" ")))
}

/// A `POST` replaces all the rules of `owner`.
pub fn move_rules(owner: &str, from: &str, to: &str) -> String {
    let change = "'select(length > 0) | map(if .tieredReplicants[$from] then .tieredReplicants |=\n    \
                  (.[$to] = ([.[$to], .[$from]] | max) | del(.[$from])) else . end)'";
    let path = format!("/druid/coordinator/v1/rules/{}", url_part(owner));
    edit(&path, &format!("--arg from {} --arg to {} {change}", shell_word(from), shell_word(to)))
}

/// A `POST` would replace a config that the datasource has, so it is sent only if there is none.
pub fn add_compaction(datasource: &str, config: &serde_json::Value) -> String {
    let path = format!("{CONFIG}/compaction");
    let status = router("GET", &format!("{path}/{}", url_part(datasource))) + " -o /dev/null -w '%{http_code}'";
    format!("[ \"$({status})\" = 404 ] &&\n  {}", crate::call::router_post(&path, &shell_word(&config.to_string())))
}

/// Sends back what `jq` makes of the answer, and nothing if either fails.
fn edit(path: &str, jq_arguments: &str) -> String {
    let read = router("GET", path).replacen("-s", "-sf", 1);
    format!(
        "body=$({read} |\n  jq -ce {jq_arguments}) && [ -n \"$body\" ] &&\n  {}",
        crate::call::router_post(path, "\"$body\"")
    )
}
