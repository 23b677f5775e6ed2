import { existsSync, readdirSync } from "node:fs";

export function everyPage() {
  const manuals = readdirSync("docs", { recursive: true }).map((name) => `docs/${name}`);
  const readmes = readdirSync("packages").map((name) => `packages/${name}/README.md`);
  return [
    "README.md",
    "CHANGELOG.md",
    "examples/README.md",
    "tools/tables/README.md",
    ...manuals,
    ...readmes,
  ].filter((page) => page.endsWith(".md") && existsSync(page));
}
