// Searches a slider's range for the value nearest to a goal.
//
// It works outwards from today's value in steps that double, so a vast range costs little, and a
// small change is found before a large one. It halves each stretch that crosses the goal, and spends
// more trials only where a few cannot tell. Today's value stays unless another is clearly better.

import { type Goal, isLevel, type Miss, missOf, type Result } from "./goal";

export interface Range {
  today: number;
  min: number;
  max: number;
  step: number;
}

/** Runs the scenario with a value, on the same luck each time. It gives nothing if that cannot run. */
export type Measure = (value: number, trials: number) => Promise<Result | undefined>;

/** Why the answer is no nearer to the goal. */
export type Limit =
  { kind: "reached" | "idle" | "best" } | { kind: "jump" | "range"; value: number };

export interface Finding {
  value: number;
  result: Result;
  limit: Limit;
  /** How many of the values that were tried cannot run. */
  skipped: number;
}

/** The trials of a first reading, and of each longer one. The last tell a share to within a point. */
const TRIALS = [250, 1_000, 4_000, 16_000];
/** How near to the goal counts as there, and how many standard errors make a difference clear. */
const TOLERANCE = 0.015;
const CLEAR = 2.5;
/** Exact shares differ by less than this only through rounding. */
const ROUNDING = 1e-9;
/** How many evenly spread values are tried where the goal is not reached. */
const SPREAD = 12;
/** However wild the curve. */
const MOST_VALUES = 150;
/** A range of more steps than this is wide enough. */
const VAST = 10_000;

interface Reading extends Miss {
  value: number;
  result: Result;
}

const distance = (reading: Miss) => Math.abs(reading.offset);
const doubt = (...all: Miss[]) => ROUNDING + CLEAR * Math.hypot(...all.map(({ error }) => error));
const isNearer = (one: Miss, other: Miss) => distance(one) + doubt(one, other) < distance(other);
const crosses = (one: Miss, other: Miss) =>
  one.offset < 0 !== other.offset < 0 && one.counted * other.counted > 0;

export class Search {
  /** The longest reading of each value that has been tried. One that cannot run has none. */
  private readonly readings = new Map<number, Reading | undefined>();
  /** By the number of trials, the different results that any value has given. */
  private readonly seen = new Map<number, Set<string>>();

  constructor(
    private readonly range: Range,
    private readonly goal: Goal,
    private readonly measure: Measure,
    private readonly trials = TRIALS,
  ) {}

  /** Finds nothing if today's value cannot run. */
  async run(): Promise<Finding | undefined> {
    if (!(await this.read(this.range.today))) return undefined;
    await this.scan();
    const best = await this.race();
    const today = this.readings.get(this.range.today);
    if (!today) return undefined;
    const found = best && isNearer(best, today) ? best : today;
    const skipped = [...this.readings.values()].filter((reading) => !reading).length;
    return { value: found.value, result: found.result, limit: await this.limit(found), skipped };
  }

  private async read(value: number, trials = this.trials[0] ?? 1): Promise<Reading | undefined> {
    const known = this.readings.get(value);
    if (this.readings.has(value) && (!known || known.result.trials >= trials)) return known;
    const result = await this.measure(value, trials);
    const reading = result && { ...missOf(this.goal, result), value, result };
    this.readings.set(value, reading);
    if (result) {
      const shares = [...result.shares].map(([name, p]) => [name, Math.round(p / ROUNDING)]);
      const seen = this.seen.get(result.trials) ?? new Set();
      this.seen.set(result.trials, seen.add(shares.join()));
    }
    return reading;
  }

  /** The trials of a longer reading, unless this is the longest. */
  private longer({ result }: Reading): number | undefined {
    return this.trials.find((trials) => trials > result.trials);
  }

  /** The nearest value at which the slider can stand. */
  private snap(value: number): number {
    const { min, max, step } = this.range;
    const snapped = Number((min + Math.round((value - min) / step) * step).toFixed(9));
    return Math.max(min, Math.min(max, snapped));
  }

  private halfway(one: number, other: number): number | undefined {
    const middle = this.snap((one + other) / 2);
    return this.readings.has(middle) ? undefined : middle;
  }

  private tried(): number[] {
    return [...this.readings.keys()].sort((one, other) => one - other);
  }

  private beside(value: number): number[] {
    const tried = this.tried();
    return tried.filter((_, at) => tried[at - 1] === value || tried[at + 1] === value);
  }

  /** Those that could be the answer, from the nearest to the goal. Of equals, the least change leads. */
  private ranked(): Reading[] {
    const today = this.readings.get(this.range.today);
    const lead = (reading: Miss) => distance(reading) * reading.counted;
    // A fight is not made even by having hardly anyone win it, nor by a greater lead in more wins.
    const isFair = (reading: Reading) =>
      !today?.counted ||
      (reading.counted >= today.counted / 4 &&
        (!isLevel(this.goal) || lead(reading) <= lead(today) + doubt(reading, today)));
    const rank = (reading: Reading) => Math.round(distance(reading) / ROUNDING);
    const change = ({ value }: Reading) => Math.abs(value - this.range.today);
    return [...this.readings.values()]
      .filter((reading): reading is Reading => reading !== undefined && isFair(reading))
      .sort((one, other) => rank(one) - rank(other) || change(one) - change(other));
  }

