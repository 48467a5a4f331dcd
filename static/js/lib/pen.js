// Draws the live pen: strokes that have not been to the server yet.

import { fineness } from "./detail.js";

const SVG = "http://www.w3.org/2000/svg";

/** A smooth path through the midpoints of a stroke's steps. One point makes a dot. */
function outline(points) {
  const steps = points.map(([x, y], index) => {
    const [nextX, nextY] = points[index + 1] ?? [x, y];
    return `Q${x} ${y} ${(x + nextX) / 2} ${(y + nextY) / 2}`;
  });
  return `M${points[0][0]} ${points[0][1]}${steps.join("")}`;
}

/** Gives the strokes in `group` a pen that suits their detail. */
export function choosePen(group, strokes) {
  group.style.setProperty("--fineness", fineness(strokes).toFixed(3));
}

/** Makes `group` show `strokes`, redrawing only those from number `from` on. */
export function paint(group, strokes, from = 0) {
  while (group.children.length > strokes.length) group.lastChild.remove();
  for (let index = Math.min(from, group.children.length); index < strokes.length; index++) {
    const path = group.children[index] ?? group.appendChild(document.createElementNS(SVG, "path"));
    path.setAttribute("d", outline(strokes[index]));
  }
}
