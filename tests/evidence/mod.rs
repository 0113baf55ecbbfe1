//! Green is earned: however the pastes of a fault are mishandled, no gate passes and no verdict is good while the
//! evidence of the fault is in the case, or an output that a good verdict needs is missing.
#![cfg(feature = "views")]

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use segscope::figure::{Block, Paint};
use segscope::share::Paste;
use segscope::{Case, Options, Severity};

use crate::support::{self, cases};

const FAILED_CALLS: [&str; 6] = [
    r#"{"code":401,"error":"HTTP 401 Unauthorized"}"#,
    r#"{"code":500,"error":"java.util.concurrent.TimeoutException"}"#,
    r#"{"error":"Unauthorized"}"#,
    "<html><head><title>502 Bad Gateway</title></head><body><h1>502 Bad Gateway</h1></body></html>\n",
    "curl: (7) Failed to connect to localhost port 9000: Connection refused\n",
    r#"{"OFFLINE":null,"REALTIME":null}"#,
];

/// A case with an error, from which no paste can be left out without losing that error.
#[derive(Clone)]
struct Fault {
    name: String,
    pastes: Vec<Paste>,
}

impl std::fmt::Debug for Fault {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} {:?}", self.name, self.pastes.iter().map(|paste| &paste.0).collect::<Vec<_>>())
    }
}

fn has_error(case: &Case, options: &Options) -> bool {
    case.report(options).unwrap().findings.iter().any(|finding| finding.severity == Severity::Error)
}

fn faults() -> Vec<Fault> {
    let is_faulty = |pastes: &[Paste]| cases::open(pastes).is_ok_and(|case| has_error(&case, &Options::new()));
    let alone = cases::files().into_iter().map(|(name, paste)| (name, vec![paste]));
    let states =
        support::list("captures", "").into_iter().filter(|name| name.contains("ideal") && !name.contains("error-"));
    let pairs = states.filter_map(|ideal| {
        let external = ideal.replace("idealstate", "externalview").replace("ideal", "external");
        support::path(&external)
            .exists()
            .then(|| (ideal.clone(), vec![cases::fixture(&ideal), cases::fixture(&external)]))
    });
    let mut faults = Vec::new();
    for (name, mut pastes) in alone.chain(pairs).chain(cases::groups()).filter(|(_, pastes)| is_faulty(pastes)) {
        for at in (0..pastes.len()).rev() {
            let left_out = pastes.remove(at);
            if !is_faulty(&pastes) {
                pastes.insert(at, left_out);
            }
        }
        faults.push(Fault { name, pastes });
    }
    assert!(faults.len() > 40 && faults.iter().filter(|fault| fault.pastes.len() > 1).count() > 3, "{faults:?}");
    faults
}

