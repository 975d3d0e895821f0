// The exact odds of dice formulas, one to a line.

import { element, find } from "../dom";
import { Latest, type Pool, problemsOf } from "../engine/pool";
import { readReport, redraw } from "./report";

export class Dice {
  private readonly work = new Latest();
  private readonly input = find<HTMLTextAreaElement>("formulas");

  constructor(private readonly pool: Pool) {
    this.input.oninput = () => this.show();
    for (const example of find("dice-examples").querySelectorAll("button")) {
      example.onclick = () => {
        this.input.value = example.value.replaceAll("; ", "\n");
        void this.show();
      };
    }
  }

  async show(): Promise<void> {
    const [signal, report] = [this.work.restart(), find("dice-report")];
    const lines = this.input.value.split("\n");
    const formulas = lines.map((line) => line.trim()).filter(Boolean);
    this.input.rows = Math.min(8, Math.max(2, lines.length));
    report.classList.add("stale");
    if (formulas.length === 0) return find("dice-problems").replaceChildren();
    const answer = await this.pool.call(signal, "roll", { formulas }).then(
      ({ html }) => ({ html, problems: [] }),
      (error) => ({ html: undefined, problems: problemsOf(error) }),
    );
    if (signal.aborted) return;
    const problems = answer.problems.map(({ is_warning, text }) =>
      element("pre", { className: is_warning ? "warning" : "error" }, text),
    );
    find("dice-problems").replaceChildren(...problems);
    if (!answer.html) return;
    const { header, sections } = readReport(answer.html);
    redraw(report, [...header, ...sections]);
    report.classList.remove("stale");
  }
}
