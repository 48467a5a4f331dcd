// Things that a tap removes, one at a time, and a button that puts them back.

import { isSecondTap } from "./taps.js";

export class Removals {
  #button;
  #undos = [];

  constructor(button) {
    this.#button = button;
    button.addEventListener("click", (event) => {
      if (isSecondTap(event)) return; // the button may have appeared under the finger
      this.#undos.pop()();
      this.#show();
    });
  }

  /** Makes a click on `element` call `remove`, which returns the function that undoes it. */
  offer(element, remove) {
    element.addEventListener("click", (event) => {
      if (isSecondTap(event)) return;
      this.#undos.push(remove());
      this.#show();
    });
  }

  /** The same for the item at `index` of `list`. `onchange` runs when it goes, and if it returns. */
  offerItem(element, list, index, onchange) {
    this.offer(element, () => {
      const [item] = list.splice(index, 1);
      onchange();
      return () => {
        list.splice(index, 0, item);
        onchange();
      };
    });
  }

  /** For when something else has taken the place of what was removed. */
  forget() {
    this.#undos = [];
    this.#show();
  }

  #show() {
    this.#button.hidden = !this.#undos.length;
  }
}
