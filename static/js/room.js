import { byId } from "./lib/dom.js";
import { DrawingGame } from "./lib/drawing-game.js";
import { oneAtATime, Socket } from "./lib/socket.js";

const SEND_MS = 80;
const MOST_POINTS = 400;

const submit = byId("submit");
const sendPen = oneAtATime(() => socket.send({ type: "pen", strokes: sketch() }), SEND_MS);
const game = new DrawingGame({ keep: `room.${location.pathname}`, onpen: sendPen });
const socket = new Socket(submit.dataset.socket, { onopen: sendPen });

/** The pad's strokes, thinned to what a wall needs. */
function sketch() {
  const strokes = game.pad.framed;
  const step = Math.ceil(strokes.flat().length / MOST_POINTS);
  return strokes.map((points) =>
    points.filter((_, n) => n % step === 0 || n === points.length - 1).map(([x, y]) => [x, y]),
  );
}

submit.addEventListener("click", async () => {
  const { key } = game.pad.payload();
  const isHung = await game.submit(submit.dataset.url);
  if (isHung && game.pad.payload().key === key) game.pad.reset();
});
