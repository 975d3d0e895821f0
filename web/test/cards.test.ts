// Playing with cards.

import assert from "node:assert/strict";
import { onPage, replaceText, settled } from "./support";

const RUN = `mode = "battle"
character = [{ name = "Al", health = 9, stats.energy = 3, cards = { jab = 2, ram = 1, dud = 1 } }]
class.imp.health = 2
item.mail = {}
encounter = [{ repeat = 2, enemies = "imp", reward = { offer = 2, from = ["ram", "mail"] } }]

[action]
jab = { cost.energy = 1, damage = 1 }
ram = { cost.energy = 3, damage = 5 }
dud.when = false
`;

onPage("a game shows the hand, its costs and the energy, and offers the rewards", async (page) => {
  await replaceText(page, RUN);
  await settled(page);
  await page.getByRole("tab", { name: "Play" }).click();
  const [hand, options] = [page.locator("#play-hand"), page.locator("#play-options")];
  const funds = (text: string) => hand.locator("p", { hasText: text }).waitFor();

  await funds("3 energy0 in the pile, 0 discarded");
  assert.deepEqual(await hand.locator("li b").allTextContents(), ["jab", "jab", "ram", "dud"]);
  const costs = await hand.locator("li small").allTextContents();
  assert.deepEqual(costs, ["1 energy", "1 energy", "3 energy", ""]);

  await options.getByRole("button", { name: "jab" }).click();
  await funds("2 energy0 in the pile, 1 discarded");
  assert.deepEqual(await hand.locator(".idle b").allTextContents(), ["ram", "dud"]);

  await options.getByRole("button", { name: "jab" }).click();
  await options.getByRole("button", { name: "take ram" }).waitFor();
  assert.deepEqual(await options.locator("b").allTextContents(), ["take ram", "take mail"]);
  assert.equal(await hand.locator("li").count(), 0);

  await options.getByRole("button", { name: "take ram" }).click();
  await funds("1 energy");
  assert.equal(await hand.locator("li", { hasText: "ram" }).count(), 2);
});
