// The commands that the page shows can be pasted into the shell of the reader's platform.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fileWord } from "../src/shell";

test("a file's name is quoted for its platform", () => {
  const words = (name: string) => [fileWord(name, false), fileWord(name, true)];
  assert.deepEqual(words("höhle.toml"), ["höhle.toml", "höhle.toml"]);
  assert.deepEqual(words("-1.toml"), ["./-1.toml", "./-1.toml"]);
  assert.deepEqual(words("Al's cave.toml"), ["'Al'\\''s cave.toml'", `"Al's cave.toml"`]);
  assert.deepEqual(words("Al's $5.toml"), ["'Al'\\''s $5.toml'", "'Al''s $5.toml'"]);
});
