// The files that are held beside the text. They are in the editor's state, so that one Undo takes
// back both a file and its `include`.

import { invertedEffects, isolateHistory } from "@codemirror/commands";
import { StateEffect, StateField } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import type { HeldFile } from "../engine/source";

/** A scenario's text, and the files beside it. */
export interface Papers {
  text: string;
  files: HeldFile[];
}

const replaceFiles = StateEffect.define<HeldFile[]>();

export const held = StateField.define<HeldFile[]>({
  create: () => [],
  update: (files, { effects }) => effects.find((one) => one.is(replaceFiles))?.value ?? files,
});

export function holding(initial: HeldFile[]) {
  const inverted = invertedEffects.of(({ startState, state }) => {
    const before = startState.field(held);
    return before === state.field(held) ? [] : [replaceFiles.of(before)];
  });
  return [held.init(() => initial), inverted];
}

/** The one change that makes `after` of `before`, which leaves the cursor and the pins in place. */
function difference(before: string, after: string) {
  const most = Math.min(before.length, after.length);
  let [from, kept] = [0, 0];
  while (from < most && before[from] === after[from]) from += 1;
  while (from + kept < most && before.at(-1 - kept) === after.at(-1 - kept)) kept += 1;
  return { from, to: before.length - kept, insert: after.slice(from, after.length - kept) };
}

/** Makes one step of what `plan` gives. If the user has typed meanwhile, it is asked again. */
export async function revise<Next extends Papers>(
  view: EditorView,
  plan: (now: Papers) => Promise<Next>,
): Promise<Next> {
  const [doc, files] = [view.state.doc, view.state.field(held)];
  const next = await plan({ text: doc.toString(), files });
  if (view.state.doc !== doc || view.state.field(held) !== files) return revise(view, plan);
  view.dispatch({
    changes: difference(doc.toString(), next.text),
    effects: next.files === files ? [] : replaceFiles.of(next.files),
    annotations: isolateHistory.of("full"),
  });
  return next;
}
