import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const TESTS = "{packages,tools}/**/test/**";
const TIME_LIMIT_MS = 240_000;

export default defineConfig({
  ssr: { resolve: { conditions: ["@wavesmith/source"] } },
  test: {
    testTimeout: TIME_LIMIT_MS,
    hookTimeout: TIME_LIMIT_MS,
    // Only the server's own tests may leave a process running.
    env: { WAVESMITH_SERVER: "off" },
    // No test changes shared state, and loading the compiler once per worker saves most of the time.
    isolate: false,
    // By default one core is left idle, which on a machine with two is half.
    maxWorkers: availableParallelism(),
    projects: [
      {
        extends: true,
        test: {
          name: "node",
          include: [`${TESTS}/*.test.ts`],
          exclude: ["**/*.llvm.test.ts", "**/*.browser.test.ts", "**/node_modules/**"],
        },
      },
      { extends: true, test: { name: "llvm", include: [`${TESTS}/*.llvm.test.ts`] } },
      { extends: true, test: { name: "browser", include: [`${TESTS}/*.browser.test.ts`] } },
    ],
  },
});
