// Run from the repository's root. CommonJS lets NODE_PATH find the tools in the CI cache.
const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-eval": "error", "no-implied-eval": "error", "no-var": "error", "prefer-const": "error" } },
  { rules: { "max-len": ["error", 140] } },
  {
    files: ["internal/server/ui/page/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: "Build nodes with el." })),
      ],
    },
  },
  { files: ["e2e/ui/*.cjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
