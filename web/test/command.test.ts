// The pages that `tiltyard page` writes. The binary must have been built after the playground.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { downloaded, onPage, scratch, settled, tiltyard, write } from "./support";

const CAVE = `mode = "battle"
include = ["../lib/beasts.toml"]

[[character]]
name = "Mr. </script>"
Health = 9
melee = "d4 + 1"

[[character]]
name = "Imp"
class = "imp"
`;

async function open(page: Page, ...words: string[]): Promise<void> {
  assert.match(tiltyard("page", ...words, "-o", "written.html").stderr, /^Wrote/);
  await page.goto(pathToFileURL(join(scratch, "written.html")).href);
  await settled(page);
}

async function oddsShown(page: Page): Promise<unknown> {
  await settled(page);
  return JSON.parse(readFileSync(await downloaded(page, "#odds-json"), "utf8")).outcomes;
}

onPage("a written page has its includes, and its sliders do what --set does", async (page) => {
  for (const folder of ["fights", "lib"]) mkdirSync(join(scratch, folder));
  write("fights/cave.toml", CAVE);
  write("lib/beasts.toml", 'include = "more.csv"');
  write("lib/more.csv", "name,health,melee\nImp,8,d6\n");
  const odds = (...words: string[]) =>
    JSON.parse(tiltyard("odds", "fights/cave.toml", "--json", ...words).stdout).outcomes;
  const paths = ["class.imp.health=4..12", "character.1.health", "character.1.melee#2=0..3"];
  await open(page, "fights/cave.toml", ...paths.flatMap((path) => ["--slider", path]));
  assert.deepEqual(await oddsShown(page), odds());

  const sliders = page.locator("#slider-rows input[type=range]");
  assert.equal(await sliders.count(), 3);
  assert.equal(await sliders.first().getAttribute("max"), "12");
  for (const [at, value] of ["11", "7", "2"].entries()) await sliders.nth(at).fill(value);
  const sets = ["class.imp.health=11", "character.1.health=7", "character.1.melee=d4+2"];
  assert.deepEqual(await oddsShown(page), odds(...sets.flatMap((set) => ["--set", set])));
});

onPage("with no scenario, the command writes the playground", async (page) => {
  await open(page);
  assert.ok(await page.getByRole("button", { name: "Gallery" }).isVisible());
});
