// Waits for a job on the server.

import { getJSON } from "./http.js";
import { follow } from "./socket.js";

/** Resolves with the job's result, or rejects with its error. `onprogress` gets its status. */
export function finished(ticket, onprogress = () => {}) {
  if (ticket.state === "done") return Promise.resolve(ticket.result);
  return new Promise((resolve, reject) => {
    const stop = follow(ticket.socket, async () => {
      const job = await getJSON(ticket.status).catch((error) => ({ error: error.message }));
      if (job.state === "queued" || job.state === "running") return onprogress(job);
      stop();
      return job.state === "done" ? resolve(job.result) : reject(new Error(job.error));
    });
  });
}

/** Shows a job's status on a <progress> element, which sweeps while the total is unknown. */
export function showProgress(bar, { done = 0, total = 0 } = {}) {
  bar.hidden = false;
  if (total) bar.value = done / total;
  else bar.removeAttribute("value");
}
