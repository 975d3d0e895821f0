// Tells the scenarios among some dropped files from the files that are for one to include.

import type { HeldFile } from "../engine/source";
import { newWork, type Work } from "../work/work";
import { gather, withRest } from "./includes";
import { baseName } from "./paths";
import { type Toml, textOf } from "./toml";

/** A dropped scenario, with the files at hand that it includes. */
export interface Dropped {
  file: HeldFile;
  work: Work;
}

interface Candidate extends Dropped {
  hasMode: boolean;
  includes: Map<HeldFile, string>;
}

/** The scenarios, the likeliest to be meant first, and the files that none of them includes. */
export async function sortOut(toml: Toml, arrived: HeldFile[], open: Work) {
  const own = { name: open.name, bytes: new TextEncoder().encode(open.text) };
  const wanted = await gather(toml, open, { arrived, held: open.files });
  const all: Candidate[] = [];
  for (const file of arrived) {
    const contents = await toml.readFile(file);
    const [name, text] = [baseName(file.name), textOf(file) ?? ""];
    const isAgain = name === baseName(open.name);
    if (!contents || (wanted.paths.has(file) && !(isAgain && contents.keys.mode))) continue;
    const others = arrived.filter((other) => other !== file);
    const offer = { arrived: others, held: open.files, spare: [...open.files, own] };
    const gathered = await gather(toml, { name, text }, offer, file.name);
    const hasMode = gathered.contents.some(({ keys }) => keys.mode);
    // What is not TOML can be mended only in the editor.
    if (!hasMode && !isAgain && contents.is_toml) continue;
    // The same scenario again keeps its sliders, and all its files.
    const earlier = isAgain ? open : newWork("", "");
    const work = { ...earlier, name, text, files: withRest(gathered, earlier.files) };
    all.push({ file, work, hasMode, includes: gathered.paths });
  }

  const isPart = ({ file, includes }: Candidate) =>
    all.some((other) => other.includes.has(file) && !includes.has(other.file));
  const scenarios: Dropped[] = all
    .filter((one) => !isPart(one))
    .sort((one, other) => Number(other.hasMode) - Number(one.hasMode));
  const rest = arrived.filter(
    (file) => !all.some((it) => it.file === file || it.includes.has(file)),
  );
  // A folder has all sorts of things beside its scenario.
  return { scenarios, rest: rest.filter(({ name }) => all.length === 0 || !name.includes("/")) };
}
