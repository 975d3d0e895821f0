// Reading and changing the user's TOML, which the engine's parser does.

import { ALWAYS, type Pool } from "../engine/pool";
import type { HeldFile } from "../engine/source";
import type { Contents, Edit } from "../engine/types";

export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Anything else is a list of one. */
export function listed(value: unknown): unknown[] {
  return value === undefined ? [] : Array.isArray(value) ? value : [value];
}

/** The value of a table's key, in whatever letter case. */
export function field(table: unknown, key: string): unknown {
  const fields = isFields(table) ? Object.entries(table) : [];
  return fields.find(([known]) => known.toLowerCase() === key)?.[1];
}

/** The file that an entry of `include` names. */
export function fileOf(entry: unknown): string {
  return String(field(entry, "file") ?? entry);
}

/** A file's text, unless its name is that of a table. As for the engine, a mark means UTF-16. */
export function textOf({ name, bytes }: HeldFile): string | undefined {
  if (/\.(csv|tsv|tab|json|xls[xmb]?|ods)$/i.test(name)) return undefined;
  const marks: Record<string, string> = { "255,254": "utf-16le", "254,255": "utf-16be" };
  const text = new TextDecoder(marks[bytes.subarray(0, 2).join()]).decode(bytes);
  return text.replace(/\r(?!\n)/g, "\n");
}

export class Toml {
  private readonly known = new WeakMap<Uint8Array, Promise<Contents | undefined>>();

  constructor(private readonly pool: Pool) {}

  read(text: string): Promise<Contents> {
    return this.pool.call(ALWAYS, "contents", text);
  }

  /** What a file says, unless it is a table. A `.txt` file may be either. */
  readFile(file: HeldFile): Promise<Contents | undefined> {
    const read = async () => {
      const text = textOf(file);
      const contents = text === undefined ? undefined : await this.read(text);
      const isTable = /\.txt$/i.test(file.name) && !contents?.is_toml && !contents?.keys.mode;
      return isTable ? undefined : contents;
    };
    const contents = this.known.get(file.bytes) ?? read();
    this.known.set(file.bytes, contents);
    return contents;
  }

  /** Fails if the text is not TOML, since there is then no telling what an edit would do to it. */
  async edited(text: string, edits: Edit[]): Promise<string> {
    let changed = text;
    for (const edit of edits) changed = await this.pool.call(ALWAYS, "edit", changed, edit);
    return changed;
  }
}
