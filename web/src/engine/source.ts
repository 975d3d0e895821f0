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
