// Answers one request in the engine of the last build, as a worker of the playground would, and
// prints the result with the best of some times. ../benches/shells.py runs it.
// Node.js runs WebAssembly with Chromium's compiler.
//
//   tsx bench.ts sim|odds SCENARIO REQUEST TIMES

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Folder, initSync } from "./dist/engine/engine";
import type { Reported } from "./src/engine/types";

const [command, scenario, request, times] = process.argv.slice(2);
assert.ok((command === "sim" || command === "odds") && scenario && request && times);
const text = readFileSync(scenario);
initSync({ module: readFileSync(`${import.meta.dirname}/dist/engine/engine_bg.wasm`) });

const runs = Array.from({ length: Number(times) }, () => {
  const start = performance.now();
  const fight = new Folder().with("scenario.toml", text).open("scenario.toml");
  const { json }: Reported = JSON.parse(fight[command](request));
  fight.free();
  return { result: JSON.parse(json), seconds: (performance.now() - start) / 1_000 };
});
console.log(JSON.stringify(runs.reduce((best, run) => (run.seconds < best.seconds ? run : best))));
