// Dropped files, their `include`, their columns and classes, and the download.

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { assertReproduced, DUEL, papers, textOf, workbook } from "./papers";
import { downloaded, drop, onPage, replaceText, setCount, settled, write } from "./support";

const IMPS = "name,health,melee\nimp,7,d6\n";
const MONSTERS = "Monster,HP,Damage,AC,Notes\nOgre,59,2d8+4,11,big\nTroll,9,d4,12,\n";
const AGAINST_IMP = DUEL.replace('health = 10\nmelee = "d6"', 'class = "imp"');

const click = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const told = (page: Page, news: string) => page.locator("#notice").getByText(news).waitFor();
const refused = (page: Page) => page.locator("body[data-state=refused]").waitFor();

onPage("a table is added to a scenario with `[[include]]`, and removed with it", async (page) => {
  const text = `${AGAINST_IMP}\n[[include]]\nfile = "imps.csv" # mine\n`;
  await replaceText(page, text);
  await drop(page, { "imps.csv": IMPS });
  await told(page, "Read imps.csv.");
  await drop(page, { "rats.csv": "name,health,melee\nrat,2,1\n" });
  await told(page, "rats.csv is included.");
  const both = `${text}\n[[include]]\nfile = "rats.csv"\n`;
  assert.equal(await textOf(page, "bridge.toml"), both);
  await assertReproduced(page);

  await click(page, "Remove rats.csv");
  await told(page, "rats.csv is removed.");
  await click(page, "Undo");
  assert.equal(await textOf(page, "bridge.toml"), both);
  await click(page, "Remove rats.csv");
  await told(page, "rats.csv is removed.");
  assert.deepEqual(Object.keys(await papers(page)), ["imps.csv", "bridge.toml"]);
  assert.equal(await textOf(page, "bridge.toml"), text);
});

onPage(
  "a scenario opens, definitions are included, and other encodings are refused",
  async (page) => {
    const imps = "[class.imp]\nhealth = 9\nmelee = 'd4'\n";
    await drop(page, { "imps.toml": imps, "mine.toml": `\ufeff${AGAINST_IMP}` });
    await told(page, "imps.toml is included.");
    await setCount(page, "Trials", 500);
    await assertReproduced(page);
    assert.equal(await textOf(page, "mine.toml"), `include = ["imps.toml"]\n${AGAINST_IMP}`);

    await page.setInputFiles("#chooser", write("old.toml", Buffer.from(`${DUEL}# é`, "latin1")));
    await told(page, "`old.toml` is not UTF-8 text");
    assert.equal(await page.locator("#name").innerText(), "mine.toml");
  },
);

onPage("a table that is dropped on half-typed text waits until that is mended", async (page) => {
  await replaceText(page, `${DUEL}half`);
  await drop(page, { "imps.csv": IMPS });
  await told(page, "The text was not changed");
  assert.equal(await textOf(page, "bridge.toml"), `${DUEL}half`);
  await replaceText(page, DUEL);
  await click(page, "Include imps.csv");
  await told(page, "imps.csv is included.");
  assert.equal(await textOf(page, "bridge.toml"), `include = ["imps.csv"]\n${DUEL}`);
});

onPage("a slider on a table's ogre has the user's own numbers", async (page) => {
  await replaceText(page, AGAINST_IMP.replace("imp", "ogre"));
  await drop(page, { "ogres.csv": "name,health,melee,bite\nOgre,13,bite + 1,d4\n" });
  await told(page, "ogres.csv is included.");
  const answer = await settled(page);
  await page.getByRole("button", { name: "Add a slider" }).click();
  await page.locator("#picker").getByRole("button", { name: "ogre" }).click();
  await page.getByRole("checkbox", { name: "Ogre · health" }).check();
  await page.keyboard.press("Escape");
  assert.equal(await page.getByRole("slider", { name: "Ogre · health" }).inputValue(), "13");
  assert.equal(await settled(page), answer);
});

const TWO = {
  "one.toml": DUEL,
  "two.toml": `include = "imps.csv"\n${AGAINST_IMP}`,
  "imps.csv": IMPS,
};

onPage("of two scenarios, one opens and the page says so", async (page) => {
  await drop(page, TWO);
  await told(page, "Opened one.toml, and not two.toml");
  assert.deepEqual(await papers(page), { "one.toml": Buffer.from(DUEL) });
});

// The offer lasts only some seconds, so nothing slow may come before the click.
onPage("of two scenarios, a click opens the other", async (page) => {
  await drop(page, TWO);
  await click(page, "Open the next");
  await told(page, "Opened two.toml.");
  assert.deepEqual(await papers(page), {
    "imps.csv": Buffer.from(IMPS),
    "two.toml": Buffer.from(TWO["two.toml"]),
  });
});

const NESTED = {
  "main.toml": `include = ["lib/a.toml"]\n${AGAINST_IMP}`,
  "a.toml": 'include = ["more.csv"] # imps\n[class.rat]\nhealth = 1\n',
  "more.csv": IMPS,
};

