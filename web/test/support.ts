// Drives the built page in headless Chromium, opened from disk with the network off.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";

export const PAGE = pathToFileURL(resolve(import.meta.dirname, "../dist/tiltyard.html")).href;
const TILTYARD =
  process.env.TILTYARD ?? resolve(import.meta.dirname, "../../target/debug/tiltyard");

export const scratch = mkdtempSync(join(tmpdir(), "playground-"));

const browser = await chromium.launch({
  executablePath:
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic"],
});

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
    context.setDefaultTimeout(90_000);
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
      assert.deepEqual(faults, []);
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
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(selector)]);
  const path = join(scratch, download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

/** The answer in a sentence, once all the work on it is done. */
export async function settled(page: Page): Promise<string> {
  await page.locator("body[data-state=done]").waitFor();
  return (await page.locator("#report h1").textContent()) ?? "";
}

export async function setCount(page: Page, name: "Trials" | "Seed", count: number): Promise<void> {
  await page.getByRole("spinbutton", { name, exact: true }).fill(String(count));
  await page.keyboard.press("Enter");
}

export async function replaceText(page: Page, text: string): Promise<void> {
  await page.locator(".cm-content").focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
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
