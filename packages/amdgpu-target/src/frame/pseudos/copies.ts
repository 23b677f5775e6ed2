/** Turns a COPY between physical registers into moves. */
import {
  amdgpu,
  assemble,
  dwordCount,
  dwordsAt,
  findDwords,
  implicitUse,
  keeps,
  packedMove,
  physicalAt,
  UNITS_PER_DWORD,
  type AmdgpuFunction,
  type AmdgpuTarget,
  type Argument,
  hasUnifiedAgprs,
} from "@wavesmith/amdgpu-machine";
import { invalid, unsupported } from "@wavesmith/diagnostics";
import { locate, physical, RegisterFlag, withOperands, type Instruction } from "@wavesmith/mir-core";
import { notKilled } from "@wavesmith/mir-core/internal";
import { indexInBank, overlaps, type PhysicalRegister } from "@wavesmith/register-info";

/** SDWA's selector for a low half; the next one is for a high half. */
const SDWA_LOW_HALF = 4;
const SDWA_KEEP_REST = 2;
/** The VGPRs that the short encoding of a 16-bit instruction can name. */
const SHORT_FORM_VGPRS = 128;

export function expandCopy(fn: AmdgpuFunction, copy: Instruction): Instruction[] {
  const target = amdgpu(fn);
  const [to, from] = [physicalAt(copy, 0), physicalAt(copy, 1)];
  const implicit = copy.operands
    .slice(2)
    .filter((each) => each.kind !== "physical" || !overlaps(each.register, target.exec));
  const isUndefined = (from.flags & RegisterFlag.Undef) !== 0;
  if (to.register === from.register && !isUndefined && implicit.length === 0) return [];
  // KILL gives no code, yet keeps the destination defined.
  if (to.register === from.register || isUndefined)
    return [withOperands(copy, [to, from, ...implicit], "KILL")];

  const moves = new Copier(fn, copy, target).moves(to.register, from.register);
  const last = moves[moves.length - 1];
  return moves.with(-1, withOperands(last, [...last.operands, ...implicit.map(notKilled)]));
}

export function hasWideMove(target: AmdgpuTarget): boolean {
  return target.hasOpcode("V_MOV_B64_e32");
}

class Copier {
  constructor(
    private readonly fn: AmdgpuFunction,
    private readonly copy: Instruction,
    private readonly target: AmdgpuTarget,
  ) {}

  moves(to: PhysicalRegister, from: PhysicalRegister): Instruction[] {
    const { scc, banks } = this.target;
    if (this.isVector(from) && !this.isVector(to)) {
      throw invalid({
        message: `$${from.name} cannot be copied to $${to.name}: its lanes may differ`,
        location: locate(this.fn, this.copy),
        hint: "use V_READFIRSTLANE_B32 if they do not",
      });
    }
    if (to === scc) return [this.op(dwordCount(from) === 1 ? "S_CMP_LG_U32" : "S_CMP_LG_U64", from, 0)];
    if (from === scc && to.bank === banks.sgpr)
      return [this.op(dwordCount(to) === 1 ? "S_CSELECT_B32" : "S_CSELECT_B64", to, 1, 0)];
    if (from === scc || dwordCount(to) !== dwordCount(from)) throw this.unsupported();
    return to.width === 1 || from.width === 1 ? this.moveHalf(to, from) : this.moveTuple(to, from);
  }

  private moveTuple(to: PhysicalRegister, from: PhysicalRegister): Instruction[] {
    const dwords = dwordCount(to);
    if (dwords === 1) return this.moveDword(to, from);
    const whole = dwords === 2 ? this.movePair(to, from) : undefined;
    if (whole) return [whole];

    const steps: Instruction[][] = [];
    for (let first = 0; first < dwords;) {
      const [toPair, fromPair] = [to, from].map((each) => findDwords(this.target, each, first, 2));
      const pair = first + 1 < dwords && toPair && fromPair ? this.movePair(toPair, fromPair) : undefined;
      const [head, ...tail] = pair
        ? [pair]
        : this.moveDword(dwordsAt(this.target, to, first), dwordsAt(this.target, from, first));
      // Reading the whole source as well excuses a part of it that was never written.
      steps.push([withOperands(head, [...head.operands, implicitUse(from)]), ...tail]);
      first += pair ? 2 : 1;
    }
    // If the tuples overlap, each part must be read before it is overwritten.
    return (to.unit > from.unit && overlaps(to, from) ? steps.reverse() : steps).flat();
  }

