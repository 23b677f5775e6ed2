/**
 * Runs one block of MIR on concrete values in every lane. It knows the instructions that frame code
 * is made of, and what the pseudos before it mean, so a function can be run before and after.
 *
 * `S_NOP` stands for the program: it records the registers that it reads and scrambles those that it
 * writes. A call scrambles what its mask allows, and the stack above SP.
 */
import { amdgpu } from "@wavesmith/amdgpu-machine";
import { isDef, isImplicit } from "@wavesmith/mir-core";

/** Where the stack starts for a callable function, in a lane's bytes: aligned to 16, and to no more. */
export const INCOMING_SP = 0x1030;

const scramble = (...seeds) =>
  seeds.reduce((hash, seed) => Math.imul(hash ^ (hash >>> 15) ^ seed, 0x9e3779b1), 17) >>> 0;
const dwordUnits = ({ unit, width }) =>
  Array.from({ length: Math.ceil(width / 2) }, (_, index) => unit + 2 * index);

export class Wave {
  /** What each `S_NOP` saw. */
  trace = [];
  stores = [];
  #scalars = new Map();
  #vectors = new Map();
  #memory = new Map();
  #events = 0;
  #active;
  #sccFromProgram;

  /** `scc` is what the program sets SCC to, and `addressOf` gives the address of a stack operand. */
  constructor(fn, { exec, scc = 0, addressOf = undefined }) {
    this.fn = fn;
    this.target = amdgpu(fn);
    this.addressOf = addressOf;
    this.#sccFromProgram = scc;
    this.scale = this.target.usesFlatScratch ? 1 : this.target.waveSize;
    this.lanes = Array.from({ length: this.target.waveSize }, (_, lane) => lane);
    this.write(this.target.exec, exec);
    this.write(this.target.scc, scc);
    this.write(this.target.sgpr(32), INCOMING_SP * this.scale);
    // The hardware's scratch address and wave offset are aligned.
    for (const name of ["privateSegmentBuffer", "privateSegmentWaveByteOffset"]) {
      const given = fn.info.argumentInfo[name]?.reg;
      if (given && fn.info.isEntryFunction) this.write(given, 0x4000);
    }
  }

  run() {
    for (const instruction of this.fn.blocks[0].instructions) this.#step(instruction);
    return this;
  }

