// The engine's edits of a TOML text, in each form that a list can be written in.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as engine from "../dist/engine/engine";
import type { Edit } from "../src/engine/types";

engine.initSync({ module: readFileSync(`${import.meta.dirname}/../dist/engine/engine_bg.wasm`) });

const edited = (text: string, edit: Edit) => engine.edit(text, JSON.stringify(edit));
const key = "include";

test("a file is added to an `include` of any form, and no other byte changes", () => {
  const cases = [
    ["", 'include = ["n"]\n'],
    ["# Épée\nmode = 'duel'", "# Épée\ninclude = [\"n\"]\nmode = 'duel'"],
    ["\ufeff[a]\ninclude = 1\n", '\ufeffinclude = ["n"]\n[a]\ninclude = 1\n'],
    ["title = '''\ninclude = []'''", "include = [\"n\"]\ntitle = '''\ninclude = []'''"],
    ["include = []", 'include = ["n"]'],
    ["Include = 'a' # ]", "Include = ['a', \"n\"] # ]"],
    ["include = ['a',]", "include = ['a', \"n\",]"],
    ["include = [\n  'a' # one, two\n]", "include = [\n  'a', # one, two\n  \"n\",\n]"],
    ["include = { file = 'a' }", "include = [{ file = 'a' }, \"n\"]"],
    ["include.file = 'a'\nx = 1\n", 'include = [{ file = "a" }, "n"]\nx = 1\n'],
    ["[include]\nfile = 'a'", "[[include]]\nfile = 'a'\n\n[[include]]\nfile = \"n\"\n"],
    [
      "[[include]]\nfile = 'a'\n[include.columns]\nhp = 'health'\n# x = ''\n\n[b]\n",
      "[[include]]\nfile = 'a'\n[include.columns]\nhp = 'health'\n# x = ''\n\n[[include]]\nfile = \"n\"\n\n[b]\n",
    ],
  ];
  for (const [before = "", after] of cases) {
    assert.equal(edited(before, { push: { key, entry: "n" } }), after);
  }
});

test("an entry is removed with its comma, and the last one with its key", () => {
  const cases = [
    ["include = ['a', 'b']", 0, "include = ['b']"],
    ["include = ['a', 'b']", 1, "include = ['a']"],
    ["include = [\n  'a', # A, B\n  'b'\n]", 1, "include = [\n  'a' # A, B\n]"],
    ["include = [\r\n  'a',\r\n  'b',\r\n]", 0, "include = [\r\n  'b',\r\n]"],
    ["x = 1\ninclude = [\n'a']\ny = 2", 0, "x = 1\ny = 2"],
    [
      "[[include]]\nfile = 'a'\n[x]\n[include.columns]\nb = 'c'\n[[include]]\nfile = 'd'\n",
      0,
      "[x]\n[[include]]\nfile = 'd'\n",
    ],
  ] as const;
  for (const [before, at, after] of cases) {
    assert.equal(edited(before, { remove: { key, at } }), after);
  }
});

test("an amended entry keeps the lines that stay true, and any heading is a key", () => {
  const entry = { file: "a", columns: { 'Hit\n"points"': "health" } };
  assert.equal(
    edited("[[include]]\nfile = 'a' # mine\n[include.columns]\nb = 'c'\n", {
      amend: { key, at: 0, entry },
    }),
    `[[include]]\nfile = 'a' # mine\ncolumns = { "Hit\\n\\"points\\"" = "health" }\n`,
  );
});

test("a definition goes under a header, or into its section's braces", () => {
  const define = { key: "class", name: "big imp", entry: { health: 3 } };
  assert.equal(edited("x = 1", { define }), 'x = 1\n\n[class."big imp"]\nhealth = 3\n');
  assert.equal(
    edited("class = { a.health = 1 }", { define }),
    'class = { a.health = 1, "big imp" = { health = 3 } }',
  );
});

test("a text that is not TOML is not changed", () => {
  assert.throws(() => edited("include = ['a'", { push: { key, entry: "n" } }), /not valid TOML/);
});
