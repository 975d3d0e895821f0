// What watching and playing both show: health bars by side, and the lines of a log.

import { element } from "../dom";
import type { Contestant, HealthBar } from "../engine/types";

const MOST_SHOWN = 40;
/** How many colours the reports have, which they too give out in the order of the outcomes. */
const COLOURS = 6;

/** Only a game that is played tells of statuses. */
type Fighter = HealthBar & Partial<Pick<Contestant, "statuses">>;

/** An entry of a log. One that opens with a blank line, as a round does, is a heading. */
export function logLine(text: string): HTMLElement {
  const className = /^(\n|==)/.test(text) ? "heading" : "";
  return element("li", { className }, text.replace(/^\n+|\n+$/g, ""));
}

export function sidesOf(everyone: Fighter[]): Map<string, Fighter[]> {
  const sides = new Map<string, Fighter[]>();
  // Whoever has yet to enter has no health at all.
  for (const fighter of everyone.filter((one) => one.max_health > 0)) {
    const side = fighter.team ?? fighter.name;
    if (!sides.get(side)?.push(fighter)) sides.set(side, [fighter]);
  }
  return sides;
}

/** The class that gives a side its colour, by its place among the sides. */
export function colour(at: number): string {
  return at < COLOURS ? `c${at}` : "grey";
}

class Bar {
  private readonly amount = element("span", { className: "amount" });
  private readonly change = element("span", { className: "change" });
  private readonly statuses = element("small");
  private readonly meter: HTMLElement;
  private health: number | undefined;
  readonly row: HTMLElement;

  constructor(name: string) {
    this.meter = element("span", { className: "meter", role: "meter", ariaLabel: name });
    const label = element("span", { className: "who", title: name }, name, " ", this.statuses);
    this.row = element("li", {}, label, this.change, this.amount, this.meter);
  }

  show({ health, max_health: max, statuses = {} }: Fighter): void {
    const left = Math.max(0, health);
    const change = Number((left - (this.health ?? left)).toFixed(2));
    this.health = left;
    this.row.classList.toggle("out", left === 0);
    this.statuses.textContent = Object.entries(statuses)
      .map(([status, stacks]) => (stacks === 1 ? status : `${status} ${stacks}`))
      .join(", ");
    this.amount.textContent = `${left} / ${max}`;
    this.change.textContent = change === 0 ? "" : change > 0 ? `+${change}` : `−${-change}`;
    this.change.classList.toggle("gain", change > 0);
    this.meter.style.setProperty("--left", `${Math.min(100, (100 * left) / (max || 1))}%`);
    Object.assign(this.meter, { ariaValueNow: left, ariaValueMax: Math.max(left, max) });
  }
}

export class Stage {
  private bars: Bar[] = [];
  private cast = "";

  constructor(private readonly place: HTMLElement) {}

  clear(): void {
    this.show([]);
  }

  show(everyone: Fighter[], active?: string | null): void {
    const sides = sidesOf(everyone);
    const each = Math.ceil(MOST_SHOWN / Math.max(2, sides.size));
    const shown = [...sides].slice(0, MOST_SHOWN).map(([side, all]) => {
      return { side, members: all.slice(0, each), rest: all.length - each };
    });

    // The same bars are kept for the same cast, so that they slide.
    const fighters = shown.flatMap(({ members }) => members);
    const cast = JSON.stringify(fighters.map(({ name, team }) => [name, team]));
    if (cast !== this.cast) {
      [this.cast, this.bars] = [cast, []];
      this.place.replaceChildren(...shown.map((group, at) => this.group(group, at)));
    }
    fighters.forEach((fighter, at) => {
      this.bars[at]?.show(fighter);
      this.bars[at]?.row.classList.toggle("active", fighter.name === active);
    });
  }

  private group(group: { side: string; members: Fighter[]; rest: number }, at: number) {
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
