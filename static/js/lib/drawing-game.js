// A pad, a button that sends it, and the machine's reply: on the Draw page, and in a room.

import { byId } from "./dom.js";
import { postJSON } from "./http.js";
import { Pad } from "./pad.js";
import { prefersStill } from "./player.js";
import { ReplyPanel } from "./reply.js";

export class DrawingGame {
  constructor(padOptions, panelOptions) {
    this.refusal = byId("refusal");
    this.panel = new ReplyPanel(byId("reply"), panelOptions);
    this.pad = new Pad(document, { ...padOptions, onchange: () => this.refusal.replaceChildren() });
  }

  /** Sends the pad's drawing. Resolves with whether the server has it. */
  async submit(url) {
    if (!this.pad.isEmpty) return this.send(url, { ...this.pad.payload(), model: this.panel.model });
    this.refusal.textContent = "Draw something first.";
    return false;
  }

  async send(url, body) {
    this.refusal.replaceChildren();
    const asking = postJSON(url, body);
    this.panel.receive(asking);
    const behavior = prefersStill() ? "instant" : "smooth";
    this.panel.waiting.status.scrollIntoView({ behavior, block: "nearest" });
    return asking.then(() => true, () => false);
  }
}
