/** What the page is told of each function: its readable name, its figures and the checker's verdict. */
import { amdgpu, type CheckedResult, type Compiler } from "@wavesmith/compiler";
import { readableNames } from "@wavesmith/diagnostics";
import { reportsAtLaunch } from "@wavesmith/explain";
import type { MachineModule } from "@wavesmith/mir-core";
import type { CompiledFunction, Figures, Job } from "../protocol.ts";

type AmdgpuModule = Parameters<typeof reportsAtLaunch>[0];

/** The figures are those of `module`. The passes after allocation can still change them. */
export function describeFunctions(
  compiler: Compiler,
  result: CheckedResult,
  module: MachineModule,
  job: Job,
): CompiledFunction[] {
  const { inputCheck } = result;
  const reports: Figures[] =
    compiler.backend === amdgpu.backend
      ? reportsAtLaunch(module as AmdgpuModule, job.dynamicLds)
      : result.reports(module);
  const figures = new Map(reports.map((each) => [each.name, each]));
  const titles = readableNames(module.functions.map(({ name }) => name));
  const lines = inputCheck.verdict === "proved" ? [] : job.text.split("\n");
  const quote = (line: number): string | undefined => (line > 0 ? lines.at(line - 1)?.trim() : undefined);
  const kernels = new Set(
    module.functions.flatMap(({ name, ir }) => (ir.callingConvention === "amdgpu_kernel" ? name : [])),
  );
  const isKernel = ({ name }: CompiledFunction): number => Number(kernels.has(name));
  const scratch = (fn: CompiledFunction): number => fn.figures?.scratchBytes ?? 0;
  const waves = (fn: CompiledFunction): number => fn.figures?.occupancy ?? 0;
  return inputCheck.functions
    .map((fn) => ({
      ...fn,
      title: titles.get(fn.name) ?? fn.name,
      figures: figures.get(fn.name),
      findings: fn.findings.map((finding) => ({ ...finding, code: quote(finding.line) })),
    }))
    .sort((a, b) => isKernel(b) - isKernel(a) || scratch(b) - scratch(a) || waves(a) - waves(b));
}
