// Plays any study or game: shows the screen that the server sends, and posts what is done on it.

import { byId } from "../lib/dom.js";
import { reload } from "../lib/forms.js";
import { postJSON } from "../lib/http.js";
import { enableCopy } from "../lib/sharing.js";
import { follow } from "../lib/socket.js";
import { DrawingScreen } from "./drawing.js";
import { Outbox } from "./outbox.js";
import { TrialScreen } from "./trials.js";

const SCREENS = { drawing: DrawingScreen, trials: TrialScreen };
const REFRESH_MS = 1000;
const RETRY_MS = 3000;

const root = byId("screen");
const problem = byId("problem");

let home; // the participant's own address
let outbox;
let shown = {};
let live = null; // the script behind the present screen, if it has one
let following = null;
let requests = Promise.resolve();

/** Requests go one at a time, so that an old reply can never replace a newer one. */
function enqueue(task) {
  requests = requests.then(task).catch((error) => {
    problem.textContent = error.message;
    if (error.status >= 500 && outbox?.first) setTimeout(() => step("screen"), RETRY_MS);
  });
  return requests;
}

/** Posts every answer that the server has yet to acknowledge. */
async function flush() {
  while (outbox.first) {
    const answer = outbox.first;
    const reply = await postJSON(`${home}answer/`, { ...answer, held: live?.held ?? [] });
    outbox.remove(answer);
    if (reply.screen) show(reply);
    else live?.acknowledge?.(answer, reply);
  }
}

function step(action, body = {}) {
  return enqueue(async () => {
    await flush();
    const state = await postJSON(`${home}${action}/`, body);
    problem.textContent = "";
    show(state);
  });
}

function answer(given) {
  outbox.add(given);
  enqueue(flush);
}

function show(state) {
  if (shown.screen === "withdrawn") return;
  // A game's own page says whether its host took it down.
  if (state.is_lost && "reloads" in root.dataset) return reload();
  if (state.address) return location.replace(state.address);
  listen(state.socket);
  if (state.screen !== shown.screen || state.html !== shown.html) {
    const isNewScreen = state.screen !== shown.screen;
    live?.stop();
    root.innerHTML = state.html;
    const Screen = SCREENS[state.screen];
    live = Screen ? new Screen(root, state, { home, step, answer, outbox }) : null;
    if (root.querySelector("[data-copy]")) enableCopy(root);
    if (isNewScreen) scrollTo(0, 0);
    root.focus({ preventScroll: true });
  }
  live?.update?.(state);
  shown = state;
}

function listen(socket) {
  const refresh = () => live?.isPaused || step("screen");
  if (socket) following ??= follow(socket, refresh, { pause: REFRESH_MS });
  else following = following?.();
}

/** A form's fields as an object. Those named `answers.0`, `answers.1`… become one list. */
function fieldsOf(form, submitter) {
  const body = { answers: [] };
  for (const [name, value] of new FormData(form)) {
    if (name.startsWith("answers.")) body.answers.push(value);
    else body[name] = value;
  }
  if (submitter?.name) body[submitter.name] = submitter.value;
  return body;
}

root.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.action) return;
  event.preventDefault();
  const body = fieldsOf(form, event.submitter);
  form.inert = true;
  await step(form.dataset.action, body);
  form.inert = false;
});

enqueue(async () => {
  const query = Object.fromEntries(new URLSearchParams(location.search));
  const state = await postJSON(root.dataset.join, query).finally(() => root.replaceChildren());
  home = state.home;
  outbox = new Outbox(home);
  if (outbox.first) step("screen");
  else show(state);
});
