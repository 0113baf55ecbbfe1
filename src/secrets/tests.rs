use std::time::Instant;

use proptest::prelude::*;
use serde_json::Value;

use super::*;

/// `«` and `»` stand around each credential.
const MARKED: &[&str] = &[
    r#"{"ssl.keystore.password": "«zq \" \\»", "ssl.keystore.location": "/etc/k.jks"}"#,
    r#"{"sasl.jaas.config":"«a.PlainLoginModule required username=\"zq\" password=\"zq\";»","n":1}"#,
    r#"{"accessKeyId": {"type": "default", "password": "«zq»"}, "secretAccessKey": "«zq»"}"#,
    r#"{"type": "azureStorage", "properties": {"key": "«zq»"}}"#,
    r#"{"headers": {"Authorization": ["«Basic zq»", "«zq»"], "Cookie": "«a=zq; b=zq»"}}"#,
    r#"[{"name": "KAFKA_PASSWORD", "value": "«zq»"}]"#,
    "{'password': '«zq»', 'user': 'ann'}",
    "{\n  \"authToken\" :\n    \"«zq»\"\n}",
    "sasl.jaas.config=a.ScramLoginModule required \\\n  username=\"«zq»\" \\\n  password='«z;q»';\nacks=all",
    "KafkaServer {\n  a.PlainLoginModule required\n  serviceName=kafka\n  user_admin=\"«zq»\";\n};",
    "druid.metadata.storage.connector.password=«zq; &zq»\ndruid.zk.service.pwd = «1234»\ndruid.azure.key=«zq»",
    "export AWS_SECRET_ACCESS_KEY=«zq/zq»\nDB_PASS=«zq»",
    "env:\n  - name: S3_SECRET_KEY\n    value: «zq»\n  - name: REGION\n    value: eu",
    "password: |\n  «zq»\nuser: ann",
    "<name>fs.s3a.secret.key</name>\n<value>«zq»</value> <password>«zq»</password>",
    "failed with {user=ann, password=«zq», secretKey=«zq»} at 5",
    "java -Djavax.net.ssl.keyStorePassword=«zq» -jar a.jar -authToken '«Basic zq»' --password «zq» -exec",
    "cannot reach jdbc:mysql://db:3306/a?user=ann&password=«zq»&ssl=true for ann@example.com",
    "jdbc:sqlserver://db:1433;user=a@b;password={«z;q»};encrypt=true jdbc:oracle:thin:ann/«zq»@db:1521",
    "AccountName=a;AccountKey=«zq==»;EndpointSuffix=core.windows.net",
    "https://ann:«z@q»@registry:8081/a@b and s3a://AKIA:«z/q»@bucket/x and redis://:«123»@cache",
    "https://a.blob.core.windows.net/c?sv=2024&sig=«zq%3D»&sp=r https://s3/x?X-Amz-Signature=«zq»",
    "$ curl -s -u admin:«zq» -b '«a=zq; b=zq»' http://c:9000/tables | sort -u",
    "curl -X GET \\\n  --user 'admin:«z q»' \\\n  -H 'Authorization: «Bearer zq»' -H \"Cookie: «a=zq»\" x",
    "curl -su admin:'«z q»' x; curl -uadmin:«zq» x; curl -u «zq»: x",
    "curl -d '{\"sql\": \"SELECT 1\n  FROM a\"}' --header=\"Cookie: «a=zq»\" --user=admin:«zq» -sSu 'admin':«zq» x",
    "export GCP_JSON_KEY='«{\"type\": \"account\", \"id\": \"zq\"}»'",
    "tried user=ann and authToken=«zq», then sent authorization: «Basic zq»",
    "ssl.keystore.password\t«zq»\n| ssl.key.password | «zq» |\norders.token 0 15 20",
    "> GET /tables\n> authorization: «Basic zq»\n< Set-Cookie: «id=zq; Path=/»\n< Date: today",
    "headers={Authorization=Basic «zq», Accept=*/*}, sent Bearer «eyJ0.zq1234567890.zq» and Basic «YW5uOnpx»",
    "key: -----BEGIN PRIVATE KEY-----\n«MIIzq+/=»\n-----END PRIVATE KEY-----",
    "SELECT 1 FROM users WHERE password = '«zq»' OR password <> '«z''zq»'",
    "curl admin:«zq»@localhost:9000/tables --cert client.p12:«zq» https://«zq»@host/a;jsessionid=«zq»",
    "CONTROLLER=admin:«zq»@olap:9000 sh collect.sh",
    "SELECT 1 FROM logs WHERE line LIKE '%Authorization: «Bearer zq%»' AND level = 'ERROR'",
];

