import { byId } from "./lib/dom.js";
import { getJSON, newKey, postJSON } from "./lib/http.js";
import { first, Made } from "./lib/made.js";
import { ModelChoice } from "./lib/models.js";
import { Pad } from "./lib/pad.js";
import { paint } from "./lib/pen.js";
import { write } from "./lib/player.js";
import { Removals } from "./lib/removals.js";
import { offerDownloads } from "./lib/sharing.js";
import { inTab } from "./lib/storage.js";
import { Waiting } from "./lib/waiting.js";

const KEPT = "invent.letters";

const files = document.querySelector("[data-files]");
const model = new ModelChoice(invent);
const slots = [...byId("examples").children];
const letters = first?.letters ?? inTab.get(KEPT) ?? [];
const isAnothers = first && !first.made.own;
const made = new Made();
const waiting = new Waiting(byId("invent"));
const removals = new Removals(byId("put-back"));
const pad = new Pad(document, { keep: "invent", onchange: showButtons });
const alphabet = () => byId("alphabet")?.value ?? "";
const canAdd = () => !pad.isEmpty && letters.length < slots.length;

function showButtons() {
  const hasExamples = alphabet() || letters.length || !pad.isEmpty;
  byId("add").disabled = !canAdd();
  byId("go").textContent = hasExamples ? "Invent more like these" : "Invent from nothing";
}

/** Inventions stand only beside the letters that they were made from. */
function changeLetters() {
  inTab.set(KEPT, letters);
  waiting.stop();
  clearInventions();
  showLetters();
}

function clearInventions() {
  fill([...byId("inventions").children], []);
  files.hidden = true;
  made.leave();
}

function showLetters() {
  if (byId("alphabet")) byId("alphabet").value = "";
  slots.forEach((slot, n) => slot.replaceChildren(...(letters[n] ? [thumbnail(n)] : [])));
  byId("about-examples").textContent = letters.length
    ? `${isAnothers ? "The letters it was given" : "Your letters"}. Tap one to remove it.`
    : "Your letters go here. Three or more work best.";
  showButtons();
}

function thumbnail(index) {
  const button = byId("letter").content.firstElementChild.cloneNode(true);
  paint(button.firstElementChild, letters[index].strokes);
  removals.offerItem(button, letters, index, changeLetters);
  return button;
}

function addLetter() {
  letters.push(pad.payload());
  removals.forget();
  pad.reset();
  changeLetters();
}

function fill(cells, inks) {
  cells.forEach((cell, n) => (inks[n] ? write(cell, inks[n], { delay: n * 90 }) : cell.replaceChildren()));
}

function show({ examples, inventions, downloads, ordered }) {
  if (examples.length) {
    fill(slots, examples);
    const title = byId("alphabet")?.selectedOptions[0]?.text ?? "An alphabet";
    byId("about-examples").textContent = `${title}, as one of Omniglot’s drawers wrote it.`;
  }
  fill([...byId("inventions").children], inventions);
  offerDownloads(files, downloads);
  files.hidden = false;
  made.show(ordered.made);
  showButtons();
  byId("inventions").scrollIntoView({ block: "nearest" });
}

function receive(ordering) {
  const work = async () => {
    const ordered = await ordering;
    await waiting.job(ordered.job);
    return { ...(await getJSON(ordered.sheet)), ordered };
  };
  waiting.run("Inventing…", work, show);
}

function invent() {
  if (!alphabet() && canAdd()) addLetter();
  const examples = alphabet() ? { alphabet: alphabet() } : { letters };
  const order = { ...examples, model: model.name, key: newKey() };
  clearInventions();
  receive(postJSON(byId("invent").dataset.url, order));
}

byId("add").addEventListener("click", addLetter);
byId("go").addEventListener("click", invent);
byId("alphabet")?.addEventListener("change", () => (alphabet() ? invent() : changeLetters()));
showLetters();
if (first) {
  model.name = first.model;
  if (byId("alphabet")) byId("alphabet").value = first.alphabet;
  receive(first);
}
