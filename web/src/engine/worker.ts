// A web worker with the engine in it. Its first message is the compiled engine, and each later one
// is a call, which it answers before it reads the next.

import * as engine from "../../dist/engine/engine";
import type { Reference } from "./reference";
import type { HeldFile, Source } from "./source";
import type {
  Contents,
  Description,
  Edit,
  Hints,
  Moves,
  OddsRequest,
  Replay,
  Reported,
  RollRequest,
  RunRequest,
  SheetPreview,
  SimRequest,
  Turn,
} from "./types";

let loaded: { version: number; fight: engine.Fight } | undefined;

function folderOf(files: HeldFile[]): engine.Folder {
  return files.reduce((all, file) => all.with(file.name, file.bytes), new engine.Folder());
}

function load({ version, name, files }: Source): engine.Fight {
  if (loaded?.version !== version) {
    loaded?.fight.free();
    loaded = undefined;
    loaded = { version, fight: folderOf(files).open(name) };
  }
  return loaded.fight;
}

const { parse, stringify } = JSON;

const calls = {
  reference: (): Reference => parse(engine.reference()),
  show: (name: string): string => engine.show(name),
  contents: (toml: string): Contents => parse(engine.contents(toml)),
  edit: (toml: string, edit: Edit): string => engine.edit(toml, stringify(edit)),
  preview: (table: HeldFile): SheetPreview[] => parse(folderOf([table]).preview(table.name)),
  classes: ({ name, files }: Source, tables: string[]): string[][] =>
    parse(folderOf(files).classes(name, tables)),
  define: (source: Source, name: string): string => load(source).show(name),
  roll: (request: RollRequest): Reported => parse(engine.roll(stringify(request))),
  merge: (shards: string[]): Reported => parse(engine.merge(shards)),
  describe: (source: Source): Description => parse(load(source).describe()),
  sim: (source: Source, request: SimRequest): Reported =>
    parse(load(source).sim(stringify(request))),
  shard: (source: Source, request: SimRequest, number: number, of: number): string =>
    load(source).shard(stringify(request), number, of),
  odds: (source: Source, request: OddsRequest): Reported =>
    parse(load(source).odds(stringify(request))),
  sampledShares: (source: Source, request: SimRequest): Map<string, number> =>
    new Map(parse(load(source).sampled_shares(stringify(request)))),
  solvedShares: (source: Source, request: OddsRequest): Map<string, number> =>
    new Map(parse(load(source).solved_shares(stringify(request)))),
  replay: (source: Source, request: RunRequest): Replay =>
    parse(load(source).replay(stringify(request))),
  play: (source: Source, moves: Moves): Turn => parse(load(source).play(stringify(moves))),
  hints: (source: Source, moves: Moves): Hints => parse(load(source).hints(stringify(moves))),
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
