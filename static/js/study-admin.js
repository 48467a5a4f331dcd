// The study pages of the admin: progress while stimuli are made or an upload is checked.

import { byId } from "./lib/dom.js";
import { getJSON } from "./lib/http.js";
import { follow } from "./lib/socket.js";

const PAUSE_MS = 500;

const building = byId("building");

async function showProgress() {
  const state = await getJSON(building.dataset.status);
  if (state?.phase !== "building") return location.reload();
  if (!state.planned) return;
  Object.assign(building.querySelector("progress"), { max: state.planned, value: state.made });
  building.querySelector("p").textContent = `${state.made} of ${state.planned} items made.`;
}

if (building) follow(building.dataset.socket, showProgress, { pause: PAUSE_MS });

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
  if (event.target.matches("[data-waits]")) event.target.querySelector("progress").hidden = false;
});

// The browser can point at a field that it refuses only if the field is in view.
const unfold = ({ target }) => target.closest("details")?.setAttribute("open", "");
document.addEventListener("invalid", unfold, { capture: true });

// Some tests have only one way to start.
const starting = document.querySelector("[data-startless]");

function offerStarts() {
  const isStartless = starting.dataset.startless.split(" ").includes(starting.elements.test.value);
  byId("id_start").closest(".entry").hidden = isStartless;
}

starting?.addEventListener("change", offerStarts);
if (starting) addEventListener("pageshow", offerStarts);
