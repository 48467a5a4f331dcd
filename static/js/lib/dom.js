// Finds the page's elements.

export const byId = (id) => document.getElementById(id);

/** A new copy of what the <template> with this id holds. */
export const fromTemplate = (id) => byId(id).content.firstElementChild.cloneNode(true);
