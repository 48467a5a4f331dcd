// WebSockets that detect a lost connection, and reconnect.

import { backoff, sleep } from "./http.js";

const PING_MS = 10_000;
const PONG_MS = 5000;
const RECHECK_MS = 30_000;

export class Socket {
  #url;
  #handlers;
  #socket = null;
  #failures = 0;
  #timer;

  /** `onopen` and `ondrop` run at each connection and loss; `onmessage` gets parsed JSON. */
  constructor(path, handlers) {
    this.#url = `${location.origin.replace(/^http/, "ws")}${path}`;
    this.#handlers = handlers;
    this.#open();
  }

  /** Sends if connected. What must not be lost goes by HTTP. */
  send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  close() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  #open() {
    this.#socket = new WebSocket(this.#url);
    this.#after(PING_MS, () => this.#drop());
    this.#socket.onclose = () => this.#drop();
    this.#socket.onopen = () => {
      this.#heard();
      this.#handlers.onopen?.();
    };
    this.#socket.onmessage = ({ data }) => {
      this.#failures = 0;
      this.#heard();
      const message = JSON.parse(data);
      if (message.type !== "pong") this.#handlers.onmessage?.(message);
    };
  }

  #heard() {
    this.#after(PING_MS, () => {
      this.send({ type: "ping" });
      this.#after(PONG_MS, () => this.#drop());
    });
  }

  #drop() {
    this.close();
    this.#after(backoff(this.#failures++), () => this.#open());
    this.#handlers.ondrop?.();
  }

  #after(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }
}

/** Wraps `refresh` so that calls never overlap, and start at least `pause` ms apart. */
export function oneAtATime(refresh, pause = 0) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await Promise.all([refresh(), pause && sleep(pause)]);
      }
    } finally {
      running = false;
    }
  };
}

/**
 * Calls `refresh` whenever the state behind `path` may have changed, and returns a function that
 * stops. Where a network blocks WebSockets, the failed connections become polling.
 */
export function follow(path, refresh, { pause = 0 } = {}) {
  const update = oneAtATime(refresh, pause);
  const socket = new Socket(path, { onopen: update, onmessage: update, ondrop: update });
  const recheck = setInterval(update, RECHECK_MS);
  return () => {
    clearInterval(recheck);
    socket.close();
  };
}
