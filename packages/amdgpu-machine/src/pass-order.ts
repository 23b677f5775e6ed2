/**
 * All that is done to an AMDGPU function, in order. The stages supply the passes, and this table alone decides
 * which run and when. Before it come `parse` and `translate`, and `select-instructions` leads from the graph to MIR.
 * To add a pass, put its name here, and the pass anywhere among those of its stage.
 */

/** Over the graph, in `amdgpu-isel`. Until the last, control flow is that of one lane. */
export const GRAPH_PASSES = [
  "promote-variables",
  "simplify-blocks",
  "remove-freezes",
  "narrow-loads",
  "join-tuple-phis",
  "number-values",
  "simplify-blocks",
  "merge-narrow-accesses",
  "pair-halves",
  "share-byte-masks",
  "drop-unused-channels",
  "fold-dpp-moves",
  "move-code",
  "hoist-invariant-loads",
  "mark-unclobbered-loads",
  "reduce-strength",
  "expand-divisions",
  "unpair-floats",
  "contract-products",
  "pair-floats",
  "move-code",
  "move-loads",
  "structure-control-flow",
] as const;

/** Over MIR. A name that comes again is that pass's next instance. */
export const MIR_PASSES = [
  // Places to stop at, with selected MIR.
  "amdgpu-isel",
  "finalize-isel",

  // amdgpu-isel: out of SSA form, and into a schedule.
  "unreachable-mbb-elimination",
  "si-fold-operands",
  "detect-dead-lanes",
  "machine-sink",
  "si-load-store-opt",
  "si-lower-control-flow",
  "twoaddressinstruction",
  "phi-node-elimination",
  "register-coalescer",
  "si-opt-vgpr-liverange",
  "si-optimize-exec-masking-pre-ra",
  "machine-scheduler",
  "amdgpu-pre-ra-optimizations",

  // amdgpu-target: SGPRs, then whole-wave values, then the other vector registers, then the frame.
  "greedy",
  "si-lower-sgpr-spills",
  "greedy",
  "greedy",
  "si-fix-vgpr-copies",
  "si-optimize-exec-masking",
  "prologepilog",

  // amdgpu-emit tidies while copies are still pseudos, which amdgpu-target then expands.
  "machine-latecleanup",
  "branch-folder",
  "machine-cp",
  "postrapseudos",

  // amdgpu-emit: the final instructions and their order.
  "amdgpu-drop-hints",
  "si-shrink-instructions",
  "block-placement",
  "gcn-create-vopd",
  "amdgpu-widen-moves",
  "postmisched",

  // amdgpu-emit: what the hardware needs. Nothing may move once its waits are placed.
  "si-memory-legalizer",
  "si-insert-waitcnts",
  "si-mode-register",
  "si-insert-hard-clauses",
  "si-late-branch-lowering",
  "si-pre-emit-peephole",
  "post-RA-hazard-rec",
  "amdgpu-wait-sgpr-hazards",
  "amdgpu-insert-delay-alu",

  // amdgpu-emit: these need the final sizes.
  "branch-relaxation",
  "amdgpu-preload-kern-arg-prolog",
];

/** Some passes over MIR, in the table's order. Those of one name keep their order. Each must be in the table. */
export function inPassOrder<Pass extends { readonly name: string }>(passes: readonly Pass[]): Pass[] {
  const left = [...passes];
  const ordered = MIR_PASSES.flatMap((name) => {
    const place = left.findIndex((pass) => pass.name === name);
    return place < 0 ? [] : left.splice(place, 1);
  });
  if (left.length > 0) throw new Error(`the table of passes lacks '${left[0].name}'`);
  return ordered;
}
