// "Make it even": moves one slider to the value that is nearest to a goal. Each value is tried as
// the slider would write it into the text.

import type { EditorView } from "@codemirror/view";
import { element, find } from "../dom";
import { labelOf, withNumber } from "../editor/numbers";
import { locate, setNumber } from "../editor/pins";
import { Latest, type Pool } from "../engine/pool";
import type { Source } from "../engine/source";
import type { Description } from "../engine/types";
import { fairShare, type Goal, isOfWins } from "../even/goal";
import { type Measure, Search } from "../even/search";
import { inWords } from "../even/words";
import type { Pin } from "../work/work";
import { MOST_SOLVING } from "./answer";

/** Values are solved, and not sampled, if today's has no more states than this. */
const FEW_STATES = 10_000;
/** One that has more than this is sampled after all. */
const MOST_STATES = 50_000;

/** What a search needs to know of the scenario, beside its text. */
export interface Setting {
  sourceWith(text: string): Source;
  seed: number;
}

export class Even {
  private readonly work = new Latest();
  private readonly outcome = find<HTMLSelectElement>("even-outcome");
  private readonly share = find<HTMLInputElement>("even-share");
  private sides: string[] = [];

  constructor(
    private readonly view: EditorView,
    private readonly pool: Pool,
  ) {
    this.outcome.onchange = () => this.showGoal();
    find("even-stop").onclick = () => {
      this.work.restart();
      this.say("The search was stopped, and has changed nothing.");
    };
  }

  private get goal(): Goal {
    const share = this.share.valueAsNumber / 100;
    return { outcome: this.outcome.value, share, sides: this.sides };
  }

  /** Unless the user says otherwise, even means that the sides are level. */
  offer({ outcomes, sides }: Pick<Description, "outcomes" | "sides">): void {
    const chosen = this.outcome.value;
    if (outcomes.join() !== [...this.outcome.options].map((option) => option.value).join()) {
      const options = outcomes.map((value) => element("option", { value }, value));
      this.outcome.replaceChildren(...options);
      if (outcomes.includes(chosen)) this.outcome.value = chosen;
      if (sides.length !== this.sides.length || !outcomes.includes(chosen)) {
        this.share.valueAsNumber = Math.round(100 * fairShare(sides));
      }
    }
    this.sides = sides;
    this.showGoal();
  }

  cancel(): void {
    this.work.restart();
    this.say("");
  }

  clear(): void {
    this.offer({ outcomes: [], sides: [] });
  }

  async run(pin: Pin, setting: Setting): Promise<void> {
    const [found, goal] = [locate(this.view.state, pin), this.goal];
    if (!found) return;
    const signal = this.work.restart();
    if (!(goal.share >= 0 && goal.share <= 1)) return this.say("Give a share from 0% to 100%.");
    const [label, text] = [labelOf(found), this.view.state.doc.toString()];
    const tried = new Set<number>();
    const isSmall = this.solve(signal, setting.sourceWith(text), FEW_STATES);
    const measure: Measure = async (value, trials) => {
      signal.throwIfAborted();
      this.say("", `Trying ${label} at ${value} (${tried.add(value).size} so far)`);
      const source = setting.sourceWith(withNumber(text, found, value));
      const exact = (await isSmall) && (await this.solve(signal, source, MOST_STATES));
      return exact ?? this.sample(signal, source, { seed: setting.seed, trials });
    };
    const range = { ...pin, today: found.value };
    try {
      const finding = await new Search(range, goal, measure).run();
      signal.throwIfAborted();
      if (!finding) return this.say("The rules have an error. Mend that first.");
      setNumber(this.view, pin, finding.value);
      this.say(inWords(label, range, goal, finding));
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  private async solve(signal: AbortSignal, source: Source, max_states: number) {
    const limited = AbortSignal.any([signal, AbortSignal.timeout(MOST_SOLVING)]);
    const shares = await this.pool
      .call(limited, "solvedShares", source, { max_states })
      .catch(() => undefined);
    return shares && { shares, trials: Infinity };
  }

  private async sample(signal: AbortSignal, source: Source, run: { seed: number; trials: number }) {
    const shares = await this.pool
      .call(signal, "sampledShares", source, run)
      .catch(() => void signal.throwIfAborted());
    return shares && { shares, trials: run.trials };
  }

  private showGoal(): void {
    find("even-of-wins").hidden = !isOfWins(this.goal);
  }

  private say(result: string, progress = ""): void {
    find("even-result").textContent = result;
    find("even-trying").textContent = progress;
    find("even-progress").hidden = !progress;
  }
}
