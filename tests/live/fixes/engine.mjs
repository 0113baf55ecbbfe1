// Each kind of change in Pinot 1.5.1's own validation, reload and single-stage engine, on two segments.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { root } from "../../../scripts/shell.mjs";
import {
  counted,
  explained,
  operators,
  oracle,
  printed,
  rows,
  save,
  segscope,
  shapes,
  TIME_TESTS,
  table,
} from "./common.mjs";

const work = path.join(root, "target/live/engine");
/** What each change promises: an operator that the plan then has. A bloom filter or a pruner shows only in a server. */
const PROMISES = [
  [/^Inverted|with its inverted index/, /^FILTER_(INVERTED|SORTED)_INDEX|^FAST_FILTERED_COUNT/],
  [/^Range|with its range index/, /^FILTER_(RANGE|SORTED)_INDEX/],
  [/^JSON/, /^FILTER_JSON_INDEX/],
  [/^Text/, /^FILTER_TEXT_INDEX/],
  [/^H3/, /^FILTER_H3_INDEX/],
  [/^Star-tree|star-trees$/, /^FILTER_STARTREE_INDEX/],
  [/^New column/, /_(datetrunc|lower|length|todatetime|trim)/],
];
/** Beyond the 22 shapes: every other form of rewrite and change. The segments hold 2024-06-10 and 2024-06-11. */
const MORE = [
  // 1.5.1 turns a test of DATETRUNC into a range by itself.
  ...TIME_TESTS.filter((sql) => !sql.includes("DATETRUNC")),
  counted("ToDateTime(ts, 'HH') = '07'"),
  counted("LENGTH(email) > 21"),
  counted("TRIM(city) = 'US-city-3'"),
  counted("REGEXP_LIKE(sku, '^SKU-123')"),
  counted("REGEXP_LIKE(sku, '23.5')"),
  counted("sku LIKE 'sku-123%'"),
  counted("JSON_EXTRACT_SCALAR(attrs, '$.device.os', 'STRING', 'none') IN ('api', 'ios')"),
  "SELECT status, COUNT(DISTINCT merchantId), MINMAXRANGE(quantity) FROM orders GROUP BY status ORDER BY status",
].map((sql, index) => [`more-${index + 1}`, sql]);

export async function checkEngine() {
  const engine = start();
  try {
    const orders = engine.table("orders", /06-1[01]$/);
    await engine.load(orders);
    // The shapes' own customer has no order in these segments.
    const [[customer]] = rows(await engine.ask("SELECT customerId FROM orders LIMIT 1"));
    for (const [name, sql] of [...shapes, ...MORE]) await check(engine, orders, name, sql.replace("4711", customer));

    const tree = { dimensionsSplitOrder: ["country"], functionColumnPairs: ["SUM__quantity"] };
    const unbuilt = structuredClone(orders);
    unbuilt.config.tableIndexConfig.starTreeIndexConfigs = [tree];
    await check(
      engine,
      unbuilt,
      "unbuilt",
      "SELECT country, SUM(quantity) FROM orders GROUP BY country ORDER BY country",
    );

    const places = engine.table("places", /all/);
    await check(
      engine,
      places,
      "geo",
      "SELECT COUNT(*) FROM places WHERE ST_DISTANCE(point, ST_Point(10, 50, 1)) < 50000",
    );
    // These come from outputs that 1.5.1's engine alone cannot give.
    const fixture = (name) => path.join(root, "tests/fixtures/fixes", name);
    await apply(engine, orders, "merge", counted("quantity > 0"), [
      fixture("small-segments.run.json"),
      "--with",
      "merge",
    ]);
    const capture = (name) => path.join(root, "tests/fixtures/captures/pinot-live/20-null-coupon", name);
    const nulls = [capture("before.explain.json"), capture("before.sql"), "--with", "nulls"];
    await apply(engine, orders, "nulls", counted("quantity > 0"), nulls);
    await apply(engine, orders, "time", counted("quantity > 0"), [fixture("unpruned.txt")]);
    const partitioned = structuredClone(orders);
    const columnPartitionMap = { customerId: { functionName: "Murmur", numPartitions: 8 } };
    partitioned.config.tableIndexConfig.segmentPartitionConfig = { columnPartitionMap };
    await apply(engine, partitioned, "partition", counted("quantity > 0"), [fixture("lookup.txt")]);
  } finally {
    engine.stop();
  }
}

