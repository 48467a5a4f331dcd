// Until the visitor asks for something, the sheet shows one character becoming nine.

import { byId } from "./dom.js";
import { sleep } from "./http.js";
import { prefersStill, write } from "./player.js";

const LOOK_MS = 500;
const STAGGER_MS = 110;
const REST_MS = 3500;

/** Stops for good once `cells` are wanted for a reply, and holds still while `pad` has ink. */
export async function showcase(cells, pad) {
  const sheet = cells[0].parentElement;
  const isIdle = () => sheet.matches(".idle");
  const groups = Array.from(byId("showcase").content.children, (group) =>
    Array.from(group.children, (ink) => ink.outerHTML),
  );
  const example = Object.assign(document.createElement("div"), { className: "example paper" });
  sheet.after(example);
  for (let turn = 0; isIdle(); turn++) {
    const [one, ...nine] = groups[turn % groups.length];
    example.classList.toggle("aside", prefersStill());
    await write(example, one, { longest: 1400, delay: turn ? LOOK_MS : 0 });
    if (!prefersStill()) await sleep(LOOK_MS);
    if (!isIdle()) return;
    example.classList.add("aside");
    await Promise.all(cells.map((cell, n) => write(cell, nine[n], { delay: LOOK_MS + n * STAGGER_MS })));
    do await sleep(REST_MS);
    while (isIdle() && (prefersStill() || !pad.isEmpty));
  }
}
