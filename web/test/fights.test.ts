// What Watch, Play and Dice show, and that none of it outlasts its scenario.

import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import {
  BROWSER,
  cutOff,
  drop,
  onPage,
  openFromGallery,
  PHONE,
  replaceText,
  scratch,
  settled,
  tiltyard,
  write,
} from "./support";

/** Nothing is left to chance: Al zaps an imp twice, takes one blow from it, and meets the next. */
const IMPS = `mode = "battle"
status.dazed = {}
class.imp = { health = 4, melee = 1 }
encounter = [{ repeat = 2, enemies = "imp" }]

[[character]]
name = "Al"
health = 9
stats = { slots = 9, armour = 2 }
actions = [
  { name = "zap", cost.slots = 2, damage = "armour", apply = "dazed" },
  { name = "poke", damage = 1 },
]`;

async function openTab(page: Page, name: string): Promise<void> {
  await page.getByRole("tab", { name }).click();
  await page.getByRole("tabpanel").locator(".log li").first().waitFor();
}

/** Each fighter's row, with its marks, stats and statuses. */
async function rows(page: Page): Promise<string[]> {
  const texts = await page.getByRole("tabpanel").locator(".stage li").allInnerTexts();
  return texts.map((text) => text.replace(/\s+/g, " ").trim());
}

const lines = (page: Page) => page.locator("#play-log li").count();

/** Does something in Play, and waits for the turn that it leads to. */
async function move(page: Page, name: string, clickCount = 1): Promise<void> {
  const before = await lines(page);
  await page.getByRole("button", { name }).click({ clickCount, delay: 100 });
  await page.waitForFunction(
    (old) => document.querySelectorAll("#play-log li").length !== old,
    before,
  );
}

onPage("the marks in Watch belong to the line shown, from whichever side", async (page) => {
  await replaceText(page, IMPS);
  await settled(page);
  await openTab(page, "Watch");
  const steps = await page.locator("#watch-log li").count();
  const seen = [await rows(page)];
  while (seen.length < steps) {
    await page.getByRole("button", { name: "One step on" }).click();
    seen.push(await rows(page));
  }
  assert.doesNotMatch(seen.join(), /\+/);
  assert.deepEqual(seen[0], ["Al 9 / 9 slots 7 (−2)", "imp −2 2 / 4 dazed"]);
  for (const shown of seen.toReversed().slice(1)) {
    await page.getByRole("button", { name: "One step back" }).click();
    assert.deepEqual(await rows(page), shown);
  }
  await page.locator("#watch-log li").last().click();
  assert.deepEqual(await rows(page), seen.at(-1));
});

onPage("a second monster of a kind has not been healed", async (page) => {
  await replaceText(
    page,
    `mode = "survival"
monsters = ["imp"]
encounter_limit = 3
class.imp = { health = 4, melee = 1 }
character = [{ name = "Al", health = 9, melee = 2 }]`,
  );
  await settled(page);
  await openTab(page, "Watch");
  for (const line of await page.locator("#watch-log li").all()) {
    await line.click();
    assert.equal(await page.locator(".change.gain").count(), 0, await line.innerText());
  }
});

onPage("what happens untold is marked on no line", async (page) => {
  const mend = '{ name = "mend", on = "turn", target = "self", heal = 1, quiet = true },';
  await replaceText(page, IMPS.replace("actions = [", `actions = [${mend}`));
  await settled(page);
  await openTab(page, "Watch");
  await page.locator("#watch-log li", { hasText: "zap" }).nth(1).click();
  assert.deepEqual(await rows(page), ["Al 9 / 9 slots 5 (−2)", "imp −2 0 / 4 dazed"]);
});

onPage("Play shows costs, stats and statuses, and Undo shows a turn as it was", async (page) => {
  await replaceText(page, IMPS);
  await settled(page);
  await openTab(page, "Play");
  assert.deepEqual(await page.locator(".option .price").allInnerTexts(), ["2 slots"]);
  const seen = [await rows(page)];
  for (const _ of ["the first imp is hurt", "the second comes"]) {
    await move(page, "zap");
    seen.push(await rows(page));
  }
  assert.deepEqual(
    seen.map((all) => all.join(", ").toLowerCase()),
    [
      "al 9 / 9 slots 9, imp 4 / 4",
      "al −1 8 / 9 slots 7 (−2), imp −2 2 / 4 dazed",
      "al 8 / 9 slots 5 (−2), imp 4 / 4",
    ],
  );
  for (const shown of seen.toReversed().slice(1)) {
    await move(page, "Undo");
    assert.deepEqual(await rows(page), shown);
  }
});

