// Checks the styles against the browsers listed in package.json.

const ignore = [
  "css-touch-action", // a Mac has no touch screen
  "css3-cursors", // and an iPhone no cursor
  "css3-cursors-grab",
];

export default {
  plugins: ["stylelint-no-unsupported-browser-features"],
  rules: {
    "plugin/no-unsupported-browser-features": [true, { ignorePartialSupport: true, ignore }],
    "selector-pseudo-class-disallowed-list": ["popover-open"],
  },
};
