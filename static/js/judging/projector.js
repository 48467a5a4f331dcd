// Keeps the class's slide up to date, and sends the teacher's moves.

import { byId } from "../lib/dom.js";
import { reload } from "../lib/forms.js";
import { getJSON, postJSON } from "../lib/http.js";
import { follow } from "../lib/socket.js";
import { isSecondTap } from "../lib/taps.js";

const REFRESH_MS = 1000;

const slide = byId("slide");
const problem = byId("problem");
let shown = "";
let isPressed = false;

function show({ html }) {
  if (html === shown) return;
  const move = document.activeElement.dataset.move;
  slide.innerHTML = shown = html;
  slide.querySelector(`[data-move="${move}"]`)?.focus();
}

async function refresh() {
  const state = await getJSON(slide.dataset.url).catch((error) => {
    if (error.status !== 404) throw error;
  });
  if (!state) return reload(); // the class has been deleted
  // Replacing a button between its press and its release would lose the click.
  if (isPressed) setTimeout(refresh, REFRESH_MS);
  else show(state);
}

slide.addEventListener("pointerdown", () => (isPressed = true));
for (const name of ["pointerup", "pointercancel"]) addEventListener(name, () => (isPressed = false));

slide.addEventListener("click", async (event) => {
  const { move } = event.target.dataset;
  if (!move || isSecondTap(event)) return;
  try {
    show(await postJSON(slide.dataset.url, { move }));
    problem.textContent = "";
  } catch (error) {
    problem.textContent = error.message;
  }
});

follow(slide.dataset.socket, refresh, { pause: REFRESH_MS });
