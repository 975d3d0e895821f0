// What a worker loads a scenario from.

export interface HeldFile {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
}

/** One version of a scenario: the file called `name`, among all that it can include. */
export interface Source {
  /** Differs between versions, so that a worker can keep the one it has loaded. */
  version: number;
  name: string;
  files: HeldFile[];
}

let versions = 0;

/** A new version of a scenario. */
export function sourceOf(work: { name: string; text: string; files: HeldFile[] }): Source {
  const own = { name: work.name, bytes: new TextEncoder().encode(work.text) };
  versions += 1;
  return { version: versions, name: work.name, files: [...work.files, own] };
}
