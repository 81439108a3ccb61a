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

const cpuMillis = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000;

const rows = tableFromIPC(readFileSync(process.argv[2]));
const queries = [...rows.getChild("v").slice(0, TIMED)].map((vector) => vector.toArray());
const database = await connect(process.argv[3]);
const table = await database.createTable("t", rows, { mode: "overwrite" });
await table.delete(`id < ${QUERIES}`);
await table.optimize();
const start = performance.now();
const cpuAtStart = cpuMillis();
await table.createIndex("v", { config: Index.ivfRq(JSON.parse(process.argv[4] ?? "{}")) });
const build = Math.round(performance.now() - start);
console.log(`Building the index: ${build} ms, ${Math.round(cpuMillis() - cpuAtStart)} ms of CPU`);

async function search(tune) {
  const found = [];
  const times = [];
  const cpuBefore = cpuMillis();
  for (const query of queries) {
    const before = performance.now();
    const result = await tune(table.vectorSearch(query).select(["id", "_distance"]).limit(10)).toArrow();
    times.push(performance.now() - before);
    found.push([...result.getChild("id")]);
  }
  const cpu = (cpuMillis() - cpuBefore) / TIMED;
  return { found, cpu, millis: times.sort((a, b) => a - b)[TIMED / 2] };
}

const truth = (await search((query) => query.bypassVectorIndex())).found;

await search((query) => query.nprobes(1000));
for (const probes of [3, 6, 12, 25]) {
  for (const refine of [2, 5, 15, 50]) {
    const { found, cpu, millis } = await search((query) => query.nprobes(probes).refineFactor(refine));
    const hits = found.flatMap((ids, i) => ids.filter((id) => truth[i].includes(id))).length;
    const times = `${millis.toFixed(2)} ms, ${cpu.toFixed(2)} of CPU`;
    console.log(`nprobes ${probes}, refine ${refine}: ${times}, recall ${hits / (10 * TIMED)}`);
  }
}
