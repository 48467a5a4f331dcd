import { leaveFor, moveTo } from "./lib/address.js";
import { byId } from "./lib/dom.js";
import { DrawingGame } from "./lib/drawing-game.js";
import { showcase } from "./lib/showcase.js";
import { Uploads } from "./lib/uploads.js";

const home = location.pathname;
const game = new DrawingGame({ keep: "draw" }, { onshow: moveTo, onclear: () => leaveFor(home) });
const submit = byId("submit");

submit.addEventListener("click", () => game.submit(submit.dataset.url));
new Uploads({
  fields: () => ({ model: game.panel.model }),
  onread: (asked) => game.panel.receive(asked),
  onheld: () => game.panel.clear("Its nine appear here, once it has your drawing."),
  onerror: (message) => (game.panel.waiting.error.textContent = message),
});
showcase(game.panel.cells, game.pad);
