// The menu of built-in scenarios.

import { button, element, find } from "../dom";
import type { IndexEntry } from "../engine/types";

export function setUpGallery(scenarios: IndexEntry[], open: (name: string) => void): void {
  const dialog = find<HTMLDialogElement>("gallery");
  const card = ({ name, description }: IndexEntry) => {
    const choose = () => {
      dialog.close();
      open(name);
    };
    return button("card", choose, element("b", {}, name), element("span", {}, description));
  };
  find("gallery-list").replaceChildren(...scenarios.map(card));
  find("open-gallery").onclick = () => dialog.showModal();
}
