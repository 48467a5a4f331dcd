// The script behind generation/models.html: a choice of model, with a line about the one chosen.

import { byId } from "./dom.js";

export class ModelChoice {
  constructor(onchange) {
    this.select = document.querySelector("select[data-model]");
    this.select.addEventListener("change", () => {
      this.#explain();
      onchange();
    });
    this.#explain();
  }

  get name() {
    return this.select.value;
  }

  set name(name) {
    this.select.value = name;
    this.#explain();
  }

  #explain() {
    byId("about-model").textContent = this.select.selectedOptions[0]?.dataset.summary ?? "";
  }
}
