// Definitions that a scenario uses and that are not in its text: built in, or from an included file.
// A slider changes the text, so such a one is copied there before its numbers can be pinned.

import type { EditorState } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { ALWAYS, type Pool } from "../engine/pool";
import { type Source, sourceOf } from "../engine/source";
import type { Index } from "../engine/types";
import { type Fields, field, isFields, Toml } from "../files/toml";
import { revise } from "./held";
import { unquoted } from "./outline";
import { structure } from "./structure";

export interface Borrowed {
  section: string;
  name: string;
}

/** Those of the scenario's `index` that the text names and does not define. */
export function borrowed(state: EditorState, { classes, items, sections }: Index): Borrowed[] {
  const { tokens } = state.field(structure);
  const named = new Set(
    tokens
      .filter(({ kind, path }) =>
        kind === "key" ? path.includes("enemies") : kind === "string" && path.at(-1) !== "name",
      )
      .map(({ from, to }) => unquoted(state.sliceDoc(from, to)).toLowerCase()),
  );
  const defined = new Set(tokens.map(({ path }) => path.slice(0, 2).join(".").toLowerCase()));
  return Object.entries({ class: classes, item: items, action: sections.action ?? [] })
    .flatMap(([section, entries]) => entries.map(({ name }) => ({ section, name })))
    .filter(({ name }) => named.has(name.toLowerCase()))
    .filter(({ section, name }) => !defined.has(`${section}.${name}`.toLowerCase()));
}

/** The keys that mean the same in the text as where they were. The rest are left to be inherited. */
function copied(keys: Fields, mayBeOfTable: boolean): Fields {
  const kept = (table: Fields, isKept: (value: unknown) => boolean) =>
    Object.fromEntries(Object.entries(table).filter(([, value]) => isKept(value)));
  // A list of names has no numbers, and may be one that a table of actions adds to.
  const own = kept(keys, (value) => !Array.isArray(value) || value.some(isFields));
  if (!mayBeOfTable) return own;
  // Dice in a column are a stat or a formula by what reads them, and a copy would be one for good.
  const { stats, formulas: _, ...rest } = own;
  const numbers = kept(isFields(stats) ? stats : {}, (value) => typeof value !== "string");
  return Object.keys(numbers).length > 0 ? { ...rest, stats: numbers } : rest;
}

/** Fails, and changes nothing, unless the copy would be just what the scenario has now. */
export function copyIn(view: EditorView, pool: Pool, file: string, { section, name }: Borrowed) {
  const toml = new Toml(pool);
  const definition = async (source: Source) => {
    const { keys } = await toml.read(
      await pool.call(ALWAYS, "define", source, `${section}.${name}`),
    );
    return field(keys[section], name.toLowerCase());
  };
  return revise(view, async (now) => {
    const keys = await definition(sourceOf({ ...now, name: file }));
    const entry = { extends: name, ...copied(isFields(keys) ? keys : {}, now.files.length > 0) };
    const text = await toml.edited(now.text, [{ define: { key: section, name, entry } }]);
    const copy = await definition(sourceOf({ ...now, name: file, text }));
    if (JSON.stringify(copy) !== JSON.stringify(keys)) throw new Error("the copy would differ");
    return { ...now, text };
  });
}
