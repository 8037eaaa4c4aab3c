import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["web/vendor/", ".venv/", ".cache/", "build/"] },
  js.configs.recommended,
  { files: ["web/**", "tests/browser/**"], languageOptions: { globals: { ...globals.browser, ...globals.worker } } },
  { files: ["scripts/**", "*.js", "*.mjs"], languageOptions: { globals: globals.node } },
  {
    rules: {
      eqeqeq: ["error", "smart"],
      "no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
];
