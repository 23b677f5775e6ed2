/**
 * llc 22 turns `t = x; x = y; ...; y = t` into one `V_SWAP_B32` where the second move stood, and
 * does not look at register masks on the way. Across a call that clobbers `y`, that loses the value.
 * An `IMPLICIT_DEF` of `y` after the call says the same as the mask, in a form that llc does heed.
 */
import { amdgpu, assemble, type AmdgpuFunction, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import {
  isDebug,
  mapBlocks,
  registerMaskOf,
  withInstructions,
  type Block,
  type Instruction,
} from "@wavesmith/mir-core";
import { overlaps, type PhysicalRegister } from "@wavesmith/register-info";

/** llc looks 16 instructions ahead, once it has deleted what copies it can. */
const WINDOW = 32;

interface Move {
  readonly to: PhysicalRegister;
  readonly from: PhysicalRegister;
}

export function guardCallsFromSwaps(fn: AmdgpuFunction): AmdgpuFunction {
  const target = amdgpu(fn);
  if (!fn.frame.hasCalls || !target.hasOpcode("V_SWAP_B32")) return fn;
  return mapBlocks(fn, (block) => guardBlock(target, block));
}

function guardBlock(target: AmdgpuTarget, block: Block): Block {
  if (!block.instructions.some(registerMaskOf)) return block;
  const moves = block.instructions.filter((each) => !isDebug(each)).map((each) => vgprMove(target, each));
  const movesIn = (start: number, end: number): Move[] =>
    moves.slice(Math.max(start, 0), end).filter((move) => move !== undefined);
  let place = 0;
  const guarded = block.instructions.flatMap((each) => {
    if (!isDebug(each)) place++;
    if (!registerMaskOf(each)) return [each];
    const exposed = exposedRegisters(each, movesIn(place - WINDOW, place), movesIn(place, place + WINDOW));
    return [each, ...exposed.map((register) => assemble(target, "IMPLICIT_DEF", [register]))];
  });
  return withInstructions(block, guarded);
}

function vgprMove({ banks }: AmdgpuTarget, { opcode, operands }: Instruction): Move | undefined {
  if (opcode !== "COPY" && opcode !== "V_MOV_B32_e32") return undefined;
  const [to, from] = operands;
  const isMove = to.kind === "physical" && from.kind === "physical" && from.register.bank === banks.vgpr;
  return isMove && to.register.bank === banks.vgpr ? { to: to.register, from: from.register } : undefined;
}

/** Each `y` that the call clobbers without naming it, and that is moved out before it and back in after. */
function exposedRegisters(
  call: Instruction,
  before: readonly Move[],
  after: readonly Move[],
): PhysicalRegister[] {
  const isNamed = (register: PhysicalRegister): boolean =>
    call.operands.some((each) => each.kind === "physical" && overlaps(each.register, register));
  const isSaved = (register: PhysicalRegister): boolean =>
    before.some(({ from }) => overlaps(from, register));
  const isFresh = (register: PhysicalRegister): boolean => before.some(({ to }) => overlaps(to, register));
  const exposed = after.filter(({ to, from }) => isSaved(to) && isFresh(from) && !isNamed(to));
  return [...new Set(exposed.map(({ to }) => to))].filter(
    (each) => registerMaskOf(call)?.preserved.hasAny(each) === false,
  );
}
