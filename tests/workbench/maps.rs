//! The routing map and the backlog, by the tables behind them.

use serde_json::{Map, Value, json};

use super::*;

/// Both states of a table whose segment `at` is on the servers `place(at)`.
fn placed(segments: usize, place: impl Fn(usize) -> Vec<usize>) -> Case {
    let replicas =
        |at| place(at).iter().map(|server| (format!("Server_h{server}_8098"), json!("ONLINE"))).collect::<Map<_, _>>();
    let state = json!({"OFFLINE": (0..segments).map(|at| (format!("t_{at}"), Value::from(replicas(at)))).collect::<Map<_, _>>()});
    let mut case = Case::new();
    ["ideal.json", "external.json"].iter().for_each(|name| case.add(name, state.to_string()).unwrap());
    case
}

/// The name, amount and trouble of each stock in a column.
fn stocks(page: &Page, column: &str) -> Vec<String> {
    let table = page.sections[0].blocks.iter().find_map(Block::table).unwrap();
    let rows = table.rows(0..table.len).filter(|row| row.cells[0].text.contains(column));
    rows.map(|row| format!("{}: {} {}", row.cells[1].text, row.cells[2].text, row.cells[3].text).trim().to_owned())
        .collect()
}

fn click(case: &Case, options: &mut Options, label: &str) -> Page {
    let shown = page(case, options);
    let controls =
        shown.blocks().flat_map(|block| if let Block::Controls(own) = block { own.clone() } else { Vec::new() });
    let buttons = controls.filter(|control| control.label == label).map(|control| control.also);
    let table = table_in(&shown, "Routing map");
    let mut rows =
        table.rows(0..table.len).filter(|row| row.cells[1].text.starts_with(label)).filter_map(|row| row.action);
    options.apply(&buttons.chain(&mut rows).next().expect(label));
    page(case, options)
}

#[test]
fn a_servers_flow_moves_to_the_other_candidates_and_then_is_lost() {
    let (case, mut options) = (placed(12, |at| if at < 8 { vec![0, 1] } else { vec![1, 2] }), Options::new());
    assert_eq!(
        stocks(&page(&case, &options), "Servers"),
        ["h0_8098: 4 segments", "h1_8098: 6 segments", "h2_8098: 2 segments"]
    );
    let without_one = click(&case, &mut options, "h1");
    let moved = [
        "h0_8098: 8 segments not safe to stop",
        "h1_8098: 0 segments stopped (what-if)",
        "h2_8098: 4 segments not safe to stop",
    ];
    assert_eq!(stocks(&without_one, "Servers"), moved);
    let without_two = click(&case, &mut options, "h2");
    assert_eq!(stocks(&without_two, "list"), ["List 1: 8 segments 8 at risk", "List 2: 4 segments 4 not served"]);
}

#[test]
fn a_request_sends_what_the_report_says() {
    let (case, mut options) = (placed(7, |at| vec![at % 3, 3]), Options::new().with("selector", "replicaGroup"));
    for request in 0..2 {
        let page = click(&case, &mut options, "Next request");
        assert!(page.sections[0].caption.contains(&format!("request {request} sends")));
        // The selector gives each request one replica id: the first server of each list, then the last.
        assert!(stocks(&page, "Servers").contains(&format!("h3_8098: {} segments", 7 * request)));
    }
}

#[test]
fn stepping_through_the_batches_leaves_the_plan_as_it_is() {
    let (case, mut options) = (placed(4, |at| vec![at % 2, 2 + at % 2]), Options::new());
    let plan =
        |options: &Options| table_in(&page(&case, &options.clone().with("routing.tab", "restart")), "Batches").len;
    let beyond = case.full_report(&options.clone().with("routing.batch", 99)).unwrap();
    assert_ne!(beyond.verdict.tone, segscope::Tone::Good);
    for batch in [1, 2, 1] {
        let page = click(&case, &mut options, "Next restart batch");
        assert!(
            page.sections[0].caption.starts_with(&format!("Batch {batch} of 2")) && page.verdict.starts_with("Safe")
        );
        assert_eq!(
            (stocks(&page, "Servers").iter().filter(|own| own.contains("stopped")).count(), plan(&options)),
            (2, 2)
        );
    }
    let ticket = export::markdown(&case.screen(&Options::new().with("minReplicas", 1)).unwrap());
    assert!(ticket.contains("\n2. h"), "{ticket}");
}

#[test]
fn many_lists_and_servers_are_bundled_and_open_on_a_click() {
    let case = placed(3000, |at| vec![at % 30, 30 + at / 30 % 30]);
    let mut options = Options::new().with("cacheCap", 0);
    let whole = page(&case, &options);
    assert!(
        whole.sections[0].caption.contains("The 900 lists are bundled")
            && whole.sections[0].caption.contains("60 servers are drawn in runs")
    );
    assert_eq!(stocks(&whole, "Segments"), ["Past the cap: 3,000 segments"]);
    assert_eq!((stocks(&whole, "list").len(), stocks(&whole, "Servers").len()), (6, 12));
    assert_eq!(
        stocks(&click(&case, &mut options, "h5_8098 +4"), "Servers")[..2],
        ["h5_8098: 50 segments", "h6_8098: 50 segments"]
    );
    assert_eq!(
        stocks(&click(&case, &mut options, "150 lists"), "list").last().unwrap().split(':').next(),
        Some("110 more lists")
    );
    assert_eq!(stocks(&click(&case, &mut options, "Whole map"), ""), stocks(&whole, ""));
}

#[test]
fn many_tables_open_on_the_cluster_and_a_click_on_a_server_stays_there() {
    let samples = support::cases::samples();
    let pastes =
        &samples.iter().find(|(_, pastes)| pastes.iter().any(|(name, _)| name.ends_with("tables.json"))).unwrap().1;
    let (case, mut options) = (support::cases::open(pastes).unwrap(), Options::new());
    assert_eq!(click(&case, &mut options, "pinot-server-0").sections[0].title, "Map of the cluster");
    assert_eq!(click(&case, &mut options, "clicks").sections[0].title, "Routing map: clicks_REALTIME");
    assert_eq!(stocks(&click(&case, &mut options, "All tables"), "Tables").len(), 4);
}

#[test]
fn a_host_of_several_servers_is_called_that() {
    let case = support::pasted(&[r#"{"OFFLINE": {"t_0": {"Server_a_8098": "ONLINE", "Server_a_8099": "ONLINE"}}}"#]);
    assert!(case.screen(&Options::new().with("down", "a")).unwrap_err().message.contains("host of several"));
}

#[test]
fn the_backlog_names_each_partitions_lag_and_its_consumer() {
    let group = "GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID\n\
                 g t 0 10 900010 900000 c-1 /10.0.0.1 c\ng t 1 10 12 2 c-1 /10.0.0.1 c\n";
    let page = page(&support::pasted(&[group]), &Options::new());
    assert_eq!(stocks(&page, "Partitions"), ["Partition 0: 900,000 behind 900,000 behind", "Partition 1: 2 behind"]);
    assert!(
        stocks(&page, "Sources")[0].ends_with("900,002 behind")
            && stocks(&page, "Consumers")[0].ends_with("2 partitions")
    );
}
