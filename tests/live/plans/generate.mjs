// A table whose segments differ in size, values, order and indexes, and queries over it.

import { writeFileSync } from "node:fs";
import path from "node:path";

// Some values hold words that the broker looks for in a row, or lie outside the Basic Multilingual Plane.
const WORDS = {
  city: ["Lyon", "Oslo", "Riga", "Zürich", "東京", "O'Fallon"],
  status: ["NEW", "PAID", "COMBINED", "FILTER_EMPTY", "FILTER_MATCH_ENTIRE_SEGMENT", "🎁"],
  channel: ["app", "web", "a|b", ":)"],
};
const NUMBERS = { day: 16, quantity: 12, amount: 400 };
const COLUMNS = [...Object.keys(WORDS), ...Object.keys(NUMBERS)];

// Each config holds for the next three segments.
const INDEXES = [
  {},
  { invertedIndexColumns: ["city", "status"] },
  { invertedIndexColumns: ["channel", "quantity"], rangeIndexColumns: ["amount"], bloomFilterColumns: ["city"] },
  { invertedIndexColumns: ["city"], rangeIndexColumns: ["quantity", "day"] },
  {
    starTreeIndexConfigs: [
      { dimensionsSplitOrder: ["city", "status"], functionColumnPairs: ["SUM__amount", "COUNT__*"], maxLeafRecords: 2 },
    ],
  },
];

/** Writes the files that the cluster applies in name order. */
export function writeTable(folder, random) {
  let written = 0;
  const write = (ending, text) => writeFileSync(path.join(folder, `${100 + written++}${ending}`), text);
  const dimensionFieldSpecs = COLUMNS.map((name) => ({ name, dataType: name in WORDS ? "STRING" : "INT" }));
  write(".schema.json", JSON.stringify({ schemaName: "sales", dimensionFieldSpecs }));
  for (const [age, tableIndexConfig] of INDEXES.entries()) {
    const segmentsConfig = { schemaName: "sales", replication: "1" };
    const table = { tableName: "sales", tableType: "OFFLINE", segmentsConfig, tenants: {}, metadata: {} };
    write(".table.json", JSON.stringify({ ...table, tableIndexConfig }));
    for (let at = 0; at < 3; at++) write(".csv", segment(age * 3 + at, random));
  }
}

function segment(day, random) {
  const words = Object.values(WORDS).map((all) => random.some(all, all.length));
  const [least, spread] = [random.below(200), random.pick([20, 200])];
  const rows = Array.from({ length: random.pick([40, 40, 60, 90]) }, () => [
    ...words.map(random.pick),
    day + random.below(2),
    random.below(NUMBERS.quantity),
    least + random.below(spread),
  ]);
  const key = random.below(COLUMNS.length);
  rows.sort((left, right) => (left[key] > right[key]) - (left[key] < right[key]));
  return [COLUMNS, ...rows].map((row) => row.join(",")).join("\n");
}

export function randomQuery(random) {
  const { below, pick, some } = random;
  const where = below(12) === 0 ? "" : ` WHERE ${condition(below(3), random)}`;
  const keys = some(COLUMNS, 2).join(", ");
  const functions = ["COUNT(*)", "SUM(amount)", "MAX(quantity)", "MIN(day)", "DISTINCTCOUNT(city)"];
  const aggregates = some(functions, 2).join(", ");
  return pick([
    `SELECT ${keys} FROM sales${where} LIMIT ${pick([0, 5, 100_000])}`,
    `SELECT ${keys} FROM sales${where} ORDER BY ${pick(COLUMNS)} ${pick(["ASC", "DESC"])} LIMIT 20`,
    `SELECT ${aggregates} FROM sales${where}`,
    `SELECT ${keys}, ${aggregates} FROM sales${where} GROUP BY ${keys}`,
    `SELECT city, SUM(amount) FROM sales${where} GROUP BY city ORDER BY SUM(amount) DESC`,
    `SELECT DISTINCT ${keys} FROM sales${where}`,
    `SELECT SUM(amount * 2) FROM sales${where}`,
  ]);
}

function condition(depth, random) {
  const { below, pick, some } = random;
  if (depth > 0) {
    const parts = Array.from({ length: 2 + below(2) }, () => condition(below(depth), random));
    return `${below(8) === 0 ? "NOT " : ""}(${parts.join(pick([" AND ", " AND ", " OR "]))})`;
  }
  const [text, number] = [pick(Object.keys(WORDS)), pick(Object.keys(NUMBERS))];
  const words = some([...WORDS[text], "absent"], 3).map((word) => `'${word.replaceAll("'", "''")}'`);
  const value = below(NUMBERS[number] + 2);
  return pick([
    `${text} ${pick(["=", "=", "!="])} ${words[0]}`,
    `${text} ${pick(["IN", "NOT IN"])} (${words.join(", ")})`,
    `${number} ${pick(["=", ">", "<=", ">="])} ${value}`,
    `${number} BETWEEN ${value} AND ${value + 1 + below(NUMBERS[number] / 2)}`,
    pick([`UPPER(${text}) = ${words[0]}`, `${text} LIKE '%a%'`, `${number} + 1 > ${value}`]),
  ]);
}
