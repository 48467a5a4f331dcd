// WebSockets that detect a lost connection, and reconnect.

import { backoff, sleep } from "./http.js";

const PING_MS = 10_000;
const PONG_MS = 5000;
const SLOWEST_POLL = 3; // a step of `backoff`: 2 s on average
const RECHECK_MS = 30_000;

export class Socket {
  #url;
  #handlers;
  #socket = null;
  #failures = 0;
  #isWorking = false;
  #timer;

  /** `onopen` runs at each connection; `onmessage` gets parsed JSON. */
  constructor(path, handlers) {
    this.#url = `${location.origin.replace(/^http/, "ws")}${path}`;
    this.#handlers = handlers;
    this.#open();
  }

  /** Whether this connection has carried a message. A proxy may accept one, and pass nothing on. */
  get isWorking() {
    return this.#isWorking;
  }

  /** Sends if connected. What must not be lost goes by HTTP. */
  send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  close() {
    clearTimeout(this.#timer);
    this.#isWorking = false;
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
      this.send({ type: "ping" });
      this.#heard();
      this.#handlers.onopen?.();
    };
    this.#socket.onmessage = ({ data }) => {
      this.#failures = 0;
      this.#isWorking = true;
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
 * stops. It polls for as long as the socket is not working: some networks block WebSockets.
 */
export function follow(path, refresh, { pause = 0 } = {}) {
  const update = oneAtATime(refresh, pause);
  const socket = new Socket(path, { onopen: update, onmessage: update });
  const recheck = setInterval(update, RECHECK_MS);
  let timer;
  const poll = (step) => {
    timer = setTimeout(() => {
      poll(Math.min(step + 1, SLOWEST_POLL));
      if (!socket.isWorking) update();
    }, backoff(step));
  };
  poll(1);
  // A phone that was locked has heard nothing, and its socket may be dead without knowing it.
  const wake = () => document.hidden || update();
  document.addEventListener("visibilitychange", wake);
  return () => {
    clearInterval(recheck);
    clearTimeout(timer);
    document.removeEventListener("visibilitychange", wake);
    socket.close();
  };
}
