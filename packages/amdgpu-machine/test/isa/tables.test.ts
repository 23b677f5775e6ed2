import { amdgpuTarget } from "../../src/target.ts";
import { expect, test } from "vitest";
import { EMITTED_PROCESSORS } from "../../src/processors/table.ts";
import { encodingTable } from "../../src/isa/instruction-set.ts";

/** Where the two tables call one operand by different names. */
const sameName = (field, name) => name === undefined || field.replace(/[XY]$/, "") === name;

test.each([...new Set(EMITTED_PROCESSORS.map(({ code }) => code.instructions))])(
  "on %s, each field is where MIR has its operand",
  (cpu) => {
    const target = amdgpuTarget({ cpu });
    const encodings = encodingTable(target)
      .distinct()
      .filter(({ key }) => !key.includes("/"));
    const misplaced = encodings.filter(({ key, layout }) => {
      const { operands } = target.describe(key);
      return layout.fields.some(({ name, kind }, index) => {
        if (index >= operands.length) return name !== "fi" && kind !== "unused";
        return (
          kind !== "unused" &&
          !sameName(name, operands[index].name === "rsrc" ? "srsrc" : operands[index].name)
        );
      });
    });
    expect(encodings.length).toBeGreaterThan(2500);
    expect(misplaced.map(({ key }) => key)).toEqual([]);
  },
);
