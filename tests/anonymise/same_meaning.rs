//! Findings and figures are the same before and after.

use segscope::Options;
use segscope::share::{Paste, anonymise, decode, encode};

use super::{difference, files, fixture, groups, open, report, samples};

fn check(cases: impl IntoIterator<Item = (String, Vec<Paste>)>, options: &Options, least: usize) {
    let outcomes: Vec<_> = cases.into_iter().map(|(name, pastes)| (name, difference(&pastes, options))).collect();
    assert!(outcomes.len() >= least, "only {} cases", outcomes.len());
    let changed = outcomes.iter().filter_map(|(name, difference)| Some(format!("{name}: {}", difference.as_ref()?)));
    let changed: Vec<String> = changed.collect();
    assert!(changed.is_empty(), "{}", changed.join("\n"));
}

#[test]
fn every_file_alone() {
    check(files().into_iter().map(|(name, paste)| (name, vec![paste])), &Options::new(), 350);
}

#[test]
fn every_group_and_sample() {
    check(groups(), &Options::new().with("verbose", true), 100);
}

#[test]
fn options_name_the_same_things() {
    let states =
        ["ideal", "external"].map(|name| fixture(&format!("captures/pinot-routing/healthy-balanced/{name}.json")));
    let server = report(&states, &Options::new())["routing"][0]["servers"][1]["name"].as_str().unwrap().to_owned();
    let host = server.split('_').nth(1).unwrap();
    for down in [&server, host] {
        assert_eq!(difference(&states, &Options::new().with("down", down).with("selector", "replicaGroup")), None);
    }

    let placement = [fixture("../../www/samples/balance/uneven-disks.csv")];
    let text = String::from_utf8(placement[0].1.clone()).unwrap();
    let row: Vec<&str> = text.lines().find(|line| line.starts_with("R,")).unwrap().split(',').collect();
    for options in [Options::new().with("place", row[2]), Options::new().with("decommission", row[1]).with("moves", 5)]
    {
        assert_eq!(difference(&placement, &options), None);
    }
}

#[test]
fn a_link_carries_the_anonymised_case_unchanged() {
    for (title, pastes) in samples() {
        let anonymised = anonymise(&pastes, &Options::new()).unwrap();
        assert!(decode(&encode(&anonymised.0, &anonymised.1).unwrap()).unwrap() == anonymised, "{title}");
    }
}

#[test]
fn a_selection_stays_on_the_same_thing() {
    let focuses = |pastes: &[Paste], options: &Options| {
        let findings = open(pastes).unwrap().report(options).unwrap().findings;
        findings.into_iter().map(|finding| finding.focus).collect::<Vec<_>>()
    };
    let pasted = files().into_iter().filter(|(name, _)| name.starts_with("pastes"));
    let (mut checked, mut changed) = (0, Vec::new());
    for (title, pastes) in samples().into_iter().chain(pasted.map(|(name, paste)| (name, vec![paste]))) {
        for (at, focus) in focuses(&pastes, &Options::new()).iter().enumerate().take(2) {
            let (aliased, options) = anonymise(&pastes, focus).unwrap();
            let expected = &focuses(&aliased, &options)[at];
            let lost = expected.iter().filter(|(key, value)| options.get(key) != Some(value));
            changed.extend(lost.map(|(key, value)| format!("{title}: {key} is {:?}, not {value}", options.get(key))));
            checked += expected.iter().count();
        }
    }
    assert!(changed.is_empty() && checked > 20, "{checked} checked\n{}", changed.join("\n"));
}

#[test]
fn a_cut_paste_is_not_good_under_aliases_alone() {
    let mut doubted = 0;
    for name in ["formats/placement.csv", "faults/advice/12-live-store.txt"] {
        let text = super::support::text(name);
        for length in (1..text.len().min(900)).filter(|length| text.is_char_boundary(*length)) {
            let pastes = super::pasted(&[&text[..length]]);
            let Ok(case) = super::open(&pastes) else { continue };
            let tone = |options: &Options| case.full_report(options).map(|report| report.verdict.tone);
            if tone(&Options::new()).unwrap() != segscope::Tone::Good
                && super::anonymise(&pastes, &Options::new()).is_ok()
            {
                doubted += 1;
                assert_ne!(
                    tone(&Options::new().with("anonymise", true)).unwrap(),
                    segscope::Tone::Good,
                    "{name} at {length}"
                );
                assert_ne!(
                    super::anonymised_report(&pastes, &Options::new())["verdict"]["tone"],
                    "good",
                    "{name} at {length}"
                );
            }
        }
    }
    assert!(doubted > 100);
}
