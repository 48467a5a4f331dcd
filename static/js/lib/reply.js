// The script behind generation/reply.html: the machine's reply to a character.

import { getJSON, postJSON } from "./http.js";
import { finished } from "./jobs.js";
import { ModelChoice } from "./models.js";
import { write } from "./player.js";
import { enableCopy, offerDownloads } from "./sharing.js";
import { Waiting } from "./waiting.js";

const STAGGER_MS = 70;
const REVIEWS = {
  none: "Offer it to the public pool (staff approve each)",
  offered: "Offered to the public pool, and waiting for staff",
  approved: "In the public pool, which Watch shows",
  rejected: "Staff did not take it for the public pool",
};

export class ReplyPanel {
  #reply = null;
  #sharing = null;
  #turn = 0;

  /** `onshow` gets each reply that is shown, and `onclear` is called when none is left. */
  constructor(root, { onshow = () => {}, onclear = () => {} } = {}) {
    Object.assign(this, { root, onshow, onclear });
    this.waiting = new Waiting(root);
    this.cells = [...this.#part("sheet").children];
    enableCopy(root);
    this.choice = new ModelChoice(() => this.#askAgain(0));
    this.#on("more", "click", () => this.#askAgain(this.#reply.take + 1));
    this.#on("parse", "click", () => this.#showParse());
    this.#on("offer", "change", ({ target }) => this.#share(target.checked ? "offer" : "retract"));
    this.#on("hide", "change", ({ target }) => this.#share(target.checked ? "hide" : "show"));
  }

  get model() {
    return this.choice.name;
  }

  /** Shows the reply that `asking` resolves with. If it is refused, `before` is shown, or nothing. */
  receive(asking, before = null) {
    const turn = ++this.#turn;
    const refused = (error) => {
      if (turn === this.#turn) before?.exemplars.length ? this.#show(before) : this.#takeAway();
      throw error;
    };
    const work = async () => {
      const asked = await Promise.resolve(asking).catch(refused);
      if (turn === this.#turn) this.#showControls(asked);
      if (!asked.job) return asked;
      await this.waiting.job(asked.job);
      return getJSON(asked.state);
    };
    this.#wipe();
    return this.waiting.run("Taking it apart…", work, (reply) => this.#show(reply));
  }

  /** Takes the last reply away, and any that is on its way. */
  clear(message) {
    this.#turn++;
    this.#takeAway();
    this.waiting.stop(message);
  }

  #takeAway() {
    this.#wipe();
    this.#showDetails(false);
    this.onclear();
  }

  #wipe() {
    for (const cell of this.cells) cell.replaceChildren();
    this.#part("sheet").classList.remove("idle");
  }

  #showDetails(shown) {
    for (const details of this.root.querySelectorAll("[data-details]")) details.hidden = !shown;
  }

  #askAgain(take) {
    this.#part("sheet").scrollIntoView({ block: "nearest" });
    this.receive(postJSON(this.#reply.ask, { model: this.model, take }), this.#reply);
  }

  #showControls(reply) {
    this.#reply = reply;
    this.#showDetails(true);
    this.choice.name = reply.model;
    this.#part("link").value = reply.link;
    this.#part("watch").href = reply.watch;
    if (!reply.parses.length) this.#part("parse").replaceChildren();
    this.#part("reading").textContent = "";
    this.#part("files").hidden = !reply.exemplars.length;
    offerDownloads(this.root, reply.downloads);
    // A reply that was already on its way must not undo a box that has just been ticked.
    if (reply.sharing?.url !== this.#sharing?.url) this.#showSharing(reply.sharing);
  }

  #show(reply) {
    this.#showControls(reply);
    this.waiting.status.textContent = "Nine new ones, from that one example.";
    reply.exemplars.forEach((ink, n) => write(this.cells[n], ink, { delay: n * STAGGER_MS }));
    this.#part("sheet").classList.toggle("words", Boolean(this.cells[0].querySelector(".word")));
    if (reply.parses.length) this.#showParse();
    else if (reply.parsing) this.#awaitParse(reply);
    this.onshow(reply);
  }

  /** On a server's first start, the parse comes some seconds after the nine. */
  async #awaitParse(reply) {
    const reading = this.#part("reading");
    reading.textContent = "Still working out how it was drawn…";
    const { parses } = await finished(reply.parsing)
      .then(() => getJSON(reply.state))
      .catch(() => reply);
    if (this.#reply !== reply) return;
    reply.parses = parses;
    reading.textContent = "";
    if (parses.length) this.#showParse();
  }

  #showParse() {
    write(this.#part("parse"), this.#reply.parses[0], { longest: 2500 });
    const count = this.#part("parse").querySelectorAll("path").length;
    const strokes = count === 1 ? "one stroke" : `${count} strokes, each in a colour`;
    this.#part("reading").textContent =
      `As ${strokes}: a little program, whose every run comes out differently.`;
  }

  #showSharing(sharing) {
    this.#sharing = sharing;
    this.#part("sharing").hidden = !sharing;
    this.#part("delete").action = sharing?.delete ?? "";
    this.#part("hide").checked = sharing?.hidden;
    this.#part("offer").checked = ["offered", "approved"].includes(sharing?.review);
    this.#part("offer").disabled = sharing?.review === "rejected";
    this.#part("review").textContent = REVIEWS[sharing?.review ?? "none"];
  }

  async #share(action) {
    try {
      this.#sharing = await postJSON(this.#sharing.url, { action });
    } catch (error) {
      this.waiting.error.textContent = error.message;
    }
    this.#showSharing(this.#sharing);
  }

  #part(name) {
    return this.root.querySelector(`[data-${name}]`);
  }

  #on(name, event, handler) {
    this.#part(name).addEventListener(event, handler);
  }
}
