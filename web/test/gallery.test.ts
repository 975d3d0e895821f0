// "Make it even" on every number of the gallery, with its default range. The search is the page's
// own, on the page's engine, but with few trials and no browser, so that it takes minutes, not hours.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Folder, initSync, reference, show } from "../dist/engine/engine";
import { labelOf, numbersOf, withNumber } from "../src/editor/numbers";
import { outline } from "../src/editor/outline";
import { pinFor } from "../src/editor/pins";
import type { Reference } from "../src/engine/reference";
import type { Description } from "../src/engine/types";
import { fairShare, missOf, type Result } from "../src/even/goal";
import { Search } from "../src/even/search";

const TRIALS = [16, 200];
/** A change is checked on this many trials that its search never saw. */
const CHECKED = 400;

initSync({ module: readFileSync(`${import.meta.dirname}/../dist/engine/engine_bg.wasm`) });

const open = (text: string) => new Folder().with("x.toml", Buffer.from(text)).open("x.toml");

/** The engine throws a refusal as text. Anything else is a crash, and fails the test. */
function sample(text: string, seed: number, trials: number): Result | undefined {
  let fight: ReturnType<typeof open> | undefined;
  try {
    fight = open(text);
    const shares = JSON.parse(fight.sampled_shares(JSON.stringify({ seed, trials })));
    return { shares: new Map(shares), trials };
  } catch (error) {
    if (typeof error !== "string") throw error;
    return undefined;
  } finally {
    fight?.free();
  }
}

for (const { name } of (JSON.parse(reference()) as Reference).index.scenarios) {
  test(`no number of ${name} makes it less even`, async () => {
    const text = show(name);
    const { outcomes, sides }: Description = JSON.parse(open(text).describe());
    const goal = { outcome: outcomes[0] ?? "", share: fairShare(sides), sides };
    const before = missOf(goal, sample(text, 2, CHECKED) ?? assert.fail("it does not run"));
    const unchanged = new Map(TRIALS.map((trials) => [trials, sample(text, 1, trials)]));

    for (const found of numbersOf(text, outline(text).tokens)) {
      const range = { ...pinFor(found), today: found.value };
      const measure = async (value: number, trials: number) =>
        value === found.value
          ? unchanged.get(trials)
          : sample(withNumber(text, found, value), 1, trials);
      const { value } = (await new Search(range, goal, measure, TRIALS).run()) ?? assert.fail();
      if (value === found.value) continue;

      const change = `${labelOf(found)}, from ${found.value} to ${value}`;
      assert.ok(range.min <= value && value <= range.max, change);
      const result = sample(withNumber(text, found, value), 2, CHECKED) ?? assert.fail(change);
      const after = missOf(goal, result);
      const noise = 2 * Math.hypot(before.error, after.error);
      assert.ok(Math.abs(after.offset) <= Math.abs(before.offset) + noise, change);
    }
  });
}
