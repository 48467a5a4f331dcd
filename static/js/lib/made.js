// The script behind generation/made.html: a result's address, and sharing or deleting it.

import { leaveFor, moveTo } from "./address.js";
import { byId } from "./dom.js";
import { postJSON } from "./http.js";
import { enableCopy } from "./sharing.js";

/** The result that the page was opened on, as its request was answered; or null. */
export const first = JSON.parse(byId("first").textContent);

export class Made {
  #root = byId("made");
  #shown = null;

  constructor() {
    enableCopy(this.#root);
    this.#part("share").addEventListener("change", ({ target }) => this.#share(target.checked));
  }

  /** `made` comes with the reply to each request. The options are those of `moveTo`. */
  show(made, options) {
    moveTo(made, options);
    this.#shown = made;
    this.#root.hidden = false;
    this.#part("own").hidden = !made.own;
    this.#part("delete").action = made.own?.delete ?? "";
    this.#part("link").value = made.link;
    this.#showSharing();
  }

  /** For when the result is no longer on the page. */
  leave() {
    leaveFor(this.#root.dataset.home);
    this.#root.hidden = true;
  }

  #showSharing(fault = "") {
    this.#part("share").checked = this.#shown.is_shared;
    this.#part("private").hidden = this.#shown.is_shared;
    this.#part("linking").hidden = !this.#shown.is_shared;
    this.#part("fault").textContent = fault;
  }

  async #share(isShared) {
    const made = this.#shown;
    try {
      Object.assign(made, await postJSON(made.own.share, { is_shared: isShared }));
      this.#showSharing();
    } catch (error) {
      this.#showSharing(error.message);
    }
  }

  #part(name) {
    return this.#root.querySelector(`[data-${name}]`);
  }
}
