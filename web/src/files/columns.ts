// The form that says what each column of a table is.

import { element, find } from "../dom";
import type { ColumnPreview, SheetPreview } from "../engine/types";
import { type Fields, field, isFields, listed } from "./toml";

const LEFT_OUT = "";
const MEANINGS = new Map([
  ["name", "Its name"],
  ["health", "Health"],
  ["melee", "Damage of its attack"],
  ["stats.ac", "Armour class (ac)"],
]);

/** The form in which the engine compares headings. */
function keyOf(heading: string): string {
  return heading.toLowerCase().replace(/[\s-]/g, "_");
}

/** The engine's guess, but that here a class is to fight at once, with no rules written for it. */
function guesses({ columns }: SheetPreview): string[] {
  const paths = columns.map(({ path }) => path ?? LEFT_OUT);
  const promote = (likely: RegExp, path: string) => {
    const at = paths.findIndex((one) => likely.test(one));
    if (at >= 0 && !paths.includes(path)) paths[at] = path;
  };
  if (!paths.includes("actions") && !paths.includes("extends")) {
    promote(/^stats\.(damage|dmg)$/, "melee");
  }
  promote(/^stats\.armou?r_class$/, "stats.ac");
  return paths;
}

/** The sheet that is most like one of classes. */
function likeliest(sheets: SheetPreview[]): SheetPreview | undefined {
  const has = (path: string) => (sheet: SheetPreview) =>
    sheet.columns.some(({ heading }) => keyOf(heading) === path);
  const fighters = sheets.filter((sheet) => guesses(sheet).includes("health"));
  return fighters.find(has("health")) ?? fighters[0] ?? sheets.find(has("name")) ?? sheets[0];
}

/** Whether the table would lack a name, health or damage that it has under another heading. */
export function needsMapping(sheets: SheetPreview[]): boolean {
  const sheet = likeliest(sheets);
  if (!sheet) return false;
  const [keys, paths] = [sheet.columns.map(({ heading }) => keyOf(heading)), guesses(sheet)];
  const vital = paths.includes("health") ? ["health", "melee"] : [];
  return !keys.includes("name") || vital.some((it) => paths.includes(it) && !keys.includes(it));
}

/** Whether the form can show all that an entry of `include` says of its columns. */
export function canMap(entry: unknown): boolean {
  const columns = field(entry, "columns");
  const isPlain = ([heading, path]: [string, unknown]) =>
    !heading.includes("*") && typeof path !== "object";
  return (
    String(field(entry, "as") ?? "class").toLowerCase() === "class" &&
    Object.entries(isFields(columns) ? columns : {}).every(isPlain)
  );
}

/** What an entry of `include` that has been mapped makes of a column. */
function mapped(entry: unknown, { heading, path }: ColumnPreview): string {
  const [key, columns] = [keyOf(heading), field(entry, "columns")];
  const names = listed(field(entry, "name")).map((name) => keyOf(String(name)));
  const said = Object.entries(isFields(columns) ? columns : {}).find(([it]) => keyOf(it) === key);
  if (said) return said[1] === true ? key : String(said[1] || LEFT_OUT);
  if (names.length > 0 ? names.includes(key) : key === "name") return "name";
  if (field(entry, "only")) return LEFT_OUT;
  return path === `stats.${key}` ? path : key;
}

function choices({ heading, path }: ColumnPreview, chosen: string): HTMLOptionElement[] {
  const own = [path ?? chosen, chosen].filter((one) => one !== LEFT_OUT);
  const label = (value: string) =>
    MEANINGS.get(value) ??
    (value.startsWith("stats.") ? `The stat ${value.slice(6)}` : `The key ${value}`);
  const stat = `stats.${keyOf(heading).replace(/[^\p{L}\d_]+/gu, "")}`;
  return [...new Set([...MEANINGS.keys(), ...own, ...(path ? [] : [stat]), LEFT_OUT])].map(
    (value) =>
      element("option", { value, selected: value === chosen }, value ? label(value) : "Left out"),
  );
}

/** The keys of an `include` that give these columns these paths, among the keys that it had. */
function entryFor(old: Fields, { sheet, columns }: SheetPreview, paths: string[]): Fields {
  const isKept = ([key]: [string, unknown]) =>
    !["name", "only", "columns", ...(sheet ? ["sheet"] : [])].includes(key.toLowerCase());
  const pairs = columns.map(({ heading }, at) => [heading, paths[at]] as const);
  const names = pairs.filter(([, path]) => path === "name").map(([heading]) => heading);
  return {
    ...Object.fromEntries(Object.entries(old).filter(isKept)),
    ...(sheet && { sheet }),
    name: names.length === 1 ? names[0] : names,
    only: true,
    columns: Object.fromEntries(pairs.filter(([, path]) => path && path !== "name")),
  };
}

/** Why these paths will not do, if they will not. Only a name can be made of several columns. */
function objection(paths: string[]): string {
  const twice = paths.find((path, at) => path && path !== "name" && paths.indexOf(path) !== at);
  if (twice) return `Only one column can be “${MEANINGS.get(twice) ?? twice}”.`;
  return paths.includes("name") ? "" : "Choose the column that has the names.";
}

/** The new entry of `include`, which may be `old` as it is, or nothing if the form is closed. */
export function askForColumns(
  name: string,
  sheets: SheetPreview[],
  old: Fields,
): Promise<Fields | undefined> {
  const [dialog, menu] = [find<HTMLDialogElement>("columns"), find<HTMLSelectElement>("sheet")];
  const isMapped = ["name", "only", "columns"].some((key) => field(old, key));
  const named = String(field(old, "sheet")).toLowerCase();
  const first = sheets.find(({ sheet }) => sheet?.toLowerCase() === named) ?? likeliest(sheets);
  let selects: HTMLSelectElement[] = [];
  const paths = () => selects.map(({ value }) => value);
  const judge = () => {
    find("columns-objection").textContent = objection(paths());
    find<HTMLButtonElement>("columns-use").disabled = objection(paths()) !== "";
  };
  const show = (sheet: SheetPreview | undefined) => {
    if (!sheet) return;
    const isOld = isMapped && sheet === first;
    const chosen = isOld ? sheet.columns.map((column) => mapped(old, column)) : guesses(sheet);
    selects = sheet.columns.map((column, at) => {
      const options = choices(column, chosen[at] ?? LEFT_OUT);
      return element("select", { ariaLabel: column.heading, onchange: judge }, ...options);
    });
    const rows = sheet.columns.map(({ heading, example }, at) =>
      element("label", {}, element("b", {}, heading), element("code", {}, example), selects[at]),
    );
    find("columns-list").replaceChildren(...rows);
    judge();
  };

  find("columns-title").textContent = `The columns of ${name}`;
  find("columns-sheet").hidden = sheets.length < 2;
  menu.replaceChildren(
    ...sheets.map((it) => element("option", { selected: it === first }, it.sheet)),
  );
  menu.onchange = () => show(sheets[menu.selectedIndex]);
  find("columns-plain").hidden = isMapped;
  show(first);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      const sheet = sheets[menu.selectedIndex];
      if (dialog.returnValue === "use" && sheet) resolve(entryFor(old, sheet, paths()));
      else resolve(dialog.returnValue === "plain" ? old : undefined);
    };
  });
}
