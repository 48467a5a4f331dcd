// Tells the server when this page is opened and left, so that it keeps the networks loaded between.

import { csrfToken } from "./http.js";

export function reportPresence(url) {
  const page = Math.floor(Math.random() * 2 ** 31);
  const report = (here) => {
    const headers = { "Content-Type": "application/json", "X-CSRFToken": csrfToken() };
    const body = JSON.stringify({ page, here });
    // Never tried again: if it is lost, the server only waits out its time.
    fetch(url, { method: "POST", headers, body, keepalive: true }).catch(() => {});
  };
  report(true);
  document.addEventListener("visibilitychange", () => document.hidden || report(true));
  addEventListener("pagehide", () => report(false));
}
