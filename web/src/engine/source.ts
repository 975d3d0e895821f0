// What a worker loads a scenario from.

import { laidOut } from "../files/paths";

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

/** A new version, of the file called `name` among `files`. */
export function versionOf(name: string, files: HeldFile[]): Source {
  versions += 1;
  return { version: versions, name, files };
}

/** A new version, of a scenario as it is downloaded. */
export function sourceOf(work: { name: string; text: string; files: HeldFile[] }): Source {
  const { name, files } = laidOut(work.name, work.text, work.files);
  return versionOf(name, files);
}
