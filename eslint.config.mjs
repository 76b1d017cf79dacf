import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target", ".venv"] },
  js.configs.recommended,
  { files: ["**/*.js"], languageOptions: { sourceType: "script", globals: { ...globals.browser, tag: "readonly" } } },
];
