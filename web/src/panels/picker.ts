// The list of a scenario's numbers, from which to pin some.

import type { EditorView } from "@codemirror/view";
import { button, element, find } from "../dom";
import { type Borrowed, borrowed, copyIn } from "../editor/borrowed";
import type { Editor } from "../editor/editor";
import { labelOf } from "../editor/numbers";

import { isPinned, togglePin } from "../editor/pins";
import { structure } from "../editor/structure";
import { type Pool, problemsOf } from "../engine/pool";
import { inFormula } from "./sliders";

const MOST_LISTED = 200;

export class Picker {
  private readonly dialog = find<HTMLDialogElement>("picker");
  private readonly filter = find<HTMLInputElement>("picker-filter");

  private readonly view: EditorView;

  constructor(
    private readonly editor: Editor,
    private readonly pool: Pool,
    private readonly fileName: () => string,
  ) {
    this.view = editor.view;
    this.filter.oninput = () => this.list();
    find("add-slider").onclick = () => {
      this.filter.value = "";
      this.list();
      this.dialog.showModal();
    };
  }

  private list(): void {
    const { state } = this.view;
    const words = this.filter.value.toLowerCase().split(/\s+/);
    const matches = state.field(structure).numbers.filter((found) => {
      const text = `${labelOf(found)} ${found.path}`.toLowerCase();
      return words.every((word) => text.includes(word));
    });
    const rows = matches.slice(0, MOST_LISTED).map((found) => {
      const onchange = () => togglePin(this.view, found);
      const box = element("input", { type: "checkbox", checked: isPinned(state, found), onchange });
      const code = element("code", {}, ...inFormula(this.view, found));
      return element("label", {}, box, element("span", {}, labelOf(found)), code);
    });
    const rest = matches.length - rows.length;
    const remark = rest > 0 ? `Type a name to find the other ${rest}.` : "No number matches.";
    const remarks =
      rest > 0 || rows.length === 0 ? [element("p", { className: "note" }, remark)] : [];
    find("picker-list").replaceChildren(...rows, ...remarks);

    const copies = borrowed(state, this.editor.reference.index).map((one) =>
      button("chip", () => this.copy(one), one.name),
    );
    find("picker-trouble").textContent = "";
    find("picker-borrowed").hidden = copies.length === 0;
    find("picker-copies").replaceChildren(...copies);
  }

  private async copy(one: Borrowed): Promise<void> {
    try {
      await copyIn(this.view, this.pool, this.fileName(), one);
      this.filter.value = one.name;
      this.list();
      this.filter.focus();
    } catch (error) {
      const reason = problemsOf(error)[0]?.message;
      find("picker-trouble").textContent = `${one.name} was not copied: ${reason}.`;
    }
  }
}
