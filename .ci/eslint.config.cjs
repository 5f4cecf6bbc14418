// The report's scripts run in a browser, and the stand-ins for students' libraries in Node.
const globals = require("globals");

module.exports = [
  require("@eslint/js").configs.recommended,
  { files: ["**/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["harness/web/**/*.js"], languageOptions: { sourceType: "module" } },
  { files: ["**/*.cjs"], languageOptions: { globals: globals.node } },
];
