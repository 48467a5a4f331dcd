// Keeps the address on the result that the page shows. The server can draw the page at each such
// address, so Back and Forward only have to load it.

const here = () => location.pathname + location.search;

let shown = here();

function go(address, { replace, isDraft = false }) {
  if (address === shown) return;
  history[replace ? "replaceState" : "pushState"]({ isDraft }, "", address);
  shown = here();
}

/** A phone's share sheet reads the preview from the page as it stands. */
function setPreview(property, path) {
  const meta = document.querySelector(`meta[property="og:${property}"]`);
  meta.content = new URL(path, meta.content);
}

/** Moves to a result. It takes the place of a draft in the history, or with `replace` of anything. */
export function moveTo({ address, picture }, { replace = false } = {}) {
  go(address, { replace: replace || history.state?.isDraft });
  setPreview("url", address);
  setPreview("image", picture);
}

/** Moves off a result that the page has stopped showing. Back returns to it. */
export function leaveFor(address) {
  go(address, { isDraft: true });
  setPreview("url", address);
  setPreview("image", "/picture.png");
}

addEventListener("popstate", () => here() !== shown && location.reload());
