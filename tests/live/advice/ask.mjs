// `node ask.mjs STATEMENTS.json`, inside the cluster's network: prints the broker's responses, asked one at a time.

import { readFileSync } from "node:fs";

const responses = [];
for (const sql of JSON.parse(readFileSync(process.argv[2], "utf8"))) {
  const body = JSON.stringify({ sql, queryOptions: "timeoutMs=120000" });
  responses.push(await (await fetch("http://localhost:8099/query/sql", { method: "POST", body })).json());
}
console.log(JSON.stringify(responses));
