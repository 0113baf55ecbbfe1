use segscope::Options;

use super::{advice, chosen, line, scanning, with_table};

#[test]
fn a_filter_is_understood_however_it_is_written() {
    for (filter, expected) in [
        ("7 = o.CUSTOMERID OPTION(timeoutMs=5)", "inverted:customerId"),
        ("(1 = 1 AND (\"customerId\" IN (1, -2))) LIMIT 5, 10;", "inverted:customerId"),
        ("customerId = 1 OR customerId = 2 /* or more */", "inverted:customerId"),
        ("latencyMs > 10 * 60 AND latencyMs <= 9000", "range:latencyMs"),
        ("sku LIKE '12%'", "rewrite:sku"),
        ("TRIM(sku) = 'it''s'", "column:sku_trim"),
        ("json_extract_scalar(attrs, '$.a', 'STRING') IN ('x', 'y')", "json:attrs"),
        // No rewrite would use a JSON index, and no index serves two columns.
        ("JSON_EXTRACT_SCALAR(attrs, '$.a', 'INT') > 3", ""),
        ("latencyMs > quantity", ""),
        ("$segmentName = 'a'", ""),
        ("unknown = 1", ""),
        ("customerId IN (SELECT id FROM customers WHERE tier = 'gold')", ""),
        ("customerId = ", ""),
    ] {
        let log = scanning(&[&format!("SET timeoutMs = 9; SELECT COUNT(*) FROM orders o WHERE {filter}")]);
        assert_eq!(chosen(&with_table(&log), &Options::new()).join(" "), expected, "{filter}");
    }
}

#[test]
fn a_star_tree_is_proposed_only_if_it_holds_every_aggregation() {
    for (items, expected) in [
        (
            "country AS c, ROUND(SUM(amount) / COUNT(orderId)) FROM orders GROUP BY c HAVING MAX(quantity) > 1",
            "`SUM__amount`, `COUNT__*` and `MAX__quantity`",
        ),
        (
            "country, COUNT(DISTINCT merchantId) FROM orders GROUP BY 1",
            "`DISTINCTCOUNTBITMAP__merchantId`, and a rewrite",
        ),
        ("country, COUNT(*), KURTOSIS(amount) FROM orders GROUP BY 1", ""),
        ("country, SUM(amount * quantity) FROM orders GROUP BY 1", ""),
        ("country, SUM(amount) FILTER (WHERE status = 'x') FROM orders GROUP BY 1", ""),
        ("country, SUM(CASE WHEN quantity > 1 THEN 1 END) FROM orders GROUP BY 1", ""),
        ("customerId, SUM(amount) FROM orders GROUP BY 1", ""),
    ] {
        let log: String =
            (0..5).map(|id| line(id, 300, [1_560_000, 0, 4_680_000], &format!("SELECT {items}"))).collect();
        let titles: String =
            advice(&with_table(&log), &Options::new()).iter().map(|own| own["title"].as_str().unwrap()).collect();
        assert_eq!(titles.strip_prefix("Star-tree on `country`, with ").unwrap_or(&titles), expected, "{items}");
    }
}

#[test]
fn no_statement_overflows_the_stack() {
    for count in [10, 300, 740, 100_000] {
        let filters = [
            format!("{}a{} = 1", "f(".repeat(count), ")".repeat(count)),
            format!("{}a = 1{}", "(".repeat(count), ")".repeat(count)),
            format!("a{} = 1", " + 1".repeat(count)),
            format!("{}a", "NOT ".repeat(count)),
            format!("a = 1{}", " OR b = 2".repeat(count)),
            format!("a{}", " IS NULL".repeat(count)),
            format!("CAST(a AS {}INT{}) = 1", "ARRAY<".repeat(count), " >".repeat(count)),
            format!("{}1{} = a", "CASE WHEN a THEN ".repeat(count), " END".repeat(count)),
        ];
        for filter in filters {
            let case = with_table(&line(1, 200, [5, 1_560_000, 5], &format!("SELECT 1 FROM orders WHERE {filter}")));
            assert!(advice(&case, &Options::new()).len() <= 3);
        }
    }
}

#[test]
fn a_statement_that_the_broker_cut_is_not_rewritten() {
    // 100 characters each.
    let padded = |column: &str| format!("SELECT {column:56} FROM orders WHERE LOWER(email) = 'a'");
    assert_eq!(chosen(&with_table(&scanning(&[&padded("sku"), &padded("city")])), &Options::new()), [""; 0]);
    assert_eq!(chosen(&with_table(&scanning(&[&padded("sku")])), &Options::new()), ["column:email_lower"]);
}

#[test]
fn like_is_a_range_unasked_only_without_letters() {
    let old = scanning(&["SELECT COUNT(*) FROM orders WHERE sku LIKE 'ab%'"]);
    let new = with_table(&old.replace("groupLimitReached", "groupsTrimmed=false,groupLimitReached"));
    assert_eq!(chosen(&with_table(&old), &Options::new()), [""; 0]);
    assert_eq!(chosen(&with_table(&old.replace("ab%", "12%")), &Options::new()), ["rewrite:sku"]);
    assert_eq!(chosen(&new, &Options::new()), [""; 0]);
    assert_eq!(chosen(&new, &Options::new().with("release", "1.4")), [""; 0]);
    assert_eq!(chosen(&new, &Options::new().with("release", "1.5.1")), ["ifst:sku"]);
}

#[test]
fn a_new_column_is_not_ticked_where_it_would_break_a_query_or_a_range_would_do() {
    let lower = "SELECT 1 FROM orders WHERE LOWER(email) = 'a'";
    for log in [
        &[lower, "SELECT * FROM orders UNION ALL SELECT * FROM old"][..],
        &["SELECT 1 FROM orders WHERE YEAR(ts) IN (2022, 2023)"],
    ] {
        let case = with_table(&scanning(log));
        assert_eq!(
            (&advice(&case, &Options::new())[0]["kind"], chosen(&case, &Options::new())),
            (&"column".into(), vec![])
        );
    }
}
