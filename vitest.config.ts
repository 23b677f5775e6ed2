import { defineConfig } from "vitest/config";

export default defineConfig({
  ssr: { resolve: { conditions: ["@wavesmith/source"] } },
  test: { include: ["{packages,tools}/**/test/**/*.test.ts"] },
});
