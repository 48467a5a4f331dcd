import { byId } from "./lib/dom.js";
import { DrawingGame } from "./lib/drawing-game.js";
import { follow, oneAtATime, Socket } from "./lib/socket.js";
import { Tiles } from "./lib/tiles.js";

const SEND_MS = 80;
const CONNECT_MS = 3000;
const MOST_POINTS = 400;

const addresses = JSON.parse(byId("addresses").textContent);
const sendPen = oneAtATime(() => socket.send({ type: "pen", strokes: sketch() }), SEND_MS);
const game = new DrawingGame({ keep: `room.${addresses.submit}`, onpen: sendPen }, { onshow: () => refresh() });
const socket = new Socket(addresses.pens, { onopen: sendPen });
const tiles = new Tiles(byId("tiles"), addresses.state, { ontakedown: takeDown });
const refresh = oneAtATime(async () => show(await tiles.refresh()));
let isSeen = true;

/** The pad's strokes, thinned to what a wall needs. */
function sketch() {
  const strokes = isSeen ? game.pad.framed : [];
  const step = Math.ceil(strokes.flat().length / MOST_POINTS);
  return strokes.map((points) =>
    points.filter((_, n) => n % step === 0 || n === points.length - 1).map(([x, y]) => [x, y]),
  );
}

/** Where a network blocks WebSockets, drawings still hang, but the wall gets no pen. */
const liveness = () => (socket.isWorking || performance.now() < CONNECT_MS ? "seen" : "polling");

function show({ open, hidden_pens: hiddenPens }) {
  isSeen = open && !hiddenPens.includes(addresses.pen);
  const standing = isSeen ? liveness() : open ? "hidden" : "closed";
  for (const part of document.querySelectorAll("[data-when]")) {
    part.hidden = !part.dataset.when.split(" ").includes(standing);
  }
  if (!open) game.panel.waiting.error.textContent = ""; // it would be stale once the room reopened
  byId("own").hidden = !tiles.count;
  if (!game.pad.isEmpty) sendPen();
}

async function takeDown(request, key) {
  byId("own-error").textContent = "";
  try {
    await request;
    if (byId("reply").querySelector("[data-link]").value.includes(key)) {
      game.panel.clear("Your drawing has been taken down.");
    }
  } catch (error) {
    byId("own-error").textContent = error.message;
  }
  refresh();
}

byId("submit").addEventListener("click", async () => {
  const { key } = game.pad.payload();
  const isHung = await game.submit(addresses.submit);
  if (isHung && game.pad.payload().key === key) game.pad.reset();
  refresh();
});
follow(addresses.changes, refresh);
