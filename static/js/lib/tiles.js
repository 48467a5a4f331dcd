// The drawings that hang in a room: all of them on the wall, and a drawer's own on their phone.

import { fromTemplate } from "./dom.js";
import { getJSON, postJSON } from "./http.js";
import { showInk, write } from "./player.js";
import { isSecondTap } from "./taps.js";

export class Tiles {
  #tiles = new Map();

  /** `onhide(key, hides)` is for the host. `ontakedown(request, key)` gets the deletion's promise. */
  constructor(element, url, { onhide, ontakedown }) {
    Object.assign(this, { element, url, onhide, ontakedown });
  }

  get count() {
    return this.#tiles.size;
  }

  /** Shows what hangs now, and resolves with the room's state. */
  async refresh() {
    const whole = [...this.#tiles].filter(([, tile]) => tile.querySelector("[data-machine] svg"));
    const state = await getJSON(`${this.url}?has=${whole.map(([id]) => id)}`).catch(leaveIfGone);
    const hung = state.tiles.map((tile) => this.#show(tile));
    for (const [id, tile] of this.#tiles) {
      if (!hung.includes(tile) && this.#tiles.delete(id)) tile.remove();
    }
    // Moving a tile that is already in place would take the keyboard's focus from it.
    hung.forEach((tile, n) => {
      const there = this.element.children[n] ?? null;
      if (there !== tile) this.element.insertBefore(tile, there);
    });
    return state;
  }

  #show({ id, link, machine, hidden, ...fixed }) {
    if (!this.#tiles.has(id)) this.#tiles.set(id, this.#make(fixed));
    const tile = this.#tiles.get(id);
    if (link) tile.querySelector("a").href = link;
    if (machine) write(tile.querySelector("[data-machine]"), machine);
    tile.classList.toggle("veiled", hidden);
    tile.querySelector("[data-hide]")?.replaceChildren(hidden ? "Hidden: show" : "Hide");
    tile.querySelector("[data-veil]")?.toggleAttribute("hidden", !hidden);
    return tile;
  }

  #make({ key, person, take_down: takeDown }) {
    const tile = fromTemplate("tile");
    showInk(tile.querySelector("[data-person]"), person);
    tile.querySelector("[data-hide]")?.addEventListener("click", (event) => {
      if (!isSecondTap(event)) this.onhide(key, !tile.matches(".veiled"));
    });
    tile.querySelector("[data-take-down]").hidden = !takeDown;
    tile.querySelector("[data-take-down]").addEventListener("click", () => {
      if (confirm("Delete this drawing, and the machine’s copies?")) this.ontakedown(postJSON(takeDown), key);
    });
    return tile;
  }
}

/** The page of a deleted room says so, and asks for another code. */
function leaveIfGone(error) {
  if (error.status !== 404) throw error;
  location.reload();
  return new Promise(() => {});
}
