/**
 * LLVM 22 may give a frozen `undef` several values, for every CPU and at every level. So it gets each program with one
 * value chosen wherever the text leaves it open. No result depends on that choice.
 */

/** Starts a comment that holds what LLVM gets in place of the line's instruction. */
export const INSTEAD = "; defined:";

const REPLACED = new RegExp(`^( +(?:%v\\d+ = )?).*${INSTEAD} `, "gm");

export function withValuesChosen(ir: string): string {
  return ir
    .replace(REPLACED, "$1")
    .replace(/^ .*/gm, (line) =>
      line.replace(/\b(?:undef|poison)\b/g, "zeroinitializer").replace(/, !range .*/, ""),
    );
}
