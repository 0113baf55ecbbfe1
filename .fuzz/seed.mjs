// `node .fuzz/seed.mjs`: fills corpus/ with a small sample of every reader, and words.dict with the readers' words.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { DAMAGE } from "../benches/growth/damage.mjs";
import { OUTPUTS } from "../benches/growth/outputs.mjs";

const LARGEST = 8192;
const ZIP = `import sys, zipfile
with zipfile.ZipFile(sys.stdout.buffer, "w", zipfile.ZIP_DEFLATED) as archive:
    for name in sys.argv[1:]: archive.write(name)`;
const SEPARATOR = "\x1e";
/** For each view, the options that no click sets. A tab parts the items of a list. */
const OPTIONS = [
  [
    /BROKER_REDUCE|stageStats|requestId=/,
    "merge=true verbose=true",
    "compare=true compare.before=1 compare.after=0",
    "plan.query=0 plan.variant=1 plan.highlight=city1 plan.overlay=true",
    "plan.log.range=1577836800000..1577836900000 plan.log.entry=1",
  ],
  [
    /"ONLINE"/,
    "down=Server_pinot-1_8098\tpinot-2 crashed=pinot-0 minReplicas=1 cacheCap=2",
    "requestId=7 selector=strictReplicaGroup numReplicaGroupsToQuery=2 useFixedReplica=true table=orders",
    "requestId=3 from=0 to=86400000 partition=0\t1 asOf=latest newSegmentSeconds=300",
    "routing.swap=orders_OFFLINE anonymised=true anonymised.replicas=orders routing.tab=restart",
  ],
  [
    /hist-1/,
    "moves=5 runs=3 seed=2 threads=2 period=60 maxSegmentsToMove=4",
    "addServers=2 remove=hist-1:8083 decommission=hist-0:8083 strategy=diskNormalized tier=hot0",
    "place=trades0_2020-01-01T00:00:00.000Z_2020-01-02T00:00:00.000Z_2020-01-01T00:00:00.000Z",
    "balance.range=1577836800000..1578836800000 balance.measure=imbalance",
  ],
  [
    /refunds|ConsumingInfo/,
    "interval=60 ingestion.partition=0",
    "ingestion.tab=explain ingestion.model=schedule capacity=900 rate=50 cycle=300 overhead=2 horizon=3600",
  ],
  [
    /^$/,
    "view=ingestion ingestion.tab=explain ingestion.model=schedule backlog=1800:1000,0:0:stopped capacity=9000 cycle=300 overhead=1 horizon=7200",
    "view=ingestion ingestion.tab=explain ingestion.model=retry outage=180 attempt=1 jitter=0.5 replicas=3 validation=3600 flush=60 segmentDuration=3600 partitions=32 interrupt=offload interruptAt=60 situation=recreate pinot=1.4",
  ],
];

process.chdir(path.join(import.meta.dirname, ".."));
const read = (file) => readFileSync(file, "utf8");
const find = (folder, pattern) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => pattern.test(name))
    .map((name) => path.join(folder, name));
const joined = (pastes) => pastes.map(([name, text]) => `${name}:\n${text}`).join(SEPARATOR);
const packed = (text) => (/^[{[]/.test(text) ? text.replace(/\n\s*/g, "") : text);

const generated = [...OUTPUTS, ...DAMAGE].map(({ make }) => make(8));
const files = find("tests/fixtures", /\.(json|txt|log|csv)$/).map((file) => {
  const besides = /external|consuming/.test(file) ? ["ideal.json", "table-config.json"] : [];
  const stem = file.replace(/\.json$/, "");
  const group = [`${stem}.sql`, ...besides.map((name) => path.join(path.dirname(file), name))].filter(existsSync);
  return joined([...group, file].map((name) => [path.basename(name).slice(0, 16), packed(read(name))]));
});
const cases = generated.map((made) => (made.constructor === Object ? joined(Object.entries(made)) : made));
const links = ["", ...cases].flatMap((text) =>
  OPTIONS.filter(([pattern]) => pattern.test(text)).flatMap(([, ...sets]) =>
    sets.map((set) => `${set.replaceAll(" ", "\n")}\n${SEPARATOR}${text}`),
  ),
);

const table = ["config.json", "schema.json", "table-metadata.json"];
const workload = "tests/fixtures/captures/pinot-live/00-log";
const shapes = new Map(
  read(`${workload}/broker.log`)
    .split("\n")
    .map((line) => [line.split("query=")[1]?.slice(0, 70), line]),
);
const tar = (...flags) => execFileSync("tar", [...flags, "-b1", "-C", workload, ...table.slice(0, 2)]);
const zip = () => execFileSync("python3", ["-c", ZIP, ...table.slice(0, 2)], { cwd: workload });

// The last three narrow the target `paste` to one parser.
const corpora = {
  paste: [...cases, ...files],
  link: [...links, read("tests/fixtures/links/v1.txt")],
  logs: files.filter((seed) => /WARN|ERROR|Exception|sqlQuery|Need to move/.test(seed)),
  archives: [tar("-c"), tar("-cz"), zip()],
  sql: [...shapes.values()].map((line) =>
    [...table.map((name) => packed(read(`${workload}/${name}`))), line].join(SEPARATOR),
  ),
};
for (const [target, seeds] of Object.entries(corpora)) {
  mkdirSync(`.fuzz/corpus/${target}`, { recursive: true });
  for (const [at, seed] of seeds.entries()) writeFileSync(`.fuzz/corpus/${target}/seed-${at}`, seed.slice(0, LARGEST));
}

// Without a sanitizer, libFuzzer does not see what strings are compared with.
const code = find("src", /\.rs$/).map((file) => read(file).split("#[cfg(test)]")[0]);
const words = new Set(code.flatMap((text) => text.match(/"[\w.=:-]{3,50}"/g) ?? []));
writeFileSync(".fuzz/corpus/words.dict", `${read(".fuzz/paste.dict")}${[...words].join("\n")}\n`);
