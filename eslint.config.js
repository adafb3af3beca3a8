import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target"] },
  js.configs.recommended,
  { files: ["crates/testkit/fixtures/**"], languageOptions: { globals: globals.browser } },
  { ignores: ["crates/testkit/fixtures/**"], languageOptions: { globals: globals.node } },
];
