import { builtinModules } from "node:module";
import js from "@eslint/js";
import { defineConfig, includeIgnoreFile } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";

/** The folders of src/. Each may import from those after it, and never from those before it. */
const LAYERS = [
  "parallel",
  "formats",
  "stored",
  "ops",
  "mosaic",
  "describe",
  "move",
  "exec",
  "plan",
  "kernels",
  "nest",
  "memory",
  "form",
  "core",
];

const NODE_ONLY = "Only src/node.ts and src/node/ may use Node's modules.";
const noNode = { regex: `^(node:|(${builtinModules.join("|")})$)|^\\.\\.?/(\\.\\./)*node[/.]`, message: NODE_ONLY };

/** @param {string} layer */
function noImportsFromAbove(layer) {
  const above = ["index", ...LAYERS.slice(0, LAYERS.indexOf(layer))];
  return { regex: `^(\\.\\./)+(${above.join("|")})[/.]`, message: `Imports run one way: ${LAYERS.join(" → ")}.` };
}

/** TypeScript's parser refuses decorators on functions and constants. Spaces keep every position as it was. */
const blankDecorators = {
  meta: { name: "blank-decorators" },
  /** @param {string} text */
  preprocess: (text) => [text.replace(/(?<=^\s*)@(inline|lazy)\b/gm, (decorator) => " ".repeat(decorator.length))],
  /** @param {import("eslint").Linter.LintMessage[][]} messages */
  postprocess: (messages) => messages.flat(),
};

export default defineConfig(
  includeIgnoreFile(`${import.meta.dirname}/.gitignore`),
  js.configs.recommended,
  tseslint.configs.strict,
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
    },
  },
  {
    // These rules use types to catch the `any` that nobody wrote, and promises that nobody waits for.
    files: ["src/**/*.ts"],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      "@typescript-eslint/no-floating-promises": "error",
      "@typescript-eslint/no-misused-promises": "error",
      "@typescript-eslint/no-unsafe-argument": "error",
      "@typescript-eslint/no-unsafe-assignment": "error",
      "@typescript-eslint/no-unsafe-call": "error",
      "@typescript-eslint/no-unsafe-member-access": "error",
      "@typescript-eslint/no-unsafe-return": "error",
    },
  },
  {
    files: ["src/**/*.ts"],
    ignores: ["src/node.ts", "src/node/**"],
    rules: {
      "no-restricted-imports": ["error", { patterns: [noNode] }],
      "no-restricted-syntax": ["error", { selector: "ImportExpression[source.value=/^node:/]", message: NODE_ONLY }],
    },
  },
  LAYERS.map((layer) => ({
    files: [`src/${layer}/**/*.ts`],
    rules: { "no-restricted-imports": ["error", { patterns: [noNode, noImportsFromAbove(layer)] }] },
  })),
  {
    files: ["src/ops/**/*.ts"],
    rules: {
      "no-restricted-properties": ["error", { property: "kernels", message: "Only src/kernels/ calls wasm." }],
    },
  },
  {
    files: ["src/kernels/**/*.ts"],
    rules: {
      "no-restricted-properties": [
        "error",
        ...[8, 16, 32].map((bits) => ({
          property: `setInt${bits}`,
          message: "Node 24 is quicker with the unsigned setter.",
        })),
      ],
    },
  },
  { files: ["**/*.cjs"], rules: { "@typescript-eslint/no-require-imports": "off" } },
  {
    files: ["assembly/**/*.ts"],
    processor: blankDecorators,
    // In AssemblyScript `==` is the plain comparison, and 64-bit literals are exact.
    rules: { eqeqeq: "off", "no-loss-of-precision": "off" },
  },
);
