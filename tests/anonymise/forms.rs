//! Outputs that no fixture has, and exactly what is left of a few.

use segscope::Options;
use segscope::share::anonymise;

use crate::{difference, pasted, shared_text};

#[rustfmt::skip]
pub const ALL: [(&str, &str); 14] = [
    ("metrics", "# TYPE kafka_consumergroup_lag gauge\n\
        kafka_consumergroup_lag{consumergroup=\"archiver\",partition=\"0\",topic=\"refunds\",team=\"riders\"} 90000\n\
        pinot_server_realtimeIngestionOffsetLag_Value{table=\"pings_REALTIME\",partition=\"1\",pod=\"olap-1\"} 7\n\
        tempo_ingest_group_partition_lag{group=\"block-builder\",partition=\"2\"} 12 1742289260410\n"),
    ("supervisor", r#"{"id":"trades","generationTime":"2025-01-06T10:00:00.000Z","payload":{"dataSource":"trades",
        "stream":"quotes","activeTasks":[{"id":"index_kafka_trades_ab12","currentOffsets":{"0":5},"lag":{"0":95}}],
        "latestOffsets":{"0":100,"1":50},"minimumLag":{"0":95,"1":50},"healthy":false,"state":"UNHEALTHY_SUPERVISOR",
        "detailedState":"UNABLE_TO_CONNECT_TO_STREAM","recentErrors":[{"exceptionClass":"java.net.UnknownHostException",
        "message":"olap.example.test"}]}}"#),
    ("coordinator", r#"[{"host":"hist-1:8083","tier":"hot","type":"historical","currSize":9,"maxSize":100,"segments":{
        "trades_2024-01-01T00:00:00.000Z_2024-01-02T00:00:00.000Z_2024-01-02T01:00:00.000Z_3":{"dataSource":"trades",
        "interval":"2024-01-01T00:00:00.000Z/2024-01-02T00:00:00.000Z","version":"2024-01-02T01:00:00.000Z",
        "loadSpec":{"type":"s3_zip","bucket":"analytics"},"dimensions":"city,sku","size":9}}},
        {"host":"hist-2:8083","tier":"hot","type":"historical","currSize":0,"maxSize":100,"segments":{}}]"#),
    ("load queue", r#"{"hist-1:8083":{"segmentsToLoad":40,"segmentsToDrop":0,"segmentsToLoadSize":900}}"#),
    ("sys.servers", "server | host | tier | curr_size | max_size\n--|--|--|--|--\nhist-1:8083 | hist-1 | hot | 99 | 100\n\
        hist-2:8083 | hist-2 | hot | 1 | 100\n"),
    ("Druid plan", r#"[{"PLAN":"[{\"query\":{\"queryType\":\"groupBy\",\"dataSource\":{\"type\":\"table\",\"name\":\"trades\"},\"intervals\":{\"type\":\"intervals\",\"intervals\":[\"-146136543-09-08T08:23:32.096Z/146140482-04-24T15:36:27.903Z\"]},\"virtualColumns\":[{\"type\":\"expression\",\"name\":\"v0\",\"expression\":\"timestamp_floor(\\\"__time\\\",'P1D')\"}],\"filter\":{\"type\":\"and\",\"fields\":[{\"type\":\"equals\",\"column\":\"city\",\"matchValue\":\"Oslo\"},{\"type\":\"equals\",\"column\":\"v0\",\"matchValue\":1772452800000}]},\"dimensions\":[{\"type\":\"default\",\"dimension\":\"sku\",\"outputName\":\"d0\"}]}}]","RESOURCES":"[{\"name\":\"trades\",\"type\":\"DATASOURCE\"}]"}]"#),
    ("Druid text", "DruidQueryRel(query=[{\"queryType\":\"scan\",\"dataSource\":{\"type\":\"table\",\"name\":\"trades\"},\"intervals\":{\"type\":\"intervals\",\"intervals\":[\"-146136543-09-08T08:23:32.096Z/146140482-04-24T15:36:27.903Z\"]},\"columns\":[\"city\"]}], signature=[{city:STRING}])\n"),
    ("plans by server", r#"{"reduce":"BROKER_REDUCE(sort:[fare DESC],limit:10)","servers":[
        {"server":"olap-1","rows":[["PLAN_START(numSegmentsForThisPlan:2)",-1,-1],["SELECT(selectList:fare)",3,2],
        ["FILTER_FULL_SCAN(operator:EQ,predicate:city = 'Oslo')",4,3]],"metadata":{"numSegmentsQueried":"2"}},
        {"server":"olap-2","exceptions":{"230":"Failed to find table: trips_OFFLINE"}}]}"#),
    ("client error", "ProcessingException(errorCode:710, message:Unknown columnName 'coupon' found in the query)"),
    ("commands", "$ date -u +%FT%TZ\n2025-01-06T10:00:00Z\n$ curl olap:9000/tables/orders/externalview?tableType=OFFLINE\n\
        {\"gold\":{\"olap-1\":\"ONLINE\"},\"lyon\":{}}\n$ curl olap:9000/tables/orders/idealstate?tableType=OFFLINE\n\
        {\"gold\":{\"olap-1\":\"ONLINE\"},\"lyon\":{\"olap-2\":\"ONLINE\"}}"),
    ("cut state", r#"{"OFFLINE":{"orders_1":{"Server_olap_1":"ONLINE"},"orders_2":{"Server_olap_1":"ONLINE","Server_ol"#),
    ("old routing table", r#"{"orders_OFFLINE":{"Server_olap_1":{"[orders_1, orders_2]":["orders_3"]}}}"#),
    ("lineage", r#"{"id":"orders_OFFLINE","simpleFields":{},"mapFields":{},
        "listFields":{"gold":["orders_1,orders_2","orders_3","COMPLETED","1742289260410"]}}
        {"OFFLINE":{"orders_1":{"Server_olap_1":"ONLINE"},"orders_2":{"Server_olap_1":"ONLINE"},"orders_3":{"Server_olap_1":"ONLINE"}}}"#),
    ("rpk", "GROUP        archiver\nCOORDINATOR  1\nSTATE        Empty\n\n\
        TOPIC    PARTITION  CURRENT-OFFSET  LOG-START-OFFSET  LOG-END-OFFSET  LAG  MEMBER-ID  CLIENT-ID  HOST\n\
        refunds  0          5               9                 90              85\n"),
];

fn text_of(texts: &[&str]) -> String {
    shared_text(&anonymise(&pasted(texts), &Options::new()).unwrap())
}

#[test]
fn they_mean_the_same() {
    let changed = ALL.iter().filter_map(|(name, text)| Some((name, difference(&pasted(&[text]), &Options::new())?)));
    assert_eq!(changed.collect::<Vec<_>>(), []);
}

#[test]
fn names_that_are_also_the_systems_words_get_aliases() {
    let sql = "SET timeoutMs=60; SELECT status, COUNT(*) AS count, DATETRUNC('DAY', time) -- for Ann\n\
        FROM server WHERE plan = 'it''s ONLINE' AND user_id IN (42, '42') GROUP BY 1, 3 LIMIT 20";
    let expected = "SET timeoutMs=60; SELECT c3, COUNT(*) AS c1, DATETRUNC('DAY', c4_ts) \
        FROM t1 WHERE c2 = 'v1' AND c5 IN (1001, '1001') GROUP BY 1, 3 LIMIT 20";
    assert_eq!(text_of(&[sql]).lines().nth(1), Some(expected));
}

#[test]
fn a_message_keeps_its_classes_and_frames_and_shares_the_querys_aliases() {
    let error = r#"{"errorCode":200,"message":"com.acme.BadRowException: Cannot read status of Orders on 10.1.2.3 for 'Ann Lee'\n\tat com.acme.Reader.next(Reader.java:12)\n\t... 3 more"}"#;
    let text = text_of(&["SELECT status FROM orders WHERE who = 'Ann Lee'", error]);
    assert!(text.contains("SELECT c1 FROM t1 WHERE c2 = 'v1'"), "{text}");
    let expected = r"com.acme.BadRowException: Cannot read c1 of t1 on h1 for 'v1'\n\tat com.acme.Reader.next(Reader.java:12)\n\t... 3 more";
    assert!(text.contains(expected), "{text}");
}

#[test]
fn result_rows_credentials_and_unknown_fields_are_dropped() {
    let run =
        r#"{"resultTable":{"dataSchema":{"columnNames":["total"]},"rows":[[123456]]},"numDocsScanned":5,"salary":777}"#;
    let config =
        r#"{"tableName":"a","tableIndexConfig":{"streamConfigs":{"sasl.password":"777","streamType":"kafka"}}}"#;
    let text = text_of(&[run, config]);
    assert!(["123456", "total", "777", "sasl"].iter().all(|secret| !text.contains(secret)), "{text}");
    assert!(text.contains(r#""numDocsScanned":5"#) && text.contains(r#""streamType":"kafka""#), "{text}");
}

#[test]
fn secrets_made_of_known_words_and_digits_are_not_left() {
    let run = r#"{"numDocsScanned":5,"data":{"sum":4111},"values":[[4111]],
        "exceptions":[{"errorCode":200,"message":"No column status at [2001:4111::1]:80"}]}"#;
    let config = r#"{"tableIndexConfig":{"streamConfigs":{"accessKey":"4111","stream.kafka.broker.list":"local",
        "stream.kafka.consumer.group.id":"status","source":"status.local"}}}"#;
    let text = text_of(&[run, config]);
    assert!(["4111", "status", "local"].iter().all(|secret| !text.contains(secret)), "{text}");
}

#[test]
fn what_cannot_be_done_is_an_error() {
    assert!(anonymise(&pasted(&["just words"]), &Options::new()).is_err());
    let deep = format!(r#"{{"numDocsScanned":1,"stats":{}1{}}}"#, r#"{"stats":"#.repeat(400), "}".repeat(400));
    assert!(anonymise(&pasted(&[&deep]), &Options::new()).unwrap_err().message.contains("nested"));
}
