/** Compiles a generated program and has the checker judge the result. */
import { compileAndCheck, CompileError, type CompileResult, type ModuleCheck } from "@wavesmith/compiler";
import { DEVICES, devicesIn, LAST_ALLOCATION, type Device } from "./coverage.ts";
import type { Program } from "./program.ts";
import { render } from "./render.ts";

const BUDGET_ERRORS = [
  /^\w+ in (?<name>\w+) needs \d+ (?<bank>\w+) registers at once/,
  /^'(?<name>\w+)' has no register left here to set up scratch in/,
];

export interface Proved {
  readonly result: CompileResult;
  /** For each function, in the order in which they were compiled. */
  readonly devices: readonly (readonly Device[])[];
}

/** Compiles with the verifier on after every pass. Throws unless every function is proved. */
export function prove(mir: string): Proved {
  const devices: Device[][] = [];
  const result = compileAndCheck(mir, {
    verifyEach: true,
    afterPass({ label, after }) {
      if (label === LAST_ALLOCATION) devices.push(devicesIn(after));
    },
  });
  if (result.check.verdict !== "proved") throw new Error(describeFindings(result.check, result.text()));
  return { result, devices };
}

function describeFindings({ functions }: ModuleCheck, output: string): string {
  const lines = output.split("\n");
  const described = functions.flatMap(({ name, verdict, findings }) =>
    findings.map(({ message, line, ...more }) =>
      [`${name} is ${verdict}: ${message}`, `${line}: ${lines[line - 1]}`, JSON.stringify(more)].join("\n  "),
    ),
  );
  return described.join("\n");
}

/** Gives `undefined` if the program was refused for a budget below its need. Throws on any other failure. */
export function judge(program: Program): Proved | undefined {
  try {
    return prove(render(program));
  } catch (error) {
    if (error instanceof CompileError && isFairRefusal(program, error)) return undefined;
    throw error;
  }
}

function isFairRefusal(
  { main, callee }: Program,
  { kind, diagnostics: [{ message, location }] }: CompileError,
): boolean {
  const said = BUDGET_ERRORS.map((pattern) => pattern.exec(message)?.groups).find(Boolean);
  const plan = said?.name === "main" ? main : callee;
  if (!said || !plan || kind === "internal" || !location) return false;
  return (["vgpr", "agpr"].includes(said.bank) ? plan.spareVgprs : plan.spareSgprs) < 0;
}

/** What a run has judged so far. */
export interface Tally {
  proved: number;
  refused: number;
  instructions: number;
  /** How many of the proved functions used each device. */
  readonly devices: Record<Device, number>;
}

export function emptyTally(): Tally {
  const devices = Object.fromEntries(DEVICES.map((device) => [device, 0])) as Tally["devices"];
  return { proved: 0, refused: 0, instructions: 0, devices };
}

export function addOutcome(tally: Tally, outcome: Proved | undefined): void {
  if (!outcome) {
    tally.refused++;
    return;
  }
  for (const { blocks } of outcome.result.input.functions) {
    tally.proved++;
    for (const { instructions } of blocks) tally.instructions += instructions.length;
  }
  for (const device of outcome.devices.flat()) tally.devices[device]++;
}

export function addTally(total: Tally, more: Tally): void {
  for (const count of ["proved", "refused", "instructions"] as const) total[count] += more[count];
  for (const device of DEVICES) total.devices[device] += more.devices[device];
}
