/** Programs as LLVM IR. Many fit in one module, as their names differ and they share what is global. */
import { cpuOf, featuresOf } from "../kernels/gpus.ts";
import { Random } from "../testing/random.ts";
import { ARENA_BYTES, BLOCK, OWN_BYTES } from "./launch.ts";
import { Phis } from "./phis.ts";
import { reachable, type Block, type Program, type Routine } from "./program.ts";

const ARENA_WORDS = ARENA_BYTES / Uint32Array.BYTES_PER_ELEMENT;
const ARENA = `<${ARENA_WORDS} x i32>`;
const TARGET = /%target(\d+)/g;

const GLOBALS: readonly string[] = [
  `@lds = internal addrspace(3) global [${BLOCK} x [${ARENA_BYTES} x i8]] poison, align 16`,
  `@table = internal addrspace(4) constant [${ARENA_WORDS} x i32] [${Array.from(new Random(1).integers(ARENA_WORDS), (word) => `i32 ${word}`).join(", ")}], align 16`,
  "declare i32 @llvm.amdgcn.workitem.id.x()",
  "declare i32 @llvm.amdgcn.workgroup.id.x()",
];

interface Opening {
  /** The lines are written only if the function has this name in it. */
  readonly name: string;
  readonly isKernelOnly?: boolean;
  readonly lines: readonly string[];
}

/** What a function's entry defines. A row may use those before it. */
const OPENINGS: readonly Opening[] = [
  { name: "%lane", lines: ["%lane = call i32 @llvm.amdgcn.workitem.id.x()"] },
  { name: "%group", lines: ["%group = call i32 @llvm.amdgcn.workgroup.id.x()"] },
  { name: "%item", lines: [`%first = mul i32 %group, ${BLOCK}`, "%item = add i32 %first, %lane"] },
  {
    name: "%own",
    isKernelOnly: true,
    lines: [`%own = getelementptr inbounds [${OWN_BYTES} x i8], ptr addrspace(1) %out, i32 %item`],
  },
  { name: "%constant", lines: ["%constant = addrspacecast ptr addrspace(1) %in to ptr addrspace(4)"] },
  { name: "%start", lines: [`%start = load ${ARENA}, ptr addrspace(1) %own, align 16`] },
  {
    name: "%local",
    lines: [`%local = getelementptr inbounds [${ARENA_BYTES} x i8], ptr addrspace(3) @lds, i32 %lane`],
  },
  {
    name: "%private",
    lines: [
      `%private = alloca [${ARENA_WORDS} x i32], align 16, addrspace(5)`,
      `store ${ARENA} %start, ptr addrspace(5) %private, align 16`,
    ],
  },
];
const FILL_LOCAL = `store ${ARENA} %start, ptr addrspace(3) %local, align 16`;

function mentions(text: string, name: string): boolean {
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) {
    if (!/[\w.]/.test(text.charAt(at + name.length))) return true;
  }
  return false;
}

function targetsOf({ exit, targets }: Block): number[] {
  return [...exit.lines.join().matchAll(TARGET)].map((match) => targets[Number(match[1])]);
}

function blockLines({ blocks }: Routine, { replacements }: Program): Map<number, string[]> {
  const phis = new Phis(blocks, replacements, targetsOf);
  const lines = new Map<number, string[]>();
  for (const index of [...reachable(blocks)].sort((a, b) => a - b)) {
    const { statements, exit, targets } = blocks[index];
    const ending = exit.lines.map((line) =>
      line.replace(TARGET, (_, at: string) => `%b${targets[Number(at)]}`),
    );
    lines.set(
      index,
      [...statements.flatMap((statement) => statement.lines), ...ending].map((line) => phis.resolve(line)),
    );
  }
  for (const [block, line] of phis.lines()) lines.get(block)?.unshift(line);
  return lines;
}

/** `callees` is the text of the functions that a kernel calls, and is missing for any other function. */
function renderRoutine(routine: Routine, program: Program, callees?: string): string {
  const blocks = blockLines(routine, program);
  const code = [...blocks.values()].flat();
  const isAlloca = (line: string): boolean => line.includes(" = alloca ");
  const codeText = code.join("\n");
  let opening = callees !== undefined && mentions(codeText + callees, "%local") ? [FILL_LOCAL] : [];
  for (const { name, isKernelOnly, lines } of OPENINGS.toReversed()) {
    if (isKernelOnly && callees === undefined) continue;
    if (mentions(`${opening.join("\n")}\n${codeText}`, name)) opening = [...lines, ...opening];
  }
  const body = [...blocks].flatMap(([index, lines]) => [
    `b${index}:`,
    ...[
      ...(index === 0 ? [...code.filter(isAlloca), ...opening] : []),
      ...lines.filter((line) => !isAlloca(line)),
    ].map((line) => `  ${line}`),
  ]);
  if (mentions(codeText, "%never")) body.push("never:", "  unreachable");
  return `${routine.heading} #0 {\n${body.join("\n")}\n}\n\n`;
}

function renderProgram(program: Program): string {
  const [kernel, ...others] = program.routines.toReversed();
  const kernelCode = [...blockLines(kernel, program).values()].join("\n");
  let callees = "";
  for (const routine of others) {
    if (mentions(kernelCode + callees, routine.name)) callees = renderRoutine(routine, program) + callees;
  }
  return callees + renderRoutine(kernel, program, callees);
}

const rendered = new WeakMap<Program, string>();

export function render(programs: readonly Program[], cpu: string): string {
  for (const program of programs) if (!rendered.has(program)) rendered.set(program, renderProgram(program));
  const code = programs.map((program) => rendered.get(program)).join("");
  const globals = [...new Set([...GLOBALS, ...programs.flatMap(({ declarations }) => declarations)])];
  const features = featuresOf(cpu) && ` "target-features"="${featuresOf(cpu)}"`;
  return [
    'target triple = "amdgcn-amd-amdhsa"\n',
    ...globals.filter((line) => mentions(code, /@[\w.]+/.exec(line)?.[0] ?? "")),
    `\n${code}attributes #0 = { nounwind "target-cpu"="${cpuOf(cpu)}"${features} "amdgpu-flat-work-group-size"="1,256" }\n`,
  ].join("\n");
}
