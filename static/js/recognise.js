import { byId } from "./lib/dom.js";
import { postJSON } from "./lib/http.js";
import { first, Made } from "./lib/made.js";
import { Pad } from "./lib/pad.js";
import { paint } from "./lib/pen.js";
import { showInk } from "./lib/player.js";
import { reportPresence } from "./lib/presence.js";
import { Removals } from "./lib/removals.js";
import { inTab } from "./lib/storage.js";
import { Waiting } from "./lib/waiting.js";

const KEPT = "recognise.signs";
const SURE = 0.9;
const ADVICE = [
  "Invent two or more signs. It gets one look at each.",
  "One more, at least.",
  "Teach it more, or draw one again and ask. Tap a sign to remove it.",
];

const { url, prepare, presence } = byId("recognise").dataset;
const slots = [...byId("classes").children];
const signs = first?.signs ?? inTab.get(KEPT) ?? [];
const made = new Made();
const waiting = new Waiting(byId("recognise"));
const removals = new Removals(byId("put-back"));
const pad = new Pad(document, { keep: "recognise", onchange: showButtons });

function showButtons() {
  byId("add").disabled = pad.isEmpty || signs.length === slots.length;
  byId("ask").disabled = pad.isEmpty || signs.length < 2;
}

function percent(share) {
  if (share > 0.99) return ">99%";
  return share < 0.01 ? "<1%" : `${Math.round(100 * share)}%`;
}

function thumbnail(index, answer) {
  const button = byId("sign").content.firstElementChild.cloneNode(true);
  const label = answer?.familiar ? `${index + 1} · ${percent(answer.shares[index])}` : index + 1;
  paint(button.firstElementChild, signs[index].strokes);
  button.lastElementChild.textContent = label;
  button.ariaLabel = `Remove sign ${label}`;
  button.classList.toggle("chosen", index === answer?.choice);
  removals.offerItem(button, signs, index, changeSigns);
  return button;
}

function changeSigns() {
  inTab.set(KEPT, signs);
  waiting.stop();
  made.leave();
  showSigns();
}

function showSigns(answer) {
  slots.forEach((slot, n) => slot.replaceChildren(...(signs[n] ? [thumbnail(n, answer)] : [])));
  byId("advice").textContent = ADVICE[Math.min(signs.length, ADVICE.length - 1)];
  byId("answer").hidden = !answer;
  showButtons();
}

function verdict({ choice, shares, familiar }) {
  if (!familiar) return `None of them, perhaps. Number ${choice + 1} is nearest.`;
  return `${shares[choice] >= SURE ? "That is" : "Probably"} number ${choice + 1}.`;
}

function show(answer) {
  showSigns(answer);
  showInk(byId("morph"), answer.morph);
  byId("verdict").textContent = verdict(answer);
  byId("reason").textContent =
    `The colours are the strokes it read in number ${answer.choice + 1}, bending to fit your new drawing.`;
  byId("answer").scrollIntoView({ block: "nearest" });
}

/** `asking` resolves with a ticket. `then` gets the answer, unless the signs have changed. */
function receive(asking, then = () => {}) {
  const work = async () => {
    const ticket = await asking;
    return { ticket, answer: await waiting.job(ticket) };
  };
  waiting.run("Comparing…", work, ({ ticket, answer }) => {
    then(answer);
    made.show(ticket.made);
    show(answer);
  });
}

function ask() {
  const test = pad.payload();
  receive(postJSON(url, { classes: signs, test }), ({ familiar }) => {
    if (pad.payload().key === test.key && familiar) pad.reset();
  });
}

function loadNetwork() {
  postJSON(prepare, {}).catch(() => {});
}

function loadAtFirstTouch() {
  pad.surface.addEventListener("pointerdown", loadNetwork, { once: true });
}

function teach() {
  signs.push(pad.payload());
  removals.forget();
  pad.reset();
  changeSigns();
}

byId("add").addEventListener("click", teach);
byId("ask").addEventListener("click", ask);
loadAtFirstTouch();
addEventListener("pagehide", loadAtFirstTouch); // Back may restore this page as it is
reportPresence(presence);
showSigns();
if (first) receive(first);