#[derive(Clone, Debug)]
enum Mishap {
    Drop(usize),
    FailedCall(usize, &'static str),
    /// Under the same file names, or in a folder of their own.
    HealthyTwin(&'static str),
    Swap(usize, usize),
    /// Keeps so many thousandths.
    Cut(usize, usize),
    Repeat(usize),
    Unlabel,
}

fn mishap() -> impl Strategy<Value = Mishap> {
    let at = || 0..8_usize;
    prop_oneof![
        at().prop_map(Mishap::Drop),
        (at(), prop::sample::select(&FAILED_CALLS[..])).prop_map(|(at, body)| Mishap::FailedCall(at, body)),
        prop::sample::select(&["", "copy/"][..]).prop_map(Mishap::HealthyTwin),
        (at(), at()).prop_map(|(first, second)| Mishap::Swap(first, second)),
        (at(), 1..1000_usize).prop_map(|(at, share)| Mishap::Cut(at, share)),
        at().prop_map(Mishap::Repeat),
        Just(Mishap::Unlabel),
    ]
}

/// The same table as if all were well: its ideal state, or its view without the errors, serves as both states.
fn healthy_twin(fault: &Fault, folder: &str) -> Vec<Paste> {
    let is_state =
        |paste: &&Paste| cases::open(&[(*paste).clone()]).is_ok_and(|case| !case.routing.inputs().states.is_empty());
    let stand_in = || support::text("captures/pinot-routing/healthy-balanced/ideal.json");
    let own =
        fault.pastes.iter().filter(is_state).find(|paste| paste.0.contains("ideal") || paste.0.contains("external"));
    let text = own.map_or_else(stand_in, |paste| String::from_utf8_lossy(&paste.1).replace("ERROR", "ONLINE"));
    ["ideal", "external"].map(|slot| (format!("{folder}{slot}.json"), text.clone().into_bytes())).into()
}

/// The pastes after the mishaps. `None` if nothing of them could tell of the fault or of anything missing.
fn mishandle(fault: &Fault, mishaps: &[Mishap]) -> Option<Vec<Paste>> {
    let (mut pastes, mut twins, mut is_intact) = (fault.pastes.clone(), Vec::new(), true);
    let is_needed =
        |paste: &Paste| fault.pastes.len() == 1 || paste.0.contains("ideal") || paste.0.contains("external");
    for mishap in mishaps {
        let count = Some(pastes.len()).filter(|count| *count > 0)?;
        match *mishap {
            // Nothing shows that an optional output, such as a config, was ever there.
            Mishap::Drop(at) if is_needed(&pastes[at % count]) => drop(pastes.remove(at % count)),
            Mishap::Drop(_) => {}
            Mishap::FailedCall(at, body) => pastes[at % count].1 = body.into(),
            Mishap::HealthyTwin(folder) => twins = healthy_twin(fault, folder),
            Mishap::Swap(first, second) => pastes.swap(first % count, second % count),
            Mishap::Cut(at, share) => {
                let text = &mut pastes[at % count].1;
                text.truncate(text.len() * share / 1000);
                // Text that is cut between two lines, or before the output, is a whole paste of something else.
                is_json(text).then_some(())?;
            }
            Mishap::Repeat(at) => pastes.push(pastes[at % count].clone()),
            Mishap::Unlabel => pastes.iter_mut().enumerate().for_each(|(at, paste)| paste.0 = format!("Paste {at}")),
        }
        is_intact &= !matches!(mishap, Mishap::Drop(_) | Mishap::FailedCall(..) | Mishap::Cut(..));
    }
    // A healthy table beside the remains of another is a healthy table.
    pastes.extend(twins.into_iter().filter(|_| is_intact));
    Some(pastes)
}

fn is_json(text: &[u8]) -> bool {
    text.starts_with(b"{") && !text.trim_ascii_end().ends_with(b"}")
}

/// What is wrong with the answers, if anything. Files are added one by one, or pasted as one terminal session.
fn false_all_clear(pastes: &[Paste], is_one_paste: bool) -> Option<String> {
    let mut case = Case::new();
    let session = |(name, bytes): &Paste| [format!("$ cat {name}\n").as_bytes(), bytes, b"\n"].concat();
    let joined = [("paste".to_owned(), pastes.iter().flat_map(session).collect())];
    let pastes = if is_one_paste && pastes.iter().all(|(_, bytes)| bytes.is_ascii()) { &joined[..] } else { pastes };
    // A refusal is shown as such, and is exit status 2.
    pastes.iter().try_for_each(|(name, bytes)| case.add(name, &bytes[..])).ok()?;
    let views: Vec<_> = segscope::View::ALL.into_iter().filter(|view| case.has_input_for(*view)).collect();
    if !views.is_empty() && !has_error(&case, &Options::new().with("failOn", "error")) {
        return Some("the gate passes".to_owned());
    }
    let cluster = case.routing.cluster(&Options::new());
    let stops =
        cluster.servers.iter().take(2).map(|server| Options::open(segscope::View::Routing).with("down", server));
    [Options::new()].into_iter().chain(stops).find_map(|options| {
        let page = case.screen(&options).unwrap().page;
        let says_safe =
            page.blocks().any(|block| matches!(block, Block::Callout(Paint::Good, text) if text.starts_with("Safe")));
        (page.tone == Paint::Good || says_safe).then(|| format!("{options:?} gives: {}", page.verdict))
    })
}

#[test]
fn no_mishap_turns_a_fault_into_an_all_clear() {
    let setting = |name| std::env::var(name).ok().and_then(|value| value.parse::<u32>().ok());
    let config = Config {
        cases: setting("PROPTEST_CASES").unwrap_or(600),
        rng_seed: RngSeed::Fixed(setting("PROPTEST_RNG_SEED").unwrap_or(14).into()),
        failure_persistence: None,
        ..Config::default()
    };
    let (together, alone): (Vec<_>, Vec<_>) = faults().into_iter().partition(|fault| fault.pastes.len() > 1);
    let fault = prop_oneof![prop::sample::select(together), prop::sample::select(alone)];
    proptest!(config, |(fault in fault, mishaps in prop::collection::vec(mishap(), 1..4), is_one_paste: bool)| {
        if let Some(pastes) = mishandle(&fault, &mishaps) {
            prop_assert_eq!(false_all_clear(&pastes, is_one_paste), None);
        }
    });
}

#[test]
fn a_failed_call_or_a_log_beside_good_outputs_is_never_dropped_silently() {
    let state = support::text("captures/pinot-routing/healthy-balanced/ideal.json");
    let healthy = support::as_both_states(&state, &state);
    assert_eq!(false_all_clear(&[("paste".into(), healthy.clone().into())], false).unwrap(), "the gate passes");
    let logs =
        ["2026-01-01T10:00:00,000 ERROR [main] Helix session expired", "java.lang.IllegalStateException: no PinotFS"];
    for stray in FAILED_CALLS.into_iter().chain(logs) {
        let text = format!("{healthy}\n$ curl $CONTROLLER/liveinstances\n{stray}\n");
        assert_eq!(false_all_clear(&[("paste".into(), text.into())], false), None, "{stray}");
    }
}

#[test]
fn a_refusal_hints_at_the_system_that_the_paste_is_from() {
    let refusal = |text: &str| Case::new().add("paste", text).unwrap_err();
    for (text, call) in [
        ("the druid historical is full", "/druid/coordinator/v1/servers"),
        ("our supervisor is stuck", "/supervisor/"),
        ("kafka is lagging", "kafka-consumer-groups"),
        ("orders_REALTIME is behind", "consumingSegmentsInfo"),
        ("Server_a_8098 is gone", "/externalview"),
        ("it is slow", "EXPLAIN PLAN"),
    ] {
        assert!(refusal(text).hint.unwrap().contains(call), "{text}");
    }
}

#[test]
fn a_case_without_a_finding_says_what_to_paste_next() {
    let mut quiet = 0;
    for (name, paste) in cases::files() {
        let case = cases::open(&[paste]).unwrap();
        let screen = case.screen(&Options::new()).unwrap();
        let next = screen.page.sections.iter().find(|section| section.title == "What to paste next");
        assert_eq!(next.is_some(), screen.findings.is_empty() && !screen.views.is_empty(), "{name}");
        assert!(
            next.iter()
                .flat_map(|next| &next.blocks)
                .all(|block| matches!(block, Block::Code(code) if !code.text.is_empty()))
        );
        quiet += usize::from(next.is_some());
    }
    assert!(quiet > 20);
}

fn tone(case: &Case, options: &Options) -> String {
    support::report(case, options)["verdict"]["tone"].as_str().unwrap().to_owned()
}

#[test]
fn lines_added_in_another_encoding_leave_a_doubt() {
    let state = r#"{"OFFLINE": {"t_0": {"Server_a_1": "ONLINE", "Server_b_1": "ONLINE"}}}"#;
    let both = support::as_both_states(state, state) + &"\n".repeat(5000);
    let added: String = "ERROR OutOfMemoryError\r\n".chars().flat_map(|letter| [letter, '\0']).collect();
    assert_eq!(tone(&support::pasted(&[&both]), &Options::new()), "good");
    assert_eq!(tone(&support::pasted(&[&(both + &added)]), &Options::new()), "neutral");
}

#[test]
fn another_selector_than_the_configs_is_a_what_if() {
    let state = r#"{"OFFLINE": {"t_0": {"Server_a_1": "ONLINE", "Server_b_1": "ONLINE"}}}"#;
    let config = r#"{"tableName": "orders_OFFLINE", "tableType": "OFFLINE", "segmentsConfig": {}, "routing": {}}"#;
    let case = support::pasted(&[&support::as_both_states(state, state), config]);
    let with = |selector| tone(&case, &Options::new().with("selector", selector));
    assert_eq!(["balanced", "replicaGroup"].map(with), ["good", "neutral"]);

    // The older builder name stands for `replicaGroup`.
    let older =
        config.replace(r#""routing": {}"#, r#""routing": {"routingTableBuilderName": "PartitionAwareOffline"}"#);
    let case = support::pasted(&[&support::as_both_states(state, state), &older]);
    let with = |selector| tone(&case, &Options::new().with("selector", selector));
    assert_eq!(["balanced", "replicaGroup"].map(with), ["neutral", "good"]);
}

#[test]
fn the_counts_of_an_explain_are_no_healthy_run() {
    let mut run = support::json("captures/pinot-plans/sse/no-scan.json");
    run.as_object_mut().unwrap().remove("resultTable");
    assert_eq!(tone(&support::pasted(&[&run.to_string()]), &Options::new()), "neutral");
}
