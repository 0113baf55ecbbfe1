#!/usr/bin/env python3
"""Writes an invented table of tracing spans (schema, config, one CSV for each six hours) into DIR. Seeded. Usage: spans.py DIR"""
import csv, itertools, json, pathlib, random, sys

SEGMENTS, ROWS, START, SPAN = 12, 100_000, 1_735_689_600_000, 6 * 3_600_000  # from 2025-01-01 UTC
out = pathlib.Path(sys.argv[1]); out.mkdir(parents=True, exist_ok=True)
field = lambda name, kind, **more: {"name": name, "dataType": kind, **more}
(out / "schema.json").write_text(json.dumps({
    "schemaName": "spans",
    "dimensionFieldSpecs": [field(n, "STRING") for n in "trace_id service operation host region path method".split()]
    + [field("tenant", "INT"), field("code", "INT")],
    "metricFieldSpecs": [field("duration_us", "LONG"), field("bytes_out", "INT")],
    "dateTimeFieldSpecs": [field("start_ms", "LONG", format="1:MILLISECONDS:EPOCH", granularity="1:MILLISECONDS")]}, indent=1))
(out / "table.json").write_text(json.dumps({
    "tableName": "spans", "tableType": "OFFLINE", "tenants": {}, "metadata": {},
    "segmentsConfig": {"schemaName": "spans", "timeColumnName": "start_ms", "replication": "1"},
    "tableIndexConfig": {"loadMode": "MMAP", "invertedIndexColumns": ["region", "method"], "noDictionaryColumns": ["trace_id", "duration_us"]}}, indent=1))

r = random.Random(11)
draw = lambda values, weights=None: r.choices(values, cum_weights=weights or list(itertools.accumulate(1 / (i + 1) for i in range(len(values)))), k=ROWS)
for segment in range(SEGMENTS):
    columns = zip(draw(range(40)), draw(range(12)), draw(range(5000)), draw(["us-east", "us-west", "eu", "apac"]),
                  draw([200, 204, 304, 404, 429, 500, 503], [880, 920, 960, 985, 992, 998, 1000]), draw(["GET", "POST", "PUT", "DELETE"]))
    with open(out / f"{segment:02}.csv", "w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow("trace_id service operation host region path method tenant code duration_us bytes_out start_ms".split())
        for i, (service, operation, tenant, region, code, method) in enumerate(columns):
            # Spans arrive out of order, so no column is sorted.
            rows.writerow([f"t{(segment * ROWS + i) // 8 * 2654435761 % 2**32:08x}", f"svc-{service}", f"op-{service}-{operation}",
                           f"node-{r.randrange(600)}", region, f"/api/v{r.randrange(1, 4)}/{r.choice(['users', 'carts', 'items', 'search', 'login'])}/{r.randrange(200)}",
                           method, tenant, code, int(r.lognormvariate(9, 1.3)), int(r.lognormvariate(7, 1)), START + segment * SPAN + r.randrange(SPAN)])
