// Opens and closes the masthead's menu. Safari has no `popover` before 17.

import { byId } from "./lib/dom.js";

const menu = byId("more");
const button = document.querySelector("[aria-controls=more]");

function show(isOpen) {
  menu.hidden = !isOpen;
  button.setAttribute("aria-expanded", isOpen);
}

button.addEventListener("click", () => show(menu.hidden));

// Not `click`, which an iPhone does not send for a tap on plain text.
document.addEventListener("pointerdown", ({ target }) => {
  if (target !== button && !menu.contains(target)) show(false);
});

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape" || menu.hidden) return;
  show(false);
  button.focus();
});
