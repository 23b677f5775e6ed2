/** Functions written with the generator's statements, each to bring about one situation. */
import type { Budget } from "../../../tools/fuzz/budget.ts";
import { mir } from "../../../tools/fuzz/line.ts";
import { MACHINES, type MachineName } from "../../../tools/fuzz/machines.ts";
import { begin, end, renderFunction, renderModule, type Heading } from "../../../tools/fuzz/render.ts";
import { call } from "../../../tools/fuzz/statements/calls.ts";
import { loadInto } from "../../../tools/fuzz/statements/memory.ts";
import { uniformIf } from "../../../tools/fuzz/statements/uniform.ts";
import { def, type Bank } from "../../../tools/fuzz/values.ts";
import type { Setting, Writer } from "../../../tools/fuzz/writer.ts";

type Options = Budget & Partial<Setting & Heading>;

export function writeFunction(machine: MachineName, options: Options, body: (w: Writer) => void) {
  const w = begin(MACHINES[machine], { isKernel: true, stack: [], ...options });
  body(w);
  end(w);
  return renderFunction(w, { name: "main", budget: options, ...options });
}

export function writeModule(...parts: Parameters<typeof writeFunction>): string {
  return renderModule([writeFunction(...parts)]);
}

/** Loads values that stay live to the end of the enclosing arm, or of the function. */
export function hold(w: Writer, bank: Bank, count: number, dwords = 1) {
  return Array.from({ length: count }, () =>
    w.publish(
      loadInto(w, () => w.temporary(bank, dwords)),
      true,
    ),
  );
}

/** A leaf with a branch that all of s0 to s29 are live across, so that s[30:31] is the first pair not in use. */
export function crowdedLeaf(machine: MachineName, isInternal: boolean, longBranchPair?: string): string {
  const budget = { sgprs: 96, vgprs: 24 };
  const leaf = writeFunction(machine, { ...budget, name: "leaf", isKernel: false, isInternal }, (w) => {
    hold(w, "scalar", MACHINES[machine].hasFlatScratch ? 14 : 12, 2);
    uniformIf(w, () => {
      const [value] = hold(w, "vector", 1);
      for (let count = 0; count < 200; count++)
        w.emit(mir`${def(value)} = V_NOT_B32_e32 ${value}, implicit $exec`);
    });
  });
  const reserved = longBranchPair ? `  longBranchReservedReg: '${longBranchPair}'\n` : "";
  const document = leaf.document.replace("body: |", `${reserved}body: |`);
  return renderModule([writeFunction(machine, { ...budget, callee: "leaf" }, call), { ...leaf, document }]);
}
