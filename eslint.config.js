import js from "@eslint/js";
import typescript from "typescript-eslint";

export default [
  { ignores: ["dist/", "packages/", "target/", "test-results/"] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  // TypeScript reports undefined names, and knows each file's globals.
  { rules: { "no-undef": "off" } },
];
