// Writes src/engine/types.ts from the schemas of the engine of the last build.
//
//   npm run generate               after a change to a request or an answer
//   npm run generate -- --check    writes nothing, and fails if the file is out of date

import { readFileSync, writeFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";
import { initSync, schemas } from "./dist/engine/engine";

const FILE = "src/engine/types.ts";

process.chdir(import.meta.dirname);
initSync({ module: readFileSync("dist/engine/engine_bg.wasm") });

// Of a link in Rust's documentation, only the words mean anything here.
const definitions = JSON.parse(schemas().replace(/\[(`[^`]+`)\](\([^)]*\))?/g, "$1"));
const anyOf = Object.keys(definitions).map((name) => ({ $ref: `#/definitions/${name}` }));
const types = await compile({ definitions, anyOf }, "Message", {
  bannerComment: "// What goes to the engine and what comes back. generate.ts writes this file.",
  additionalProperties: false,
  style: { printWidth: 100 },
});

if (!process.argv.includes("--check")) writeFileSync(FILE, types);
else if (readFileSync(FILE, "utf8") !== types)
  throw new Error(`${FILE} is out of date: run \`npm run generate\``);
