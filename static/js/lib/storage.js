// JSON that outlasts a reload. A browser may refuse its storage, or find it full: the page goes on.

function store(name) {
  return {
    get(key) {
      try {
        return JSON.parse(window[name].getItem(key));
      } catch {
        return null;
      }
    },

    /** Keeps `value`, or with null forgets the key. */
    set(key, value) {
      try {
        if (value === null) window[name].removeItem(key);
        else window[name].setItem(key, JSON.stringify(value));
      } catch {
        // The page still holds the value, until it is reloaded.
      }
    },
  };
}

export const inTab = store("sessionStorage");
export const inBrowser = store("localStorage");
