/**
 * Asks llc whether finished MIR lacks a wait or a cure for a hazard.
 *
 * llc runs its own three passes over the code. Both versions are then read as the same instructions with
 * padding between them, and llc's padding must nowhere ask for more than ours. Only text is compared, so
 * the oracle shares no code with the passes that it judges.
 */
import { runLlvm } from "../testing/llvm.ts";

/** The hazards go first, so that no wait of llc's own can hide one. */
const PASSES = "post-RA-hazard-rec,amdgpu-wait-sgpr-hazards,si-insert-waitcnts";

/** Something that llc added. */
export interface Omission {
  readonly function: string;
  /** The line of our MIR before which it is missing. */
  readonly line: number;
  readonly missing: string;
}

/** An instruction, or the end of a block, with the padding before it. */
interface Slot {
  readonly line: number;
  readonly opcode: string;
  /** Counter waits and changes of priority, as written. */
  readonly waits: readonly string[];
  readonly waitStates: number;
  /** The bits of all waits for the ALU, where a zero waits. */
  readonly aluWait: number;
}

const NO_ALU_WAIT = 0xff9f;
const INSTRUCTION = /^ {4,}(?:[^=]*= )?(?:[a-z-]+ )*([A-Z]\w*)(.*)/;
/** Giving up the VGPRs is optional, and llc does it again whether or not we have. */
const DEALLOCATION = /^(?: *S_NOP 0\b.*\n *S_SENDMSG 3,.*\n)+(?= *S_ENDPGM)/gm;

/** By name, since llc puts callees first. */
function readFunctions(mir: string): Map<string, Slot[]> {
  const functions = new Map<string, Slot[]>();
  let slots: Slot[] = [];
  const fresh = { waits: [] as readonly string[], waitStates: 0, aluWait: NO_ALU_WAIT };
  let [isBody, padding] = [false, fresh];
  const close = (opcode: string, index: number): void => {
    slots.push({ line: index + 1, opcode, ...padding });
    padding = fresh;
  };
  const lines = mir.replace(DEALLOCATION, (lines) => lines.replace(/.+/g, "")).split("\n");
  lines.forEach((line, index) => {
    if (line.startsWith("name:")) functions.set(line.slice("name:".length).trim(), (slots = []));
    if (isBody && /^(\.\.\.|---| {2}bb\.)/.test(line)) close("the end of the block", index);
    if (/^\S/.test(line)) isBody = line.startsWith("body:");
    const [, opcode, rest = ""] = (isBody ? INSTRUCTION.exec(line) : undefined) ?? [];
    if (!opcode) return;
    const value = Number(/\d+/.exec(rest)?.[0]);
    if (opcode === "S_NOP") padding = { ...padding, waitStates: padding.waitStates + value + 1 };
    else if (opcode === "S_WAITCNT_DEPCTR")
      padding = { ...padding, aluWait: padding.aluWait & aluWaitOf(rest) };
    else if (/^S_(WAIT|SETPRIO)/.test(opcode))
      padding = { ...padding, waits: [...padding.waits, `${opcode} ${value}`] };
    else close(opcode, index);
  });
  return functions;
}

function aluWaitOf(operands: string): number {
  const value = Number.parseInt(operands);
  if (Number.isNaN(value)) throw new Error(`cannot read S_WAITCNT_DEPCTR${operands}`);
  return value;
}

/** `postponed` has the bits of waits for the ALU that llc has moved down to here. */
function lacks(ours: Slot, theirs: Slot, postponed: number): string[] {
  const missing = theirs.waits.filter((wait) => !ours.waits.includes(wait));
  if (theirs.waitStates > ours.waitStates) missing.push(`${theirs.waitStates - ours.waitStates} wait states`);
  if (ours.aluWait & ~theirs.aluWait & ~postponed) missing.push(`S_WAITCNT_DEPCTR ${theirs.aluWait}`);
  return missing;
}

function compare(name: string, ours: readonly Slot[], theirs: readonly Slot[]): Omission[] {
  const omissions: Omission[] = [];
  let [next, postponed] = [0, 0];
  for (const slot of ours) {
    const report = (missing: string): number => omissions.push({ function: name, line: slot.line, missing });
    for (; next < theirs.length && theirs[next].opcode !== slot.opcode; next++) report(theirs[next].opcode);
    if (next === theirs.length) throw new Error(`llc dropped ${slot.opcode} at line ${slot.line}`);
    const twin = theirs[next++];
    lacks(slot, twin, postponed).forEach(report);
    // On gfx11 in wave64, llc takes a wait for a lane mask away and merges it into the next.
    postponed = (postponed | ~slot.aluWait) & twin.aluWait;
  }
  return omissions;
}

/** What llc finds missing from finished MIR. `flags` name the CPU, as llc takes them. */
export function findOmissions(mir: string, flags: readonly string[]): Omission[] {
  const ours = readFunctions(mir);
  if (ours.size === 0) throw new Error("the MIR has no functions");
  const args = [...flags, "-x=mir", `-run-pass=${PASSES}`, "-verify-machineinstrs", "-o", "-"];
  const theirs = readFunctions(runLlvm("llc", args, mir));
  return [...ours].flatMap(([name, slots]) => compare(name, slots, theirs.get(name) ?? []));
}
