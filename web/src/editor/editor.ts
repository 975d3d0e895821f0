// The editor, with the engine's problems at their places.

import { autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import * as cm from "@codemirror/view";
import { element, find } from "../dom";
import type { Reference } from "../engine/reference";
import type { Problem } from "../engine/types";
import type { Work } from "../work/work";
import { complete } from "./complete";
import { holding } from "./held";
import { pinning } from "./pins";
import { keepCursorInSight } from "./sight";
import { structure } from "./structure";

export class Editor {
  readonly view = new cm.EditorView({ parent: find("editor") });
  private readonly list = find("problems");
  private first: number | undefined;

  constructor(
    /** What to complete with. Its index follows the scenario. */
    readonly reference: Reference,
    private readonly onUpdate: (update: cm.ViewUpdate) => void,
  ) {
    keepCursorInSight(this.view);
  }

  open({ text: doc, pins, files }: Work): void {
    const extensions = [
      structure,
      pinning(pins),
      holding(files),
      history(),
      cm.lineNumbers(),
      cm.highlightActiveLineGutter(),
      cm.highlightSpecialChars(),
      cm.EditorView.lineWrapping,
      bracketMatching(),
      closeBrackets(),
      autocompletion({ override: [(context) => complete(this.reference, context)], icons: false }),
      // Tab is left unbound, so that it moves on to the next control as it does everywhere else.
      cm.keymap.of(
        [closeBracketsKeymap, defaultKeymap, historyKeymap, searchKeymap, lintKeymap].flat(),
      ),
      EditorState.languageData.of(() => [{ commentTokens: { line: "#" } }]),
      cm.EditorView.contentAttributes.of({ "aria-label": "The scenario, as TOML" }),
      cm.EditorView.updateListener.of(this.onUpdate),
    ];
    this.view.setState(EditorState.create({ doc, extensions }));
    this.view.scrollDOM.scrollTop = 0;
  }

  /** Underlines those that are in the file called `name`, and lists them all. */
  showProblems(name: string, problems: Problem[]): void {
    const bytes = new TextEncoder().encode(this.view.state.doc.toString());
    const position = (byte: number) => new TextDecoder().decode(bytes.subarray(0, byte)).length;
    const placed = problems.map((problem) => {
      const range = problem.file === name && problem.bytes;
      return { problem, at: range && { from: position(range[0]), to: position(range[1]) } };
    });
    const diagnostics = placed.flatMap(({ problem: { is_warning, message, help }, at }) => {
      const severity = is_warning ? ("warning" as const) : ("error" as const);
      return at ? [{ ...at, severity, message: help ? `${message}\n${help}` : message }] : [];
    });
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
    this.first = diagnostics[0]?.from;

    this.list.hidden = problems.length === 0;
    this.list.replaceChildren(
      ...placed.map(({ problem, at }) => {
        const [headline = "", ...rest] = problem.text.split("\n");
        const className = problem.is_warning ? "warning" : "error";
        const onclick = () => at && getSelection()?.isCollapsed && this.goTo(at.from);
        return element("pre", { className, onclick }, element("b", {}, headline), rest.join("\n"));
      }),
    );
  }

  goTo(place = this.first ?? 0): void {
    const anchor = Math.min(place, this.view.state.doc.length);
    const effects = cm.EditorView.scrollIntoView(anchor, { y: "center" });
    this.view.dispatch({ selection: { anchor }, effects });
    this.view.focus();
  }
}
