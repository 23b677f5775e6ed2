/**
 * Turns the markers of divergent control flow into writes of exec.
 *
 * Lanes stop only among a block's terminators, and resume only at its start, right after the phis.
 * So each lane's run is a path in the control-flow graph, and liveness on that graph is right for
 * VGPRs as well as for SGPRs. The later passes and the allocator rely on that.
 */
import { amdgpu, writes, type AmdgpuFunction, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import {
  buildInstruction,
  firstTerminator,
  isDebug,
  isDef,
  isPhi,
  mapBlocks,
  physical,
  RegisterFlag,
  virtual,
  withInstructions,
  withOperands,
  type Block,
  type Instruction,
  type Operand,
} from "@wavesmith/mir-core";
import { defOf } from "../mir.ts";
import { derived, isPhysical, isSameRegister, Registers } from "./code.ts";

const DEAD_DEF = RegisterFlag.Implicit | RegisterFlag.Def | RegisterFlag.Dead;

/** What reads a register, a bit for each kind: `SI_END_CF`, or anything else. */
const Readers = { None: 0, Ends: 1 << 0, Others: 1 << 1 } as const;

export function lowerExecMasks(fn: AmdgpuFunction): AmdgpuFunction {
  const lowering = new Lowering(fn);
  const lowered = mapBlocks(fn, (block) => lowering.block(block));
  return lowered === fn ? fn : { ...lowered, virtualRegisters: lowering.registers.all };
}

/** Whether the instruction is one of those that switch lanes back on at the start of a block. */
export function resumesLanes(target: AmdgpuTarget, { opcode, operands }: Instruction): boolean {
  if (opcode.startsWith("S_OR_SAVEEXEC_")) return true;
  if (!isPhysical(operands.at(0), target.exec)) return false;
  return opcode === `S_OR_B${target.waveSize}` || opcode === `S_MOV_B${target.waveSize}`;
}

/** Whether the instruction is the copy of exec with which a divergent `if` begins. */
export function savesExec(target: AmdgpuTarget, { opcode, operands }: Instruction): boolean {
  return opcode === "COPY" && operands.length > 2 && isPhysical(operands[1], target.exec);
}

class Lowering {
  readonly registers: Registers;
  private readonly target: AmdgpuTarget;
  private readonly exec: Operand;
  private readonly execDef: Operand;
  private readers: Uint8Array | undefined;
  /** The masks, made since exec last changed, that have no bit for a lane that is off. */
  private readonly withinExec = new Set<number>();
  // The block that is being made, in the order of its parts.
  private prologue: Instruction[] = [];
  private body: Instruction[] = [];

  constructor(private readonly fn: AmdgpuFunction) {
    this.registers = new Registers(fn);
    this.target = amdgpu(fn);
    this.exec = physical(this.target.exec);
    this.execDef = physical(this.target.exec, RegisterFlag.Def);
  }

  block(block: Block): Block {
    const { instructions } = block;
    if (block.successors.length < 2 && !instructions.some(({ opcode }) => opcode.startsWith("SI_")))
      return block;
    this.prologue = [];
    this.body = [];
    this.withinExec.clear();
    const terminators = firstTerminator(this.target, block);
    instructions.forEach((each, at) => {
      if (isPhi(each)) this.prologue.push(each);
      else this.lower(each, at >= terminators);
    });
    return withInstructions(block, this.prologue.concat(this.body));
  }

  private lower(marker: Instruction, isTerminator: boolean): void {
    const { operands } = marker;
    switch (marker.opcode) {
      case "SI_IF":
        if (this.readersOf(operands[0]) === Readers.None) this.narrow(marker);
        else this.enterIf(marker);
        break;
      case "SI_ELSE":
        this.prologue.push(this.maskOperation(marker, "OR_SAVEEXEC", [operands[0], operands[1]]));
        this.body.push(
          this.maskOperation(marker, "XOR", [this.execDef, this.exec, useOf(operands[0])], "_term"),
          this.branch(marker, "S_CBRANCH_EXECZ", operands[2]),
        );
        break;
      case "SI_IF_BREAK": {
        const leaving = this.activePart(marker, operands[1]);
        this.body.push(this.maskOperation(marker, "OR", [operands[0], leaving, operands[2]]));
        break;
      }
      case "SI_LOOP":
        this.body.push(
          this.maskOperation(marker, "ANDN2", [this.execDef, this.exec, operands[0]], "_term"),
          this.branch(marker, "S_CBRANCH_EXECNZ", operands[1]),
        );
        break;
      case "SI_WATERFALL_LOOP":
        this.body.push(this.branch(marker, "S_CBRANCH_EXECNZ", operands[0]));
        break;
      case "SI_END_CF":
        this.resume(marker);
        break;
      default:
        this.body.push(isTerminator ? marker : this.follow(marker));
    }
  }

  /** An `if` whose mask is not used. If the block has saved exec itself, that copy is the mask. */
  private narrow(marker: Instruction): void {
    const [, condition, skip] = marker.operands;
    const { exec } = this.target;
    const at = this.body.findLastIndex(
      (each) => writes(each, exec) || (each.opcode === "COPY" && isPhysical(each.operands[1], exec)),
    );
    const save = at < 0 || writes(this.body[at], exec) ? undefined : this.body[at].operands[0];
    const isRead = ({ operands }: Instruction): boolean =>
      save !== undefined && operands.some((each) => isSameRegister(each, save));
    if (
      save?.kind === "virtual" &&
      !this.body.slice(at + 1).some((each) => !isDebug(each) && isRead(each)) &&
      !isSameRegister(condition, save)
    ) {
      this.body.splice(at, 1);
      this.enterIf(withOperands(marker, [save, condition, skip]), true);
      return;
    }
    this.body.push(
      this.maskOperation(marker, "AND", [this.execDef, this.exec, condition], "_term"),
      this.branch(marker, "S_CBRANCH_EXECZ", skip),
    );
  }

  /** A mask that only ends the `if` may hold the lanes that enter it too, which spares an instruction. */
  private enterIf(marker: Instruction, wantsAll = false): void {
    const [result, condition, skip] = marker.operands;
    const onlyEnds = wantsAll || this.readersOf(result) === Readers.Ends;
    const saved = onlyEnds ? result : defOf(this.newMask());
    const entering = this.newMask();
    // The claim to write exec keeps vector code from coming between the steps, which are folded later.
    const claim = physical(this.target.exec, RegisterFlag.Implicit | RegisterFlag.Def);
    this.body.push(
      derived(marker, "COPY", [saved, this.exec, claim]),
      this.maskOperation(marker, "AND", [defOf(entering), useOf(saved), condition]),
    );
    if (!onlyEnds)
      this.body.push(this.maskOperation(marker, "XOR", [result, virtual(entering), useOf(saved)]));
    this.body.push(
      this.maskOperation(marker, "MOV", [this.execDef, virtual(entering)], "_term"),
      this.branch(marker, "S_CBRANCH_EXECZ", skip),
    );
  }

  /** Lanes resume at the start of the block. The scalar code that makes their mask, if it is here, goes first. */
  private resume(marker: Instruction): void {
    const mask = marker.operands[0];
    const wanted = new Set(mask.kind === "virtual" ? [mask.register] : []);
    const makers = new Set<Instruction>();
    for (const each of this.body.toReversed()) {
      const named = each.operands.filter((operand) => operand.kind === "virtual");
      if (!named.some((operand) => isDef(operand) && wanted.has(operand.register))) continue;
      makers.add(each);
      for (const { register } of named) wanted.add(register);
    }
    for (const each of this.body) if (makers.has(each)) this.prologue.push(each);
    this.body = this.body.filter((each) => !makers.has(each));
    this.prologue.push(this.maskOperation(marker, "OR", [this.execDef, this.exec, mask]));
  }

  private activePart(origin: Instruction, mask: Operand): Operand {
    if (this.isWithinExec(mask)) return mask;
    const active = this.newMask();
    this.body.push(this.maskOperation(origin, "AND", [defOf(active), this.exec, mask]));
    return virtual(active);
  }

  /** Records which masks lie within exec, and drops an `and` of such a mask with exec. */
  private follow(instruction: Instruction): Instruction {
    const { opcode, operands } = instruction;
    if (isDebug(instruction)) return instruction;
    if (writes(instruction, this.target.exec)) this.withinExec.clear();
    else if (operands.length > 1 && operands[0].kind === "virtual" && this.staysWithinExec(instruction))
      this.withinExec.add(operands[0].register);
    if (!opcode.startsWith("S_AND_B") || isPhysical(operands[0], this.target.exec)) return instruction;
    const [result, left, right, scc] = operands;
    const other = isPhysical(left, this.target.exec) ? right : isPhysical(right, this.target.exec) && left;
    const isIdle =
      other && this.isWithinExec(other) && scc.kind === "physical" && scc.flags & RegisterFlag.Dead;
    return isIdle ? derived(instruction, "COPY", [result, other]) : instruction;
  }

  private staysWithinExec({ opcode, operands }: Instruction): boolean {
    switch (opcode) {
      case "COPY":
      case "S_ANDN2_B32":
      case "S_ANDN2_B64":
        return this.isWithinExec(operands[1]);
      case "S_AND_B32":
      case "S_AND_B64":
        return this.isWithinExec(operands[1]) || this.isWithinExec(operands[2]);
      case "S_OR_B32":
      case "S_OR_B64":
      case "S_XOR_B32":
      case "S_XOR_B64":
        return this.isWithinExec(operands[1]) && this.isWithinExec(operands[2]);
      default:
        return opcode.startsWith("V_CMP_");
    }
  }

  private isWithinExec(mask: Operand): boolean {
    if (mask.kind !== "virtual") return isPhysical(mask, this.target.exec);
    return !mask.part && this.withinExec.has(mask.register);
  }

  private readersOf(mask: Operand): number {
    this.readers ??= findReaders(this.fn);
    return mask.kind === "virtual" ? this.readers[mask.register] : Readers.Others;
  }

  private newMask(): number {
    return this.registers.add(this.target.registerClass(`sreg_${this.target.waveSize}`));
  }

  private maskOperation(origin: Instruction, name: string, explicit: Operand[], suffix = ""): Instruction {
    const { scc, waveSize } = this.target;
    const { opcode, operands } = buildInstruction(this.target, `S_${name}_B${waveSize}${suffix}`, explicit);
    return derived(
      origin,
      opcode,
      Array.from(operands, (each) => (isPhysical(each, scc) ? physical(scc, DEAD_DEF) : each)),
    );
  }

  private branch(origin: Instruction, opcode: string, destination: Operand): Instruction {
    return derived(origin, opcode, buildInstruction(this.target, opcode, [destination]).operands);
  }
}

function useOf(result: Operand): Operand {
  return result.kind === "virtual" ? virtual(result.register) : result;
}

function findReaders({ blocks, virtualRegisters }: AmdgpuFunction): Uint8Array {
  const found = new Uint8Array(virtualRegisters.length);
  for (const { instructions } of blocks) {
    for (const each of instructions) {
      if (isDebug(each)) continue;
      const kind = each.opcode === "SI_END_CF" ? Readers.Ends : Readers.Others;
      for (const operand of each.operands)
        if (operand.kind === "virtual" && !isDef(operand)) found[operand.register] |= kind;
    }
  }
  return found;
}