const HARMLESS: &[&str] = &[
    r#"{"orders_token": {"Server_secret-1_8098": "ONLINE"}, "access_token": 100.0, "reset_password": 0}"#,
    r#"{"primaryKeyColumns": ["token"], "key": "a", "partitionKey": "b", "password": null, "secret": ""}"#,
    r#"{"basic.auth.credentials.source": "USER_INFO", "password": "${KAFKA_PASSWORD}", "token": "*****"}"#,
    r#"{"message": "no password=", "next": "enter password:", "n": 5}"#,
    "SELECT token FROM a JOIN b ON a.token=b.token AND a.secret = b.secret WHERE\n  api_key = 'k' OR (cookie=5)",
    "FILTER_FULL_SCAN(operator:EQ,predicate:token = 'ETH')",
    "LogicalProject(token=[$0], password=[$1])",
    "Unexpected token: FROM. Unable to load credentials: none found (using password: YES)",
    "\tssl.key.password = null\n\tsasl.jaas.config = [hidden]",
    "http://token:8083/a@b http://[::1]:80/@ abfss://a-very-long-container@account.dfs.core.windows.net secret:8083",
    "curl -u \"$USER:$PASSWORD\" -H \"Authorization: Bearer $TOKEN\" -b cookies.txt | sort -u",
    "Invalid username or password: org.apache.kafka.common.errors.SaslAuthenticationException",
    "Basic authentication failed: TopicAuthorizationException: Not authorized",
];

fn plain(marked: &str) -> String {
    marked.replace(['«', '»'], "")
}

fn expected(marked: &str) -> String {
    marked.split(['«', '»']).enumerate().map(|(at, part)| if at % 2 == 0 { part } else { MASK }).collect()
}

fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

#[test]
fn exactly_the_credentials_are_masked_and_counted() {
    for marked in MARKED {
        // The pass looks at blocks and at every second offset.
        for indent in 0..17 {
            let marked = "\n".repeat(indent) + marked;
            let text = plain(&marked);
            let masked = mask(&text);
            assert_eq!((&*masked.text, masked.count()), (&*expected(&marked), marked.matches('«').count()));
            assert_eq!(mask(&masked.text).count(), 0, "{}", masked.text);
        }
    }
}

#[test]
fn names_queries_and_stand_ins_stay() {
    for text in HARMLESS {
        assert_eq!(mask(text).text, *text);
        assert_eq!(mask(&quoted(text)).text, quoted(text));
    }
}

#[test]
fn text_inside_a_string_is_masked_and_stays_json() {
    for marked in MARKED.iter().filter(|marked| !marked.contains("|\n")) {
        let mut text = plain(marked);
        for _ in 0..2 {
            text = format!("{{\"message\":{},\"n\":1}}", quoted(&text));
            let masked = mask(&text).text;
            assert!(!masked.contains("zq") && !masked.contains("z q"), "{masked}");
            assert_eq!(serde_json::from_str::<Value>(&masked).unwrap()["n"], 1);
        }
    }
}

