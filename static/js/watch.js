import { byId } from "./lib/dom.js";
import { postJSON } from "./lib/http.js";
import { Player, prefersStill, showInk } from "./lib/player.js";
import { Waiting } from "./lib/waiting.js";

const waiting = new Waiting(byId("watch"));
let player;

function show({ person, machine, who }) {
  player?.pause();
  showInk(byId("person"), person);
  showInk(byId("machine"), machine);
  byId("who").textContent = who;
  byId("controls").disabled = false;
  waiting.status.textContent = "The machine saw only the finished image, and chose its own strokes.";
  player = new Player(byId("pens"), { onframe: showPosition });
  player.speed = Number(byId("speed").value);
  if (prefersStill()) player.seek(1);
  else player.play({ delay: 300 });
}

function showPosition({ fraction, isPlaying }) {
  byId("scrub").value = fraction;
  byId("play").textContent = isPlaying ? "Pause" : "Play";
}

function fetchPair(own) {
  const work = async () => waiting.job(await postJSON(byId("watch").dataset.url, { own }));
  waiting.run("The machine is looking at the character…", work, show);
}

byId("play").addEventListener("click", () => (player.isPlaying ? player.pause() : player.play()));
byId("speed").addEventListener("change", ({ target }) => (player.speed = Number(target.value)));
byId("scrub").addEventListener("input", ({ target }) => {
  const fraction = Number(target.value);
  player.pause();
  player.seek(fraction);
});
byId("another").addEventListener("click", () => fetchPair(false));
byId("own").addEventListener("click", () => fetchPair(true));
fetchPair(false);
