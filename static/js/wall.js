import { byId, fromTemplate } from "./lib/dom.js";
import { postJSON } from "./lib/http.js";
import { choosePen, paint } from "./lib/pen.js";
import { follow, Socket } from "./lib/socket.js";
import { isSecondTap } from "./lib/taps.js";
import { Tiles } from "./lib/tiles.js";

const IDLE_MS = 60_000; // a pen that rests this long leaves the wall
const PAUSE_MS = 300;

const addresses = JSON.parse(byId("addresses").textContent);
const pens = new Map();
const tiles = new Tiles(byId("tiles"), addresses.state, {
  onhide: (sample, hides) => host({ action: hides ? "hide" : "show", sample }),
  ontakedown: report,
});
let room = null; // until the server has said which pens are hidden, none is shown

function report(request) {
  byId("error").textContent = "";
  request.catch(({ message }) => (byId("error").textContent = message));
}

function host(order) {
  report(postJSON(addresses.host, order));
}

/** Makes the host's `button` send what `order` returns. */
function sends(button, order) {
  button?.addEventListener("click", (event) => isSecondTap(event) || host(order()));
}

const mayShow = (pen) => room?.open && !room.hidden_pens.includes(pen);

function showWhetherBare() {
  byId("bare").hidden = pens.size + tiles.count > 0 || !room?.open;
}

function liftPen(pen) {
  clearTimeout(pens.get(pen)?.timer);
  pens.get(pen)?.element.remove();
  pens.delete(pen);
  showWhetherBare();
}

function addPen(pen) {
  const element = byId("pens").appendChild(fromTemplate("pen"));
  sends(element.querySelector("button"), () => ({ action: "hide", pen }));
  pens.set(pen, { element });
  showWhetherBare();
}

function showPen({ pen, strokes }) {
  if (!strokes.length || !mayShow(pen)) return liftPen(pen);
  if (!pens.has(pen)) addPen(pen);
  const shown = pens.get(pen);
  clearTimeout(shown.timer);
  shown.timer = setTimeout(() => liftPen(pen), IDLE_MS);
  choosePen(shown.element, strokes);
  return paint(shown.element.querySelector("svg"), strokes);
}

function hiddenPen(pen, index) {
  const button = fromTemplate("hidden-pen");
  button.textContent = `Show hidden pen ${index + 1}`;
  sends(button, () => ({ action: "show", pen }));
  return button;
}

async function refresh() {
  const before = room;
  room = await tiles.refresh();
  for (const pen of pens.keys()) if (!mayShow(pen)) liftPen(pen);
  if (String(room.hidden_pens) !== String(before?.hidden_pens)) {
    byId("hidden-pens")?.replaceChildren(...room.hidden_pens.map(hiddenPen));
  }
  for (const part of document.querySelectorAll("[data-while-open]")) part.hidden = !room.open;
  byId("closed").hidden = room.open;
  byId("door")?.replaceChildren(room.open ? "Close the room" : "Open it again");
  showWhetherBare();
}

sends(byId("door"), () => ({ action: room?.open === false ? "open" : "close" }));
new Socket(addresses.pens, { onmessage: showPen });
follow(addresses.changes, refresh, { pause: PAUSE_MS });
