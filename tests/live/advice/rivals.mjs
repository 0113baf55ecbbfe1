// Copies of a table under other configs: the one tuned by hand, and the one of Pinot's recommender.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";

/** A folder that `cluster.sh load` takes, for the table in `source` under another name. */
function copy(source, suffix, change, folder = `${source}_${suffix}`) {
  const [config, schema] = ["table.json", "schema.json"].map((file) =>
    JSON.parse(readFileSync(path.join(source, file))),
  );
  config.tableName = config.segmentsConfig.schemaName = schema.schemaName = path.basename(folder);
  change(config, schema);
  mkdirSync(folder, { recursive: true });
  writeFileSync(path.join(folder, "table.json"), JSON.stringify(config));
  writeFileSync(path.join(folder, "schema.json"), JSON.stringify(schema));
  return folder;
}

/** The servers add the indexes as they load the plain segments. */
export function byHand(source, workload) {
  rmSync(`${source}_hand`, { recursive: true, force: true });
  const folder = copy(source, "hand", workload.tune);
  for (const name of ["segments", "built"]) symlinkSync(path.join(source, name), path.join(folder, name));
  return folder;
}

/** It is told the true cardinalities and weights. Its segments are built anew, so that its sorted column counts. */
export function recommended(source, workload, cluster, ask) {
  const schema = JSON.parse(readFileSync(path.join(source, "schema.json")));
  const metadata = cluster.get(`localhost:9000/tables/${workload.name}/metadata?columns=%2A`);
  for (const field of [...schema.dimensionFieldSpecs, ...schema.metricFieldSpecs, ...schema.dateTimeFieldSpecs]) {
    const isList = field.singleValueField === false;
    const counted = ask(`SELECT DISTINCTCOUNTHLL${isList ? "MV" : ""}(${field.name}) FROM ${workload.name}`);
    field.cardinality = Number(counted.resultTable.rows[0][0]);
    field.numValuesPerEntry = isList ? 2 : 1;
    field.averageLength = Math.round(metadata.columnLengthMap[field.name]) || 50;
    // It knows no other types.
    field.dataType = { JSON: "STRING", TIMESTAMP: "LONG" }[field.dataType] ?? field.dataType;
    if (field.format) field.format = "1:MILLISECONDS:EPOCH";
  }
  const shapes = new Map();
  for (const sql of workload.statements) {
    const shape = sql.replace(/'[^']*'|\b\d+\b/g, "?");
    shapes.set(shape, [shapes.get(shape)?.[0] ?? sql, (shapes.get(shape)?.[1] ?? 0) + 1]);
  }
  const input = {
    schema,
    queriesWithWeights: Object.fromEntries(shapes.values()),
    tableType: "OFFLINE",
    qps: 10,
    latencySLA: 500,
    numRecordsPerPush: metadata.numRows,
    rulesToExecute: { recommendRealtimeProvisioning: false, recommendSegmentSize: false },
  };
  const { indexConfig } = cluster.get(
    "localhost:9000/tables/recommender",
    "-X",
    "PUT",
    "-H",
    "Content-Type: application/json",
    "-d",
    JSON.stringify(input),
  );
  console.log(`Pinot's recommender for ${workload.name}: ${JSON.stringify(indexConfig)}`);
  const { sortedColumn, invertedIndexColumns, rangeIndexColumns, bloomFilterColumns, noDictionaryColumns } =
    indexConfig;
  const mark = createHash("sha1")
    .update(JSON.stringify([sortedColumn, noDictionaryColumns.toSorted()]))
    .digest("hex");
  const folder = copy(source, `recommended${mark.slice(0, 4)}`, (config) => {
    Object.assign(config.tableIndexConfig, {
      invertedIndexColumns,
      rangeIndexColumns,
      bloomFilterColumns,
      noDictionaryColumns,
    });
  });
  const files = existsSync(path.join(folder, "built"))
    ? []
    : readdirSync(source).filter((file) => file.endsWith(".csv"));
  for (const file of files)
    writeFileSync(path.join(folder, file), sortedBy(sortedColumn, readFileSync(path.join(source, file), "utf8")));
  return folder;
}

function sortedBy(column, csv) {
  const [header, ...lines] = csv.trimEnd().split("\r\n");
  const place = header.split(",").indexOf(column);
  const cell = (line) => line.replace(/"[^"]*"/g, "").split(",")[place] ?? "";
  const keyed = lines.map((line) => [/^\d+$/.test(cell(line)) ? Number(cell(line)) : cell(line), line]);
  keyed.sort(([left], [right]) => (left < right ? -1 : Number(left > right)));
  return [header, ...keyed.map(([, line]) => line)].join("\n");
}
