// Says what each piece of a TOML text is, and where in the document it lies. It accepts any text,
// since a file that is being typed is seldom valid. Whether it is valid is the engine's to say.

/** One of a list. */
export interface Entry {
  siblings: Entry[];
  id?: string;
  name?: string;
}

export type Path = (string | Entry)[];

export interface Token {
  kind: "comment" | "header" | "key" | "string" | "word" | "punctuation";
  from: number;
  to: number;
  /** Of a key, the table that has it. Of a value, the value itself. */
  path: Path;
}

export interface Outline {
  tokens: Token[];
  /** What would come next. */
  end: { wants: "header" | "key" | "value"; path: Path };
}

type Table = { path: Path; keys: string[]; hasEquals: boolean };
type List = { path: Path; entries: Entry[] };

/** Deeper than the engine reads. */
const MOST_DEPTH = 100;

const STRING = String.raw`"""[^]*?(?:"{3,5}|$)|'''[^]*?(?:'{3,5}|$)|"(?:\\.|[^"\\\n])*"?|'[^'\n]*'?`;
const IN_KEY = new RegExp(String.raw`#.*|\n|${STRING}|[[\]{}=,.]|[^\s#"'[\]{}=,.]+`, "g");
const IN_VALUE = new RegExp(String.raw`#.*|\n|${STRING}|[[\]{}=,]|[^\s#"'[\]{}=,]+`, "g");

export function unquoted(text: string): string {
  return text.replace(/^["']+|["']+$/g, "");
}

function addTo(siblings: Entry[]): Entry {
  const entry = { siblings };
  siblings.push(entry);
  return entry;
}

class Reader {
  readonly tokens: Token[] = [];
  private top: Table = { path: [], keys: [], hasEquals: false };
  private readonly open: (Table | List)[] = [];
  private header: { keys: string[]; isList: boolean } | undefined;
  /** The entries of each `[[list]]`, by its path. */
  private readonly lists = new Map<string, Entry[]>();

  get place(): Outline["end"] {
    if (this.header) return { wants: "header", path: this.resolve(this.header.keys) };
    const within = this.open.at(-1) ?? this.top;
    if ("entries" in within) {
      return { wants: "value", path: [...within.path, ...within.entries.slice(-1)] };
    }
    return { wants: within.hasEquals ? "value" : "key", path: [...within.path, ...within.keys] };
  }

  read(text: string, from: number): void {
    const { wants, path } = this.place;
    const add = (kind: Token["kind"]) => {
      this.tokens.push({ kind, from, to: from + text.length, path });
    };
    const within = this.open.at(-1) ?? this.top;
    if (text === "\n") this.endLine();
    else if (text.startsWith("#")) add("comment");
    else if (/^[[\]{}=,.]$/.test(text)) {
      add("punctuation");
      this.punctuate(text, within, wants, path);
    } else if (wants !== "value") {
      add(wants);
      const keys = this.header?.keys ?? ("keys" in within ? within.keys : []);
      if (keys.length < MOST_DEPTH) keys.push(unquoted(text));
    } else {
      add(/^["']/.test(text) ? "string" : "word");
      const [owner, key] = [path.at(-2), path.at(-1)];
      if (typeof owner === "object" && (key === "id" || key === "name"))
        owner[key] = unquoted(text);
    }
  }

  private punctuate(mark: string, within: Table | List, wants: string, path: Path): void {
    if (this.header) this.header.isList ||= mark === "[";
    else if (wants === "value" && (mark === "[" || mark === "{")) {
      if (this.open.length === MOST_DEPTH) return;
      const entries: Entry[] = [];
      addTo(entries);
      this.open.push(mark === "[" ? { path, entries } : { path, keys: [], hasEquals: false });
    } else if (mark === "[" && within === this.top) this.header = { keys: [], isList: false };
    else if (mark === "]" || mark === "}") this.open.pop();
    else if ("entries" in within) mark === "," && addTo(within.entries);
    else if (mark === "=") within.hasEquals = true;
    else if (mark === ",") Object.assign(within, { keys: [], hasEquals: false });
  }

  private endLine(): void {
    if (this.open.length > 0) return;
    let path = this.top.path;
    if (this.header) {
      const { keys, isList } = this.header;
      if (isList) {
        const name = this.nameOf([...this.resolve(keys.slice(0, -1)), ...keys.slice(-1)]);
        const entries = this.lists.get(name) ?? [];
        this.lists.set(name, entries);
        addTo(entries);
      }
      path = this.resolve(keys);
    }
    this.header = undefined;
    this.top = { path, keys: [], hasEquals: false };
  }

  /** A header's path, which goes through the latest entry of each list on the way. */
  private resolve(keys: string[]): Path {
    const path: Path = [];
    for (const key of keys) {
      path.push(key);
      path.push(...(this.lists.get(this.nameOf(path))?.slice(-1) ?? []));
    }
    return path;
  }

  private nameOf(path: Path): string {
    return path.map((step) => (typeof step === "string" ? step : step.siblings.length)).join("\n");
  }
}

export function outline(text: string): Outline {
  const reader = new Reader();
  for (let at = 0; ; ) {
    const pattern = reader.place.wants === "value" ? IN_VALUE : IN_KEY;
    pattern.lastIndex = at;
    const found = pattern.exec(text);
    if (!found) return { tokens: reader.tokens, end: reader.place };
    at = pattern.lastIndex;
    reader.read(found[0], found.index);
  }
}

const spelt = new WeakMap<Entry, string>();

/** A step as `--set` takes it. An entry goes by its id or name if no other has that, or its place. */
export function spell(step: string | Entry): string {
  if (typeof step === "string") return step;
  if (!spelt.has(step)) {
    const called = (entry: Entry) => entry.id ?? entry.name;
    const uses = new Map<string | undefined, number>();
    const folded = step.siblings.map((entry) => called(entry)?.toLowerCase());
    for (const name of folded) uses.set(name, (uses.get(name) ?? 0) + 1);
    step.siblings.forEach((entry, at) => {
      spelt.set(entry, (uses.get(folded[at]) === 1 && called(entry)) || String(at + 1));
    });
  }
  return spelt.get(step) ?? "";
}
