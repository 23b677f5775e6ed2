/** Inputs of any size, which show how time and memory grow. */
import { Random } from "../../testing/random.ts";
import type { Cpu } from "../cpus.ts";
import type { Stage } from "../results.ts";

export interface Shape {
  readonly name: string;
  readonly description: string;
  readonly stage: Stage;
  readonly cpu: Cpu;
  /** The smaller of the two that are measured. */
  readonly size: number;
  write(size: number): string;
}

export const SHAPES: readonly Shape[] = [
  {
    name: "straight",
    description: "Instructions in one block",
    stage: "allocate",
    cpu: "gfx942",
    size: 50_000,
    write: (size) => underPressure(size, false),
  },
  {
    name: "loopy",
    description: "Instructions in loops of 100",
    stage: "allocate",
    cpu: "gfx942",
    size: 50_000,
    write: (size) => underPressure(size, true),
  },
  { name: "blocks", description: "Blocks", stage: "compile", cpu: "gfx1200", size: 5_000, write: manyBlocks },
  {
    name: "idle",
    description: "Values live across as many divergent branches",
    stage: "compile",
    cpu: "gfx1200",
    size: 400,
    write: (size) => idleValues(size, "%id"),
  },
  {
    name: "idle-uniform",
    description: "Values live across as many uniform branches",
    stage: "compile",
    cpu: "gfx1200",
    size: 400,
    write: (size) => idleValues(size, "%limit"),
  },
  {
    name: "functions",
    description: "Functions",
    stage: "compile",
    cpu: "gfx1200",
    size: 1_000,
    write: manyFunctions,
  },
];

/** Live throughout, against a budget of 64 VGPRs and 64 AGPRs. */
const VECTORS = 80;
const SCALARS = 120;
const RUN_LENGTH = 100;
const PERCENT = 100;
const SCALAR_PERCENT = 25;
const SCALAR_OPERAND_PERCENT = 30;

const MIR_HEADER = `--- |
  define amdgpu_kernel void @k() #0 { ret void }
  attributes #0 = { "amdgpu-flat-work-group-size"="1,1024" }
...
---
name: k
tracksRegLiveness: true
machineFunctionInfo: { isEntryFunction: true, stackPtrOffsetReg: '$sgpr32', sgprForEXECCopy: '$sgpr100_sgpr101' }
body: |
  bb.0:
    liveins: $vgpr0, $sgpr0`;

function numbers(count: number, first = 0): number[] {
  return Array.from({ length: count }, (_, index) => first + index);
}

/** In one block each result is a new register. In loops, registers are written again. */
function underPressure(instructions: number, hasLoops: boolean): string {
  const random = new Random(1);
  const pick = (values: readonly number[]): number => values[random.below(values.length)];
  const [vectors, scalars] = [numbers(VECTORS), numbers(SCALARS, VECTORS)];
  let unused = VECTORS + SCALARS;
  const step = (): string => {
    const bank = random.below(PERCENT) < SCALAR_PERCENT ? scalars : vectors;
    const at = random.below(bank.length);
    const isScalarOperand = bank === scalars || random.below(PERCENT) < SCALAR_OPERAND_PERCENT;
    const operands = `%${pick(isScalarOperand ? scalars : vectors)}, %${bank[at]}`;
    if (!hasLoops) bank[at] = unused++;
    return bank === scalars
      ? `%${bank[at]}:sgpr_32 = S_MUL_I32 ${operands}`
      : `%${bank[at]}:vgpr_32 = V_ADD_U32_e32 ${operands}, implicit $exec`;
  };
  const start = [
    ...vectors.map((value) => `%${value}:vgpr_32 = V_ADD_U32_e32 ${value}, $vgpr0, implicit $exec`),
    ...scalars.map((value) => `%${value}:sgpr_32 = S_MUL_I32 ${value}, $sgpr0`),
  ];
  const runs = numbers(Math.ceil(instructions / RUN_LENGTH), 1).map((block) => {
    const code = Array.from({ length: RUN_LENGTH }, step);
    if (!hasLoops) return code;
    const test = `S_CMP_EQ_U32 %${pick(scalars)}, 0, implicit-def $scc`;
    return [`bb.${block}:`, ...code, test, `S_CBRANCH_SCC1 %bb.${block}, implicit $scc`];
  });
  const uses = [...vectors, ...scalars].map((value) => `S_NOP 0, implicit %${value}`);
  const lines = [start, ...runs, hasLoops ? [`bb.${runs.length + 1}:`] : [], uses, ["S_ENDPGM 0"]].flat();
  const body = lines.map((line) => (line.startsWith("bb.") ? `  ${line}` : `    ${line}`));
  return `${MIR_HEADER}\n${body.join("\n")}\n...\n`;
}

/** A chain of divergent `if`s, of two blocks each, with a phi at each join. */
function manyBlocks(blocks: number): string {
  const count = Math.ceil(blocks / 2);
  const steps = numbers(count).map(
    (n) => `  %c${n} = icmp ugt i32 %x${n}, ${n}
  br i1 %c${n}, label %then${n}, label %join${n + 1}
then${n}:
  %y${n} = load volatile i32, ptr addrspace(1) %p
  %z${n} = xor i32 %y${n}, %x${n}
  br label %join${n + 1}
join${n + 1}:
  %x${n + 1} = phi i32 [ %x${n}, %join${n} ], [ %z${n}, %then${n} ]
`,
  );
  return `define amdgpu_kernel void @k(ptr addrspace(1) %p) {
join0:
  %x0 = call i32 @llvm.amdgcn.workitem.id.x()
${steps.join("")}  store i32 %x${count}, ptr addrspace(1) %p
  ret void
}
declare i32 @llvm.amdgcn.workitem.id.x()
`;
}

/** Values that are loaded first and stored last, with an `if` on `tested` between for each of them. */
function idleValues(count: number, tested: string): string {
  const lines = (write: (n: number) => string): string => numbers(count).map(write).join("\n");
  const branch = (n: number): string => `  %c${n} = icmp ugt i32 ${tested}, ${n}
  br i1 %c${n}, label %then${n}, label %join${n}
then${n}:
  store volatile i32 ${n}, ptr addrspace(1) %own
  br label %join${n}
join${n}:`;
  return `define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %limit) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %id
${lines((n) => `  %v${n} = load volatile i32, ptr addrspace(1) %own`)}
${lines(branch)}
${lines((n) => `  store volatile i32 %v${n}, ptr addrspace(1) %own`)}
  ret void
}
declare i32 @llvm.amdgcn.workitem.id.x()
`;
}

/** Each calls the one before it. */
function manyFunctions(count: number): string {
  const functions = numbers(count).map(
    (n) => `define i32 @f${n}(i32 %x) {
  %y = ${n === 0 ? "mul i32 %x, %x" : `call i32 @f${n - 1}(i32 %x)`}
  %z = xor i32 %y, %x
  ret i32 %z
}
`,
  );
  return functions.join("");
}
