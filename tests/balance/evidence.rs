//! What a good verdict needs, and pastes that must not pass for it.

use segscope::{Case, Options};
use serde_json::json;

use super::{items, tiers};
use crate::support::{self, pasted};

fn id(datasource: &str, day: usize) -> String {
    format!("{datasource}_2025-01-{day:02}T00:00:00.000Z_2025-01-{:02}T00:00:00.000Z_v", day + 1)
}

/// The default query's result: twelve days, each on the first two servers.
fn placement(servers: &[&str]) -> String {
    let mut rows = vec!["kind,server,item,n,max_size".to_owned()];
    for (at, server) in servers.iter().enumerate() {
        rows.push(format!("H,{server},hot,{},100000", if at < 2 { 1200 } else { 0 }));
        rows.extend((1..=12).filter(|_| at < 2).map(|day| format!("R,{server},{},1,0", id("a", day))));
    }
    rows.extend((1..=12).map(|day| format!("S,a,{},100,0", id("a", day))));
    rows.join("\n") + "\n"
}

const TWO: [&str; 2] = ["h1:8083", "h2:8083"];

fn tone(case: &Case) -> String {
    support::report(case, &Options::new())["verdict"]["tone"].as_str().unwrap().to_owned()
}

/// The title of what fails `--fail-on error`.
fn gate(case: &Case) -> Option<String> {
    let findings = case.report(&Options::new().with("failOn", "error")).unwrap().findings;
    findings.into_iter().find(|finding| finding.severity.key() == "error").map(|finding| finding.title)
}

fn replicas(case: &Case) -> Vec<String> {
    let tiers = tiers(case, &Options::new());
    let servers = tiers.iter().flat_map(|tier| items(&tier["servers"]));
    servers.map(|server| format!("{} {}", server["name"].as_str().unwrap(), server["replicas"])).collect()
}

#[test]
fn only_a_whole_placement_of_several_servers_is_good() {
    let whole = placement(&TWO);
    assert_eq!((tone(&pasted(&[&whole])), gate(&pasted(&[&whole]))), ("good".to_owned(), None));

    let one_server = |host: &str| {
        let segment = json!({"dataSource": "a", "interval": "2025-01-01/2025-01-02", "version": "v", "size": 9});
        let segments = json!({id("a", 1): segment});
        json!({"host": host, "maxSize": 99, "type": "historical", "tier": "hot", "segments": segments}).to_string()
    };
    let bare: String = TWO.iter().map(|server| format!("{server},{}\n", id("a", 1))).collect();
    let cases = [
        (vec![whole[..whole.len() - 30].to_owned()], "The rest of the placement is unknown"),
        (vec![one_server(TWO[0])], "Only one historical was pasted"),
        (TWO.map(one_server).to_vec(), "No paste lists all the historicals"),
        (vec![bare], "No paste lists all the historicals"),
        (vec![format!("{whole}S,old,{},100,0\n", id("old", 1))], "1 segment of `old` is on no server"),
        (vec![support::text("faults/advice/18-queue.log")], "No placement was pasted"),
    ];
    for (pastes, missing) in cases {
        let case = pasted(&pastes.iter().map(String::as_str).collect::<Vec<_>>());
        assert_eq!(gate(&case).as_deref(), Some(missing));
        assert_ne!(tone(&case), "good", "{missing}");
    }
}

#[test]
fn a_segment_that_belongs_on_no_server_is_no_gap() {
    let unplaced = format!("{}S,old,{},100,0\n", placement(&TWO), id("old", 1));
    for figures in ["1,0", "0,0"] {
        let segments = format!("segment_id,is_overshadowed,replication_factor\n{},{figures}\n", id("old", 1));
        assert_eq!(gate(&pasted(&[&unplaced, &segments])), None);
    }
    assert_eq!(support::findings(&pasted(&[&unplaced, &placement(&TWO)])), [""; 0]);
    assert_eq!(support::findings(&support::case(&["faults/advice/10-overshadowed.csv"])), ["info no-placement"]);
}

#[test]
fn a_log_is_no_placement() {
    let lines = [
        "2024-02-11T14:00:0#,794 WARN [Coordinator-Exec--0] LoadRule - No available [hot] servers to assign segment[@]!",
        "14:00:0#,794 INFO Announcing @",
        "[2024-02-11T14:00:0#,794] Loading segment @ now",
    ];
    for line in lines {
        let log: String =
            (1..4).map(|day| line.replace('#', &day.to_string()).replace('@', &id("a", day)) + "\n").collect();
        let mut alone = Case::new();
        assert!(alone.add("log", &*log).is_err() || !alone.has_input_for(segscope::View::Balance), "{line}");
        let below_rows = format!("server,segment_id\nh1:8083,{}\n{log}", id("a", 9));
        assert_eq!(replicas(&pasted(&[&below_rows])), ["h1:8083 1"]);
    }
}