  /** One instruction for both dwords, if there is one. */
  private movePair(to: PhysicalRegister, from: PhysicalRegister): Instruction | undefined {
    const { target } = this;
    const fits = (opcode: string, sourceIndex: number): boolean => {
      const { operands } = target.describe(opcode);
      return operands[0].class?.has(to) === true && operands[sourceIndex].class?.has(from) === true;
    };
    if (fits("S_MOV_B64", 1)) return this.op("S_MOV_B64", to, from);
    if (hasWideMove(target) && fits("V_MOV_B64_e32", 1)) return this.op("V_MOV_B64_e32", to, from);
    return target.hasOpcode("V_PK_MOV_B32") && fits("V_PK_MOV_B32", 2)
      ? packedMove(target, to, [from, 0], [from, 1])
      : undefined;
  }

  private moveDword(to: PhysicalRegister, from: PhysicalRegister): Instruction[] {
    const { vgpr, agpr } = this.target.banks;
    if (to.bank === vgpr)
      return [this.op(from.bank === agpr ? "V_ACCVGPR_READ_B32_e64" : "V_MOV_B32_e32", to, from)];
    if (to.bank !== agpr) return [this.op("S_MOV_B32", to, from)];
    if (from.bank === vgpr) return [this.op("V_ACCVGPR_WRITE_B32_e64", to, from)];
    if (hasUnifiedAgprs(this.target))
      return [this.op(from.bank === agpr ? "V_ACCVGPR_MOV_B32" : "V_ACCVGPR_WRITE_B32_e64", to, from)];
    // gfx908 writes an AGPR only from a VGPR.
    const relay = this.fn.info.vgprForAGPRCopy;
    if (!relay) throw this.unsupported("name a free VGPR as the function's vgprForAGPRCopy");
    return [...this.moveDword(relay, from), ...this.moveDword(to, relay)];
  }

  private moveHalf(to: PhysicalRegister, from: PhysicalRegister): Instruction[] {
    const { target } = this;
    const [[toDword, toHalf], [fromDword, fromHalf]] = [this.halfOf(to), this.halfOf(from)];
    const isPlain = toHalf === 0 && fromHalf === 0;
    const { vgpr, agpr } = target.banks;
    if (to.bank !== vgpr || from.bank === agpr) {
      // Only a VGPR has two halves that hold values of their own.
      if (!isPlain) throw this.unsupported();
      return this.moveDword(toDword, fromDword);
    }
    if (target.has("real-true16")) {
      const isScalar = from.bank !== vgpr;
      if (isScalar && fromHalf === 1) throw this.unsupported();
      const result = to.width === 1 ? to : this.lowHalf(to);
      const source = isScalar ? fromDword : from.width === 1 ? from : this.lowHalf(from);
      const isShort =
        indexInBank(to) < SHORT_FORM_VGPRS && (isScalar || indexInBank(from) < SHORT_FORM_VGPRS);
      return [
        isShort
          ? this.op("V_MOV_B16_t16_e32", result, source)
          : this.op("V_MOV_B16_t16_e64", result, 0, source, 0),
      ];
    }
    if (!target.has("sdwa") || (from.bank !== vgpr && !target.has("sdwa-scalar"))) {
      if (!isPlain) throw this.unsupported();
      return this.moveDword(toDword, fromDword);
    }
    const rest = keeps(toDword, 0, RegisterFlag.Undef);
    return [
      this.op(
        "V_MOV_B32_sdwa",
        toDword,
        0,
        physical(fromDword),
        0,
        SDWA_LOW_HALF + toHalf,
        SDWA_KEEP_REST,
        SDWA_LOW_HALF + fromHalf,
        rest,
      ),
    ];
  }

  /** The dword that holds a register's start, and which half of it that is. */
  private halfOf(register: PhysicalRegister): [PhysicalRegister, number] {
    const half = (register.unit - register.bank.firstUnit) % UNITS_PER_DWORD;
    const dword = this.target.registers.registerAt(register.unit - half, UNITS_PER_DWORD);
    if (!dword) throw this.unsupported();
    return [dword, half];
  }

  private lowHalf({ name }: PhysicalRegister): PhysicalRegister {
    return this.target.register(`${name}_lo16`);
  }

  private isVector({ bank }: PhysicalRegister): boolean {
    return bank === this.target.banks.vgpr || bank === this.target.banks.agpr;
  }

  private op(opcode: string, ...args: Argument[]): Instruction {
    return assemble(this.target, opcode, args);
  }

  private unsupported(hint?: string): Error {
    const [to, from] = [0, 1].map((index) => physicalAt(this.copy, index).register.name);
    return unsupported({
      message: `${this.target.cpu} has no way to copy $${from} to $${to}`,
      location: locate(this.fn, this.copy),
      hint,
    });
  }
}