  private async scan(): Promise<void> {
    const { today, min, max, step } = this.range;
    let [low, high] = [min, max];
    const first = Math.max(step, Math.abs(today) / 8);
    for (let reach = first; today - reach / 2 > low || today + reach / 2 < high; reach *= 2) {
      const [down, up] = await Promise.all([
        this.read(Math.max(low, this.snap(today - reach))),
        this.read(Math.min(high, this.snap(today + reach))),
      ]);
      if (await this.closeIn()) return;
      if (down && this.isRout(down)) low = down.value;
      if (up && this.isRout(up)) high = up.value;
    }
    const spread = Array.from({ length: SPREAD }, (_, at) => low + ((high - low) * at) / SPREAD);
    for (const value of spread) await this.read(this.snap(value));
    while (!(await this.closeIn()) && this.readings.size < MOST_VALUES) {
      // A peak, or the edge of what can run, may lie between the best and a neighbour.
      const best = this.ranked()[0]?.value ?? today;
      const between = this.beside(best).flatMap((other) => this.halfway(best, other) ?? []);
      if (between.length === 0) return;
      await Promise.all(between.map((value) => this.read(value)));
    }
  }

  /** Whether a value has made the outcome certain or impossible. Those beyond it are only slower. */
  private isRout(reading: Reading): boolean {
    const today = this.readings.get(this.range.today);
    const own = (reading.result.shares.get(this.goal.outcome) ?? 0) / reading.counted;
    const isDecided = own < 1e-4 || own > 1 - 1e-4;
    if (!isDecided || !today) return false;
    return Math.abs(today.offset - reading.offset) > Math.max(TOLERANCE, doubt(today, reading));
  }

  /** Narrows each stretch that crosses the goal, and tells whether the goal is reached. */
  private async closeIn(): Promise<boolean> {
    for (let next = this.atACrossing(); next; next = this.atACrossing()) await this.read(...next);
    const isThere = (reading: Reading) => !this.longer(reading) && distance(reading) <= TOLERANCE;
    // An exact search goes on to the crossing, since it can tell the best from the good.
    return this.ranked().some((reading) => isThere(reading) && this.across(reading) !== undefined);
  }

  /** The next reading between neighbours on either side of the goal: a longer one, or one halfway. */
  private atACrossing(): [number, number?] | undefined {
    const all = this.readings.size < MOST_VALUES ? this.tried() : [];
    const readings = all.map((value) => this.readings.get(value));
    for (const [at, one] of readings.entries()) {
      const other = readings[at + 1];
      if (!one || !other || !crosses(one, other)) continue;
      const unsure = [one, other].find((it) => distance(it) <= doubt(it) && this.longer(it));
      if (unsure) return [unsure.value, this.longer(unsure)];
      const isSettled = [one, other].some((it) => distance(it) < it.error);
      const middle = isSettled ? undefined : this.halfway(one.value, other.value);
      if (middle !== undefined) return [middle];
    }
    return undefined;
  }

  /** A neighbour on the other side of the goal. */
  private across(reading: Reading): number | undefined {
    return this.beside(reading.value).find((value) => {
      const other = this.readings.get(value);
      return other && crosses(reading, other);
    });
  }

  /** Reads today's value and the best of the others at ever greater length, with fewer each time. */
  private async race(): Promise<Reading | undefined> {
    let field = this.ranked().filter(({ value }) => value !== this.range.today);
    for (const [round, trials] of this.trials.entries()) {
      const hopeful = field.filter((one) => !field.some((other) => isNearer(other, one)));
      const values = hopeful.slice(0, 2 ** (this.trials.length - round)).map(({ value }) => value);
      await Promise.all([this.range.today, ...values].map((value) => this.read(value, trials)));
      field = this.ranked().filter(({ value }) => values.includes(value));
    }
    return field[0];
  }

  private async limit(found: Reading): Promise<Limit> {
    const ran = [...this.readings.values()].filter(Boolean).length;
    const isIdle = ran > 1 && [...this.seen.values()].every((results) => results.size === 1);
    if (distance(found) <= TOLERANCE) return { kind: isIdle ? "idle" : "reached" };
    const across = this.across(found);
    if (across !== undefined) return { kind: "jump", value: across };
    for (const value of this.beyond(found)) {
      const reading = await this.read(value, this.trials[1]);
      if (reading && (isNearer(reading, found) || crosses(reading, found))) {
        return { kind: "range", value };
      }
    }
    return { kind: isIdle ? "idle" : "best" };
  }

  /** A value past each end of the range that is as good as the answer, to see if more room helps. */
  private beyond(found: Reading): number[] {
    const { min, max, step } = this.range;
    const span = max - min;
    const below = min < 0 ? min - 3 * span : Math.ceil(min / step / 4) * step;
    const isOpen = (end: number) => {
      const reading = this.readings.get(end);
      return reading && !isNearer(found, reading) && span / step <= VAST;
    };
    const above = max > 0 ? 4 * max : max + 3 * span;
    const values = [isOpen(max) ? [above] : [], isOpen(min) && below < min ? [below] : []];
    return values.flat().map((value) => Number(value.toFixed(9)));
  }
}
