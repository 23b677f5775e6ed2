/** Writes a whole module: code, kernel descriptors, data, and the metadata note. */
import {
  amdgpu,
  wholeIr,
  amdgpuTarget,
  AnnotationCheck,
  isKernel,
  LdsUses,
  moduleResources,
  type AmdgpuFunctionInfo,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import { Refusals, unsupported } from "@wavesmith/diagnostics";
import type { ParsedModule } from "@wavesmith/llvm-ir";
import type { Emitter, MachineModule, TargetChoice } from "@wavesmith/mir-core";
import { DebugInfo } from "../dwarf/debug-info.ts";
import { AssemblyOutput } from "./assembly-output.ts";
import { BinaryOutput } from "./binary-output.ts";
import { padCodeEnd, writeFunction } from "./code.ts";
import { writeAliases, writeVariables } from "./data.ts";
import { DESCRIPTOR_BYTES, kernelDescriptor, withAssumedStack } from "./descriptor.ts";
import { link } from "./elf/link.ts";
import { writeRelocatable } from "./elf/relocatable.ts";
import { identify, type Identity } from "./identity.ts";
import { kernelArguments } from "./kernel-arguments.ts";
import { writeLinkChecks } from "./link-checks.ts";
import { kernelMetadata, moduleMetadata } from "./metadata.ts";
import { RODATA, TEXT, type Output } from "./output.ts";
import { writeStructors } from "./structors.ts";
import { Symbols } from "./symbols.ts";

type AmdgpuModule = MachineModule<AmdgpuFunctionInfo>;

/** Writes modules that have been through all the passes of `withEmission`. */
export const amdgpuEmitter: Emitter<AmdgpuFunctionInfo> = {
  assembly: (module, target) => writeModule(module, target, AssemblyOutput).finish(),
  object: (module, target) => writeRelocatable(writeModule(module, target, BinaryOutput).finish()),
  codeObject: (module, target) => link(writeModule(module, target, BinaryOutput, true).finish()),
  findRefusals(module, target, refusals) {
    writeParts(module, target, BinaryOutput, false, refusals);
  },
};

function writeModule<Chosen extends Output>(
  module: AmdgpuModule,
  choice: TargetChoice | undefined,
  ChosenOutput: new (identity: Identity) => Chosen,
  isWholeProgram = false,
): Chosen {
  return Refusals.gather((refusals) => writeParts(module, choice, ChosenOutput, isWholeProgram, refusals));
}

/** Goes on past a part that is refused. The output is then of no use. */
function writeParts<Chosen extends Output>(
  module: AmdgpuModule,
  choice: TargetChoice | undefined,
  ChosenOutput: new (identity: Identity) => Chosen,
  isWholeProgram: boolean,
  refusals: Refusals,
): Chosen {
  const ir = wholeIr(module);
  const { functions } = module;
  const first = functions.at(0);
  const target = first ? amdgpu(first) : targetWithoutCode(ir, choice, refusals);
  new AnnotationCheck(ir, "emission").module(refusals);
  if (ir.assembly.some((text) => /^[ \t]*[^\s;]/m.test(text)))
    refusals.add(unsupported({ message: "the module has `module asm`, which is not assembled" }));
  const identity = identify(ir, target, functions);
  const { version } = identity;
  const facts = { ir, version, lds: new LdsUses(ir) };
  const output = new ChosenOutput(identity);
  const symbols = new Symbols(ir, functions, refusals);
  const debugInfo = new DebugInfo(ir);

  output.switchTo(TEXT);
  const written = refusals.each(functions, (fn) =>
    writeFunction(fn, ir.functions.get(fn.name), symbols, debugInfo, output),
  );
  if (first) padCodeEnd(target, output);
  const kernels = refusals.each(written, ({ fn, symbol, codeBytes }) => {
    const resources = isKernel(fn) ? moduleResources(module).get(fn.name) : undefined;
    if (!resources) return undefined;
    const given = kernelArguments(fn, facts);
    const kernel = {
      fn,
      resources: withAssumedStack(resources, version),
      version,
      codeBytes,
      kernargBytes: given.bytes,
    };
    output.switchTo(RODATA);
    output.align(DESCRIPTOR_BYTES);
    output.descriptor(symbol, kernelDescriptor(kernel));
    return kernelMetadata(kernel, symbol.name, given, ir);
  });
  writeVariables(ir, symbols, output, refusals);
  writeStructors(ir, isWholeProgram, symbols, output);
  writeAliases(ir, symbols, output, refusals);
  writeLinkChecks(functions, ({ name }) => moduleResources(module).get(name), facts, symbols, output);
  for (const symbol of symbols.external()) output.declare(symbol);
  debugInfo.writeTo(output);
  output.metadata(moduleMetadata(ir, identity, kernels));
  return output;
}

/** If all the functions were refused, they may be all that names the CPU. */
function targetWithoutCode(
  ir: ParsedModule,
  choice: TargetChoice | undefined,
  refusals: Refusals,
): AmdgpuTarget {
  const functions = refusals.count > 0 ? [...ir.functions.values()] : [];
  const cpu = choice?.cpu ?? functions.find(({ isDeclaration }) => !isDeclaration)?.attributes["target-cpu"];
  return amdgpuTarget({ ...choice, cpu, triple: choice?.triple ?? ir.triple });
}
