// The answer: sampled at once, sharper as trials come in, and exact if that turns out to be cheap.

import { button, download, element, find } from "../dom";
import { Latest, type Pool } from "../engine/pool";
import { sample } from "../engine/sampling";
import type { Source } from "../engine/source";
import type { OutcomeSummary, Reported, Simulation } from "../engine/types";
import { grouped } from "../format";
import { fileWord } from "../shell";
import { readReport, redraw } from "./report";

/** What "cheap" is: so many states. The milliseconds are for the few games whose states are slow. */
const MOST_STATES = 50_000;
export const MOST_SOLVING = 20_000;
/** Milliseconds to wait for exact odds that are likely, so that the page does not flicker. */
const PATIENCE = 400;

type Reports = { sim?: Reported; odds?: Reported };

export class Answer {
  /** The latest sample, and the version of the scenario that it is of. */
  sampled: { source: Source; result: Simulation } | undefined;
  /** Those that are showing, which may be of an earlier version. */
  private reports: Reports = {};
  private readonly work = new Latest();
  private readonly progress = find<HTMLProgressElement>("progress");

  constructor(
    private readonly pool: Pool,
    /** Called when `sampled` has changed. */
    private readonly onSample: () => void,
    private readonly onWatch: (outcome: OutcomeSummary) => void,
  ) {
    find("stop").onclick = () => {
      const trials = this.progress.value;
      this.work.restart();
      if (trials === 0) this.clear();
      this.say("stopped", trials === 0 ? "Stopped" : `Stopped at ${grouped(trials)} trials`);
    };
    for (const command of ["sim", "odds"] as const) {
      find(`${command}-json`).onclick = () =>
        download(`${command}.json`, "application/json", this.reports[command]?.json ?? "");
    }
  }

  cancel(): void {
    this.work.restart();
    this.say("waiting", "");
    document.body.classList.add("outdated");
  }

  clear(): void {
    [this.sampled, this.reports] = [undefined, {}];
    for (const part of ["report", "glance", "spoken", "sim-command", "odds-command"]) {
      find(part).replaceChildren();
    }
    this.onSample();
  }

  /** Fails if a trial has a fault, or if it is cancelled. */
  async run(source: Source, seed: number, trials: number): Promise<void> {
    const signal = this.work.restart();
    const patience = this.reports.odds ? PATIENCE : 0;
    const reports: Reports = {};
    Object.assign(this.progress, { max: trials, value: 0 });
    this.say("running", "Working…");

    const solving = this.solve(signal, source, reports);
    const waited = Promise.race([solving, new Promise((end) => setTimeout(end, patience))]);
    try {
      for await (const sim of sample(this.pool, signal, source, seed, trials)) {
        await waited;
        signal.throwIfAborted();
        reports.sim = sim;
        this.sampled = { source, result: JSON.parse(sim.json) };
        this.progress.value = this.sampled.result.trials;
        this.say("running", `${grouped(this.progress.value)} trials…`);
        this.draw(reports);
        this.onSample();
      }
    } catch (error) {
      if (!signal.aborted) this.cancel();
      throw error;
    }
    if (!reports.odds) this.say("running", "Trying for exact odds…");
    await solving;
    if (!signal.aborted) this.say("done", reports.odds ? "Exact" : `${grouped(trials)} trials`);
  }

  /** Any failure only means that there are no exact odds. A fault is the sample's to report. */
  private async solve(signal: AbortSignal, source: Source, reports: Reports): Promise<void> {
    const limited = AbortSignal.any([signal, AbortSignal.timeout(MOST_SOLVING)]);
    const odds = await this.pool
      .call(limited, "odds", source, { max_states: MOST_STATES })
      .catch(() => undefined);
    reports.odds = odds;
    if (odds) this.draw(reports);
  }

  private say(state: "waiting" | "running" | "stopped" | "done", text: string): void {
    document.body.dataset.state = state;
    find("status").textContent = text;
    if (state === "done") find("spoken").textContent = find("glance").textContent;
  }

  private showCommands({ name }: Source, { seed, trials }: Simulation): void {
    const file = fileWord(name);
    find("sim-command").textContent = `tiltyard sim ${file} --seed ${seed} --trials ${trials}`;
    find("odds-command").textContent = `tiltyard odds ${file}`;
  }

  /** A section that is known exactly takes the place of the sample's. The rest say what they are. */
  private draw(reports: Reports): void {
    const { sim, odds } = reports;
    if (!sim || !this.sampled) return;
    const { source, result } = this.sampled;
    this.reports = reports;
    document.body.classList.remove("outdated");
    this.showCommands(source, result);
    const [sampled, exact] = [readReport(sim.html), odds && readReport(odds.html)];
    const heading = (section: Element) => section.querySelector("h2")?.textContent;
    const solved = new Map(exact?.sections.map((section) => [heading(section), section]));
    const sections = sampled.sections.map((section) => solved.get(heading(section)) ?? section);
    for (const section of exact ? sampled.sections : []) {
      const remark = element("small", {}, `from ${grouped(result.trials)} trials`);
      section.querySelector("h2")?.append(" ", remark);
    }
    sections[0]?.append(this.examples(result.outcomes));
    const parts = new Set([...(exact ?? sampled).header, ...sections, ...solved.values()]);
    redraw(find("report"), [...parts]);
    find("glance").textContent = find("report").querySelector("h1")?.textContent ?? "";
    find("odds-line").hidden = !odds;
  }

  private examples(outcomes: OutcomeSummary[]): HTMLElement {
    const seen = outcomes.filter((outcome) => outcome.example !== null).slice(0, 6);
    const buttons = seen.map((one) => button("chip", () => this.onWatch(one), one.name));
    return element("p", { className: "chips" }, element("span", {}, "Watch one:"), ...buttons);
  }
}
