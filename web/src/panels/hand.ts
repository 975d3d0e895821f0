// The cards of whoever is deciding.

import { element } from "../dom";
import type { HeldCard, Prompt } from "../engine/types";

/** A hand has room for 10 unless its scenario says otherwise. Beyond this, copies share a card. */
const MOST_COPIES = 10;

/** Fills `place` with a prompt's hand, or empties it. A card that is no option is dimmed. */
export function drawHand(place: HTMLElement, prompt: Prompt | null | undefined): void {
  place.replaceChildren();
  if (!prompt?.hand) return;
  const { cards, funds, pile, discards } = prompt.hand;
  const copies = ({ name, count, cost }: HeldCard) => {
    const price = Object.entries(cost).map(([stat, amount]) => `${amount} ${stat}`);
    const className = prompt.options.some(({ action }) => action === name) ? "" : "idle";
    const card = (title: string) =>
      element("li", { className }, element("b", {}, title), element("small", {}, price.join(", ")));
    if (count > MOST_COPIES) return [card(`${name} ×${count}`)];
    return Array.from({ length: count }, () => card(name));
  };
  const left = Object.entries(funds).map(([stat, amount]) =>
    element("b", {}, `${Number(amount.toFixed(2))} ${stat}`),
  );
  place.append(
    element("ul", { ariaLabel: `${prompt.name}’s hand` }, ...cards.flatMap(copies)),
    element("p", {}, ...left, element("span", {}, `${pile} in the pile, ${discards} discarded`)),
  );
}