onPage("a double click makes one move", async (page) => {
  await replaceText(page, IMPS);
  await settled(page);
  await openTab(page, "Play");
  await move(page, "poke", BROWSER === "firefox" ? 1 : 2);
  // Playwright's clicks in Firefox are never counted as a pair, so the second is made here.
  if (BROWSER === "firefox") {
    await page.getByRole("button", { name: "poke" }).dispatchEvent("click", { detail: 2 });
  }
  await move(page, "Undo");
  assert.equal(await page.getByRole("button", { name: "Undo" }).isDisabled(), true);
});

onPage("a game goes on while its hints are worked out", async (page) => {
  await openFromGallery(page, "river-crossing");
  await openTab(page, "Play");
  await page.getByText("Working out the hints").waitFor();
  await page.locator("#play .move, #play .option:not([hidden])").first().click();
  await page.locator("#play-undo:enabled").click();
  await page.locator("#play-undo:disabled").waitFor();
  await page.getByLabel("Hints").uncheck();
  await page.getByText("Working out the hints").waitFor({ state: "hidden" });
});

onPage("nothing of the last scenario is left once a broken one is opened", async (page) => {
  await settled(page);
  for (const tab of ["Watch", "Play"]) await openTab(page, tab);
  await drop(page, { "broken.toml": IMPS.replace("health = 9", "helth = 9") });
  await page.locator("body[data-state=refused]").waitFor();
  for (const tab of await page.getByRole("tab").all()) await tab.click();
  assert.equal(await page.title(), "broken.toml · tiltyard");
  assert.doesNotMatch((await page.locator("#results").textContent()) ?? "", /troll|knight|bridge/i);
});

onPage(
  "nothing of the last version is left after Stop, if there is no result yet",
  async (page) => {
    await settled(page);
    await openTab(page, "Watch");
    // One trial of this takes minutes.
    const slow = `mode = "duel"
round_limit = 1_000_000
character = [
  { name = "Slow", health = 1e9, melee = "repeat(100, repeat(100, d2)) / 1000" },
  { name = "Slower", health = 1e9, melee = 1 },
]`;
    await replaceText(page, slow);
    await page.locator("body[data-state=running]").waitFor();
    await page.getByRole("button", { name: "Stop" }).click();
    assert.doesNotMatch((await page.locator("#results").textContent()) ?? "", /troll|knight/i);
    await page.getByRole("button", { name: "Run again" }).click();
    await page.locator("body[data-state=running]").waitFor();
  },
);

onPage("conditions are given as chances", async (page) => {
  await page.getByRole("tab", { name: "Dice" }).click();
  await page.getByLabel("Dice formulas").fill("d20 >= 15\n2d6 >= 9");
  await page.getByText("d20 >= 15 holds 30.00% of the time, and 2d6 >= 9 holds 27.78%.").waitFor();
  assert.doesNotMatch(await page.locator("#dice-report").innerText(), /average|mean/);
  await page.getByLabel("Dice formulas").fill("d20 >= 15\n2d6");
  await page.getByText("d20 >= 15 holds 30.00% of the time. 2d6 averages 7").waitFor();
});

onPage(
  "on a phone, long names and statuses are whole",
  async (page) => {
    const long = IMPS.replace('"Al"', '"Sir Aldous of the Western Marches"');
    await replaceText(page, long.replaceAll("dazed", "thoroughly_and_lastingly_bewildered"));
    await settled(page);
    await openTab(page, "Play");
    await move(page, "zap");
    await page.locator("#play .status").waitFor();
    assert.deepEqual(await cutOff(page, "#play"), []);
    await openTab(page, "Watch");
    await page.locator("#watch-log li", { hasText: "zap" }).first().click();
    assert.deepEqual(await cutOff(page, "#watch"), []);
  },
  PHONE,
);

onPage("a matrix of matchups says that it scrolls, where it does", async (page) => {
  const entrants = Array.from({ length: 12 }, (_, at) => `Entrant ${at},${10 + at},d6\n`);
  write("roster.csv", `name,health,melee\n${entrants.join("")}`);
  tiltyard("matchups", "roster.csv", "--seed", "1", "--trials", "10", "--html", "all.html");
  await page.goto(pathToFileURL(join(scratch, "all.html")).href);
  const state = () =>
    page
      .locator(".heat .scroll")
      .first()
      .evaluate((it) => [
        it.scrollWidth > it.clientWidth,
        getComputedStyle(it, "::before").width !== "0px",
      ]);
  await page.setViewportSize({ width: 360, height: 740 });
  assert.deepEqual(await state(), [true, true]);
  await page.setViewportSize({ width: 1_200, height: 740 });
  assert.deepEqual(await state(), [false, false]);
});
