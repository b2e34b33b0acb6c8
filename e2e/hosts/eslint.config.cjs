// Run from the repository's root. CommonJS lets NODE_PATH find the tools in the CI cache.
const js = require("@eslint/js");

module.exports = [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-eval": "error", "no-implied-eval": "error", "no-var": "error", "prefer-const": "error" } },
];
