// Shows trials and takes one answer to each. It never knows which answer is right.

import { Movies } from "./movies.js";

const SETTLE_MS = 250; // a press sooner than this after a trial appears was meant for the last one
const SIDE_KEYS = { ArrowLeft: 0, ArrowRight: 1 };
const LINE_KEYS = { ...SIDE_KEYS, ArrowUp: 0, ArrowDown: 1 }; // lines lie one above the other
const SIDE_NAMES = ["Left", "Right"];
const LINE_NAMES = ["Upper", "Lower"];

function fragment(markup) {
  const element = document.createElement("div");
  element.innerHTML = markup;
  for (const image of element.querySelectorAll("img")) image.decode().catch(() => {});
  return element;
}

function button(markup, place, count) {
  const element = document.createElement("button");
  element.className = "choice";
  element.append(...fragment(markup).childNodes);
  if (!element.textContent.trim()) {
    const names = element.querySelector(".line") ? LINE_NAMES : SIDE_NAMES;
    element.ariaLabel = count === 2 ? names[place] : `Option ${place + 1}`;
  }
  return element;
}

/** Builds a trial's elements and decodes its pictures, so that showing it later takes no time. */
function prepare({ key, position, prompt, options }) {
  const buttons = options.map((markup, place) => button(markup, place, options.length));
  return { key, position, prompt: fragment(prompt), buttons };
}

export class TrialScreen {
  #root;
  #state;
  #links;
  #queue = []; // unanswered trials; the first is on show, or about to be
  #current = null;
  #blockEnd = null; // the key of the answer that a block's feedback will come with
  #openedAt = null;
  #replays = 0;
  #movies = null;
  #timer;
  #listeners = new AbortController();

  constructor(root, state, links) {
    this.#root = root;
    this.#links = links;
    const options = { signal: this.#listeners.signal };
    addEventListener("keydown", (event) => this.#pressed(event), options);
    this.#part("[data-choices]").addEventListener("click", (event) => this.#clicked(event));
    this.#part("[data-replay]").addEventListener("click", () => this.#replay());
    this.#part("[data-resume]").addEventListener("click", () => this.#resume());
  }

  get held() {
    return this.#queue.map((trial) => trial.key);
  }

  /** Whether feedback is on show, or on its way. */
  get isPaused() {
    return this.#blockEnd !== null || !this.#part("[data-feedback]").hidden;
  }

  /** Replaces the queue with the server's list of the next trials. */
  update(state) {
    const known = new Map(this.#queue.map((trial) => [trial.key, trial]));
    const open = state.trials.filter((trial) => !this.#links.outbox.has(trial.key));
    this.#state = { ...state, answered: state.answered + state.trials.length - open.length };
    this.#queue = open.map((trial) => known.get(trial.key) ?? prepare(trial));
    if (this.#blockEnd && !this.#links.outbox.first) this.#blockEnd = null;
    this.#advance();
  }

  acknowledge(answer, { trials, feedback }) {
    const isNew = ({ key }) => !this.#links.outbox.has(key) && !this.held.includes(key);
    this.#queue.push(...trials.filter(isNew).map(prepare));
    if (answer.key === this.#blockEnd) {
      this.#blockEnd = null;
      if (feedback) this.#feedback(feedback);
    }
    this.#advance();
  }

  stop() {
    this.#listeners.abort();
    this.#close();
  }

  #part(selector) {
    return this.#root.querySelector(selector);
  }

  #advance() {
    const next = (!this.isPaused && this.#queue[0]) || null;
    const { answered, total, blank_ms: blank } = this.#state;
    this.#part("#count").textContent = `${Math.min(answered + !this.isPaused, total)} of ${total}`;
    this.#part(".status progress").value = answered / total;
    if (next && next === this.#current) return;
    this.#close();
    this.#current = next;
    this.#part("[data-board]").classList.add("blank");
    if (next && blank) this.#timer = setTimeout(() => this.#present(next), blank);
    else if (next) this.#present(next);
  }

  async #present(trial) {
    this.#part("[data-prompt]").replaceChildren(...trial.prompt.childNodes);
    this.#part("[data-choices]").replaceChildren(...trial.buttons);
    this.#part("[data-choices]").dataset.key = trial.key;
    this.#part("[data-board]").classList.remove("blank");
    this.#replays = 0;
    const isMovie = this.#part("[data-movies] .choice svg") !== null;
    this.#part("[data-replay]").hidden = !isMovie;
    if (isMovie) {
      this.#movies = new Movies(trial.buttons, this.#state.movie_ms);
      this.#allow(false);
      if (!(await this.#movies.play()) || trial !== this.#current) return;
    }
    this.#allow(true);
    this.#openedAt = performance.now();
  }

  #allow(isAllowed) {
    for (const control of [...this.#current.buttons, this.#part("[data-replay]")]) {
      control.disabled = !isAllowed;
    }
  }

  #close() {
    clearTimeout(this.#timer);
    this.#movies?.stop();
    this.#openedAt = this.#movies = null;
  }

  #replay() {
    this.#replays++;
    this.#movies?.play();
  }

  #pressed(event) {
    const isShortcut = event.altKey || event.ctrlKey || event.metaKey;
    const keys = this.#part("[data-choices] .line") ? LINE_KEYS : SIDE_KEYS;
    if (isShortcut || this.#current?.buttons.length !== 2 || !(event.key in keys)) return;
    event.preventDefault();
    if (!event.repeat) this.#choose(keys[event.key]);
  }

  #clicked(event) {
    const place = this.#current?.buttons.indexOf(event.target.closest(".choice")) ?? -1;
    if (place >= 0 && event.detail < 2) this.#choose(place);
  }

  #choose(choice) {
    const elapsed = performance.now() - this.#openedAt;
    if (this.#openedAt === null || (elapsed < SETTLE_MS && !this.#movies)) return;
    const { key, position } = this.#queue.shift();
    const size = this.#state.feedback_every;
    if (size && (position + 1) % size === 0) this.#blockEnd = key;
    this.#state.answered++;
    this.#links.answer({ key, choice, response_ms: Math.round(elapsed), replays: this.#replays });
    this.#advance();
  }

  #feedback(markup) {
    this.#part("[data-feedback] [role=status]").innerHTML = markup;
    this.#part("[data-board]").hidden = true;
    this.#part("[data-feedback]").hidden = false;
    this.#part("[data-resume]").focus({ preventScroll: true });
  }

  #resume() {
    this.#part("[data-board]").hidden = false;
    this.#part("[data-feedback]").hidden = true;
    scrollTo(0, 0);
    this.#advance();
    if (!this.#queue.length) this.#links.step("screen");
  }
}
