// The `include` of a scenario's text, for files that are dropped in.

import type { EditorView } from "@codemirror/view";
import { outline, unquoted } from "./outline";
import { structure } from "./structure";

/** Whether a TOML text is a scenario, and not only definitions for one to include. */
export function isScenario(text: string): boolean {
  return outline(text).tokens.some(({ path }) => path.length === 1 && path[0] === "mode");
}

/** The path by which a text includes a file of this name. A browser is not told a file's folder. */
export function includedAs(text: string, name: string): string | undefined {
  return outline(text)
    .tokens.filter(({ kind, path }) => kind === "string" && path[0] === "include")
    .map(({ from, to }) => unquoted(text.slice(from, to)))
    .find((path) => path.split("/").at(-1) === name);
}

/** Adds a file to the scenario's `include`, as an edit that can be undone. */
export function include(view: EditorView, name: string): void {
  const { tokens } = view.state.field(structure);
  const [, first, ...rest] = tokens.filter(({ path, kind }) => {
    return path[0] === "include" && kind !== "comment";
  });
  const quoted = JSON.stringify(name);
  if (!first) {
    const from = tokens.find(({ kind }) => kind !== "comment")?.from ?? 0;
    view.dispatch({ changes: { from, insert: `include = [${quoted}]\n` } });
    return;
  }
  const [last, beforeLast] = [rest.at(-1) ?? first, rest.at(-2) ?? first];
  const text = ({ from, to }: typeof first) => view.state.sliceDoc(from, to);
  const comma = /^[[,]$/.test(text(beforeLast)) ? "" : ", ";
  const wrap = [
    { from: first.from, insert: "[" },
    { from: last.to, insert: `, ${quoted}]` },
  ];
  view.dispatch({
    changes: text(first) === "[" ? { from: beforeLast.to, insert: comma + quoted } : wrap,
  });
}
