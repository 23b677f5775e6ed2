/** Random toy functions: nested divergent branches and loops over a few tuples. */
import { RegisterFlag } from "@wavesmith/mir-core";
import fc from "fast-check";
import { call, def, op, part, toyFunction, use, writesMask } from "./toy.ts";

const WIDTHS = [1, 1, 2, 4, 1, 2, 3, 1, 4, 1, 1, 2];
const reference = fc.record({
  register: fc.nat(WIDTHS.length - 1),
  at: fc.option(fc.nat(3), { nil: undefined }),
});

const { body } = fc.letrec((tie) => ({
  body: fc.array(tie("statement"), { maxLength: 7 }),
  statement: fc.oneof(
    { maxDepth: 3, depthSize: "small" },
    {
      weight: 8,
      arbitrary: fc.record({
        kind: fc.constantFrom(
          "mix",
          "mix",
          "early",
          "tied",
          "const",
          "copy",
          "out",
          "call",
          "derive",
          "derive",
        ),
        to: reference,
        from: fc.array(reference, { minLength: 1, maxLength: 2 }),
      }),
    },
    {
      weight: 3,
      arbitrary: fc.record({
        kind: fc.constantFrom("if", "else", "loop", "if", "else", "loop", "narrow"),
        bits: fc.nat(15),
        first: tie("body"),
        second: tie("body"),
      }),
    },
  ),
}));

/** At most this many registers are needed by one instruction, gaps for alignment included. */
export const WIDEST_NEED = 12;

export const programs = body.map((statements) => {
  const blocks = [];
  const widths = [...WIDTHS];
  /** Registers that are written once, and have been in every lane that is on. */
  const derived = [];
  let salt = 0;
  const open = () => blocks.push({ code: [], next: [] }) - 1;
  const emit = (...code) => blocks.at(-1).code.push(...code);
  const pieceOf = ({ register, at }) =>
    at === undefined || WIDTHS[register] === 1 ? undefined : part(at % WIDTHS[register], 1);
  const widthOf = (each) => pieceOf(each)?.width ?? WIDTHS[each.register];
  const read = (each, tiedTo) => use(each.register, pieceOf(each), tiedTo);

  function simple({ kind, to, from }) {
    const result = (flags) => def(to.register, pieceOf(to), flags);
    const others = from.filter(({ register }) => register !== to.register).map((each) => read(each));
    if (kind === "out") emit(op("OUT", read(to)));
    else if (kind === "derive") derive(from[0]);
    else if (kind === "call") emit(call(WIDEST_NEED - 3));
    else if (kind === "const") emit(op("CONST", result(), salt++));
    else if (kind === "tied") emit(op("MIX", result(), salt++, read(to, 0), ...others));
    else if (kind === "early") emit(op("MIX", result(RegisterFlag.EarlyClobber), salt++, ...others));
    else if (kind === "copy" && widthOf(to) === widthOf(from[0])) emit(op("COPY", result(), read(from[0])));
    else emit(op("MIX", result(), salt++, ...from.map((each) => read(each))));
  }

  function derive(source) {
    const base = source.at === undefined || derived.length === 0 ? read(source) : use(derived.at(-1));
    for (let count = 0; count < 3; count++) {
      derived.push(widths.push(1) - 1);
      emit(op("MIX", def(derived.at(-1)), salt++, base));
    }
  }

  /** Reads what the statements have derived, since the lanes that skip them do not have it. */
  function scoped(list) {
    const outer = derived.length;
    render(list);
    for (const register of derived.splice(outer)) emit(op("OUT", use(register)));
  }

  function skipping(stop, key, bits, inner) {
    emit(op(stop, key, bits, writesMask), op("SKIP_IF_NONE"));
    const before = blocks.at(-1);
    before.next.push(open());
    scoped(inner);
    blocks.at(-1).next.push(blocks.length);
    before.next.push(open());
    emit(op("RESUME", key, writesMask));
  }

  function compound({ kind, bits, first, second }) {
    const key = salt++;
    if (kind === "narrow") {
      emit(op("NARROW", key, bits, writesMask));
      scoped(first);
      emit(op("RESUME", key, writesMask));
    } else if (kind === "loop") {
      blocks.at(-1).next.push(blocks.length);
      const header = open();
      render(first);
      emit(op("LEAVE", key, bits, writesMask), op("REPEAT_IF_ANY"));
      blocks.at(-1).next.push(header, blocks.length);
      open();
      emit(op("RESUME", key, writesMask));
    } else {
      skipping("STOP", key, bits, first);
      if (kind === "else") skipping("FLIP", salt++, bits, second);
    }
  }

  function render(list) {
    for (const each of list) (each.first ? compound : simple)(each);
  }

  open();
  WIDTHS.forEach((width, register) => emit(op(width === 1 ? "CONST" : "MIX", def(register), salt++)));
  scoped(statements);
  WIDTHS.forEach((_, register) => emit(op("OUT", use(register))));
  emit(op("END"));
  return toyFunction(widths, blocks);
});
