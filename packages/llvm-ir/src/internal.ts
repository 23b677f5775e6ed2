/** What Wavesmith's own packages share. It is not for other programs, and may change in any release. */
export { dominatorTree, type DominatorTree } from "./graph/dominator-tree.ts";
export { withItem } from "./graph/lists.ts";
export { NO_BLOCK, reverseEdges, reversePostorder, searchDepthFirst, type Edges } from "./graph/search.ts";
export { refuseDecodedBitcode } from "./parse/source.ts";
