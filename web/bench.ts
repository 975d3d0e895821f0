// Times `sim party` on one thread in the engine of the last build, beside the command line.
// Node.js runs WebAssembly with Chromium's compiler.
//
//   cargo build --release && npm run bench

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { Folder, initSync } from "./dist/engine/engine";

const TRIALS = 100_000;
const MOST_TIMES = 3;

process.chdir(import.meta.dirname);
const tiltyard = process.env.TILTYARD ?? "../target/release/tiltyard";
const words = `sim party --seed 1 --trials ${TRIALS} --threads 1 --json`.split(" ");
initSync({ module: readFileSync("dist/engine/engine_bg.wasm") });

function fastest(work: () => string): { json: string; seconds: number } {
  const runs = Array.from({ length: 5 }, () => {
    const start = performance.now();
    return { json: work(), seconds: (performance.now() - start) / 1_000 };
  });
  return runs.reduce((best, run) => (run.seconds < best.seconds ? run : best));
}

const native = fastest(() => execFileSync(tiltyard, words, { encoding: "utf8" }));
const web = fastest(() => JSON.parse(new Folder().open("party").sim(1n, BigInt(TRIALS))).json);
const times = web.seconds / native.seconds;
console.log(
  `native ${native.seconds.toFixed(2)} s, web ${web.seconds.toFixed(2)} s: ${times.toFixed(2)}×`,
);
assert.equal(web.json, native.json);
assert.ok(times <= MOST_TIMES);
