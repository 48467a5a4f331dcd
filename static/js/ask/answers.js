// Shows what each network said, and the steps of those that have them.

import { byId } from "../lib/dom.js";
import { circle } from "./stage.js";

const HALO = 14; // px of the scene

export function element(tag, textContent, className = "") {
  return Object.assign(document.createElement(tag), { textContent, className });
}

export function hideAnswers() {
  byId("answers").hidden = byId("reasoning").hidden = byId("refusal").hidden = true;
}

export function showAnswers(question, picture, hearing) {
  byId("asked").textContent = question;
  byId("reading").textContent = `Read as: ${hearing.reading}`;
  byId("reading").hidden = hearing.reading === question;
  byId("truth").textContent = hearing.truth;
  byId("note").textContent = hearing.note;
  for (const reply of hearing.replies) {
    showReply(reply);
    showSteps(reply, picture);
  }
  const nodes = hearing.program?.map((node) => `  ${JSON.stringify(node)}`) ?? [];
  byId("program").hidden = !nodes.length;
  byId("program").lastElementChild.textContent = `[\n${nodes.join(",\n")}\n]`;
  byId("replies").hidden = byId("reasoning").hidden = !hearing.replies.length;
  byId("refusal").hidden = true;
  byId("answers").hidden = false;
}

function showReply({ model, answer, milliseconds, is_right }) {
  const [, said, detail] = document.querySelector(`[data-model="${model}"]`).children;
  const [mark, tone] = is_right === null ? ["", "muted"] : is_right ? [" ✓", "good"] : [" ✗", "bad"];
  said.replaceChildren(element("b", answer.text + mark, tone));
  detail.textContent = `${Math.round(100 * answer.confidence)}% sure`;
  detail.title = `${Math.ceil(milliseconds)} ms`;
}

function showSteps({ model, answer }, picture) {
  const holder = document.querySelector(`[data-steps="${model}"]`);
  holder.hidden = !answer.steps.length;
  holder.lastElementChild.replaceChildren(...answer.steps.map((step) => stepFigure(step, picture)));
}

function stepFigure({ name, words, attention }, picture) {
  const item = Object.assign(document.createElement("li"), { innerHTML: picture });
  const scene = item.firstElementChild;
  const chosen = attention.filter(([, , weight]) => weight > 0.5).length;
  scene.setAttribute("aria-label", `Attention on ${chosen} of ${attention.length} characters`);
  const halos = attention.map(([cx, cy, opacity]) => circle({ cx, cy, opacity, r: HALO, class: "halo" }));
  scene.firstElementChild.after(...halos);
  const [verb, value] = name.replace("]", "").replace("_", " ").split("[");
  item.append(element("span", verb), element("em", value ?? words.join(" "), "machine"));
  return item;
}
