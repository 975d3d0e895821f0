// "Make it even": has the engine search one slider's range for the value nearest to a target.

import type { EditorView } from "@codemirror/view";
import { element, find } from "../dom";
import { type Found, labelOf } from "../editor/numbers";
import { locate, setNumber } from "../editor/pins";
import { Latest, type Pool, problemsOf } from "../engine/pool";
import type { Source } from "../engine/source";
import type { OutcomeSummary } from "../engine/types";
import { percent } from "../format";
import type { Pin } from "../work/work";

/** For each value that is in doubt. Enough for a share to within a point. */
const TRIALS = 10_000;
const MOST_VALUES = 2_000;
/** An exact search may solve every value, so it is for ranges with no more states than this in all. */
const MOST_STATES = 100_000;

/** Each value of a slider, by how the TOML value that holds it would be written. */
function candidates(view: EditorView, pin: Pin, found: Found): Map<string, number> {
  const [min, max] = [Math.min(pin.min, found.value), Math.max(pin.max, found.value)];
  const step = pin.step * Math.max(1, Math.ceil((max - min) / pin.step / MOST_VALUES));
  const before = view.state.sliceDoc(found.token.from, found.from);
  const after = view.state.sliceDoc(found.to, found.token.to);
  const length = Math.floor((max - min) / step + 1e-9) + 1;
  const values = Array.from({ length }, (_, at) => Number((min + at * step).toFixed(9)));
  return new Map(values.map((value) => [`${before}${value}${after}`, value]));
}

export class Even {
  private readonly work = new Latest();
  private readonly outcome = find<HTMLSelectElement>("even-outcome");
  private readonly share = find<HTMLInputElement>("even-share");
  private sides = "";

  constructor(
    private readonly view: EditorView,
    private readonly pool: Pool,
  ) {}

  /** Unless the user says otherwise, even means that the first side has its fair share. */
  offer(outcomes: OutcomeSummary[]): void {
    const names = outcomes.map((outcome) => outcome.name);
    const sides = names.filter((name) => name !== "nobody" && name !== "stalemate");
    const chosen = this.outcome.value;
    if (names.join() !== [...this.outcome.options].map((option) => option.value).join()) {
      this.outcome.replaceChildren(...names.map((value) => element("option", { value }, value)));
      if (names.includes(chosen)) this.outcome.value = chosen;
    }
    if (sides.join() !== this.sides) {
      this.sides = sides.join();
      this.share.value = String(Math.round(100 / Math.max(2, sides.length)));
    }
  }

  cancel(): void {
    this.work.restart();
    this.say("", "");
  }

  async run(source: Source, seed: number, states: number | undefined, pin: Pin): Promise<void> {
    const found = locate(this.view.state, pin);
    const [outcome, share] = [this.outcome.value, this.share.valueAsNumber / 100];
    if (!found) return;
    const signal = this.work.restart();
    if (!(share >= 0 && share <= 1)) return this.say("error", "Give a share from 0% to 100%.");
    const [label, values] = [labelOf(found), candidates(this.view, pin, found)];
    const isExact = states !== undefined && states * values.size <= MOST_STATES;
    this.say("busy", `Searching ${label}…`);
    try {
      const tuned = await this.pool.call(signal, "tune", source, {
        vary: [[pin.path, [...values.keys()].join()]],
        target: [`${outcome}=${share}`],
        ...(isExact ? { exact: true } : { seed, trials: TRIALS }),
      });
      const value = values.get(tuned.value) ?? Number(tuned.value);
      setNumber(this.view, pin, value);
      const result = `${outcome} gets ${isExact ? "" : "about "}${percent(tuned.p)}`;
      const shortfall = "No value in this range comes nearer: widen it, or try another number.";
      this.say("", `With ${label} at ${value}, ${result}. ${tuned.reached ? "" : shortfall}`);
    } catch (error) {
      const [problem] = problemsOf(error);
      if (problem) this.say("error", problem.text);
    }
  }

  private say(className: string, textContent: string): void {
    Object.assign(find("even-result"), { className, textContent });
  }
}
