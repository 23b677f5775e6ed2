/** Builds and runs the C++ programs, and says what they print. */
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { llvmFolder } from "../../testing/llvm.ts";

export interface RawRegister {
  readonly name: string;
  /** The numbers of its smallest pieces, from the low end. */
  readonly leaves: readonly number[];
}

export interface RawClass {
  readonly name: string;
  /** The name in LLVM's own case. */
  readonly spelling: string;
  readonly bits: number;
  readonly allocatable: boolean;
  readonly members: readonly number[];
}

export interface RawOperand {
  readonly type: number;
  readonly class: number;
  /** Whether `class` is a key of `RawSubtarget.modeClasses`. */
  readonly byMode: boolean;
  readonly tiedTo: number;
  readonly earlyClobber: boolean;
  readonly nameId?: number;
}

export interface RawOpcode {
  readonly name: string;
  readonly defCount: number;
  readonly flags: string;
  readonly targetFlags: string;
  readonly implicitDefs: readonly number[];
  readonly implicitUses: readonly number[];
  readonly operands: readonly RawOperand[];
  readonly related?: Readonly<Record<string, number | undefined>>;
}

interface Named {
  readonly name: string;
}

/** Lists are indexed by LLVM's numbers. Register 0 is no register. */
export interface RawMachine {
  readonly version: string;
  readonly features: readonly (Named & { readonly implies: readonly string[] })[];
  readonly cpus: readonly (Named & { readonly implies: readonly string[] })[];
  readonly registers: readonly RawRegister[];
  readonly parts: readonly (Named & {
    readonly offset: number;
    readonly bits: number;
    readonly mask: string;
  })[];
  readonly classes: readonly RawClass[];
  readonly masks: readonly (Named & { readonly preserved: readonly number[] })[];
  readonly opcodes: readonly RawOpcode[];
  readonly genericBanks: readonly Named[];
  readonly targetIndices: readonly Named[];
  readonly directOperandFlags: readonly Named[];
  readonly bitmaskOperandFlags: readonly Named[];
  readonly memoryFlags: readonly Named[];
}

export interface RawSubtarget {
  readonly features: readonly string[];
  readonly mode: number;
  readonly modeClasses: Readonly<Record<string, number>>;
  /** For each opcode, the one that encodes it: itself if it needs no other, -1 if there is none. */
  readonly encodings?: readonly number[];
  /** For each pseudo with an encoding, the opcode that a sample of it disassembles as, or -1. */
  readonly decodings?: Readonly<Record<number, number | undefined>>;
}

export interface RawFunction {
  readonly name: string;
  readonly reserved: readonly string[];
  readonly calleeSaved: readonly string[];
  readonly occupancyBySgprs?: readonly number[];
  readonly occupancyByVgprs?: readonly number[];
}

const SOURCES = fileURLToPath(new URL("../reader", import.meta.url));
const CACHE = fileURLToPath(new URL("../../../node_modules/.cache/read-tables", import.meta.url));
/** Each program's source files, the main one first, and the libraries that it needs. */
const PROGRAMS = {
  reader: {
    sources: ["read-tables.cpp", "amdgpu.h"],
    libraries: ["amdgpucodegen", "amdgpudisassembler", "riscvcodegen", "asmparser"],
  },
  prober: { sources: ["probe-encoder.cpp"], libraries: ["amdgpudesc", "amdgpudisassembler"] },
};
const OUTPUT_LIMIT = 1 << 29;

function run(program: string, args: readonly string[], input?: string): string {
  return execFileSync(program, args, { encoding: "utf8", maxBuffer: OUTPUT_LIMIT, input, stdio: "pipe" });
}

/** The path of a program, which is compiled if its source or LLVM has changed. */
function built(name: keyof typeof PROGRAMS): string {
  const { sources, libraries: components } = PROGRAMS[name];
  const llvm = llvmFolder();
  const config = (...args: string[]): string[] => run(join(llvm, "llvm-config"), args).trim().split(/\s+/);
  const hash = createHash("sha256").update(config("--version").join());
  for (const file of sources.toSorted()) hash.update(readFileSync(join(SOURCES, file)));
  const program = join(CACHE, hash.digest("hex"));
  if (existsSync(program)) return program;
  mkdirSync(CACHE, { recursive: true });
  const unfinished = `${program}.${process.pid}`;
  // The shared library hides the targets' own helpers, so the link is static.
  const libraries = [
    ...config("--link-static", "--ldflags", "--libs", ...components),
    "-lz",
    "-l:libzstd.so.1",
  ];
  const source = join(SOURCES, sources[0]);
  run(process.env.CXX ?? "g++", [
    ...config("--cxxflags"),
    "-w",
    source,
    "-o",
    unfinished,
    `-B${llvm}`,
    "-fuse-ld=lld",
    ...libraries,
  ]);
  renameSync(unfinished, program);
  return program;
}

export function readMachine(triple: string, cpu: string, features = ""): RawMachine {
  return JSON.parse(run(built("reader"), ["machine", triple, cpu, features])) as RawMachine;
}

/** Each subtarget is written `cpu:features`. */
export function readSubtargets(triple: string, subtargets: readonly string[]): RawSubtarget[] {
  return JSON.parse(run(built("reader"), ["subtargets", triple, ...subtargets])) as RawSubtarget[];
}

/** What LLVM works out for each function of a module of IR. */
export function readFunctions(triple: string, ir: string): RawFunction[] {
  return JSON.parse(run(built("reader"), ["functions", triple, "-"], ir)) as RawFunction[];
}

/** The encoder's answers to these requests, a line each. `probe-encoder.cpp` describes both. */
export function probeEncoder(triple: string, cpu: string, requests: readonly string[]): string[] {
  return run(built("prober"), [triple, cpu, ""], requests.join("\n")).split("\n");
}
