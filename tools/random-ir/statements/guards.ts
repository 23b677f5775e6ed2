/** Operations that would fault, stop the wave or divide by zero, but for a branch around them. */
import type { Builder } from "../builder.ts";
import { constant } from "../constants.ts";
import { Spread } from "../program.ts";
import { I1, I32, type NumberType, type Type } from "../types.ts";
import { free, isScalarInteger, making, type StatementKind } from "./kind.ts";

/** How many words of a table or an array a guard lets through. */
export const GUARDED_WORDS = 8;
const WORDS = `<${GUARDED_WORDS} x i32>`;

/** What `write` gives, in a block that runs only if the condition holds; or else `otherwise`. */
export function guarded(
  b: Builder,
  condition: string,
  type: Type,
  otherwise: string,
  write: () => string,
): string {
  const [head, arm, join] = [b.newName(), b.newName(), b.newName()];
  b.line(`br label ${head}`);
  b.label(head);
  b.line(`br i1 ${condition}, label ${arm}, label ${join}`);
  b.label(arm);
  const value = write();
  b.line(`br label ${join}`);
  b.label(join);
  return b.op(`phi ${type.text} [ ${otherwise}, ${head} ], [ ${value}, ${arm} ]`);
}

/** The guard may differ by lane where the operands do not, so that scalar code stands behind a change of exec. */
function narrowed(b: Builder, condition: string): string {
  return b.random.oneIn(4) ? condition : b.op(`and i1 ${condition}, ${b.value(I1)}`);
}

/** A statement that uses an index, which is often wild, only where it is in range. */
function indexing(prepare: (b: Builder) => (index: string) => string): StatementKind {
  return free(1, "poison", (b) => {
    const write = (): string => {
      b.spreads(Spread.likelyUniform);
      const word = b.within(b.random.pick([Spread.uniform, Spread.divergent]), () => b.value(I32));
      const index = b.op(`and i32 ${word}, ${b.random.pick([-1, 2 * GUARDED_WORDS - 1, 0x4000_0003])}`);
      const use = prepare(b);
      const isInside = narrowed(b, b.compare("ult", I32, index, String(GUARDED_WORDS)));
      return guarded(b, isInside, I32, constant(b.random, I32), () => use(index));
    };
    b.add(b.draft(I32, write));
  });
}

function loadWord(b: Builder, base: string, space: number, index: string): string {
  const pointer = `ptr addrspace(${space})`;
  return b.op(`load i32, ${pointer} ${b.op(`getelementptr inbounds i32, ${pointer} ${base}, i32 ${index}`)}`);
}

function inputWords(b: Builder): string {
  return b.op(`load ${WORDS}, ptr addrspace(1) ${b.inputAddress(Uint32Array.BYTES_PER_ELEMENT)}, align 4`);
}

function divide(b: Builder, type: NumberType): string {
  const divisor = b.op(`and ${type.text} ${b.value(type)}, ${b.operand(type)}`);
  return guarded(b, narrowed(b, b.compare("ne", type, divisor, "0")), type, b.operand(type), () =>
    b.op(`${b.random.pick(["udiv", "urem"])} ${type.text} ${b.value(type)}, ${divisor}`),
  );
}

/** No square is 2 more than a multiple of 4. */
function neverTrap(b: Builder): void {
  const value = b.value(I32);
  const rest = b.op(`urem i32 ${b.op(`mul i32 ${value}, ${value}`)}, 4`);
  guarded(b, b.compare("eq", I32, rest, "2"), I32, "0", () => {
    b.line(b.intrinsic("void", "trap"));
    return "1";
  });
  b.hasEffect();
}

export const GUARD_STATEMENTS: readonly StatementKind[] = [
  indexing(
    (b) => (index) => (b.random.oneIn(2) ? loadWord(b, "%in", 1, index) : loadWord(b, "@table", 4, index)),
  ),
  indexing((b) => {
    const array = b.op(`alloca [${GUARDED_WORDS} x i32], addrspace(5)`);
    b.line(`store ${WORDS} ${inputWords(b)}, ptr addrspace(5) ${array}, align 4`);
    return (index) => loadWord(b, array, 5, index);
  }),
  indexing((b) => {
    const words = inputWords(b);
    return (index) => b.op(`extractelement ${WORDS} ${words}, i32 ${index}`);
  }),
  making(1, "poison", isScalarInteger, divide),
  free(1, "poison", (b) => {
    b.add(
      b.action(() => {
        neverTrap(b);
      }),
    );
  }),
];
