import { loadCodeObject, type CodeObject } from "@wavesmith/amdgpu-emulator";
import { beforeAll, describe, expect, test } from "vitest";
import { judge } from "../judge.ts";
import { SAMPLE_GPUS } from "../gpus.ts";
import { ROUTES, type RouteName } from "../routes.ts";

const TESTED: RouteName[] = ["llc", "mir", "tight", "ir", "ir-O0", "our-callers", "our-callees"];

describe.each(TESTED.flatMap((name) => SAMPLE_GPUS.slice(0, 4).map((cpu) => [name, cpu] as const)))(
  "%s on %s",
  (name, cpu) => {
    const route = ROUTES[name];
    let code: CodeObject;
    beforeAll(() => {
      code = loadCodeObject(route.build(route.suites, cpu, (_, text) => text));
    });

    test.for(route.suites.flatMap(({ kernels }) => kernels))("$name gives the host's answer", (kernel) => {
      expect(judge(code, kernel, cpu)).toEqual([]);
    });
  },
);