onPage("files find their folders, and stay when the first is dropped again", async (page) => {
  await drop(page, NESTED);
  await told(page, "Opened main.toml.");
  await setCount(page, "Trials", 500);
  const answer = await settled(page);
  await drop(page, { "main.toml": `title = "Again"\n${NESTED["main.toml"]}` });
  await page.locator("#title", { hasText: "Again" }).waitFor({ state: "attached" });
  assert.equal(await settled(page), answer);
  assert.deepEqual(Object.keys(await papers(page)), ["lib/a.toml", "lib/more.csv", "main.toml"]);
  await assertReproduced(page);

  await click(page, "Remove lib/more.csv");
  await refused(page);
  assert.equal(await textOf(page, "lib/a.toml"), "[class.rat]\nhealth = 1\n");
});

onPage("they find them one at a time, and in the wrong order too", async (page) => {
  await replaceText(page, NESTED["main.toml"]);
  await drop(page, { "more.csv": IMPS });
  await told(page, "more.csv may be for lib/a.toml");
  await drop(page, { "a.toml": NESTED["a.toml"] });
  await settled(page);
  assert.deepEqual(Object.keys(await papers(page)), ["lib/a.toml", "lib/more.csv", "bridge.toml"]);
  assert.equal(await textOf(page, "bridge.toml"), NESTED["main.toml"]);
});

onPage("a download reaches above its folder, and opens again as it is", async (page) => {
  await replaceText(page, `include = ["../shared/imps.csv"]\n${AGAINST_IMP}`);
  await drop(page, { "imps.csv": IMPS });
  await assertReproduced(page);
  const [archive, before] = [await downloaded(page, "#download"), await papers(page)];
  await click(page, "Remove ../shared/imps.csv");
  await refused(page);
  await page.setInputFiles("#chooser", archive);
  await told(page, "Opened bridge.toml.");
  assert.deepEqual(await papers(page), before);
});

onPage("a table's columns are mapped in a form, and a click fights a class", async (page) => {
  await drop(page, { "monsters.csv": MONSTERS });
  const chosen = (name: string) => page.getByRole("combobox", { name, exact: true });
  const guesses = ["Monster", "HP", "Damage", "AC", "Notes"].map((it) => chosen(it).inputValue());
  assert.deepEqual(await Promise.all(guesses), ["name", "health", "melee", "stats.ac", ""]);
  await chosen("AC").selectOption("health");
  assert.ok(await page.getByRole("button", { name: "Use these columns" }).isDisabled());
  await chosen("AC").selectOption("stats.ac");
  await click(page, "Use these columns");

  await click(page, "Fight Ogre");
  await told(page, "Knight now fights Ogre.");
  assert.match(await settled(page), /Ogre/);
  await click(page, "Fight Troll");
  await told(page, "Knight now fights Troll #2.");
  assert.match(await settled(page), /victory for Knight/);
  const text = await textOf(page, "bridge.toml");
  assert.ok(text.includes("health = 42") && !text.includes("Ogre"));
  await assertReproduced(page);

  await click(page, "Map the columns of monsters.csv");
  await chosen("Damage").selectOption("");
  await click(page, "Use these columns");
  await told(page, "monsters.csv is included.");
  assert.equal(await textOf(page, "bridge.toml"), text.replace(' Damage = "melee",', ""));
});

onPage("a workbook's sheet of monsters is found, and they join a battle", async (page) => {
  const teams = DUEL.replace("duel", "battle").replace("12", '12\nteam = "us"');
  await replaceText(page, `${teams}team = "them"\n`);
  const sheets = { Spells: "Name,Level\nBolt,1", Beasts: "Name,Hit Points,Dmg\nWolf,5,d4" };
  await page.setInputFiles("#chooser", write("game.xlsx", workbook(sheets)));
  await click(page, "Use these columns");
  await click(page, "Fight Wolf");
  await told(page, "Wolf joins them.");
  await click(page, "Fight Wolf");
  await told(page, "Another Wolf joins them.");
  await settled(page);
  assert.match(await textOf(page, "bridge.toml"), /class = "Wolf"\nteam = "them"\ncount = 2\n/);
});

for (const viewport of [
  { width: 1280, height: 720 },
  { width: 390, height: 740 },
]) {
  onPage(
    `an error leaves the last line and its completions in view, ${viewport.width} pixels wide`,
    async (page) => {
      await page.locator(".cm-content").focus();
      await page.keyboard.press("ControlOrMeta+End");
      await page.keyboard.type("cha");
      await refused(page);
      await page.waitForFunction(() => {
        const boxes = [".cm-line:last-child", ".cm-tooltip-autocomplete li"].map((selector) => {
          const shown = document.querySelector(selector);
          const { left, bottom } = shown?.getBoundingClientRect() ?? new DOMRect();
          return shown?.contains(document.elementFromPoint(left + 4, bottom - 4));
        });
        return boxes.every(Boolean);
      });
    },
    { viewport },
  );
}
