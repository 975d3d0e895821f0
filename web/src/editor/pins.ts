// Numbers that are pinned as sliders. A slider changes the text itself, so the text alone says what
// is being simulated, and the command line gives the same answer for it.

import { type EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap, showTooltip, type Tooltip } from "@codemirror/view";
import { button } from "../dom";
import type { Pin } from "../work/work";
import type { Found } from "./numbers";
import { structure } from "./structure";

const MOST_PINS = 24;

export function isAt(pin: Pick<Pin, "path" | "nth">, found: Pick<Pin, "path" | "nth">): boolean {
  return pin.path === found.path && pin.nth === found.nth;
}

/** A pin's number. It has none while that is being retyped, or once it is deleted. */
export function locate(state: EditorState, pin: Pin): Found | undefined {
  return state.field(structure).numbers.find((found) => isAt(pin, found));
}

const replacePins = StateEffect.define<Pin[]>();

export const pins = StateField.define<Pin[]>({
  create: () => [],
  update(all, change) {
    const replaced = change.effects.find((effect) => effect.is(replacePins));
    if (replaced) return replaced.value;
    if (!change.docChanged) return all;
    // A pin stays with its number when a name on its path is changed.
    return all.map((pin) => {
      const before = locate(change.startState, pin);
      if (!before || change.changes.touchesRange(before.from, before.to)) return pin;
      const from = change.changes.mapPos(before.from);
      const after = change.state.field(structure).numbers.find((found) => found.from === from);
      return after ? { ...pin, path: after.path, nth: after.nth } : pin;
    });
  },
});

export function setPins(view: EditorView, change: (all: Pin[]) => Pin[]): void {
  const live = view.state.field(pins).filter((pin) => locate(view.state, pin));
  view.dispatch({ effects: replacePins.of(change(live).slice(-MOST_PINS)) });
}

/** A range with today's value near its middle. */
export function pinFor({ path, nth, value, isDice, token }: Found): Pin {
  if (!Number.isInteger(value) || /\.chance$/.test(path)) {
    const max = value >= 0 && value <= 1 ? 1 : Math.ceil(Math.abs(value) * 2);
    return { path, nth, min: value < 0 ? -max : 0, max, step: 0.01 };
  }
  const max = Math.max(10, Math.abs(value) * 2);
  const canBeZero = value === 0 || (!isDice && (token.kind === "string" || /stats\./.test(path)));
  return { path, nth, min: value < 0 ? -max : canBeZero ? 0 : 1, max, step: 1 };
}

export function isPinned(state: EditorState, found: Found): boolean {
  return state.field(pins).some((pin) => isAt(pin, found));
}

export function togglePin(view: EditorView, found: Found): void {
  const added = isPinned(view.state, found) ? [] : [pinFor(found)];
  setPins(view, (all) => [...all.filter((pin) => !isAt(pin, found)), ...added]);
}

export function setNumber(view: EditorView, pin: Pin, value: number): void {
  const found = locate(view.state, pin);
  if (!found || found.value === value) return;
  const changes = { from: found.from, to: found.to, insert: String(value) };
  view.dispatch({ changes, userEvent: "input.type.slide" });
}

function numberAtCursor(state: EditorState): Found | undefined {
  const { from, to } = state.selection.main;
  return state.field(structure).numbers.find((found) => found.from <= from && to <= found.to);
}

/** Shown on a click, and not while typing, when it would be in the way. */
const offer = StateField.define<Tooltip | null>({
  create: () => null,
  update(shown, change) {
    const isRepinned = change.effects.some((effect) => effect.is(replacePins));
    if (!change.selection && !change.docChanged && !isRepinned) return shown;
    const found = change.isUserEvent("select.pointer") && numberAtCursor(change.state);
    if (!found) return null;
    const label = isPinned(change.state, found) ? "Remove its slider" : "Pin as a slider";
    const create = (view: EditorView) => ({
      dom: button("offer", () => togglePin(view, found), label),
      offset: { x: -8, y: 4 },
    });
    return { pos: found.from, above: true, create };
  },
  provide: (field) => showTooltip.from(field),
});

const marks = EditorView.decorations.compute([pins, structure], (state) => {
  const found = state.field(pins).flatMap((pin) => locate(state, pin) ?? []);
  const mark = Decoration.mark({ class: "toml-pinned" });
  return Decoration.set(
    found.map(({ from, to }) => mark.range(from, to)),
    true,
  );
});

function pinAtCursor(view: EditorView): boolean {
  const found = numberAtCursor(view.state);
  if (found) togglePin(view, found);
  return Boolean(found);
}

export function pinning(initial: Pin[]) {
  return [
    pins.init(() => initial),
    offer,
    marks,
    keymap.of([{ key: "Mod-Enter", run: pinAtCursor }]),
  ];
}
