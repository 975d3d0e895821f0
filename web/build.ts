// Builds dist/tiltyard.html: one file with the page, its styles, its workers and the engine.
//
//   npm run build                  everything
//   npm run build -- --page-only   keeps the engine of the last build

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipAsync } from "@gfx/zopfli";
import { buildSync } from "esbuild";

const TARGET = "wasm32-unknown-unknown";
const MOST_BYTES = 4_000_000;
/** A native main thread's, which the library's limits on nesting count on. */
const STACK_BYTES = 8 << 20;

process.chdir(import.meta.dirname);

function cargo(...words: string[]): string {
  return execFileSync("cargo", words, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

function buildEngine(): void {
  const engine = ["--locked", "-p", "tiltyard-web", "--profile", "web", "--target", TARGET];
  cargo("rustc", ...engine, "--", `-Clink-arg=-zstack-size=${STACK_BYTES}`);
  const workspace = JSON.parse(cargo("metadata", "--no-deps", "--format-version", "1"));
  const module = join(workspace.target_directory, TARGET, "web", "tiltyard_web.wasm");
  cargo("run", "--locked", "-p", "tiltyard-bind", "--profile", "tool", module, "dist/engine");
}

function bundle(entry: string, define: Record<string, string> = {}): string {
  const { outputFiles } = buildSync({
    entryPoints: [entry],
    define,
    loader: { ".toml": "text" },
    bundle: true,
    minify: true,
    write: false,
    target: ["chrome116", "firefox124", "safari17.4"],
  });
  return outputFiles.map((file) => file.text).join("");
}

if (!process.argv.includes("--page-only")) buildEngine();

// Zopfli writes gzip that is a twentieth smaller than zlib's.
const engine = await gzipAsync(readFileSync("dist/engine/engine_bg.wasm"), { numiterations: 1 });
const script = bundle("src/main.ts", { WORKER: JSON.stringify(bundle("src/engine/worker.ts")) });
const parts: Record<string, string> = {
  script,
  hash: createHash("sha256").update(script).digest("base64"),
  style: bundle("src/style/index.css"),
  engine: Buffer.from(engine).toString("base64"),
};
const page = readFileSync("src/index.html", "utf8").replace(
  /\/\*(\w+)\*\//g,
  (marker, name: string) => parts[name] ?? marker,
);
writeFileSync("dist/tiltyard.html", page);

const bytes = Buffer.byteLength(page);
console.log(`web/dist/tiltyard.html: ${(bytes / 1e6).toFixed(2)} MB`);
if (bytes > MOST_BYTES) throw new Error("the page is larger than its limit of 4 MB");
