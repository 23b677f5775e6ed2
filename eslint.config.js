import { createTypeScriptImportResolver } from "eslint-import-resolver-typescript";
import { importX } from "eslint-plugin-import-x";
import { defineConfig } from "eslint/config";
import { builtinModules } from "node:module";
import typescript from "typescript-eslint";

const SOURCES = ["packages/*/src/**/*.ts"];
/** Only the playground may use the DOM, so it is typed apart. */
const PROJECTS = ["./tsconfig.json", "./packages/playground/tsconfig.json"];
const UNTYPED = ["**/test/**/*.ts", "**/*.js"];

/** Ways to tell one CPU from another that would give a new CPU an old one's rules in silence. */
const CPU_NAME = "/^gfx[0-9]/";
const CPU_TESTS = [
  "Identifier[name=/^(generation|gfx[0-9]+)$/]",
  `:matches(BinaryExpression[operator=/^[<>=!]/], SwitchCase, ArrayExpression) > Literal[value=${CPU_NAME}]`,
  `Property > :matches(Literal[value=${CPU_NAME}], Identifier[name=${CPU_NAME}]).key`,
  `CallExpression[callee.property.name=/^(has|includes|startsWith|endsWith)$/] > Literal[value=/^gfx|-(bug|hazard)$/]`,
  "Literal[regex.pattern=/^\\W*gfx/]",
  "CallExpression[callee.property.name=/^(includes|startsWith|endsWith|slice|match)$/]:matches([callee.object.name='cpu'], [callee.object.property.name='cpu'])",
];

/** A package may import only what its package.json lists. tools/architecture checks those lists. */
export const boundaries = defineConfig(
  {
    files: SOURCES,
    languageOptions: { parser: typescript.parser },
    plugins: { "import-x": importX },
    settings: {
      "import-x/extensions": [".ts"],
      "import-x/resolver-next": [
        createTypeScriptImportResolver({ conditionNames: ["@wavesmith/source", "import", "default"] }),
      ],
    },
    rules: {
      "import-x/no-extraneous-dependencies": [
        "error",
        { devDependencies: false, includeInternal: true, includeTypes: true },
      ],
      "import-x/no-relative-packages": "error",
    },
  },
  {
    files: SOURCES,
    ignores: ["packages/cli/**"],
    rules: {
      "no-restricted-imports": ["error", { paths: builtinModules, patterns: ["node:*"] }],
      "no-restricted-globals": ["error", "process", "Buffer", "require"],
    },
  },
  {
    files: SOURCES,
    ignores: ["packages/amdgpu-machine/src/{processors,tables}/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        ...CPU_TESTS.map((selector) => ({
          selector,
          message: "Ask the CPU's row for the fact that you need.",
        })),
      ],
    },
  },
);

export default defineConfig(
  { ignores: ["**/dist", ".nx"] },
  // Tests and this file carry no type annotations, so they get the rules that need none.
  {
    files: UNTYPED,
    extends: [typescript.configs.strict],
    linterOptions: { noInlineConfig: true },
    // Tests write MIR with tagged templates, which are calls.
    rules: { "@typescript-eslint/no-unused-expressions": ["error", { allowTaggedTemplates: true }] },
  },
  {
    files: ["**/*.ts"],
    ignores: UNTYPED,
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { project: PROJECTS, tsconfigRootDir: import.meta.dirname } },
    linterOptions: { noInlineConfig: true },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      // Register numbers and line numbers go into text all the time, and they print as they should.
      "@typescript-eslint/restrict-template-expressions": [
        "error",
        { allowAny: false, allowBoolean: false, allowNullish: false, allowRegExp: false, allowNumber: true },
      ],
    },
  },
  boundaries,
);
