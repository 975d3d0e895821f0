// The numbers of a scenario's text, those inside formulas too.

import { spell, type Token } from "./outline";

export interface Found {
  from: number;
  to: number;
  value: number;
  /** The value that it is, or is part of, and that value's path as `--set` takes it. */
  token: Token;
  path: string;
  /** Which of that value's numbers it is, from 0. */
  nth: number;
  /** Whether it is how many dice, or how many sides. */
  isDice: boolean;
}

/** Keys whose text is words, in which a digit is only part of a name. */
const WORDS = new Set(
  "name id title description label team class extends include file sheet duels enemies".split(" "),
);

/** Dice, or a name, or a number. A minus sign belongs to the number unless it subtracts. */
const FORMULA =
  /(\d*)d(\d+|%|f)(?:!|[kd][hl]\d*)*(?![\p{L}\d_])|[\p{L}_][\p{L}\d_.]*|((?:(?<![\p{L}\d_)%!]\s{0,9})-)?\d*\.?\d+)/dgiu;

function places(text: string, token: Token): { from: number; to: number; isDice: boolean }[] {
  const written = text.slice(token.from, token.to);
  if (token.kind === "word") {
    const isNumber = /^[-+]?\d[\d_]*(\.[\d_]+)?(e[-+]?\d+)?$/i.test(written);
    return isNumber ? [{ from: token.from, to: token.to, isDice: false }] : [];
  }
  const key = token.path.findLast((step) => typeof step === "string");
  if (token.kind !== "string" || WORDS.has(key?.toLowerCase() ?? "")) return [];
  return [...written.matchAll(FORMULA)].flatMap((match) =>
    [1, 2, 3].flatMap((group) => {
      const [start, end] = match.indices?.[group] ?? [0, 0];
      const place = { from: token.from + start, to: token.from + end, isDice: group < 3 };
      return /\d/.test(match[group] ?? "") ? [place] : [];
    }),
  );
}

export function numbersOf(text: string, tokens: Token[]): Found[] {
  return tokens.flatMap((token) =>
    places(text, token).flatMap((place, nth) => {
      const steps = token.path.map(spell).map((step) => (step.includes(".") ? `"${step}"` : step));
      const value = Number(text.slice(place.from, place.to).replaceAll("_", ""));
      const path = steps.join(".");
      return path === "version" ? [] : [{ ...place, value, token, path, nth }];
    }),
  );
}

/** `Ogre · count`, for `character.Ogre.count`. */
export function labelOf({ token }: Found): string {
  const filler = /^(class|character|item|action|actions|stats|formulas)$/;
  const steps = token.path.map(spell).filter((step, at, all) => {
    return at === all.length - 1 || !filler.test(step);
  });
  return steps.join(" · ").replaceAll("_", " ");
}

/** The text with another value in the place of one of its numbers. */
export function withNumber(text: string, { from, to }: Found, value: number): string {
  return `${text.slice(0, from)}${value}${text.slice(to)}`;
}
