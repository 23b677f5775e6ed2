/** For each register class, the members that reveal how a field of that class is encoded. */
import { Accepts, Code } from "../../../../packages/amdgpu-machine/src/isa/format.ts";
import type { RawMachine } from "../reader.ts";

/** An operand as the prober takes it, and the code that it should be given. */
export interface Probe {
  readonly operand: string;
  readonly code: number;
}

export interface ClassSamples {
  readonly spelling: string;
  readonly dwords: number;
  readonly accepts: number;
  /** The first is the origin. Each of the others differs from those before it in as few bits as can be. */
  readonly probes: readonly Probe[];
  /** A member to print, which starts at the given index if the class has such a one. */
  at(index: number): string;
}

const NUMBERED = /^([vas])gpr(\d+)(_hi16$)?/;
const BANK_CODES: Readonly<Record<string, number>> = {
  v: Code.Vector,
  a: Code.Vector | Code.Accumulator,
  s: 0,
};
const UPPER_VGPR = Code.Vector | 128;
const INDICES = [0, 1, 2, 4, 8, 16, 32, 64, 128];
const PROBED_CODES = [
  ...Object.values(BANK_CODES).flatMap((bank) => INDICES.map((index) => bank | index)),
  Code.Vector | Code.HighHalf,
];

const NAMED_MEMBERS: readonly (readonly [RegExp, number])[] = [
  [/^vcc/, Accepts.Vcc],
  [/^m0/, Accepts.M0],
  [/^exec/, Accepts.Exec],
  [/^sgpr_null/, Accepts.Null],
  [/^src_shared_base/, Accepts.Special],
  [/^vgpr0_hi16/, Accepts.Half],
];

export class RegisterSamples {
  readonly #machine: RawMachine;
  readonly #byClass = new Map<number, ClassSamples>();

  constructor(machine: RawMachine) {
    this.#machine = machine;
  }

  of(number: number): ClassSamples {
    let samples = this.#byClass.get(number);
    if (!samples) this.#byClass.set(number, (samples = this.#sample(number)));
    return samples;
  }

  #sample(number: number): ClassSamples {
    const { members, bits, spelling } = this.#machine.classes[number];
    const names = members.map((member) => this.#machine.registers[member].name);
    const byCode = new Map<number, string>();
    names.forEach((name, index) => {
      const match: readonly (string | undefined)[] | null = NUMBERED.exec(name);
      if (!match || Number(match[2]) > Code.Index) return;
      const code = BANK_CODES[match[1] ?? ""] | Number(match[2]) | (match[3] ? Code.HighHalf : 0);
      if (!byCode.has(code)) byCode.set(code, `r${members[index]}`);
    });
    const probes = PROBED_CODES.flatMap((code) => {
      const operand = byCode.get(code);
      return operand === undefined ? [] : [{ operand, code }];
    });
    if (probes.length === 0) probes.push({ operand: `r${members[0]}`, code: 0 });
    const banks = [
      [BANK_CODES.s, Accepts.Sgpr],
      [BANK_CODES.v, Accepts.Vgpr],
      [BANK_CODES.a, Accepts.Agpr],
      [UPPER_VGPR, Accepts.UpperVgpr],
      [BANK_CODES.a, Accepts.UpperVgpr],
    ].filter(([code]) => byCode.has(code));
    const named = NAMED_MEMBERS.filter(([pattern]) => names.some((name) => pattern.test(name)));
    return {
      spelling,
      dwords: Math.ceil(bits / 32),
      accepts: [...banks, ...named].reduce((all, [, bit]) => all | bit, 0),
      probes,
      at: (index) => byCode.get(probes[0].code | index) ?? probes[0].operand,
    };
  }
}
