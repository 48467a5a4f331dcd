import { byId } from "./lib/dom.js";
import { postJSON } from "./lib/http.js";
import { write } from "./lib/player.js";
import { ReplyPanel } from "./lib/reply.js";

const reply = JSON.parse(byId("first-reply").textContent);
const { model, take } = reply;

write(byId("character"), reply.character);
new ReplyPanel(byId("reply")).receive(
  reply.exemplars.length ? reply : postJSON(reply.ask, { model, take }),
);
