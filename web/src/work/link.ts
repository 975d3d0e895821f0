// Keeps the work in the address's fragment, which no server is sent.

import { compress, decompress } from "./gzip";
import { fromBase64, parse, stringify, toBase64, type Work } from "./work";

const PREFIX = "#scenario=";
/** Browsers refuse addresses that are much longer. */
const LONGEST = 1_000_000;
/** Milliseconds. Safari lets an address change only so often. */
const PAUSE = 400;

export class Link {
  private timer: ReturnType<typeof setTimeout> | undefined;
  private writing = Promise.resolve(true);

  /** `onTooLong` is told when the work no longer fits in an address. */
  constructor(
    private readonly current: () => Work,
    private readonly onTooLong: () => void,
  ) {}

  /** The work at this address, if it has any. Fails if the link is damaged. */
  async read(): Promise<Work | undefined> {
    clearTimeout(this.timer);
    const draft = drafts((storage, key) => storage.getItem(key));
    if (draft) return parse(draft);
    if (!location.hash.startsWith(PREFIX)) return undefined;
    const base64 = location.hash.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
    return parse(await decompress(fromBase64(base64)).text());
  }

  /** The address follows in a moment. Until then a draft holds the work, in case of a reload. */
  changed(): void {
    drafts((storage, key) => storage.setItem(key, stringify(this.current())));
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.write(), PAUSE);
  }

  /** Brings the address up to date. False if the work does not fit in one. */
  write(): Promise<boolean> {
    clearTimeout(this.timer);
    this.writing = this.writing.then(async (fitted) => {
      const [address, json] = [location.href, stringify(this.current())];
      const base64 = toBase64(await compress(json));
      if (address !== location.href) return fitted;
      if (base64.length > LONGEST) {
        if (fitted) this.onTooLong();
        return false;
      }
      const draft = drafts((storage, key) => storage.getItem(key));
      drafts((storage, key) => storage.removeItem(key));
      const packed = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
      history.replaceState(null, "", PREFIX + packed);
      if (draft && draft !== json) this.changed();
      return true;
    });
    return this.writing;
  }

  /** Leaves the present work behind the Back button, as it was last written. */
  turnPage(): void {
    history.pushState(null, "", PREFIX);
  }
}

/** Uses this tab's draft for this address. Storage may be forbidden or full, and then there is none. */
function drafts<Result>(use: (storage: Storage, key: string) => Result): Result | undefined {
  try {
    return use(sessionStorage, `tiltyard ${location.pathname} ${location.hash.slice(-40)}`);
  } catch {
    return undefined;
  }
}
