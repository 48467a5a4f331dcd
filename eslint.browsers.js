// Checks the scripts against the browsers listed in package.json.

import compat from "eslint-plugin-compat";
import es from "eslint-plugin-es-x";
import globals from "globals";

// By name alone, an iterator's `map` cannot be told from an array's.
const iterators = Object.keys(es.rules).filter((name) => name.startsWith("no-iterator-prototype"));

export default [
  compat.configs["flat/recommended"],
  es.configs["flat/restrict-to-es2022"],
  {
    languageOptions: { globals: globals.browser },
    // Both then report a method by its name, and inside an `if` too.
    settings: { "es-x": { aggressive: true }, ignoreConditionalChecks: true },
    rules: {
      ...Object.fromEntries(iterators.map((name) => [`es-x/${name}`, "off"])),
      // Where Safari 15.6 differs from ES2022.
      "es-x/no-array-prototype-findlast-findlastindex": "off",
      "es-x/no-class-static-block": "error",
      "es-x/no-regexp-lookbehind-assertions": "error",
      // What neither plugin sees.
      "no-restricted-globals": ["error", "localStorage", "sessionStorage"], // use lib/storage.js
      "no-restricted-properties": [
        "error",
        ...["AbortSignal.timeout", "AbortSignal.any", "URL.canParse", "URL.parse", "Response.json"]
          .map((name) => name.split("."))
          .map(([object, property]) => ({ object, property, message: "Safari 15 lacks it." })),
        ...["localStorage", "sessionStorage"].map((property) => ({ property, message: "Use lib/storage.js." })),
        ...["randomUUID", "subtle", "clipboard"]
          .map((property) => ({ property, message: "A classroom's plain HTTP lacks it." })),
      ],
      "no-restricted-syntax": [
        "error",
        {
          selector: "NewExpression[callee.name=FormData][arguments.length>1]",
          message: "Safari ignores the submitter before 16.4.",
        },
        {
          selector: "MemberExpression[property.name=/^((show|hide|toggle)Popover|showPicker|requestSubmit|checkVisibility)$/]",
          message: "Safari 15 lacks this method.",
        },
      ],
    },
  },
];
