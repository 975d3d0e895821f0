// Keeps the work in the address's fragment, which no server is sent. Work that is too large for that
// goes on the shelf, and the address says where.

import type { HeldFile } from "../engine/source";
import { compress, decompress } from "./gzip";
import { shelve, shelveFile, unshelve } from "./shelf";
import { fromBase64, parse, stringify, toBase64, type Work } from "./work";

const WHOLE = "#scenario=";
const SHELVED = "#kept=";
/** The address's last change. A reload that was already under way comes back to the one before. */
const MOVED = "tiltyard moved";
/** Browsers refuse addresses that are much longer. */
const LONGEST = 1_000_000;
/** Bytes of files. A draft is written at every keystroke, so it leaves more than this on the shelf. */
const MOST_IN_DRAFT = 100_000;
/** Milliseconds. Safari lets an address change only so often. */
const PAUSE = 400;

/** Where the work is safe: in the address itself, in this browser, or nowhere. */
export type Keeping = "link" | "browser" | "nowhere";

/** What an address holds. */
export interface Linked {
  work: Work;
  /** The edition of the page that it was made on, if it says. */
  edition: string | undefined;
  /** Its files that are no longer on the shelf. */
  lost: string[];
}

/** The address is of work that another browser has, or that this one has cleared away. */
export class Elsewhere extends Error {}

function isHeavy(files: HeldFile[]): boolean {
  return files.reduce((sum, { bytes }) => sum + bytes.length, 0) > MOST_IN_DRAFT;
}

/** Puts files on the shelf ahead of their use, so that no reload can come too soon for them. */
export async function prepare(files: HeldFile[]): Promise<void> {
  if (isHeavy(files)) await Promise.all(files.map(({ bytes }) => shelveFile(bytes).isKept));
}

export class Link {
  private timer: ReturnType<typeof setTimeout> | undefined;
  private writing = Promise.resolve<Keeping>("link");
  private changes = 0;
  /** Where this visit's work goes on the shelf. No other tab, and no page behind Back, shares it. */
  private key = freshKey();
  /** The files that last made the work too large, which there is no use in packing again. */
  private bulky: HeldFile[] | undefined;

  /** `onUnkept` is told when the work comes to be safe nowhere. */
  constructor(
    private readonly current: () => Work,
    private readonly edition: string,
    private readonly onUnkept: () => void,
  ) {}

  /** The work at this address, if it has any. Fails if the link is damaged. */
  async read(isFirst: boolean): Promise<Linked | undefined> {
    clearTimeout(this.timer);
    drafts((storage, key) => {
      const [from, to] = JSON.parse(storage.getItem(MOVED) ?? "[]");
      storage.removeItem(MOVED);
      if (isFirst && from === key && isReloaded()) history.replaceState(null, "", to);
    });
    this.key = freshKey();
    const { hash } = location;
    const draft = drafts((storage, key) => storage.getItem(key));
    if (draft) return withShelvedFiles(draft);
    if (hash.startsWith(SHELVED)) {
      const json = await unshelve<string>(hash);
      if (!json) throw new Elsewhere();
      return withShelvedFiles(json);
    }
    if (!hash.startsWith(WHOLE)) return undefined;
    const base64 = hash.slice(WHOLE.length).replaceAll("-", "+").replaceAll("_", "/");
    const json = await decompress(fromBase64(base64)).text();
    return { work: parse(json), edition: JSON.parse(json).edition, lost: [] };
  }

  /** The address follows in a moment. Until then a draft holds the work, in case of a reload. */
  changed(): void {
    this.changes += 1;
    drafts((storage, key) => {
      // If the new one does not fit, the old one must not pass for it.
      storage.removeItem(key);
      storage.setItem(key, this.light(this.current()));
    });
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.write(), PAUSE);
  }

  /** Brings the address up to date. */
  write(): Promise<Keeping> {
    clearTimeout(this.timer);
    this.writing = this.writing.then(async (before) => {
      const [address, changes, work] = [location.href, this.changes, this.current()];
      const hash = (await this.packed(work)) ?? (await this.shelved(work));
      if (address !== location.href) return before;
      if (!hash) {
        if (before !== "nowhere") this.onUnkept();
        return "nowhere";
      }
      drafts((storage, key) => {
        storage.removeItem(key);
        if (hash !== location.hash) storage.setItem(MOVED, JSON.stringify([key, hash]));
      });
      history.replaceState(null, "", hash);
      if (changes !== this.changes) this.changed();
      return hash.startsWith(WHOLE) ? "link" : "browser";
    });
    return this.writing;
  }

  /** Leaves the present work behind the Back button, as it was last written. */
  turnPage(): void {
    this.key = freshKey();
    // Drafts go by address, so this one must be unlike any that is behind it.
    history.pushState(null, "", this.key);
  }

  private async packed(work: Work): Promise<string | undefined> {
    if (work.files === this.bulky) return undefined;
    const base64 = toBase64(await compress(stringify(work, { edition: this.edition })));
    if (base64.length - work.text.length > LONGEST) this.bulky = work.files;
    if (base64.length > LONGEST) return undefined;
    return WHOLE + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  }

  private async shelved(work: Work): Promise<string | undefined> {
    const { key } = this;
    const files = isHeavy(work.files)
      ? work.files.map(({ bytes }) => shelveFile(bytes).isKept)
      : [];
    const kept = await Promise.all([...files, shelve(key, this.light(work))]);
    return kept.every(Boolean) ? key : undefined;
  }

  /** The work's JSON, with keys of the shelf in the place of heavy files. */
  private light(work: Work): string {
    const { edition } = this;
    if (!isHeavy(work.files)) return stringify(work, { edition });
    const shelved = work.files.map(({ name, bytes }) => ({ name, key: shelveFile(bytes).key }));
    return stringify({ ...work, files: [] }, { edition, shelved });
  }
}

function isReloaded(): boolean {
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return arrival?.type === "reload";
}

function freshKey(): string {
  return (
    SHELVED + [...crypto.getRandomValues(new Uint32Array(2))].map((it) => it.toString(36)).join("")
  );
}

async function withShelvedFiles(json: string): Promise<Linked> {
  const { edition, shelved = [] } = JSON.parse(json);
  const linked: Linked = { work: parse(json), edition, lost: [] };
  for (const { name, key } of shelved) {
    const bytes = await unshelve<HeldFile["bytes"]>(key);
    if (bytes) linked.work.files.push({ name, bytes });
    else linked.lost.push(name);
  }
  return linked;
}

/** Uses this tab's draft for this address. Storage may be forbidden or full, and then there is none. */
function drafts<Result>(use: (storage: Storage, key: string) => Result): Result | undefined {
  try {
    return use(sessionStorage, `tiltyard ${location.pathname} ${location.hash.slice(-40)}`);
  } catch {
    return undefined;
  }
}
