import { moveTo } from "./lib/address.js";
import { byId } from "./lib/dom.js";
import { postJSON } from "./lib/http.js";
import { write } from "./lib/player.js";
import { ReplyPanel } from "./lib/reply.js";
import { inTab } from "./lib/storage.js";

const reply = JSON.parse(byId("first-reply").textContent);
const { model, take } = reply;

let isFirst = true;

function onshow(shown) {
  moveTo(shown, { replace: isFirst }); // or Back would only lead here again
  isFirst = false;
}

byId("afresh").addEventListener("click", () => inTab.set("draw", null)); // the Draw page's pad
write(byId("character"), reply.character);
new ReplyPanel(byId("reply"), { onshow }).receive(
  reply.exemplars.length ? reply : postJSON(reply.ask, { model, take }),
);
