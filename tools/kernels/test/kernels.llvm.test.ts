import { loadCodeObject, type CodeObject } from "@wavesmith/amdgpu-emulator";
import { beforeAll, describe, expect, test } from "vitest";
import { SAMPLE_GPUS } from "../gpus.ts";
import { judge } from "../judge.ts";
import { ROUTES, type RouteName } from "../routes.ts";

/** Every family runs llc's code and ours. The other routes differ less by family, and so take turns. */
const EVERYWHERE: RouteName[] = ["llc", "ir"];
const IN_TURN: RouteName[] = ["mir", "tight", "ir-O0", "our-callers", "our-callees"];
const TURNS = 2;

const CASES = SAMPLE_GPUS.flatMap((gpu, at) => {
  const own = Array.from({ length: TURNS }, (_, turn) => IN_TURN[(TURNS * at + turn) % IN_TURN.length]);
  return [...EVERYWHERE, ...own].map((name) => [name, gpu] as const);
});

describe.each(CASES)("%s on %s", (name, gpu) => {
  const route = ROUTES[name];
  let code: CodeObject;
  beforeAll(() => {
    code = loadCodeObject(route.build(route.suites, gpu, (_, text) => text));
  });

  test.for(route.suites.flatMap(({ kernels }) => kernels))("$name gives the host's answer", (kernel) => {
    expect(judge(code, kernel, gpu)).toEqual([]);
  });
});
