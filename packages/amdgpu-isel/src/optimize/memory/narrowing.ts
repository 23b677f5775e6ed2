/** Fits each load to its users: it reads only the dwords that they take, and extends a sign if they all do. */
import { AddressSpace, DWORD_BYTES } from "@wavesmith/amdgpu-machine";
import { alignmentAt, offsetAddress, widestAccess } from "../../graph/accesses.ts";
import { Builder } from "../../graph/builder.ts";
import { removeDeadNodes } from "../../graph/dead-nodes.ts";
import type { Graph } from "../../graph/graph.ts";
import { isConstant } from "../../graph/match.ts";
import { accessLike, replace, type Node } from "../../graph/node.ts";
import { BYTE, DWORD, QWORD_BYTES } from "../../graph/operations.ts";
import { isPlainAccess } from "./aliases.ts";
import { onlyUsedBy, rewriteNodes } from "./rewriting.ts";

/** Runs before offsets leave the addresses. Three dwords are left as four, as the scalar unit may lack that width. */
export function narrowLoads(graph: Graph): void {
  const build = new Builder(graph, graph.blocks[0]);
  const rewrites = new Map<Node, () => void>();
  for (const [load, parts] of onlyUsedBy(
    graph,
    ({ op, inputs }) => op === "part" && inputs[0].op === "load",
  )) {
    if (!isPlainAccess(load)) continue;
    const { access } = load;
    const first = parts.reduce((least, { value }) => Math.min(least, value), Infinity);
    const past = parts.reduce((most, { value, bits }) => Math.max(most, value + bits / DWORD), 0);
    const bytes = (past - first) * DWORD_BYTES;
    const alignment = alignmentAt(access.alignment, first * DWORD_BYTES);
    if (bytes > Math.min(QWORD_BYTES, widestAccess(graph.target, access.addressSpace, alignment))) continue;
    // Small constants are merged into wide scalar loads, which holes would only break up.
    const isMergedLater = access.addressSpace === AddressSpace.Constant && access.bytes <= QWORD_BYTES;
    if (bytes === access.bytes || isMergedLater) continue;
    rewrites.set(load, () => {
      const address = offsetAddress(build, load.inputs[0], first * DWORD_BYTES);
      const narrow = build.load(address, { ...access, bytes, alignment });
      for (const part of parts) replace(part, build.part(narrow, part.value - first, part.bits / DWORD));
    });
  }
  rewriteNodes(build, rewrites);
}

export function extendLoads(graph: Graph): void {
  const extendsLoad = ({ op, inputs }: Node): boolean =>
    op === "signExtend" && isConstant(inputs[1], (inputs[0].access?.bytes ?? 0) * BYTE);
  const found = onlyUsedBy(graph, extendsLoad);
  for (const [load, extensions] of found) {
    if (!isPlainAccess(load)) continue;
    load.access = accessLike({ ...load.access, signed: true });
    load.zeros = 0;
    load.signBits = DWORD - load.access.bytes * BYTE + 1;
    for (const extension of extensions) replace(extension, load);
  }
  if (found.length > 0) removeDeadNodes(graph);
}
