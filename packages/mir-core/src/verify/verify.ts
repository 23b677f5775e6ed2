/**
 * Checks that a function is well formed, and reports all that is wrong at once. Each check is one walk
 * over the instructions. Those that follow control flow run only once the graph is known to be sound.
 */
import { printable, type Diagnostic } from "@wavesmith/diagnostics";
import type { ReadonlyRegisterSet } from "@wavesmith/register-info";
import { controlFlow } from "../analysis/control-flow.ts";
import type { MachineFunction } from "../model/function.ts";
import { checkBlocks, checkEdges } from "./blocks.ts";
import { Findings } from "./findings.ts";
import { InstructionChecker } from "./instructions.ts";
import { checkPhis } from "./phis.ts";
import { checkPhysicalReads } from "./physical-reads.ts";
import { checkVirtualRegisters } from "./virtual-registers.ts";

/** How much `verifyFunction` demands. */
export interface VerifyOptions<Info = unknown> {
  /**
   * Demands a function that can be compiled and run: it has a body that cannot fall off its end, and
   * uses only this CPU's opcodes. Without this, fragments pass, as they do in llc.
   */
  readonly complete?: boolean;
  /**
   * The physical registers that may be read without a definition, such as the reserved ones. Without
   * this, reads of physical registers go unchecked.
   */
  readonly readableAnywhere?: (fn: MachineFunction<Info>) => ReadonlyRegisterSet;
}

/** Everything that is wrong with a function, in the order of its lines; empty if it is sound. */
export function verifyFunction<Info>(
  fn: MachineFunction<Info>,
  { complete = false, readableAnywhere }: VerifyOptions<Info> = {},
): Diagnostic[] {
  const findings = new Findings(fn, complete);
  if (complete && fn.blocks.length === 0) {
    findings.report(fn, `'${printable(fn.name)}' has no blocks`, "is the file cut off?");
  }
  const hasSoundEdges = checkEdges(findings);
  const instructions = new InstructionChecker(findings);
  for (const block of fn.blocks) for (const each of block.instructions) instructions.check(each);
  checkBlocks(findings);
  const cfg = hasSoundEdges ? controlFlow(fn) : undefined;
  checkVirtualRegisters(findings, cfg);
  if (cfg) checkPhis(findings, cfg);
  if (readableAnywhere && fn.properties.tracksRegLiveness) checkPhysicalReads(findings, readableAnywhere(fn));
  return findings.list.sort((a, b) => (a.location?.line ?? 0) - (b.location?.line ?? 0));
}
