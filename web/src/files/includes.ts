// Follows a scenario's `include`, and those of the files that it names, to tell which of the files
// at hand belongs where.

import type { HeldFile } from "../engine/source";
import type { Contents } from "../engine/types";
import { beside, couldBe, tidy } from "./paths";
import { fileOf, listed, type Toml } from "./toml";

/** The files at hand. Each is used once. */
export interface Offer {
  /** These take the place of any that are held. */
  arrived?: HeldFile[];
  /** These are only what their paths say. */
  held?: HeldFile[];
  /** These serve for what is still missing. */
  spare?: HeldFile[];
}

export interface Gathered {
  /** Each file that is included, and the path that it is wanted at. */
  paths: Map<HeldFile, string>;
  missing: string[];
  /** What each TOML file says, in the loader's order: the scenario's own text is last. */
  contents: Contents[];
}

/** The files that are included, under their paths, and then those of `rest` that are not replaced. */
export function withRest({ paths }: Gathered, rest: HeldFile[] = []): HeldFile[] {
  const all = new Map([...paths].map(([{ bytes }, name]) => [name, bytes]));
  for (const { name, bytes } of rest.filter((file) => !paths.has(file))) {
    if (!all.has(tidy(name))) all.set(tidy(name), bytes);
  }
  return [...all].map(([name, bytes]) => ({ name, bytes }));
}

/** `origin` is the scenario's path among the files that came with it, in a folder or an archive. */
export async function gather(
  toml: Toml,
  { name, text }: { name: string; text: string },
  { arrived = [], held = [], spare = [] }: Offer,
  origin = name,
): Promise<Gathered> {
  const gathered: Gathered = { paths: new Map(), missing: [], contents: [] };
  const seen = new Set([tidy(name)]);
  const unused = (files: HeldFile[], fits: (name: string) => boolean) =>
    files.find((file) => !gathered.paths.has(file) && fits(file.name));

  async function follow(contents: Contents, includer: string, from: string): Promise<void> {
    for (const written of listed(contents.keys.include).map(fileOf)) {
      const path = beside(includer, written);
      if (seen.has(path)) continue;
      seen.add(path);
      const file =
        unused(arrived, (other) => other === beside(from, written)) ??
        unused(arrived, (other) => couldBe(other, path)) ??
        unused(held, (other) => tidy(other) === path) ??
        unused(spare, (other) => couldBe(other, path));
      // A name without an ending, such as `d20`, is a built-in library's.
      if (!file && /\.\w+$/.test(path)) gathered.missing.push(path);
      if (!file) continue;
      gathered.paths.set(file, path);
      const inner = await toml.readFile(file);
      if (inner) await follow(inner, path, file.name);
    }
    gathered.contents.push(contents);
  }

  await follow(await toml.read(text), name, origin);
  return gathered;
}
