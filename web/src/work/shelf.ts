// What is too large for an address, kept in the browser's own database.

/** Milliseconds after which what nobody has opened or changed is cleared away. */
const LIFE = 180 * 24 * 60 * 60 * 1_000;
const STORE = "shelf";

type Contents = string | Uint8Array<ArrayBuffer>;

function answer<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function open(): Promise<IDBDatabase> {
  const request = indexedDB.open("tiltyard", 1);
  request.onupgradeneeded = () =>
    request.result.createObjectStore(STORE).createIndex("used", "used");
  const opened = await answer(request);
  const store = opened.transaction(STORE, "readwrite").objectStore(STORE);
  const stale = store.index("used").getAllKeys(IDBKeyRange.upperBound(Date.now() - LIFE));
  for (const key of await answer(stale)) store.delete(key);
  return opened;
}

let database: Promise<IDBDatabase> | undefined;

/** False if storage is forbidden or full. */
export async function shelve(key: string, contents: Contents): Promise<boolean> {
  try {
    database ??= open();
    const writing = (await database).transaction(STORE, "readwrite");
    writing.objectStore(STORE).put({ contents, used: Date.now() }, key);
    return await new Promise((end) => {
      writing.oncomplete = () => end(true);
      writing.onabort = () => end(false);
    });
  } catch {
    return false;
  }
}

export async function unshelve<Kept extends Contents>(key: string): Promise<Kept | undefined> {
  try {
    database ??= open();
    const found = await answer((await database).transaction(STORE).objectStore(STORE).get(key));
    if (found) void shelve(key, found.contents);
    return found?.contents;
  } catch {
    return undefined;
  }
}

/** Tells contents apart. It is no secret, and `crypto.subtle` is missing on a host without HTTPS. */
export function digest(bytes: Uint8Array): string {
  let [one, other] = [0x811c9dc5, 0];
  for (const byte of bytes) {
    one = Math.imul(one ^ byte, 0x01000193);
    other = Math.imul(other + one, 0x9e3779b1) ^ (other >>> 15);
  }
  return [bytes.length, one >>> 0, other >>> 0].map((part) => part.toString(36)).join("-");
}

const files = new WeakMap<Uint8Array, { key: string; isKept: Promise<boolean> }>();

/** A file is put there once, under a key that its contents give. */
export function shelveFile(bytes: Uint8Array<ArrayBuffer>) {
  const known = files.get(bytes);
  if (known) return known;
  const key = digest(bytes);
  const shelved = { key, isKept: shelve(key, bytes) };
  files.set(bytes, shelved);
  return shelved;
}
