// Keeps a dashboard page up to date, without disturbing what the reader has opened or is watching.

import { byId } from "./lib/dom.js";
import { getJSON } from "./lib/http.js";
import { Player } from "./lib/player.js";
import { follow, oneAtATime } from "./lib/socket.js";

const REST_MS = 1000;
const REPLAY_MS = 4000;

const live = byId("live");
const drawings = new Map(); // by address: each item is fetched once
const players = new WeakMap();
const markup = new WeakMap(); // each section as the server last sent it

const refresh = oneAtATime(async () => {
  const address = new URL(location);
  address.searchParams.set("live", "");
  const state = await getJSON(address);
  if (!state) return location.reload(); // signed out, so the reply was the sign-in page
  show(state.html);
  if (state.lags) refresh();
}, REST_MS);

function show(html) {
  const focused = document.activeElement;
  const template = Object.assign(document.createElement("template"), { innerHTML: html });
  const sections = Array.from(template.content.children, keptOrNew);
  for (const old of [...live.children]) if (!sections.includes(old)) old.remove();
  sections.forEach((section, place) => {
    if (live.children[place] !== section) live.insertBefore(section, live.children[place] ?? null);
  });
  showItems();
  if (!focused.isConnected) refocus(focused);
}

function keptOrNew(section) {
  const old = byId(section.id);
  if (old && markup.get(old) === section.outerHTML) return old;
  markup.set(section, section.outerHTML);
  for (const details of section.querySelectorAll("details")) {
    details.open = byId(details.id)?.open ?? details.open;
  }
  return section;
}

function refocus(lost) {
  const holder = byId(lost.closest("[id]")?.id);
  const target = lost.id ? holder : holder?.querySelector(lost.tagName);
  target?.focus({ preventScroll: true });
}

async function fetchItem(address) {
  const holder = document.createElement("div");
  holder.innerHTML = (await getJSON(address)).html;
  return [...holder.children];
}

function showItems() {
  live.querySelectorAll("details[open] [data-item]:empty").forEach(async (place) => {
    const address = place.dataset.item;
    if (!drawings.has(address)) drawings.set(address, fetchItem(address));
    const figures = await drawings.get(address);
    if (!place.isConnected) return;
    place.replaceChildren(...figures);
    const moves = place.querySelector("[data-times], [data-at]");
    place.parentElement.querySelector("[data-replay]").hidden = !moves;
  });
}

function replay({ target }) {
  if (!target.matches("[data-replay]")) return;
  for (const figure of target.closest(".specimen").querySelectorAll("figure")) {
    if (!players.has(figure)) players.set(figure, new Player(figure));
    players.get(figure).seek(0);
    players.get(figure).play({ duration: REPLAY_MS });
  }
}

// The first tab's address begins all the others', so the last match is the closest.
[...document.querySelectorAll(".tabs a")]
  .findLast((tab) => location.pathname.startsWith(tab.pathname))
  ?.setAttribute("aria-current", "page");
if (live) {
  live.addEventListener("toggle", showItems, true);
  live.addEventListener("click", replay);
  showItems();
  follow(live.dataset.socket, refresh);
}
