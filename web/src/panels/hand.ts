// The cards of whoever is deciding.

import { element } from "../dom";
import type { HeldCard, Prompt } from "../engine/types";
import { brief } from "../format";

/** A hand has room for 10 unless its scenario says otherwise. Beyond this, copies share a card. */
const MOST_COPIES = 10;

export function priceOf(cost: [stat: string, amount: string][]): string {
  return cost.map(([stat, amount]) => `${amount} ${stat.replaceAll("_", " ")}`).join(", ");
}

/** Fills `place` with a prompt's hand, or empties it. A card that is no option is dimmed. */
export function drawHand(place: HTMLElement, prompt: Prompt | null | undefined): void {
  place.replaceChildren();
  if (!prompt?.hand) return;
  const { cards, funds, pile, discards } = prompt.hand;
  const copies = ({ name, count, cost }: HeldCard) => {
    const price = priceOf(Object.entries(cost));
    const className = prompt.options.some(({ action }) => action === name) ? "" : "idle";
    const card = (title: string) =>
      element("li", { className }, element("b", {}, title), element("small", {}, price));
    if (count > MOST_COPIES) return [card(`${name} ×${count}`)];
    return Array.from({ length: count }, () => card(name));
  };
  const left = Object.entries(funds).map(([stat, amount]) =>
    element("b", {}, `${brief(amount)} ${stat}`),
  );
  place.append(
    element("ul", { ariaLabel: `${prompt.name}’s hand` }, ...cards.flatMap(copies)),
    element("p", {}, ...left, element("span", {}, `${pile} in the pile, ${discards} discarded`)),
  );
}
