import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["target", "node/dist"] },
  js.configs.recommended,
  { files: ["crates/testkit/fixtures/**"], languageOptions: { globals: globals.browser } },
  { ignores: ["crates/testkit/fixtures/**"], languageOptions: { globals: globals.node } },
  {
    files: ["node/src/**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
  },
);
