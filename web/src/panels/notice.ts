// One passing message at the foot of the page.

import { button, element, find } from "../dom";

let timer: ReturnType<typeof setTimeout> | undefined;

function show(className: string, ...contents: Node[]): void {
  const close = button("quiet", dismiss, "×");
  close.ariaLabel = "Dismiss";
  clearTimeout(timer);
  find("notice").replaceChildren(element("div", { className }, ...contents, close));
}

export function dismiss(): void {
  find("notice").replaceChildren();
}

export function notify(text: string, action?: { label: string; run(): void }): void {
  const offer = action ? [button("", action.run, action.label)] : [];
  show("", element("p", {}, text), ...offer);
  timer = setTimeout(dismiss, 7_000);
}

/** Stays until it is dismissed. */
export function complain(text: string): void {
  show("error", element("p", {}, text));
}
