// The scenarios, files and downloads that several tests share.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { strToU8, unzipSync, zipSync } from "fflate";
import type { Page } from "playwright-core";
import { downloaded, scratch, settled, TILTYARD } from "./support";

export const DUEL = `mode = "duel"

[[character]]
name = "Knight"
health = 12
melee = "d8 + 1"

[[character]]
name = "Bandit"
health = 10
melee = "d6"
`;

/** What Download gives, by path. */
export async function papers(page: Page): Promise<Record<string, Buffer>> {
  const path = await downloaded(page, "#download");
  const bytes = readFileSync(path);
  if (!path.endsWith(".zip")) return { [path.slice(scratch.length + 1)]: bytes };
  return Object.fromEntries(
    Object.entries(unzipSync(bytes)).map(([at, it]) => [at, Buffer.from(it)]),
  );
}

export async function textOf(page: Page, name: string): Promise<string> {
  return String((await papers(page))[name]);
}

/** In a folder with only the download in it, the command that is shown prints the page's JSON. */
export async function assertReproduced(page: Page): Promise<void> {
  await settled(page);
  const cwd = mkdtempSync(join(scratch, "download-"));
  for (const [path, bytes] of Object.entries(await papers(page))) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), bytes);
  }
  const [, ...words] = (await page.locator("#sim-command").innerText()).split(" ");
  const printed = spawnSync(TILTYARD, [...words, "--json"], { cwd, encoding: "utf8" });
  assert.equal(readFileSync(await downloaded(page, "#sim-json"), "utf8"), printed.stdout);
}

/** An Excel workbook, with a picture of so many bytes that cannot be compressed. */
export function workbook(sheets: Record<string, string>, picture = new Uint8Array()): Uint8Array {
  const SCHEMAS = "http://schemas.openxmlformats.org";
  const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
  const cell = (text: string) =>
    /^\d+$/.test(text) ? `<c><v>${text}</v></c>` : `<c t="inlineStr"><is><t>${text}</t></is></c>`;
  const row = (line: string) => `<row>${line.split(",").map(cell).join("")}</row>`;
  const relation = (id: number, type: string, target: string) =>
    `<Relationship Id="r${id}" Type="${RELATIONS}/${type}" Target="${target}"/>`;
  const relations = (all: string[]) =>
    `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${all.join("")}</Relationships>`;
  const names = Object.keys(sheets);
  const tabs = names.map((name, at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="r${at}"/>`);
  const parts = [
    ["_rels/.rels", relations([relation(0, "officeDocument", "xl/workbook.xml")])],
    [
      "xl/workbook.xml",
      `<workbook xmlns:r="${RELATIONS}"><sheets>${tabs.join("")}</sheets></workbook>`,
    ],
    [
      "xl/_rels/workbook.xml.rels",
      relations(names.map((_, at) => relation(at, "worksheet", `worksheets/${at}.xml`))),
    ],
    ...Object.values(sheets).map((csv, at) => [
      `xl/worksheets/${at}.xml`,
      `<worksheet><sheetData>${csv.split("\n").map(row).join("")}</sheetData></worksheet>`,
    ]),
  ];
  const files = Object.fromEntries(parts.map(([path, xml = ""]) => [path, strToU8(xml)]));
  return zipSync({ ...files, "xl/media/map.png": picture }, { level: 0 });
}
