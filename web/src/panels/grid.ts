// A map of squares or hexes, as one picture. All the tiles of one symbol are one path.

import { shape } from "../dom";
import type { Ground } from "../engine/types";
import type { Drawing, Move, Token } from "./tokens";

/** In these units a square is 28 wide, and so is a hex, whose rows are 24 apart. */
const SQUARE = "m-14-14h28v28h-28z";
const HEX = "m0-16l14 8v16l-14 8l-14-8v-16z";
/** With more tiles than this, terrain is only tinted, and not lettered. */
const MOST_LETTERED = 2_500;
const TINTS = 4;

export class Grid implements Drawing {
  readonly root: SVGElement;
  private readonly columns: number;
  private readonly hexes: boolean;
  private readonly outline: string;
  private readonly moves = shape("g");
  private readonly pieces = shape("g");
  private shown = new Map<string, SVGElement>();

  constructor({ rows = [], hexes = false }: Ground) {
    const symbols = rows.flatMap((row) => [...row]);
    this.columns = symbols.length / rows.length;
    this.hexes = hexes;
    this.outline = hexes ? HEX : SQUARE;
    const width = 28 * this.columns + (hexes ? 14 : 0);
    const height = hexes ? 24 * rows.length + 8 : 28 * rows.length;
    const frame = { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": "The map" };
    this.root = shape("svg", frame, ...this.ground(symbols), this.pieces, this.moves);
    this.root.style.setProperty("--columns", String(this.columns));
  }

  show(tokens: Token[], moves: Move[]): void {
    this.moves.replaceChildren(...moves.map((move) => this.move(move)));
    const before = this.shown;
    this.shown = new Map();
    for (const { name, token, place, className } of tokens) {
      const piece = before.get(name) ?? this.pieces.appendChild(newPiece(name, token));
      before.delete(name);
      const [x, y] = this.centre(place);
      piece.setAttribute("class", className);
      piece.style.transform = `translate(${x}px, ${y}px)`;
      this.shown.set(name, piece);
    }
    for (const gone of before.values()) gone.remove();
  }

  private centre(place: number): [number, number] {
    const [column, row] = [place % this.columns, Math.floor(place / this.columns)];
    if (this.hexes) return [28 * column + 14 + 14 * (row % 2), 24 * row + 16];
    return [28 * column + 14, 28 * row + 14];
  }

  private ground(symbols: string[]): SVGElement[] {
    const paths = new Map([
      [".", ""],
      ["#", ""],
    ]);
    const letters: SVGElement[] = [];
    symbols.forEach((symbol, place) => {
      const [x, y] = this.centre(place);
      paths.set(symbol, `${paths.get(symbol) ?? ""}M${x} ${y}${this.outline}`);
      if (!".#".includes(symbol) && symbols.length <= MOST_LETTERED)
        letters.push(shape("text", { class: "symbol", x: x - 8, y: y - 6 }, symbol));
    });
    const look = (at: number) => ["open", "wall"][at] ?? `terrain t${(at - 2) % TINTS}`;
    const tiles = [...paths.values()].map((d, at) => shape("path", { class: look(at), d }));
    return [shape("g", { "aria-hidden": "true" }, ...tiles, ...letters)];
  }

  private move({ option, place, text, take }: Move): SVGElement {
    const [x, y] = this.centre(place);
    const made = shape(
      "g",
      { class: "move", role: "button", tabindex: 0, "aria-label": text, "data-option": option },
      shape("path", { d: `M${x} ${y}${this.outline}` }),
      shape("text", { class: "worth", x, y: y + 2 }),
    );
    made.onclick = take;
    made.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      take();
    };
    return made;
  }
}

function newPiece(name: string, token: string): SVGElement {
  const label = shape("text", { "font-size": Math.min(10, 28 / token.length) }, token);
  const parts = [shape("title", {}, name), shape("circle", { r: 11 }), label];
  return shape("g", { role: "img", "aria-label": name }, ...parts);
}
