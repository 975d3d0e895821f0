// What stands above the editor: the files, and the classes of those that are tables.

import { button, element, find } from "../dom";
import { Latest, type Pool } from "../engine/pool";
import { type HeldFile, sourceOf } from "../engine/source";
import { grouped } from "../format";
import type { Work } from "../work/work";
import { gather } from "./includes";
import type { Toml } from "./toml";

const MOST_LISTED = 40;

export interface Clicks {
  include(file: HeldFile): void;
  map(table: HeldFile): void;
  remove(file: HeldFile): void;
  fight(name: string): void;
}

export class Listing {
  private readonly filter = find<HTMLInputElement>("classes-filter");
  private readonly work = new Latest();
  private classes: string[] = [];
  /** What the lists were made of. Most edits change neither, and a table is slow to read. */
  private shown: { files: HeldFile[]; includes: string } | undefined;

  constructor(
    private readonly pool: Pool,
    private readonly toml: Toml,
    private readonly clicks: Clicks,
  ) {
    this.filter.oninput = () => this.listClasses();
  }

  async show(work: Work): Promise<void> {
    const [signal, { files }] = [this.work.restart(), work];
    // With no files there is nothing to look for, and so a long text need not be read.
    const own = files.length > 0 ? work : { ...work, text: "" };
    const { paths, contents } = await gather(this.toml, own, { held: files });
    const kinds = await Promise.all(files.map((file) => this.toml.readFile(file)));
    const isBrew = contents.findLast(({ keys }) => keys.mode)?.keys.mode === "brew";
    const includes = JSON.stringify([isBrew, contents.at(-1)?.keys.include]);
    if (signal.aborted || (this.shown?.files === files && this.shown.includes === includes)) return;

    const chips = files.map((file, at) => this.chip(file, paths.has(file), !kinds[at]));
    find("files").replaceChildren(...chips);
    if (this.shown?.files !== files) this.showClasses([]);
    this.shown = undefined;

    const source = sourceOf(work);
    const isListed = (file?: HeldFile) => file && paths.has(file) && !kinds[files.indexOf(file)];
    const tables = source.files.filter((_, at) => isListed(files[at])).map(({ name }) => name);
    try {
      const isAsked = tables.length > 0 && !isBrew;
      const classes = isAsked ? await this.pool.call(signal, "classes", source, tables) : [];
      this.showClasses([...new Set(classes.flat())]);
      this.shown = { files, includes };
    } catch {
      // The scenario's own error says why the tables do not load.
      if (!signal.aborted) this.showClasses([]);
    }
  }

  private chip(file: HeldFile, isIncluded: boolean, isTable: boolean): HTMLElement {
    const named = (made: HTMLElement, title: string) =>
      Object.assign(made, { title, ariaLabel: title });
    const link = (run: () => void, verb: string) =>
      named(button("link", run, file.name), `${verb} ${file.name}`);
    const cross = button("quiet", () => this.clicks.remove(file), "×");
    return element(
      "li",
      { className: isIncluded ? "" : "loose" },
      !isIncluded && link(() => this.clicks.include(file), "Include"),
      isIncluded && isTable && link(() => this.clicks.map(file), "Map the columns of"),
      isIncluded && !isTable && element("span", {}, file.name),
      named(cross, `Remove ${file.name}`),
    );
  }

  private showClasses(classes: string[]): void {
    this.classes = classes;
    find("classes").hidden = classes.length === 0;
    this.filter.hidden = classes.length <= MOST_LISTED;
    if (this.filter.hidden) this.filter.value = "";
    this.listClasses();
  }

  private listClasses(): void {
    const wanted = this.filter.value.trim().toLowerCase();
    const matches = this.classes.filter((name) => name.toLowerCase().includes(wanted));
    const chips = matches.slice(0, MOST_LISTED).map((name) => {
      const chip = button("chip", () => this.clicks.fight(name), name);
      return Object.assign(chip, { ariaLabel: `Fight ${name}` });
    });
    const rest = matches.length - chips.length;
    const remark = rest > 0 ? `and ${grouped(rest)} more` : chips.length === 0 && "None matches.";
    find("classes-list").replaceChildren(...chips, element("span", {}, remark));
  }
}
