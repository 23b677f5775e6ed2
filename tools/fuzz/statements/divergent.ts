/** Control flow that switches lanes off and on, in the shapes that llc lowers it to. */
import { mir } from "../line.ts";
import { laneCondition, source } from "../operands.ts";
import { def, slice, whole, type Part, type Value } from "../values.ts";
import type { Block, Writer } from "../writer.ts";
import { consume, loadInto } from "./memory.ts";
import { arm, nested, type Body } from "./scopes.ts";

const SETS_SCC = "implicit-def dead $scc";

/** Switches off the lanes that fail a test. Gives the mask that was on, or else just those lanes. */
function narrow(w: Writer, skip: Block, gives: "all" | "stopped"): Part {
  const condition = laneCondition(w);
  const [saved, taken] = [w.temporaryMask(), w.temporaryMask()];
  const result = gives === "all" ? saved : w.temporaryMask();
  w.emit(mir`${def(saved)} = COPY ${w.exec}, implicit-def ${w.exec}`);
  w.emit(mir`${def(taken)} = S_AND_${w.maskType} ${saved}, ${condition}, ${SETS_SCC}`);
  if (gives === "stopped") w.emit(mir`${def(result)} = S_XOR_${w.maskType} ${taken}, ${saved}, ${SETS_SCC}`);
  w.emit(mir`${w.exec} = S_MOV_${w.maskType}_term ${taken}`);
  w.branch("EXECZ", skip);
  return result;
}

/** Switches lanes back on: at the start of a block, or as the terminator of a block of its own. */
function resume(w: Writer, mask: Part): void {
  const endsBlock = w.dice.oneIn(6);
  w.emit(
    mir`${w.exec} = S_OR_${w.maskType}${endsBlock ? "_term" : ""} ${w.exec}, ${mask}, implicit-def $scc`,
  );
  if (endsBlock) w.continueIn();
}

export function divergentIf(w: Writer, body: Body): void {
  const [then, join] = [w.newBlock(), w.newBlock()];
  const saved = narrow(w, join, w.dice.pick(["all", "stopped"]));
  w.continueIn(then);
  arm(w, body, true)();
  w.continueIn(join);
  resume(w, saved);
}

/** An `if` at the end of another. Only the outer one's lanes are switched back on, which covers both. */
export function ifsWithOneEnd(w: Writer, outer: Body, inner: Body): void {
  const [first, second, flow, join] = [w.newBlock(), w.newBlock(), w.newBlock(), w.newBlock()];
  const saved = narrow(w, join, "all");
  w.continueIn(first);
  const both = (): void => {
    outer();
    narrow(w, flow, "all");
    w.continueIn(second);
    inner();
  };
  arm(w, both, true)();
  w.continueIn(flow);
  w.continueIn(join);
  resume(w, saved);
}

/** A VGPR of this scope that nothing will read after the statement at hand. */
function lastUsedHere(w: Writer): Value | undefined {
  const own = w.visible.slice(w.outerCount).filter((each) => each.bank === "vector" && !each.isWholeWave);
  return own.length > 0 && w.dice.oneIn(2) ? w.dice.pick(own) : undefined;
}

/**
 * Two values mislead here. The result looks dead early in the second arm, while the first arm's lanes
 * hold theirs in it. And llc marks a value dead in the first arm that the second arm's lanes still need.
 */
