// An example of each outcome, to step through blow by blow.

import { button, find } from "../dom";
import { Latest, type Pool, problemsOf } from "../engine/pool";
import type { Source } from "../engine/source";
import type { Ground, OutcomeSummary, Replay, Scene, Simulation } from "../engine/types";
import { grouped } from "../format";
import { Board } from "./board";
import { redraw } from "./report";
import { logLine, Stage } from "./stage";

/** Milliseconds for a scene when it plays by itself. */
const PACE = 550;
const MOST_OUTCOMES = 24;
const NOTHING: Replay = { scenes: [], grounds: [], is_cut_short: false };

export class Watch {
  /** The outcome that the reader asked for. */
  wanted: string | undefined;
  private readonly work = new Latest();
  private readonly stage = new Stage(find("watch-stage"));
  private readonly board = new Board(find("watch-board"));
  private readonly log = find("watch-log");
  private readonly scrubber = find<HTMLInputElement>("watch-place");
  private scenes: Scene[] = [];
  private grounds: Ground[] = [];
  private shown = "";
  private timer: ReturnType<typeof setInterval> | undefined;

  constructor(private readonly pool: Pool) {
    const step = (by: number) => () => this.seek(this.scrubber.valueAsNumber + by);
    this.scrubber.oninput = step(0);
    find("watch-back").onclick = step(-1);
    find("watch-on").onclick = step(1);
    find("watch-play").onclick = () => (this.timer ? this.pause() : this.play());
  }

  async show(source: Source, result: Simulation): Promise<void> {
    const seen = result.outcomes.filter((outcome) => outcome.example !== null);
    const chosen = seen.find((outcome) => outcome.name === this.wanted) ?? seen[0];
    const chip = (outcome: OutcomeSummary) => {
      const choose = () => {
        this.wanted = outcome.name;
        void this.show(source, result);
      };
      const made = button("chip", choose, outcome.name);
      return Object.assign(made, { ariaPressed: String(outcome === chosen) });
    };
    redraw(find("watch-outcomes"), seen.slice(0, MOST_OUTCOMES).map(chip));

    const trial = chosen?.example ?? 0;
    const key = [source.version, result.seed, trial].join();
    if (key === this.shown) return;
    this.shown = key;
    const origin = `Trial ${trial} of seed ${result.seed}.`;
    try {
      this.load(
        await this.pool.call(this.work.restart(), "replay", source, { seed: result.seed, trial }),
        origin,
      );
    } catch (error) {
      const [problem] = problemsOf(error);
      if (problem) this.load(NOTHING, problem.text);
    }
  }

  clear(): void {
    this.work.restart();
    this.shown = "";
    find("watch-outcomes").replaceChildren();
    this.load(NOTHING, "");
  }

  pause(): void {
    clearInterval(this.timer);
    this.timer = undefined;
    find("watch-play").textContent = "Start";
  }

  private load({ scenes, grounds, is_cut_short: isCutShort }: Replay, origin: string): void {
    const rest = isCutShort ? ` Only its first ${grouped(scenes.length)} steps are shown.` : "";
    find("watch-note").textContent = origin + rest;
    this.scenes = scenes;
    this.grounds = grounds;
    this.scrubber.max = String(scenes.length - 1);
    const line = (scene: Scene, at: number) =>
      Object.assign(logLine(scene.text), { onclick: () => this.seek(at) });
    this.log.replaceChildren(...scenes.map(line));
    this.stage.load(scenes.flatMap(({ before, fighters }) => [before ?? [], fighters]));
    find("watch").classList.toggle("blank", scenes.length === 0);
    this.seek(0);
  }

  private play(): void {
    if (this.scrubber.value === this.scrubber.max) this.moveTo(0);
    find("watch-play").textContent = "Pause";
    this.timer = setInterval(() => {
      this.moveTo(this.scrubber.valueAsNumber + 1);
      if (this.scrubber.value === this.scrubber.max) this.pause();
    }, PACE);
  }

  private seek(at: number): void {
    this.pause();
    this.moveTo(at);
  }

  private moveTo(wanted: number): void {
    const last = this.scenes.length - 1;
    const at = Math.max(0, Math.min(last, wanted));
    this.scrubber.valueAsNumber = at;
    this.scrubber.ariaValueText = this.scenes[at]?.text ?? "";
    this.scrubber.style.setProperty("--filled", `${(100 * at) / (last || 1)}%`);
    const { before, fighters = [], pieces = [], ground } = this.scenes[at] ?? {};
    this.stage.show(fighters, before ?? this.scenes[at - 1]?.fighters);
    this.board.show({ ground: this.grounds[ground ?? -1], pieces, fighters });
    this.log.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const line = this.log.children[at];
    if (line instanceof HTMLElement) {
      line.ariaCurrent = "step";
      this.log.scrollTop = line.offsetTop + (line.offsetHeight - this.log.clientHeight) / 2;
    }
  }
}
