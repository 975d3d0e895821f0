// The list of a scenario's numbers, from which to pin some.

import type { EditorView } from "@codemirror/view";
import { button, element, find } from "../dom";
import { labelOf } from "../editor/numbers";
import { unquoted } from "../editor/outline";
import { isPinned, togglePin } from "../editor/pins";
import { structure } from "../editor/structure";
import { ALWAYS, type Pool } from "../engine/pool";
import type { Index } from "../engine/types";
import { inFormula } from "./sliders";

const MOST_LISTED = 200;

export class Picker {
  private readonly dialog = find<HTMLDialogElement>("picker");
  private readonly filter = find<HTMLInputElement>("picker-filter");

  constructor(
    private readonly view: EditorView,
    private readonly pool: Pool,
    private readonly builtIn: Index,
  ) {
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

    const copies = this.borrowed().map(({ section, name }) =>
      button("chip", () => this.copy(`${section}.${name}`), name),
    );
    find("picker-borrowed").hidden = copies.length === 0;
    find("picker-copies").replaceChildren(...copies);
  }

  /** The built-in classes and items that the text names and does not define. */
  private borrowed(): { section: string; name: string }[] {
    const { state } = this.view;
    const { tokens } = state.field(structure);
    const named = new Set(
      tokens
        .filter(({ kind, path }) => kind === "string" && path.at(-1) !== "name")
        .map(({ from, to }) => unquoted(state.sliceDoc(from, to)).toLowerCase()),
    );
    const defined = new Set(tokens.map(({ path }) => path.slice(0, 2).join(".").toLowerCase()));
    return Object.entries({ class: this.builtIn.classes, item: this.builtIn.items })
      .flatMap(([section, entries]) => entries.map(({ name }) => ({ section, name })))
      .filter(({ section, name }) => named.has(name) && !defined.has(`${section}.${name}`));
  }

  private async copy(name: string): Promise<void> {
    const toml = await this.pool.call(ALWAYS, "show", name);
    const { doc } = this.view.state;
    const gap = doc.line(doc.lines).length > 0 ? "\n\n" : "\n";
    if (!doc.toString().endsWith(toml)) {
      this.view.dispatch({ changes: { from: doc.length, insert: gap + toml } });
    }
    this.list();
    this.filter.focus();
  }
}
