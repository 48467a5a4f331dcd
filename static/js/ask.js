import { element, hideAnswers, showAnswers } from "./ask/answers.js";
import { nameOf, Stage } from "./ask/stage.js";
import { byId } from "./lib/dom.js";
import { postJSON } from "./lib/http.js";
import { first, Made } from "./lib/made.js";
import { Pad } from "./lib/pad.js";
import { reportPresence } from "./lib/presence.js";
import { Removals } from "./lib/removals.js";
import { inTab } from "./lib/storage.js";
import { Waiting } from "./lib/waiting.js";

const KEPT = "ask.arrangement";

const urls = byId("ask").dataset;
const limits = JSON.parse(byId("limits").textContent);
const [staging, hearing] = [new Waiting(byId("staging")), new Waiting(byId("hearing"))];
const stage = new Stage(byId("stage"), limits, move);
const removals = new Removals(byId("put-back"));
const pad = new Pad(byId("workshop"), { keep: "ask", onchange: showAddButton });
const made = new Made();
let scene = first?.scene ?? inTab.get(KEPT);
let asked = null; // the last question, which is put again when the scene is rearranged

function button(text, className, onclick) {
  return Object.assign(element("button", text, className), { type: "button", onclick });
}

function questionButton(text) {
  return button(text, "choice", () => ask(text));
}

function showRefusal({ refusal, example }) {
  hideAnswers();
  const offer = example ? [element("span", "This one works here:", "small muted"), questionButton(example)] : [];
  byId("refusal").hidden = false;
  byId("refusal").replaceChildren(element("span", refusal), ...offer);
}

function showAddButton() {
  const isFull = scene?.characters.length >= limits.most;
  byId("add").disabled = pad.isEmpty || isFull;
  byId("add").textContent = isFull ? "Remove one, below, to make room" : "Add to the scene";
}

function aboutScene({ characters, unseen }) {
  const missing = limits.fewest - characters.length;
  if (missing > 0) return `Add ${missing} more to ask about it.`;
  if (unseen.length) return `No network saw a ${unseen.join(" or a ")} in training.`;
  return "Drag a character to move it.";
}

function changeScene(next) {
  scene = next;
  inTab.set(KEPT, scene);
  showScene();
  if (asked && scene.characters.length >= limits.fewest) ask(asked);
  else clearAnswers();
}

function clearAnswers() {
  hideAnswers();
  made.leave();
}

function showScene() {
  stage.show(scene);
  byId("about-scene").textContent = aboutScene(scene);
  byId("cast").replaceChildren(...scene.characters.map(removeButton));
  byId("suggestions").replaceChildren(...scene.questions.map(questionButton));
  showAddButton();
}

function removeButton(character, index) {
  const remove = button(`${nameOf(character)} ✕`, "button small quiet");
  removals.offer(remove, () => keepOnly(scene.characters.filter((_, n) => n !== index)));
  remove.setAttribute("aria-label", `Remove the ${nameOf(character)}`);
  return remove;
}

/** Takes the other characters out of the scene, and returns the function that puts them back. */
function keepOnly(characters) {
  const before = scene?.characters ?? [];
  arrange(characters);
  return () => arrange(before);
}

function newScene() {
  removals.forget();
  asked = null;
  staging.run("Drawing…", async () => staging.job(await postJSON(urls.scene)), changeScene);
}

function arrange(characters, then = () => {}) {
  const putBack = (error) => {
    if (scene) stage.show(scene);
    throw error;
  };
  const work = () => postJSON(urls.arrange, { characters }).catch(putBack);
  staging.run("", work, (arranged) => {
    then();
    changeScene(arranged);
  });
}

function move(index, place) {
  arrange(scene.characters.map((each, n) => (n === index ? { ...each, ...place } : each)));
}

function add(event) {
  event.preventDefault();
  const drawing = pad.strokes.map((stroke) => [0, 1, 2].map((axis) => stroke.map((point) => point[axis])));
  const character = { ...Object.fromEntries(new FormData(event.target)), drawing };
  arrange([...(scene?.characters ?? []), character], () => {
    removals.forget();
    pad.reset();
  });
}

function ask(question) {
  hear(question, postJSON(urls.question, { characters: scene?.characters ?? [], question }));
}

/** Shows the answers to the ticket that `asking` resolves with. */
function hear(question, asking) {
  const [about, isNew] = [scene, question !== asked];
  const forget = (error) => {
    asked = null;
    clearAnswers();
    throw error;
  };
  const work = async () => {
    const ticket = await asking;
    return { ticket, heard: await hearing.job(ticket) };
  };
  asked = question;
  byId("question").value = question;
  hearing.run("Answering…", () => work().catch(forget), ({ ticket, heard }) => {
    if (about !== scene) return;
    made.show(ticket.made, { replace: !isNew });
    if (heard.refusal) return showRefusal(heard);
    showAnswers(question, about.picture, heard);
    if (isNew) byId("answers").scrollIntoView({ block: "nearest" });
  });
}

byId("asking").addEventListener("submit", (event) => {
  event.preventDefault();
  ask(byId("question").value);
});
byId("own").addEventListener("click", () => {
  byId("workshop").hidden = !byId("workshop").hidden;
  byId("own").setAttribute("aria-expanded", !byId("workshop").hidden);
});
byId("new-scene").addEventListener("click", newScene);
removals.offer(byId("empty"), () => keepOnly([]));
byId("workshop").addEventListener("submit", add);
reportPresence(urls.presence);
if (scene) showScene();
else newScene();
if (first) hear(first.question, first);
