// The tabs beside the editor.

import { find } from "../dom";

const NAMES = ["answer", "watch", "play", "dice"] as const;
export type Tab = (typeof NAMES)[number];

export class Tabs {
  current: Tab = "answer";

  constructor(private readonly onSelect: () => void) {
    NAMES.forEach((name, at) => {
      const tab = find(`${name}-tab`);
      tab.onclick = () => this.select(name);
      tab.onkeydown = (event) => {
        const moves = { ArrowLeft: at - 1, ArrowRight: (at + 1) % NAMES.length, Home: 0, End: -1 };
        const move = new Map(Object.entries(moves)).get(event.key);
        const next = move === undefined ? undefined : NAMES.at(move);
        if (!next) return;
        event.preventDefault();
        this.select(next);
      };
    });
  }

  select(chosen: Tab): void {
    this.current = chosen;
    for (const name of NAMES) {
      find(name).hidden = name !== chosen;
      find(`${name}-tab`).ariaSelected = String(name === chosen);
      find(`${name}-tab`).tabIndex = name === chosen ? 0 : -1;
    }
    document.body.dataset.tab = chosen;
    find(`${chosen}-tab`).focus();
    this.onSelect();
  }
}
