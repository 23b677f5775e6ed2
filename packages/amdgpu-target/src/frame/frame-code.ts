/** Joins the emitters into the code of one planned frame. */
import { amdgpu, dwordsAt, STACK_ALIGNMENT, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import type { FrameAddress, FrameCode, FrameLayout, Site } from "@wavesmith/frame-lowering";
import { readsValue, type Instruction, type StackOperand } from "@wavesmith/mir-core";
import { overlaps, type PhysicalRegister, type ReadonlyRegisterSet } from "@wavesmith/register-info";
import { alignUp } from "@wavesmith/mir-core/internal";
import { returnAddress } from "./conventions.ts";
import { Emitter, type FrameView, type Temporaries } from "./emitter.ts";
import { setUpScratch, type ScratchNeeds } from "./entry.ts";
import { enterFrame, leaveFrame } from "./pointer-code.ts";
import { bodyAddress, boundaryAddress, pointerShift, type Pointers } from "./pointers.ts";
import type { SavePlan } from "./save-plan.ts";
import { emitRestores, emitSaves } from "./saves.ts";
import { givesNoCode } from "./spill-lanes.ts";
import { lowerSpill } from "./spills.ts";
import { replaceStackOperands } from "./stack-operands.ts";
import { isWholeWavePseudo, lowerWholeWavePseudo, restoreCallerExec } from "./whole-wave.ts";

/** All that is decided about a frame before it is laid out. */
export interface FrameDecisions {
  readonly fn: AmdgpuFunction;
  readonly pointers: Pointers;
  /** `undefined` for an entry point. */
  readonly saves: SavePlan | undefined;
  readonly scratch: ScratchNeeds;
  readonly preserved: ReadonlyRegisterSet;
  readonly temporaries: Temporaries;
  readonly sgprBudget: number;
}

export class AmdgpuFrameCode implements FrameCode {
  private readonly boundary: FrameView;
  private readonly body: FrameView;
  private readonly laneVgprs: ReadonlySet<PhysicalRegister>;

  constructor(
    private readonly decisions: FrameDecisions,
    private readonly layout: FrameLayout,
  ) {
    const { fn, pointers, temporaries, sgprBudget, saves } = decisions;
    const shift = pointerShift(amdgpu(fn));
    const object: FrameView["object"] = (slot) => layout.object(slot);
    const shared = { fn, temporaries, sgprBudget, evenRegister: evenRegister(decisions), object };
    this.boundary = { ...shared, address: (slot) => boundaryAddress(pointers, object(slot).offset, shift) };
    this.body = { ...shared, address: (slot) => bodyAddress(pointers, layout, slot, shift) };
    this.laneVgprs = new Set(saves?.lanes.map(({ vgpr }) => vgpr));
  }

  prologue(site: Site): void {
    const { saves, scratch, pointers } = this.decisions;
    const out = new Emitter(site, this.boundary);
    setUpScratch(out, scratch);
    // A bottom function has no SP until it makes one; any other saves relative to its caller's.
    if (pointers.isBottom) enterFrame(out, pointers, this.layout);
    if (saves) emitSaves(out, saves);
    if (!pointers.isBottom) enterFrame(out, pointers, this.layout);
  }

  epilogue(site: Site, exit: Instruction): void {
    const { saves, pointers, preserved } = this.decisions;
    if (!saves || exit.opcode.startsWith("S_ENDPGM")) return;
    const out = new Emitter(site, this.boundary);
    restoreCallerExec(out, exit);
    requireUnsavedDestination(out, exit, saves);
    leaveFrame(out, pointers, this.layout);
    emitRestores(out, saves, exit, preserved);
  }

  address(slot: StackOperand): FrameAddress {
    return this.body.address(slot);
  }

  lowers(instruction: Instruction): boolean {
    return isWholeWavePseudo(instruction) || this.forgetsSavedLanes(instruction);
  }

  lower(site: Site, instruction: Instruction): void {
    if (this.forgetsSavedLanes(instruction) || instruction.opcode.startsWith("LIFETIME_")) return;
    const out = new Emitter(site, this.body);
    if (isWholeWavePseudo(instruction)) lowerWholeWavePseudo(out, instruction);
    else if (!lowerSpill(out, instruction)) replaceStackOperands(out, instruction);
  }

  adjustStack(site: Site, bytes: number): void {
    const out = new Emitter(site, this.body);
    const { sp } = this.decisions.pointers;
    const aligned = Math.sign(bytes) * alignUp(Math.abs(bytes), STACK_ALIGNMENT);
    out.add(sp, sp, aligned * 2 ** pointerShift(out.target));
  }

  /** Whether the instruction declares undefined a VGPR in whose spare lanes the prologue has saved SGPRs. */
  private forgetsSavedLanes(instruction: Instruction): boolean {
    if (this.laneVgprs.size === 0 || !givesNoCode(instruction)) return false;
    const [operand] = instruction.operands;
    return operand.kind === "physical" && this.laneVgprs.has(operand.register);
  }
}

function evenRegister({ fn, pointers, scratch }: FrameDecisions): PhysicalRegister | undefined {
  if (!pointers.isBottom || pointers.movesSp) return pointers.sp;
  return pointers.fp ?? (scratch.resource ? dwordsAt(amdgpu(fn), fn.info.scratchRSrcReg, 0) : undefined);
}

/** A tail call reads its destination after the epilogue, which must not restore another value there. */
function requireUnsavedDestination(out: Emitter, exit: Instruction, { saved }: SavePlan): void {
  const opcode = out.target.describe(exit.opcode);
  const destination = exit.operands.at(isWholeWavePseudo(exit) ? 1 : 0);
  if (!opcode.isCall || destination?.kind !== "physical" || !readsValue(destination)) return;
  if (saved.hasAny(destination.register) || overlaps(destination.register, returnAddress(out.target))) {
    throw out.unsupported(
      `this tail call's destination is in $${destination.register.name}, which the caller expects back`,
    );
  }
}
