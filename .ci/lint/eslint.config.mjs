// `.ci/javascript` copies this folder to the root of the files that it checks.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    files: ["plugins/*.js"],
    languageOptions: { sourceType: "module", globals: globals.nodeBuiltin },
  },
  {
    files: ["templates/board/*.js"],
    // In a script, an import statement is a syntax error.
    languageOptions: { sourceType: "script", globals: globals.browser },
    rules: {
      "no-restricted-syntax": ["error", { selector: "ImportExpression", message: "A page's script imports nothing." }],
    },
  },
];
