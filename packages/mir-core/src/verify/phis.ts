/** Checks that PHIs open their block, and name one value for each predecessor. */
import type { ControlFlow } from "../analysis/control-flow.ts";
import type { Instruction } from "../model/instruction.ts";
import { isPhi, isRegister } from "../model/query.ts";
import type { Findings } from "./findings.ts";

export function checkPhis(findings: Findings, cfg: ControlFlow): void {
  const { blocks, properties } = findings.fn;
  const reachable = new Set(cfg.reversePostorder);
  blocks.forEach(({ instructions }, index) => {
    let predecessors: ReadonlySet<number> | undefined;
    let isAtTop = true;
    for (const each of instructions) {
      if (!isPhi(each)) isAtTop = false;
      else if (properties.noPhis) findings.report(each, "there is a PHI, but the function says noPhis");
      else if (!isAtTop) findings.report(each, "a PHI must come before the other instructions of its block");
      else {
        predecessors ??= new Set(cfg.predecessors[index].map((from) => blocks[from].id));
        checkIncoming(findings, each, predecessors, reachable.has(index));
      }
    }
  });
}

function checkIncoming(
  findings: Findings,
  phi: Instruction,
  predecessors: ReadonlySet<number>,
  isReachable: boolean,
): void {
  const named = new Set<number>();
  for (let index = 1; index < phi.operands.length; index += 2) {
    const from = phi.operands.at(index + 1);
    if (!isRegister(phi.operands[index]) || from?.kind !== "block") {
      findings.report(phi, "a PHI takes pairs of a register and a block");
      return;
    }
    if (!predecessors.has(from.block))
      findings.report(phi, `the PHI names %bb.${from.block}, which is not a predecessor`);
    named.add(from.block);
  }
  if (!isReachable) return;
  // One report a PHI keeps the work in step with the text, however many predecessors there are.
  for (const id of predecessors) {
    if (named.has(id)) continue;
    findings.report(phi, `the PHI has no value for the predecessor %bb.${id}`);
    return;
  }
}
