use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde_json::json;

use super::mock::{BROKEN, Collected, Mock};
use super::{alarms, notes, report, support};

fn capture(name: &str) -> String {
    support::text(&format!("captures/{name}"))
}

/// A recent Pinot whose one table is the captured, healthy realtime one.
fn pinot(path: &str, _: &str) -> (u16, String) {
    let file = |name| capture(&format!("ingestion/healthy/{name}.json"));
    let ideal: serde_json::Value = serde_json::from_str(&file("ideal")).unwrap();
    let segments = ideal["REALTIME"].as_object().unwrap();
    let table = segments.keys().next().unwrap().split("__").next().unwrap();
    let servers: std::collections::BTreeSet<_> =
        segments.values().flat_map(|on| on.as_object().unwrap().keys()).collect();
    let config = |id| json!({"id": id, "simpleFields": {"HELIX_HOST": "olap", "HELIX_ENABLED": "true"}});
    let body = match path.split('?').next().unwrap().split('/').collect::<Vec<_>>()[1..] {
        ["cluster", "info"] => json!({"clusterName": "Olap"}).to_string(),
        ["liveinstances"] => json!({"instances": servers}).to_string(),
        ["zk", "getChildren"] => json!(servers.iter().map(config).collect::<Vec<_>>()).to_string(),
        ["instances"] => json!({"instances": servers}).to_string(),
        ["instances", name] => json!({"instanceName": name, "enabled": true}).to_string(),
        ["databases"] => json!(["default"]).to_string(),
        ["tables"] => json!({"tables": [table]}).to_string(),
        ["tables", _] => file("table-config"),
        ["tables", _, "idealstate"] => file("ideal"),
        ["tables", _, "externalview"] => file("external"),
        ["tables", _, "pauseStatus"] => file("pause"),
        ["tables", _, "consumingSegmentsInfo"] => file("consuming"),
        ["debug", ..] => file("debug"),
        _ => return (404, r#"{"code":404,"error":"HTTP 404 Not Found"}"#.to_owned()),
    };
    (200, body)
}

/// That Pinot, with another answer where the path ends in `ending`.
fn pinot_but(ending: &'static str, status: u16, body: &'static str) -> Mock {
    Mock::new(move |path, all| if path.ends_with(ending) { (status, body.to_owned()) } else { pinot(path, all) })
}

#[test]
fn a_realtime_table_is_read_twice_with_nothing_but_gets() {
    let mock = Mock::new(pinot);
    let Collected { bundle, errors, status } = mock.collect(&["pinot"], &[]);
    assert_eq!((status, &*errors), (0, ""));
    assert!(mock.requests().iter().all(|request| request.starts_with("GET ") && !request.contains("database:")));
    assert_eq!(bundle.matches("/consumingSegmentsInfo (needed)").count(), 2);
    assert_eq!(alarms(&bundle), [""; 0], "{}", notes(&bundle));
    assert_eq!(report(&bundle)["ingestion"]["sources"].as_array().unwrap().len(), 1);
}

#[test]
fn credentials_reach_the_cluster_but_no_argument_and_no_bundle() {
    // A curl that notes its arguments, and then runs the real one.
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("noting-curl");
    std::fs::create_dir_all(&folder).unwrap();
    let (curl, noted) = (folder.join("curl"), folder.join("curl.arguments"));
    std::fs::write(&curl, "#!/bin/sh\necho \"$@\" >>\"$0.arguments\"\nPATH=${PATH#*:} exec curl \"$@\"\n").unwrap();
    std::fs::set_permissions(&curl, PermissionsExt::from_mode(0o755)).unwrap();
    std::fs::write(&noted, "").unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());

    for (variable, value, header) in [
        ("AUTHORIZATION", r#"Bearer hunter2"\$x"#, r#"Authorization: Bearer hunter2"\$x"#),
        ("CREDENTIALS", "ann:hunter2", "Authorization: Basic YW5uOmh1bnRlcjI="),
        ("CONTROLLER", "http://ann:hunter2@ADDRESS/", "Authorization: Basic YW5uOmh1bnRlcjI="),
    ] {
        // Its errors repeat the request.
        let mock = Mock::new(|path, all| if path == "/version" { (500, all.to_owned()) } else { pinot(path, all) });
        let value = value.replace("ADDRESS", &mock.address);
        let Collected { bundle, errors, status } = mock.collect(&["pinot"], &[(variable, &value), ("PATH", &path)]);
        assert!(status == 0 && mock.requests().iter().all(|request| request.contains(header)), "{variable}");
        let seen = bundle + &errors + &std::fs::read_to_string(&noted).unwrap();
        assert!(seen.contains("--max-time") && !seen.contains("hunter2") && !seen.contains("YW5u"), "{variable}");
    }
}

#[test]
fn the_secrets_of_a_table_config_are_masked() {
    const CONFIG: &str = r#"{"REALTIME":{"tableName":"t_REALTIME","tableIndexConfig":{"streamConfigs":{
        "sasl.jaas.config" : "Plain required username=\"ann\" password=\"hunter2\";","secretKey":"hunter2",
        "input.fs.prop.accessKey":"hunter2","registry.url":"https://ann:hunter2@olap/","stream.kafka.topic.name":"kept"}}}}"#;
    let bundle = pinot_but("/tables/t", 200, CONFIG).collect(&["pinot", "--table", "t"], &[]).bundle;
    assert!(!bundle.contains("hunter2") && bundle.contains(r#"name":"kept"}}}}"#), "{bundle}");
    assert!(report(&bundle)["pastes"].to_string().contains("table config"));
}

#[test]
fn every_database_is_read_under_its_header() {
    let mock = pinot_but("/databases", 200, r#"["default","sales"]"#);
    let bundle = mock.collect(&["pinot"], &[]).bundle;
    let asked = |call: &str| {
        let requests = mock.requests().into_iter().filter(|request| request.contains(call));
        requests.map(|request| request.contains("database: sales\r\n")).collect::<Vec<_>>()
    };
    assert_eq!(asked("/idealstate"), [false, true]);
    assert_eq!(asked("/consumingSegmentsInfo"), [false, true, false, true]);
    assert!(bundle.contains("/idealstate database: sales (needed)"));
    let bundle = mock.collect(&["pinot", "--table", "t"], &[("DATABASE", "eu")]).bundle;
    assert!(bundle.contains("/tables/t/externalview database: eu (needed)") && !bundle.contains("sales"));
}

#[test]
fn a_name_is_text() {
    let mock = Mock::new(pinot);
    for (name, encoded) in [
        ("a'; echo \"$(echo b)\" `c` #", "a%27%3B%20echo%20%22%24%28echo%20b%29%22%20%60c%60%20%23"),
        ("é/*\n@CALLS@?[1-2]", "%C3%A9%2F%2A%0A%40CALLS%40%3F%5B1-2%5D"),
    ] {
        assert_eq!(mock.collect(&["pinot", "--table", name], &[]).errors, "");
        assert!(
            mock.requests().iter().any(|request| request.starts_with(&format!("GET /tables/{encoded}/idealstate ")))
        );
    }
    let mock = pinot_but("/tables", 200, r#"{"tables" : [ "a \"$(b)\",*", "é" ]}"#);
    let bundle = mock.collect(&["pinot"], &[]).bundle;
    assert!(
        bundle.contains("/tables/a%20%22%24%28b%29%22%2C%2A/idealstate")
            && bundle.contains("/tables/%C3%A9/idealstate")
    );
}

#[test]
fn a_failed_call_that_a_view_needs_is_named_and_passes_no_gate() {
    for (ending, status, body, told) in [
        ("/externalview", 401, "<html>Who?</html>", "/externalview` gave status 401"),
        ("/externalview", 200, "", "/externalview` gave status 200 and an empty answer"),
        ("/externalview", 200, "<html>Sign in</html>", "/externalview` gave status 200 and an answer that is not JSON"),
        ("/externalview", 200, r#"{"gateway":"up"}"#, "/externalview` gave status 200 and an answer that could not be"),
        ("/externalview", BROKEN, r#"{"OFFLINE":null,"#, "/externalview` failed with curl's error 18"),
        ("/liveinstances", 404, "", "/LIVEINSTANCES` gave status 404"),
        ("verbosity=0", 500, "", "verbosity=0` gave status 500"),
        ("/databases", 403, "", "`GET /databases` gave status 403"),
        ("/tables", 200, r#"{"tables":[]}"#, "`GET /tables` gave status 200 and an empty answer"),
        ("", 401, "", "`GET /tables` gave status 401"),
    ] {
        let bundle = pinot_but(ending, status, body).collect(&["pinot"], &[]).bundle;
        assert!(notes(&bundle).contains(told), "{told}: {}", notes(&bundle));
        assert!(!alarms(&bundle).is_empty() && report(&bundle)["verdict"]["tone"] != "good", "{told}");
    }
    let refused = pinot_but("", 401, "").collect(&["pinot"], &[]);
    assert!(refused.status == 1 && refused.errors.contains("Failed with 401: /tables"));
}

#[test]
fn an_endpoint_that_the_release_lacks_is_a_remark() {
    let Collected { bundle, status, .. } = pinot_but("/pauseStatus", 405, "").collect(&["pinot"], &[]);
    assert!(notes(&bundle).contains("/pauseStatus` gave status 405: this release lacks it"));
    assert_eq!((status, alarms(&bundle)), (0, vec![]));
}

#[test]
fn without_zookeeper_each_instance_is_asked_for() {
    let Collected { bundle, status, .. } = pinot_but("/PARTICIPANT", 403, "").collect(&["pinot"], &[]);
    assert!(notes(&bundle).contains("/PARTICIPANT` gave status 403, so another call took its place"));
    assert!(report(&bundle)["pastes"].to_string().contains("instance configs"));
    assert_eq!((status, alarms(&bundle)), (0, vec![]));
}

#[test]
fn druid_is_asked_for_the_supervisors_of_a_datasource() {
    const LIST: &str = r#"[{"id":"a b","healthy":true},{"id":"eu","dataSource":"a b"},{"id":"c","dataSource":"c"},
        {"id":"autocompact__c","dataSource":"c"}]"#;
    let mock = Mock::new(|path, _| (200, if path.ends_with("state=true") { LIST } else { "{}" }.to_owned()));
    let asked = |arguments: &[&str]| {
        let bundle = mock.collect(arguments, &[]).bundle;
        let statuses =
            bundle.split("/supervisor/").skip(1).filter(|rest| rest.split('/').nth(1).unwrap().starts_with("status"));
        Vec::from_iter(statuses.map(|rest| rest.split('/').next().unwrap().to_owned()))
    };
    assert_eq!(asked(&["druid"]), ["a%20b", "eu", "c"]);
    assert_eq!(asked(&["druid", "--table", "a b"]), ["a%20b", "eu"]);
    for request in mock.requests().iter().filter(|request| !request.starts_with("GET ")) {
        let body: serde_json::Value = serde_json::from_str(request.split_once("\r\n\r\n").unwrap().1).unwrap();
        assert!(
            request.starts_with("POST /druid/v2/sql ") && body["query"].as_str().unwrap().starts_with("SELECT 'H'")
        );
    }
}
