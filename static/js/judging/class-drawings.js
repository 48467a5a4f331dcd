// Hides a student's drawing, or puts it back. Each stays in its place, so a finger finds it again.

import { byId } from "../lib/dom.js";
import { postJSON } from "../lib/http.js";
import { isSecondTap } from "../lib/taps.js";

byId("drawings").addEventListener("click", async (event) => {
  const tile = event.target.closest("button")?.parentElement;
  if (!tile || isSecondTap(event)) return;
  try {
    const reply = await postJSON(tile.dataset[tile.matches(".put-away") ? "unhide" : "hide"]);
    tile.classList.toggle("put-away", reply.is_hidden);
    byId("problem").textContent = "";
  } catch (error) {
    byId("problem").textContent = error.message;
  }
});
