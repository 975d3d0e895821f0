// The outline and the numbers of the editor's text, kept up to date, and the colours that they give it.

import { StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { type Found, numbersOf } from "./numbers";
import { outline, type Token } from "./outline";

/** Reading more than this on each keystroke would make typing lag, so the rest stays plain. */
export const MOST_READ = 200_000;

function read(doc: Text): { tokens: Token[]; numbers: Found[] } {
  const text = doc.sliceString(0, doc.length > MOST_READ ? doc.lineAt(MOST_READ).from : undefined);
  const { tokens } = outline(text);
  return { tokens, numbers: numbersOf(text, tokens) };
}

export const structure = StateField.define({
  create: (state) => read(state.doc),
  update: (known, change) => (change.docChanged ? read(change.newDoc) : known),
  provide: (field) =>
    EditorView.decorations.from(field, ({ tokens, numbers }) => {
      const mark = (name: string, { from, to }: { from: number; to: number }) =>
        Decoration.mark({ class: `toml-${name}` }).range(from, to);
      const marks = tokens.map((token) => mark(token.kind, token));
      return Decoration.set(marks.concat(numbers.map((found) => mark("number", found))), true);
    }),
});
