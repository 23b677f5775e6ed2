/**
 * Checks that make a program report its own undefined behaviour, as a sanitizer's do. A check stores to an address that
 * tells its line, its reason and whether it failed. It adds no block, so phis stay as they are.
 */
import { elementOf, type Expansion, splat, TYPE, VALUE, widthOf, withElement } from "./ir-text.ts";

const REASONS = [
  "divides by zero or overflows a division",
  "reaches 'unreachable'",
  "assumes what is false",
  "uses an undefined address or condition",
  "accesses a null or misaligned address",
  "accesses memory outside an alloca",
  "loads a value that its type or its !range forbids",
] as const;
type Reason = (typeof REASONS)[number];

/** Far from every argument's buffer. Checks that pass store here, and those that fail store above. */
const REPORT_ADDRESS = 2 ** 46;

/** What the store of a check to this address tells; `undefined` if it is no check that failed. */
export function reportAt(address: number): string | undefined {
  const code = address - REPORT_ADDRESS;
  if (code <= 0 || code >= 2 ** 32) return undefined;
  return `line ${Math.floor(code / REASONS.length)} ${REASONS[code % REASONS.length]}`;
}

const UNDEFINED = String.raw`(?:undef|poison)\b`;
const POINTER = String.raw`ptr(?: addrspace\((\d+)\))?`;
const DIVISION = new RegExp(String.raw`^([su])(?:div|rem) (?:exact )?(${TYPE}) (${VALUE}), (${VALUE})`);
const ASSUMPTION = new RegExp(String.raw`@llvm\.assume\(i1 (?:noundef )?(${VALUE})`);
const UNDEFINED_USE = new RegExp(
  [
    String.raw`^(?:br i1|switch i\d+)`,
    String.raw`@llvm\.amdgcn\.[\w.]*buffer.*(?:<4 x i32>|addrspace\(8\))`,
    String.raw`@llvm\.mem(?:cpy|move|set).*\bptr\b[^,]*`,
  ]
    .map((use) => `${use} ${UNDEFINED}`)
    .join("|"),
);
const ACCESS = new RegExp(
  String.raw`^(?:(?:load|store) .*, |(?:atomicrmw|cmpxchg) (?:\w+ )*?)(${POINTER}) (${VALUE})(?:.*, align (\d+))?`,
);
const LOAD = new RegExp(String.raw`^load (?:volatile )?(i\d+|<\d+ x i\d+>), (${POINTER} ${VALUE})`);
const ALLOCA = /^alloca (.+?)(?:, (i\d+ [^,]+))?(?:, align \d+)?, addrspace\(5\)/;
const STEP = new RegExp(String.raw`^getelementptr .*?, ptr addrspace\(5\) (${VALUE})`);
const PRIVATE = "ptr addrspace(5)";
/** Those whose pointers are plain 64-bit addresses, of which 0 is never valid. */
const WIDE_SPACES = ["0", "1", "4"];

/** The bounds of an alloca, as the names of two pointers. */
export interface Extent {
  readonly start: string;
  readonly end: string;
}

/** Writes the checks of a module's instructions, which it must see in order. */
export class Checks {
  /** By the name of a pointer into an alloca. */
  readonly #extents = new Map<string, Extent>();
  readonly #ranges: ReadonlyMap<string, string>;

  constructor(ir: string) {
    const nodes = ir.matchAll(/^(!\d+) = !\{ *(i\d+ .*)\}/gm);
    this.#ranges = new Map(Array.from(nodes, ([, name, bounds]) => [name, bounds]));
  }

  startFunction(): void {
    this.#extents.clear();
  }

  /** Writes what goes before an instruction, which is given without its result's name. */
  before(out: Expansion, instruction: string): void {
    if (/^unreachable\b/.test(instruction)) report(out, "reaches 'unreachable'");
    if (UNDEFINED_USE.test(instruction)) report(out, "uses an undefined address or condition");
    const assumed = ASSUMPTION.exec(instruction)?.[1];
    if (assumed) report(out, "assumes what is false", out.op(`xor i1 ${assumed}, true`));
    checkDivision(out, instruction);
    this.#checkAddress(out, instruction);
    this.#checkLoaded(out, instruction);
  }

