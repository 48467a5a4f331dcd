import { byId } from "./lib/dom.js";
import { getJSON, postJSON } from "./lib/http.js";
import { choosePen, paint } from "./lib/pen.js";
import { showInk, write } from "./lib/player.js";
import { follow, Socket } from "./lib/socket.js";

const IDLE_MS = 60_000; // a pen that rests this long leaves the wall
const PAUSE_MS = 300;

const fromTemplate = (id) => byId(id).content.firstElementChild.cloneNode(true);
const addresses = JSON.parse(byId("addresses").textContent);
const pens = new Map();
const mutedPens = new Set();
const tiles = new Map();
let isOpen = true;

function host(action, sample) {
  postJSON(addresses.host, { action, sample }).catch(({ message }) => {
    byId("error").textContent = message;
  });
}

function showWhetherBare() {
  byId("bare").hidden = pens.size + tiles.size > 0;
}

function liftPen(pen) {
  clearTimeout(pens.get(pen)?.timer);
  pens.get(pen)?.element.remove();
  pens.delete(pen);
  showWhetherBare();
}

function addPen(pen) {
  const element = byId("pens").appendChild(fromTemplate("pen"));
  element.querySelector("button")?.addEventListener("click", () => {
    mutedPens.add(pen);
    liftPen(pen);
  });
  pens.set(pen, { element });
  showWhetherBare();
}

function showPen({ pen, strokes }) {
  if (!strokes.length || !isOpen || mutedPens.has(pen)) return liftPen(pen);
  if (!pens.has(pen)) addPen(pen);
  const shown = pens.get(pen);
  clearTimeout(shown.timer);
  shown.timer = setTimeout(() => liftPen(pen), IDLE_MS);
  choosePen(shown.element, strokes);
  return paint(shown.element.querySelector("svg"), strokes);
}

function addTile({ key, person }) {
  const element = fromTemplate("tile");
  showInk(element.querySelector("[data-person]"), person);
  element.querySelector("button")?.addEventListener("click", () => {
    host(element.matches(".veiled") ? "show" : "hide", key);
  });
  return element;
}

function showTile(tile) {
  if (!tiles.has(tile.id)) tiles.set(tile.id, addTile(tile));
  const element = tiles.get(tile.id);
  if (tile.link) element.querySelector("a").href = tile.link;
  if (tile.machine) write(element.querySelector("[data-machine]"), tile.machine);
  element.classList.toggle("veiled", tile.hidden);
  element.querySelector("button")?.replaceChildren(tile.hidden ? "Hidden: show" : "Hide");
  return element;
}

async function refresh() {
  const whole = [...tiles].filter(([, element]) => element.querySelector("[data-machine] svg"));
  const state = await getJSON(`${addresses.state}?has=${whole.map(([id]) => id)}`);
  const hung = state.tiles.map(showTile);
  for (const [id, element] of tiles) {
    if (!hung.includes(element) && tiles.delete(id)) element.remove();
  }
  // Moving a tile that is already in place would take the keyboard's focus from it.
  hung.forEach((element, n) => {
    const there = byId("tiles").children[n] ?? null;
    if (there !== element) byId("tiles").insertBefore(element, there);
  });
  isOpen = state.open;
  byId("closed").hidden = isOpen;
  byId("door")?.replaceChildren(isOpen ? "Close the room" : "Open it again");
  showWhetherBare();
}

byId("door")?.addEventListener("click", () => host(isOpen ? "close" : "open"));
new Socket(addresses.pens, { onmessage: showPen });
follow(addresses.changes, refresh, { pause: PAUSE_MS });
