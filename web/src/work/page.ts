// "Save as page": a copy of this file, with the work inside it.

import { find } from "../dom";
import { digest } from "./shelf";
import { parse, stringify, type Work } from "./work";

/** The page as it came, taken before anything has been drawn in it. */
const pristine = document.documentElement.cloneNode(true) as HTMLElement;

/** The work that this page was saved with. */
export function savedWork(): Work | undefined {
  const json = find("saved").textContent;
  return json ? parse(json) : undefined;
}

/** Differs once the page has been saved over with other work. */
export const EDITION = digest(new TextEncoder().encode(find("saved").textContent));

export function pageWith(work: Work): string {
  const slot = pristine.querySelector("#saved");
  // With no `<` in it, no text of the scenario's can end the element that holds it.
  slot?.replaceChildren(stringify(work).replaceAll("<", "\\u003c"));
  return `<!doctype html>\n${pristine.outerHTML}\n`;
}
