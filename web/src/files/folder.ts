// The files beside the scenario: adding them to its `include`, and removing them.

import { undo } from "@codemirror/commands";
import type { EditorView } from "@codemirror/view";
import { type Papers, revise } from "../editor/held";
import { ALWAYS, type Pool, problemsOf } from "../engine/pool";
import { type HeldFile, type Source, sourceOf } from "../engine/source";
import type { Contents, Edit, Problem } from "../engine/types";
import { complain, notify } from "../panels/notice";
import type { Work } from "../work/work";
import { askForColumns, canMap, needsMapping } from "./columns";
import { challenge } from "./fight";
import { gather, withRest } from "./includes";
import { Listing } from "./listing";
import { baseName, beside, couldBe, tidy } from "./paths";
import { type Fields, fileOf, isFields, listed, Toml, textOf } from "./toml";

const key = "include";

/** The entries of a file's `include` that name the file at `path`, and their places. */
function mentions(contents: Contents | undefined, includer: string, path: string) {
  const entries = listed(contents?.keys[key]).map((entry, at) => ({ entry, at }));
  return entries.filter(({ entry }) => beside(includer, fileOf(entry)) === tidy(path));
}

/** Of two places for a file of one name, the one that is empty is meant. */
function aimed(arrived: HeldFile[], missing: string[]): HeldFile[] {
  return arrived.map((file) => {
    const namesakes = arrived.filter(({ name }) => baseName(name) === baseName(file.name));
    const place = namesakes.length === 1 && missing.find((path) => couldBe(file.name, path));
    return place ? { ...file, name: place } : file;
  });
}

const names = (files: HeldFile[]) => files.map(({ name }) => name).join(", ");

export class Folder {
  readonly toml: Toml;
  readonly listing: Listing;

  constructor(
    private readonly view: EditorView,
    private readonly pool: Pool,
    private readonly work: () => Work,
  ) {
    this.toml = new Toml(pool);
    this.listing = new Listing(pool, this.toml, {
      include: (file) => this.include(file, "if needed"),
      map: (table) => this.include(table, "always"),
      remove: (file) => this.remove(file),
      fight: (name) => this.fight(name),
    });
  }

  /** Each file goes where the scenario wants it. One that it does not want yet is included. */
  async add(arrived: HeldFile[]): Promise<void> {
    const { gathered, strays } = await revise(this.view, async (now) => {
      const all = aimed(arrived, (await this.gather(now)).missing);
      const gathered = await this.settle(now, all);
      const strays = all.filter((file) => !gathered.paths.has(file));
      return { ...now, files: withRest(gathered, [...strays, ...now.files]), gathered, strays };
    });
    const wanted = withRest(gathered).filter((it) => arrived.some((one) => one.bytes === it.bytes));
    if (wanted.length > 0) this.tell(`Read ${names(wanted)}.`);
    await this.offerColumns(wanted);

    const awaited = gathered.missing.filter((path) => /\.toml$/i.test(path)).join(", ");
    if (strays.length > 0 && awaited) {
      return notify(`${names(strays)} may be for ${awaited}: drop that too.`);
    }
    for (const file of await this.outermost(strays)) await this.include(file, "if needed");
  }

  /** The errors that keep a scenario from loading. */
  problemsIn(source: Source): Promise<Problem[]> {
    return this.pool.call(ALWAYS, "describe", source).then(() => [], problemsOf);
  }

  /** If the scenario does not load, asks about those of these tables that it includes unmapped. */
  async offerColumns(files: HeldFile[]): Promise<void> {
    if (files.length === 0 || (await this.problemsIn(sourceOf(this.work()))).length === 0) return;
    for (const file of files) {
      const entry = (await this.mentionOf(file, this.work().text))?.entry;
      const isUnmapped = isFields(entry) ? Object.keys(entry).length === 1 : Boolean(entry);
      if (isUnmapped) await this.include(file, "if needed");
    }
  }

