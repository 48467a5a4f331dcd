import { byId } from "./lib/dom.js";
import { postJSON } from "./lib/http.js";
import { first, Made } from "./lib/made.js";
import { Pad } from "./lib/pad.js";
import { showInk, write } from "./lib/player.js";
import { Uploads } from "./lib/uploads.js";
import { Waiting } from "./lib/waiting.js";

const RANKS = ["Best guess", "Second", "Third", "Fourth", "Fifth"];
const LONGEST_MS = 2500;

let refitUrl = null; // for the guesses on show, unless they are of a word
const made = new Made();
const waiting = new Waiting(byId("how"));
const pad = new Pad(document, { keep: "parses", onchange: showButton });

function showButton() {
  byId("submit").disabled = pad.isEmpty;
  byId("refit").disabled = pad.isEmpty || !refitUrl;
}

/** Writes a figure in a button, which writes it again when pressed. Its notes wait for the ink. */
function trace(button, figure) {
  button.onclick = async () => {
    const writing = write(button, figure, { longest: LONGEST_MS });
    const ink = button.firstElementChild;
    ink.ariaHidden = "true"; // its stroke numbers are not the button's name
    ink.classList.add("wet");
    await writing;
    ink.classList.remove("wet");
  };
  button.onclick();
}

function card({ figure, story, score }, rank, [best]) {
  const element = byId("parse").content.firstElementChild.cloneNode(true);
  const [button, title, scores, , list] = element.children;
  trace(button, figure);
  title.textContent = RANKS[rank];
  const behind = rank ? `, ${(best.score - score).toFixed(1)} behind` : "";
  scores.textContent = `Score ${score.toFixed(1).replace("-", "−")}${behind}`;
  for (const line of story) list.appendChild(document.createElement("li")).textContent = line;
  return element;
}

function show({ image, real, parses }) {
  showInk(byId("image"), image);
  byId("real").disabled = !real;
  byId("real").replaceChildren();
  if (real) trace(byId("real"), real.figure);
  byId("who").textContent = real?.who ?? "An image does not record its strokes";
  byId("parses").replaceChildren(...parses.map(card));
}

function showRefits({ refits }) {
  const figures = byId("parses").querySelectorAll(".refit");
  for (const [rank, refit] of refits.entries()) {
    const [ink, caption] = figures[rank].children;
    showInk(ink, refit.figure);
    caption.textContent = `Log probability ${refit.log_prob}`;
    figures[rank].classList.toggle("best", refit.is_best);
    figures[rank].hidden = false;
  }
  figures[0].scrollIntoView({ block: "nearest" });
}

function clear() {
  for (const id of ["image", "real", "parses"]) byId(id).replaceChildren();
  byId("real").disabled = true;
  byId("who").textContent = "The real strokes";
  offerRefit(null);
  made.leave();
  waiting.stop("Its guesses appear here, once it has your drawing.");
}

const ask = (id, body = {}) => postJSON(byId(id).dataset.url, body);

function offerRefit(url) {
  refitUrl = url;
  showButton();
}

function explain(asking, { scroll = true, message = "Taking it apart…" } = {}) {
  const work = async () => {
    const ticket = await asking;
    return { ticket, explanation: await waiting.job(ticket) };
  };
  waiting.run(message, work, ({ ticket, explanation }) => {
    show(explanation);
    offerRefit(explanation.can_refit && ticket.refit);
    if (ticket.made) made.show(ticket.made);
    if (explanation.refits) showRefits(explanation);
    else if (scroll) byId("parses").querySelector("h2").scrollIntoView({ block: "nearest" });
  });
}

byId("refit").addEventListener("click", () => {
  explain(postJSON(refitUrl, pad.payload()), { message: "Bending each guess onto your drawing…" });
});
byId("submit").addEventListener("click", () => explain(ask("submit", pad.payload())));
byId("stranger")?.addEventListener("click", () => explain(ask("stranger")));
new Uploads({
  onread: (ticket) => explain(ticket, { scroll: false }),
  onheld: clear,
  onerror: (message) => (waiting.error.textContent = message),
});
showButton();
if (first) explain(first);
else if (byId("stranger")) explain(ask("stranger", { keep: false }), { scroll: false });
