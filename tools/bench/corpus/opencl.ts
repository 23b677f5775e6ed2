/**
 * From a program's sources to optimized LLVM IR, linked with the device library and ready for llc.
 * The result derives from other people's code, so it is never committed.
 */
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { isaVersion, targetFor, TRIPLE, type Cpu } from "../cpus.ts";
import { Failure, llvm, run } from "../process.ts";
import { filesUnder, unpackedPackage } from "./packages.ts";
import { PROGRAMS, type Program } from "./opencl-programs.ts";

const DEVICE_PACKAGE = "rocm-device-libs";
/** Each may call the later ones. */
const DEVICE_LIBRARIES = ["opencl.bc", "ocml.bc", "ockl.bc"];
const ABI_VERSION = 600;
const DEFAULT_LEVEL = "O2";

const DEFINITION = /^define ([^@\n]*)@([\w.$]+)\(.*\{$/gm;
const UNDEFINED_SYMBOL = /^declare [^@\n]*@(?!llvm\.)([\w.$]+)|^@([\w.$]+) = external /m;
/** Linking leaves thousands of copies of one entry in these lists. */
const REPEATED_LIST = /^(!(?:llvm\.ident|opencl\.ocl\.version) = !\{!\d+).*/gm;

export function openclPrograms(cpu: Cpu): string[] {
  return PROGRAMS.filter(({ skipCpus }) => !skipCpus?.includes(cpu)).map(({ name }) => name);
}

export function buildOpencl(name: string, cpu: Cpu, packages: string): string {
  const [program] = PROGRAMS.filter((each) => each.name === name);
  const linked = defineControls(frontEnd(program, cpu, packages), cpu);
  const { ir, exported } = chooseExports(linked, program);
  const passes = `-passes=internalize,globaldce,default<${program.opt ?? DEFAULT_LEVEL}>`;
  const optimized = run(
    [llvm("opt"), "-S", `-mcpu=${cpu}`, passes, `-internalize-public-api-list=${exported.join(",")}`],
    { input: ir.replace(REPEATED_LIST, "$1}") },
  );
  const lacking = UNDEFINED_SYMBOL.exec(optimized);
  if (lacking) throw new Failure(`${program.name} leaves a symbol undefined: ${lacking[0]}`);
  return optimized;
}

/** Unoptimized IR, with the functions of the device library that it uses. */
function frontEnd(program: Program, cpu: Cpu, packages: string): string {
  const { sources, opt = DEFAULT_LEVEL, flags = [], drop = "" } = program;
  const cwd = join(unpackedPackage(program.package, packages), program.dir);
  if (sources[0].endsWith(".bc")) return run([llvm("llvm-dis"), sources[0], "-o", "-"], { cwd });
  const target = ["-x", "cl", "-target", TRIPLE, `-mcpu=${cpu}`, `-${opt}`, "-nogpulib"];
  const options = ["-Xclang", "-disable-llvm-passes", "-w", "-I.", ...flags, ...libraryFlags(packages)];
  const unit = sources.map((source) => readSource(cwd, source)).join("\n");
  return run([llvm("clang"), ...target, ...options, "-emit-llvm", "-S", "-o", "-", "-"], {
    cwd,
    input: unit.replaceAll(drop, ""),
  });
}

function libraryFlags(packages: string): string[] {
  const folder = unpackedPackage(DEVICE_PACKAGE, packages);
  const files = filesUnder(folder);
  return DEVICE_LIBRARIES.flatMap((name) => {
    const file = files.find((each) => basename(each) === name);
    if (file === undefined) throw new Failure(`${DEVICE_PACKAGE} has no ${name}`);
    return ["-Xclang", "-mlink-builtin-bitcode", "-Xclang", join(folder, file)];
  });
}

function readSource(folder: string, source: string): string {
  const [file, ...rest] = source.split("#");
  const marker = rest.join("#");
  const strings = readFileSync(join(folder, file), "latin1").split("\0");
  const text = strings.find((each) => each.includes(marker));
  if (text === undefined) throw new Failure(`${file} has no string with '${marker}' in it`);
  return text.replace(/\r\n?/g, "\n");
}

/** Sets the device library's switches, since its package has no files for the newer CPUs. The rest are off. */
function defineControls(ir: string, cpu: Cpu): string {
  const values = new Map([
    ["ISA_version", isaVersion(cpu)],
    ["ABI_version", ABI_VERSION],
    ["wavefrontsize64", Number(targetFor(cpu).waveSize === 64)],
  ]);
  return ir.replace(
    /^@__oclc_(\w+) = external .*constant (i\d+).*$/gm,
    (_, name: string, type: string) =>
      `@__oclc_${name} = internal addrspace(4) constant ${type} ${values.get(name) ?? 0}`,
  );
}

/** Also adds the program's attributes. If all were exported, clang's callable copy of each kernel would stay. */
function chooseExports(
  linked: string,
  { name, keep, attributes = {} }: Program,
): { ir: string; exported: string[] } {
  const kept = keep === undefined ? undefined : new RegExp(`^(?:${keep})$`);
  const added = Object.entries(attributes).map(([key, value = ""]) => ` "${key}"="${value}"`);
  const exported: string[] = [];
  const ir = linked.replace(DEFINITION, (line: string, prefix: string, symbol: string) => {
    const marked = line.replace(/ #\d+/, (group) => group + added.join(""));
    if (!(kept ? kept.test(symbol) : prefix.includes("amdgpu_kernel"))) return marked;
    exported.push(symbol);
    return marked.replace(/^define (linkonce_odr|internal) /, "define ");
  });
  if (exported.length === 0) throw new Failure(`${name} has no function to export`);
  return { ir, exported };
}
