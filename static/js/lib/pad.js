// Records strokes of [x, y, t] from a mouse, a finger or a pen. The 105×105 frame lies in the middle
// of the pad; a wide pad has more paper on either side, and what is sent is fitted into the frame.

import { bounds } from "./detail.js";
import { newKey } from "./http.js";
import { choosePen, paint } from "./pen.js";
import { inTab } from "./storage.js";
import { preventFlings } from "./taps.js";

const FRAME = 105;
const MIDDLE = (FRAME - 1) / 2;
const FULL_SPAN = 94; // px; the frame, less room for the pen
const EDGE = 0.8; // px of the frame that the pen keeps from the edge of the paper
const RESUME_MS = 500; // the pause recorded before the first stroke after a reload

const round = (value) => Math.round(value * 100) / 100;
const within = (value, low, high) => round(Math.min(Math.max(value, low), high));

export class Pad {
  strokes = [];
  pointer = "";
  #key = newKey();
  #history = [];
  #active = null; // the event that began the stroke being drawn
  #epoch = null; // the event time that is t = 0

  /**
   * `element` is, or holds, parts/pad.html. With `keep`, a name, the drawing survives a reload.
   * `onchange` runs after each stroke, undo and clear; `onpen` runs as the ink flows, too.
   */
  constructor(element, { keep = null, onchange = () => {}, onpen = () => {} } = {}) {
    this.element = element.querySelector("[data-pad]") ?? element;
    this.surface = this.element.querySelector("svg");
    Object.assign(this, { keep, onchange, onpen });
    Object.assign(this, this.#restore());
    this.#listen();
    this.#show();
  }

  get isEmpty() {
    return this.strokes.length === 0;
  }

  get isDrawing() {
    return this.#active !== null;
  }

  /** The strokes in the frame: as they are, or centred and, if need be, shrunk. */
  get framed() {
    const sides = bounds(this.strokes);
    if (sides.every(([low, high]) => low >= 0 && high <= FRAME - 1)) {
      return structuredClone(this.strokes);
    }
    const scale = Math.min(1, ...sides.map(([low, high]) => FULL_SPAN / (high - low)));
    const [middleX, middleY] = sides.map(([low, high]) => (low + high) / 2);
    const fit = (offset) => within(MIDDLE + scale * offset, 0, FRAME - 1);
    return this.strokes.map((points) =>
      points.map(([x, y, t]) => [fit(x - middleX), fit(y - middleY), t]),
    );
  }

  /** What to post. Its key stays the same until the drawing changes, so a repeat adds nothing. */
  payload() {
    return { strokes: this.framed, pointer: this.pointer, key: this.#key };
  }

  undo() {
    this.#replace(this.#history.pop() ?? this.strokes.slice(0, -1));
  }

  clear() {
    this.#history.push(this.strokes);
    this.#replace([]);
  }

  /** A fresh sheet, with nothing to undo. */
  reset() {
    this.#history = [];
    this.#replace([]);
  }

  #listen() {
    const on = (name, handler) => this.surface.addEventListener(name, handler);
    on("pointerdown", (event) => this.#begin(event));
    on("pointermove", (event) => this.#extend(event));
    for (const name of ["pointerup", "pointercancel", "lostpointercapture"]) {
      on(name, (event) => this.#end(event));
    }
    on("contextmenu", (event) => event.preventDefault());
    preventFlings(this.surface);
    this.element.querySelector("[data-undo]").addEventListener("click", () => this.undo());
    this.element.querySelector("[data-clear]").addEventListener("click", () => this.clear());
  }

  #begin(event) {
    if (event.button !== 0) return;
    // A touch that came before the pen was the palm.
    if (event.pointerType === "pen" && this.#active?.pointerType === "touch") this.undo();
    if (this.#active) return;
    event.preventDefault();
    this.surface.setPointerCapture(event.pointerId);
    const last = this.strokes.at(-1)?.at(-1)[2];
    if (last === undefined) this.#epoch = event.timeStamp;
    this.#epoch ??= event.timeStamp - last - RESUME_MS;
    this.#active = event;
    this.pointer = event.pointerType;
    this.#history.push(this.strokes);
    this.strokes = [...this.strokes, []];
    this.#record([event]);
  }

  #extend(event) {
    if (event.pointerId !== this.#active?.pointerId) return;
    // getCoalescedEvents exists only on HTTPS and localhost.
    const finer = event.getCoalescedEvents?.() ?? [];
    this.#record(finer.length ? finer : [event]);
  }

  #end(event) {
    if (event.pointerId !== this.#active?.pointerId) return;
    this.#active = null;
    this.#changed();
  }

  #record(events) {
    const toFrame = this.surface.getScreenCTM().inverse();
    const at = (x, y) => new DOMPoint(x, y).matrixTransform(toFrame);
    const { left, top, right, bottom } = this.surface.getBoundingClientRect();
    const [least, most] = [at(left, top), at(right, bottom)];
    for (const { clientX, clientY, timeStamp } of events) {
      const { x, y } = at(clientX, clientY);
      const place = [within(x, least.x + EDGE, most.x - EDGE), within(y, least.y + EDGE, most.y - EDGE)];
      this.strokes.at(-1).push([...place, round(timeStamp - this.#epoch)]);
    }
    this.#show(this.strokes.length - 1);
    this.onpen(this);
  }

  #replace(strokes) {
    this.strokes = strokes;
    this.#active = this.#epoch = null;
    this.#changed();
  }

  #changed() {
    this.#key = newKey();
    this.#show();
    this.#store();
    this.onpen(this);
    this.onchange(this);
  }

  #show(from = 0) {
    const group = this.element.querySelector("[data-strokes]");
    paint(group, this.strokes, from);
    if (!this.isDrawing) this.#suit(group);
    this.element.classList.toggle("inked", !this.isEmpty);
    this.element.querySelector("[data-undo]").disabled = this.isEmpty && !this.#history.length;
    this.element.querySelector("[data-clear]").disabled = this.isEmpty;
  }

  /** The view always holds all the ink, so that a name shrinks to fit when the pad narrows. */
  #suit(group) {
    const [across, down] = bounds(this.strokes).map(([low, high]) =>
      Math.max(MIDDLE, MIDDLE - low, high - MIDDLE),
    );
    const view = [MIDDLE - across - 0.5, MIDDLE - down - 0.5, 2 * across + 1, 2 * down + 1];
    this.surface.setAttribute("viewBox", view.join(" "));
    choosePen(group, this.strokes);
  }

  #store() {
    if (this.keep && this.isEmpty) inTab.set(this.keep, null);
    else if (this.keep) {
      const kept = { strokes: this.strokes, pointer: this.pointer, key: this.#key };
      inTab.set(this.keep, kept);
    }
  }

  #restore() {
    const { key = this.#key, ...kept } = inTab.get(this.keep) ?? {};
    this.#key = key;
    return kept;
  }
}