async function check(engine, own, name, sql) {
  await engine.load(own);
  const [run, plan] = [await engine.ask(sql), await engine.ask(explained(sql))];
  // Advice goes by size, so the two segments stand for the table's 24.
  const grown = (response) => {
    const figures = ["numDocsScanned", "numEntriesScannedInFilter", "totalDocs"];
    return { ...response, ...Object.fromEntries(figures.map((key) => [key, response[key] * 12])) };
  };
  const files = save(name, { "query.sql": sql, "query.explain.json": grown(plan), "query.run.json": grown(run) });
  const { fix, after } = await apply(engine, own, name, sql, files);
  if (!fix.label || fix.label.startsWith("exact")) assert.deepEqual(rows(after), rows(run), name);
  assert(!name.startsWith("more") || fix.sql || fix.changes.length > 0, `${name} got no fix`);
}

/** Loads the config and schema of the report, and runs the printed statement. */
async function apply(engine, own, name, sql, pastes) {
  const table = save(`${name}-table`, { "config.json": own.config, "schema.json": own.schema });
  const args = [...pastes, ...table, "--release", "1.5.1"];
  const fix = printed(args);
  const [made] = JSON.parse(execFileSync(segscope, ["fix", "--json", ...args])).fixes;
  assert(made || pastes.every((file) => file.includes("query.")), `${name} got no change`);
  await engine.load(made ? { ...own, config: made.config, schema: made.schema } : own);
  const plan = operators(await engine.ask(explained(fix.sql ?? sql)));
  for (const change of fix.changes) {
    const [, promised] = PROMISES.find(([title]) => title.test(change)) ?? [];
    assert(!promised || plan.some((operator) => promised.test(operator)), `${name}: ${change} gave ${plan.join(" ")}`);
  }
  assert(!fix.sql || !plan.some((operator) => operator.startsWith("FILTER_EXPRESSION")), `${name}: ${plan.join(" ")}`);
  console.log(
    `${name}: ${[...fix.changes, ...(fix.sql ? [`${fix.sql} (${fix.label})`] : [])].join("; ") || "nothing to do"}`,
  );
  return { fix, after: await engine.ask(fix.sql ?? sql) };
}

function start() {
  const run = (command, args) => execFileSync(command, args, { env: { ...process.env, WORK: work }, stdio: "inherit" });
  const [source, list] = [path.join(oracle, "engine-1.5.1"), path.join(work, "classpath-1.5.1")];
  mkdirSync(work, { recursive: true });
  run(path.join(oracle, "cluster.sh"), ["prepare"]);
  const goal = "org.apache.maven.plugins:maven-dependency-plugin:2.8:build-classpath";
  const settings = path.join(oracle, "../settings.xml");
  run("mvn", ["-B", "-q", "-s", settings, "-f", path.join(source, "pom.xml"), goal, `-Dmdep.outputFile=${list}`]);
  const opens = ["java.nio", "sun.nio.ch", "java.lang", "java.util", "jdk.internal.misc", "jdk.internal.ref"];
  const flags = [...opens.map((name) => `--add-opens=java.base/${name}=ALL-UNNAMED`), "-Duser.timezone=UTC"];
  const classes = ["-cp", readFileSync(list, "utf8").trim(), path.join(source, "Engine.java")];
  const java = spawn("java", [...flags, "-XX:TieredStopAtLevel=1", ...classes], { stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface(java.stdout)[Symbol.asyncIterator]();
  const ask = async (line) => {
    java.stdin.write(`${line.replaceAll("\n", " ")}\n`);
    for (let answer = await lines.next(); !answer.done; answer = await lines.next()) {
      if (!answer.value.startsWith("= ")) continue;
      const response = JSON.parse(answer.value.slice(2));
      assert(!response.failure && !response.exceptions?.length, `${line}: ${answer.value}`);
      return response;
    }
    throw new Error("The engine ended");
  };
  let loaded;
  return {
    ask,
    stop: () => java.stdin.end(),
    table(name, wanted) {
      const folder = table(name);
      run(path.join(oracle, "cluster.sh"), ["build", folder]);
      const [read, built] = [
        (file) => JSON.parse(readFileSync(path.join(folder, file))),
        path.join(folder, "segments/built"),
      ];
      const segments = readdirSync(built).filter((segment) => wanted.test(segment));
      return {
        config: read("table.json"),
        schema: read("schema.json"),
        segments: segments.map((own) => path.join(built, own)),
      };
    },
    async load(own) {
      if (JSON.stringify(own) === loaded) return;
      const files = save("loaded", { "config.json": own.config, "schema.json": own.schema });
      await ask(["load", ...files, ...own.segments].join("\t"));
      loaded = JSON.stringify(own);
    },
  };
}
