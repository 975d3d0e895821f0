// What a reload, a link and a saved page keep.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { DUEL, papers, textOf, workbook } from "./papers";
import { downloaded, onPage, openFromGallery, PAGE, replaceText, settled, write } from "./support";

const old = (name: string) => readFileSync(`${import.meta.dirname}/0.1.1/${name}`, "utf8").trim();
const health = (page: Page, name: string) => page.getByRole("slider", { name: `${name} · health` });

onPage("a page that is saved over opens on its new scenario", async (page) => {
  const path = await downloaded(page, "#save");
  const player = await page.context().newPage();
  await player.goto(pathToFileURL(path).href);
  const restore = player.getByRole("button", { name: "Return to the author's numbers" });
  await health(player, "Troll").waitFor();
  assert.equal(await restore.isVisible(), false);
  await health(player, "Troll").press("End");
  await player.reload();
  assert.equal(await health(player, "Troll").inputValue(), "80");
  await restore.click();
  await restore.waitFor({ state: "hidden" });
  assert.equal(await health(player, "Troll").inputValue(), "42");

  await health(player, "Troll").press("End");
  await health(page, "Troll").press("Home");
  assert.equal(await downloaded(page, "#save"), path);
  await player.reload();
  await player.getByText("This page was saved again").waitFor();
  assert.equal(await health(player, "Troll").inputValue(), "10");
  await player.goBack();
  await restore.waitFor();
  assert.equal(await health(player, "Troll").inputValue(), "80");
});

onPage("a workbook of 4.5 MB and an edit outlast a reload, and their tab", async (page) => {
  const book = workbook({ Imps: "name,health,melee\nimp,7,d6" }, randomBytes(4_500_000));
  await page.setInputFiles("#chooser", write("big.xlsx", book));
  await page.getByText("big.xlsx is included.").waitFor();
  const text = `include = ["big.xlsx"]\n${DUEL}class = "imp"\n`;
  const assertKept = async (page: Page) => {
    await settled(page);
    const kept = await papers(page);
    assert.equal(String(kept["bridge.toml"]), text);
    assert.ok(kept["big.xlsx"]?.equals(book));
  };
  await replaceText(page, text);
  await page.reload();
  await assertKept(page);

  const imp = page.getByRole("button", { name: "Fight imp" });
  await imp.waitFor();
  await openFromGallery(page, "potions");
  await imp.waitFor({ state: "hidden" });
  await page.goBack();
  await imp.waitFor();
  await page.getByRole("button", { name: "Copy link" }).click();
  await page.getByText("too large to keep in a link").waitFor();
  const reopened = await page.context().newPage();
  await reopened.goto(page.url());
  await assertKept(reopened);

  await reopened.goto(`${PAGE}#kept=elsewhere`);
  await reopened.getByText("only in the browser that made it").waitFor();
});

onPage("a reload that began just before the address changed loses nothing", async (page) => {
  await page.waitForFunction(() => location.hash !== "");
  const before = await page.evaluate(() => location.hash);
  await replaceText(page, DUEL);
  await page.waitForFunction((old) => location.hash !== old, before);
  await page.evaluate((old) => history.replaceState(null, "", old), before);
  await page.reload();
  await settled(page);
  assert.equal(await textOf(page, "bridge.toml"), DUEL);
});

onPage("a link, a draft and a saved page's work from release 0.1.1 open whole", async (page) => {
  const json = old("work.json");
  const assertWhole = async (page: Page) => {
    await health(page, "Ash").waitFor();
    await settled(page);
    const saved = readFileSync(await downloaded(page, "#save"), "utf8");
    assert.ok(saved.includes(`<script id="saved" type="application/json">${json}</script>`));
  };
  await page.goto(PAGE + old("link.txt"));
  await assertWhole(page);
  assert.equal(await textOf(page, "lib/imps.csv"), "name,health,melee\nimp,7,d6\n");

  const drafted = await page.context().newPage();
  await drafted.goto(PAGE);
  await drafted.evaluate(
    (it) => sessionStorage.setItem(`tiltyard ${location.pathname} `, it),
    json,
  );
  await drafted.reload();
  await assertWhole(drafted);

  const slot = '<script id="saved" type="application/json">';
  const filled = readFileSync(new URL(PAGE), "utf8").replace(slot, () => slot + json);
  await drafted.goto(pathToFileURL(write("filled.html", filled)).href);
  await assertWhole(drafted);

  // Such a link does not say which edition of a saved page it was made on, and so it is trusted.
  const other = write("other.html", filled.replace("health = 9", "health = 8"));
  await drafted.goto(pathToFileURL(other).href + old("link.txt"));
  await assertWhole(drafted);
});
