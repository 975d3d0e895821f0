// A click on a table's class, in every kind of scenario.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as engine from "../dist/engine/engine";
import type { Edit, Index } from "../src/engine/types";
import { challenge } from "../src/files/fight";

engine.initSync({ module: readFileSync(`${import.meta.dirname}/../dist/engine/engine_bg.wasm`) });

/** With each stat that a rule of the gallery reads of its enemies. */
const YETIS = `name,health,melee,ac,attack,to_hit,toughness,save
Yeti,9,d4,12,1,1,1,1`;

const encode = (text: string) => new TextEncoder().encode(text);
const edited = (text: string, edit: Edit) => engine.edit(text, JSON.stringify(edit));
const index: Index = JSON.parse(engine.reference()).index;
const gallery = index.scenarios.map(({ name }) => [name, engine.show(name)]);

for (const [name, text = ""] of [...gallery, ["an empty text", ""]]) {
  const contents = JSON.parse(engine.contents(text));
  // A brew has no fight, and that map has no free tile for one more to start on.
  if (contents.keys.mode === "brew" || name === "river-crossing") continue;
  test(`a class from a table joins the fight of ${name}`, () => {
    const before = edited(text, { push: { key: "include", entry: "yetis.csv" } });
    const changed = challenge("Yeti", [contents]).edits.reduce(edited, before);
    const fight = new engine.Folder()
      .with("yetis.csv", encode(YETIS))
      .with("fight.toml", encode(changed))
      .open("fight.toml");
    assert.match(fight.sim('{ "seed": 1, "trials": 10 }'), /Yeti/);
    const lines = new Set(changed.split("\n"));
    assert.deepEqual(
      before.split("\n").filter((line) => line && !lines.has(line)),
      [],
    );
  });
}
