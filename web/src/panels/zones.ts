// A map of zones: a box for each, with the names of those in it.

import { button, element } from "../dom";
import type { Drawing, Move, Token } from "./tokens";

const MOST_IN_A_ZONE = 40;

export class Zones implements Drawing {
  readonly root = element("div", { className: "zones" });

  constructor(private readonly names: string[]) {}

  show(tokens: Token[], moves: Move[]): void {
    const zone = (name: string, at: number) => {
      const there = tokens.filter(({ place }) => place === at);
      const rest = there.length - MOST_IN_A_ZONE;
      const contents = [
        element("b", {}, name, " ", element("span", { className: "worth" })),
        ...there
          .slice(0, MOST_IN_A_ZONE)
          .map(({ className, name }) => element("span", { className }, name)),
        rest > 0 && element("small", {}, `and ${rest} more`),
      ];
      const move = moves.find(({ place }) => place === at);
      if (!move) return element("div", { className: "zone" }, ...contents);
      const made = button("zone move", move.take, ...contents);
      made.dataset.option = String(move.option);
      return Object.assign(made, { ariaLabel: move.text });
    };
    this.root.replaceChildren(...this.names.map(zone));
  }
}
