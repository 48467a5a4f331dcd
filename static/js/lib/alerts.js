// Brings an alert into view when it appears, wherever on the page it is. A script need only fill
// or unhide an element that has role="alert".

const ALERT = "[role=alert]";

let isPressed = false; // scrolling under a pen would draw a line
let due = null;

const isShown = (alert) => alert?.offsetParent && alert.textContent.trim();

function reveal() {
  if (isPressed) return;
  if (isShown(due)) due.scrollIntoView({ block: "nearest" });
  due = null;
}

function notice(alerts) {
  due = alerts.find(isShown) ?? due;
  // After the rest of this frame's changes, which may move it.
  if (due) requestAnimationFrame(reveal);
}

function alertsIn({ target, addedNodes }) {
  const added = [...addedNodes].filter((node) => node instanceof Element);
  return [target, ...added].map((element) => element.closest(ALERT)).concat(
    added.map((element) => element.querySelector(ALERT)),
  );
}

function press({ type }) {
  isPressed = type === "pointerdown";
  notice([]);
}

for (const type of ["pointerdown", "pointerup", "pointercancel"]) addEventListener(type, press, true);
new MutationObserver((changes) => notice(changes.flatMap(alertsIn))).observe(document.body, {
  subtree: true,
  childList: true,
  attributeFilter: ["hidden"],
});
notice([...document.querySelectorAll(ALERT)]);
