// Times LanceDB's IVF_RQ index on the Arrow file of VectorSearches: node lancedb.mjs FILE FOLDER [OPTIONS]
// OPTIONS are the index's, in JSON.
// It needs @lancedb/lancedb and apache-arrow from npm.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

// LanceDB knows only the tables of Arrow's CommonJS build.
const require = createRequire(import.meta.url);
const { connect, Index } = require("@lancedb/lancedb");
const { tableFromIPC } = require("apache-arrow");

const QUERIES = 200;
const TIMED = 50;

const rows = tableFromIPC(readFileSync(process.argv[2]));
const queries = [...rows.getChild("v").slice(0, TIMED)].map((vector) => vector.toArray());
const database = await connect(process.argv[3]);
const table = await database.createTable("t", rows, { mode: "overwrite" });
await table.delete(`id < ${QUERIES}`);
await table.optimize();
const start = performance.now();
await table.createIndex("v", { config: Index.ivfRq(JSON.parse(process.argv[4] ?? "{}")) });
console.log(`Building the index: ${Math.round(performance.now() - start)} ms`);

async function search(tune) {
  const found = [];
  const times = [];
  for (const query of queries) {
    const before = performance.now();
    const result = await tune(table.vectorSearch(query).select(["id", "_distance"]).limit(10)).toArrow();
    times.push(performance.now() - before);
    found.push([...result.getChild("id")]);
  }
  return { found, millis: times.sort((a, b) => a - b)[TIMED / 2] };
}

const truth = (await search((query) => query.bypassVectorIndex())).found;

await search((query) => query.nprobes(1000));
for (const probes of [3, 6, 12, 25]) {
  for (const refine of [2, 5, 15, 50]) {
    const { found, millis } = await search((query) => query.nprobes(probes).refineFactor(refine));
    const hits = found.flatMap((ids, i) => ids.filter((id) => truth[i].includes(id))).length;
    console.log(`nprobes ${probes}, refine ${refine}: ${millis.toFixed(2)} ms, recall ${hits / (10 * TIMED)}`);
  }
}
