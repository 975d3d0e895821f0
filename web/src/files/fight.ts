// The edits that bring a class into a scenario's fight. They remove nothing that the user wrote.

import type { Contents, Edit } from "../engine/types";
import { type Fields, field, isFields, listed } from "./toml";

export interface Challenge {
  edits: Edit[];
  /** What they do, in a sentence. */
  news: string;
}

const isSame = (one: unknown, other: unknown) =>
  String(one).toLowerCase() === String(other).toLowerCase();

function idOf(character: unknown): string {
  return String(["id", "name", "class"].map((key) => field(character, key)).find(Boolean));
}

/** A character of a class, with a name of its own if another has the class's. */
function newcomer(name: string, others: unknown[]): Fields {
  const isTaken = (id: string) => others.some((other) => isSame(idOf(other), id));
  let id = name;
  for (let number = 2; isTaken(id); number += 1) id = `${name} #${number}`;
  return id === name ? { class: name } : { name: id, class: name };
}

/** On a map, a newcomer starts where `like` does. */
function placeOf(like: unknown): Fields {
  const places = ["map", "at"].map((key) => [key, field(like, key)]);
  return Object.fromEntries(places.filter(([, value]) => value !== undefined));
}

/** Whether it has no more than a click gives it, and `more`. */
function isBare(character: unknown, ...more: string[]): character is Fields {
  if (!isFields(character) || typeof character.class !== "string") return false;
  const isNumbered = String(character.name).startsWith(`${character.class} #`);
  const allowed = ["class", "at", ...more, ...(isNumbered ? ["name"] : [])];
  return Object.keys(character).every((key) => allowed.includes(key));
}

/** The class meets the first duellist. Whoever it replaces stays in the file, unless it is bare. */
function duel(name: string, own: Contents["keys"], all: unknown[], duels: unknown[]): Challenge {
  const [mine, key] = [listed(own.character), "character"];
  const [hero = all[0] && idOf(all[0]), foe] = listed(duels.at(-1));
  const last = mine.at(-1);
  const isSpare = duels.length === 1 && isBare(last) && idOf(last) === foe && foe !== hero;
  const others = isSpare ? all.slice(0, -1) : all;
  const entry = { ...newcomer(name, others), ...placeOf(all.at(-1)) };
  const pair = [hero ?? idOf(entry), idOf(entry)];
  const at = listed(own.duels).length - 1;
  return {
    edits: [
      isSpare ? { amend: { key, at: mine.length - 1, entry } } : { push: { key, entry } },
      at >= 0
        ? { amend: { key: "duels", at, entry: pair } }
        : { set: { key: "duels", entry: [...duels.slice(0, -1), pair] } },
    ],
    news: `${pair[0]} now fights ${pair[1]}.`,
  };
}

/** The class joins the last side that is not the first. Another click adds another of it. */
function battle(name: string, mine: unknown[], all: unknown[]): Challenge {
  const key = "character";
  const sideOf = (character: unknown) => String(field(character, "team") ?? idOf(character));
  const mate = all.findLast((one) => !isSame(sideOf(one), sideOf(all[0])));
  const isAlone = !field(mate, "team");
  const team = mate && (!isAlone || mine.includes(mate)) ? sideOf(mate) : "monsters";

  const twin = mine.find((one) => isBare(one, "team", "count") && one.class === name);
  const count = field(twin, "count") ?? 1;
  if (isFields(twin) && twin.team === team && typeof count === "number") {
    const edit = { amend: { key, at: mine.indexOf(twin), entry: { ...twin, count: count + 1 } } };
    return { edits: [edit], news: `Another ${name} joins ${team}.` };
  }
  const entry = { ...newcomer(name, all), team, ...placeOf(mate) };
  const edits: Edit[] = [{ push: { key, entry } }];
  // One who has fought alone becomes a team of the same name.
  if (isAlone && isFields(mate) && mine.includes(mate)) {
    edits.push({ amend: { key, at: mine.indexOf(mate), entry: { ...mate, team } } });
  }
  return { edits, news: `${name} joins ${team}.` };
}

/** `contents` are those of the scenario's files, with its own text last. */
export function challenge(name: string, contents: Contents[]): Challenge {
  const own = contents.at(-1)?.keys ?? {};
  const latest = (key: string) => contents.findLast(({ keys }) => key in keys)?.keys[key];
  const characters = contents.flatMap(({ keys }) => listed(keys.character));
  const mode = latest("mode");
  if (isSame(mode, "survival")) {
    const [key, entry] = ["monsters", name];
    const all = [...listed(latest(key)), entry];
    const edit = key in own ? { push: { key, entry } } : { set: { key, entry: all } };
    return { edits: [edit], news: `${name} is now one of the monsters.` };
  }
  if (isSame(mode, "battle") && latest("encounter")) {
    const entry = { enemies: { [name]: 1 }, ...placeOf(listed(latest("encounter")).at(-1)) };
    return {
      edits: [{ push: { key: "encounter", entry } }],
      news: `${name} is now the last encounter.`,
    };
  }
  if (isSame(mode, "battle")) return battle(name, listed(own.character), characters);
  const { edits, news } = duel(name, own, characters, listed(latest("duels")));
  return { edits: mode ? edits : [{ set: { key: "mode", entry: "duel" } }, ...edits], news };
}
