// What watching and playing both show: health bars by side, and the lines of a log.

import { element } from "../dom";
import type { HealthBar } from "../engine/types";
import { brief } from "../format";

const MOST_SHOWN = 40;
/** How many colours the reports have, which they too give out in the order of the outcomes. */
const COLOURS = 6;

/** An entry of a log. One that opens with a blank line, as a round does, is a heading. */
export function logLine(text: string): HTMLElement {
  const className = /^(\n|==)/.test(text) ? "heading" : "";
  return element("li", { className }, text.replace(/^\n+|\n+$/g, ""));
}

/** Whoever has yet to enter has no health at all. */
function present(everyone: HealthBar[]): HealthBar[] {
  return everyone.filter((one) => one.max_health > 0);
}

/** The second monster of a kind has the name and the seat of the first, but is not the same. */
function identity({ seat, arrival, name }: HealthBar): string {
  return `${seat} ${arrival} ${name}`;
}

export function sidesOf(everyone: HealthBar[]): Map<string, HealthBar[]> {
  const sides = new Map<string, HealthBar[]>();
  for (const fighter of present(everyone)) {
    const side = fighter.team ?? fighter.name;
    if (!sides.get(side)?.push(fighter)) sides.set(side, [fighter]);
  }
  return sides;
}

/** The class that gives a side its colour, by its place among the sides. */
export function colour(at: number): string {
  return at < COLOURS ? `c${at}` : "grey";
}

/** For each fighter, the stats that are worth showing: those that it spends, or that ever change. */
function liveStats(steps: HealthBar[][]): Map<string, Set<string>> {
  const [firsts, live] = [new Map<string, HealthBar>(), new Map<string, Set<string>>()];
  for (const fighter of steps.flatMap(present)) {
    const who = identity(fighter);
    const [first, names] = [firsts.get(who) ?? fighter, live.get(who) ?? new Set(fighter.funds)];
    for (const name of Object.keys({ ...first.stats, ...fighter.stats })) {
      if (statOf(first, name) !== statOf(fighter, name)) names.add(name);
    }
    firsts.set(who, first);
    live.set(who, names);
  }
  return live;
}

function statOf({ stats }: HealthBar, name: string): number {
  return Object.hasOwn(stats, name) ? (stats[name] ?? 0) : 0;
}

function signed(change: number): string {
  const size = brief(Math.abs(change));
  return size === "0" ? "" : `${change > 0 ? "+" : "−"}${size}`;
}

class Bar {
  private readonly amount = element("span", { className: "amount" });
  private readonly change = element("span", { className: "change" });
  private readonly traits = element("span", { className: "traits" });
  private readonly meter: HTMLElement;
  readonly row: HTMLElement;

  constructor(name: string) {
    this.meter = element("span", { className: "meter", role: "meter", ariaLabel: name });
    const label = element("span", { className: "who" }, name);
    const figures = element("span", { className: "tally" }, this.change, " ", this.amount);
    this.row = element("li", {}, label, figures, this.meter, this.traits);
  }

  /** The marks say what has changed since `before`. */
  show(now: HealthBar, before: HealthBar, stats: Iterable<string>): void {
    const [left, max] = [Math.max(0, now.health), now.max_health];
    const change = left - Math.max(0, before.health);
    this.row.classList.toggle("out", left === 0);
    this.amount.textContent = `${left} / ${max}`;
    this.change.textContent = signed(change);
    this.change.classList.toggle("gain", change > 0);
    this.meter.style.setProperty("--left", `${Math.min(100, (100 * left) / (max || 1))}%`);
    Object.assign(this.meter, { ariaValueNow: left, ariaValueMax: Math.max(left, max) });

    const spaced = (name: string) => name.replaceAll("_", " ");
    const stat = (name: string) => {
      const mark = signed(statOf(now, name) - statOf(before, name));
      const text = `${spaced(name)} ${brief(statOf(now, name))}`;
      return element("small", { className: "stat" }, text, mark && element("b", {}, ` (${mark})`));
    };
    const status = ([name, stacks]: [string, number]) =>
      element("small", { className: "status" }, spaced(name), stacks !== 1 && ` ×${brief(stacks)}`);
    this.traits.replaceChildren(
      ...[...stats].map(stat),
      ...Object.entries(now.statuses).map(status),
    );
  }
}

/** The fighters at one step of a run. What it shows depends only on the step, not on the way there. */
export class Stage {
  private stats = new Map<string, Set<string>>();
  private bars: Bar[] = [];
  private cast = "";

  constructor(private readonly place: HTMLElement) {}

  /** Finds which stats to show, from the fighters at each step of a run. */
  load(steps: HealthBar[][]): void {
    this.stats = liveStats(steps);
  }

  show(everyone: HealthBar[], earlier: HealthBar[] = [], active?: string): void {
    const sides = sidesOf(everyone);
    const each = Math.ceil(MOST_SHOWN / Math.max(2, sides.size));
    const shown = [...sides].slice(0, MOST_SHOWN).map(([side, all]) => {
      return { side, members: all.slice(0, each), rest: all.length - each };
    });

    // The same bars are kept for the same cast, so that they slide.
    const fighters = shown.flatMap(({ members }) => members);
    const cast = JSON.stringify([fighters.map(identity), shown.map((it) => [it.side, it.rest])]);
    if (cast !== this.cast) {
      [this.cast, this.bars] = [cast, []];
      this.place.replaceChildren(...shown.map((group, at) => this.group(group, at)));
    }
    const before = new Map(present(earlier).map((one) => [identity(one), one]));
    fighters.forEach((fighter, at) => {
      const who = identity(fighter);
      this.bars[at]?.show(fighter, before.get(who) ?? fighter, this.stats.get(who) ?? []);
      this.bars[at]?.row.classList.toggle("active", fighter.name === active);
    });
  }

  private group(group: { side: string; members: HealthBar[]; rest: number }, at: number) {
    const { side, members, rest } = group;
    const bars = members.map(({ name }) => new Bar(name));
    this.bars.push(...bars);
    return element(
      "div",
      { className: colour(at) },
      (members.length > 1 || members[0]?.name !== side) && element("h3", {}, side),
      element("ul", {}, ...bars.map((bar) => bar.row)),
      rest > 0 && element("small", {}, `and ${rest} more`),
    );
  }
}
