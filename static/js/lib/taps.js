// Keeps a finger's taps from being lost, or from counting twice.

const DOUBLE_MS = 500; // the usual limit of a double click
const DOUBLE_PX = 30;

let last = null;

/** Whether this click repeats the last one asked about, whatever has moved under it since. */
export function isSecondTap({ detail, timeStamp, clientX, clientY }) {
  if (!detail) return false; // from the keyboard
  const before = last;
  last = { timeStamp, clientX, clientY };
  if (!before || timeStamp - before.timeStamp > DOUBLE_MS) return false;
  return Math.hypot(clientX - before.clientX, clientY - before.clientY) < DOUBLE_PX;
}

/** Chrome takes a quick drag for a fling, even where nothing scrolls, and the next tap for its end. */
export function preventFlings(element) {
  const prevent = (event) => event.cancelable && event.preventDefault();
  element.addEventListener("touchmove", prevent, { passive: false });
}
