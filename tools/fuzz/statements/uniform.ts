/** Control flow that the whole wave follows together. */
import { mir } from "../line.ts";
import { destination, laneCondition, setScc, source } from "../operands.ts";
import { def } from "../values.ts";
import type { Block, Writer } from "../writer.ts";
import { leave } from "./calls.ts";
import { arm, nested, type Body } from "./scopes.ts";

function branchUniformly(w: Writer, target: Block): void {
  if (w.dice.oneIn(3)) {
    w.emit(mir`${w.vcc} = S_AND_${w.maskType} ${w.exec}, ${laneCondition(w)}, implicit-def dead $scc`);
    w.branch("VCCNZ", target);
  } else {
    setScc(w);
    w.branch("SCC1", target);
  }
}

/** The edge that skips the arm is a critical one. */
export function uniformIf(w: Writer, body: Body): void {
  const [then, join] = [w.newBlock(), w.newBlock()];
  branchUniformly(w, join);
  w.continueIn(then);
  arm(w, body, false)();
  w.continueIn(join);
}

export function uniformIfElse(w: Writer, first: Body, second: Body): void {
  const [then, otherwise, join] = [w.newBlock(), w.newBlock(), w.newBlock()];
  branchUniformly(w, otherwise);
  w.continueIn(then);
  const mergeFirst = arm(w, first, false);
  w.jump(join);
  w.enter(otherwise);
  arm(w, second, false)();
  mergeFirst();
  w.continueIn(join);
}

export function uniformLoop(w: Writer, body: Body): void {
  const header = w.continueIn();
  nested(w, body, false);
  branchUniformly(w, header);
  w.continueIn();
}

/** A loop with one way out in its middle, and one at its end. */
export function loopWithBreak(w: Writer, first: Body, second: Body): void {
  const header = w.continueIn();
  const [rest, exit] = [w.newBlock(), w.newBlock()];
  nested(w, first, false);
  branchUniformly(w, exit);
  w.continueIn(rest);
  const thenRepeat = (): void => {
    second();
    setScc(w);
  };
  arm(w, thenRepeat, false)();
  w.branch("SCC1", header);
  w.continueIn(exit);
}

/** A second way out of the function. */
export function earlyExit(w: Writer): void {
  if (w.isDivergent) return;
  const [exit, rest] = [w.newBlock(), w.newBlock()];
  branchUniformly(w, rest);
  w.continueIn(exit);
  const visible = [...w.visible];
  leave(w);
  w.visible = visible;
  w.enter(rest);
}

/** SCC is live throughout the body, which must leave it alone. */
export function whileSccLives(w: Writer, body: Body): void {
  setScc(w);
  body();
  const [a, b] = [source(w, "scalar"), source(w, "scalar")];
  w.emit(mir`${def(destination(w, "scalar"))} = S_CSELECT_B32 ${a}, ${b}, implicit $scc`);
}
