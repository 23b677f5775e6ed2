/**
 * Writes frame code at one site, and does the scalar arithmetic that must leave a live SCC alone.
 *
 * SCC waits in a free SGPR if there is one. If not, it rides in bit 0 of a register that is known to
 * be even, such as the stack pointer: an add with carry puts it there, and a bit test brings it back.
 */
import {
  amdgpu,
  assemble,
  type AmdgpuFunction,
  type AmdgpuTarget,
  type Argument,
} from "@wavesmith/amdgpu-machine";
import { unsupported, type CompileError } from "@wavesmith/diagnostics";
import type { FrameAddress, Site } from "@wavesmith/frame-lowering";
import {
  locate,
  physical,
  RegisterFlag,
  type Instruction,
  type MemoryOperand,
  type StackObject,
  type StackOperand,
} from "@wavesmith/mir-core";
import { mapOperands, withInstructionFlags } from "@wavesmith/mir-core/internal";
import type { PhysicalRegister } from "@wavesmith/register-info";

/** The registers that may serve as temporaries where they are free, best first. */
export interface Temporaries {
  readonly sgprs: readonly PhysicalRegister[];
  /** SGPRs as wide as exec. */
  readonly masks: readonly PhysicalRegister[];
  readonly vgprs: readonly PhysicalRegister[];
  /** The VGPRs that may be borrowed, which asks less of them. */
  readonly borrowableVgprs: readonly PhysicalRegister[];
}

/** What code needs to know about the frame around it. */
export interface FrameView {
  readonly fn: AmdgpuFunction;
  readonly sgprBudget: number;
  readonly temporaries: Temporaries;
  /** A register that is even throughout the function, if there is one. */
  readonly evenRegister: PhysicalRegister | undefined;
  object(slot: StackOperand): StackObject;
  address(slot: StackOperand): FrameAddress;
}

const DEAD_DEF = RegisterFlag.Implicit | RegisterFlag.Def | RegisterFlag.Dead;

export class Emitter {
  readonly target: AmdgpuTarget;
  /** `InstructionFlag` bits for what is emitted. */
  flags = 0;
  /** Whether the code here has switched on lanes of its own accord. */
  widenedExec = false;

  constructor(
    readonly site: Site,
    readonly frame: FrameView,
  ) {
    this.target = amdgpu(frame.fn);
  }

  /** Emits an instruction. If it sets SCC, nothing reads that. */
  op(opcode: string, ...args: Argument[]): void {
    const built = assemble(this.target, opcode, args);
    const withDeadScc = mapOperands(built, (each) =>
      each.kind === "physical" && each.register === this.target.scc && each.flags & RegisterFlag.Def
        ? physical(each.register, DEAD_DEF)
        : each,
    );
    this.emit(withDeadScc);
  }

  /** Emits an instruction for the sake of the SCC that it sets. */
  setScc(opcode: string, ...args: Argument[]): void {
    this.emit(assemble(this.target, opcode, args));
  }

  access(opcode: string, args: readonly Argument[], memory: MemoryOperand): void {
    this.site.emit(assemble(this.target, opcode, args, [memory]));
  }

  get sccIsLive(): boolean {
    return this.site.isLive(this.target.scc);
  }

  freeSgpr(): PhysicalRegister | undefined {
    return this.site.findFree(this.frame.temporaries.sgprs);
  }

  freeMask(): PhysicalRegister | undefined {
    return this.site.findFree(this.frame.temporaries.masks);
  }

  /** Runs code that clobbers SCC, if that can be done with at most one free SGPR. Says whether it ran. */
  tryClobberingScc(clobber: () => void): boolean {
    if (!this.sccIsLive) {
      clobber();
      return true;
    }
    const keeper = this.freeSgpr();
    if (!keeper) return false;
    this.op("S_CSELECT_B32", keeper, 1, 0);
    this.site.holding(keeper, clobber);
    this.setScc("S_CMP_LG_U32", keeper, 0);
    return true;
  }

  /** Runs code that clobbers SCC and does not read the frame's even register. */
  clobberingScc(clobber: () => void): void {
    if (this.tryClobberingScc(clobber)) return;
    const carrier = this.frame.evenRegister;
    if (!carrier) throw this.noRegister("keep SCC in");
    this.op("S_ADDC_U32", carrier, carrier, 0);
    clobber();
    this.takeSccFrom(carrier, 0);
  }

  /** `result = even + amount`. The two registers may be the same. */
  add(result: PhysicalRegister, even: PhysicalRegister, amount: number): void {
    this.site.holding(result, () => {
      if (
        this.tryClobberingScc(() => {
          this.op("S_ADD_I32", result, even, amount);
        })
      )
        return;
      this.op("S_ADDC_U32", result, even, amount & ~1);
      this.takeSccFrom(result, amount & 1);
    });
  }

  /** Moves bit 0 of a register to SCC, and puts `bit` in its place. */
  takeSccFrom(carrier: PhysicalRegister, bit: number): void {
    this.setScc("S_BITCMP1_B32", carrier, 0);
    this.op(bit === 0 ? "S_BITSET0_B32" : "S_BITSET1_B32", carrier, 0, carrier);
  }

  noRegister(purpose: string): CompileError {
    return this.unsupported(
      `'${this.frame.fn.name}' has no register left here to ${purpose}`,
      "raise its register budget",
    );
  }

  unsupported(message: string, hint?: string): CompileError {
    const { block, index } = this.site;
    return unsupported({ message, location: locate(this.frame.fn, block.instructions.at(index)), hint });
  }

  private emit(instruction: Instruction): void {
    this.site.emit(withInstructionFlags(instruction, this.flags));
  }
}
