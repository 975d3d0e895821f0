// A web worker with the engine in it. Its first message is the compiled engine, and each later one
// is a call, which it answers before it reads the next.

import * as engine from "../../dist/engine/engine";
import type {
  Description,
  Game,
  Hints,
  Reference,
  Replay,
  Reported,
  Rolled,
  Search,
  Source,
  Tuned,
  Turn,
} from "./types";

let loaded: { version: number; fight: engine.Fight } | undefined;

function load({ version, name, files }: Source): engine.Fight {
  if (loaded?.version !== version) {
    loaded?.fight.free();
    loaded = undefined;
    const folder = files.reduce(
      (all, file) => all.with(file.name, file.bytes),
      new engine.Folder(),
    );
    loaded = { version, fight: folder.open(name) };
  }
  return loaded.fight;
}

const calls = {
  reference: (): Reference => JSON.parse(engine.reference()),
  show: (name: string): string => engine.show(name),
  roll: (formulas: string[]): Rolled => JSON.parse(engine.roll(formulas)),
  merge: (shards: string[]): Reported => JSON.parse(engine.merge(shards)),
  describe: (source: Source): Description => JSON.parse(load(source).describe()),
  sim: (source: Source, seed: number, trials: number): Reported =>
    JSON.parse(load(source).sim(BigInt(seed), BigInt(trials))),
  shard: (source: Source, seed: number, trials: number, number: number, of: number): string =>
    load(source).shard(BigInt(seed), BigInt(trials), BigInt(number), BigInt(of)),
  odds: (source: Source, mostStates: number): Reported =>
    JSON.parse(load(source).odds(BigInt(mostStates))),
  tune: (source: Source, { path, values, outcome, share, seed, trials }: Search): Tuned => {
    const most = trials === undefined ? undefined : BigInt(trials);
    return JSON.parse(load(source).tune(path, values, outcome, share, BigInt(seed), most));
  },
  replay: (source: Source, seed: number, trial: number): Replay =>
    JSON.parse(load(source).replay(BigInt(seed), BigInt(trial))),
  play: (source: Source, game: Game): Turn => JSON.parse(load(source).play(JSON.stringify(game))),
  hints: (source: Source, game: Game): Hints =>
    JSON.parse(load(source).hints(JSON.stringify(game))),
};

export type Calls = typeof calls;
export type Request = { name: keyof Calls; parameters: unknown[] };
/** `refused` is the JSON of some problems. After `crashed`, the worker is not to be used again. */
export type Reply = { answer: unknown } | { refused: string } | { crashed: string };

function reply({ name, parameters }: Request): Reply {
  try {
    return { answer: Reflect.apply(calls[name], undefined, parameters) };
  } catch (error) {
    return typeof error === "string" ? { refused: error } : { crashed: String(error) };
  }
}

self.onmessage = (first: MessageEvent<WebAssembly.Module>) => {
  engine.initSync({ module: first.data });
  self.onmessage = (next: MessageEvent<Request>) => postMessage(reply(next.data));
};
