// The built page, used as a person would use it, and checked against the command line.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { DUEL } from "./papers";
import {
  downloaded,
  onPage,
  openFromGallery,
  PAGE,
  PHONE,
  replaceText,
  setCount,
  settled,
  tiltyard,
} from "./support";

const read = (path: string) => readFileSync(path, "utf8");
const rules = async (page: Page) => read(await downloaded(page, "#download"));

/** The page's JSON is what the command that it shows prints, for the rules that it downloads. */
async function assertAgrees(page: Page, command: "sim" | "odds"): Promise<void> {
  await settled(page);
  await downloaded(page, "#download");
  const [, ...words] = (await page.locator(`#${command}-command`).innerText()).split(" ");
  assert.equal(
    read(await downloaded(page, `#${command}-json`)),
    tiltyard(...words, "--json").stdout,
  );
}

onPage(
  "an error shows at its place in the command line's words, and can be mended",
  async (page) => {
    await replaceText(page, `# Épée ⚔️\n${DUEL}`);
    const before = await settled(page);

    await page.keyboard.type("helth = 3");
    await page.locator("body[data-state=refused]").waitFor();
    assert.equal(await page.locator(".cm-lintRange-error").innerText(), "helth");
    await downloaded(page, "#download");
    const printed = tiltyard("sim", "bridge.toml", "--seed", "1").stderr;
    assert.equal((await page.locator("#problems").innerText()).trim(), printed.trim());

    await page.locator(".cm-content").focus();
    await page.keyboard.press("Shift+Home");
    await page.keyboard.type("initiative = 0");
    assert.equal(await settled(page), before);
    assert.equal(await page.locator("#problems").isVisible(), false);
  },
);

onPage("keys, choices and classes are completed", async (page) => {
  const accept = async (typed: string, label: string) => {
    await page.keyboard.type(typed);
    await page.locator(".cm-tooltip-autocomplete [aria-selected]", { hasText: label }).click();
  };
  await replaceText(page, "\n");
  await accept("mod", "mode");
  await accept('"ba', "battle");
  await page.keyboard.press("End");
  await page.keyboard.insertText("\n[[character]]\n");
  await accept("cla", "class");
  await accept("ogr", "ogre");
  assert.equal(await rules(page), '\nmode = "battle"\n[[character]]\nclass = "ogre"');
});

onPage("a seed gives the command line's bytes, from shards on every worker", async (page) => {
  await openFromGallery(page, "party");
  await setCount(page, "Trials", 2_001);
  await setCount(page, "Seed", 2 ** 53 - 1);
  await assertAgrees(page, "sim");
  assert.equal(await page.locator("#status").innerText(), "2,001 trials");
});

