/** `INLINEASM`, whose results stand among its inputs, each after a word that describes it. */
import { immediate, NOT_TIED, physical, RegisterFlag, virtual, type Operand } from "@wavesmith/mir-core";
import { inlineAsmGroupWord } from "@wavesmith/mir-core/internal";
import type { RegisterClass } from "@wavesmith/register-info";
import { isVectorGroup, type AssemblyGroup, type Node } from "../graph/node.ts";
import { defOf } from "../mir.ts";
import type { Selection } from "./selection.ts";

const { Def, Implicit, EarlyClobber } = RegisterFlag;

/** `results` has the nodes of the outputs that are used. */
export function selectInlineAssembly(
  selection: Selection,
  node: Node,
  groups: readonly AssemblyGroup[],
  results: readonly (Node | undefined)[],
): void {
  const { target, values, registers, out } = selection;
  const [text = 0, extra = 0] = node.machine?.operands ?? [];
  const operands = Array.from([text, extra], (each): Operand =>
    typeof each === "number" ? immediate(each) : each,
  );
  const sources = groups
    .filter(({ kind }) => kind === "reguse")
    .map((group, place) => values.unshared(node.inputs[place], isVectorGroup(group)))
    .reverse();
  const classId = ({ name }: RegisterClass): number =>
    target.names.registerClasses.findIndex((each) => each.toLowerCase() === name);
  /** Where each group's register stands, and that register as a use. */
  const places: { readonly index: number; readonly use: Operand }[] = [];
  const { scc } = target;
  let condition: Operand | undefined;
  for (const { kind, register, registerClass, tiedTo, immediate: value = 0 } of groups) {
    const own = registerClass && registers.create(registerClass);
    const named = (flags: number, tie = NOT_TIED): Operand =>
      own === undefined
        ? register
          ? physical(register, flags, tie)
          : immediate(value)
        : virtual(own, flags, undefined, tie);
    operands.push(immediate(inlineAsmGroupWord(kind, registerClass && classId(registerClass), tiedTo)));
    places.push({ index: operands.length, use: named(0) });
    const source = kind === "reguse" ? sources.pop() : undefined;
    if (source && register === scc) condition = source;
    else if (source) out.emitNamed("COPY", [named(Def), source]);
    if (kind === "reguse" || kind === "imm")
      operands.push(named(0, tiedTo === undefined ? NOT_TIED : places[tiedTo].index));
    else operands.push(named(Def | (register ? Implicit : 0) | (kind === "regdef" ? 0 : EarlyClobber)));
  }
  // SCC is the lowest bit of its operand. It is set last and read first, so that nothing comes between.
  if (condition) out.emitNamed("S_BITCMP1_B32", [condition, immediate(0)], { keepsScc: true });
  out.emitNamed("INLINEASM", operands, {
    trailing: groups.some(isVectorGroup) ? [physical(target.register("exec"), Implicit)] : [],
  });
  results.forEach((result, place) => {
    if (result && groups[place].register === scc)
      out.emitNamed("S_CSELECT_B32", [defOf(result.register), immediate(1), immediate(0)]);
  });
  results.forEach((result, place) => {
    if (result && groups[place].register !== scc)
      out.emitNamed("COPY", [defOf(result.register), places[place].use]);
  });
}
