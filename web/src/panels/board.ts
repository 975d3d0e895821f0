// The map of a fight, with the fighters on it and the moves that a player can click.

import type { Ground, HealthBar, Piece } from "../engine/types";
import { Grid } from "./grid";
import { colour, sidesOf } from "./stage";
import type { Drawing, Move } from "./tokens";
import { Zones } from "./zones";

interface View {
  ground: Ground | null | undefined;
  pieces: Piece[];
  fighters: HealthBar[];
}

export class Board {
  private drawing: Drawing | undefined;
  private drawn = "";

  constructor(private readonly place: HTMLElement) {}

  /** `active` names the one whose turn it is. */
  show({ ground, pieces, fighters }: View, active?: string, moves: Move[] = []): void {
    // The same drawing is kept for the same ground, so that the pieces slide.
    const key = JSON.stringify(ground ?? null);
    if (key !== this.drawn) {
      this.drawn = key;
      this.drawing = ground
        ? ground.zones
          ? new Zones(ground.zones)
          : new Grid(ground)
        : undefined;
      this.place.replaceChildren(...(this.drawing ? [this.drawing.root] : []));
    }
    const looks = new Map(
      [...sidesOf(fighters).values()].flatMap((side, at) =>
        side.map(({ name }) => [name, colour(at)] as const),
      ),
    );
    const tokens = pieces.map((piece) => {
      const state = piece.name === active ? "active" : piece.standing ? "" : "fallen";
      return { ...piece, className: `piece ${looks.get(piece.name) ?? "grey"} ${state}` };
    });
    this.drawing?.show(tokens, moves);
    this.centre(this.place.querySelector(".active"));
  }

  /** Writes what the move that is this option is worth on its place. */
  hint(option: number, text: string, isBest: boolean): void {
    const move = this.place.querySelector(`[data-option="${option}"]`);
    move?.classList.toggle("best", isBest);
    move?.querySelector(".worth")?.replaceChildren(text);
  }

  /** Scrolls a large map, and never the page. */
  private centre(piece: Element | null): void {
    if (!piece) return;
    const [inner, outer] = [piece.getBoundingClientRect(), this.place.getBoundingClientRect()];
    this.place.scrollBy(inner.x - outer.x - outer.width / 2, inner.y - outer.y - outer.height / 2);
  }
}