#[test]
fn other_spellings_of_json_are_masked() {
    let forms: [fn(&str) -> String; 5] = [
        |json| json.replace('"', "\"\""),
        |json| json.replace('"', "&quot;"),
        |json| json.replace('"', "”"),
        |json| json.replace("\":", "\"\x1B[0m\x1B[1;39m:\x1B[0m\x1B[0;32m"),
        |json| json.replace('=', "\\u003d").replace('/', "\\/"),
    ];
    let marked = r#"{"password":"«zq»","a":"x://u:«zq»@h","token": "«zq»","b":"?pwd=«zq» "}"#;
    for form in forms {
        assert_eq!(mask(&form(&plain(marked))).text, form(&expected(marked)));
    }
    assert_eq!(mask(r#"{"password": 73519046}"#).text, r#"{"password": "*****"}"#);
}

#[test]
fn no_cut_or_wrap_lets_a_credential_through() {
    let json = format!(r#"{{"topic":"{}","ssl.key.password":"ZZZZ","secretKey":"ZZZZ","n":1}}"#, "a".repeat(40));
    for at in NARROWEST_WINDOW..json.len() {
        let (head, tail) = json.split_at(at);
        for damaged in [head.to_owned(), format!("{head}\n{tail}"), format!("{head}\r\n{tail}")] {
            assert!(!mask(&damaged).text.contains('Z'), "{damaged}");
        }
    }
}

#[test]
fn a_log_line_that_a_terminal_broke_is_masked() {
    for indent in 40..80 {
        let line = format!("{} jdbc:mysql://db/a?password=ZZZZZZZZ failed{}", "x".repeat(indent), ".".repeat(20));
        let (head, tail) = line.split_at(80);
        assert!(!mask(&format!("{}\n{head}\n{tail}", "y".repeat(200))).text.contains('Z'), "{indent}");
    }
}

#[test]
fn credentials_inside_messages_are_masked() {
    for text in [
        r#"{"message": "Set-Cookie: hadoop.auth=\"u=ann&s=ZZZZ\"; Path=/", "n": 1}"#,
        r#"{"message": "{\"url\":\"https:\\/\\/ann:ZZZZ@db\",\"a\":\"password\\u003dZZZZ \"}", "n": 1}"#,
        r#"{"message": "-----BEGIN PRIVATE KEY-----ZZZZ\u001b[", "n": 1, "name": "a"}"#,
        r#"{"message": "password\u001b[0m=ZZZZ", "headers": [{"name":"Cookie","value":"id=ZZZZ"}], "n": 1}"#,
    ] {
        let masked = mask(text).text;
        assert!(!masked.contains('Z') && serde_json::from_str::<Value>(&masked).unwrap()["n"] == 1, "{masked}");
    }
}

#[test]
fn a_quote_that_never_closes_takes_no_other_line() {
    for starts in [["2026/08/21"; 4], ["pod-a", "web-b", "app-c", "job-d"]] {
        let rests = [r#"LIKE '%"password":"%'"#, "failed", "failed too", "failed as well"];
        let lines: Vec<_> =
            starts.iter().zip(rests).map(|(start, rest)| format!("{start} {} {rest}\n", "x".repeat(50))).collect();
        assert!(mask(&lines.concat()).text.ends_with(&lines[1..].concat()));
    }
}

#[test]
fn offsets_lead_back_to_the_original() {
    let text = r#"{"password":"a long one","token":"x",!}"#;
    let masked = mask(text);
    assert_eq!(masked.source_of(text, masked.text.find('!').unwrap()), text.find('!').unwrap());
}

#[test]
fn repeated_cues_take_linear_time() {
    let units = [
        "key",
        "key=",
        "key=\"",
        "key='",
        "\"key\":[",
        "://",
        "://a:",
        "curl ",
        "curl \"",
        "thin:a/",
        "basic ",
        "pwd:1,",
    ];
    for unit in units.into_iter().chain(["<pwd>", "pwd=\\", "token=1,", "nmodule required a=", "BEGIN PRIVATE KEY--"]) {
        let (text, start) = (unit.repeat(20_000), Instant::now());
        mask(&text);
        // Quadratic growth takes minutes.
        assert!(start.elapsed().as_secs() < 30, "{unit}");
    }
}

fn jumble() -> impl Strategy<Value = String> {
    let pieces: Vec<&str> =
        "password|token|key|Cookie|--pwd|name|value|a_pwd|curl -u| -b|a.pwd|://|thin:|Basic |LoginModule required \
        |BEGIN PRIVATE KEY--|=|:|: | |\"|'|\\|\n|\t|[|]|{|}|,|;|@|/|&|<|>|é|“|a|n|12345|\x1B|u0022|$"
            .split('|')
            .collect();
    prop::collection::vec(prop::sample::select(pieces), 0..16).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_keeps_its_lines(text in jumble()) {
        prop_assert_eq!(mask(&text).text.matches('\n').count(), text.matches('\n').count());
    }

    #[test]
    fn any_json_stays_json(key in jumble(), text in jumble(), is_pretty: bool) {
        let value = serde_json::json!({&key: text, "list": [text, 12345, key, {&text: 12345}], "z": {&text: [key]}});
        let json = if is_pretty { format!("{value:#}") } else { value.to_string() };
        let masked = mask(&json).text;
        prop_assert!(serde_json::from_str::<Value>(&masked).is_ok(), "{}\n{}", json, masked);
    }
}
