// Animates the server's SVG in the order, and at the pace, in which it was drawn.

/** Puts the server's SVG in `element`, and returns it. */
export function showInk(element, markup) {
  element.innerHTML = markup;
  return element.querySelector("svg");
}

/** Whether the visitor asked for no motion that is only decoration. */
export const prefersStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** In ms. A visitor's pen may rest for minutes, and a replay for pleasure waits no longer than this. */
export const SHORT_PAUSE = 700;

const numbers = (text) => text.match(/-?[\d.]+/g).map(Number);

/** A function that takes each time in the order drawn, and cuts any longer pause to `longest`. */
function pauseCutter(longest) {
  let before = 0;
  let cut = 0;
  return (time) => {
    cut = time < before ? 0 : cut + Math.max(0, time - before - longest); // each drawing starts at 0
    before = time;
    return time - cut;
  };
}

/** A stroke appears by a dash that grows along it. */
function strokeMark(path, retime) {
  const times = numbers(path.dataset.times).map(retime);
  const xy = numbers(path.getAttribute("d"));
  const lengths = [0];
  for (let i = 2; i < xy.length; i += 2) {
    lengths.push(lengths.at(-1) + Math.hypot(xy[i] - xy[i - 2], xy[i + 1] - xy[i - 1]));
  }
  const lengthAt = (time) => {
    const next = times.findIndex((moment) => moment > time);
    const share = (time - times[next - 1]) / (times[next] - times[next - 1]);
    return lengths[next - 1] + share * (lengths[next] - lengths[next - 1]);
  };
  const show = (time) => {
    const isWet = time >= times[0] && time < times.at(-1);
    path.style.visibility = time < times[0] ? "hidden" : "";
    path.style.strokeDasharray = isWet ? `${lengthAt(time)} ${lengths.at(-1) + 1}` : "";
  };
  return { end: times.at(-1), show };
}

/** A movie of pixels is patches, each of which appears whole. */
function patchMark(path) {
  const end = Number(path.dataset.at);
  const show = (time) => {
    path.style.visibility = time < end ? "hidden" : "";
  };
  return { end, show };
}

export class Player {
  /** How far it has played, from 0 to 1. */
  fraction = 1;
  /** May change while it plays. */
  speed = 1;
  #marks;
  #frame = null;
  #settle = () => {};

  /** Plays all the ink under `root` on one clock. `onframe` gets the player after each change. */
  constructor(root, { onframe = () => {}, longestPause = Infinity } = {}) {
    const retime = pauseCutter(longestPause);
    this.#marks = [
      ...Array.from(root.querySelectorAll("[data-times]"), (path) => strokeMark(path, retime)),
      ...Array.from(root.querySelectorAll("[data-at]"), patchMark),
    ];
    /** In ms, as drawn. */
    this.duration = Math.max(1, ...this.#marks.map((mark) => mark.end));
    this.onframe = onframe;
  }

  get isPlaying() {
    return this.#frame !== null;
  }

  /** At 0 the paper is blank. */
  seek(fraction) {
    this.fraction = Math.min(Math.max(fraction, 0), 1);
    for (const mark of this.#marks) mark.show(this.fraction ? this.fraction * this.duration : -1);
    this.onframe(this);
  }

  /**
   * Plays on from where it is, or from the start if it is at the end. The whole takes `duration`
   * ms, and begins after `delay`. Resolves with true at the end, or with false if paused first.
   */
  play({ duration = this.duration, delay = 0 } = {}) {
    this.pause();
    let before = performance.now() + delay;
    const step = (now) => {
      const elapsed = Math.max(0, now - before);
      before += elapsed;
      this.seek(this.fraction + (elapsed * this.speed) / duration);
      if (this.fraction < 1) this.#frame = requestAnimationFrame(step);
      else this.#stop(true);
    };
    this.#frame = requestAnimationFrame(step);
    this.seek(this.fraction < 1 ? this.fraction : 0);
    return new Promise((resolve) => (this.#settle = resolve));
  }

  pause() {
    if (this.isPlaying) this.#stop(false);
  }

  #stop(ended) {
    cancelAnimationFrame(this.#frame);
    this.#frame = null;
    this.onframe(this);
    this.#settle(ended);
  }
}

/** Animates ink quickly, as decoration. Under reduced motion it appears at once. */
export function write(element, markup, { longest = 1800, delay = 0 } = {}) {
  const player = new Player(showInk(element, markup), { longestPause: SHORT_PAUSE });
  if (prefersStill()) return Promise.resolve(true);
  return player.play({ duration: Math.min(player.duration, longest), delay });
}