  /** Those files that no other of them includes. */
  private async outermost(files: HeldFile[]): Promise<HeldFile[]> {
    const inner = new Set<HeldFile>();
    for (const file of files) {
      if (inner.has(file) || !(await this.toml.readFile(file))) continue;
      const own = { name: file.name, text: textOf(file) ?? "" };
      const { paths } = await gather(this.toml, own, { arrived: files });
      for (const included of paths.keys()) inner.add(included);
    }
    return files.filter((file) => !inner.has(file));
  }

  private async mentionOf(file: HeldFile, text: string) {
    return mentions(await this.toml.read(text), this.work().name, file.name).at(0);
  }

  /** Gives a file an entry in `include`, or changes the one that it has. */
  private async include(file: HeldFile, form: "always" | "if needed"): Promise<void> {
    const { name, text } = this.work();
    const known = (await this.mentionOf(file, text))?.entry;
    const climb = "../".repeat(tidy(name).split("/").length - 1);
    const written = known ? fileOf(known) : climb + file.name;
    const old: Fields = isFields(known) ? known : { file: written };
    const isTable = !(await this.toml.readFile(file));
    // What cannot be read is included as it is, and the engine says what is wrong with it.
    const sheets = isTable ? await this.pool.call(ALWAYS, "preview", file).catch(() => []) : [];
    const hasForm = sheets.length > 0 && canMap(old) && (form === "always" || needsMapping(sheets));
    if (form === "always" && !hasForm) notify(`Change the include of ${file.name} in the rules.`);
    const chosen = hasForm ? await askForColumns(file.name, sheets, old) : old;
    if (!chosen || (known && chosen === old)) return;

    await this.change(async (now) => {
      const at = (await this.mentionOf(file, now.text))?.at;
      const entry = chosen === old ? written : chosen;
      const edit = at === undefined ? { push: { key, entry } } : { amend: { key, at, entry } };
      const text = await this.toml.edited(now.text, [edit]);
      const files = withRest(await this.settle({ ...now, text }), now.files);
      return { text, files, news: `${file.name} is included.` };
    });
  }

  /** Every `include` of it goes too, and so do the files that only it included. */
  private remove({ name: path }: HeldFile): Promise<void> {
    const without = async (name: string, text: string) => {
      const found = mentions(await this.toml.read(text), name, path).reverse();
      const edits = found.map(({ at }): Edit => ({ remove: { key, at } }));
      return this.toml.edited(text, edits);
    };
    return this.change(async (now) => {
      const { paths } = await this.gather(now);
      const [kept, loose]: [HeldFile[], HeldFile[]] = [[], []];
      for (const file of now.files.filter(({ name }) => name !== path)) {
        let { name, bytes } = file;
        if (mentions(await this.toml.readFile(file), name, path).length > 0) {
          bytes = new TextEncoder().encode(await without(name, textOf(file) ?? ""));
        }
        (paths.has(file) ? kept : loose).push({ name, bytes });
      }
      const text = await without(this.work().name, now.text);
      const files = withRest(await this.gather({ text, files: kept }), loose);
      return { text, files, news: `${path} is removed.` };
    });
  }

  private fight(name: string): Promise<void> {
    return this.change(async (now) => {
      const { edits, news } = challenge(name, (await this.gather(now)).contents);
      return { ...now, text: await this.toml.edited(now.text, edits), news };
    });
  }

  private async change(plan: (now: Papers) => Promise<Papers & { news: string }>): Promise<void> {
    try {
      this.tell((await revise(this.view, plan)).news);
    } catch (error) {
      const reason = problemsOf(error)[0]?.message;
      complain(`The text was not changed, since ${reason}. Mend it, and then click again.`);
    }
  }

  private tell(news: string): void {
    notify(news, { label: "Undo", run: () => undo(this.view) });
  }

  /** What the loader finds. */
  private gather({ text, files }: Papers) {
    return gather(this.toml, { name: this.work().name, text }, { held: files });
  }

  /** Likewise, but a file that nothing includes may turn out to be one that is missing. */
  private async settle(now: Papers, arrived: HeldFile[] = []) {
    const { paths } = await this.gather(now);
    const offer = { arrived, held: now.files, spare: now.files.filter((file) => !paths.has(file)) };
    return gather(this.toml, { name: this.work().name, text: now.text }, offer);
  }
}
