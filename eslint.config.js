import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

const readonly = (...names) => Object.fromEntries(names.map((name) => [name, "readonly"]));

export default defineConfig(
  { ignores: ["target", "node/dist"] },
  js.configs.recommended,
  { files: ["crates/testkit/fixtures/**"], languageOptions: { globals: globals.browser } },
  { files: ["crates/cli/src/trace/page/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { ignores: ["crates/testkit/fixtures/**", "crates/linux/compositors/**", "crates/cli/src/trace/page/*"], languageOptions: { globals: globals.node } },
  {
    files: ["crates/linux/compositors/gnome/*"],
    languageOptions: { globals: readonly("global", "imports", "logError", "TextDecoder") },
  },
  { files: ["crates/linux/compositors/gnome/legacy.js"], languageOptions: { sourceType: "script" } },
  {
    files: ["crates/linux/compositors/kwin.js"],
    languageOptions: {
      ecmaVersion: 2016,
      sourceType: "script",
      globals: readonly("HOST", "KWin", "QTimer", "callDBus", "options", "registerShortcut", "workspace"),
    },
  },
  {
    files: ["node/src/**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
  },
);