#[test]
fn a_later_placement_replaces_the_earlier() {
    let (first, later) = (placement(&TWO), placement(&["h1:8083", "h9:8083"]));
    assert_eq!(replicas(&pasted(&[&first, &later])), ["h1:8083 12", "h9:8083 12"]);

    let other_tier = placement(&["c1:8083", "c2:8083"]).replace("hot", "cold");
    assert_eq!(replicas(&pasted(&[&first, &other_tier])).len(), 4);

    let bare = |days: std::ops::Range<usize>, on_first: usize| -> String {
        days.map(|day| format!("{},{}\n", TWO[usize::from(day > on_first)], id("a", day))).collect()
    };
    assert_eq!(replicas(&pasted(&[&bare(1..11, 7), &bare(1..11, 5)])), ["h1:8083 5", "h2:8083 5"]);
    assert_eq!(replicas(&pasted(&[&bare(1..6, 7), &bare(6..11, 7)])), ["h1:8083 7", "h2:8083 3"]);
}

#[test]
fn a_move_in_flight_counts_once() {
    let servers = placement(&["h1:8083", "h2:8083", "h3:8083"]);
    let queue = json!({"h3:8083": {"segmentsToLoad": [id("a", 1), id("a", 2)], "segmentsToDrop": []}}).to_string();
    let moving = pasted(&[&servers, &queue]);
    assert_eq!(replicas(&moving), ["h1:8083 11", "h2:8083 11", "h3:8083 2"]);
    assert!(gate(&moving).unwrap().contains("which servers 2 replicas will leave"));

    // The first day has lost a replica, so its load is a repair.
    let short = servers.replace(&format!("R,h1:8083,{},1,0\n", id("a", 1)), "");
    assert_eq!(replicas(&pasted(&[&short, &queue])), ["h1:8083 11", "h2:8083 11", "h3:8083 2"]);
}

#[test]
fn numbers_flush_right_under_their_titles() {
    let csv = placement(&TWO);
    let line = |row: &str| {
        let cells: Vec<&str> = row.split(',').collect();
        format!("{:4} {:7} {:54} {:>4} {:>8}\n", cells[0], cells[1], cells[2], cells[3], cells[4])
    };
    let mut lines: Vec<String> = csv.lines().map(line).collect();
    lines.insert(1, line("----,------,----,-,--------"));
    assert_eq!(tiers(&pasted(&[&lines.concat()]), &Options::new()), tiers(&pasted(&[&csv]), &Options::new()));
}

#[test]
fn virtual_storage_is_compared_in_bytes() {
    let tier = &tiers(&support::case(&["faults/advice/11-virtual-storage.csv"]), &Options::new())[0];
    assert_eq!(tier["servers"][0]["maxBytes"], json!(null));
    assert!(tier["verdict"].as_str().unwrap().contains("disk use is uneven"));
}

#[test]
fn the_queue_line_in_mebibytes() {
    let server = &tiers(&support::case(&["faults/advice/18-queue.log"]), &Options::new())[0]["servers"][0];
    assert_eq!(super::number(&server["usedBytes"]), 900_000.0 * 1_048_576.0);
    assert_eq!((&server["segmentsToLoad"], &server["segmentsToDrop"]), (&json!(37), &json!(0)));
}

#[test]
fn a_historical_that_left_with_replicas_is_not_good() {
    let (before, after) = (placement(&["h3:8083", "h1:8083", "h2:8083"]), placement(&TWO));
    let lost = pasted(&[&before, &after]);
    let verdict = &support::report(&lost, &Options::new())["verdict"];
    assert!(verdict["tone"] != "good" && verdict["text"].as_str().unwrap().contains("h3:8083"), "{verdict}");
    assert_eq!(gate(&lost).unwrap(), "`h3:8083` held replicas and is gone from the later placement");

    let (drained, back) = (placement(&["h1:8083", "h2:8083", "h3:8083"]), placement(&["h3:8083", "h1:8083"]));
    assert_eq!(gate(&pasted(&[&drained, &after])), None);
    assert!(gate(&pasted(&[&before, &after, &back])).unwrap().starts_with("`h2:8083` held"));
}