export function divergentIfElse(w: Writer, first: Body, second: Body): void {
  const [flow, otherwise, then, join] = [w.newBlock(), w.newBlock(), w.newBlock(), w.newBlock()];
  const result = w.temporary("vector", w.dice.pick([1, 2, 4]));
  const handedOver = lastUsedHere(w);
  const withResult = (body: Body) => (): void => {
    body();
    loadInto(w, () => result);
  };
  w.emit(mir`${def(result)} = IMPLICIT_DEF`);
  const waiting = narrow(w, flow, "stopped");
  w.continueIn(then);
  const mergeFirst = arm(w, withResult(first), true);
  if (handedOver) {
    const { defined } = handedOver;
    w.emit(mir`${def(whole(handedOver))} = IMPLICIT_DEF`);
    handedOver.defined = defined;
  }
  w.continueIn(flow);
  const done = w.temporaryMask();
  w.emit(
    mir`${def(done)} = S_OR_SAVEEXEC_${w.maskType} ${waiting}, implicit-def $exec, implicit-def $scc, implicit $exec`,
  );
  w.emit(mir`${w.exec} = S_XOR_${w.maskType}_term ${w.exec}, ${done}, implicit-def $scc`);
  w.branch("EXECZ", join);
  w.continueIn(otherwise);
  const secondThenRead = (): void => {
    second();
    if (handedOver) consume(w, handedOver);
  };
  arm(w, withResult(secondThenRead), true)();
  mergeFirst();
  w.visible = w.visible.filter((each) => each !== handedOver);
  w.continueIn(join);
  resume(w, done);
  w.publish(result);
}

/** Lanes leave one by one, each with the values of its own last round. */
export function divergentLoop(w: Writer, body: Body): void {
  const left = w.temporaryMask();
  w.emit(mir`${def(left)} = S_MOV_${w.maskType} 0`);
  const header = w.continueIn();
  nested(w, body, true);
  w.emit(mir`${def(left)} = S_OR_${w.maskType} ${laneCondition(w)}, ${left}, implicit-def $scc`);
  w.emit(mir`${w.exec} = S_ANDN2_${w.maskType}_term ${w.exec}, ${left}, implicit-def $scc`);
  w.branch("EXECNZ", header);
  w.continueIn();
  resume(w, left);
}

function saveAndNarrow(w: Writer, condition: Part): Part {
  const saved = w.temporaryMask();
  w.emit(
    mir`${def(saved)} = S_AND_SAVEEXEC_${w.maskType} ${condition}, implicit-def $exec, ${SETS_SCC}, implicit $exec`,
  );
  return saved;
}

/** Runs the body once for each distinct value of a VGPR pair, in the lanes that hold that value. */
export function waterfall(w: Writer, body: Body): void {
  const [key, uniform] = [w.temporary("vector", 2), w.temporary("scalar", 2)];
  const [all, same] = [w.temporaryMask(), w.temporaryMask()];
  const [isSplit, marksKeyDead] = [w.dice.oneIn(2), w.dice.oneIn(2)];
  w.emit(mir`${def(key)} = COPY ${source(w, "vector", 2)}`);
  w.emit(mir`${def(all)} = S_MOV_${w.maskType} ${w.exec}`);
  const header = w.continueIn();
  for (const index of [0, 1]) {
    w.emit(mir`${def(slice(uniform, index))} = V_READFIRSTLANE_B32 ${slice(key, index)}, implicit $exec`);
  }
  w.emit(mir`${def(same)} = V_CMP_EQ_U64_e64 ${uniform}, ${key}, implicit $exec`);
  const remaining = saveAndNarrow(w, same);
  if (isSplit) w.continueIn();
  w.publish(uniform, false);
  nested(w, body, true);
  w.publish(loadInto(w, () => w.temporary("vector")));
  if (marksKeyDead) w.emit(mir`${def(key)} = IMPLICIT_DEF`);
  w.emit(mir`${w.exec} = S_XOR_${w.maskType}_term ${w.exec}, ${remaining}, ${SETS_SCC}`);
  w.branch("EXECNZ", header);
  w.continueIn();
  w.emit(mir`${w.exec} = S_MOV_${w.maskType} ${all}`);
}

/** Narrows exec and restores it with no branch, in the middle of a block. */
export function masked(w: Writer, body: Body): void {
  const saved = saveAndNarrow(w, laneCondition(w));
  const byOr = w.dice.oneIn(2);
  arm(w, body, true)();
  if (byOr) w.emit(mir`${w.exec} = S_OR_${w.maskType} ${w.exec}, ${saved}, implicit-def $scc`);
  else w.emit(mir`${w.exec} = S_MOV_${w.maskType} ${saved}`);
}
