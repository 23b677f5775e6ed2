/** Walks a function's blocks, and lets the target write the prologue, the epilogues and every stack access. */
import { unsupported } from "@wavesmith/diagnostics";
import {
  describe,
  firstTerminator,
  isDebug,
  isInsideBundle,
  locate,
  mapBlocks,
  withInstructions,
  type Block,
  type Instruction,
  type LiveIn,
  type MachineFunction,
} from "@wavesmith/mir-core";
import { changeBlock, unbundled } from "@wavesmith/mir-core/internal";
import type { PhysicalRegister } from "@wavesmith/register-info";
import { BlockState } from "./block-state.ts";
import { relocateDebugValue } from "./debug-values.ts";
import type { FrameCode } from "./frame-target.ts";
import { BlockSite, type SiteRules } from "./site.ts";
import { hasStackOperand, type UsageQuestions } from "./usage.ts";

export interface Rewriting {
  readonly code: FrameCode;
  readonly questions: UsageQuestions;
  readonly held: readonly PhysicalRegister[];
  /** Whether the frame already includes the space that call-frame pseudos ask for. */
  readonly reservesCallFrames: boolean;
  /** For the prologue and the epilogues, where saved registers are not yet, or no longer, free. */
  readonly boundary: SiteRules;
  readonly body: SiteRules;
}

export function rewriteBlocks<Info>(fn: MachineFunction<Info>, rewriting: Rewriting): MachineFunction<Info> {
  return mapBlocks(fn, (block, index) => rewriteBlock(fn, block, index === 0, rewriting));
}

function rewriteBlock(fn: MachineFunction, given: Block, isEntry: boolean, rewriting: Rewriting): Block {
  const { code, questions } = rewriting;
  const hasObjects = fn.stack.length + fn.fixedStack.length > 0;
  const changes = (each: Instruction): boolean =>
    (hasObjects && hasStackOperand(each)) ||
    questions.callFrameBytes(each) !== undefined ||
    code.lowers?.(each) === true;
  const last = given.instructions.findLast((each) => !isDebug(each));
  const returns = last !== undefined && describe(fn.target, last.opcode).isReturn;
  const hasChanges = given.instructions.some(changes);
  if (!isEntry && !returns && !hasChanges) return withLiveIns(given, rewriting.held);

  const block = hasChanges ? dissolveBundles(given, changes) : given;
  const changed = new Set<number>();
  for (let index = 0; hasChanges && index < block.instructions.length; index++) {
    if (changes(block.instructions[index])) changed.add(index);
  }
  const exit = block.instructions.findLast((each) => !isDebug(each));
  const exitAt = returns ? firstTerminator(fn.target, block) : -1;
  const state = new BlockState(fn, block, new Set(changed).add(0).add(exitAt));

  const instructions: Instruction[] = [];
  const liveIns = isEntry ? [] : [...rewriting.held];
  const insert = (site: BlockSite): void => {
    for (const each of site.code) instructions.push(each);
    for (const each of site.liveIns) liveIns.push(each);
  };
  if (isEntry) insert(prologue(state, rewriting));
  block.instructions.forEach((each, index) => {
    if (exit && index === exitAt) insert(epilogue(state, index, exit, rewriting));
    if (changed.has(index)) insert(replacement(state, index, rewriting));
    else instructions.push(each);
  });
  return withLiveIns(withInstructions(block, instructions), liveIns);
}

function prologue(state: BlockState, { code, boundary }: Rewriting): BlockSite {
  const { fn, block } = state;
  const site = new BlockSite(state, 0, boundary);
  code.prologue(site);
  if (site.code.length > 0 && fn.blocks.some((each) => each.successors.some((to) => to.block === block.id))) {
    throw unsupported({
      message: `'${fn.name}' needs a prologue, but a branch leads back to its entry block`,
      location: { line: block.line },
      hint: "put an empty block before it",
    });
  }
  return site;
}

function epilogue(state: BlockState, index: number, exit: Instruction, rewriting: Rewriting): BlockSite {
  const { fn, block } = state;
  const site = new BlockSite(state, index, rewriting.boundary, exit);
  rewriting.code.epilogue(site, exit);
  if (site.code.length > 0 && block.instructions[index] !== exit) {
    throw unsupported({
      message: `'${fn.name}' needs an epilogue, but another terminator comes before this return`,
      location: locate(fn, exit),
      hint: "give the return a block of its own",
    });
  }
  return site;
}

function replacement(state: BlockState, index: number, rewriting: Rewriting): BlockSite {
  const instruction = state.block.instructions[index];
  const site = new BlockSite(state, index, rewriting.body, instruction);
  const callFrameBytes = rewriting.questions.callFrameBytes(instruction);
  if (isDebug(instruction)) {
    const relocated = relocateDebugValue(instruction, rewriting.code);
    if (relocated) site.emitOwn(relocated);
  } else if (callFrameBytes === undefined) rewriting.code.lower(site, instruction);
  else if (callFrameBytes !== 0 && !rewriting.reservesCallFrames)
    rewriting.code.adjustStack(site, callFrameBytes);
  return site;
}

/** Opens each bundle with a member that will change: its header could not speak for the new code. */
function dissolveBundles(block: Block, changes: (instruction: Instruction) => boolean): Block {
  const { instructions } = block;
  const opened = new Set<number>();
  let header = 0;
  instructions.forEach((each, index) => {
    if (!isInsideBundle(each)) header = index;
    else if (!isDebug(each) && changes(each)) opened.add(header);
  });
  if (opened.size === 0) return block;
  const loose = instructions.flatMap((each, index) => {
    if (!isInsideBundle(each)) header = index;
    if (!opened.has(header)) return [each];
    return each.opcode === "BUNDLE" ? [] : [unbundled(each)];
  });
  return withInstructions(block, loose);
}

/** The block with more live-ins, and the list in LLVM's order: plain registers, then tuples. */
function withLiveIns(block: Block, added: readonly PhysicalRegister[]): Block {
  const liveIns = added.length === 0 ? block.liveIns : including(block.liveIns, new Set(added));
  if (liveIns === block.liveIns && liveIns.length < 2) return block;
  const sorted = inListOrder(liveIns);
  return sorted === block.liveIns ? block : changeBlock(block, { liveIns: sorted });
}

/** Sorts plain numbers that hold each entry's place and index, which needs no call for each comparison. */
function inListOrder(liveIns: readonly LiveIn[]): readonly LiveIn[] {
  const { length } = liveIns;
  const keys = length <= MOST_SHORT_KEYS ? new Int32Array(length) : new Float64Array(length);
  let isSorted = true;
  for (let index = 0; index < length; index++) {
    keys[index] = placeInList(liveIns[index].register) * length + index;
    isSorted &&= index === 0 || keys[index - 1] < keys[index];
  }
  if (isSorted) return liveIns;
  keys.sort();
  const sorted = liveIns.slice();
  for (let index = 0; index < length; index++) sorted[index] = liveIns[keys[index] % length];
  return sorted;
}

function including(liveIns: readonly LiveIn[], added: ReadonlySet<PhysicalRegister>): LiveIn[] {
  const kept = liveIns.filter(({ register }) => !added.has(register));
  return kept.concat(Array.from(added, (register) => ({ register, partMask: undefined })));
}

/** More than the number of any unit. */
const AFTER_PLAIN_REGISTERS = 1 << 16;
/** The keys of a list this long fit integers, which sort far sooner. */
const MOST_SHORT_KEYS = 1 << 13;

function placeInList({ unit, width, bank }: PhysicalRegister): number {
  return width > bank.registerWidth ? AFTER_PLAIN_REGISTERS + unit : unit;
}
