/**
 * Folds a move between lanes into the one operation that uses it, which then reads its source through DPP.
 *
 * Invariant: the same lanes are active at both, and each lane gets what it got before. A lane that the move does not
 * write has the move's old value, whereas the folded instruction leaves that lane's result as it finds it. So they fold
 * only if every lane is written, or if the operation on the old value would give the other operand.
 */
import { Builder } from "../graph/builder.ts";
import { removeDeadNodes } from "../graph/dead-nodes.ts";
import type { Graph } from "../graph/graph.ts";
import { isConstant } from "../graph/match.ts";
import { hasEffect, replace, type Node } from "../graph/node.ts";
import { findOpcode } from "../graph/opcodes.ts";
import type { Operation } from "../graph/operations.ts";

const ALL = 0xf;
const SIGN_BIT = 1 << 31;
const FLOAT_ONE = 0x3f800000;
const QUIET_NAN = 0x7fc00000;

interface Form {
  readonly name: string;
  /** The instruction for a move in the second operand, if that is another. */
  readonly reversed?: string;
  readonly identity: number;
  readonly isIdempotent?: boolean;
}

const FORMS: Partial<Record<Operation, Form>> = {
  add: { name: "V_ADD_U32", identity: 0 },
  sub: { name: "V_SUB_U32", reversed: "V_SUBREV_U32", identity: 0 },
  xor: { name: "V_XOR_B32", identity: 0 },
  or: { name: "V_OR_B32", identity: 0, isIdempotent: true },
  and: { name: "V_AND_B32", identity: -1, isIdempotent: true },
  umin: { name: "V_MIN_U32", identity: -1, isIdempotent: true },
  umax: { name: "V_MAX_U32", identity: 0, isIdempotent: true },
  smin: { name: "V_MIN_I32", identity: ~SIGN_BIT, isIdempotent: true },
  smax: { name: "V_MAX_I32", identity: SIGN_BIT, isIdempotent: true },
  fadd: { name: "V_ADD_F32", identity: SIGN_BIT },
  fmul: { name: "V_MUL_F32", identity: FLOAT_ONE },
  fmin: { name: "V_MIN_F32", identity: QUIET_NAN, isIdempotent: true },
  fmax: { name: "V_MAX_F32", identity: QUIET_NAN, isIdempotent: true },
};

const isMove = ({ machine }: Node): boolean => machine?.opcode === "V_MOV_B32_dpp";

/** The graph must have no dead nodes, and has none afterwards. */
export function foldDppMoves(graph: Graph): void {
  const blocks = graph.blocks.filter(({ nodes }) => nodes.some(isMove));
  for (const block of blocks) {
    const build = new Builder(graph, block);

    /** Those since the last instruction that may have changed exec. */
    const moves = new Set<Node>();
    build.rebuild(block, (node) => {
      if (isMove(node) && node.uses === 1) moves.add(node);
      else if (node.machine && hasEffect(node)) moves.clear();

      const folded = fold(build, node, 1, moves) ?? fold(build, node, 0, moves);
      if (folded) replace(node, folded);
      return !folded;
    });
  }
  if (blocks.length > 0) removeDeadNodes(graph);
}

function fold(build: Builder, user: Node, side: number, moves: ReadonlySet<Node>): Node | undefined {
  const form = user.type === "i32" || user.type === "f32" ? FORMS[user.op] : undefined;
  if (!form) return undefined;
  const [operand, other] = [user.inputs[side], user.inputs[1 - side]];
  // A minimum or a maximum quiets its operands first, and that can as well come before the move.
  const isQuieted = operand.op === "fcanonicalize" && operand.type === "f32" && operand.uses === 1;
  const move = isQuieted ? operand.inputs[0] : operand;
  const opcode =
    moves.has(move) && findOpcode(build.target, `${(side === 1 && form.reversed) || form.name}_dpp`);
  if (!opcode) return undefined;

  const [old, source] = move.inputs;
  const [control, rows, banks, zeroFills] = move.machine?.operands.slice(2).map(Number) ?? [];
  const quiet = (value: Node): Node => {
    const isOther = other.op === "fcanonicalize" && other.type === "f32" && other.inputs[0] === value;
    return !isQuieted ? value : isOther ? other : build.op("fcanonicalize", "f32", [value]);
  };
  const writesAll =
    rows === ALL && banks === ALL && (zeroFills !== 0 || old.op === "undefined" || isConstant(old, 0));
  const hasIdentity =
    (side === 1 || !form.reversed) && (old.op === "undefined" || isConstant(old, form.identity));
  if (!writesAll && !hasIdentity && !(form.isIdempotent && quiet(old) === other)) return undefined;
  const operands = [writesAll ? build.undefined(user.bits) : other, quiet(source), other];
  return build.machine(opcode.name, [...operands, control, rows, banks, writesAll ? 1 : zeroFills], {
    effect: "pinned",
    divergence: "always",
  });
}
