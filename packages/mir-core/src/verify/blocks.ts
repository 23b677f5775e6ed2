/** Checks the shape of each block, and that its successors are where its instructions lead. */
import { printable } from "@wavesmith/diagnostics";
import type { Block } from "../model/function.ts";
import type { Instruction } from "../model/instruction.ts";
import { isDebug, isInsideBundle } from "../model/query.ts";
import type { Findings } from "./findings.ts";

/** Whether the blocks and their successor lists make a graph. */
export function checkEdges(findings: Findings): boolean {
  const before = findings.list.length;
  const ids = new Set<number>();
  for (const block of findings.fn.blocks) {
    if (ids.has(block.id)) findings.report(block, `there is already a bb.${block.id}`);
    ids.add(block.id);
  }
  for (const block of findings.fn.blocks) {
    for (const { block: id } of block.successors) {
      if (!ids.has(id))
        findings.report(block, `bb.${block.id} has the successor %bb.${id}, which does not exist`);
    }
  }
  return findings.list.length === before;
}

export function checkBlocks(findings: Findings): void {
  const { blocks } = findings.fn;
  blocks.forEach((block, index) => {
    const first = block.instructions.at(0);
    if (first && isInsideBundle(first))
      findings.report(first, `${first.opcode} is inside a bundle that nothing opens`);
    const fallsThrough = checkTerminators(findings, block);
    if (findings.complete && fallsThrough) checkFallThrough(findings, block, blocks.at(index + 1));
  });
}

/** Whether control can pass the end of the block. */
function checkTerminators(findings: Findings, block: Block): boolean {
  const { target } = findings.fn;
  let terminator: Instruction | undefined;
  let successors: ReadonlySet<number> | undefined;
  let fallsThrough = true;
  for (const each of block.instructions) {
    const opcode = target.opcode(each.opcode);
    if (!opcode) return false;
    if (opcode.isTerminator) {
      terminator ??= each;
      if (opcode.isBarrier || opcode.isReturn) fallsThrough = false;
      checkTargets(
        findings,
        block,
        each,
        (successors ??= new Set(block.successors.map((next) => next.block))),
      );
    } else if (terminator && !isDebug(each) && !isInsideBundle(each) && each.opcode !== "BUNDLE") {
      findings.report(
        each,
        `${each.opcode} follows the terminator ${terminator.opcode}`,
        "terminators must come last in a block",
      );
    }
  }
  return fallsThrough;
}

function checkTargets(
  findings: Findings,
  block: Block,
  terminator: Instruction,
  successors: ReadonlySet<number>,
): void {
  if (!findings.complete) return;
  for (const operand of terminator.operands) {
    if (operand.kind !== "block" || successors.has(operand.block)) continue;
    findings.report(
      terminator,
      `${terminator.opcode} goes to %bb.${operand.block}, which is not among the successors of bb.${block.id}`,
    );
  }
}

function checkFallThrough(findings: Findings, block: Block, next: Block | undefined): void {
  const { name, ir } = findings.fn;
  const end = block.instructions.at(-1) ?? block;
  // The IR's `unreachable` leaves a block that just stops.
  if (block.successors.length === 0 && (next || ir.hasUnreachable)) return;
  if (!next) {
    const hint = "end the block with a return or a branch; is the file cut off?";
    findings.report(end, `control falls off the end of '${printable(name)}', after bb.${block.id}`, hint);
  } else if (!block.successors.some((each) => each.block === next.id)) {
    findings.report(end, `bb.${block.id} falls through to bb.${next.id}, which is not among its successors`);
  }
}
