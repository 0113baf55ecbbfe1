//! What Druid 37's own classes answered.

use segscope::Options;
use serde_json::Value;

use super::{assert_close, capture, items, number, support, tiers};

#[test]
fn costs_choices_and_budgets_equal_druids() {
    for file in support::list("captures/druid", ".costs.json") {
        let (druid, case) = (support::json(&file), support::case(&[&file.replace(".costs", "")]));
        // Druid's coordinates for eternity are about a second apart.
        let tolerance = if file.contains("eternity") { 2e-4 } else { 1e-9 };
        for expected in items(&druid["place"]) {
            let tiers = tiers(&case, &Options::new().with("place", expected["segment"].as_str().unwrap()));
            let tier = tiers.iter().find(|tier| tier["name"] == expected["tier"]).unwrap();
            let (choices, held_by) = (&tier["choices"], items(&expected["heldBy"]));
            assert_close(number(&choices["selfCost"]), number(&expected["selfCost"]), 1e-9);
            assert_eq!(choices["roundRobin"], expected["roundRobin"]);
            for (strategy, key, expected) in [(0, "cost", expected), (1, "diskNormalized", &expected["diskNormalized"])]
            {
                assert_eq!(items(&tier["placement"]).len(), expected["costs"].as_object().unwrap().len());
                for offer in items(&tier["placement"]) {
                    match &expected["costs"][offer["server"].as_str().unwrap()] {
                        Value::Null => assert_eq!(offer[key], Value::Null),
                        cost => assert_close(number(&offer[key]), number(cost), tolerance),
                    }
                }
                let ours = &choices["strategies"][strategy];
                let load = load_among_eligible(expected, held_by);
                let moved = items(&ours["moves"]).iter().find(|made| made["from"] == expected["moveFrom"]).unwrap();
                for (ours, druid) in [(&ours["load"], &load), (moved, &expected["moveTo"])] {
                    let ends_on = if druid.is_null() { &ours["from"] } else { druid };
                    // Rounding decides a tie of equal sums. A tie at zero has no rounding.
                    let is_rounded =
                        items(&ours["tied"]).contains(ends_on) && expected["costs"][ends_on.as_str().unwrap()] != 0;
                    assert!(ours["to"] == *druid || is_rounded, "{file}: {ours} but Druid: {expected}");
                }
            }
        }
        for (tier, expected) in tiers(&case, &Options::new()).iter().zip(items(&druid["budgets"])) {
            ["cap", "skew", "examined"].iter().for_each(|key| assert_eq!(tier["budget"][key], expected[key], "{file}"));
        }
    }
}

/// The captures offered the strategy every server, where the coordinator offers only eligible ones. It sorts only its
/// first entry, so when a holder was cheapest the captured `load` is arbitrary and Druid's costs must say which it is.
fn load_among_eligible(answer: &Value, held_by: &[Value]) -> Value {
    let costs = answer["costs"].as_object().unwrap();
    let cheaper = |(server, cost): &(&String, &Value)| {
        let captured = answer["load"].as_str().and_then(|server| costs[server].as_f64());
        cost.is_number() && cost.as_f64() < captured && !held_by.contains(&server.as_str().into())
    };
    let cheapest = costs.iter().filter(cheaper).min_by(|left, right| number(left.1).total_cmp(&number(right.1)));
    cheapest.map_or(answer["load"].clone(), |(server, _)| server.as_str().into())
}

#[test]
fn each_capture_gets_its_findings() {
    for (name, expected) in [
        ("balanced-daily", &[][..]),
        ("far-apart", &[]),
        ("mixed-granularity", &[]),
        ("odd-names", &[]),
        ("eternity", &["info eternity-dominates-cost"]),
        ("piled-datasource", &["warning piled-datasource", "info segments-need-compaction"]),
        (
            "two-tiers-nearly-full",
            &[
                "warning moves-onto-full-server",
                "warning piled-datasource",
                "warning piled-datasource",
                "warning empty-server",
            ],
        ),
    ] {
        assert_eq!(support::findings(&capture(name)), expected, "{name}");
    }
}

#[test]
fn the_newest_formula_penalises_fuller_disks() {
    let id = "trades_2025-02-13T00:00:00.000Z_2025-02-14T00:00:00.000Z_2025-02-14T01:22:10.019Z_2";
    let hot = &tiers(&capture("two-tiers-nearly-full"), &Options::new().with("place", id))[1];
    let fullness =
        |server: usize| number(&hot["servers"][server]["usedBytes"]) / number(&hot["servers"][server]["maxBytes"]);
    let weight = |server: usize| {
        number(&hot["placement"][server]["diskNormalizedNewest"]) / number(&hot["placement"][server]["cost"])
    };
    // hot-3 is the emptiest, and hot-1 within 5 points of it. hot-2 holds the segment, so it would gain nothing.
    assert_eq!([weight(2), weight(0)], [1.0; 2]);
    let bytes = number(&hot["servers"][2]["maxBytes"]);
    let size = items(&support::json("captures/druid/two-tiers-nearly-full.json"))
        .iter()
        .find(|row| row["kind"] == "S" && row["item"] == id)
        .map(|row| number(&row["n"]));
    assert_close(weight(1), ((fullness(1) - fullness(2) - size.unwrap() / bytes - 0.05) / 0.05).exp(), 1e-9);
    // The penalty multiplies, so a cost of zero still wins on a full disk.
    assert_eq!(hot["choices"]["strategies"][2]["load"]["to"], "hot-5:8283");
}
