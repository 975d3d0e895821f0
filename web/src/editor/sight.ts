// Keeps the cursor in sight when the editor shrinks, as it does to make room for a problem.

import { EditorView } from "@codemirror/view";

export function keepCursorInSight(view: EditorView): void {
  let height = 0;
  const resized = () => {
    const [before, { head }] = [height, view.state.selection.main];
    height = view.scrollDOM.clientHeight;
    if (!view.hasFocus || height >= before) return;
    // Someone who has scrolled away from the cursor is left there.
    const cursor = view.coordsAtPos(head);
    const top = view.scrollDOM.getBoundingClientRect().top;
    if (cursor && cursor.bottom > top && cursor.top < top + before) {
      view.dispatch({ effects: EditorView.scrollIntoView(head) });
    }
  };
  new ResizeObserver(resized).observe(view.scrollDOM);
}
