// Answers that the server has not acknowledged. They outlast a reload, and a closed tab.

import { inBrowser } from "../lib/storage.js";

export class Outbox {
  #name;
  #waiting;
  #given = new Set();

  constructor(name) {
    this.#name = name;
    this.#waiting = inBrowser.get(name) ?? [];
  }

  get first() {
    return this.#waiting[0];
  }

  /** Whether this page has answered the trial, whatever the server knows yet. */
  has(key) {
    return this.#given.has(key);
  }

  add(answer) {
    this.#given.add(answer.key);
    this.#keep([...this.#waiting, answer]);
  }

  remove(answer) {
    this.#keep(this.#waiting.filter((other) => other !== answer));
  }

  #keep(waiting) {
    this.#waiting = waiting;
    inBrowser.set(this.#name, waiting.length ? waiting : null);
  }
}
