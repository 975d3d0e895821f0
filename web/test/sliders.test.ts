// Sliders, and "Make it even".

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { cutOff, enter, onPage, openFromGallery, PHONE, replaceText, settled } from "./support";

const DUEL = `mode = "duel"
character = [
  { name = "Knight", health = 12, melee = "d8 + 1", stats.luck = 5 },
  { name = "Bandit", health = 10, melee = "d6" },
]`;

/** Pins the numbers whose lines in the list have these texts. */
async function pin(page: Page, ...texts: string[]): Promise<void> {
  await page.getByRole("button", { name: "Add a slider" }).click();
  for (const hasText of texts)
    await page.locator("#picker-list label", { hasText }).first().check();
  await page.keyboard.press("Escape");
}

async function pinMarked(page: Page, formula: string, number: string): Promise<void> {
  await page.getByRole("button", { name: "Add a slider" }).click();
  const has = page.locator("mark", { hasText: new RegExp(`^${number}$`) });
  await page.locator("#picker-list label", { hasText: formula, has }).first().check();
  await page.keyboard.press("Escape");
}

const box = (page: Page, name: string) => page.getByRole("spinbutton", { name }).first();

const setEnd = (page: Page, end: number) => enter(box(page, "Most "), end);

/** Presses the button, and gives the slider's value and the page's words once the search is over. */
async function makeEven(page: Page): Promise<[number, string]> {
  await page.locator("#report h1").waitFor();
  await page.getByRole("button", { name: "Make it even" }).click();
  const words = await page.locator("#even-result:not(:empty)").innerText();
  return [Number(await box(page, "Value of").inputValue()), words];
}

onPage("even means that the teams are level, whatever the draws", async (page) => {
  await openFromGallery(page, "volley");
  await pin(page, "Militia · health");
  const [value, words] = await makeEven(page);
  assert.ok(value === 16 || value === 17, words);
  assert.match(words, /Grenadiers gets .*% and Militia .*%/);
});

for (const [scenario, formula, number, expected] of [
  ["card-boss", "random(16, 24)", "24", /at 21, Rogue gets 50/],
  ["party", "/ 2", "2", /%.*Values that cannot run were skipped/],
] as const) {
  onPage(`values that cannot run are skipped: ${formula}`, async (page) => {
    await openFromGallery(page, scenario);
    await pinMarked(page, formula, number);
    const [, words] = await makeEven(page);
    assert.match(words, expected);
    assert.match(await settled(page), /victory/);
  });
}

onPage("a number that nothing reads stays, and the page says why", async (page) => {
  await replaceText(page, DUEL);
  await pin(page, "Knight · luck");
  await settled(page);
  const [value, words] = await makeEven(page);
  assert.equal(value, 5);
  assert.match(words, /stays at 5.*makes no difference/);
});

onPage("a vast range gives the best value, and a short one is said to be short", async (page) => {
  await replaceText(page, DUEL);
  await pin(page, "Bandit · health");
  await setEnd(page, 12);
  await settled(page);
  assert.match((await makeEven(page)).join(" "), /^12 .*widen it to 48/);
  await setEnd(page, 48);
  await enter(box(page, "Value of"), 10);
  await settled(page);
  const found = await makeEven(page);
  await setEnd(page, 100_000);
  await enter(box(page, "Value of"), 10);
  await settled(page);
  assert.deepEqual(await makeEven(page), found);
  assert.doesNotMatch(found[1], /widen/);
});

onPage("a search shows its progress, and can be stopped", async (page) => {
  const endless = DUEL.replace("health = 10", "health = 1e9").replace('"d6"', '"d2 - 1"');
  await replaceText(page, `round_limit = 1e6\n${endless.replace("health = 12", "health = 4e5")}`);
  await pin(page, "Knight · health");
  await page.locator("body[data-state=running]").waitFor();
  await page.getByRole("button", { name: "Make it even" }).click();
  await page.getByText("Trying Knight · health at").waitFor();
  await page.getByRole("button", { name: "Stop the search" }).click();
  await page.getByText("The search was stopped").waitFor();
  assert.equal(await page.locator("#even-progress").isVisible(), false);
  assert.equal(await box(page, "Value of").inputValue(), "400000");
});

onPage("a range holds once a value has been typed past its end", async (page) => {
  const ends = () => Promise.all(["Least ", "Most "].map((end) => box(page, end).inputValue()));
  const slider = page.getByRole("slider", { name: "Troll · health" });
  await box(page, "Value of").clear();
  await page.keyboard.type("200");
  const { x, y, width, height } = (await slider.boundingBox()) ?? assert.fail();
  await page.mouse.move(x + width - 8, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + height / 2, { steps: 4 });
  await page.mouse.up();
  assert.deepEqual(await ends(), ["10", "200"]);
  assert.ok(Math.abs(Number(await slider.inputValue()) - 105) < 10);

  await enter(box(page, "Value of"), 3);
  await slider.press("ArrowRight");
  assert.deepEqual(await ends(), ["3", "200"]);
});

onPage(
  "on a phone the answer stays in view beside five sliders, and their ends are whole",
  async (page) => {
    await openFromGallery(page, "party");
    // In a wide font the answer takes a third line, which moves the buttons when it comes.
    const answer = await settled(page);
    await pin(page, ...["28", "21", "24", "17", "55"].map((value) => `health${value}`));
    await setEnd(page, 100_000);
    assert.equal(await page.locator(".slider").count(), 5);
    for (const _ of ["with the rules", "without them"]) {
      for (const slider of await page.locator(".slider input[type=range]").all()) {
        await slider.evaluate((it) => it.scrollIntoView());
        const { y, height } = (await page.locator("#glance").boundingBox()) ?? assert.fail();
        const own = (await slider.boundingBox()) ?? assert.fail();
        assert.ok(y >= -1 && y + height <= own.y && own.y < 740);
      }
      assert.equal(await page.locator("#glance").innerText(), answer);
      assert.deepEqual(await cutOff(page, "#sliders"), []);
      await page.locator("#fold").click();
    }
  },
  PHONE,
);

onPage(
  "on a phone nothing moves under a finger as the answer comes",
  async (page) => {
    const place = () => page.locator("#add-slider").boundingBox();
    await settled(page);
    const before = await place();
    await page.locator("#glance").evaluate((it) => it.replaceChildren());
    assert.deepEqual(await place(), before);
  },
  PHONE,
);
