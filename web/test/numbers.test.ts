// Which numbers of a text can be pinned, and under what paths.

import assert from "node:assert/strict";
import { test } from "node:test";
import { numbersOf } from "../src/editor/numbers";
import { outline, spell } from "../src/editor/outline";

const found = (text: string) =>
  numbersOf(text, outline(text).tokens).map(({ path, value }) => `${path}=${value}`);

test("entries go by their id, their name or their place", () => {
  const text = `
    [[character]]
    health = 1_000 # not 7
    name = "Sir 2.0"
    [[character.actions]]
    damage = -2.5
    [[character]]
    name = "Twin"
    actions = [{ name = "bite", cost.mana = 3 }, { uses = 4 }]
    [[character]]
    name = "twin"
    [[character.actions]]
    heal = 5
    [class."big ogre"]
    stats = { ac = 6 }`;
  assert.deepEqual(found(text), [
    'character."Sir 2.0".health=1000',
    'character."Sir 2.0".actions.1.damage=-2.5',
    "character.2.actions.bite.cost.mana=3",
    "character.2.actions.2.uses=4",
    "character.3.actions.1.heal=5",
    "class.big ogre.stats.ac=6",
  ]);
});

test("a formula's dice and constants are numbers, and the digits of its names are not", () => {
  const values = (formula: string) => found(`x = "${formula}"`).map((one) => Number(one.slice(2)));
  assert.deepEqual(values("2d6 + d20 - 3"), [2, 6, 20, 3]);
  assert.deepEqual(values("4d6kh3 * -0.5 + slot1 + d6x + target.ac2"), [4, 6, -0.5]);
  assert.deepEqual(values("max(-1, 4dF) - 2"), [-1, 4, 2]);
});

test("a text that is cut short says what would come next", () => {
  const next = (text: string) => {
    const { wants, path } = outline(text).end;
    return `${wants} ${path.map(spell).join(".")}`;
  };
  assert.equal(next("[class.imp]\n"), "key class.imp");
  assert.equal(next("[class.imp]\nactions = ['a', { aim = "), "value class.imp.actions.2.aim");
  assert.equal(next("a = 'never closed\n[[character."), "header character");
});
