import { CompileError } from "@wavesmith/diagnostics";
import { describe, expect, test } from "vitest";
import { instruction, runPasses, schedulePasses, scheduleRange } from "../src/index.ts";
import type { MachineFunction, MachineModule, Pass, Pipeline } from "../src/index.ts";

/** A function's info is the list of what has been done to it. */
type Log = string[];

function moduleOf(calls: Record<string, string[]>) {
  const target = { opcode: () => ({ isCall: true }) };
  const functions = Object.entries(calls).map(([name, callees]) => {
    const instructions = callees.map((callee) =>
      instruction("CALL", [{ kind: "global", name: callee, offset: 0, targetFlags: [] }]),
    );
    return { name, target, blocks: [{ instructions }], info: [], line: 7 };
  });
  return { functions } as unknown as MachineModule<Log>;
}

const log = (fn: MachineFunction<Log>, entry: string) => ({ ...fn, info: [...fn.info, entry] });
const mark = (name: string): Pass<Log> => ({ name, run: (fn) => log(fn, name) });

/** Records the last thing that was done to each callee. */
const look: Pass<Log> = {
  name: "look",
  run(fn, context) {
    const names = fn.blocks[0].instructions.map(({ operands: [callee] }) =>
      "name" in callee ? callee.name : "",
    );
    return log(fn, `saw ${names.map((name) => context.compiledCallee(name)?.info.at(-1) ?? "nothing")}`);
  },
};

const pipeline: Pipeline<Log> = {
  passes: [look, mark("twice"), mark("twice"), mark("frame"), mark("late")],
  optionalPasses: [mark("extra")],
  settledAfter: "frame",
};

const labels = ({ steps }: { steps: readonly { label: string }[] }) => steps.map(({ label }) => label);
const logs = (module: MachineModule<Log>) => module.functions.map(({ info }) => info);

describe("choosing passes", () => {
  test("boundaries take instance numbers", () => {
    expect(labels(scheduleRange(pipeline, { startAfter: "twice", stopBefore: "late" }))).toEqual([
      "twice,1",
      "frame",
    ]);
    expect(labels(scheduleRange(pipeline, { startBefore: "twice,0", stopAfter: "twice,1" }))).toEqual([
      "twice",
      "twice,1",
    ]);
  });

  test("a listed name stands for all its instances, unless it has a number", () => {
    expect(labels(schedulePasses(pipeline, ["extra", "twice", "twice,1"]))).toEqual([
      "extra",
      "twice",
      "twice,1",
      "twice,1",
    ]);
  });

  test.each([
    [{ stopAfter: "twice,2" }, /no pass 'twice,2'/],
    [{ startAfter: "late", stopAfter: "look" }, /stop before it starts/],
    [{ stopBefore: "late", stopAfter: "late" }, /both before/],
  ])("%o is refused", (range, message) => {
    expect(() => scheduleRange(pipeline, range)).toThrow(message);
  });
});

describe("callees", () => {
  const module = moduleOf({
    top: ["even", "leaf", "external"],
    even: ["odd"],
    odd: ["even", "leaf"],
    leaf: [],
  });

  test.each(["look", "twice,1", "frame", "late"])(
    "are seen as they settle when the run stops after %s",
    (stopAfter) => {
      const seen = logs(runPasses(module, scheduleRange(pipeline, { stopAfter }))).map(([first]) => first);
      expect(seen).toEqual(["saw frame,frame,nothing", "saw nothing", "saw nothing,frame", "saw "]);
    },
  );

  test("go no further in the output than the run does", () => {
    expect(logs(runPasses(module, schedulePasses(pipeline, ["look"])))[3]).toEqual(["saw "]);
  });

  test("may form a chain of 20,000", () => {
    const chain = Array.from({ length: 20_000 }, (_, index) => [`f${index}`, [`f${index + 1}`]]);
    const result = runPasses(
      moduleOf(Object.fromEntries(chain)),
      scheduleRange(pipeline, { stopAfter: "look" }),
    );
    expect(result.functions[0].info).toEqual(["saw frame"]);
  });
});

describe("faults", () => {
  const module = moduleOf({ f: [] });
  const internal = (message: string) => new CompileError("internal", [{ message, location: { line: 7 } }]);

  test("a crash names the pass and the function", () => {
    const broken: Pass<Log> = {
      name: "broken",
      run() {
        throw new TypeError("oops");
      },
    };
    const { kind, message } = internal("pass 'broken' on function 'f' crashed: oops");
    expect(() => runPasses(module, schedulePasses(pipeline, [broken]))).toThrow(
      expect.objectContaining({ kind, message }),
    );
  });

  test("what the verifier finds is blamed on the pass before it", () => {
    const verify = (fn: MachineFunction<Log>) =>
      fn.info.length > 2 ? [{ message: "bad", location: { line: 7 } }] : [];
    const { kind, message } = internal("after pass 'twice,1' on function 'f': bad");
    expect(() => runPasses(module, scheduleRange(pipeline), { verify })).toThrow(
      expect.objectContaining({ kind, message }),
    );
  });
});
