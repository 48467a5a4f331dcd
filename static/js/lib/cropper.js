// A rectangle over an image: drag to draw it, or move its two corners by pointer or by key.

import { preventFlings } from "./taps.js";

export const WHOLE = Object.freeze({ left: 0, top: 0, right: 1, bottom: 1 });

const SMALLEST = 0.04; // of the image's side; a smaller drag was a tap
const KEY_STEP = 0.02;
const KEY_PAUSE_MS = 700;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const clamp = (share) => Math.min(1, Math.max(0, share));
const hasArea = (box) => Math.min(box.right - box.left, box.bottom - box.top) >= SMALLEST;

export class Cropper {
  box = WHOLE;
  #typing = null;

  /** `onchange` is called when the visitor has settled on a new `box`. */
  constructor(frame, onchange) {
    this.frame = frame;
    this.onchange = onchange;
    frame.addEventListener("pointerdown", (event) => this.#drag(event));
    frame.addEventListener("keydown", (event) => this.#nudge(event));
    preventFlings(frame);
  }

  set(box) {
    this.box = box;
    const insets = [box.top, 1 - box.right, 1 - box.bottom, box.left];
    this.frame.querySelector("[data-crop]").style.inset = insets.map((s) => `${100 * s}%`).join(" ");
  }

  #drag(down) {
    const before = this.box;
    const { left, top, right, bottom } = before;
    const opposites = { "left top": [right, bottom], "right bottom": [left, top] };
    const [x, y] = opposites[down.target.dataset.corner] ?? this.#place(down);
    this.frame.setPointerCapture(down.pointerId);
    this.frame.onpointermove = (move) => {
      const [u, v] = this.#place(move);
      const { min, max } = Math;
      const box = { left: min(x, u), top: min(y, v), right: max(x, u), bottom: max(y, v) };
      if (hasArea(box)) this.set(box);
    };
    this.frame.onlostpointercapture = () => {
      this.frame.onpointermove = null;
      if (this.box !== before) this.onchange();
    };
  }

  #nudge(event) {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const box = { ...this.box };
    event.target.dataset.corner.split(" ").forEach((side, axis) => {
      box[side] = clamp(box[side] + KEY_STEP * ARROWS[event.key][axis]);
    });
    if (hasArea(box)) this.set(box);
    clearTimeout(this.#typing);
    this.#typing = setTimeout(this.onchange, KEY_PAUSE_MS);
  }

  #place({ clientX, clientY }) {
    const { x, y, width, height } = this.frame.getBoundingClientRect();
    return [clamp((clientX - x) / width), clamp((clientY - y) / height)];
  }
}
