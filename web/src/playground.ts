// Joins the editor to the panels: each change makes a new version of the scenario, which cancels
// the work on the last.

import type { ViewUpdate } from "@codemirror/view";
import { find } from "./dom";
import { Editor } from "./editor/editor";
import { held } from "./editor/held";
import { pins } from "./editor/pins";
import { Latest, type Pool, problemsOf } from "./engine/pool";
import type { Reference } from "./engine/reference";
import { type Source, sourceOf } from "./engine/source";
import type { Description, Problem } from "./engine/types";
import { Folder } from "./files/folder";
import { Answer } from "./panels/answer";
import { Dice } from "./panels/dice";
import { Even } from "./panels/even";

import { Picker } from "./panels/picker";
import { Play } from "./panels/play";
import { Sliders } from "./panels/sliders";
import { Tabs } from "./panels/tabs";
import { Watch } from "./panels/watch";
import { MOST_TRIALS, newWork, type Work } from "./work/work";

/** Milliseconds of quiet before a change is run. Half-typed words should not flash errors. */
const AFTER_TYPING = 250;
const AFTER_SLIDING = 20;

export class Playground {
  readonly editor: Editor;
  readonly folder: Folder;
  /** The work, apart from its text, files and pins, which the editor has. */
  private rest: Omit<Work, "text" | "files" | "pins"> = newWork("", "");
  private source: Source = { version: 0, name: "", files: [] };
  /** The latest version that had no error. */
  private loaded: { source: Source; description: Description } | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private readonly loading = new Latest();
  private readonly tabs = new Tabs(() => this.showTab());
  private readonly answer: Answer;
  private readonly sliders: Sliders;
  private readonly even: Even;
  private readonly watch: Watch;
  private readonly play: Play;
  private readonly dice: Dice;

  constructor(
    private readonly pool: Pool,
    reference: Reference,
    private readonly onChange: () => void,
  ) {
    this.editor = new Editor({ ...reference }, (update) => this.edited(update));
    const { view } = this.editor;
    this.folder = new Folder(view, pool, () => this.work);
    this.watch = new Watch(pool);
    this.play = new Play(pool);
    this.dice = new Dice(pool);
    this.even = new Even(view, pool);
    this.sliders = new Sliders(view, (pin) => {
      const { work } = this;
      const sourceWith = (text: string) => sourceOf({ ...work, text });
      void this.even.run(pin, { sourceWith, seed: work.seed });
    });
    this.answer = new Answer(
      pool,
      () => this.sampled(),
      ({ name }) => {
        this.watch.wanted = name;
        this.tabs.select("watch");
      },
    );
    new Picker(this.editor, pool, () => this.rest.name);
    find("resume").onclick = () => this.changed(0);
    this.bindCount("seed", 0, Number.MAX_SAFE_INTEGER);
    this.bindCount("trials", 1, MOST_TRIALS);
  }

  get work(): Work {
    const { state } = this.editor.view;
    const text = state.doc.toString();
    return { ...this.rest, text, files: state.field(held), pins: state.field(pins) };
  }

  open(work: Work): void {
    this.editor.open(work);
    this.loaded = undefined;
    for (const panel of [this.answer, this.even, this.play]) panel.clear();
    this.showTitle(work.name);
    this.showError(undefined);
    this.sliders.show();
    this.rest = work;
    this.changed(0);
  }

  private bindCount(key: "seed" | "trials", min: number, max: number): void {
    const input = Object.assign(find<HTMLInputElement>(key), { min, max, required: true });
    input.onchange = () => {
      if (!input.reportValidity()) return;
      this.rest = { ...this.rest, [key]: input.valueAsNumber };
      this.changed(0);
      this.onChange();
    };
  }

  private edited({ docChanged, state, startState, transactions }: ViewUpdate): void {
    const isNew = docChanged || state.field(held) !== startState.field(held);
    if (!isNew && state.field(pins) === startState.field(pins)) return;
    const isSlid = transactions.some((change) => change.isUserEvent("input.type.slide"));
    this.sliders.show();
    if (isNew) this.changed(isSlid ? AFTER_SLIDING : AFTER_TYPING);
    this.onChange();
  }

  private changed(delay: number): void {
    const { name, text, files, seed, trials } = this.work;
    this.source = sourceOf({ name, text, files });
    const signal = this.loading.restart();
    this.answer.cancel();
    this.even.cancel();
    this.play.cancel();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.run(signal), delay);

    find("name").textContent = name;
    find<HTMLInputElement>("seed").valueAsNumber = seed;
    find<HTMLInputElement>("trials").valueAsNumber = trials;
    find("introduction").textContent = /^(#.*\n)*/.exec(text)?.[0].replace(/^#+/gm, "") ?? "";
  }

  private async run(signal: AbortSignal): Promise<void> {
    void this.folder.listing.show(this.work);
    try {
      const description = await this.pool.call(signal, "describe", this.source);
      const { title, warnings, index } = description;
      this.loaded = { source: this.source, description };
      this.showTab();
      this.showTitle(title);
      this.even.offer(description);
      this.editor.reference.index = index;
      this.showProblems(warnings);
      await this.answer.run(this.source, this.rest.seed, this.rest.trials);
    } catch (error) {
      const problems = problemsOf(error);
      if (!signal.aborted && problems.length > 0) this.showProblems(problems);
    }
  }

  private showTitle(title: string): void {
    document.title = `${title} · tiltyard`;
    find("title").textContent = title;
  }

  private showProblems(problems: Problem[]): void {
    this.editor.showProblems(this.source.name, problems);
    this.showError(problems.find((problem) => !problem.is_warning));
  }

  private showError(error: Problem | undefined): void {
    find("trouble").hidden = !error;
    find("trouble-text").textContent = error?.message ?? "";
    if (!error) return;
    document.body.dataset.state = "refused";
    find("glance").textContent = "The rules have an error.";
  }

  private sampled(): void {
    if (!this.answer.sampled) this.watch.clear();
    else if (this.tabs.current !== "dice") this.showTab();
  }

  /** Only the tab that is showing does any work. */
  private showTab(): void {
    const { sampled } = this.answer;
    if (this.tabs.current !== "watch") this.watch.pause();
    else if (sampled) void this.watch.show(sampled.source, sampled.result);
    if (this.tabs.current === "play" && this.loaded) {
      this.play.show(this.loaded.source, this.loaded.description, this.rest.seed);
    }
    if (this.tabs.current === "dice") void this.dice.show();
  }
}