onPage("a number in a formula becomes a slider, which changes the exact odds", async (page) => {
  await replaceText(page, DUEL);
  await page.locator(".toml-number", { hasText: "8" }).click();
  await page.getByRole("button", { name: "Pin as a slider" }).click();
  const before = await settled(page);
  await page.getByRole("slider", { name: "Knight · melee" }).press("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  assert.notEqual(await settled(page), before);
  assert.equal(await rules(page), DUEL.replace("d8", "d6"));
  await assertAgrees(page, "odds");
});

onPage("making it even finds what `tune` finds, in a formula too", async (page) => {
  await replaceText(page, DUEL);
  await page.locator(".toml-number", { hasText: "6" }).click();
  await page.keyboard.press("ControlOrMeta+Enter");
  await settled(page);
  await page.getByRole("button", { name: "Make it even" }).click();
  await page.getByText("Knight gets").waitFor();
  await downloaded(page, "#download");
  const dice = Array.from({ length: 12 }, (_, at) => `d${at + 1}`);
  const search = ["--vary", `character.Bandit.melee=${dice}`, "--target", "Knight=0.5", "--exact"];
  const { values } = JSON.parse(tiltyard("tune", "bridge.toml", ...search, "--json").stdout);
  assert.equal(await rules(page), DUEL.replace("d6", values["character.Bandit.melee"]));
});

onPage("an outcome's example is the run that the command line narrates", async (page) => {
  await replaceText(page, DUEL);
  await settled(page);
  await downloaded(page, "#download");
  await page.locator("#report").getByRole("button", { name: "Bandit" }).click();
  await page.locator("#watch-log").getByText("Bandit wins!").click();
  const health = (name: string) => page.getByRole("meter", { name }).getAttribute("aria-valuenow");
  assert.equal(await health("Knight"), "0");
  const [, trial = ""] = /Trial (\d+)/.exec(await page.locator("#watch-note").innerText()) ?? [];
  const narrated = tiltyard("run", "bridge.toml", "--seed", "1", "--trial", trial).stdout;
  const lines = (text: string) => text.split("\n").filter(Boolean);
  assert.deepEqual(lines(await page.locator("#watch-log").innerText()), lines(narrated));
  await page.getByRole("slider", { name: "Place in the fight" }).press("Home");
  const left = String(10 - Number(/for (\d+) damage/.exec(narrated)?.[1]));
  assert.deepEqual([await health("Knight"), await health("Bandit")], ["12", left]);
});

onPage("a turn can be played with exact hints, and undone", async (page) => {
  const actions = `actions = [
    { name = "jab", damage = 1 },
    { name = "lunge", chance = 0.25, damage = 10 },
  ]`;
  await replaceText(page, DUEL.replace('melee = "d8 + 1"', actions).replace('"d6"', "12"));
  await settled(page);
  await page.getByRole("tab", { name: "Play" }).click();
  await page.getByText("your chance of winning, exactly").waitFor();
  assert.deepEqual(await page.locator(".hint").allInnerTexts(), ["0.0%", "25.0%"]);

  await page.getByRole("button", { name: "jab" }).press("Enter");
  await page.getByText("You did not win").waitFor();
  const bandit = page.getByRole("meter", { name: "Bandit" });
  assert.equal(await bandit.getAttribute("aria-valuenow"), "9");
  await page.getByRole("button", { name: "Undo" }).click();
  await page.getByText("What will Knight do?").waitFor();
  assert.equal(await bandit.getAttribute("aria-valuenow"), "10");
});

onPage("dice formulas get their odds, or their error", async (page) => {
  await page.getByRole("tab", { name: "Answer" }).press("End");
  await page.getByLabel("Dice formulas").fill("2d6 + 100");
  await page.locator("#dice-report header").getByText("107").first().waitFor();
  await page.getByLabel("Dice formulas").fill("2d6 +");
  const shown = await page.locator("#dice-problems pre").innerText();
  assert.equal(shown.trim(), tiltyard("roll", "2d6 +").stderr.trim());
});

onPage("a saved page opens on its sliders, and a stranger's text stays text", async (page) => {
  const name = "</script><img src=x onerror=alert(1)><!--$&";
  await replaceText(page, `# <b>Read me</b>\n${DUEL.replace("Knight", () => name)}`);
  await page.getByRole("button", { name: "Add a slider" }).click();
  await page.getByRole("checkbox", { name: "Bandit · health" }).check();
  await page.keyboard.press("Escape");
  const answer = await settled(page);
  assert.ok(answer.includes(name));

  const saved = await page.context().newPage();
  await saved.goto(pathToFileURL(await downloaded(page, "#save")).href);
  assert.equal(await settled(saved), answer);
  assert.equal(await saved.locator("#editor").isVisible(), false);
  assert.equal(await saved.locator("#introduction").innerText(), "<b>Read me</b>");
  assert.equal(await saved.locator("img[src=x]").count(), 0);
  await saved.getByRole("slider", { name: "Bandit · health" }).press("End");
  assert.notEqual(await settled(saved), answer);
  await saved.getByRole("button", { name: "Show the rules" }).click();
  assert.match(await rules(saved), /health = 20/);
});

onPage("an edit survives a reload, a link and a visit to the gallery", async (page) => {
  const broken = `${DUEL}half a line`;
  await replaceText(page, broken);
  await page.reload();
  await page.locator("body[data-state=refused]").waitFor();
  assert.equal(await rules(page), broken);

  await openFromGallery(page, "potions");
  await page.getByRole("button", { name: "Go back" }).click();
  await page.locator("body[data-state=refused]").waitFor();
  const linked = await page.context().newPage();
  await linked.goto(page.url());
  await linked.locator("body[data-state=refused]").waitFor();
  assert.equal(await rules(linked), broken);

  await linked.goto(page.url().slice(0, PAGE.length + 60));
  await linked.getByText("This link is damaged").waitFor();
});

onPage("an edit cancels work that would take hours", async (page) => {
  await openFromGallery(page, "party");
  await setCount(page, "Trials", 1_000_000_000);
  await page.locator("body[data-state=running]").waitFor();
  await replaceText(page, DUEL.replace('"d8 + 1"', "20").replace('"d6"', "1"));
  assert.equal(await settled(page), "All duels end in victory for Knight.");
});

onPage(
  "every tab fits a phone",
  async (page) => {
    await openFromGallery(page, "party");
    await page.locator("#report h1").waitFor();
    for (const tab of await page.getByRole("tab").all()) {
      await tab.click();
      await page.getByRole("tabpanel").locator("h1, .log li").first().waitFor();
      assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= 360);
    }
  },
  PHONE,
);
