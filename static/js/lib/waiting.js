// What a page shows while the machine works.

import { finished, showProgress } from "./jobs.js";

const LONG_MS = 4000;
const QUEUED = "Waiting for the machine. After a first start it needs a minute to get ready.";

/** Drives the [data-progress], [data-status] and [data-error] under `root`. */
export class Waiting {
  #turn = 0;
  #since = 0;

  constructor(root) {
    this.bar = root.querySelector("[data-progress]");
    this.status = root.querySelector("[data-status]");
    this.error = root.querySelector("[data-error]");
  }

  /** Awaits `work`, and passes its result to `show`, unless newer work has begun by then. */
  async run(message, work, show) {
    const turn = ++this.#turn;
    this.#since = performance.now();
    this.status.textContent = message;
    this.error.textContent = "";
    showProgress(this.bar);
    const { result, error } = await work().then((result) => ({ result }), (error) => ({ error }));
    if (turn !== this.#turn) return;
    this.stop();
    if (error) this.error.textContent = error.message;
    else show(result);
  }

  /** Whatever work is under way will not be shown. */
  stop(message = "") {
    this.#turn++;
    this.bar.hidden = true;
    this.status.textContent = message;
  }

  /** The result of the job on `ticket`. A long wait is explained. */
  async job(ticket) {
    const turn = this.#turn;
    let state;
    const explain = () => {
      const isLong = performance.now() - this.#since > LONG_MS;
      if (turn === this.#turn && isLong && state === "queued") this.status.textContent = QUEUED;
    };
    const timer = setInterval(explain, 1000);
    try {
      return await finished(ticket, (job) => (state = job.state));
    } finally {
      clearInterval(timer);
    }
  }
}
