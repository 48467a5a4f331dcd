import { byId } from "./lib/dom.js";
import { DrawingGame } from "./lib/drawing-game.js";
import { sleep } from "./lib/http.js";
import { prefersStill, write } from "./lib/player.js";
import { Uploads } from "./lib/uploads.js";

const SCATTERED = [4, 0, 5, 6, 1, 8, 3, 2, 7]; // the order in which the idle sheet's cells change
const IDLE_MS = 1400;

const game = new DrawingGame({ keep: "draw" });
const submit = byId("submit");

submit.addEventListener("click", () => game.submit(submit.dataset.url));
new Uploads({
  fields: () => ({ model: game.panel.model }),
  onread: (asked) => game.panel.receive(asked),
  onheld: () => game.panel.clear("Its nine appear here, once it has your drawing."),
  onerror: (message) => (game.panel.waiting.error.textContent = message),
});

/** Until the visitor asks for something, the machine writes letters that it invented. */
async function idle({ cells }, letters) {
  cells.forEach((cell, n) => write(cell, letters[n], { delay: SCATTERED.indexOf(n) * 150 }));
  await sleep(IDLE_MS);
  for (let n = cells.length; !prefersStill(); n++) {
    await sleep(IDLE_MS);
    if (!cells[0].closest(".idle")) return;
    write(cells[SCATTERED[n % cells.length]], letters[n % letters.length]);
  }
}

idle(game.panel, JSON.parse(byId("showcase").textContent));
