// What a search has found, in sentences.

import { percent } from "../format";
import { type Goal, isOfWins } from "./goal";
import type { Finding, Range } from "./search";

const MOST_SIDES = 4;
const LIST = new Intl.ListFormat("en-GB");

export function inWords(label: string, range: Range, goal: Goal, finding: Finding): string {
  const { value, result, limit, skipped } = finding;
  const rivals = isOfWins(goal) && goal.sides.length <= MOST_SIDES ? goal.sides : [];
  const about = result.trials === Infinity ? "" : "about ";
  const shares = [...new Set([goal.outcome, ...rivals])].map((name, at) => {
    return `${name} ${at === 0 ? `gets ${about}` : ""}${percent(result.shares.get(name) ?? 0)}`;
  });
  const answer =
    value === range.today
      ? `${label} stays at ${value}, where ${LIST.format(shares)}.`
      : `With ${label} at ${value}, ${LIST.format(shares)}.`;
  const reason = () => {
    switch (limit.kind) {
      case "reached":
        return value === range.today ? "That is even already." : "";
      case "idle":
        return `It makes no difference: each value tried, from ${range.min} to ${range.max}, gives the same. Perhaps nothing reads it.`;
      case "jump":
        return `At ${limit.value} it tips the other way, and no value is clearly nearer.`;
      case "range":
        return `The slider is too short: widen it to ${limit.value}, or try another number.`;
      case "best":
        return "No other value that was tried is clearly nearer. Try another number.";
    }
  };
  const passed = skipped > 0 && "Values that cannot run were skipped.";
  return [answer, reason(), passed].filter(Boolean).join(" ");
}
