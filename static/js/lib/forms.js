// Forms that ask first, and forms that leave the page.

import { csrfToken } from "./http.js";

let hasLeft = false;

/** Reloads the page, unless a form is already taking the browser elsewhere. */
export const reload = () => hasLeft || location.reload();

// Screens arrive as JSON, rendered without the request, so their forms get the token here.
document.addEventListener(
  "submit",
  (event) => {
    const form = event.target;
    if (form.dataset.confirm && !confirm(form.dataset.confirm)) {
      event.preventDefault();
      event.stopPropagation();
    } else if (form.method === "post") {
      const token = { type: "hidden", name: "csrfmiddlewaretoken", value: csrfToken() };
      form.append(Object.assign(document.createElement("input"), token));
      hasLeft = true;
    }
  },
  { capture: true },
);

// Back must not show, from the browser's memory, what a form has since deleted.
addEventListener("pageshow", ({ persisted }) => persisted && hasLeft && location.reload());
