// Drives the built page in a headless browser, opened from disk with the network off. That is
// Chromium, or Firefox if TILTYARD_BROWSER is `firefox`.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import {
  type Browser,
  type BrowserContextOptions,
  chromium,
  firefox,
  type Locator,
  type Page,
} from "playwright-core";

export const PAGE = pathToFileURL(resolve(import.meta.dirname, "../dist/tiltyard.html")).href;
export const TILTYARD =
  process.env.TILTYARD ?? resolve(import.meta.dirname, "../../target/debug/tiltyard");

export const scratch = mkdtempSync(join(tmpdir(), "playground-"));

const downloadsPath = mkdtempSync(join(scratch, "downloads-"));
/** Milliseconds. It only ends a test that hangs, so it is far beyond what a slow machine needs. */
const PATIENCE = 300_000;
export const BROWSER = process.env.TILTYARD_BROWSER ?? "chromium";

export const PHONE: BrowserContextOptions = {
  viewport: { width: 360, height: 740 },
  isMobile: BROWSER === "chromium",
  hasTouch: true,
};

/** The path in an environment variable, or else that of the first of `names` that is installed. */
function program(variable: string, ...names: string[]): string {
  const found = spawnSync("which", names, { encoding: "utf8" }).stdout.split("\n")[0];
  const path = process.env[variable] ?? found;
  assert.ok(path, `install ${names[0]}, or set ${variable} to its path`);
  return path;
}

function launch(): Promise<Browser> {
  if (BROWSER === "firefox") {
    // This channel drives a Firefox as Mozilla ships it, over WebDriver BiDi. Playwright is held at
    // 1.64, since later versions send a command that Firefox ESR 153 does not know.
    const executablePath = program("FIREFOX", "firefox-esr", "firefox");
    return firefox.launch({ channel: "moz-firefox", executablePath, downloadsPath });
  }
  assert.equal(BROWSER, "chromium", "TILTYARD_BROWSER must be chromium or firefox");
  const executablePath = program("CHROMIUM", "chromium");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

const browser = await launch();

after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/** A test on a fresh page, which also fails on any error in its console, or request for a file. */
export function onPage(
  name: string,
  steps: (page: Page) => Promise<void>,
  options: BrowserContextOptions = {},
): void {
  test(name, async () => {
    const context = await browser.newContext({ offline: true, ...options });
    const faults: string[] = [];
    context.setDefaultTimeout(PATIENCE);
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("console", (line) => line.type() === "error" && faults.push(line.text()));
    context.on("request", (request) => {
      if (!request.isNavigationRequest() && !request.url().startsWith("blob:")) {
        faults.push(`a request for ${request.url()}`);
      }
    });
    try {
      const page = await context.newPage();
      await page.goto(PAGE);
      await setCount(page, "Trials", 2_000);
      await steps(page);
      // Firefox logs a damaged link's stream even though the page catches its error.
      const isCaught = (fault: string) => fault.startsWith("Failed to read data from the Readable");
      assert.deepEqual(
        faults.filter((fault) => !isCaught(fault)),
        [],
      );
    } finally {
      await context.close();
    }
  });
}

/** Runs the command line in the scratch folder. */
export function tiltyard(...words: string[]): { stdout: string; stderr: string } {
  const ran = spawnSync(TILTYARD, words, { cwd: scratch, encoding: "utf8" });
  assert.ifError(ran.error);
  return ran;
}

export function write(name: string, contents: string | Uint8Array): string {
  writeFileSync(join(scratch, name), contents);
  return join(scratch, name);
}

/** Presses a button that downloads a file, and gives its path in the scratch folder. */
export async function downloaded(page: Page, selector: string): Promise<string> {
  if (BROWSER === "firefox") return page.click(selector).then(nextDownload);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(selector)]);
  const path = join(scratch, download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

/** Firefox tells of no download that is not a navigation, so its folder is watched. */
async function nextDownload(): Promise<string> {
  for (const start = Date.now(); Date.now() - start < PATIENCE; await setTimeout(50)) {
    // Until it is whole, a file is empty, and has a `.part` beside it.
    const [name, ...others] = readdirSync(downloadsPath);
    if (!name || name.endsWith(".part") || others.length > 0) continue;
    if (!statSync(join(downloadsPath, name), { throwIfNoEntry: false })?.size) continue;
    renameSync(join(downloadsPath, name), join(scratch, name));
    return join(scratch, name);
  }
  assert.fail("nothing was downloaded");
}

/** The answer in a sentence, once all the work on it is done. */
export async function settled(page: Page): Promise<string> {
  await page.locator("body[data-state=done]").waitFor();
  return (await page.locator("#report h1").textContent()) ?? "";
}

export async function setCount(page: Page, name: "Trials" | "Seed", count: number): Promise<void> {
  await enter(page.getByRole("spinbutton", { name, exact: true }), count);
}

/** Types a number into a box. In Firefox, one that is only filled in does not count as changed. */
export async function enter(box: Locator, number: number): Promise<void> {
  await box.press("ControlOrMeta+a");
  await box.page().keyboard.type(`${number}\n`);
}

export async function replaceText(page: Page, text: string): Promise<void> {
  await page.locator(".cm-content").focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.locator(".cm-content").evaluate((editor, pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", pasted);
    editor.dispatchEvent(Object.assign(new Event("paste", { bubbles: true }), { clipboardData }));
  }, text);
}

export async function openFromGallery(page: Page, name: string): Promise<void> {
  await page.getByRole("button", { name: "Gallery" }).click();
  await page.locator(".card", { has: page.getByText(name, { exact: true }) }).click();
  await page.getByText(`Opened ${name}.toml.`).waitFor();
}

export async function drop(page: Page, files: Record<string, string>): Promise<void> {
  const dataTransfer = await page.evaluateHandle((all) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(all)) transfer.items.add(new File([text], name));
    return transfer;
  }, files);
  await page.dispatchEvent(".cm-content", "drop", { dataTransfer });
}

/** The texts within `selector` that do not fit their boxes, or the screen. */
export function cutOff(page: Page, selector: string): Promise<string[]> {
  return page
    .locator(`${selector} :not(svg *, option, [type=range])`)
    .evaluateAll((all) =>
      all
        .filter(
          (it) =>
            it.getBoundingClientRect().right > innerWidth ||
            (getComputedStyle(it).overflowX !== "visible" && it.scrollWidth > it.clientWidth + 1),
        )
        .map((it) => (it instanceof HTMLInputElement ? it.value : it.textContent)),
    );
}
