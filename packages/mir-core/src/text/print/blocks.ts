/** Prints what stands above a block's instructions: its label, successors and live-ins. */
import { isSameList } from "../../model/edit.ts";
import type { Block, BlockAttributes, LiveIn, Successor } from "../../model/function.ts";
import type { WriteContext } from "../dialect.ts";
import { impliedSuccessors } from "../implied-successors.ts";
import { BLOCK_FLAGS, CERTAIN } from "../keywords.ts";
import { isBareWord, printHex, printIrLocal, printPartMask } from "./values.ts";

const PROBABILITY_DIGITS = 8;

export function printBlockHeader(block: Block, next: Block | undefined, context: WriteContext): string {
  let lists = printSuccessors(block, next, context);
  if (block.liveIns.length > 0) lists += `    liveins: ${printLiveIns(block.liveIns, context)}\n`;
  return `  ${printLabel(block)}:\n${lists}${lists !== "" && block.instructions.length > 0 ? "  \n" : ""}`;
}

function printLabel({ id, irBlock, attributes }: Block): string {
  const words = attributes ? printAttributes(attributes) : [];
  const isNamed = isBareWord(irBlock);
  if (irBlock !== undefined && !isNamed) words.unshift(`%ir-block.${printIrLocal(irBlock)}`);
  return `bb.${id}${isNamed ? `.${irBlock}` : ""}${words.length > 0 ? ` (${words.join(", ")})` : ""}`;
}

function printAttributes(attributes: BlockAttributes): string[] {
  const {
    machineAddressTaken,
    irAddressTaken,
    alignment = 1,
    section,
    profileId,
    callFrameSize,
  } = attributes;
  const words: string[] = BLOCK_FLAGS.filter(({ field }) => attributes[field]).map(({ keyword }) => keyword);
  if (irAddressTaken !== undefined) {
    words.splice(
      machineAddressTaken ? 1 : 0,
      0,
      `ir-block-address-taken %ir-block.${printIrLocal(irAddressTaken)}`,
    );
  }
  if (alignment > 1) words.push(`align ${alignment}`);
  if (section !== undefined) words.push(`bbsections ${section}`);
  if (profileId) words.push(`bb_id ${profileId.base}${profileId.clone > 0 ? ` ${profileId.clone}` : ""}`);
  if (callFrameSize) words.push(`call-frame-size ${callFrameSize}`);
  return words;
}

/** Neighbouring blocks often have the same long list, so the last one's text is kept. */
const lastLists = new WeakMap<WriteContext, { readonly liveIns: readonly LiveIn[]; readonly text: string }>();

function printLiveIns(liveIns: readonly LiveIn[], context: WriteContext): string {
  let last = lastLists.get(context);
  if (!last || !isSameList(last.liveIns, liveIns)) {
    lastLists.set(context, (last = { liveIns, text: liveIns.map(printLiveIn).join(", ") }));
  }
  return last.text;
}

function printLiveIn({ register, partMask }: LiveIn): string {
  return partMask === undefined ? `$${register.name}` : `$${register.name}:${printPartMask(partMask)}`;
}

function printSuccessors(block: Block, next: Block | undefined, { fn, simplify }: WriteContext): string {
  const { successors } = block;
  const probabilities = fillProbabilities(successors);
  const isUnweighted = successors.every(({ probability }) => probability === undefined);
  const isEven = probabilities.every((each) => each * successors.length === CERTAIN);
  // llc rounds thirds one way if it works them out, and another if it reads them, so they stay implied.
  const mayOmit = successors.length === 0 || (isEven ? simplify : isUnweighted);
  if (mayOmit) {
    const implied = impliedSuccessors(fn.target, block.instructions, next?.id);
    if (implied.length === successors.length && implied.every((id, index) => id === successors[index].block))
      return "";
  }
  const edges = successors.map(({ block: id }, index) =>
    simplify && isEven ? ` %bb.${id}` : ` %bb.${id}(0x${printHex(probabilities[index], PROBABILITY_DIGITS)})`,
  );
  return `    successors:${edges.join(",")}\n`;
}

function fillProbabilities(successors: readonly Successor[]): number[] {
  const unknown = successors.filter(({ probability }) => probability === undefined).length;
  const left = successors.reduce((rest, { probability = 0 }) => rest - probability, CERTAIN);
  return successors.map(({ probability }) => Math.round(probability ?? Math.max(left, 0) / unknown));
}
