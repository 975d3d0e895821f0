// Completion: keys and choices from the engine's schema, and names from its index.

import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import type { Reference, Schema } from "../engine/reference";
import type { Index, IndexEntry } from "../engine/types";
import { outline, type Path } from "./outline";
import { MOST_READ } from "./structure";

/** A schema, and each that it refers to or offers as a choice. */
function variants(root: Schema, schema: Schema): Schema[] {
  const referred = root.$defs?.[schema.$ref?.split("/").at(-1) ?? ""];
  const others = [...(referred ? [referred] : []), ...(schema.anyOf ?? schema.oneOf ?? [])];
  return [schema, ...others.flatMap((other) => variants(root, other))];
}

function schemasAt(root: Schema, path: Path): Schema[] {
  const child = (schema: Schema, step: Path[number]) =>
    typeof step === "string"
      ? (schema.properties?.[step.toLowerCase()] ?? schema.additionalProperties)
      : schema.items;
  return path.reduce(
    (schemas, step) =>
      schemas
        .map((schema) => child(schema, step))
        .flatMap((next) => (typeof next === "object" ? variants(root, next) : [])),
    [root],
  );
}

function keysAt(root: Schema, path: Path, isHeader: boolean): Completion[] {
  const all = schemasAt(root, path).flatMap((schema) => Object.entries(schema.properties ?? {}));
  const isTable = (schema: Schema): boolean =>
    variants(root, schema).some(
      (one) => one.type === "object" || (one.items && isTable(one.items)),
    );
  return all
    .filter(([, schema]) => !isHeader || isTable(schema))
    .map(([label, schema]) => ({ label, info: schema.description }));
}

function choicesAt(root: Schema, path: Path): Completion[] {
  return schemasAt(root, path).flatMap((schema) =>
    (schema.enum ?? [schema.const]).flatMap((label) =>
      typeof label === "string" ? [{ label, info: schema.description }] : [],
    ),
  );
}

/** The section whose definitions a key names, where that is not simply the key. */
const NAMED_BY = new Map(
  Object.entries({
    class: ["enemies", "monsters", "summon"],
    item: ["inventory"],
    action: ["actions", "then", "rest"],
    status: ["apply", "remove", "immune", "linked"],
    ingredient: ["ingredients"],
  }).flatMap(([section, keys]) => keys.map((key) => [key, section] as const)),
);

function namesAt(index: Index, path: Path): Completion[] {
  const keys = path.filter((step) => typeof step === "string");
  const last = keys.at(-1) ?? "";
  const owner = typeof path.at(-2) === "object" ? keys.at(-2) : keys[0];
  const key = last === "extends" ? (owner ?? "") : last;
  const { classes, items, ingredients, sections } = index;
  const all = { ...sections, class: classes, item: items, ingredient: ingredients };
  const entries = new Map<string, IndexEntry[]>(Object.entries(all)).get(NAMED_BY.get(key) ?? key);
  return (entries ?? []).map(({ name, description }) => ({ label: name, info: description }));
}

export function complete(
  { schema, index }: Reference,
  { state, pos, explicit }: CompletionContext,
): CompletionResult | null {
  if (pos > MOST_READ) return null;
  const before = state.sliceDoc(0, pos);
  const last = outline(before).tokens.at(-1);
  const typed = last?.to === pos && last.kind !== "punctuation" ? last : undefined;
  const start = typed?.from ?? pos;
  const isQuoted = typed?.kind === "string";
  if (typed?.kind === "comment" || (!typed && !explicit)) return null;
  if (isQuoted && /^(["']).*\1$/s.test(before.slice(start))) return null;

  const { wants, path } = outline(before.slice(0, start)).end;
  const isLast = /^\s*($|[,}#])/.test(state.sliceDoc(pos, state.doc.lineAt(pos).to));
  const written = (label: string) => {
    if (wants === "value") return isQuoted ? label : JSON.stringify(label);
    return wants === "key" && isLast ? `${label} = ` : label;
  };
  const found =
    wants === "value"
      ? [...choicesAt(schema, path), ...namesAt(index, path)]
      : keysAt(schema, path, wants === "header");
  const distinct = [...new Map(found.map((one) => [one.label, one])).values()];
  const options = distinct.map((one) => ({ ...one, apply: written(one.label) }));
  return { from: start + (isQuoted ? 1 : 0), options, validFor: /^[\w-]*$/ };
}