  /** Follows pointers into allocas. Gives the extent of one that the instruction makes. */
  after(out: Expansion, result: string, instruction: string): Extent | undefined {
    const base = this.#extents.get(STEP.exec(instruction)?.[1] ?? "");
    if (base) this.#extents.set(result, base);
    const alloca = ALLOCA.exec(instruction);
    if (!alloca) return undefined;
    const end = out.op(`getelementptr ${alloca[1]}, ${PRIVATE} ${result}, ${alloca.at(2) ?? "i32 1"}`);
    const extent = { start: result, end };
    this.#extents.set(result, extent);
    return extent;
  }

  #checkAddress(out: Expansion, instruction: string): void {
    const access = ACCESS.exec(instruction);
    if (!access) return;
    const [, type, , pointer] = access;
    const extent = this.#extents.get(pointer);
    if (pointer === "undef" || pointer === "poison") report(out, "uses an undefined address or condition");
    else if (extent) {
      const sides = [
        `ult ${PRIVATE} ${pointer}, ${extent.start}`,
        `uge ${PRIVATE} ${pointer}, ${extent.end}`,
      ];
      const outside = sides.map((side) => out.op(`icmp ${side}`));
      report(out, "accesses memory outside an alloca", out.either("i1", outside));
    } else if (WIDE_SPACES.includes(access.at(2) ?? "0")) {
      const address = out.op(`ptrtoint ${type} ${pointer} to i64`);
      const excess = out.op(`urem i64 ${address}, ${access.at(4) ?? 1}`);
      const faults = [out.op(`icmp eq i64 ${address}, 0`), out.op(`icmp ne i64 ${excess}, 0`)];
      report(out, "accesses a null or misaligned address", out.either("i1", faults));
    }
  }

  #checkLoaded(out: Expansion, instruction: string): void {
    const load = LOAD.exec(instruction);
    if (!load) return;
    const [, type, pointer] = load;
    const reason = "loads a value that its type or its !range forbids";
    const bits = widthOf(type) * Number(/^<(\d+)/.exec(type)?.[1] ?? 1);
    if (bits % 8 !== 0) {
      const bytes = `i${8 * Math.ceil(bits / 8)}`;
      const padding = out.op(`lshr ${bytes} ${out.op(`load ${bytes}, ${pointer}, align 1`)}, ${bits}`);
      report(out, reason, out.op(`icmp ne ${bytes} ${padding}, 0`));
    }
    const bounds = this.#ranges.get(/!range (!\d+)/.exec(instruction)?.[1] ?? "")?.match(/(?<= )-?\d+/g);
    if (!bounds) return;
    // Were it not volatile, it could be merged with the load that has the promise.
    const value = out.op(`load volatile ${type}, ${pointer}, align 1`);
    const inside = [];
    for (let at = 0; at < bounds.length; at += 2) {
      const [first, end] = [splat(type, bounds[at]), splat(type, bounds[at + 1])];
      const [offset, size] = [value, end].map((each) => out.op(`sub ${type} ${each}, ${first}`));
      inside.push(out.op(`icmp ult ${type} ${offset}, ${size}`));
    }
    const outside = out.op(`icmp eq ${withElement(type, "i1")} ${out.either(type, inside)}, zeroinitializer`);
    report(out, reason, anyOf(out, type, outside));
  }
}

function anyOf(out: Expansion, type: string, conditions: string): string {
  return type === elementOf(type)
    ? conditions
    : out.op(`call i1 @llvm.vector.reduce.or(${withElement(type, "i1")} ${conditions})`);
}

function report(out: Expansion, reason: Reason, condition = "true"): void {
  const failed = REPORT_ADDRESS + out.lineNumber * REASONS.length + REASONS.indexOf(reason);
  const address = out.op(`select i1 ${condition}, i64 ${failed}, i64 ${REPORT_ADDRESS}`);
  const pointer = out.op(`inttoptr i64 ${address} to ptr addrspace(1)`);
  out.lines.push(`store volatile i8 0, ptr addrspace(1) ${pointer}`);
}

function checkDivision(out: Expansion, instruction: string): void {
  const division = DIVISION.exec(instruction);
  if (!division) return;
  const [, sign, type, dividend, divisor] = division;
  const is = (value: string, wanted: bigint): string =>
    out.op(`icmp eq ${type} ${value}, ${splat(type, String(wanted))}`);
  const faults = [is(divisor, 0n)];
  if (sign === "s") {
    const least = -(1n << BigInt(widthOf(type) - 1));
    faults.push(out.op(`and ${withElement(type, "i1")} ${is(dividend, least)}, ${is(divisor, -1n)}`));
  }
  report(out, "divides by zero or overflows a division", anyOf(out, type, out.either(type, faults)));
}
