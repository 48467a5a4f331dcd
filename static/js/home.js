// Each card's picture draws itself as it comes into view, and again when pointed at.

import { Player, prefersStill, SHORT_PAUSE } from "./lib/player.js";

const DRAW_MS = 1600;

const players = new Map();

function draw(picture) {
  if (prefersStill()) return;
  if (!players.has(picture)) players.set(picture, new Player(picture, { longestPause: SHORT_PAUSE }));
  players.get(picture).play({ duration: DRAW_MS });
}

const observer = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    observer.unobserve(target);
    draw(target);
  }
});

for (const picture of document.querySelectorAll("[data-draws]")) {
  observer.observe(picture);
  picture.closest(".card").addEventListener("mouseenter", () => draw(picture));
}
