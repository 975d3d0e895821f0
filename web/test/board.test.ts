// A fight on a map, in Watch and in Play.

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { onPage, replaceText, settled } from "./support";

/** The knight wins if it gets beside the bandit in its first turn, and else is shot. */
async function open(page: Page, map: string, [knight, bandit]: string[]): Promise<void> {
  await replaceText(
    page,
    `mode = "battle"
map = { ${map} }
character = [
  { name = "Knight", at = "${knight}", health = 1, move = 2, melee = 1 },
  { name = "Bandit", at = "${bandit}", health = 1, range = "any", melee = 1 },
]`,
  );
  await page.locator("#report").getByText("Where each team stands and falls").waitFor();
  await settled(page);
}

for (const [tiling, neighbours] of [
  ["squares", 4],
  ["hexes", 6],
]) {
  onPage(`on ${tiling}, a fighter is watched as it moves, and moved by a click`, async (page) => {
    await open(page, `grid = "K..B\\n.#..", neighbours = ${neighbours}`, ["K", "B"]);
    const knight = page.getByRole("img", { name: "Knight", exact: true });
    const across = () => knight.evaluate((it) => Number(/\d+/.exec(it.style.transform)));

    await page.getByRole("tab", { name: "Watch" }).click();
    await page.locator("#watch-log").getByText("Bandit enters").click();
    assert.equal(await across(), 14);
    await page.locator("#watch-log").getByText("Knight moves to [3, 1]").click();
    assert.equal(await across(), 70);

    await page.getByRole("tab", { name: "Play" }).click();
    await page.getByText("your chance of winning, exactly").waitFor();
    assert.equal(await page.locator("#play-options").getByRole("button").count(), 1);
    const best = page.locator('.move.best[aria-label="move to [3, 1]"]');
    assert.equal(await best.textContent(), "100.0%");
    await best.click();
    await page.getByRole("button", { name: "melee" }).click();
    await page.getByText("You win!").waitFor();
    assert.equal(await across(), 70);
  });
}

onPage("a zone has those who are in it, and is moved to from the keyboard", async (page) => {
  await open(page, 'zones = ["gate", "yard", "<keep>"]', ["gate", "<keep>"]);
  await page.getByRole("tab", { name: "Play" }).click();
  await page.getByRole("button", { name: "move to <keep>" }).press("Enter");
  await page.getByText("What will Knight do?").waitFor();
  const keep = page.locator("#play-board .zone", { hasText: "<keep>" });
  assert.deepEqual(await keep.locator(".piece").allInnerTexts(), ["Knight", "Bandit"]);
});