  get active() {
    const exec = this.read(this.target.exec);
    if (this.#active?.exec !== exec)
      this.#active = { exec, lanes: this.lanes.filter((lane) => (exec >> BigInt(lane)) & 1n) };
    return this.#active.lanes;
  }

  /** The first unit of each VGPR and AGPR that has been read or written. */
  get touched() {
    return [...this.#vectors.keys()];
  }

  isVector({ bank }) {
    return bank === this.target.banks.vgpr || bank === this.target.banks.agpr;
  }

  read(register, lane = 0) {
    const dwords = dwordUnits(register).map((unit) =>
      this.isVector(register) ? this.vector(unit)[lane] : (this.#scalars.get(unit) ?? scramble(unit)),
    );
    return dwords.reduceRight((value, dword) => (value << 32n) | BigInt(dword), 0n);
  }

  write(register, value, lane = 0) {
    dwordUnits(register).forEach((unit, index) => {
      const dword = Number(BigInt.asUintN(32, BigInt(value) >> BigInt(32 * index)));
      if (this.isVector(register)) this.vector(unit)[lane] = dword;
      else this.#scalars.set(unit, dword);
    });
  }

  vector(unit) {
    if (!this.#vectors.has(unit))
      this.#vectors.set(
        unit,
        this.lanes.map((lane) => scramble(unit, lane + 1)),
      );
    return this.#vectors.get(unit);
  }

  #value(operand, lane = 0) {
    if (operand.kind === "stack") return BigInt(this.addressOf(operand));
    if (operand.kind === "external") return 0n;
    return operand.kind === "immediate" ? BigInt(operand.value) : this.read(operand.register, lane);
  }

  #step(instruction) {
    const { opcode, operands } = instruction;
    if (/^(SI_RETURN|SI_TCRETURN|S_SETPC|S_ENDPGM|ADJCALL|IMPLICIT_DEF|KILL|S_SETREG)/.test(opcode)) return;
    if (opcode === "S_NOP") return this.#program(operands);
    if (opcode === "SI_CALL") return this.#call(operands);
    if (/^(SI_SPILL_S32_TO_VGPR|V_WRITELANE)/.test(opcode))
      return this.write(operands[0].register, this.#value(operands[1]), operands[2].value);
    if (/^(SI_RESTORE_S32|V_READLANE)/.test(opcode))
      return this.write(operands[0].register, this.#value(operands[1], operands[2].value));
    if (opcode.startsWith("SI_SPILL_")) return this.#spill(instruction);
    if (/^(BUFFER|SCRATCH)_/.test(opcode)) return this.#access(instruction);
    return opcode.startsWith("V_") ? this.#vectorOp(instruction) : this.#scalarOp(instruction);
  }

  #program(operands) {
    const registers = operands.filter((each) => each.kind === "physical" && isImplicit(each));
    const lanesOf = (register) =>
      !this.isVector(register)
        ? [0]
        : this.fn.info.wwmReservedRegs.includes(register) && operands[0].value === 1
          ? this.lanes
          : this.active;
    const seen = registers
      .filter((each) => !isDef(each))
      .map(({ register }) => [register.name, this.#describe(register, lanesOf(register))]);
    this.trace.push({ exec: this.read(this.target.exec), ...Object.fromEntries(seen) });
    this.#events++;
    for (const { register } of registers.filter(isDef)) this.#scramble(register, lanesOf(register));
  }

  #describe(register, lanes) {
    if (!this.isVector(register)) return this.read(register);
    return dwordUnits(register)
      .map((unit) => lanes.map((lane) => this.vector(unit)[lane]))
      .join();
  }

  #scramble(register, lanes) {
    if (this.isVector(register)) {
      for (const unit of dwordUnits(register))
        for (const lane of lanes) this.vector(unit)[lane] = scramble(unit, lane, this.#events);
      return;
    }
    const value = dwordUnits(register).reduce(
      (all, unit) => (all << 32n) | BigInt(scramble(unit, this.#events)),
      0n,
    );
    if (register === this.target.scc) this.write(register, this.#sccFromProgram);
    else this.write(register, value);
  }

  #call(operands) {
    const { preserved } = operands.find((each) => each.kind === "register-mask").mask;
    const { target } = this;
    const sp = Number(this.read(target.sgpr(32))) / this.scale;
    if (sp % 16 !== 0) throw new Error(`SP is ${sp} at a call`);
    this.#events++;
    this.#scramble(operands[0].register, [0]);
    this.#scramble(target.scc, [0]);
    for (let index = 0; index < 100; index++) {
      const isKept = index === 32 || index === 33 || (index < 4 && !target.usesFlatScratch);
      if (!isKept && !preserved.hasAll(target.sgpr(index))) this.#scramble(target.sgpr(index), [0]);
      if (!preserved.hasAll(target.vgpr(index))) this.#scramble(target.vgpr(index), this.active);
    }
    for (const key of this.#memory.keys()) if (Number(key.split(" ")[0]) >= sp) this.#memory.delete(key);
  }

  #transfer(data, lane, address) {
    const { register } = data;
    const keys = dwordUnits(register).map((_, index) => `${address + 4 * index} ${lane}`);
    if (isDef(data)) {
      const dwordAt = (key, index) => this.#memory.get(key) ?? scramble(address + 4 * index, 99);
      this.write(
        register,
        keys.reduceRight((value, key, index) => (value << 32n) | BigInt(dwordAt(key, index)), 0n),
        lane,
      );
      return;
    }
    const value = this.read(register, lane);
    keys.forEach((key, index) =>
      this.#memory.set(key, Number(BigInt.asUintN(32, value >> BigInt(32 * index)))),
    );
    this.stores.push(address, address + 4 * keys.length - 1);
  }

  #spill({ opcode, operands: [data, slot, , offset] }) {
    if (/_S\d/.test(opcode)) return this.#transfer(data, `scalar ${slot.object}`, 0);
    for (const lane of opcode.includes("WWM") ? this.lanes : this.active)
      this.#transfer(data, lane, this.addressOf(slot) + offset.value);
  }

  #access({ opcode, operands }) {
    const description = this.target.describe(opcode);
    const part = (name, lane) =>
      description.operandIndex(name) < 0
        ? 0
        : Number(this.#value(operands[description.operandIndex(name)], lane));
    const { processor, usesFlatScratch } = this.target;
    const { flatOffsetBits, hasNegativeScratchOffsets } = processor.addressing;
    const reach = usesFlatScratch ? 2 ** (flatOffsetBits - 1) : 4096;
    if (
      part("offset") >= reach ||
      part("offset") < (usesFlatScratch && hasNegativeScratchOffsets ? -reach : 0)
    )
      throw new Error(`${opcode} has offset ${part("offset")}`);
    for (const lane of this.active) {
      this.#transfer(
        operands[0],
        lane,
        part("vaddr", lane) + part("saddr") + part("soffset") / this.scale + part("offset"),
      );
    }
  }

  #vectorOp({ opcode, operands }) {
    const description = this.target.describe(opcode);
    const operation = VECTOR.find(([pattern]) => pattern.test(opcode))?.[1];
    if (!operation) throw new Error(`cannot run ${opcode}`);
    const sources = ["src0", "src1", "src2"]
      .map((name) => operands[description.operandIndex(name)])
      .filter(Boolean);
    const results = this.active.map((lane) => [
      operation(...sources.map((each) => this.#value(each, lane))),
      lane,
    ]);
    for (const [value, lane] of results) this.write(operands[0].register, value, lane);
    if (opcode.startsWith("V_ADD_CO")) this.write(this.target.vcc, 0);
  }

  #scalarOp({ opcode, operands }) {
    const { exec, scc } = this.target;
    const { defCount, operands: explicit } = this.target.describe(opcode);
    const bits = /64$/.test(opcode) || (/WWM|WHOLE_WAVE/.test(opcode) && this.lanes.length === 64) ? 64 : 32;
    const [a, b] = operands
      .slice(defCount, explicit.length)
      .map((each) => BigInt.asUintN(bits, this.#value(each)));
    const all = BigInt.asUintN(bits, -1n);
    const carry = this.read(scc);
    const result = (value, flag = undefined) => {
      this.write(operands[0].register, value);
      if (flag !== undefined) this.write(scc, Number(flag));
    };
    const logical = (value) => result(value, (value & all) !== 0n);
    const saveExec = (value) => {
      result(this.read(exec), value !== 0n);
      this.write(exec, value);
    };
    const sign = (value) => BigInt.asIntN(32, value);
    switch (opcode.replace(/_[BU](32|64)$/, "")) {
      case "S_MOV":
      case "EXIT_STRICT_WWM":
        return result(a);
      case "SI_WHOLE_WAVE_FUNC_RETURN":
        return this.write(exec, a);
      case "S_NOT":
        return logical(~a);
      case "S_AND":
        return logical(a & b);
      case "S_OR":
        return logical(a | b);
      case "S_LSHR":
        return logical(a >> b);
      case "S_OR_SAVEEXEC":
      case "ENTER_STRICT_WWM":
      case "SI_WHOLE_WAVE_FUNC_SETUP":
        return saveExec(all);
      case "S_XOR_SAVEEXEC":
        return saveExec(a ^ this.read(exec));
      case "S_ADD_I32":
        return result(a + b, sign(a) + sign(b) !== sign(a + b));
      case "S_ADD":
        return result(a + b, a + b > all);
      case "S_ADDC":
        return result(a + b + carry, a + b + carry > all);
      case "S_CSELECT":
        return result(carry ? a : b);
      case "S_CMP_LG":
        return this.write(scc, Number(a !== b));
      case "S_BITCMP1":
        return this.write(scc, (a >> b) & 1n);
      case "S_BITSET0":
        return result(b & ~(1n << a));
      case "S_BITSET1":
        return result(b | (1n << a));
      default:
        throw new Error(`cannot run ${opcode}`);
    }
  }
}

const VECTOR = [
  [/^V_(MOV_B(32|64)_e|ACCVGPR|PK_MOV)/, (a) => a],
  [/^V_ADD_(CO_)?U32/, (a, b) => a + b],
  [/^V_OR_B32/, (a, b) => a | b],
  [/^V_LSHRREV_B32/, (a, b) => b >> a],
  [/^V_MAD_U32_U24/, (a, b, c) => (a & 0xffffffn) * (b & 0xffffffn) + c],
];
