/** The facts about a body that a function's properties claim, and that decide how its registers are printed. */
import type { Block } from "../model/function.ts";
import { NOT_TIED, RegisterFlag } from "../model/operand.ts";
import { isPhi } from "../model/query.ts";

export interface BodySurvey {
  /** Nonzero for each virtual register that has a definition. */
  readonly defined: Uint8Array;
  readonly mentionsVirtual: boolean;
  readonly noPhis: boolean;
  /** Each virtual register is defined at most once, and then as a whole. */
  readonly isSSA: boolean;
  readonly hasFakeUses: boolean;
  /** Whether any operand has a tie that its opcode does not declare. */
  readonly hasOwnTies: boolean;
  /** Whether any call has an entry in `callSites` or `calledGlobals`. */
  readonly hasCallEntries: boolean;
}

export function surveyBody(blocks: readonly Block[], registerCount: number): BodySurvey {
  const defined = new Uint8Array(registerCount);
  let mentionsVirtual = false;
  let noPhis = true;
  let isSSA = true;
  let hasFakeUses = false;
  let hasOwnTies = false;
  let hasCallEntries = false;
  for (const { instructions } of blocks) {
    for (const each of instructions) {
      noPhis &&= !isPhi(each);
      hasFakeUses ||= each.opcode === "FAKE_USE";
      hasCallEntries ||= (each.extras?.callSite ?? each.extras?.calledGlobal) !== undefined;
      for (let at = 0; at < each.operands.length; at++) {
        const operand = each.operands[at];
        const { kind } = operand;
        if (kind === "physical" || kind === "virtual") hasOwnTies ||= operand.tiedTo !== NOT_TIED;
        if (kind !== "virtual") continue;
        mentionsVirtual = true;
        if ((operand.flags & RegisterFlag.Def) === 0) continue;
        if (defined[operand.register] !== 0 || operand.part) isSSA = false;
        defined[operand.register] = 1;
      }
    }
  }
  return { defined, mentionsVirtual, noPhis, isSSA, hasFakeUses, hasOwnTies, hasCallEntries };
}
