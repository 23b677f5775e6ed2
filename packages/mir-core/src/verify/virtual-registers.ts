/** Checks that what is read is defined and, in SSA form, defined once and before each use. */
import type { ControlFlow } from "../analysis/control-flow.ts";
import { dominators } from "../analysis/dominators.ts";
import type { Block } from "../model/function.ts";
import type { Instruction } from "../model/instruction.ts";
import type { VirtualOperand } from "../model/operand.ts";
import { isDebug, isDef, isPhi, readsValue } from "../model/query.ts";
import type { Findings } from "./findings.ts";

const UNDEFINED = -1;

/** For each virtual register, the place of its first definition. */
interface Definitions {
  readonly block: Int32Array;
  readonly position: Int32Array;
}

/** Whether the definition of a register comes before an operand that reads it, on every path. */
type Reaches = (
  register: number,
  block: number,
  position: number,
  reader: Instruction,
  operand: number,
) => boolean;

export function checkVirtualRegisters(findings: Findings, cfg: ControlFlow | undefined): void {
  const { blocks, properties, virtualRegisters } = findings.fn;
  if (virtualRegisters.length === 0) return;
  const definitions = findDefinitions(findings);
  if (!findings.complete && !properties.tracksRegLiveness) return;
  const reaches =
    cfg && findings.complete && properties.isSSA ? dominance(definitions, blocks, cfg) : undefined;
  blocks.forEach(({ instructions }, block) => {
    instructions.forEach((each, position) => {
      const { operands } = each;
      for (let index = 0; index < operands.length; index++) {
        const operand = operands[index];
        if (operand.kind !== "virtual" || !readsValue(operand)) continue;
        const isDefined = definitions.block[operand.register] !== UNDEFINED;
        if (isDefined && (!reaches || reaches(operand.register, block, position, each, index))) continue;
        if (!isDebug(each)) reportRead(findings, each, operand, isDefined);
      }
    });
  });
}

function reportRead(
  findings: Findings,
  reader: Instruction,
  operand: VirtualOperand,
  isDefined: boolean,
): void {
  const fault = isDefined ? "can be read before it is defined" : "is read but never defined";
  findings.report(
    reader,
    `${findings.spell(operand)} ${fault}`,
    "mark the use 'undef' if its value does not matter",
  );
}

function findDefinitions(findings: Findings): Definitions {
  const { blocks, properties, virtualRegisters } = findings.fn;
  const definitions = {
    block: new Int32Array(virtualRegisters.length).fill(UNDEFINED),
    position: new Int32Array(virtualRegisters.length),
  };
  blocks.forEach(({ instructions }, block) => {
    instructions.forEach((each, position) => {
      for (let at = 0; at < each.operands.length; at++) {
        const operand = each.operands[at];
        if (operand.kind !== "virtual" || !isDef(operand)) continue;
        const isFirst = definitions.block[operand.register] === UNDEFINED;
        if (properties.isSSA && (!isFirst || operand.part)) {
          const fault = isFirst ? "defines only a part of a register" : "is defined twice";
          findings.report(each, `${findings.spell(operand)} ${fault}, but the function says isSSA`);
        }
        if (!isFirst) continue;
        definitions.block[operand.register] = block;
        definitions.position[operand.register] = position;
      }
    });
  });
  return definitions;
}

function dominance(definitions: Definitions, blocks: readonly Block[], cfg: ControlFlow): Reaches {
  const indices = new Map(blocks.map(({ id }, index) => [id, index]));
  const tree = dominators(cfg);
  const reachable = new Set(cfg.reversePostorder);
  return (register, block, position, reader, operand) => {
    const home = definitions.block[register];
    if (!reachable.has(block)) return true;
    if (!isPhi(reader))
      return home === block ? definitions.position[register] < position : tree.dominates(home, block);
    // A PHI reads each value at the end of the predecessor that it comes from.
    const from = reader.operands.at(operand + 1);
    const source = from?.kind === "block" ? indices.get(from.block) : undefined;
    return source === undefined || !reachable.has(source) || tree.dominates(home, source);
  };
}
