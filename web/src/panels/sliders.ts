// A slider for each pinned number.

import type { EditorView } from "@codemirror/view";
import { button, element, find } from "../dom";
import { type Found, labelOf } from "../editor/numbers";
import { isAt, locate, pins, setNumber, setPins } from "../editor/pins";
import type { Pin } from "../work/work";

/** A number in its formula, if it is in one. */
export function inFormula(view: EditorView, { token, from, to }: Found): (Node | string)[] {
  const AROUND = 22;
  const text = (start: number, end: number) => view.state.sliceDoc(start, end);
  const number = element("mark", {}, text(from, to));
  if (token.kind !== "string") return [number];
  const [start, end] = [token.from + 1, token.to - 1];
  return [
    from - start > AROUND ? `…${text(from - AROUND, from)}` : text(start, from),
    number,
    end - to > AROUND ? `${text(to, to + AROUND)}…` : text(to, end),
  ];
}

class Slider {
  private readonly label = element("b");
  private readonly formula = element("code");
  private readonly range = element("input", { type: "range" });
  private readonly value = element("input", { type: "number", className: "now" });
  private readonly min = element("input", { type: "number", className: "end" });
  private readonly max = element("input", { type: "number", className: "end" });
  private readonly even: HTMLButtonElement;
  private readonly remove: HTMLButtonElement;
  readonly row: HTMLElement;

  constructor(
    private readonly view: EditorView,
    private pin: Pin,
    onEven: (pin: Pin) => void,
  ) {
    this.range.oninput = () => {
      const value = this.range.valueAsNumber;
      setNumber(view, this.held(), value);
    };
    this.value.oninput = () => {
      const value = this.value.valueAsNumber;
      if (Number.isFinite(value)) setNumber(view, this.pin, value);
    };
    this.min.onchange = this.max.onchange = () => this.resize();
    this.even = button("even", () => onEven(this.held()), "Make it even");
    this.remove = button("quiet remove", () => this.unpin(), "×");
    this.row = element(
      "div",
      { className: "slider" },
      element("span", { className: "about" }, this.label, this.formula),
      this.value,
      element("span", { className: "run" }, this.min, this.range, this.max),
      this.even,
      this.remove,
    );
  }

  show(pin: Pin, found: Found): void {
    this.pin = pin;
    const [label, { value }] = [labelOf(found), found];
    const [min, max] = [Math.min(pin.min, value), Math.max(pin.max, value)];
    this.label.textContent = label;
    this.formula.replaceChildren(
      ...(found.token.kind === "string" ? inFormula(this.view, found) : []),
    );
    Object.assign(this.range, { min, max, step: pin.step, value, ariaLabel: label });
    this.range.style.setProperty("--filled", `${(100 * (value - min)) / (max - min || 1)}%`);
    const boxes = [
      [this.value, value, `Value of ${label}`],
      [this.min, min, `Least ${label}`],
      [this.max, max, `Most ${label}`],
    ] as const;
    for (const [box, number, ariaLabel] of boxes) {
      Object.assign(box, { step: pin.step, ariaLabel });
      box.style.setProperty("--digits", String(String(number).length));
      // "0.50" is on its way to "0.505", and must not be tidied.
      if (box.valueAsNumber !== number) box.value = String(number);
    }
    this.even.ariaLabel = `Make it even with ${label}`;
    this.remove.ariaLabel = `Remove the slider for ${label}`;
  }

  /**
   * A value that is typed past an end stretches the range. That lasts once the slider is used, and
   * not before, since a half-typed value would stretch it too.
   */
  private held(): Pin {
    const [min, max] = [Number(this.range.min), Number(this.range.max)];
    if (min !== this.pin.min || max !== this.pin.max) this.repin({ min, max });
    return this.pin;
  }

  /** An end with decimals gives the slider finer steps. */
  private resize(): void {
    const ends = [this.min, this.max].map((box) => box.valueAsNumber);
    const [min, max] = [Math.min(...ends), Math.max(...ends)];
    const step = ends.every(Number.isInteger) ? this.pin.step : Math.min(this.pin.step, 0.01);
    this.repin(min < max ? { min, max, step } : {});
  }

  private repin(change: Partial<Pin>): void {
    setPins(this.view, (all) =>
      all.map((pin) => (isAt(pin, this.pin) ? { ...pin, ...change } : pin)),
    );
  }

  private unpin(): void {
    setPins(this.view, (all) => all.filter((pin) => !isAt(pin, this.pin)));
    find("add-slider").focus();
  }
}

export class Sliders {
  /** Kept from one edit to the next, since a slider that is replaced slips from the pointer. */
  private readonly sliders: Slider[] = [];

  constructor(
    private readonly view: EditorView,
    private readonly onEven: (pin: Pin) => void,
  ) {}

  show(): void {
    const { state } = this.view;
    const live = state.field(pins).flatMap((pin) => {
      const found = locate(state, pin);
      return found ? [{ pin, found }] : [];
    });
    for (const slider of this.sliders.splice(live.length)) slider.row.remove();
    live.forEach(({ pin, found }, at) => {
      const slider = this.sliders[at] ?? new Slider(this.view, pin, this.onEven);
      this.sliders[at] = slider;
      if (!slider.row.isConnected) find("slider-rows").append(slider.row);
      slider.show(pin, found);
    });
    find("sliders").classList.toggle("empty", live.length === 0);
  }
}
