// Talks to the server, and keeps trying while it is out of reach.

import { byId } from "./dom.js";

const AWAY = new Set([502, 503, 504]);
const TIMEOUT_MS = 20_000;
const UPLOAD_TIMEOUT_MS = 120_000;

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** How long to wait before try number `failures` + 1. The jitter spreads out a crowd's return. */
export const backoff = (failures) => Math.min(250 * 2 ** failures, 3000) * (0.5 + Math.random());

/** An idempotency key, so that the server can tell a retry from a new request. */
export function newKey() {
  // crypto.randomUUID does not exist on a classroom's plain HTTP.
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export const getJSON = (url) => request(url, {});

/** Posts an object as JSON, or a FormData as it is. The request must be safe to repeat. */
export function postJSON(url, body = {}) {
  const isForm = body instanceof FormData;
  const headers = { "X-CSRFToken": csrfToken() };
  if (!isForm) headers["Content-Type"] = "application/json";
  const options = { method: "POST", headers, body: isForm ? body : JSON.stringify(body) };
  return request(url, options, isForm ? UPLOAD_TIMEOUT_MS : TIMEOUT_MS);
}

export function csrfToken() {
  // The cookie is the fresher of the two after a sign-in in another tab.
  const cookie = document.cookie.match(/(?:^|; )csrftoken=(\w+)/);
  return cookie?.[1] ?? document.querySelector("meta[name=csrf-token]").content;
}

async function request(url, options, timeout = TIMEOUT_MS) {
  for (let failures = 0; ; failures++) {
    const reply = await attempt(url, options, timeout);
    byId("offline").hidden = reply !== null || failures < 1;
    if (reply) return parse(reply);
    await sleep(backoff(failures));
  }
}

async function attempt(url, options, timeout) {
  const headers = { Accept: "application/json", ...options.headers };
  const controller = new AbortController();
  const { signal } = controller;
  const timer = setTimeout(() => controller.abort(), timeout);
  try {
    const response = await fetch(url, { ...options, headers, signal, cache: "no-store" });
    return AWAY.has(response.status) ? null : { response, text: await response.text() };
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

function parse({ response, text }) {
  const body = response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : null;
  if (response.ok) return body;
  const message = body?.error ?? `The server refused that (${response.status}).`;
  throw Object.assign(new Error(message), { status: response.status });
}
