// The engine's reports, as parts of this page. Its templates have escaped every name in them.

export interface Report {
  header: Element[];
  sections: Element[];
}

export function readReport(html: string): Report {
  const page = new DOMParser().parseFromString(html, "text/html");
  const all = (selector: string) => [...page.querySelectorAll(selector)];
  return { header: all("body > header"), sections: all("main > section") };
}

/** Replaces what `place` shows, and keeps open and focused what the reader had so. */
export function redraw(place: HTMLElement, parts: Node[]): void {
  const summaries = () => [...place.querySelectorAll("summary")];
  const stops = () => [...place.querySelectorAll<HTMLElement>("summary, button, [tabindex]")];
  const opened = summaries().filter((summary) => summary.closest("details")?.open);
  const titles = new Set(opened.map((summary) => summary.textContent));
  const focused = stops().indexOf(document.activeElement as HTMLElement);
  place.replaceChildren(...parts);
  for (const summary of summaries()) {
    if (titles.has(summary.textContent)) summary.closest("details")?.setAttribute("open", "");
  }
  stops()[focused]?.focus({ preventScroll: true });
}
