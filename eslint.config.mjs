import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target", ".venv", ".wheel"] },
  js.configs.recommended,
  { files: ["**/*.js"], languageOptions: { globals: { ...globals.browser, tag: "readonly" } } },
  { files: ["tests/**/*.js"], languageOptions: { sourceType: "script" } },
];
