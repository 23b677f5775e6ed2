/** Takes the channels that nothing uses out of the mask of each image load and sample. */
import { Builder } from "../../graph/builder.ts";
import type { Graph } from "../../graph/graph.ts";
import { replace, type Node } from "../../graph/node.ts";
import { BYTE, DWORD } from "../../graph/operations.ts";
import { onlyUsedBy, rewriteNodes } from "./rewriting.ts";

/** A gather and a multisampled load use their masks in another way. */
const HAS_CHANNELS = /^(IMAGE_(?:LOAD|SAMPLE|GET_RESINFO)\w*?_V)\d(_V\w+)$/;
const CHANNEL_BITS = [1, 2, 4, 8];

export function dropUnusedChannels(graph: Graph): void {
  const build = new Builder(graph, graph.blocks[0]);
  const rewrites = new Map<Node, () => void>();
  const isOfImage = ({ op, inputs }: Node): boolean =>
    op === "part" && inputs[0].machine !== undefined && HAS_CHANNELS.test(inputs[0].machine.opcode);
  for (const [load, parts] of onlyUsedBy(graph, isOfImage)) {
    const { machine, access } = load;
    if (!machine || machine.startsAsZero || load.effect === "clobbers") continue;
    const old = graph.target.describe(machine.opcode);
    const maskPlace = old.operandIndex("dmask") - old.defCount;
    const channels = CHANNEL_BITS.filter((bit) => Number(machine.operands[maskPlace]) & bit);
    // With halves, two channels share a dword.
    if (channels.length !== load.bits / DWORD) continue;
    const used = channels.filter((_, dword) =>
      parts.some(({ value, bits }) => value <= dword && dword < value + bits / DWORD),
    );
    const opcode = machine.opcode.replace(
      HAS_CHANNELS,
      (_, before: string, after: string) => `${before}${used.length}${after}`,
    );
    if (used.length === channels.length || !graph.target.hasOpcode(opcode)) continue;
    rewrites.set(load, () => {
      const inputs = load.inputs.values();
      const operands = machine.operands.map((each) => each ?? inputs.next().value ?? 0);
      operands[maskPlace] = used.reduce((mask, bit) => mask | bit);
      const narrow = build.machine(opcode, operands, {
        effect: load.effect,
        divergence: machine.divergence,
        access: access && { ...access, bytes: (used.length * DWORD) / BYTE },
      });
      for (const part of parts)
        replace(part, build.part(narrow, used.indexOf(channels[part.value]), part.bits / DWORD));
    });
  }
  rewriteNodes(build, rewrites);
}
