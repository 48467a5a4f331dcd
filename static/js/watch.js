import { byId } from "./lib/dom.js";
import { postJSON } from "./lib/http.js";
import { Player, prefersStill, SHORT_PAUSE, showInk } from "./lib/player.js";
import { Waiting } from "./lib/waiting.js";

const waiting = new Waiting(byId("watch"));
const start = Math.floor(Math.random() * 2 ** 30);
const turns = { own: 0, others: 0 };
let player;

function show({ person, machine, who }) {
  player?.pause();
  showInk(byId("person"), person);
  showInk(byId("machine"), machine);
  byId("who").textContent = who;
  byId("controls").disabled = false;
  waiting.status.textContent = "The machine saw only the finished image, and chose its own strokes. Long pauses are cut short.";
  player = new Player(byId("pens"), { onframe: showPosition, longestPause: SHORT_PAUSE });
  player.speed = Number(byId("speed").value);
  if (prefersStill()) player.seek(1);
  else player.play({ delay: 300 });
}

function showPosition({ fraction, isPlaying }) {
  byId("scrub").value = fraction;
  byId("play").textContent = isPlaying ? "Pause" : "Play";
}

function fetchPair(wanted) {
  const work = async () => waiting.job(await postJSON(byId("watch").dataset.url, wanted));
  waiting.run("The machine is looking at the character…", work, show);
}

function next(own) {
  history.replaceState(null, "", location.pathname); // the address may have named a drawing
  fetchPair({ own, start, turn: turns[own ? "own" : "others"]++ });
}

byId("play").addEventListener("click", () => (player.isPlaying ? player.pause() : player.play()));
byId("speed").addEventListener("change", ({ target }) => (player.speed = Number(target.value)));
byId("scrub").addEventListener("input", ({ target }) => {
  const fraction = Number(target.value);
  player.pause();
  player.seek(fraction);
});
byId("another").addEventListener("click", () => next(false));
byId("own").addEventListener("click", () => next(true));

const drawing = new URLSearchParams(location.search).get("drawing");
if (drawing) fetchPair({ drawing });
else next(false);
