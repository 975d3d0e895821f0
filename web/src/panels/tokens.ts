// What a grid and zones both draw.

import type { Piece } from "../engine/types";

export type Token = Piece & { className: string };

/** One of a player's options, which goes to a place. */
export interface Move {
  option: number;
  place: number;
  text: string;
  take: () => void;
}

export interface Drawing {
  readonly root: Element;
  show(tokens: Token[], moves: Move[]): void;
}
